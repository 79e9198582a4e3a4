//! Text to words, and words to vectors.

use arrow_array::ArrayRef;
use serde::{Deserialize, Serialize};

use super::Learned;
use crate::error::{Result, SparkError, illegal, require};
use crate::ml::attribute::Group;
use crate::ml::stat::as_number;
use crate::ml::vectors::Entries;
use crate::ml::{Dataset, Datum, Stage, col, double, sql};
use crate::rdd::murmur3::hash_bytes;
use crate::sql::expr::Expr;
use crate::sql::expr::hash::{Algorithm, SEED};
use crate::sql::functions::regex::{find_all, split};
use crate::sql::functions::regex_dialect::compile;
use crate::sql::functions::{Arg, Args, Output, Udf};
use crate::sql::types::{Builder, Cell, DataType, Values};

#[derive(Serialize, Deserialize)]
pub enum Text {
    /// Without a pattern, it splits at each white space character.
    Tokenize {
        pattern: Option<String>,
        gaps: bool,
        lowercase: bool,
        shortest: usize,
    },
    /// The words are sorted.
    Remove {
        words: Vec<String>,
        lowercase: bool,
    },
    NGrams(usize),
    /// Each distinct word, and how often it occurs.
    Tally,
    /// The vocabulary is sorted, and has each word's index. Without one, words are hashed.
    Count {
        vocabulary: Option<Vec<(String, usize)>>,
        size: usize,
        least: f64,
        binary: bool,
    },
    /// The arguments are numbers or categories, and these are their names.
    HashColumns {
        names: Vec<String>,
        size: usize,
    },
}

/// Where `HashingTF` counts a term.
pub fn index_of(term: Cell, data_type: &DataType, size: usize) -> usize {
    match &term.column.values {
        Values::String(_) if !term.is_null() => index_of_text(Arg::get(term), size),
        _ => Algorithm::Murmur3.cell(term, data_type, SEED).rem_euclid(size as i64) as usize,
    }
}

fn index_of_text(term: &str, size: usize) -> usize {
    hash_bytes(term.as_bytes(), SEED as i32).rem_euclid(size as i32) as usize
}

impl Udf for Text {
    const KIND: &'static str = "Text";

    fn evaluate(&self, args: &Args) -> Result<ArrayRef> {
        let mut entries = Entries::default();
        let element = if args.count() > 0 { args.type_of(0).element() } else { DataType::Null };
        args.build(&mut |row, out| {
            if let Self::HashColumns { names, size } = self {
                let entry = |(name, cell): (&String, Cell)| match cell.column.values {
                    _ if cell.is_null() => None,
                    Values::Double(_) => Some((index_of_text(name, *size), f64::get(cell))),
                    _ => Some((index_of_text(&format!("{name}={}", <&str>::get(cell)), *size), 1.0)),
                };
                entries
                    .clear()
                    .push_sums(&mut names.iter().zip(args.cells(0, row)).filter_map(entry).collect::<Vec<_>>());
                return entries.write(*size, true, out);
            }
            match args.cell(0, row) {
                cell if cell.is_null() => Err(illegal("The text is null. Drop or fill the rows that have none first.")),
                cell => self.apply(cell, &element, entries.clear(), out),
            }
        })
    }
}

impl Text {
    fn apply(&self, cell: Cell, element: &DataType, entries: &mut Entries, out: &mut Builder) -> Result<()> {
        let words = cell.items().map(Option::<&str>::get);
        match self {
            Self::Tokenize { pattern, gaps, lowercase, shortest } => {
                let text: &str = Arg::get(cell);
                let text = if *lowercase { &text.to_lowercase() } else { text };
                let mut tokens: Vec<&str> = match pattern.as_deref().map(compile).transpose()? {
                    None => text.split([' ', '\t', '\n', '\x0b', '\x0c', '\r']).collect(),
                    Some(regex) if *gaps => split(&regex, text, -1)?,
                    Some(regex) => find_all(&regex, text)?,
                };
                // Java's `split` drops the empty parts at the end.
                while *gaps && !text.is_empty() && tokens.last() == Some(&"") {
                    tokens.pop();
                }
                tokens.retain(|token| token.encode_utf16().take(*shortest).count() == *shortest);
                tokens.push_to(out)
            }
            Self::Remove { words: stop, lowercase } => {
                let listed = |word: &str| stop.binary_search_by(|it| it.as_str().cmp(word)).is_ok();
                let stops = |word: &str| if *lowercase { listed(&word.to_lowercase()) } else { listed(word) };
                words.filter(|word| !word.is_some_and(stops)).collect::<Vec<_>>().push_to(out)
            }
            Self::NGrams(n) => {
                let words: Vec<&str> = words.map(|word| word.unwrap_or("null")).collect();
                words.windows(*n).map(|gram| gram.join(" ")).collect::<Vec<_>>().push_to(out)
            }
            Self::Tally => {
                let mut words: Vec<&str> = words.flatten().collect();
                words.sort_unstable();
                words.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect::<Vec<_>>().push_to(out)
            }
            Self::Count { vocabulary, size, least, binary } => {
                let index = |term: Cell| match vocabulary {
                    None => Some(index_of(term, element, *size)),
                    Some(known) => {
                        let word = Option::<&str>::get(term)?;
                        known.binary_search_by(|(it, _)| it.as_str().cmp(word)).ok().map(|at| known[at].1)
                    }
                };
                let mut found: Vec<usize> = cell.items().filter_map(index).collect();
                found.sort_unstable();
                let least = if *least < 1.0 { least * words.len() as f64 } else { *least };
                for same in found.chunk_by(|a, b| a == b).filter(|same| same.len() as f64 >= least) {
                    entries.push(same[0], if *binary { 1.0 } else { same.len() as f64 });
                }
                entries.write(*size, true, out)
            }
            Self::HashColumns { .. } => Err(SparkError::internal("FeatureHasher takes a whole row")),
        }
    }
}

