//! Alternating least squares. Each half of an iteration is one job: every block sends its factors to the blocks of the
//! other side that need them, and those solve for their own. The factors never come to the driver.

mod steps;

use std::rc::Rc;

use arrow_array::ArrayRef;
use numerics::als::{Solver, rating};
use numerics::least_squares::packed;
use numerics::vector::{add, dot};
use serde::{Deserialize, Serialize};
pub use steps::Step;

use self::steps::{Census, Report};
use super::instances::check_size;
use super::jobs::{Jobs, narrow, op, storage_level};
use super::task::decode;
use super::transform::check_new;
use crate::error::{Result, SparkError, require};
use crate::ml::{Dataset, Stage, col, double, sql};
use crate::python::Reply;
use crate::rdd::{Dependency, Rdd, XorShiftRandom};
use crate::scheduler::check_partitions;
use crate::sql::execution::fill;
use crate::sql::expr::Expr;
use crate::sql::functions::{Args, Output, Udf};
use crate::sql::types::{DataType, StructField, Value};
use crate::trace::{Data, Ending, NodeId, Picture, Ratings, Reason, Role, Technique};

#[derive(Deserialize)]
pub enum Call {
    /// Answers with the DataFrames of user and item factors, which the program knows as these nodes.
    Fit([NodeId; 2]),
    /// Makes the user and item columns integers.
    CheckIds,
    /// Adds the prediction, from these two columns of factors.
    Rate([String; 2]),
    /// For each of the DataFrame's factors, the best `count` of `others`. `names` are those of the two sides.
    Recommend { others: u32, count: i64, names: [String; 2] },
}

fn factor_type() -> DataType {
    DataType::Array(DataType::Float.into(), false)
}

fn recommendations_type(name: &str) -> DataType {
    let fields =
        vec![StructField::new(name, DataType::Integer, true), StructField::new("rating", DataType::Float, true)];
    DataType::Array(DataType::Struct(fields).into(), true)
}

/// The few with most ratings, for the picture.
fn busiest(mut counts: Vec<(u32, i32)>) -> Vec<(u32, i32)> {
    counts.sort_by_key(|&(count, id)| (std::cmp::Reverse(count), id));
    counts.truncate(Ratings::SIDE);
    counts
}

pub async fn call(data: &mut Dataset<'_>, stage: &Stage, call: Call) -> Result<Reply> {
    match call {
        Call::Fit(nodes) => {
            let fields =
                [StructField::new("id", DataType::Integer, false), StructField::new("features", factor_type(), true)];
            let mut replies = Vec::new();
            for (rdd, node) in fit(data, stage).await?.into_iter().zip(nodes) {
                replies.push(data.session.publish(data.session.frame_of_rdd(data.sc, rdd, &fields, node)?, node)?);
            }
            return Reply::of(&replies);
        }
        Call::CheckIds => {
            check_new(data, stage)?;
            for name in [stage.text("userCol")?, stage.text("itemCol")?] {
                data.put(name, checked_id(data, name)?, None)?;
            }
        }
        Call::Rate(factors) => {
            let name = stage.text("predictionCol")?;
            data.append(name, Expr::udf(&Rate, factors.iter().map(|it| col(it)).collect(), DataType::Float)?, None)?;
            if stage.text("coldStartStrategy")?.eq_ignore_ascii_case("drop") {
                data.filter(sql("NOT isnan($0)", &[col(name)])?)?;
            }
        }
        Call::Recommend { others, count, names } => {
            if count <= 0 {
                let text = "Failed preparing of the function `collect_top_k` for call. The number must be positive.";
                return Err(SparkError::condition("AnalysisException", "FAILED_FUNCTION_CALL", "38000", text));
            }
            let (own, others) = (data.frame.clone(), data.session.data_frame(others)?);
            let (own, others) = (data.to_rdd(&own).await?, data.to_rdd(&others).await?);
            let everything = (0..own.partitions()).map(|_| (0..others.partitions()).collect()).collect();
            let inputs = vec![Dependency::OneToOne(own), Dependency::Narrow(others, everything)];
            let step = Step::Recommend(count.min(i32::MAX.into()) as usize);
            let rdd = op(step, "Top ratings", Role::Partitionwise, None, None).over(data.sc, inputs)?;
            let picks = StructField::new("recommendations", recommendations_type(&names[1]), true);
            let fields = [StructField::new(&names[0], DataType::Integer, false), picks];
            data.frame = data.session.frame_of_rdd(data.sc, rdd, &fields, data.node.unwrap_or_default())?;
        }
    }
    data.publish()
}

