//! Moves window functions out of a select list, into a `Window` operator for each way of partitioning and ordering.

use super::Analyzer;
use crate::error::{Result, SparkError};
use crate::sql::expr::errors::analysis;
use crate::sql::expr::{Expr, WindowSpec};
use crate::sql::logical::{Op, Plan, Window};
use crate::sql::tree::{id_of, reference, replace};

/// One in an aggregate's argument does not count: it is an error, which the aggregate reports.
pub(super) fn contains_window(expr: &Expr) -> bool {
    match expr {
        Expr::Window(_) | Expr::WindowFunction(_) => true,
        Expr::Aggregate(_) => false,
        _ => expr.children().into_iter().any(contains_window),
    }
}

/// A node's children. For a window they are its function's arguments and its keys, but not the function itself.
pub(super) fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    let Expr::Window(window) = expr else { return expr.children_mut() };
    let spec = &mut window.spec;
    let keys = spec.partition_by.iter_mut().chain(spec.order_by.iter_mut().map(|order| &mut order.child));
    window.function.children_mut().into_iter().chain(keys).collect()
}

pub(super) fn without_over(function: &Expr) -> SparkError {
    let text = format!("Window function \"{}\" requires an OVER clause.", function.unalias().sql());
    analysis("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", "42601", text)
}

/// The columns that must be computed before the windows are.
struct Inputs {
    list: Vec<Expr>,
    named: usize,
}

impl Inputs {
    fn column_for(&mut self, expr: &Expr) -> Expr {
        if expr.foldable() {
            return expr.clone();
        }
        let same = |known: &&Expr| match expr {
            Expr::Attribute(column) => id_of(known) == Some(column.id),
            _ => known.unalias().semantic_eq(expr),
        };
        if let Some(known) = self.list.iter().find(same) {
            return reference(known);
        }
        if matches!(expr, Expr::Attribute(_)) {
            self.list.push(expr.clone());
        } else {
            self.list.push(expr.clone().alias(format!("_w{}", self.named)));
            self.named += 1;
        }
        reference(&self.list[self.list.len() - 1])
    }

    fn extract(&mut self, expr: &Expr) -> Expr {
        replace(expr, &mut |part| match part {
            Expr::Window(_) => {
                let mut window = part.clone();
                operands(&mut window).into_iter().for_each(|input| *input = self.column_for(input));
                Some(window)
            }
            Expr::Aggregate(_) | Expr::Attribute(_) => Some(self.column_for(part)),
            _ => None,
        })
    }
}

impl Analyzer<'_> {
    /// `compute` makes the plan for everything in the list that is not a window.
    pub(super) fn with_windows(
        &mut self,
        list: Vec<Expr>,
        compute: impl FnOnce(&mut Self, Vec<Expr>) -> Result<Plan>,
    ) -> Result<Plan> {
        let mut inputs =
            Inputs { list: list.iter().filter(|item| !contains_window(item)).cloned().collect(), named: 0 };
        let (mut windows, mut numbered) = (Vec::new(), 0);
        let mut output = Vec::new();
        for item in &list {
            if !contains_window(item) {
                output.push(reference(item));
                continue;
            }
            let item = inputs.extract(item);
            if matches!(item.unalias(), Expr::Window(_)) {
                output.push(reference(&item));
                add(&mut windows, item);
                continue;
            }
            output.push(replace(&item, &mut |part| {
                let named = matches!(part, Expr::Window(_)).then(|| part.clone().alias(format!("_we{numbered}")))?;
                numbered += 1;
                let column = reference(&named);
                add(&mut windows, named);
                Some(column)
            }));
        }
        if let Some(stray) = output.iter().find(|item| contains_window(item)) {
            return Err(without_over(stray));
        }
        // A window's argument or key may be another window.
        let nested = inputs.list.iter().any(contains_window);
        let input = if nested { self.with_windows(inputs.list, compute) } else { compute(self, inputs.list) }?;
        let plan = windows.into_iter().fold(input, |plan, window| plan.then(Op::Window(window), self.node));
        let computes = output.iter().any(|item| matches!(item, Expr::Alias(_)));
        Ok(plan.then(Op::Project(output), self.node.filter(|_| computes)))
    }
}

fn add(windows: &mut Vec<Window>, named: Expr) {
    let Expr::Window(window) = named.unalias() else { return };
    let spec = WindowSpec { frame: None, ..window.spec.clone() };
    match windows.iter_mut().find(|known| known.spec == spec) {
        Some(known) => known.functions.push(named),
        None => windows.push(Window { functions: vec![named], spec }),
    }
}
