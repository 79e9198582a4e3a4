//! The SparkSession: holds the DataFrames, views, settings and cache, and answers the Python facade.

mod actions;
mod commands;
mod files;
mod insert;
mod library;
mod listings;
mod partitions;
mod pivot;
mod recursion;
mod request;
mod save;
mod spelling;
mod streaming;
mod tables;
mod transpose;
mod variables;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

pub use library::{DataFrame, Step};
pub use request::Request;
pub use spelling::Spelling;

use self::request::{Defined, Definition, Sql};
use super::analyzer::{AWAITS_OUTER_QUERY, Analyzer, FrameColumns, Known};
use super::cache::CacheManager;
use super::catalog::{Catalog, Local};
use super::conf::Conf;
use super::dataset::{Dataset, Transformation};
use super::execution::{Broadcasts, Environment, QueryExecution, Written};
use super::expr::parse::attribute_name;
use super::expr::{Attribute, Expr};
use super::logical::{Join, JoinType, Op, Plan, Source, Unresolved, empty};
use super::parser::{Parser, Query, Statement, at_name};
use super::tree::{Shared, Tree};
use super::types::{DataType, Value};
use crate::error::{Result, SparkError};
use crate::python::{Handles, Reply};
use crate::rdd::Rdd;
use crate::scheduler::SparkContext;
use crate::trace::{Event, NodeId};

#[derive(Default)]
pub struct SessionState {
    conf: Conf,
    /// What the builder set, which `RESET` and a new session start from.
    initial_conf: Conf,
    /// Which of the application's sessions `conf` and the catalog's local part are of, and those of the others.
    session: u32,
    waiting: std::collections::HashMap<u32, (Conf, Local)>,
    /// The DataFrames that were made subqueries, by the number that their `Column`s carry.
    subqueries: Vec<Plan>,
    catalog: Catalog,
    cache: CacheManager,
    frames: Handles<Rc<Frame>>,
    /// Indexed by the number that a `Column` taken from a DataFrame carries.
    frame_columns: Vec<FrameColumns>,
    pub broadcasts: Broadcasts,
    /// The facade's clock at the latest request, in microseconds.
    now: i64,
    /// The DataFrame that the running call was made on, for the Plan tab.
    asked: Option<Written>,
}

/// A DataFrame.
struct Frame {
    parsed: Plan,
    analyzed: Plan,
    /// Why it has no meaning but as a subquery: it uses `outer()`. Then `analyzed` is only parsed.
    unresolved: Option<SparkError>,
    /// Made at the first `collect`, `rdd` or `explain`, with the settings of that moment.
    execution: OnceCell<Rc<QueryExecution>>,
    columns: Cell<Option<u32>>,
}

impl Frame {
    /// Its plan, as the input of one that is yet to be analyzed.
    fn operand(&self) -> Plan {
        if self.unresolved.is_some() { self.parsed.clone() } else { self.analyzed.sealed() }
    }
}

