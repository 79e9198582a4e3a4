//! Expressions.
//!
//! One arrives unresolved, from Python or from [`parse`]. The analyzer replaces its column names with [`Attribute`]s
//! and calls [`Expr::resolve`], which finds each function, casts its arguments and fixes its type. A physical operator
//! calls [`Expr::bind`] to turn attributes into column positions, and its tasks call [`Expr::evaluate`] on each batch.

pub mod cast;
pub mod coercion;
mod column_text;
pub mod errors;
mod evaluate;
pub mod hash;
pub mod keys;
pub mod parse;
mod properties;
mod resolve;
mod text;
mod tree;
mod window;

use std::cell::Cell;
use std::rc::Rc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use evaluate::{Context, Input, Vector};
pub use text::case_when;

use super::types::pattern::Pattern;
use super::types::{DataType, StructField, Value, quote};
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Expr {
    Literal(Value, DataType),
    Attribute(Attribute),
    /// A column of the input batch, by position.
    Bound(usize, DataType),
    Alias(Box<Alias>),
    Cast(Box<Cast>),
    /// A scalar function or an operator.
    Call(Call),
    /// A function that stands for other functions, as `nvl` does for `coalesce`. It keeps its own name.
    Shorthand(Box<Shorthand>),
    Aggregate(Box<Aggregate>),
    /// `rank`, `lag` and the like, which have a value only in a [`Window`].
    WindowFunction(Call),
    Window(Box<Window>),
    /// `explode` and the like. Its type is an array of structs, each struct one output row.
    Generator(Call),
    SortOrder(Box<SortOrder>),
    PythonUdf(Box<PythonUdf>),
    Lambda(Vec<Attribute>, Box<Expr>),
    LambdaVariable(Attribute),
    Subquery(Box<Subquery>),
    /// In a subquery, a column of the enclosing query.
    OuterReference(Attribute),

    /// A dotted name, and the DataFrame that it was taken from, as in `df["a"]`.
    UnresolvedAttribute(Vec<String>, Option<u32>),
    /// `*` or `t.*`, and the DataFrame that it was taken from.
    Star(Vec<String>, Option<u32>),
    UnresolvedFunction(Box<UnresolvedFunction>),
    /// The type as DDL or JSON, and whether this is `try_cast`.
    UnresolvedCast(Box<Expr>, String, bool),
    /// `a[b]` or `a.b`.
    UnresolvedExtract(Box<Expr>, Box<Expr>),
    /// `alias("a", "b")` on a generator.
    MultiAlias(Box<Expr>, Vec<String>),
    UnresolvedLambda(Vec<String>, Box<Expr>),
    UnresolvedVariable(String),
    /// Text from `F.expr`, for [`parse::expression`].
    Sql(String),
}

/// Tells apart columns of the same name. The default, 0, is an alias that [`Expr::resolve`] has yet to number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ExprId(pub u32);

thread_local! {
    static LAST_ID: Cell<u32> = const { Cell::new(0) };
    static SEED: Cell<u64> = const { Cell::new(0) };
}

impl ExprId {
    pub fn fresh() -> Self {
        LAST_ID.set(LAST_ID.get() + 1);
        Self(LAST_ID.get())
    }
}

/// Starts a run: ids count from 1 again, and unseeded random functions take their seeds from `seed`.
pub fn reset(seed: u64) {
    LAST_ID.set(0);
    SEED.set(seed);
}

pub fn fresh_seed() -> i64 {
    SEED.set(twox_hash::XxHash64::oneshot(SEED.get(), b"seed"));
    SEED.get() as i64
}

/// The session's settings at the time an expression was resolved, which it keeps.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Settings {
    pub ansi: bool,
    pub case_sensitive: bool,
    pub time_zone: Rc<str>,
    /// `spark.sql.legacy.timeParserPolicy` is LEGACY.
    pub legacy_patterns: bool,
    /// `spark.sql.mapKeyDedupPolicy` is LAST_WIN.
    pub last_key_wins: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            ansi: true,
            case_sensitive: false,
            time_zone: "UTC".into(),
            legacy_patterns: false,
            last_key_wins: false,
        }
    }
}

impl Settings {
    pub fn pattern(&self, text: &str, parsing: bool) -> Result<Pattern> {
        if self.legacy_patterns { Pattern::legacy(text, parsing) } else { Pattern::new(text, parsing) }
    }

