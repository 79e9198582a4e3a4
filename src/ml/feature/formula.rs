//! RFormula: the pipeline of other stages that a formula stands for, and what its model does after that pipeline.

use super::formula_terms::{Formula, is_feature};
use super::{Assembly, Learned};
use crate::error::{Result, SparkError, illegal, require};
use crate::ml::attribute::Group;
use crate::ml::stat::as_number;
use crate::ml::{Dataset, Datum, Stage, col, double};
use crate::sql::Transformation;
use crate::sql::types::{DataType, StructField};

/// Stands for a dot in a temporary column's name.
const DOT: &str = "\u{b7}";

fn text(text: &str) -> Datum {
    Datum::Text(text.into())
}

fn fields(data: &Dataset) -> Vec<StructField> {
    data.frame.columns().iter().map(|column| column.to_field()).collect()
}

/// Unlike a term, the label must match a column in case too.
fn type_of<'a>(fields: &'a [StructField], name: &str) -> Option<&'a DataType> {
    fields.iter().find(|field| field.name == name).map(|field| &field.data_type)
}

/// The resolved formula, and under `stages` the class and params of each stage that the facade is to fit.
pub async fn plan(stage: &Stage, data: &mut Dataset<'_>) -> Result<Learned> {
    let (columns, label_column, forced) = (fields(data), stage.text("labelCol")?, stage.flag("forceIndexLabel")?);
    require(!forced || type_of(&columns, label_column).is_none(), || {
        "If label column already exists, forceIndexLabel can not be set with true.".into()
    })?;
    require(stage.get("formula").is_ok(), || "Formula must be defined first.".into())?;
    let Formula { label, terms, has_intercept } = Formula::resolve(stage.text("formula")?, &columns)?;
    data.require_absent(stage.text("featuresCol")?)?;
    let (uid, invalid) = (&stage.uid, ("handleInvalid", stage.get("handleInvalid")?.clone()));
    let (mut stages, mut seen, mut indexed) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |class: &str, params| stages.push(Datum::List(vec![text(class), Datum::dict(params)]));
    for name in terms.concat() {
        if seen.contains(&name) {
            continue;
        }
        seen.push(name);
        let (field, input) = (data.field(name)?, ("inputCol", text(name)));
        if !is_feature(&field.data_type) {
            return Err(illegal(format!("Data type {} of column {name} is not supported.", field.data_type)));
        } else if field.data_type == DataType::String {
            indexed.push(name);
            let output = ("outputCol", temporary(uid, "index", name).into());
            let order = ("stringOrderType", stage.get("stringIndexerOrderType")?.clone());
            add("StringIndexer", vec![input, output, order, invalid.clone()]);
        } else if field.data_type == DataType::Vector && Group::of(&field).size.is_none() {
            let size = data.first(Assembly::Size.of(col(name))?).await?.filter(|size| !size.is_null());
            let size = size.ok_or_else(|| {
                SparkError::new("java.util.NoSuchElementException", format!("No first vector in {name} to measure."))
            })?;
            let size = ("size", Datum::Whole(as_number(&size) as i64));
            add("VectorSizeHint", vec![input, size, ("handleInvalid", text("optimistic"))]);
        }
    }
    // Without an intercept, the first categorical term keeps all its categories.
    let (mut encoded, mut described, mut drops_last) = (Vec::new(), Vec::new(), has_intercept);
    for (number, term) in terms.iter().enumerate() {
        let (mut names, mut inputs) = (Vec::new(), Vec::new());
        for name in term {
            names.push(text(name));
            inputs.push(if indexed.contains(name) { temporary(uid, "index", name).into() } else { text(name) });
        }
        described.push(Datum::List(names));
        let mut output = text(term[0]);
        if term.len() > 1 {
            output = format!("{uid}_product_{number}").into();
            add("Interaction", vec![("inputCols", Datum::List(inputs)), ("outputCol", output.clone())]);
        } else if indexed.contains(&term[0]) {
            output = temporary(uid, "hot", term[0]).into();
            let drops = ("dropLast", Datum::Flag(std::mem::replace(&mut drops_last, true)));
            add("OneHotEncoder", vec![("inputCol", inputs.remove(0)), ("outputCol", output.clone()), drops]);
        }
        encoded.push(output);
    }
    let output = ("outputCol", stage.get("featuresCol")?.clone());
    add("VectorAssembler", vec![("inputCols", Datum::List(encoded)), output, invalid.clone()]);
    if forced || type_of(&columns, label) == Some(&DataType::String) {
        add("StringIndexer", vec![("inputCol", text(label)), ("outputCol", text(label_column)), invalid]);
    }
    Ok(vec![
        ("label", text(label)),
        ("terms", Datum::List(described)),
        ("hasIntercept", Datum::Flag(has_intercept)),
        ("stages", Datum::List(stages)),
    ])
}

/// The dots of a struct's field would make a later stage look for a struct.
fn temporary(uid: &str, kind: &str, name: &str) -> String {
    format!("{uid}_{kind}_{}", name.replace('.', DOT))
}

/// Takes the names of temporary columns out of a feature's name.
fn restored(name: &str, prefix: &str) -> String {
    let mut parts = name.split(prefix);
    let mut plain = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let rest = part.splitn(if part.starts_with("product") { 3 } else { 2 }, '_').last().unwrap_or_default();
        plain += &rest.replace(DOT, ".");
    }
    plain
}

/// Of the pipeline's output: names the features, drops the temporary columns, and adds the label.
pub fn finish(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (columns, prefix) = (fields(data), format!("{}_", stage.uid));
    let features = stage.text("assembled")?;
    let mut group = Group::of(&data.field(features)?);
    for attribute in group.attributes.iter_mut().flatten() {
        attribute.name = attribute.name.as_deref().map(|name| restored(name, &prefix));
    }
    data.put(features, col(features), group.metadata())?;
    let names = columns.iter().map(|field| field.name.clone()).filter(|name| name.starts_with(&prefix)).collect();
    data.apply(Transformation::Drop { names, columns: Vec::new() })?;
    let (label, output) = (stage.text("label")?, stage.text("labelCol")?);
    match (type_of(&columns, output), type_of(&columns, label)) {
        (Some(own), _) => {
            require(own.is_numeric(), || "Label column already exists and is not of type numeric.".into())
        }
        (_, Some(given)) if given.is_numeric() || *given == DataType::Boolean => data.put(output, double(label), None),
        (_, Some(other)) => Err(illegal(format!("Unsupported type for label: {other}"))),
        _ => Ok(()),
    }
}
