//! How operators appear on the board: which are drawn, under what label, and which columns colour their rows.

use crate::sql::analyzer::COPY_MARKS;
use crate::sql::conf::Conf;
use crate::sql::expr::{Expr, ExprId, SortOrder};
use crate::sql::logical::{JoinType, Source};
use crate::sql::operators::Chips;
use crate::sql::physical::{AggregateExec, Exec, JoinExec, Mode, Partitioning, PhysicalPlan, Scan, Strategy};
use crate::sql::tree::{Operation, id_of, join_text, position, replace};
use crate::sql::types::DataType;
use crate::trace::{Column, Keeps, Matching, Method, NodeId, Role};

const DETAIL_LIMIT: usize = 80;

pub struct Board {
    /// The keys of each grouping, join and window, from the sources up. A key has the ids of all its aliases.
    keys: Vec<Vec<ExprId>>,
    time_zone: String,
}

impl Board {
    pub fn new(plan: &PhysicalPlan, conf: &Conf) -> Self {
        let operators: Vec<&PhysicalPlan> = plan.walk().collect();
        let ids =
            |keys: Vec<&Expr>| keys.into_iter().flat_map(Expr::references).map(|column| column.id).collect::<Vec<_>>();
        let mut keys: Vec<Vec<ExprId>> =
            operators.iter().rev().map(|plan| ids(own_keys(&plan.op))).filter(|it| !it.is_empty()).collect();
        for plan in operators.iter().rev().chain(&operators) {
            for expr in plan.op.expressions() {
                let (Some(new), Some(old)) = (id_of(expr), id_of(expr.unalias())) else { continue };
                for key in keys.iter_mut().filter(|key| key.contains(&new) != key.contains(&old)) {
                    key.push(if key.contains(&new) { old } else { new });
                }
            }
        }
        Self { keys, time_zone: conf.settings().time_zone.to_string() }
    }

    pub fn chips(&self, plan: &PhysicalPlan) -> Chips {
        let among = |key: &Vec<ExprId>| {
            (0..plan.output.len()).filter(|&at| key.contains(&plan.output[at].id)).collect::<Vec<_>>()
        };
        let own = own_keys(&plan.op).first().and_then(|key| id_of(key));
        let preferred = self.keys.iter().filter(|key| own.is_some_and(|own| key.contains(&own)));
        let mut keys = preferred.chain(&self.keys).map(among).find(|keys| !keys.is_empty()).unwrap_or_else(|| {
            plan.output.iter().position(|column| column.data_type == DataType::String).into_iter().collect()
        });
        let mut values: Vec<usize> = (0..plan.output.len()).filter(|at| !keys.contains(at)).collect();
        // Both sides of a join bring the same key.
        if let Exec::Join(join) = &plan.op {
            keys.truncate(join.keys[0].len().max(1));
            let repeats = |at: usize| join.keys[1].iter().any(|key| id_of(key) == Some(plan.output[at].id));
            values.retain(|&at| keys.is_empty() || join.join.join_type.pads(0) || !repeats(at));
        }
        // Which copy of a row it is would only change its colour.
        let is_shown = |&at: &usize| !COPY_MARKS.contains(&plan.output[at].name.as_str());
        keys.retain(is_shown);
        values.retain(is_shown);
        // A wide row does not fit a chip, so what the operator added comes first.
        if let [input] = &plan.children[..]
            && values.len() > 3
        {
            let mut passed_on = input.output_ids();
            passed_on
                .extend(plan.op.expressions().into_iter().filter(|it| id_of(it.unalias()).is_some()).filter_map(id_of));
            values.sort_by_key(|&at| passed_on.contains(&plan.output[at].id));
        }
        let input = plan.children.first().map(|input| self.plain_chips(input).into());
        Chips { keys, values, input, ..self.plain_chips(plan) }
    }

    fn plain_chips(&self, plan: &PhysicalPlan) -> Chips {
        let names = plan.output.iter().map(|column| column.name.clone()).collect();
        Chips { names, types: plan.types(), time_zone: self.time_zone.clone(), ..Chips::default() }
    }

    /// For rows that hold only the sort keys of this range exchange.
    pub fn key_chips(&self, exchange: &PhysicalPlan) -> Chips {
        let keys = exchange.op.expressions();
        let (names, types) = keys.iter().map(|key| (key.sql(), key.data_type())).unzip();
        Chips { names, types, values: (0..keys.len()).collect(), time_zone: self.time_zone.clone(), ..Chips::default() }
    }
}

fn own_keys(op: &Exec) -> Vec<&Expr> {
    match op {
        Exec::Aggregate(AggregateExec { keys, .. })
        | Exec::Exchange { partitioning: Partitioning::Hash { keys, .. }, .. } => keys.iter().collect(),
        Exec::Join(join) => join.keys.iter().flatten().collect(),
        Exec::Window(window) => window.spec.partition_by.iter().collect(),
        _ => Vec::new(),
    }
}