    pub fn check_distinct<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let names = Vec::from_iter(names);
        let repeats = |&index: &usize| names[..index].iter().any(|earlier| self.same_name(earlier, names[index]));
        let Some(index) = (0..names.len()).find(repeats) else { return Ok(()) };
        let text = format!("The column {} already exists. Choose another name.", quote(names[index]));
        Err(errors::analysis("COLUMN_ALREADY_EXISTS", "42711", text))
    }

    pub fn same_name(&self, a: &str, b: &str) -> bool {
        a == b
            || !self.case_sensitive && a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Attribute {
    pub id: ExprId,
    pub name: String,
    pub data_type: DataType,
    pub nullable: bool,
    pub qualifier: Vec<String>,
    pub metadata: Option<String>,
}

impl Attribute {
    /// With a fresh id.
    pub fn new(name: impl Into<String>, data_type: DataType, nullable: bool) -> Self {
        Self { id: ExprId::fresh(), name: name.into(), data_type, nullable, qualifier: Vec::new(), metadata: None }
    }

    /// With a fresh id.
    pub fn from_field(field: &StructField) -> Self {
        Self { metadata: field.metadata.clone(), ..Self::new(&field.name, field.data_type.clone(), field.nullable) }
    }

    pub fn to_field(&self) -> StructField {
        StructField {
            metadata: self.metadata.clone(),
            ..StructField::new(&self.name, self.data_type.clone(), self.nullable)
        }
    }

    pub fn to_expr(&self) -> Expr {
        Expr::Attribute(self.clone())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Alias {
    pub child: Expr,
    pub name: String,
    pub id: ExprId,
    pub metadata: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cast {
    pub child: Expr,
    pub to: DataType,
    pub origin: CastOrigin,
    /// When the query started, once that is known. A time without a date falls on that day.
    pub now: Option<i64>,
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum CastOrigin {
    /// Added by type coercion, and left out of generated column names.
    Implicit,
    Explicit,
    Try,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    /// Its key in the function registry.
    pub name: String,
    pub args: Vec<Expr>,
    pub data_type: DataType,
    /// A row that would raise an error gives null, as in the `try_` functions.
    pub forgiving: bool,
    pub settings: Settings,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Shorthand {
    pub replacement: Expr,
    /// How it reads in a column name.
    pub sql: String,
    /// How it reads in a plan.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Aggregate {
    pub call: Call,
    pub distinct: bool,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    pub function: Expr,
    pub spec: WindowSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WindowSpec {
    pub partition_by: Vec<Expr>,
    pub order_by: Vec<SortOrder>,
    /// Always present once resolved.
    pub frame: Option<Frame>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    /// Counted in rows, not in values of the ordering.
    pub rows: bool,
    pub lower: Boundary,
    pub upper: Boundary,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Boundary {
    UnboundedPreceding,
    CurrentRow,
    UnboundedFollowing,
    /// Negative for preceding. Once resolved, a literal.
    Offset(Expr),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SortOrder {
    pub child: Expr,
    pub ascending: bool,
    pub nulls_first: bool,
}

impl SortOrder {
    /// `child` itself if it is an ordering already, else ascending with nulls first.
    pub fn of(child: Expr) -> Self {
        match child {
            Expr::SortOrder(order) => *order,
            child => Self { child, ascending: true, nulls_first: true },
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PythonUdf {
    pub name: String,
    /// Pickled, for `pyspark.sql.udf.evaluator`.
    pub function: Bytes,
    /// The broadcast variables that the function uses.
    pub broadcasts: Vec<u32>,
    pub args: Vec<Expr>,
    #[serde(with = "super::types::as_json")]
    pub data_type: DataType,
    pub deterministic: bool,
    pub id: ExprId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Subquery {
    pub kind: SubqueryKind,
    /// The number under which the analyzer keeps its plan.
    pub plan: u32,
    /// The left side of `IN`.
    pub values: Vec<Expr>,
    /// The enclosing query's columns that it uses.
    pub outer: Vec<Expr>,
    /// Set by the analyzer.
    pub data_type: Option<DataType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SubqueryKind {
    Scalar,
    Exists,
    In,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct UnresolvedFunction {
    pub name: String,
    pub args: Vec<Expr>,
    pub distinct: bool,
    pub filter: Option<Expr>,
    pub ignore_nulls: bool,
}
