//! Parsed plans in Spark's spelling. Here every operator is a call by name until it is analyzed, whereas Spark's SQL
//! parser knows most of them, and its `Column` methods know a few.

use super::{Op, Plan, Unresolved};
use crate::error::Result;
use crate::sql::analyzer::FrameColumns;
use crate::sql::expr::{Expr, UnresolvedFunction, case_when, parse};
use crate::sql::tree::{edit, join_text};

/// As Spark's SQL parser would give it. The result is only for printing.
pub fn as_sql(plan: &Plan) -> Result<Plan> {
    plan.transform_up(&mut |plan| {
        Ok(Some(match plan.op {
            Op::Unresolved(Unresolved::Limit(ref rows)) => match rows.as_literal().and_then(|rows| rows.as_long()) {
                Some(rows) => plan.child().limit(rows as u64, plan.node),
                None => plan.clone(),
            },
            _ => plan.map_expressions(|expr| Ok(respelled(expr, false, &[])))?,
        }))
    })
}

/// As `explain` prints a DataFrame's, which may have come from SQL or from a method.
pub fn as_spark_prints(parsed: &Plan, analyzed: &Plan, frames: &[FrameColumns]) -> Result<Plan> {
    let spell = |expr: &Expr| respelled(expr.clone(), true, frames);
    Ok(match &parsed.op {
        // Spark's methods give these with nothing left to look up.
        Op::Unresolved(Unresolved::TableFunction(..)) => analyzed.clone(),
        _ if !is_from_method(parsed) => as_sql(parsed)?,
        Op::Unresolved(Unresolved::Limit(_)) => analyzed.clone(),
        Op::Join(join) if join.condition.as_ref().is_some_and(|it| !it.exists(&is_bare_name)) => analyzed.clone(),
        // Only `withColumn` and `withColumnRenamed` mix the input's own columns with aliases.
        Op::Project(list) if list.iter().any(|item| matches!(item.unalias(), Expr::Attribute(_))) => {
            let aliases = list.iter().filter_map(|item| if let Expr::Alias(it) = item { Some(it) } else { None });
            let (names, values): (Vec<String>, Vec<&Expr>) = aliases.map(|it| (it.name.clone(), &it.child)).unzip();
            let old: Option<Vec<String>> = values
                .iter()
                .map(|it| if let Expr::Attribute(it) = it { Some(it.name.clone()) } else { None })
                .collect();
            let names = names.join(", ");
            let star = match old {
                _ if values.is_empty() => return Ok(parsed.clone()),
                Some(old) => format!("unresolvedstarwithcolumnsrenames({}, {names})", old.join(", ")),
                None => format!(
                    "unresolvedstarwithcolumns({names}, {}, None)",
                    join_text(values.into_iter().map(spell), ", ")
                ),
            };
            parsed.with_op(Op::Project(vec![Expr::Sql(star)]))
        }
        _ => as_methods(parsed, frames)?,
    })
}

/// With the operators spelled as `Column`'s methods spell them.
pub fn as_methods(plan: &Plan, frames: &[FrameColumns]) -> Result<Plan> {
    plan.transform_up(&mut |plan| plan.map_expressions(|expr| Ok(respelled(expr, true, frames))).map(Some))
}

/// A DataFrame's method builds on a plan that is already analyzed, and SQL text does not.
pub fn is_from_method(parsed: &Plan) -> bool {
    parsed.walk().any(|plan| matches!(plan.op, Op::Unresolved(Unresolved::Analyzed(_))))
}

fn is_bare_name(expr: &Expr) -> bool {
    matches!(expr, Expr::UnresolvedAttribute(_, None) | Expr::Sql(_))
}

/// What is respelled becomes SQL text, which prints as it stands.
fn respelled(mut expr: Expr, by_methods: bool, frames: &[FrameColumns]) -> Expr {
    edit(&mut expr, &mut |part| {
        let spelled = match &*part {
            Expr::Sql(text) => {
                parse::expression(text, &mut parse::Standalone(&[])).ok().map(|parsed| respelled(parsed, false, frames))
            }
            Expr::UnresolvedAttribute(name, Some(frame)) => frames.get(*frame as usize).and_then(|frame| {
                frame.output.iter().find(|column| [column.name.clone()] == name[..]).map(|column| column.to_expr())
            }),
            Expr::UnresolvedFunction(call) => spelling(call, by_methods).map(Expr::Sql),
            _ => None,
        };
        if let Some(spelled) = spelled {
            *part = spelled;
        }
    });
    expr
}

fn spelling(call: &UnresolvedFunction, by_methods: bool) -> Option<String> {
    let all = || join_text(&call.args, ", ");
    Some(match (call.name.as_str(), &call.args[..]) {
        ("when", args) => case_when(args, &Expr::to_string),
        ("not", [only]) if by_methods => format!("'`!`({only})"),
        ("isnull", [only]) if by_methods => format!("'isNull({only})"),
        ("isnotnull", [only]) if by_methods => format!("'isNotNull({only})"),
        (name, _) if by_methods && !name.starts_with(char::is_alphabetic) => format!("'`{name}`({})", all()),
        _ if by_methods => return None,
        (name @ ("and" | "or"), [left, right]) => format!("({left} {} {right})", name.to_uppercase()),
        ("not", [only]) => format!("NOT {only}"),
        ("unary-", [only]) => format!("-{only}"),
        ("like", [text, pattern]) => format!("{text} LIKE {pattern}"),
        ("in", [value, list @ ..]) => format!("{value} IN ({})", join_text(list, ",")),
        (name @ ("isnull" | "isnotnull"), [only]) => format!("{name}({only})"),
        _ => return None,
    })
}
