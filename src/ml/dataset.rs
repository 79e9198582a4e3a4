//! The DataFrame that a stage was given: checks of its columns, queries over it, and the columns that a stage adds.

use std::pin::Pin;
use std::rc::Rc;

use arrow_array::RecordBatch;

use crate::error::{Result, SparkError, illegal, require};
use crate::python::Reply;
use crate::rdd::Rdd;
use crate::scheduler::SparkContext;
use crate::sql::expr::parse::{self, Standalone, attribute_name};
use crate::sql::expr::{Alias, Expr, ExprId};
use crate::sql::types::{DataType, StructField, Value, quote};
use crate::sql::{DataFrame, SessionState, Step, Transformation};
use crate::trace::NodeId;

/// Boxed, so that each query's state machine is compiled once, and not into every caller's.
pub type Pending<'a, T> = Pin<Box<dyn Future<Output = Result<T>> + 'a>>;

pub struct Dataset<'a> {
    pub session: &'a mut SessionState,
    pub sc: &'a mut SparkContext,
    pub frame: DataFrame,
    /// The student's call, if it makes a DataFrame.
    pub node: Option<NodeId>,
}

/// A column, where dots lead into structs.
pub fn col(name: &str) -> Expr {
    Expr::dotted(name).unwrap_or_else(|_| Expr::column(name))
}

pub fn double(name: &str) -> Expr {
    col(name).cast_to("double")
}

/// An unresolved expression in which `$0`, `$1`... are the arguments.
pub fn sql(text: &str, args: &[Expr]) -> Result<Expr> {
    parse::expression(text, &mut Standalone(args))
}

/// As Spark's checks name a type.
fn spelled(data_type: &DataType) -> String {
    match data_type {
        DataType::Vector => format!("a vector ({})", DataType::Struct(data_type.fields().into())),
        other => other.to_string(),
    }
}

impl Dataset<'_> {
    pub fn has(&self, name: &str) -> bool {
        let settings = self.session.expression_settings();
        self.frame.columns().iter().any(|column| settings.same_name(&column.name, name))
    }

    pub fn field(&self, name: &str) -> Result<StructField> {
        let settings = self.session.expression_settings();
        let columns = self.frame.columns().iter().map(|column| column.to_field()).collect();
        let mut field = StructField::new("", DataType::Struct(columns), false);
        for part in attribute_name(name)? {
            let fields = field.data_type.fields();
            let Some(found) = fields.iter().find(|field| settings.same_name(&field.name, &part)) else {
                let names: Vec<String> = fields.iter().map(|field| quote(&field.name)).collect();
                let text = format!("No such struct field {} in {}.", quote(name), names.join(", "));
                return Err(SparkError::condition("IllegalArgumentException", "FIELD_NOT_FOUND", "42704", text));
            };
            field = found.clone();
        }
        Ok(field)
    }

    /// The column must have one of these types, whatever their nullability.
    pub fn require(&self, name: &str, types: &[DataType]) -> Result<StructField> {
        let field = self.field(name)?;
        require(types.iter().any(|wanted| wanted.same_type(&field.data_type)), || {
            let (wanted, found) =
                (types.iter().map(spelled).collect::<Vec<_>>().join(" or "), spelled(&field.data_type));
            format!("Column {name} must be of type {wanted} but was actually {found}.")
        })?;
        Ok(field)
    }

    pub fn require_numeric(&self, name: &str) -> Result<StructField> {
        let field = self.field(name)?;
        require(field.data_type.is_numeric(), || {
            format!("Column {name} must be of type numeric but was actually of type {}.", spelled(&field.data_type))
        })?;
        Ok(field)
    }

    pub fn require_absent(&self, name: &str) -> Result<()> {
        let taken = self.frame.columns().iter().any(|column| column.name == name);
        if taken { Err(illegal(format!("Output column {name} already exists."))) } else { Ok(()) }
    }

    pub fn derive(&self, input: &DataFrame, step: Step) -> Result<DataFrame> {
        self.session.derive(self.sc, input, step, self.node)
    }

    pub fn select(&self, columns: Vec<Expr>) -> Result<DataFrame> {
        self.derive(&self.frame, Step::Method(Transformation::Select(columns)))
    }

    pub fn group(&self, keys: Vec<Expr>, aggregates: Vec<Expr>) -> Result<DataFrame> {
        self.derive(&self.frame, Step::Group { keys, aggregates })
    }

    /// Goes on with the result of a DataFrame method.
    pub fn apply(&mut self, method: Transformation) -> Result<()> {
        self.frame = self.derive(&self.frame, Step::Method(method))?;
        Ok(())
    }

    pub fn filter(&mut self, condition: Expr) -> Result<()> {
        self.apply(Transformation::Filter(condition))
    }

    /// Drops the rows that have null or NaN in any of these columns.
    pub fn drop_missing<'n>(&mut self, names: impl IntoIterator<Item = &'n str>) -> Result<()> {
        let mut args: Vec<Expr> = names.into_iter().map(col).collect();
        args.insert(0, Expr::int(args.len() as i32));
        self.filter(Expr::function("atleastnnonnulls", args))
    }

    /// Adds a column, whose name must be new.
    pub fn append(&mut self, name: &str, value: Expr, metadata: Option<String>) -> Result<()> {
        self.require_absent(name)?;
        self.put(name, value, metadata)
    }

    /// Adds or replaces a column.
    pub fn put(&mut self, name: &str, child: Expr, metadata: Option<String>) -> Result<()> {
        let alias = Expr::Alias(Alias { child, name: name.into(), id: ExprId::fresh(), metadata }.into());
        self.apply(Transformation::WithColumns(vec![(name.into(), alias)]))
    }

    pub fn collect<'a>(&'a mut self, frame: &'a DataFrame) -> Pending<'a, RecordBatch> {
        Box::pin(self.session.collect_frame(self.sc, frame))
    }

    pub fn to_rdd<'a>(&'a mut self, frame: &'a DataFrame) -> Pending<'a, Rc<Rdd>> {
        Box::pin(self.session.frame_to_rdd(self.sc, frame))
    }

    /// A row for each group: its keys, then its aggregates. Without keys there is exactly one.
    pub fn aggregate(&mut self, keys: Vec<Expr>, aggregates: Vec<Expr>) -> Pending<'_, Vec<Vec<Value>>> {
        Box::pin(async move { Ok(rows(&self.collect(&self.group(keys, aggregates)?).await?)) })
    }

    /// The value of an expression in the first row, if there is a row.
    pub fn first(&mut self, value: Expr) -> Pending<'_, Option<Value>> {
        Box::pin(async move {
            let frame = self.derive(&self.select(vec![value])?, Step::Method(Transformation::Limit(Expr::int(1))))?;
            Ok(rows(&self.collect(&frame).await?).pop().and_then(|mut row| row.pop()))
        })
    }

    /// The answer to a request that makes a DataFrame.
    pub fn publish(&mut self) -> Result<Reply> {
        let node = self.node.ok_or_else(|| SparkError::internal("the request makes no DataFrame"))?;
        self.session.publish(self.frame.clone(), node)
    }
}

fn rows(batch: &RecordBatch) -> Vec<Vec<Value>> {
    let columns = crate::sql::types::Column::all(batch.columns());
    (0..batch.num_rows()).map(|row| columns.iter().map(|column| column.value(row)).collect()).collect()
}
