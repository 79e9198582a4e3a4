//! `pyspark.ml.functions` and `Summarizer`, whose columns the facade completes, `HashingTF.indexOf`, and the
//! options of libsvm.

use super::feature::{Assembly, index_of};
use super::{Datum, Stage, libsvm, stat, unknown};
use crate::error::{Result, illegal};
use crate::python::Reply;
use crate::sql::expr::Expr;
use crate::sql::types::{Column, DataType, Value};

pub fn answer(stage: &Stage) -> Result<Reply> {
    let call = match stage.name.as_str() {
        "HashingTF" => return Reply::of(&index_of_term(stage)?),
        "ReadLibsvm" => return Reply::of(&libsvm::options(stage)?),
        "Summarizer" => stat::summarizer(stage.texts("metrics")?)?,
        "vector_to_array" => match stage.text("dtype")? {
            dtype @ ("float64" | "float32") => Assembly::ToArray { floats: dtype == "float32" }.of(Expr::column(""))?,
            other => return Err(illegal(format!("Unsupported dtype: {other}. Valid values: float64, float32."))),
        },
        "array_to_vector" => Assembly::FromArray.of(Expr::column(""))?,
        _ => return Err(unknown(stage)),
    };
    let Expr::UnresolvedFunction(call) = call else { return Err(unknown(stage)) };
    // The function's name, and the literals that go after the real arguments.
    let literal = |arg| if let Expr::Literal(value, data_type) = arg { Some((value, data_type)) } else { None };
    Reply::of(&(call.name, call.args.into_iter().filter_map(literal).collect::<Vec<_>>()))
}

fn index_of_term(stage: &Stage) -> Result<usize> {
    let (value, data_type) = match stage.get("term").unwrap_or(&Datum::None) {
        Datum::Text(text) => (Value::String(text.clone()), DataType::String),
        Datum::Whole(whole) => {
            (Value::Long(*whole), if i32::try_from(*whole).is_ok() { DataType::Integer } else { DataType::Long })
        }
        Datum::Number(number) => (Value::Double(*number), DataType::Double),
        Datum::Flag(flag) => (Value::Boolean(*flag), DataType::Boolean),
        _ => (Value::Null, DataType::Null),
    };
    Ok(index_of(Column::of(&value.to_array(&data_type, 1)).cell(0), &data_type, stage.count("numFeatures")?))
}