fn words() -> DataType {
    DataType::array(DataType::String, true)
}

pub fn tokenize(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (takes, function) = match stage.name.as_str() {
        "NGram" => (words(), Text::NGrams(stage.count("n")?)),
        "Tokenizer" => (DataType::String, Text::Tokenize { pattern: None, gaps: true, lowercase: true, shortest: 0 }),
        _ => {
            let (pattern, shortest) = (Some(stage.text("pattern")?.into()), stage.count("minTokenLength")?);
            (
                DataType::String,
                Text::Tokenize { pattern, gaps: stage.flag("gaps")?, lowercase: stage.flag("toLowercase")?, shortest },
            )
        }
    };
    let input = stage.text("inputCol")?;
    data.require(input, &[takes])?;
    data.append(stage.text("outputCol")?, Expr::udf(&function, vec![col(input)], words())?, None)
}

pub fn remove_stop_words(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (lowercase, locale) = (!stage.flag("caseSensitive")?, stage.text("locale")?);
    if lowercase && matches!(locale.split('_').next(), Some("tr" | "az" | "lt")) {
        return Err(SparkError::unsupported(format!("the locale {locale}, which has its own rules for lower case")));
    }
    let mut stop = stage.texts("stopWords")?;
    stop.iter_mut().filter(|_| lowercase).for_each(|word| *word = word.to_lowercase());
    stop.sort();
    let function = Text::Remove { words: stop, lowercase };
    for (input, output) in stage.column_pairs()? {
        data.require(&input, &[words()])?;
        data.append(&output, Expr::udf(&function, vec![col(&input)], words())?, None)?;
    }
    Ok(())
}

/// The commonest words first, and those that are equally common in alphabetical order.
pub async fn fit_vocabulary(stage: &Stage, data: &mut Dataset<'_>) -> Result<Learned> {
    let (input, mut bounds) = (stage.text("inputCol")?, [stage.number("minDF")?, stage.number("maxDF")?]);
    data.require(input, &[words()])?;
    data.require_absent(stage.text("outputCol")?)?;
    if bounds.iter().any(|bound| *bound < 1.0) {
        let documents = as_number(&data.aggregate(Vec::new(), vec![sql("count(1)", &[])?]).await?[0][0]);
        bounds = bounds.map(|bound| if bound < 1.0 { bound * documents } else { bound });
    }
    require(bounds[1] >= bounds[0], || "maxDF must be >= minDF.".into())?;
    let tally =
        Expr::udf(&Text::Tally, vec![col(input)], DataType::from_ddl("array<struct<word: string, times: long>>")?)?;
    data.frame = data.select(vec![sql("inline($0)", &[tally])?])?;
    let mut rows = data.aggregate(vec![col("word")], vec![sql("sum(times)", &[])?, sql("count(1)", &[])?]).await?;
    rows.retain(|row| (bounds[0]..=bounds[1]).contains(&as_number(&row[2])));
    rows.sort_by(|a, b| b[1].cmp(&a[1]).then_with(|| a[0].cmp(&b[0])));
    let kept = rows.iter().take(stage.count("vocabSize")?).filter_map(|row| row[0].as_str().map(String::from));
    Ok(vec![("vocabulary", Datum::list(kept))])
}

pub fn count_terms(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (input, binary) = (stage.text("inputCol")?, stage.flag("binary")?);
    let (function, group) = if stage.name == "HashingTF" {
        let (found, size) = (data.field(input)?.data_type, stage.count("numFeatures")?);
        require(matches!(found, DataType::Array(..)), || format!("The input column must be array, but got {found}."))?;
        (Text::Count { vocabulary: None, size, least: 0.0, binary }, Group::sized(size))
    } else {
        data.require(input, &[words()])?;
        let mut vocabulary: Vec<(String, usize)> = stage.texts("vocabulary")?.into_iter().zip(0..).collect();
        vocabulary.sort();
        let (size, least) = (vocabulary.len(), stage.number("minTF")?);
        (
            Text::Count { vocabulary: Some(vocabulary), size, least, binary },
            Group { size: Some(size), attributes: Some(Vec::new()) },
        )
    };
    data.append(stage.text("outputCol")?, Expr::udf(&function, vec![col(input)], DataType::Vector)?, group.metadata())
}

pub fn hash_features(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (names, size) = (stage.texts("inputCols")?, stage.count("numFeatures")?);
    let categorical = stage.texts("categoricalCols").unwrap_or_default();
    let argument = |name: &String| {
        let found = data.field(name)?.data_type;
        require(found.is_numeric() || matches!(found, DataType::String | DataType::Boolean), || {
            format!("FeatureHasher requires columns to be of numeric, boolean or string. Column {name} was {found}")
        })?;
        Ok(if found.is_numeric() && !categorical.contains(name) { double(name) } else { col(name).cast_to("string") })
    };
    let args = names.iter().map(argument).collect::<Result<_>>()?;
    let hashed = Expr::udf(&Text::HashColumns { names, size }, args, DataType::Vector)?;
    data.append(stage.text("outputCol")?, hashed, Group::sized(size).metadata())
}
