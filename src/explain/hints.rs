//! What an error means, in plain words. The page shows it under the traceback; the program never sees it.

use crate::sql::functions;

/// A part of an error's last line, and its hint. The first that fits is given.
const HINTS: &[(&str, &str)] = &[
    ("Shuffleboard does not support", "Real Spark has this, so your program may be right. It is missing only here."),
    // Names.
    (
        "UNRESOLVED_COLUMN",
        "No column has this name at this step. Check its spelling, and whether an earlier select, groupBy or rename \
         left it out: printSchema() lists what there is. For a value rather than a column, write lit(\"...\"), or \
         '...' in SQL.",
    ),
    (
        "UNRESOLVED_USING_COLUMN_FOR_JOIN",
        "A join by name needs that column on both sides. Rename one, or give a condition: a.id == b.user_id.",
    ),
    (
        "AMBIGUOUS_REFERENCE",
        "Two columns have this name, usually one from each side of a join. Join on the name, as in join(other, \"id\"), \
         or name each side with alias(\"a\") and write \"a.id\".",
    ),
    (
        "MISSING_ATTRIBUTES",
        "This column was taken from another DataFrame, or from this one before a step replaced it. col(\"name\") means \
         whichever column has that name now.",
    ),
    (
        "TABLE_OR_VIEW_NOT_FOUND",
        "SQL does not see Python variables. Give the DataFrame a name first, with df.createOrReplaceTempView(\"name\"). \
         SHOW TABLES lists the names that there are.",
    ),
    ("TEMP_TABLE_OR_VIEW_ALREADY_EXISTS", "createOrReplaceTempView replaces a view instead of failing."),
    ("TABLE_OR_VIEW_ALREADY_EXISTS", "Drop it first, or write with mode(\"overwrite\") or mode(\"append\")."),
    (
        "LOCATION_ALREADY_EXISTS",
        "An earlier run left this table's files, but the catalog starts empty each time. Delete that folder.",
    ),
    ("PATH_ALREADY_EXISTS", "Spark never overwrites unless told to: add .mode(\"overwrite\") after .write."),
    ("PATH_NOT_FOUND", "Paths start from the working folder. Compare this one with the names in the Files panel."),
    // The shape of a query.
    ("TRAILING_COMMA_IN_SELECT", "Commas go between the items of a select list, and not after the last one."),
    (
        "PARSE_SYNTAX_ERROR",
        "The mistake is at the ^^^ or just before it: often a missing comma, quote or parenthesis, or clauses out of \
         order. They go SELECT, FROM, WHERE, GROUP BY, HAVING, ORDER BY, LIMIT.",
    ),
    (
        "MISSING_AGGREGATION",
        "A group becomes one row, so each column must be a grouping key or be inside an aggregate such as max(). To \
         keep every row, use a window instead.",
    ),
    (
        "MISSING_GROUP_BY",
        "An aggregate turns all rows into one, so no plain column can stand beside it. Group by that column, or keep \
         every row with a window: .over(Window.partitionBy(...)).",
    ),
    (
        "INVALID_WHERE_CONDITION",
        "WHERE looks at single rows, before groups and windows exist. Compute the value as a column first, and filter \
         on that; after GROUP BY, use HAVING.",
    ),
    (
        "WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE",
        "Rows are filtered before windows are computed. Put the window's value in a column first, and filter on that.",
    ),
    ("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "Say which rows it looks at: .over(Window.partitionBy(...).orderBy(...))."),
    (
        "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
        "Give the value a column of its own with withColumn first, and then aggregate that column.",
    ),
    (
        "INVALID_NON_DETERMINISTIC_EXPRESSIONS",
        "Give the value, such as a salt, a column of its own with withColumn first, and then join on that column.",
    ),
    (
        "window function inside an aggregate",
        "Put the window's value in a column first, and then aggregate that column.",
    ),
    (
        "UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN",
        "Windows and aggregates are computed before the list gives its names. Repeat the expression, or name it in an \
         earlier step.",
    ),
    ("NESTED_AGGREGATE_FUNCTION", "Aggregate in two steps: first the inner one, with an alias, and then that column."),
    ("UNSUPPORTED_GENERATOR", "explode makes rows, so it must stand alone. Put it in a column, and use that next."),
    (
        "NUM_COLUMNS_MISMATCH",
        "Columns are matched by position. Select the same ones on both sides, or use \
         unionByName(other, allowMissingColumns=True).",
    ),
    ("SCALAR_SUBQUERY_TOO_MANY_ROWS", "A subquery that stands for one value gave several. Aggregate it, or use IN."),
    (
        "UNSUPPORTED_FEATURE.TABLE_OPERATION",
        "A table of plain files can only be added to or overwritten. Select the rows that you want into a new table.",
    ),
    // Types and values.
    (
        "CANNOT_SAFELY_CAST",
        "An insert never turns text into another type. Cast it, or write a date as DATE'2024-01-31'.",
    ),
    ("FILTER_NOT_BOOLEAN", "A filter needs a condition that is true or false, such as col(\"age\") > 18."),
    (
        "DATATYPE_MISMATCH",
        "This does not work on a value of that type. printSchema() shows each column's, and cast() changes it. Around \
         & and |, put each comparison in parentheses.",
    ),
    (
        "CAST_INVALID_INPUT",
        "A row has text that is not of the type that was needed: a header, a blank or \"N/A\", perhaps. try_cast gives \
         NULL for such rows. To join strings, use concat and not +.",
    ),
    (
        "CANNOT_PARSE_TIMESTAMP",
        "A value does not fit the pattern. MM is the month and mm the minute; try_to_date and try_to_timestamp give \
         NULL for such rows.",
    ),
    ("DIVIDE_BY_ZERO", "In some row the divisor is 0. try_divide(a, b) gives NULL there."),
    ("INVALID_ARRAY_INDEX", "In some row the array is too short. get() and try_element_at() give NULL there."),
    ("ARITHMETIC_OVERFLOW", "The result is too large for its type. Cast to \"long\", \"double\" or a decimal first."),
    ("CANNOT_MERGE_TYPE", "A column has one type. Write 1.0 beside 2.5, or give createDataFrame a schema."),
    ("CANNOT_DETERMINE_TYPE", "A column has only None, so its type cannot be guessed. Give createDataFrame a schema."),
    ("CANNOT_INFER_SCHEMA_FOR_TYPE", "Each record must be a tuple, even of one value: [(1,), (2,)]."),
    ("CANNOT_INFER_EMPTY_SCHEMA", "With no rows there is nothing to guess from. Give a schema, such as \"id int\"."),
    (
        "FIELD_DATA_TYPE_UNACCEPTABLE",
        "A schema is checked, and converts nothing: a double needs 1.0, and not 1 or \"1\".",
    ),
    // Columns and DataFrames, taken for plain Python values.
    (
        "CANNOT_CONVERT_COLUMN_INTO_BOOL",
        "A Column has no value until Spark runs it, so and, or, not and if cannot use it. Write (a > 1) & (b < 2), \
         with the parentheses, or when(...).otherwise(...).",
    ),
    (
        "Column is not iterable",
        "A Python function such as max or sum got a Column. Use Spark's own: from pyspark.sql import functions as F.",
    ),
    ("`col` should be Column", "withColumn needs a Column. Wrap a constant in lit(...), and a name in col(...)."),
    (
        "'Column' object is not callable",
        "Column has no such method, so the name was read as a struct's field. Most operations are functions: \
         F.upper(column). To see a column, select it first.",
    ),
    (
        "ATTRIBUTE_NOT_SUPPORTED",
        "That is neither a method nor a column here. For map and other RDD methods, go through df.rdd; for a column \
         with a space in its name, write df[\"a b\"].",
    ),
    ("'GroupedData' object has no attribute", "groupBy only says how to group. Follow it with count() or agg(...)."),
    (
        "'NoneType' object has no attribute",
        "If this was meant to be a DataFrame, see whether it was assigned from show() or printSchema(), which give None.",
    ),
    (
        "CONTEXT_ONLY_VALID_ON_DRIVER",
        "A function that runs in a task cannot use spark, sc, an RDD or a DataFrame. Join instead, or collect and \
         broadcast the small side.",
    ),
    (
        "'NoneType'",
        "The function met None. If it is a UDF, a NULL reaches it as None even under a when(), so test for that inside.",
    ),
];

/// `summary` is the error's class and the first line of its message.
pub fn hint(summary: &str) -> Option<String> {
    let quoted = |before: &str, end: char| summary.split_once(before)?.1.split(end).next();
    if let Some(name) = quoted("[UNRESOLVED_ROUTINE] Cannot resolve routine `", '`') {
        let nearest = functions::names().into_iter().min_by_key(|known| strsim::osa_distance(known, name));
        let nearest = nearest.filter(|known| strsim::osa_distance(known, name) <= 2);
        let guess = nearest.map(|known| format!("Did you mean {known}? ")).unwrap_or_default();
        return Some(format!("{guess}A Python function needs spark.udf.register before SQL can call it."));
    }
    if let Some(name) = quoted("NameError: name '", '\'') {
        let is_function =
            ["col", "lit", "when", "udf", "desc", "expr"].contains(&name) || functions::names().contains(&name);
        return is_function
            .then(|| format!("If you mean Spark's function, add: from pyspark.sql.functions import {name}"));
    }
    let in_task = summary.starts_with("PythonException");
    // A task's own error is Python's, whatever it quotes.
    let fits = |(part, _): &&(&str, &str)| summary.contains(part) && in_task == (*part == "'NoneType'");
    HINTS.iter().find(fits).map(|(_, hint)| hint.to_string())
}

#[cfg(test)]
mod tests {
    use super::hint;

    #[test]
    fn a_hint_fits_its_error() {
        let has = |summary: &str, part: &str| assert!(hint(summary).unwrap_or_default().contains(part), "{summary}");
        has("AnalysisException: [UNRESOLVED_ROUTINE] Cannot resolve routine `avrg` on search path", "mean avg?");
        has("AnalysisException: [TEMP_TABLE_OR_VIEW_ALREADY_EXISTS] Cannot create", "createOrReplaceTempView");
        has("NameError: name 'explode' is not defined", "import explode");
        has("AttributeError: 'NoneType' object has no attribute 'show'", "assigned from show()");
        has("PythonException: AttributeError: 'NoneType' object has no attribute 'upper'", "UDF");
        assert_eq!(hint("NameError: name 'totl' is not defined"), None);
        assert_eq!(hint("PythonException: KeyError: 'DIVIDE_BY_ZERO'"), None);
    }
}
