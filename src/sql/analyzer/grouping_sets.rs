//! `ROLLUP`, `CUBE` and `GROUPING SETS`: each row is copied once for each set, with the other keys blanked out.

use super::Analyzer;
use super::placement::check_plain;
use super::subquery::has_subquery;
use super::window::contains_window;
use crate::error::{Result, SparkError};
use crate::sql::expr::errors::analysis;
use crate::sql::expr::{Attribute, Expr, Shorthand};
use crate::sql::logical::{Expand, Op, Plan};
use crate::sql::tree::{alias_as, attributes_of, join_text, reference, replace};
use crate::sql::types::DataType;

/// Has a bit for each key, set where the row's set leaves that key out.
const GROUPING_ID: &str = "spark_grouping_id";

impl Analyzer<'_> {
    pub(super) fn grouping_sets(
        &mut self,
        input: &Plan,
        keys: &[Expr],
        sets: &[Vec<usize>],
        results: &[Expr],
        having: Option<&Expr>,
    ) -> Result<Plan> {
        let plain: Vec<Expr> = results.iter().filter(|result| !result.exists(&is_grouping_function)).cloned().collect();
        let plain = self.select_list(input, &plain)?;
        let keys = self.keys(input, keys, &plain)?;
        if keys.iter().any(|key| has_subquery(key) || contains_window(key)) {
            return Err(SparkError::unsupported(
                "a subquery or a window function as a key of ROLLUP, CUBE or GROUPING SETS",
            ));
        }
        check_plain("Expand", &keys)?;
        let copies: Vec<Expr> = keys.iter().map(|key| key.clone().alias(name_of(key))).collect();
        let mut blanked: Vec<Attribute> =
            attributes_of(&copies).map(|copy| Attribute::new(copy.name, copy.data_type, true)).collect();
        blanked.push(Attribute::new(GROUPING_ID, DataType::Long, false));

        let projection = |set: &Vec<usize>| {
            let (mut row, mut id) = (input.columns(), 0);
            for (index, copy) in copies.iter().enumerate() {
                row.push(if set.contains(&index) { reference(copy) } else { Expr::null(copy.data_type()) });
                id = id << 1 | i64::from(!set.contains(&index));
            }
            row.push(Expr::long(id));
            row
        };
        let expand = Expand {
            projections: sets.iter().map(projection).collect(),
            output: [&input.output[..], &blanked].concat(),
        };
        let expanded =
            input.then(Op::Project([input.columns(), copies].concat()), None).then(Op::Expand(expand), self.node);

        let results =
            results.iter().map(|result| self.grouping_functions(result, &expanded)).collect::<Result<Vec<_>>>()?;
        let blank = |part: &Expr| match part {
            Expr::Aggregate(_) => Some(part.clone()),
            _ => keys.iter().position(|key| key.semantic_eq(part)).map(|index| blanked[index].to_expr()),
        };
        let rewrite = |result: Expr| match replace(&result, &mut |part| blank(part)) {
            Expr::Attribute(key) => Expr::Attribute(Attribute { name: name_of(&result), ..key }),
            computed => result.to_attribute().map_or(computed.clone(), |it| alias_as(computed.unalias().clone(), &it)),
        };
        let results = self.select_list(input, &results)?.into_iter().map(rewrite).collect();
        self.aggregate(&expanded, blanked.iter().map(Attribute::to_expr).collect(), results, having)
    }

    /// Replaces `grouping(key)` and `grouping_id()` with bits of the id that `grouped`, an `Expand`, makes.
    pub(super) fn grouping_functions(&mut self, expr: &Expr, grouped: &Plan) -> Result<Expr> {
        let Some(id) = grouped.output.last().filter(|column| column.name == GROUPING_ID) else {
            return Ok(expr.clone());
        };
        let (Op::Project(list), input) = (&grouped.child().op, grouped.child().child()) else {
            return Ok(expr.clone());
        };
        let keys = &list[input.output.len()..];
        expr.clone().transform_down(&mut |part| {
            let Expr::UnresolvedFunction(function) = &part else { return Ok(part) };
            if !is_grouping_function(&part) {
                return Ok(part);
            }
            let args = function.args.iter().map(|arg| self.resolve(arg, input)).collect::<Result<Vec<_>>>()?;
            let name = function.name.to_lowercase();
            let sql = format!("{name}({})", join_text(args.iter().map(Expr::sql), ", "));
            let mut replacement = id.to_expr();
            if name == "grouping" {
                let found = keys.iter().rev().position(|key| args.len() == 1 && key.unalias().semantic_eq(&args[0]));
                let text = format!("The column in {sql} is not one of the grouping columns.");
                let bit = found.ok_or_else(|| analysis("GROUPING_COLUMN_MISMATCH", "42803", text))?;
                let shifted = Expr::call("shiftright", vec![replacement, Expr::int(bit as i32)], &self.settings)?;
                replacement = Expr::call("&", vec![shifted, Expr::long(1)], &self.settings)?
                    .cast(DataType::Byte, &self.settings)?;
            } else if !args.is_empty()
                && !args.iter().map(Expr::canonical).eq(keys.iter().map(|key| key.unalias().canonical()))
            {
                let text = format!("The columns in {sql} must be all the grouping columns, in their order.");
                return Err(analysis("GROUPING_ID_COLUMN_MISMATCH", "42803", text));
            }
            Ok(Expr::Shorthand(Box::new(Shorthand { text: replacement.to_string(), replacement, sql })))
        })
    }
}

fn is_grouping_function(expr: &Expr) -> bool {
    matches!(expr, Expr::UnresolvedFunction(it) if ["grouping", "grouping_id"].contains(&it.name.to_lowercase().as_str()))
}

fn name_of(expr: &Expr) -> String {
    expr.to_attribute().map_or_else(|| expr.sql(), |attribute| attribute.name)
}
