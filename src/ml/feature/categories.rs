//! Categories to indices and back: StringIndexer, IndexToString, OneHotEncoder and VectorIndexer.

use arrow_array::ArrayRef;
use serde::{Deserialize, Serialize};

use super::Learned;
use super::mapping::Mapping;
use super::scalers::vector_input;
use crate::error::{Result, SparkError, failure, illegal, require};
use crate::ml::attribute::{Attribute, Group, Kind};
use crate::ml::stat::{self, Sums, as_number};
use crate::ml::{Dataset, Datum, Stage, col, double, java_text, sql};
use crate::sql::expr::{Expr, errors};
use crate::sql::functions::{Args, Output, Udf};
use crate::sql::types::{DataType, Value, VectorRef};

/// The name of the extra category of `handleInvalid="keep"`.
const UNKNOWN: &str = "__unknown";

#[derive(Serialize, Deserialize)]
pub enum Coding {
    /// Labels in alphabetical order, each with its index. With "skip" for `invalid`, an unseen one gives null.
    Index {
        labels: Vec<(String, usize)>,
        invalid: String,
    },
    OneHot {
        categories: usize,
        size: usize,
        keeps_invalid: bool,
    },
}

impl Udf for Coding {
    const KIND: &'static str = "Coding";

    fn nullable(&self) -> bool {
        !matches!(self, Self::Index { invalid, .. } if invalid != "skip")
    }

    fn evaluate(&self, args: &Args) -> Result<ArrayRef> {
        let advice = "set Param handleInvalid to keep.";
        match *self {
            Self::Index { ref labels, ref invalid } => args.map1(|label: Option<&str>| {
                let found = label.and_then(|label| labels.binary_search_by(|(it, _)| it.as_str().cmp(label)).ok());
                match (found, invalid.as_str(), label) {
                    (Some(at), ..) => Ok(Some(labels[at].1 as f64)),
                    (_, "keep", _) => Ok(Some(labels.len() as f64)),
                    (_, "skip", _) => Ok(None),
                    (.., Some(label)) => {
                        Err(illegal(format!("Unseen label: {label}. To handle unseen labels, {advice}")))
                    }
                    _ => Err(illegal(format!("StringIndexer encountered NULL value. To handle it, {advice}"))),
                }
            }),
            Self::OneHot { categories, size, keeps_invalid } => args.build(&mut |row, out| {
                let index = match args.get::<Option<f64>>(0, row) {
                    None => return Value::Null.push_to(out),
                    Some(index) if (0.0..categories as f64).contains(&index) => index as i64,
                    Some(_) if keeps_invalid => categories as i64,
                    Some(index) => {
                        let kind = if index < 0.0 { "Negative" } else { "Unseen" };
                        return Err(illegal(format!("{kind} value: {index:?}. To handle such values, {advice}")));
                    }
                };
                let stored = usize::from(index < size as i64);
                VectorRef::sparse(size, &[index][..stored], &[1.0][..stored]).push_to(out)
            }),
        }
    }
}

/// A column as text, in which NaN counts as null.
fn label_of(data: &Dataset, input: &str, output: &str) -> Result<Expr> {
    let data_type = data.field(input)?.data_type;
    require(data_type == DataType::String || data_type.is_numeric(), || {
        format!("The input column {input} must be either string type or numeric type, but got {data_type}.")
    })?;
    data.require_absent(output)?;
    let value = if data_type.is_floating() { sql("if(isnan($0), NULL, $0)", &[col(input)])? } else { col(input) };
    Ok(value.cast_to("string"))
}

pub async fn fit_labels(stage: &Stage, data: &mut Dataset<'_>) -> Result<Learned> {
    let mut labels = Vec::new();
    for (input, output) in stage.column_pairs()? {
        data.field(&input).map_err(|_| failure(format!("Input column {input} does not exist.")))?;
        labels.push(label_of(data, &input, &output)?);
    }
    let mut found = vec![Vec::new(); labels.len()];
    // One pass counts the labels of every column.
    data.frame = data.select(vec![sql("posexplode($0)", &[Expr::function("array", labels)])?])?;
    data.filter(sql("isnotnull(col)", &[])?)?;
    for row in data.aggregate(vec![col("pos"), col("col")], vec![sql("count(1)", &[])?]).await? {
        found[as_number(&row[0]) as usize].push((row[1].as_str().unwrap_or_default().to_string(), as_number(&row[2])));
    }
    let order = stage.text("stringOrderType")?;
    let sorted = |mut counts: Vec<(String, f64)>| {
        counts.sort_by(|(a, m), (b, n)| match order {
            "frequencyDesc" => n.total_cmp(m).then(a.cmp(b)),
            "frequencyAsc" => m.total_cmp(n).then(a.cmp(b)),
            "alphabetDesc" => b.cmp(a),
            _ => a.cmp(b),
        });
        Datum::list(counts.into_iter().map(|(label, _)| label))
    };
    Ok(vec![("labelsArray", Datum::list(found.into_iter().map(sorted)))])
}