impl SessionState {
    pub async fn handle(
        &mut self,
        sc: &mut SparkContext,
        rdds: &mut Handles<Rc<Rdd>>,
        request: Request,
    ) -> Result<Reply> {
        match request {
            Request::Start { seed } => super::expr::reset(seed),
            Request::Clock(now) => self.now = now,
            Request::Define { node, definition } => {
                let text = if let Definition::Sql(sql) = &definition { sql.text.clone() } else { String::new() };
                let placed = |error| at_name(error, &text);
                let mut query = self.define(sc, rdds, definition, node).await.map_err(placed)?;
                if text.is_empty() {
                    query.subqueries.clone_from(&self.subqueries);
                }
                let (analyzed, unresolved) = match self.analyze(sc, &query, Some(node)).map_err(placed) {
                    Err(error) if error.parameters.iter().any(|(name, _)| name == AWAITS_OUTER_QUERY) => {
                        (query.plan.clone(), Some(error))
                    }
                    analyzed => (analyzed?, None),
                };
                return Reply::of(&self.register(query.plan, analyzed, unresolved, node));
            }
            Request::Preview(sql) => {
                let Ok(mut statement) = self.parse(sql) else { return Reply::of(&()) };
                let Some(action) = statement.action() else { return Reply::of(&()) };
                let plan = statement.query_mut().and_then(|query| self.analyze(sc, query, None).ok());
                return Reply::of(&(action, plan.map(|plan| lineage(&plan, None).0).unwrap_or_default()));
            }
            Request::Subquery(handle) => {
                self.subqueries.push(self.frames.get(handle)?.operand());
                return Reply::of(&(self.subqueries.len() - 1));
            }
            Request::Enter(session) if session == self.session => {}
            Request::Enter(session) => {
                let fresh = || (self.initial_conf.clone(), Local::default());
                let (mut conf, mut local) = self.waiting.remove(&session).unwrap_or_else(fresh);
                std::mem::swap(&mut conf, &mut self.conf);
                std::mem::swap(&mut local, &mut self.catalog.local);
                self.waiting.insert(std::mem::replace(&mut self.session, session), (conf, local));
            }
            Request::List(text) => {
                let Statement::Show(show) = Parser::default().statement(&text)? else { return Reply::of(&()) };
                let texts = |row: &Vec<Value>| row.iter().map(|it| it.as_str().map(String::from)).collect::<Vec<_>>();
                return Reply::of(&self.listing(sc, show)?.1.iter().map(texts).collect::<Vec<_>>());
            }
            Request::Table(name) => return Reply::of(&self.table_info(&attribute_name(&name)?)?),
            Request::Frame(handle, call) => {
                let frame = self.frames.get(handle)?.clone();
                frame.unresolved.clone().map_or(Ok(()), Err)?;
                self.asked = Some(Written { parsed: frame.parsed.clone(), analyzed: frame.analyzed.clone() });
                let reply = self.call(sc, rdds, &frame, call).await;
                self.asked = None;
                return reply;
            }
            Request::Release(handle) => self.frames.remove(handle),
            Request::CheckSaveMode(name) => _ = save::SaveMode::parse(&name)?,
            Request::SetConf { key, value, at_start } => self.set(sc, &key, &value, at_start)?,
            Request::UnsetConf(key) => self.conf.unset(&key),
            Request::GetConf(key) => return Reply::of(&self.conf.get(&key)?),
            Request::AllConf => return Reply::of(self.conf.all()),
            Request::IsModifiable(key) => return Reply::of(&Conf::is_modifiable(&key)),
            Request::DropView(name) => return Reply::of(&self.drop_view(sc, &name)?),
            Request::RegisterFunction(udf) => self.catalog.register_function(udf),
            Request::ClearCache => self.cache.remove(None, sc)?,
        }
        Reply::of(&())
    }

    async fn define(
        &mut self,
        sc: &mut SparkContext,
        rdds: &Handles<Rc<Rdd>>,
        definition: Definition,
        node: NodeId,
    ) -> Result<Query> {
        let leaf = |op| Tree::new(op, Vec::new(), None);
        let columns = |schema: &DataType| schema.fields().iter().map(Attribute::from_field).collect::<Vec<_>>();
        Ok(Query::from(match definition {
            Definition::Rdd { rdd, schema } => {
                // Spark takes a pickled list through four more RDDs; an RDD has had the first of them.
                sc.spark_rdds += 3 + u32::from(rdds.get(rdd)?.dependencies().is_empty());
                rdds.get(rdd)?.spark_id.set(sc.spark_rdds - 1);
                leaf(Op::Relation(Source::Rdd(Shared(rdds.get(rdd)?.clone())), columns(&schema)))
            }
            Definition::Empty { schema } => empty(&columns(&schema))?,
            Definition::Range(numbers) => leaf(Op::Unresolved(Unresolved::TableFunction(
                "range".into(),
                numbers.into_iter().map(Expr::long).collect(),
            ))),
            Definition::Read(read) => leaf(read.relation(sc, rdds, &self.conf, node).await?),
            Definition::Table(name) => return Ok(Query::table(&attribute_name(&name)?)),
            Definition::TableFunction(name, args) => leaf(Op::Unresolved(Unresolved::TableFunction(name, args))),
            Definition::Sql(sql) => return self.execute(sc, self.parse(sql)?, node).await,
            Definition::LateralJoin { inputs, how, condition } => {
                let join = Unresolved::LateralJoin(Join::new(JoinType::parse(&how)?, condition));
                Tree::new(Op::Unresolved(join), self.inputs(&inputs)?.iter().map(|it| it.operand()).collect(), None)
            }
            Definition::Transpose { input, index } => self.transpose(sc, &self.analyzed(input)?, index).await?,
            Definition::Crosstab { input, columns } => self.crosstab(sc, &self.analyzed(input)?, columns, node).await?,
            Definition::Transform { inputs, transformation } => {
                let frames = self.inputs(&inputs)?;
                if frames.iter().any(|frame| frame.unresolved.is_some()) {
                    let method = Op::Unresolved(Unresolved::Method(Shared(transformation.into())));
                    return Ok(Tree::new(method, frames.iter().map(|frame| frame.operand()).collect(), None).into());
                }
                let plans: Vec<Plan> = frames.iter().map(|frame| frame.analyzed.clone()).collect();
                self.apply(&plans[0], transformation, &plans[1..])?
            }
            Definition::Checkpoint { input, eager, folder } => {
                self.checkpoint(sc, &self.analyzed(input)?, eager, folder).await?
            }
        }))
    }

