//! The LIBSVM format, in which a line is `label index:value index:value ...` and indices count from 1.

use std::fmt::Write;

use arrow_array::ArrayRef;
use serde::{Deserialize, Serialize};

use super::attribute::Group;
use super::stat::as_number;
use super::vectors::{Entries, vector};
use super::{Dataset, Datum, Stage, col, java_text, sql};
use crate::error::{Result, SparkError, illegal, require};
use crate::sql::Transformation;
use crate::sql::expr::Expr;
use crate::sql::functions::{Args, Output, Udf};
use crate::sql::types::DataType;

#[derive(Serialize, Deserialize)]
pub enum Libsvm {
    /// These three read a line.
    Label,
    LastIndex,
    Features {
        size: usize,
        sparse: bool,
    },
    /// From a label and features.
    Line,
}

/// Gives the label and the last index. Zeros are left out.
fn parse(line: &str, entries: &mut Entries) -> Result<(f64, usize)> {
    let malformed = || illegal(format!("This is not a label followed by pairs of index:value: {line}"));
    let mut items = line.trim().split(' ').filter(|item| !item.is_empty());
    let label = items.next().and_then(|label| label.parse().ok()).ok_or_else(malformed)?;
    let mut last = 0;
    for item in items {
        let pair = item.split_once(':').and_then(|(index, value)| index.parse::<i32>().ok().zip(value.parse().ok()));
        let (index, value) = pair.ok_or_else(malformed)?;
        require(index > last, || {
            format!("indices should be one-based and in ascending order, but are not in: {line}")
        })?;
        last = index;
        if value != 0.0 {
            entries.push(index as usize - 1, value);
        }
    }
    Ok((label, last.max(1) as usize))
}

impl Udf for Libsvm {
    const KIND: &'static str = "Libsvm";

    fn evaluate(&self, args: &Args) -> Result<ArrayRef> {
        let mut entries = Entries::default();
        args.build(&mut |row, out| {
            if let Self::Line = self {
                let mut line = java_text(args.get::<Option<f64>>(0, row).unwrap_or(0.0));
                for (index, value) in vector(args.cell(1, row))?.active() {
                    _ = write!(line, " {}:{}", index + 1, java_text(value));
                }
                return line.push_to(out);
            }
            let (label, last) = parse(args.get(0, row), entries.clear())?;
            match *self {
                Self::Features { size, sparse } => {
                    require(last <= size, || format!("Index {last} is beyond numFeatures, which is {size}."))?;
                    entries.write(size, sparse, out)
                }
                Self::LastIndex => last.push_to(out),
                _ => label.push_to(out),
            }
        })
    }
}

fn drop_comments(data: &mut Dataset) -> Result<()> {
    data.filter(sql(r"value RLIKE '^\\s*[^#\\s]'", &[])?)
}

fn of_line(part: &Libsvm, data_type: DataType) -> Result<Expr> {
    Expr::udf(part, vec![col("value")], data_type)
}

/// The params of `read`, from the reader's options. A `numFeatures` that is not positive is yet to be measured.
pub fn options(given: &Stage) -> Result<Datum> {
    let (kind, count) = (given.text("vectortype").unwrap_or("sparse"), given.text("numfeatures").unwrap_or("0"));
    let size = count.parse::<i32>().map_err(|_| {
        SparkError::new("NumberFormatException", format!("numFeatures must be an integer, but is {count}."))
    })?;
    if !matches!(kind, "sparse" | "dense") {
        return Err(illegal(format!("Invalid value `{kind}` for vectorType. Expected `sparse` or `dense`.")));
    }
    Ok(Datum::dict(vec![("numFeatures", Datum::Whole(size.into())), ("sparse", Datum::Flag(kind == "sparse"))]))
}

/// The number of features, from a DataFrame of lines.
pub async fn measure(data: &mut Dataset<'_>) -> Result<Datum> {
    drop_comments(data)?;
    let widest = sql("max($0)", &[of_line(&Libsvm::LastIndex, DataType::Integer)?])?;
    let size = &data.aggregate(Vec::new(), vec![widest]).await?[0][0];
    require(!size.is_null(), || "The LIBSVM files have no rows to count the features of.".into())?;
    Ok(Datum::Whole(as_number(size) as i64))
}

pub fn read(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (size, sparse) = (stage.count("numFeatures")?, stage.flag("sparse")?);
    let metadata = Group::sized(size).metadata().map(|group| format!(r#"{{"numFeatures":{size},{}"#, &group[1..]));
    drop_comments(data)?;
    data.put("label", of_line(&Libsvm::Label, DataType::Double)?, None)?;
    data.put("features", of_line(&Libsvm::Features { size, sparse }, DataType::Vector)?, metadata)?;
    data.apply(Transformation::Select(vec![col("label"), col("features")]))
}

/// Makes the lines, of a label and features under any names.
pub fn write(_: &Stage, data: &mut Dataset) -> Result<()> {
    let columns = data.frame.columns();
    let types: Vec<String> = columns.iter().map(|column| column.data_type.to_string()).collect();
    if types != ["double", "vector"] {
        let advice = format!("It must be a double and a vector, but is: {}.", types.join(", "));
        return Err(SparkError::new("java.io.IOException", format!("Illegal schema for libsvm data. {advice}")));
    }
    let line = Expr::udf(&Libsvm::Line, vec![columns[0].to_expr(), columns[1].to_expr()], DataType::String)?;
    data.apply(Transformation::Select(vec![line.alias("value")]))
}