pub fn index_strings(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (pairs, invalid, learned) =
        (stage.column_pairs()?, stage.text("handleInvalid")?, stage.get("labelsArray")?.items());
    require(pairs.len() == learned.len(), || format!("The model has the labels of {} columns.", learned.len()))?;
    for ((input, output), names) in pairs.iter().zip(learned) {
        // So a pipeline that indexes its label can score rows that have none.
        if data.field(input).is_err() {
            continue;
        }
        let (label, mut names) = (label_of(data, input, output)?, names.texts());
        let mut labels: Vec<(String, usize)> = names.iter().cloned().zip(0..).collect();
        labels.sort();
        let index = |invalid: &str| {
            let coding = Coding::Index { labels: labels.clone(), invalid: invalid.into() };
            Expr::udf(&coding, vec![label.clone()], DataType::Double)
        };
        match invalid {
            "skip" => data.filter(sql("isnotnull($0)", &[index("skip")?])?)?,
            "keep" => names.push(UNKNOWN.into()),
            _ => {}
        }
        let index = index(if invalid == "error" { "error" } else { "keep" })?;
        data.put(output, index, Attribute::nominal(names).named(output).metadata())?;
    }
    Ok(())
}

pub fn index_to_string(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let input = stage.text("inputCol")?;
    let (known, given) = (Attribute::of(&data.require_numeric(input)?).values, stage.texts("labels").ok());
    let labels = given.filter(|labels| !labels.is_empty()).or(known).ok_or_else(|| {
        let text =
            format!("The column {input} has no labels in its metadata, so IndexToString needs the param labels.");
        SparkError::new("java.lang.ClassCastException", text)
    })?;
    let count = Expr::int(labels.len() as i32);
    let labels = Value::List(labels.into_iter().map(Value::String).collect());
    let args = [col(input).cast_to("int"), count, Expr::Literal(labels, DataType::array(DataType::String, false))];
    let label =
        "CASE WHEN 0 <= $0 AND $0 < $1 THEN $2[$0] ELSE raise_error(printf('Unseen index: %s ??', string($0))) END";
    data.append(stage.text("outputCol")?, sql(label, &args)?, None)
}

fn numbered(count: usize) -> Vec<String> {
    (0..count).map(|index| index.to_string()).collect()
}

/// The names of a column's categories, if its metadata says how many there are.
fn category_names(data: &Dataset, input: &str, output: &str) -> Result<Option<Vec<String>>> {
    let attribute = Attribute::of(&data.require_numeric(input)?);
    data.require_absent(output)?;
    let Some(count) = attribute.num_values() else { return Ok(None) };
    require(count > 1, || format!("The input column {input} should have at least two distinct values."))?;
    Ok(Some(attribute.values.unwrap_or_else(|| numbered(count))))
}

pub async fn fit_sizes(stage: &Stage, data: &mut Dataset<'_>) -> Result<Learned> {
    let (pairs, mut sizes, mut aggregates) = (stage.column_pairs()?, Vec::new(), Vec::new());
    for (input, output) in &pairs {
        let size = category_names(data, input, output)?.map(|names| names.len());
        let survey =
            "array(max($0), count_if(isnull($0)), min(if($0 < 0 OR $0 > 2147483647 OR $0 <> rint($0), $0, NULL)))";
        aggregates.extend(size.is_none().then(|| sql(survey, &[double(input)])).transpose()?);
        sizes.push(size);
    }
    let surveys =
        if aggregates.is_empty() { Vec::new() } else { data.aggregate(Vec::new(), aggregates).await?.concat() };
    for ((size, (input, _)), survey) in sizes.iter_mut().zip(&pairs).filter(|(size, _)| size.is_none()).zip(&surveys) {
        let [greatest, nulls, stray] = [0, 1, 2].map(|at| survey.items()[at].as_double());
        if nulls != Some(0.0) {
            return Err(errors::runtime("ROW_VALUE_IS_NULL", "22023", format!("Found NULL in the column {input}.")));
        }
        if let Some(stray) = stray {
            return Err(failure(format!("Values from column {input} must be indices, but got {}.", java_text(stray))));
        }
        *size = Some(greatest.unwrap_or(0.0) as usize + 1);
    }
    Ok(vec![("categorySizes", Datum::list(sizes.into_iter().flatten()))])
}