    fn apply(&self, plan: &Plan, method: Transformation, others: &[Plan]) -> Result<Plan> {
        Dataset { plan, settings: &self.conf.settings(), frames: &self.frame_columns }.apply(method, others)
    }

    /// The analyzed plan of a method's result.
    fn transformed(
        &self,
        sc: &SparkContext,
        plan: &Plan,
        method: Transformation,
        node: Option<NodeId>,
    ) -> Result<Plan> {
        self.analyze(sc, &self.apply(plan, method, &[])?.into(), node)
    }

    fn inputs(&self, handles: &[u32]) -> Result<Vec<Rc<Frame>>> {
        handles.iter().map(|&handle| self.frames.get(handle).cloned()).collect()
    }

    fn analyzed(&self, handle: u32) -> Result<Plan> {
        let frame = self.frames.get(handle)?;
        frame.unresolved.clone().map_or_else(|| Ok(frame.analyzed.clone()), Err)
    }

    fn parse(&self, sql: Sql) -> Result<Statement> {
        let mut parser = Parser::new(sql.named, sql.positional);
        parser.subqueries.clone_from(&self.subqueries);
        parser.statement(&self.conf.substitute(&sql.text))
    }

    fn analyze(&self, sc: &SparkContext, query: &Query, node: Option<NodeId>) -> Result<Plan> {
        self.analyzer(sc, node).run(query)
    }

    fn analyzer<'a>(&'a self, sc: &'a SparkContext, node: Option<NodeId>) -> Analyzer<'a> {
        Analyzer::new(
            Known { catalog: &self.catalog, frames: &self.frame_columns, conf: &self.conf, sc, now: self.now },
            node,
        )
    }

    fn register(&mut self, parsed: Plan, analyzed: Plan, unresolved: Option<SparkError>, node: NodeId) -> Defined {
        let (parents, wide) = lineage(&analyzed, Some(node));
        let frame = Frame { parsed, analyzed, unresolved, execution: OnceCell::new(), columns: Cell::new(None) };
        Defined { handle: self.frames.insert(Rc::new(frame)), parents, wide }
    }

    fn environment(&self) -> Environment<'_> {
        Environment {
            conf: &self.conf,
            cache: &self.cache,
            broadcasts: &self.broadcasts,
            now: self.now,
            written: self.asked.as_ref(),
            for_driver: true,
            extension: None,
        }
    }

    fn set(&mut self, sc: &SparkContext, key: &str, value: &str, at_start: bool) -> Result<()> {
        let note = if at_start { self.conf.initialize(key, value)? } else { self.conf.set(key, value)? };
        if at_start {
            self.initial_conf.initialize(key, value)?;
        }
        note.into_iter().for_each(|note| sc.trace().post(Event::Note(note)));
        Ok(())
    }

    /// Tells whether there was a temporary view of that name.
    fn drop_view(&mut self, sc: &mut SparkContext, name: &[String]) -> Result<bool> {
        if self.catalog.view(name).is_some() {
            self.uncache_named(sc, name)?;
        }
        Ok(self.catalog.drop_view(name).is_some())
    }

    /// A view that no longer makes sense has nothing in the cache.
    fn uncache_named(&mut self, sc: &mut SparkContext, name: &[String]) -> Result<()> {
        self.analyze(sc, &Query::table(name), None).map_or(Ok(()), |plan| self.uncache(sc, &plan))
    }
}

/// The nodes that the operators of `node` read, and whether any of those operators shuffles.
fn lineage(plan: &Plan, node: Option<NodeId>) -> (Vec<NodeId>, bool) {
    let (mut parents, mut wide, mut pending) = (Vec::new(), false, vec![plan]);
    while let Some(plan) = pending.pop() {
        match plan.node {
            Some(other) if Some(other) != node => parents.extend((!parents.contains(&other)).then_some(other)),
            own => {
                wide |= own.is_some() && plan.op.shuffles();
                pending.extend(plan.children.iter().rev());
            }
        }
    }
    (parents, wide)
}
