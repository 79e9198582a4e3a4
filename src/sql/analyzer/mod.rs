//! The analyzer: finds what every name means, and checks that the query makes sense.
//!
//! It works from the leaves up, in one pass. A DataFrame's plan is already analyzed when a method builds on it, so
//! each call costs only its own operator.

mod aggregate;
mod decorrelate;
mod domain;
mod failure;
mod generator;
mod grouping_sets;
mod join;
mod lateral_alias;
mod missing;
mod names;
mod pivot;
mod placement;
mod recursion;
mod relation;
mod select;
mod set_operation;
mod sql_function;
mod stars;
mod subquery;
mod time_window;
mod unpivot;
mod window;

pub use grouping_sets::COPY_MARKS;
pub use join::deduplicate;
pub use names::{AWAITS_OUTER_QUERY, FrameColumns, find_column, unresolved_column};

use super::catalog::Catalog;
use super::conf::Conf;
use super::dataset::Dataset;
use super::expr::errors::{analysis, quoted};
use super::expr::{Attribute, Expr, Settings};
use super::logical::{Op, Plan, Unresolved};
use super::parser::{Parser, Query};
use super::tree::Attributes;
use super::types::DataType;
use crate::error::{Result, SparkError};
use crate::scheduler::SparkContext;
use crate::trace::NodeId;

/// Rules and tasks recurse over a plan, so it must stay within what the stack holds.
pub const MAX_DEPTH: u32 = 1000;
/// A loop that uses a DataFrame twice doubles its plan each time round.
const MAX_OPERATORS: u32 = 20_000;
const MAX_VIEW_NESTING: u32 = 50;

/// What names are looked up in.
#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub catalog: &'a Catalog,
    pub frames: &'a [FrameColumns],
    pub conf: &'a Conf,
    /// For the files of tables.
    pub sc: &'a SparkContext,
    /// For `current_date()` and its kin in `VALUES`, in microseconds.
    pub now: i64,
}

pub struct Analyzer<'a> {
    known: Known<'a>,
    settings: Settings,
    /// The call that the new operators stand for.
    node: Option<NodeId>,
    /// Holds the subqueries that expressions refer to by number.
    parser: Parser,
    /// The common table expressions in scope, innermost last.
    named_queries: Vec<(String, Plan)>,
    /// In a subquery, the columns of the query around it, as the levels of its scope.
    outer: Vec<Attributes>,
    view_nesting: u32,
    /// The database of a table that is named without one. In a view, it is the one that was current then.
    database: String,
    /// A permanent view does not see temporary ones.
    in_permanent_view: bool,
    /// Each parsed plan with its result, for the text of an error further up.
    analyzed: Vec<(Plan, Plan)>,
}

impl<'a> Analyzer<'a> {
    pub fn new(known: Known<'a>, node: Option<NodeId>) -> Self {
        Self {
            known,
            settings: known.conf.settings(),
            node,
            parser: Parser::default(),
            named_queries: Vec::new(),
            outer: Vec::new(),
            view_nesting: 0,
            database: known.catalog.local.database.clone(),
            in_permanent_view: false,
            analyzed: Vec::new(),
        }
    }

    pub fn run(mut self, query: &Query) -> Result<Plan> {
        self.parser = Parser::continuing(query);
        let plan = self.analyze(&query.plan);
        plan.map_err(|error| if self.view_nesting == 0 { self.with_plan(error, &query.plan) } else { error })
    }

    fn analyze(&mut self, parsed: &Plan) -> Result<Plan> {
        let plan = self.operator(parsed)?;
        if plan.depth > MAX_DEPTH || plan.size > MAX_OPERATORS {
            return Err(SparkError::unsupported(format!(
                "plans more than {MAX_DEPTH} operators deep, or with more than {MAX_OPERATORS} in all. \
                 In a loop, localCheckpoint() cuts the plan short"
            )));
        }
        self.analyzed.push((parsed.clone(), plan.clone()));
        Ok(plan)
    }

