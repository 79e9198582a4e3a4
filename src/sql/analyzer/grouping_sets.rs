//! `ROLLUP`, `CUBE` and `GROUPING SETS`: each row is copied once for each set, with the other keys blanked out.

use hashbrown::HashSet;

use super::Analyzer;
use super::missing::without_aliases;
use super::placement::check_plain;
use super::window::contains_window;
use crate::error::{Result, SparkError};
use crate::sql::expr::errors::analysis;
use crate::sql::expr::{Attribute, Expr, Shorthand};
use crate::sql::logical::{Expand, Op, Plan};
use crate::sql::tree::{alias_as, attributes_of, id_of, join_text, reference, replace};
use crate::sql::types::DataType;

/// Has a bit for each key, set where the row's set leaves that key out.
const GROUPING_ID: &str = "spark_grouping_id";
const GROUPING_POSITION: &str = "_gen_grouping_pos";
/// The columns that only tell the copies of a row apart.
pub const COPY_MARKS: [&str; 2] = [GROUPING_ID, GROUPING_POSITION];

/// The parts of the `Expand` that grouping sets become.
pub(super) struct Expanded<'a> {
    pub input: &'a Plan,
    /// Over the input's columns, each with an alias.
    keys: &'a [Expr],
    /// A column for each key, which is null where the set lacks it; then the id.
    blanked: &'a [Attribute],
}

impl<'a> Expanded<'a> {
    pub fn of(grouped: &'a Plan) -> Option<Self> {
        let (Op::Expand(_), [keyed]) = (&grouped.op, &grouped.children[..]) else { return None };
        let Op::Project(list) = &keyed.op else { return None };
        grouped.output.get(list.len()).filter(|id| id.name == GROUPING_ID)?;
        let (input, width) = (keyed.child(), keyed.child().output.len());
        Some(Self { input, keys: &list[width..], blanked: &grouped.output[width..] })
    }

    /// A key is blanked out in a group's row, but whole in the rows that are aggregated.
    pub fn with_keys(&self, expr: &Expr) -> Expr {
        let pairs = || self.keys.iter().map(Expr::unalias).zip(self.blanked);
        let mut whole = |part: &Expr| Some(pairs().find(|pair| Some(pair.1.id) == id_of(part))?.0.clone());
        replace(expr, &mut |part| match part {
            // In `ORDER BY`, Spark aggregates a selected key as it is blanked.
            Expr::Aggregate(_) if matches!(expr, Expr::SortOrder(_)) => Some(part.clone()),
            Expr::Aggregate(_) => Some(replace(part, &mut whole)),
            _ => Some(pairs().find(|pair| pair.0.semantic_eq(part))?.1.to_expr()),
        })
    }
}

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
        let (keys, sets) = without_repeats(self.keys(input, keys, &plain)?, sets);
        if keys.is_empty() && sets.len() == 1 && plain.len() == results.len() {
            return self.aggregate(input, keys, plain, having);
        }
        if keys.iter().any(|key| key.contains_subquery() || contains_window(key)) {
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
        let mut projections: Vec<Vec<Expr>> = sets.iter().map(projection).collect();
        // A set that is given twice has its groups twice, so their rows must be kept apart.
        if projections.iter().map(|row| row.last()).collect::<HashSet<_>>().len() < sets.len() {
            blanked.push(Attribute::new(GROUPING_POSITION, DataType::Integer, false));
            (0..).zip(&mut projections).for_each(|(position, row)| row.push(Expr::int(position)));
        }
        let expand = Expand { projections, output: [&input.output[..], &blanked].concat() };
        let expanded =
            input.then(Op::Project([input.columns(), copies].concat()), None).then(Op::Expand(expand), self.node);

        let results =
            results.iter().map(|result| self.grouping_functions(result, &expanded)).collect::<Result<Vec<_>>>()?;
        let parts = Expanded::of(&expanded).ok_or_else(|| SparkError::internal("grouping sets have no id"))?;
        let rewrite = |result: Expr| match parts.with_keys(&result) {
            Expr::Attribute(key) => Expr::Attribute(Attribute { name: name_of(&result), ..key }),
            computed => result.to_attribute().map_or(computed.clone(), |it| alias_as(computed.unalias().clone(), &it)),
        };
        let results = self.select_list(input, &results)?.into_iter().map(rewrite).collect();
        self.aggregate(&expanded, blanked.iter().map(Attribute::to_expr).collect(), results, having)
    }

    /// Replaces `grouping(key)` and `grouping_id()` with bits of the id that `grouped`, an `Expand`, makes.
    pub(super) fn grouping_functions(&mut self, expr: &Expr, grouped: &Plan) -> Result<Expr> {
        let Some(Expanded { input, keys, blanked }) = Expanded::of(grouped) else { return Ok(expr.clone()) };
        let id = &blanked[keys.len()];
        expr.clone().transform_down(&mut |part| {
            let Expr::UnresolvedFunction(function) = &part else { return Ok(part) };
            if !is_grouping_function(&part) {
                return Ok(part);
            }
            let args = function
                .args
                .iter()
                .map(|arg| self.resolve(arg, input).map(without_aliases))
                .collect::<Result<Vec<_>>>()?;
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

/// A key that is given twice is one column, with one bit of the id.
fn without_repeats(given: Vec<Expr>, sets: &[Vec<usize>]) -> (Vec<Expr>, Vec<Vec<usize>>) {
    let (mut keys, mut places) = (Vec::<Expr>::new(), Vec::new());
    for key in given {
        let known = keys.iter().position(|known| known.semantic_eq(&key));
        places.push(known.unwrap_or(keys.len()));
        keys.extend(known.is_none().then_some(key));
    }
    (keys, sets.iter().map(|set| set.iter().filter_map(|&key| places.get(key).copied()).collect()).collect())
}

fn is_grouping_function(expr: &Expr) -> bool {
    matches!(expr, Expr::UnresolvedFunction(it) if ["grouping", "grouping_id"].contains(&it.name.to_lowercase().as_str()))
}

fn name_of(expr: &Expr) -> String {
    expr.to_attribute().map_or_else(|| expr.sql(), |attribute| attribute.name)
}
