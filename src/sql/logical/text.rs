//! Logical plans as `explain` prints them.

use std::fmt::Display;

use super::{Op, Plan, Source, Unresolved};
use crate::sql::expr::{Expr, WindowSpec};
use crate::sql::tree::{Operation, Outline, join_text, texts};

/// `spark.sql.debug.maxToStringFields`.
const MAX_FIELDS: usize = 25;

/// A bracketed list, cut short as Spark cuts it.
pub fn list(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    bracketed(texts(items), separator)
}

fn bracketed(mut items: Vec<String>, separator: &str) -> String {
    if items.len() > MAX_FIELDS {
        let more = items.split_off(MAX_FIELDS).len();
        items.push(format!("... {more} more fields"));
    }
    format!("[{}]", items.join(separator))
}

/// The operator that is printed in this one's place.
pub fn printed(plan: &Plan) -> &Plan {
    match &plan.op {
        Op::Unresolved(Unresolved::Analyzed(analyzed)) => printed(&analyzed.0),
        Op::Hidden(_) => printed(plan.child()),
        _ => plan,
    }
}

pub fn is_unresolved(plan: &Plan) -> bool {
    match &plan.op {
        Op::Unresolved(Unresolved::Analyzed(_)) => false,
        Op::Unresolved(_) => true,
        op => !op.expressions().into_iter().all(Expr::resolved),
    }
}

pub fn outline(plan: &Plan) -> Outline {
    outline_with(plan, &|_| String::new())
}

/// `suffix` ends each operator's line.
pub fn outline_with(plan: &Plan, suffix: &dyn Fn(&Plan) -> String) -> Outline {
    let plan = printed(plan);
    let mut outline = match &plan.op {
        Op::Relation(Source::Cached(cached), output) => cached.outline(output),
        Op::Unresolved(Unresolved::With(names)) => {
            let mut inner: Vec<Outline> = plan.children.iter().map(outline).collect();
            let children = inner.split_off(names.len());
            Outline { inner, ..Outline::new(line(plan), children) }
        }
        _ => {
            let children: Vec<Outline> = plan.children.iter().map(|child| outline_with(child, suffix)).collect();
            let unresolved = is_unresolved(plan) || children.iter().any(|child| child.line.starts_with('\''));
            let streams = if plan.streaming && !children.is_empty() { "~" } else { "" };
            Outline::new(format!("{}{}", if unresolved { "'" } else { streams }, line(plan).trim_end()), children)
        }
    };
    outline.line += &suffix(plan);
    outline
}

/// Spark adds the type to an argument that is a bare column.
pub fn filter_line(condition: &Expr) -> String {
    format!("Filter {condition}{}", if matches!(condition, Expr::Attribute(_)) { ": boolean" } else { "" })
}

/// Spark leaves empty lists out of an operator's arguments.
fn arguments<const N: usize>(parts: [String; N]) -> String {
    join_text(parts.into_iter().filter(|part| !part.is_empty() && part != "[]"), ", ")
}

fn select_list(items: &[Expr]) -> String {
    let text = |item: &Expr| match item {
        Expr::Attribute(_) | Expr::Alias(_) | Expr::UnresolvedAttribute(..) | Expr::Star(..) => item.to_string(),
        Expr::Sql(star) if star.starts_with("unresolvedstar") => star.clone(),
        _ => format!("unresolvedalias({item})"),
    };
    list(items.iter().map(text), ", ")
}

impl WindowSpec {
    pub fn arguments(&self) -> String {
        arguments([list(&self.partition_by, ", "), list(&self.order_by, ", ")])
    }
}

impl super::Window {
    pub fn text(&self) -> String {
        format!("Window {}", arguments([list(&self.functions, ", "), self.spec.arguments()]))
    }
}

impl super::GroupLimit {
    pub fn text(&self) -> String {
        format!("WindowGroupLimit {}, {}, {}", self.spec.arguments(), self.rank, self.limit)
    }
}

impl super::Expand {
    pub fn text(&self) -> String {
        let projections = self.projections.iter().map(|projection| list(projection, ", "));
        format!("Expand {}, {}", list(projections, ", "), list(&self.output, ", "))
    }
}

impl super::EvalPython {
    pub fn text(&self) -> String {
        format!("BatchEvalPython {}, {}", list(&self.udfs, ", "), list(&self.results, ", "))
    }
}

impl super::Sample {
    pub fn text(&self) -> String {
        let [lower, upper] = [self.lower, self.upper].map(Expr::double);
        format!("Sample {lower}, {upper}, {}, {}", self.with_replacement, self.seed)
    }
}