    fn operator(&mut self, parsed: &Plan) -> Result<Plan> {
        // These decide how what is beneath them gets analyzed.
        match &parsed.op {
            Op::Unresolved(Unresolved::With(names)) => return self.with(names, &parsed.children),
            Op::Unresolved(Unresolved::Having(condition)) => return self.grouped(parsed.child(), Some(condition)),
            Op::Unresolved(Unresolved::Recursive(recursion)) => return self.recursive(parsed.child(), recursion),
            Op::Unresolved(Unresolved::LateralJoin(join)) => return self.lateral_join(&parsed.children, join),
            Op::Aggregate { .. } | Op::Unresolved(Unresolved::GroupingSets { .. }) => {
                return self.grouped(parsed, None);
            }
            _ => {}
        }
        let inputs = parsed.children.iter().map(|child| self.analyze(child)).collect::<Result<Vec<_>>>()?;
        match (&parsed.op, &inputs[..]) {
            (Op::Unresolved(op), _) => self.unresolved(op, &inputs),
            (Op::Project(list), [input]) => self.select(input, list),
            (Op::Filter(condition), [input]) => self.filter(input, condition),
            (Op::Sort { order, global }, [input]) => self.sort(input, order, *global),
            (Op::RepartitionBy { keys, partitions }, [input]) => self.repartition(input, keys, *partitions),
            (Op::Join(join), [left, right]) => self.join(left, right, join),
            (Op::Union | Op::Intersect { .. } | Op::Except { .. }, _) => self.set_operation(&parsed.op, inputs),
            (op, _) => {
                if matches!(op, Op::Distinct | Op::Deduplicate(_)) {
                    set_operation::check_comparable(op, &inputs[0])?;
                }
                Ok(super::tree::Tree::new(op.clone(), inputs, self.node))
            }
        }
    }

    fn unresolved(&mut self, op: &Unresolved, inputs: &[Plan]) -> Result<Plan> {
        match op {
            Unresolved::Analyzed(plan) => Ok(plan.0.clone()),
            Unresolved::Relation(name) => self.relation(name),
            Unresolved::TableFunction(name, args) => self.table_function(name, args),
            Unresolved::InlineTable(rows) => self.inline_table(rows),
            Unresolved::ColumnAliases(names) => self.rename_all(&inputs[0], names),
            Unresolved::UsingJoin(join_type, names) => {
                self.using_join(&inputs[0], &inputs[1], join_type, names.as_deref())
            }
            Unresolved::Pivot { keys, column, values, aggregates } => {
                self.pivot(&inputs[0], keys.as_deref(), column, values, aggregates)
            }
            Unresolved::Unpivot(unpivot) => self.unpivot(&inputs[0], unpivot),
            Unresolved::LateralView { generator, outer, table, columns } => {
                let generator = self.resolve(generator, &inputs[0])?;
                self.generate(&inputs[0], generator, *outer, table.as_deref(), columns)
            }
            Unresolved::Limit(rows) => Ok(inputs[0].limit(self.row_count("limit", rows)?, self.node)),
            Unresolved::Offset(rows) => Ok(inputs[0].then(Op::Offset(self.row_count("offset", rows)?), self.node)),
            Unresolved::Qualified => self.qualified(&inputs[0]),
            Unresolved::Method(method) => {
                let dataset = Dataset { plan: &inputs[0], settings: &self.settings, frames: self.known.frames };
                self.analyze(&dataset.apply((**method).clone(), &inputs[1..])?)
            }
            Unresolved::Files(_) => Err(SparkError::unsupported("files as a table here; read them with spark.read")),
            Unresolved::With(_)
            | Unresolved::Having(_)
            | Unresolved::GroupingSets { .. }
            | Unresolved::Recursive(_)
            | Unresolved::LateralJoin(_) => Err(SparkError::internal("this operator is analyzed with its input")),
        }
    }

    fn row_count(&mut self, clause: &str, rows: &Expr) -> Result<u64> {
        let rows = self.resolve_constant(rows)?.finish_analysis(self.known.now)?;
        let invalid = |condition: &str, reason: String| {
            let text =
                format!("The limit like expression \"{}\" is invalid. The {clause} expression {reason}.", rows.sql());
            Err(analysis(&format!("INVALID_LIMIT_LIKE_EXPRESSION.{condition}"), "42K0E", text))
        };
        if !rows.foldable() {
            return invalid("IS_UNFOLDABLE", "must evaluate to a constant value".into());
        }
        if rows.data_type() != DataType::Integer {
            return invalid("DATA_TYPE", format!("must be integer type, but got {}", quoted(&rows.data_type())));
        }
        match rows.constant()?.as_long() {
            None => invalid("IS_NULL", "must not be null".into()),
            Some(count @ ..0) => invalid("IS_NEGATIVE", format!("must be equal to or greater than 0, but got {count}")),
            Some(count) => Ok(count as u64),
        }
    }

    /// Drops the columns that were carried along only for the sake of an operator.
    fn restore_output(&self, plan: Plan, output: &[Attribute]) -> Plan {
        if plan.output.len() == output.len() {
            return plan;
        }
        plan.then(Op::Project(output.iter().map(Attribute::to_expr).collect()), None)
    }
}
