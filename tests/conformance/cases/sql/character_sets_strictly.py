from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").getOrCreate()


def show(expression):
    try:
        print(expression, ascii(spark.sql(f"SELECT {expression}").first()[0]))
    except Exception as error:
        print(expression, error.getCondition())


for charset in ["us-ascii", "ISO-8859-1", "UTF-8", "UTF-16", "UTF-16BE", "utf-16le", "UTF-32"]:
    for text in ["", "a?", r"\u00e9", r"\U0001F600"]:
        show(f"hex(encode('{text}', '{charset}'))")
    for digits in ["", "E9", "EFBFBD", "FFFD", "FFFE6100", "FEFF0061", "D8000061", "0000FEFF00000061", "FFFE000061000000"]:
        show(f"decode(X'{digits}', '{charset}')")