pub fn line(plan: &Plan) -> String {
    let optional = |value: Option<String>| value.unwrap_or_default();
    match &plan.op {
        Op::Relation(source, output) => match source {
            Source::Rdd(_) => format!("LogicalRDD {}, false", list(output, ", ")),
            Source::Local(batch) if batch.num_rows() == 0 => format!("LocalRelation <empty>, {}", list(output, ", ")),
            Source::Local(_) => format!("LocalRelation {}", list(output, ", ")),
            Source::Range(range) => {
                let splits = optional(range.slices.map(|slices| format!(", splits=Some({slices})")));
                format!("Range ({}, {}, step={}{splits})", range.start, range.end, range.step)
            }
            Source::Files(files) => {
                format!(
                    "Relation {}{} {}",
                    files.table.as_deref().unwrap_or(""),
                    list(output, ","),
                    files.format.name()
                )
            }
            Source::OneRow => "OneRowRelation".into(),
            Source::Stream(stream) => format!("StreamingRelation {}, {}", stream.name(), list(output, ", ")),
            Source::Memory(_) => format!("MemoryPlan MemorySink, {}", list(output, ", ")),
            Source::Cached(_) => format!("InMemoryRelation {}", list(output, ", ")),
        },
        Op::Project(columns) => format!("Project {}", arguments([select_list(columns)])),
        Op::Filter(condition) => filter_line(condition),
        Op::Aggregate { keys, results } => format!("Aggregate {}", arguments([list(keys, ", "), select_list(results)])),
        Op::Sort { order, global } => format!("Sort {}, {global}", list(order, ", ")),
        Op::GlobalLimit(rows) => format!("GlobalLimit {rows}"),
        Op::LocalLimit(rows) => format!("LocalLimit {rows}"),
        Op::Offset(rows) => format!("Offset {rows}"),
        Op::Join(join) => {
            let hint = |side: usize, name: &str| optional(join.hints[side].map(|hint| format!("{name}Hint={hint}")));
            let condition = optional(join.condition.as_ref().map(Expr::to_string));
            format!("Join {}", arguments([join.join_type.to_string(), condition, hint(0, "left"), hint(1, "right")]))
        }
        Op::Union => "Union false, false".into(),
        Op::Repartition { partitions, shuffle } => format!("Repartition {partitions}, {shuffle}"),
        Op::RepartitionBy { keys, partitions } => {
            let partitions = optional(partitions.map(|count| count.to_string()));
            format!("RepartitionByExpression {}", arguments([list(keys, ", "), partitions]))
        }
        Op::Sample(sample) => format!("{}, Bernoulli", sample.text()),
        Op::Window(window) => window.text(),
        Op::WindowGroupLimit(limit) => limit.text(),
        Op::Generate(generate) => {
            let input = plan.child().output.iter().enumerate();
            let unrequired = input.filter(|(_, column)| generate.unrequired.contains(&column.to_expr()));
            let positions = list(unrequired.map(|(index, _)| index), ", ");
            let (generator, outer) = (generate.generator.to_string(), generate.outer.to_string());
            format!("Generate {}", arguments([generator, positions, outer, list(&generate.generated, ", ")]))
        }
        Op::Expand(expand) => expand.text(),
        Op::EvalPython(eval) => eval.text(),
        Op::Distinct => "Distinct".into(),
        Op::Deduplicate(keys) => format!("Deduplicate {}", list(keys, ", ")),
        Op::DeduplicateWithinWatermark(keys) => format!("DeduplicateWithinWatermark {}", list(keys, ", ")),
        Op::Watermark(watermark) => watermark.text(),
        Op::Intersect { all } => format!("Intersect {all}"),
        Op::Except { all } => format!("Except {all}"),
        Op::SubqueryAlias(name) => format!("SubqueryAlias {}", name.join(".")),
        Op::View(name) => format!("View (`{name}`, {})", list(plan.output.iter(), ", ")),
        Op::Hint(hint) => format!("ResolvedHint {hint}"),
        Op::Hidden(_) => String::new(),
        Op::UnionLoop { .. } => "UnionLoop".into(),
        Op::UnionLoopRef(output) => format!("UnionLoopRef {}", list(output, ", ")),
        Op::Unresolved(unresolved) => unresolved_line(unresolved),
    }
}

fn unresolved_line(op: &Unresolved) -> String {
    match op {
        Unresolved::Analyzed(_) => String::new(),
        Unresolved::Relation(name) => format!("UnresolvedRelation {}, [], false", list(name, ", ")),
        Unresolved::TableFunction(name, args) => {
            format!("UnresolvedTableValuedFunction [{name}], {}", list(args, ", "))
        }
        Unresolved::InlineTable(rows) => {
            format!("UnresolvedInlineTable {}", list(rows.iter().map(|row| list(row, ", ")), ", "))
        }
        Unresolved::ColumnAliases(names) => format!("UnresolvedSubqueryColumnAliases {}", list(names, ", ")),
        Unresolved::With(names) => format!("CTE {}", list(names, ", ")),
        Unresolved::Having(condition) => format!("UnresolvedHaving {condition}"),
        Unresolved::UsingJoin(join_type, Some(names)) => format!("Join UsingJoin({join_type}, {})", list(names, ", ")),
        Unresolved::UsingJoin(join_type, None) => format!("Join NaturalJoin({join_type})"),
        Unresolved::GroupingSets { keys, results, .. } => {
            format!("Aggregate [groupingsets({})], {}", join_text(keys, ", "), list(results, ", "))
        }
        Unresolved::Pivot { column, values, aggregates, .. } => {
            format!("Pivot {column}, {}, {}", list(values, ", "), list(aggregates, ", "))
        }
        Unresolved::Unpivot(unpivot) => format!("Unpivot {}, [{}]", unpivot.names.0, unpivot.names.1),
        Unresolved::LateralView { generator, outer, columns, .. } => {
            format!("Generate {}", arguments([generator.to_string(), outer.to_string(), list(columns, ", ")]))
        }
        Unresolved::Limit(rows) => format!("GlobalLimit {rows}"),
        Unresolved::Offset(rows) => format!("Offset {rows}"),
        Unresolved::Recursive(recursion) => format!("RecursiveCTE {}", recursion.name),
        Unresolved::LateralJoin(join) => format!("LateralJoin {}", join.join_type),
        Unresolved::Qualified => "UnresolvedQualify".into(),
        Unresolved::Method(_) => "UnresolvedMethod".into(),
        Unresolved::Files(files) => format!("UnresolvedDataSource {}", files.format),
    }
}
