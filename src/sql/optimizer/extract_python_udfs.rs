//! Moves Python UDFs into operators of their own, since they run in Python and not in the engine.

use super::{Apply, Rule};
use crate::error::Result;
use crate::sql::expr::errors::analysis;
use crate::sql::expr::{Attribute, Expr};
use crate::sql::logical::{EvalPython, Join, Op, Plan};
use crate::sql::tree::{Operation, conjunction, reference, replace};

pub const RULE: Rule = Rule {
    name: "ExtractPythonUDFs",
    why: "Gives each Python function an operator of its own: rows must leave the engine for it, and come back.",
    apply: Apply::Up(|plan| {
        plan.op.expressions().into_iter().any(Expr::contains_python).then(|| extract(plan)).transpose()
    }),
};

fn extract(plan: &Plan) -> Result<Plan> {
    match &plan.op {
        Op::Join(join) if join.conjuncts().into_iter().any(|term| needs_both_sides(term, plan)) => {
            if !join.join_type.is_inner() {
                let text = "The feature is not supported: a Python UDF of both sides in the ON clause of an outer, \
                            semi or anti join. Only an inner join can test it afterwards, as a filter.";
                return Err(analysis("UNSUPPORTED_FEATURE.PYTHON_UDF_IN_ON_CLAUSE", "0A000", text));
            }
            let (later, kept): (Vec<Expr>, _) =
                join.conjuncts().into_iter().cloned().partition(|term| needs_both_sides(term, plan));
            let joined = extract(&plan.with_op(Op::Join(Join { condition: conjunction(kept), ..join.clone() })))?;
            extract(&joined.then(Op::Filter(conjunction(later).unwrap_or_default()), plan.node))
        }
        Op::Aggregate { keys, results } if results.iter().any(is_over_groups) => {
            let mut below = keys.clone();
            let mut pull = |part: &Expr| {
                matches!(part, Expr::Aggregate(_)).then(|| below.push(part.clone().alias("agg")))?;
                below.last().map(reference)
            };
            let above = results.iter().map(|result| replace(result, &mut pull)).collect();
            let aggregate = extract(&plan.with_op(Op::Aggregate { keys: keys.clone(), results: below }))?;
            extract(&aggregate.then(Op::Project(above), plan.node))
        }
        _ => {
            let mut rewritten = plan.clone();
            while rewritten.op.expressions().into_iter().any(Expr::contains_python) {
                for child in 0..plan.children.len() {
                    rewritten = extract_innermost(&rewritten, child)?;
                }
            }
            let widened = rewritten.output.len() > plan.output.len();
            Ok(if widened { rewritten.then(Op::Project(plan.columns()), None) } else { rewritten })
        }
    }
}

fn needs_both_sides(term: &Expr, join: &Plan) -> bool {
    term.exists(&|part| matches!(part, Expr::PythonUdf(_)) && !join.children.iter().any(|side| side.supplies(part)))
}

/// Whether a UDF takes a group's key or aggregate, rather than a row.
fn is_over_groups(expr: &Expr) -> bool {
    match expr {
        Expr::Aggregate(_) => false,
        _ => matches!(expr, Expr::PythonUdf(_)) || expr.children().into_iter().any(is_over_groups),
    }
}

/// A UDF of plain values, or of nothing but another such UDF: Python can run these in one go.
fn is_chain(expr: &Expr) -> bool {
    let Expr::PythonUdf(udf) = expr else { return false };
    !udf.args.iter().any(Expr::contains_python) || matches!(&udf.args[..], [only] if is_chain(only))
}

/// Puts those that need only one child's columns over that child.
fn extract_innermost(plan: &Plan, child: usize) -> Result<Plan> {
    let mut eval = EvalPython { udfs: Vec::new(), results: Vec::new() };
    let mut pull = |part: &Expr| {
        if !is_chain(part) || plan.children.len() > 1 && !plan.children[child].supplies(part) {
            return None;
        }
        let index = eval.udfs.iter().position(|known| known.semantic_eq(part)).unwrap_or_else(|| {
            eval.results.push(Attribute::new(format!("pythonUDF{}", eval.udfs.len()), part.data_type(), true));
            eval.udfs.push(part.clone());
            eval.udfs.len() - 1
        });
        Some(eval.results[index].to_expr())
    };
    let rewritten = plan.map_expressions(|expr| Ok(replace(&expr, &mut pull)))?;
    let mut children = plan.children.clone();
    if !eval.udfs.is_empty() {
        children[child] = children[child].then(Op::EvalPython(eval), plan.node);
    }
    Ok(rewritten.with_children(children))
}