fn checked_id(data: &Dataset, name: &str) -> Result<Expr> {
    let (check, message) = if data.require_numeric(name)?.data_type == DataType::Integer {
        ("CASE WHEN isnull($0) THEN raise_error($1) ELSE $0 END", format!("{name} Ids MUST NOT be Null"))
    } else {
        let rule = "ALS only supports non-Null values in Integer range and without fractional part for column";
        let check = "CASE WHEN isnull($0) OR $0 != CAST($0 AS int) \
            THEN raise_error(concat($1, coalesce(CAST($0 AS string), 'null'))) ELSE CAST($0 AS int) END";
        (check, format!("{rule} {name}, but got "))
    };
    sql(check, &[col(name), Expr::Literal(Value::String(message), DataType::String)])
}

/// A user's rating of an item; NaN if either has no factor.
#[derive(Serialize, Deserialize)]
pub struct Rate;

impl Udf for Rate {
    const KIND: &'static str = "Rate";

    fn evaluate(&self, args: &Args) -> Result<ArrayRef> {
        args.build(&mut |row, out| {
            let (user, item) = (args.cell(0, row), args.cell(1, row));
            f64::from(if user.is_null() || item.is_null() { f32::NAN } else { rating(user.doubles(), item.doubles()) })
                .push_to(out)
        })
    }

    fn nullable(&self) -> bool {
        false
    }
}

/// The users, or the items.
struct Side {
    name: &'static str,
    blocks: Rc<Rdd>,
    factors: Rc<Rdd>,
    ratings: u64,
    /// The ids in the picture, and their factors.
    shown: Vec<i32>,
    shown_factors: Vec<Vec<f64>>,
    gram: Vec<f64>,
}

impl Side {
    /// Runs the job that makes its blocks. Its first factors are random.
    async fn new(
        jobs: &mut Jobs<'_>,
        name: &'static str,
        ratings: Dependency,
        others: u32,
        start: Step,
    ) -> Result<Self> {
        let arrange =
            op(Step::Arrange(others), &format!("Ratings by {}", name.to_lowercase()), Role::Group, None, None);
        let blocks = jobs.cache(arrange, vec![ratings], &format!("{}InBlocks", name.to_lowercase()))?;
        let (mut ratings, mut counts) = (0, Vec::new());
        for batch in jobs.collect(op(Step::Count, "Count", Role::Summarize, None, None), narrow(&[&blocks])).await? {
            let census: Census = decode(&batch)?;
            ratings += census.ratings;
            counts.extend(census.busiest);
        }
        let mut shown: Vec<i32> = busiest(counts).iter().map(|it| it.1).filter(|_| jobs.watch.is_on()).collect();
        shown.sort_unstable();
        let factors =
            jobs.cache(op(start, "Random factors", Role::Partitionwise, None, None), narrow(&[&blocks]), "factors")?;
        Ok(Self {
            name,
            blocks,
            factors,
            ratings,
            shown_factors: vec![Vec::new(); shown.len()],
            shown,
            gram: Vec::new(),
        })
    }

    /// Runs the job that computes its factors. Gives their squared error, and its known ratings of `others`.
    async fn compute(
        &mut self,
        jobs: &mut Jobs<'_>,
        solver: Solver,
        others: &[i32],
    ) -> Result<(f64, Vec<Option<f32>>)> {
        let (rank, gram) = (solver.rank, solver.confidence.is_some());
        let step = Step::Report { rank, gram, own: self.shown.clone(), others: others.to_vec() };
        let step = op(step, if gram { "Products" } else { "Error" }, Role::Summarize, None, None);
        let (mut errors, mut known) = (0.0, vec![Vec::new(); self.shown.len()]);
        self.gram = vec![0.0; packed(rank)];
        for batch in jobs.collect(step, narrow(&[&self.blocks, &self.factors])).await? {
            let report: Report = decode(&batch)?;
            add(&mut self.gram, &report.gram);
            errors += report.errors;
            for (asked, factor, ratings) in report.shown {
                (self.shown_factors[asked], known[asked]) = (factor, ratings);
            }
        }
        Ok((errors, known.concat()))
    }