pub fn encode(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (pairs, sizes) = (stage.column_pairs()?, stage.numbers("categorySizes")?);
    require(pairs.len() == sizes.len(), || format!("The model has the categories of {} columns.", sizes.len()))?;
    let keeps_invalid = stage.text("handleInvalid")? == "keep";
    for ((input, output), categories) in pairs.iter().zip(sizes) {
        let categories = categories as usize;
        let size = categories + usize::from(keeps_invalid) - usize::from(stage.flag("dropLast")?);
        let mut names = category_names(data, input, output)?.unwrap_or_else(|| numbered(categories));
        require(names.len() == categories, || {
            format!("The model expected {categories} categories in {input}, but its metadata has {}.", names.len())
        })?;
        names.push("invalidValues".into());
        let group = Group::with(names.into_iter().take(size).map(|name| Attribute::binary().named(name)).collect());
        let coded =
            Expr::udf(&Coding::OneHot { categories, size, keeps_invalid }, vec![double(input)], DataType::Vector)?;
        data.put(output, coded, group.metadata())?;
    }
    Ok(())
}

/// `categoryMaps` pairs each categorical feature with pairs of a value and its index.
pub async fn fit_category_maps(stage: &Stage, data: &mut Dataset<'_>) -> Result<Learned> {
    let most = stage.count("maxCategories")?;
    let found = Sums::Distinct(most).over(data, vec![vector_input(stage, data)?]).await?;
    if found.is_empty() {
        return Err(stat::no_rows());
    }
    let features = found.chunks(most + 1);
    let map = |(feature, slots): (usize, &[f64])| {
        let mut values = slots[1..].get(..slots[0] as usize)?.to_vec();
        // Zero keeps the index 0, so that sparse vectors stay sparse.
        values.sort_by(|a, b| (*a != 0.0).cmp(&(*b != 0.0)).then(a.total_cmp(b)));
        let pairs = values.into_iter().enumerate().map(|(index, value)| Datum::List(vec![value.into(), index.into()]));
        Some(Datum::List(vec![feature.into(), Datum::list(pairs)]))
    };
    Ok(vec![
        ("numFeatures", features.len().into()),
        ("categoryMaps", Datum::list(features.enumerate().filter_map(map))),
    ])
}

pub fn index_vectors(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (input, size, invalid) =
        (vector_input(stage, data)?, stage.count("numFeatures")?, stage.text("handleInvalid")?);
    let before = Group::of(&data.field(stage.text("inputCol")?)?);
    require(before.size.is_none_or(|found| found == size), || format!("VectorIndexerModel expected {size} features."))?;
    let (mut attributes, mut categories) =
        (before.attributes.unwrap_or(vec![Attribute::default(); size]), vec![None; size]);
    for map in stage.get("categoryMaps")?.items() {
        let [feature, pairs] = map.items() else { continue };
        let (feature, mut pairs) =
            (feature.number() as usize, pairs.items().iter().map(Datum::numbers).collect::<Vec<_>>());
        pairs.sort_by_key(|pair| pair[1] as usize);
        let values: Vec<f64> = pairs.iter().map(|pair| pair[0]).collect();
        let names: Vec<String> =
            values.iter().copied().map(java_text).chain((invalid == "keep").then(|| UNKNOWN.into())).collect();
        let (kind, ordinal) = if names.len() == 2 { (Kind::Binary, None) } else { (Kind::Nominal, Some(false)) };
        attributes[feature] =
            Attribute { kind, ordinal, name: attributes[feature].name.take(), ..Attribute::nominal(names) };
        categories[feature] = Some(values);
    }
    let output = stage.text("outputCol")?;
    let indexed = Expr::udf(&Mapping::Index { categories, invalid: invalid.into() }, vec![input], DataType::Vector)?;
    data.put(output, indexed, Group::with(attributes).metadata())?;
    if invalid == "skip" { data.drop_missing([output]) } else { Ok(()) }
}