/// A projection that Spark added on its own only drops or renames columns, and teaches nothing.
pub fn is_drawn(plan: &PhysicalPlan) -> bool {
    match plan.op {
        Exec::Project(_) => plan.node.is_some(),
        Exec::Broadcast { .. } | Exec::Stage(_) | Exec::ShuffleRead { .. } | Exec::Empty(_) => false,
        _ => true,
    }
}

pub fn buckets(node: Option<NodeId>) -> Column {
    Column { detail: Some(String::new()), ..Column::new("Shuffle buckets", Role::Buckets, node) }
}

pub fn column(plan: &PhysicalPlan) -> Option<Column> {
    if let Exec::Custom(custom) = &plan.op {
        return Some(custom.column.clone());
    }
    let (label, role, detail) = is_drawn(plan).then(|| describe(plan))?;
    let cut = detail.char_indices().nth(DETAIL_LIMIT).map(|(end, _)| format!("{}…", &detail[..end]));
    Some(Column { detail: Some(cut.unwrap_or(detail)), method: method(plan), ..Column::new(label, role, plan.node) })
}

pub fn broadcast_copy(node: Option<NodeId>) -> Column {
    Column {
        detail: Some(String::new()),
        method: Some(Method::BroadcastCopy),
        ..Column::new("Broadcast", Role::Broadcast, node)
    }
}

fn is_null_check(term: &Expr) -> bool {
    matches!(term.as_call(), Some(("isnotnull", _)))
}

fn method(plan: &PhysicalPlan) -> Option<Method> {
    Some(match &plan.op {
        Exec::Scan(Scan { source: Source::Rdd(rdd), .. })
            if rdd.spark_id.get() > 0 && describe(plan).1 == Role::Map =>
        {
            Method::ScanPython
        }
        Exec::Scan(Scan { source: Source::Cached(_), .. }) => Method::ScanCache,
        Exec::Project(list) if list.iter().all(|item| id_of(item.unalias()).is_some()) => Method::Select,
        Exec::Filter(condition) if condition.conjuncts().into_iter().all(is_null_check) => Method::NullCheck,
        Exec::Aggregate(exec) if exec.keys.is_empty() && exec.clustered => Method::FinalOfAll,
        Exec::Aggregate(exec) if exec.keys.is_empty() => Method::PartialOfAll,
        Exec::EvalPython(_) => Method::Udf,
        Exec::Window(_) => Method::Window,
        Exec::WindowGroupLimit { .. } => Method::GroupLimit,
        Exec::Generate(_) => Method::Generate,
        Exec::Expand(_) => Method::Expand,
        Exec::TakeOrdered { .. } => Method::TopK,
        Exec::Sample(_) => Method::Sample,
        Exec::Join(exec) => {
            let matching = match exec.strategy {
                Strategy::SortMerge => Matching::Merge,
                Strategy::BroadcastHash(_) | Strategy::ShuffledHash(_) => Matching::Hash,
                _ if exec.join.condition.is_some() => Matching::Loop,
                _ => Matching::Every,
            };
            let keeps = match exec.join.join_type {
                JoinType::Inner | JoinType::Cross => Keeps::Pairs,
                JoinType::LeftOuter | JoinType::RightOuter | JoinType::FullOuter => Keeps::Unmatched,
                JoinType::LeftSemi => Keeps::Matched,
                JoinType::LeftAnti => Keeps::OnlyUnmatched,
                JoinType::LeftSingle | JoinType::Existence(_) => Keeps::All,
            };
            Method::Join(matching, keeps)
        }
        _ => return None,
    })
}

/// With each UDF's call in place of the column that holds its result.
fn with_calls(condition: &Expr, input: &PhysicalPlan) -> Expr {
    let Exec::EvalPython(eval) = &input.op else { return condition.clone() };
    replace(condition, &mut |part| Some(eval.udfs[position(&eval.results, id_of(part)?)?].clone()))
}

fn text(expr: &Expr) -> String {
    let sql = expr.unalias().sql();
    let bare = sql.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    let is_operator = expr.unalias().as_call().is_some_and(|(_, args)| args.len() <= 2);
    bare.filter(|_| is_operator).unwrap_or(&sql).into()
}

fn texts<'a>(exprs: impl IntoIterator<Item = &'a Expr>) -> String {
    join_text(exprs.into_iter().map(text), ", ")
}

fn order_text(order: &[SortOrder]) -> String {
    join_text(order.iter().map(|key| text(&key.child) + if key.ascending { "" } else { " desc" }), ", ")
}

