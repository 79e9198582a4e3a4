//! What can be asked of a DataFrame: its schema, its plan, and its rows.

use std::rc::Rc;

use arrow_array::RecordBatch;
use bytes::Bytes;

use super::files::files_of;
use super::recursion::{check_explainable, is_loop};
use super::request::Call;
use super::save::SaveMode;
use super::{Frame, SessionState};
use crate::error::Result;
use crate::python::{Handles, Reply};
use crate::rdd::{Dependency, Identity, Rdd, RddBuilder, StorageLevel};
use crate::scheduler::SparkContext;
use crate::sql::analyzer::FrameColumns;
use crate::sql::cache::{CacheManager, Level};
use crate::sql::catalog::{Definition, GLOBAL_DATABASE, View};
use crate::sql::convert::to_marshal;
use crate::sql::dataset::Dataset;
use crate::sql::execution::{ExplainMode, QueryExecution};
use crate::sql::expr::{Expr, errors};
use crate::sql::files::origin;
use crate::sql::logical::{Op, Plan, Source};
use crate::sql::tree::{Shared, Tree};
use crate::sql::types::Value;
use crate::trace::{Column, Reason, Role};

impl SessionState {
    pub(super) async fn call(
        &mut self,
        sc: &mut SparkContext,
        rdds: &mut Handles<Rc<Rdd>>,
        frame: &Frame,
        call: Call,
    ) -> Result<Reply> {
        let plan = &frame.analyzed;
        let to_python = |rows: RecordBatch| Reply::of(&to_marshal(&rows, &plan.types())?);
        match call {
            Call::Schema => Reply::of(&plan.schema().json()),
            Call::TreeString(depth) => Reply::of(&plan.schema().tree_string(depth as _)),
            Call::Column(name) => Reply::of(&self.column(frame, &name)?),
            Call::Explain(mode) => {
                let parsed = crate::sql::logical::parsed::as_spark_prints(&frame.parsed, plan, &self.frame_columns)?;
                check_explainable(plan)?;
                Reply::of(&self.execution(sc, frame).await?.explain(&parsed, plan, ExplainMode::parse(&mode)?))
            }
            Call::SameResult(other) => Reply::of(&plan.same_result(&self.frames.get(other)?.analyzed)),
            Call::Collect => to_python(self.execution(sc, frame).await?.collect(sc).await?),
            Call::Take(rows) => to_python(self.run(sc, &plan.limit(rows, None)).await?),
            Call::Tail(rows) => to_python(self.query(sc, plan).await?.tail(sc, rows).await?),
            Call::IsEmpty => {
                let one_row = plan.then(Op::Project(Vec::new()), None).limit(1, None);
                Reply::of(&self.query(sc, &one_row).await?.is_empty(sc).await?)
            }
            Call::Count => Reply::of(&self.count(sc, plan).await?),
            Call::PivotValues(name) => {
                Reply::of(&Bytes::from(postcard::to_stdvec(&self.pivot_values(sc, plan, &name).await?)?))
            }
            Call::Discard => {
                let rdd = self.query(sc, plan).await?.to_rdd(sc).await?;
                Reply::of(&crate::sql::execution::fill(sc, &rdd, Reason::Action).await?)
            }
            Call::Show(show) => {
                // Spark turns the columns to text in a projection, and that can change how the limit is planned.
                let copies = plan.output.iter().map(|column| column.to_expr().alias(&column.name)).collect();
                let rows =
                    self.run(sc, &plan.then(Op::Project(copies), None).limit(u64::from(show.rows) + 1, None)).await?;
                Reply::of(&show.render(&rows, &plan.output, &self.conf.settings().time_zone)?)
            }
            Call::Display(printed, table) => {
                let rows = self.run(sc, &plan.limit(u64::from(table.rows) + 1, None)).await?;
                let zone = &self.conf.settings().time_zone;
                Reply::of(&(printed.render(&rows, &plan.output, zone)?, table.cells(&rows, &plan.output, zone)?))
            }
            Call::RunsEarly if plan.walk().any(is_loop) => Reply::of(&true),
            Call::RunsEarly => Reply::of(&self.execution(sc, frame).await?.runs_early()),
            Call::ToRdd => {
                let rdd = self.execution(sc, frame).await?.to_python(sc).await?;
                Reply::of(&(rdd.partitions(), rdds.insert(rdd)))
            }
            Call::CreateView { name, global, replace } => {
                let name =
                    [global.then(|| GLOBAL_DATABASE.into()), Some(view_name(&name)?)].into_iter().flatten().collect();
                Reply::of(&self.create_view(
                    sc,
                    View { name, definition: Definition::DataFrame(plan.clone()) },
                    replace,
                )?)
            }
            Call::Save(write, mode) => Reply::of(&self.save(sc, plan, write, SaveMode::parse(&mode)?).await?),
            Call::SaveAsTable(save) => Reply::of(&self.save_as_table(sc, plan, save).await?),
            Call::InsertInto { name, overwrite } => Reply::of(&self.insert_into(sc, plan, &name, overwrite).await?),
            Call::Persist(level) => Reply::of(&self.persist(sc, plan, level).await?),
            Call::Unpersist => Reply::of(&self.uncache(sc, plan)?),
            Call::StorageLevel => Reply::of(&self.cache.find(&self.current(sc, plan)?)?.map(|cached| cached.level)),
            Call::IsLocal => Reply::of(&matches!(plan.op, Op::Relation(Source::Local(_), _))),
            Call::InputFiles => {
                let plan = self.current(sc, plan)?;
                let files = plan.walk().filter_map(files_of).flat_map(|relation| &relation.files);
                Reply::of(&files.map(|file| origin::uri(&file.path)).collect::<std::collections::BTreeSet<_>>())
            }
        }
    }