    /// Gives the squared error of the new factors.
    async fn solve(&mut self, jobs: &mut Jobs<'_>, solver: Solver, from: &Side) -> Result<f64> {
        let send =
            op(Step::Send(solver.rank), "Factors to send", Role::Partitionwise, None, Some(self.blocks.partitions()));
        let sent = jobs.shuffle(send, narrow(&[&from.blocks, &from.factors]))?;
        let gram = solver.confidence.map(|_| jobs.broadcast_numbers(&from.gram, "YᵀY"));
        let solve =
            op(Step::Solve(solver), &format!("{} factors", self.name), Role::Partitionwise, gram.as_ref(), None);
        let inputs = vec![Dependency::OneToOne(self.blocks.clone()), sent];
        let next = jobs.cache(solve, inputs, &format!("{}Factors", self.name.to_lowercase()))?;
        jobs.release(&std::mem::replace(&mut self.factors, next));
        Ok(self.compute(jobs, solver, &[]).await?.0)
    }
}

/// The rows of the user factors, and of the item factors.
async fn fit(data: &mut Dataset<'_>, stage: &Stage) -> Result<Vec<Rc<Rdd>>> {
    let ids = [checked_id(data, stage.text("userCol")?)?, checked_id(data, stage.text("itemCol")?)?];
    let rated = stage.optional_text("ratingCol").map(|name| data.require_numeric(name).map(|_| double(name)));
    check_new(data, stage)?;
    let [user, item] = ids;
    let frame = data.select(vec![
        user.alias("user"),
        item.alias("item"),
        rated.unwrap_or(Ok(Expr::double(1.0)))?.alias("rating"),
    ])?;
    let rows = data.to_rdd(&frame).await?;
    let (rank, implicit) = (stage.count("rank")?, stage.flag("implicitPrefs")?);
    check_size("the equations of ALS", rank, rank)?;
    let (regularization, nonnegative) = (stage.number("regParam")?, stage.flag("nonnegative")?);
    let solver = Solver { rank, regularization, confidence: implicit.then_some(stage.number("alpha")?), nonnegative };
    let (user_blocks, item_blocks) = (stage.count("numUserBlocks")? as u32, stage.count("numItemBlocks")? as u32);
    check_partitions(user_blocks.max(item_blocks).into())?;
    let mut seeds = XorShiftRandom::new(super::seed(stage)?);
    let mut start = || Step::Initialize { seed: seeds.next_long(), rank };

    let jobs = &mut Jobs::new(data.sc, "ALS", Technique::Alternating, (!implicit).then_some("training RMSE"));
    jobs.level = storage_level(stage.text("intermediateStorageLevel")?);
    let by_user =
        jobs.shuffle(op(Step::ByUser, "Ratings", Role::Partitionwise, None, Some(user_blocks)), narrow(&[&rows]))?;
    let mut users = Side::new(jobs, "User", by_user, item_blocks, start()).await?;
    require(users.ratings > 0, || "No ratings available from the training data".into())?;
    let by_item = op(Step::ByItem, "Ratings", Role::Partitionwise, None, Some(item_blocks));
    let by_item = jobs.shuffle(by_item, narrow(&[&users.blocks]))?;
    let mut items = Side::new(jobs, "Item", by_item, user_blocks, start()).await?;
    let (_, known) = users.compute(jobs, solver, &items.shown).await?;
    let (shown_users, shown_items, rows) = (users.shown.clone(), items.shown.clone(), users.ratings);
    jobs.watch.data(|| Data::Ratings(Ratings { users: shown_users, items: shown_items, known, implicit, rows }));

    for half in 0..2 * stage.count("maxIter")? {
        jobs.watch.round();
        let for_users = half % 2 == 1;
        let (side, from) = if for_users { (&mut users, &items) } else { (&mut items, &users) };
        let errors = side.solve(jobs, solver, from).await?;
        jobs.watch.reached((!implicit).then(|| (errors / rows as f64).sqrt()), || {
            let row = |user: &Vec<f64>| Vec::from_iter(items.shown_factors.iter().map(|item| dot(user, item) as f32));
            Some(Picture::Ratings { predicted: users.shown_factors.iter().flat_map(row).collect(), users: for_users })
        });
    }
    jobs.end(Ending::Complete);

    let mut results = Vec::new();
    for side in [users, items] {
        let label = format!("{} factors", side.name);
        let rdd =
            op(Step::Rows(rank), &label, Role::Partitionwise, None, None).over(jobs.sc, narrow(&[&side.factors]))?;
        rdd.title.replace(Some(format!("{}Factors", side.name.to_lowercase())));
        jobs.sc.persist(&rdd, storage_level(stage.text("finalStorageLevel")?));
        fill(jobs.sc, &rdd, Reason::Action).await?;
        results.push(rdd);
    }
    Ok(results)
}