fn describe(plan: &PhysicalPlan) -> (String, Role, String) {
    let (label, role, detail) = match &plan.op {
        Exec::Scan(scan) => match &scan.source {
            Source::Rdd(rdd) if rdd.column_count() > 0 || !rdd.dependencies().is_empty() => {
                ("Scan", Role::Map, String::new())
            }
            Source::Files(files) => {
                return (format!("Scan {}", files.format.name()), Role::ReadFile, files.describe(&scan.filters));
            }
            Source::Cached(_) => ("Scan cache", Role::Map, String::new()),
            Source::Range(range) => ("Range", Role::Source, format!("{} until {}", range.start, range.end)),
            _ => ("Scan", Role::Source, String::new()),
        },
        Exec::Project(list) => match list.iter().filter(|item| id_of(item.unalias()).is_none()).collect::<Vec<_>>() {
            computed if computed.is_empty() => {
                ("Select", Role::Map, join_text(plan.output.iter().map(|it| &it.name), ", "))
            }
            computed => ("Compute", Role::Map, texts(computed)),
        },
        Exec::Filter(condition) => {
            let condition = with_calls(condition, plan.child());
            let (inferred, written): (Vec<&Expr>, _) =
                condition.conjuncts().into_iter().partition(|term| is_null_check(term));
            (
                "Filter",
                Role::Filter,
                join_text(if written.is_empty() { inferred } else { written }.into_iter().map(text), " AND "),
            )
        }
        Exec::Aggregate(aggregate) => return describe_aggregate(aggregate),
        Exec::Sessions(sessions) => ("Merge sessions", Role::Partitionwise, texts(&sessions.owners())),
        Exec::Sort { order, .. } => ("Sort", Role::Sort, order_text(order)),
        Exec::Join(join) => describe_join(join),
        Exec::LocalLimit(rows) => ("Limit", Role::Limit, rows.to_string()),
        Exec::GlobalLimit(slice) | Exec::CollectLimit(slice) => match slice.limit {
            Some(rows) => ("Limit", Role::Limit, (rows - slice.offset.min(rows)).to_string()),
            None => ("Offset", Role::Filter, slice.offset.to_string()),
        },
        Exec::TakeOrdered { slice, order, .. } => {
            return (format!("Top {}", slice.limit.unwrap_or(0)), Role::Limit, order_text(order));
        }
        Exec::Union => ("Union", Role::Union, String::new()),
        Exec::Coalesce(partitions) => ("Coalesce", Role::Coalesce, partitions.to_string()),
        Exec::Sample(sample) => ("Sample", Role::Filter, format!("{:.0}%", (sample.upper - sample.lower) * 100.0)),
        Exec::Window(window) => {
            let functions = window.functions.iter().filter_map(|named| named.unalias().children().first().copied());
            ("Window", Role::Partitionwise, texts(functions))
        }
        Exec::WindowGroupLimit { limit, .. } => ("Group limit", Role::Filter, format!("rank <= {}", limit.limit)),
        Exec::Generate(generate) => ("Generate", Role::FlatMap, text(&generate.generator)),
        Exec::Expand(expand) => ("Expand", Role::FlatMap, format!("{} copies", expand.projections.len())),
        Exec::EvalPython(eval) => ("Python UDF", Role::Map, texts(&eval.udfs)),
        Exec::Exchange { partitioning: Partitioning::Range { order, .. }, .. } => {
            ("Shuffle buckets", Role::Buckets, order_text(order))
        }
        op => ("Shuffle buckets", Role::Buckets, texts(own_keys(op))),
    };
    (label.into(), role, detail)
}

fn describe_aggregate(aggregate: &AggregateExec) -> (String, Role, String) {
    let name = match &aggregate.functions[..] {
        [] => "distinct",
        [only] if only.aggregate().call.name != "library-aggregate" => only.aggregate().call.main_name(),
        _ => "aggregate",
    };
    let detail = match aggregate.functions.len() {
        0 => texts(&aggregate.keys),
        1 => texts(aggregate.functions[0].call.children()),
        _ => texts(aggregate.functions.iter().map(|function| &function.call)),
    };
    let detail = if detail == "1" { String::new() } else { detail };
    match aggregate.functions.first().map(|function| function.mode) {
        _ if !aggregate.clustered => (format!("Partial {name}"), Role::Combine, detail),
        Some(Mode::Complete) => (format!("Full {name}"), Role::Merge, detail),
        Some(Mode::PartialMerge) => (format!("Merge {name}"), Role::Merge, detail),
        _ => (format!("Final {name}"), Role::Merge, detail),
    }
}

fn describe_join(exec: &JoinExec) -> (&'static str, Role, String) {
    let label = match exec.strategy {
        Strategy::BroadcastHash(_) => "Broadcast join",
        Strategy::ShuffledHash(_) => "Hash join",
        Strategy::SortMerge => "Merge join",
        Strategy::BroadcastNestedLoop(_) => "Nested loop join",
        Strategy::Cartesian => "Cross join",
    };
    let kind = match exec.join.join_type {
        JoinType::Inner | JoinType::Cross => "",
        JoinType::LeftOuter => "left: ",
        JoinType::RightOuter => "right: ",
        JoinType::FullOuter => "full: ",
        JoinType::LeftSemi => "semi: ",
        JoinType::LeftAnti => "anti: ",
        JoinType::LeftSingle | JoinType::Existence(_) => "subquery: ",
    };
    let on = texts(exec.keys[0].iter().chain(&exec.join.condition));
    (label, Role::Join, format!("{kind}{on}").trim_end_matches([':', ' ']).into())
}
