//! What the Python facade sends, as pickles. `pyspark/sql` is the other half.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::insert::SaveAsTable;
use crate::sql::cache::Level;
use crate::sql::dataset::Transformation;
use crate::sql::expr::{Expr, PythonUdf};
use crate::sql::files::{Read, Write};
use crate::sql::show::Show;
use crate::sql::types::{DataType, as_json};
use crate::trace::NodeId;

#[derive(Deserialize)]
pub enum Request {
    /// `seed` is for random functions that were given none.
    Start {
        seed: u64,
    },
    /// The engine reads no clock, so the facade tells it the time before each query.
    Clock(i64),
    /// Makes a DataFrame, for the lineage node of the student's call.
    Define {
        node: NodeId,
        definition: Definition,
    },
    /// If a statement runs jobs at once, gives its name for the board and the nodes that it reads.
    Preview(Sql),
    /// Gives the number by which an expression can have a DataFrame as its subquery.
    Subquery(u32),
    /// The requests that follow are for this session. A new number makes a new one.
    Enter(u32),
    /// The rows of a `SHOW` or `DESCRIBE`, without a DataFrame.
    List(String),
    Table(String),
    Frame(u32, Call),
    Release(u32),
    CheckSaveMode(String),
    SetConf {
        key: String,
        value: String,
        at_start: bool,
    },
    UnsetConf(String),
    GetConf(String),
    AllConf,
    IsModifiable(String),
    DropView(Vec<String>),
    RegisterFunction(PythonUdf),
    ClearCache,
}

#[derive(Deserialize)]
pub enum Definition {
    Rdd {
        rdd: u32,
        #[serde(with = "as_json")]
        schema: DataType,
    },
    Empty {
        #[serde(with = "as_json")]
        schema: DataType,
    },
    /// Start, end, step and partitions.
    Range(Vec<i64>),
    Table(String),
    Read(Read),
    TableFunction(String, Vec<Expr>),
    Sql(Sql),
    LateralJoin {
        inputs: Vec<u32>,
        how: String,
        condition: Option<Expr>,
    },
    Transpose {
        input: u32,
        index: Option<Expr>,
    },
    Crosstab {
        input: u32,
        columns: (String, String),
    },
    Transform {
        inputs: Vec<u32>,
        transformation: Transformation,
    },
    Checkpoint {
        input: u32,
        eager: bool,
        /// Without one, it is a local checkpoint.
        folder: Option<String>,
    },
}

#[derive(Deserialize)]
pub struct Sql {
    pub text: String,
    pub named: HashMap<String, Expr>,
    pub positional: Vec<Expr>,
}

#[derive(Serialize)]
pub struct Defined {
    pub handle: u32,
    /// The lineage nodes of the DataFrames that it reads.
    pub parents: Vec<NodeId>,
    pub wide: bool,
}

/// A question about a DataFrame, or an action on it.
#[derive(Deserialize)]
pub enum Call {
    Schema,
    TreeString(usize),
    /// Checks a name, and gives the number that ties a `Column` to this DataFrame.
    Column(String),
    Explain(String),
    SameResult(u32),
    Collect,
    Take(u64),
    Tail(u64),
    IsEmpty,
    Count,
    /// Gives bytes that only `Kind::PivotOnFound` reads.
    PivotValues(String),
    /// Computes the rows, and keeps none.
    Discard,
    Show(Show),
    /// Gives what the first would print, and the cells of the second, with one row more if there is one.
    Display(Show, Show),
    /// Whether `ToRdd` will run jobs.
    RunsEarly,
    ToRdd,
    CreateView {
        name: String,
        global: bool,
        replace: bool,
    },
    Persist(Level),
    Unpersist,
    /// With a save mode. The folder is as the program named it.
    Save(Write, String),
    SaveAsTable(SaveAsTable),
    InsertInto {
        name: String,
        overwrite: bool,
    },
    StorageLevel,
    InputFiles,
    IsLocal,
}