    pub(super) async fn query(&self, sc: &mut SparkContext, plan: &Plan) -> Result<QueryExecution> {
        let plan = self.runnable(sc, plan).await?;
        QueryExecution::new(&plan, self.environment(), sc)
    }

    async fn execution(&self, sc: &mut SparkContext, frame: &Frame) -> Result<Rc<QueryExecution>> {
        if let Some(execution) = frame.execution.get() {
            return Ok(execution.clone());
        }
        let execution = self.query(sc, &frame.analyzed).await?;
        Ok(frame.execution.get_or_init(|| Rc::new(execution)).clone())
    }

    pub(super) async fn run(&self, sc: &mut SparkContext, plan: &Plan) -> Result<RecordBatch> {
        self.query(sc, plan).await?.collect(sc).await
    }

    pub(super) async fn count(&self, sc: &mut SparkContext, plan: &Plan) -> Result<i64> {
        let count = Expr::call("count", vec![Expr::int(1)], &self.conf.settings())?.alias("count");
        let rows = self.run(sc, &plan.then(Op::Aggregate { keys: Vec::new(), results: vec![count] }, None)).await?;
        Ok(Value::at(rows.column(0), 0).as_long().unwrap_or(0))
    }

    fn column(&mut self, frame: &Frame, name: &str) -> Result<u32> {
        let plan = &frame.analyzed;
        if !name.ends_with('*') {
            Dataset { plan, settings: &self.conf.settings(), frames: &[] }.column(name)?;
        }
        let number = frame.columns.get().unwrap_or_else(|| {
            self.frame_columns
                .push(FrameColumns { node: plan.walk().find_map(|plan| plan.node), output: plan.output.clone() });
            self.frame_columns.len() as u32 - 1
        });
        frame.columns.set(Some(number));
        Ok(number)
    }

    pub(super) async fn persist(&mut self, sc: &mut SparkContext, plan: &Plan, level: Level) -> Result<()> {
        let plan = self.runnable(sc, plan).await?;
        let cached = CacheManager::prepare(&plan, level, self.environment(), sc)?;
        self.cache.add(cached);
        Ok(())
    }

    pub(super) fn uncache(&mut self, sc: &mut SparkContext, plan: &Plan) -> Result<()> {
        self.cache.remove(Some(&self.current(sc, plan)?), sc)
    }

    /// Replacing a view uncaches what it stood for.
    pub(super) fn create_view(&mut self, sc: &mut SparkContext, view: View, replace: bool) -> Result<()> {
        let new = if let Definition::DataFrame(plan) = &view.definition { Some(plan.clone()) } else { None };
        match self.catalog.create_view(view, replace)?.map(|old| old.definition) {
            Some(Definition::DataFrame(old)) if new.is_none_or(|new| !new.same_result(&old)) => self.uncache(sc, &old),
            _ => Ok(()),
        }
    }

    /// A plan that starts afresh from these rows, which are saved in `folder`, or else kept by the executors.
    pub(super) async fn checkpoint(
        &self,
        sc: &mut SparkContext,
        plan: &Plan,
        eager: bool,
        folder: Option<String>,
    ) -> Result<Plan> {
        let rows = self.query(sc, plan).await?.to_rdd(sc).await?;
        let column = Column::new("Checkpoint", Role::Fetch, plan.node);
        let rdd =
            sc.rdd(RddBuilder::new("MapPartitionsRDD", &Identity)?.input(Dependency::OneToOne(rows)).column(column));
        match folder {
            Some(_) => sc.mark_checkpoint(&rdd, folder),
            None => sc.persist(&rdd, StorageLevel { disk: true, memory: true, replication: 1 }),
        }
        if eager {
            crate::sql::execution::fill(sc, &rdd, Reason::Checkpoint).await?;
        }
        Ok(Tree::new(Op::Relation(Source::Rdd(Shared(rdd)), plan.output.to_vec()), Vec::new(), None))
    }
}

pub(super) fn view_name(name: &str) -> Result<String> {
    match name.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
        Some(quoted) => Ok(quoted.replace("``", "`")),
        None if !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_') => Ok(name.into()),
        None => Err(errors::legacy("AnalysisException", "1321", format!("Invalid view name: {name}."))),
    }
}
