//! `explode` and its kin, in a select list or a `LATERAL VIEW`.

use super::Analyzer;
use super::names::Scope;
use super::placement::check_plain;
use super::subquery::check_constant_subqueries;
use crate::error::Result;
use crate::sql::expr::errors::{analysis, nested_generator};
use crate::sql::expr::{Attribute, Expr};
use crate::sql::functions;
use crate::sql::logical::{Generate, Op, Plan};
use crate::sql::tree::join_text;

impl Analyzer<'_> {
    /// Puts a `Generate` over `input` for each generator in the list, and its columns in the generator's place.
    pub(super) fn extract_generators(&mut self, mut input: Plan, list: &mut Vec<Expr>) -> Result<Plan> {
        let is_generator = |expr: &Expr| matches!(expr, Expr::Generator(_) | Expr::MultiAlias(..));
        while let Some(index) = list.iter().position(|item| item.exists(&is_generator)) {
            let (generator, names) = match list[index].clone() {
                Expr::Alias(alias) => (alias.child, vec![alias.name]),
                Expr::MultiAlias(child, names) if !child.exists(&is_generator) => {
                    let text =
                        format!("\"{}\" gives one column, but has the aliases {}.", child.sql(), names.join(", "));
                    return Err(analysis("MULTI_ALIAS_WITHOUT_GENERATOR", "42K0E", text));
                }
                Expr::MultiAlias(child, names) => (*child, names),
                other => (other, Vec::new()),
            };
            let before = input.output.len();
            input = self.generate(&input, generator, false, None, &names)?;
            list.splice(index..=index, input.columns().split_off(before));
        }
        Ok(input)
    }

    /// For a list that did not resolve: an item may use a column that a generator among the others makes.
    pub(super) fn select_over_generators(&mut self, input: &Plan, list: &[Expr]) -> Result<Option<Plan>> {
        // Resolving the items again analyzes their subqueries again, which would double the work at each depth.
        let may_generate = |part: &Expr| match part {
            Expr::UnresolvedFunction(function) => functions::is_generator(&function.name),
            _ => matches!(part, Expr::Sql(_)),
        };
        if !list.iter().any(|item| item.exists(&may_generate)) {
            return Ok(None);
        }
        let mut list = self.expand_stars(list, &Scope::of(std::slice::from_ref(input)))?;
        for item in &mut list {
            if let Ok(mut resolved) = self.select_list(input, std::slice::from_ref(item)) {
                *item = resolved.remove(0);
            } else if item.exists(&|part| matches!(part, Expr::Window(_) | Expr::MultiAlias(..))) {
                return Ok(None);
            }
        }
        if list.iter().any(Expr::contains_aggregate) {
            return Ok(None);
        }
        let widened = self.extract_generators(input.clone(), &mut list)?;
        (widened.output.len() > input.output.len()).then(|| self.select(&widened, &list)).transpose()
    }

    pub(super) fn generate(
        &mut self,
        input: &Plan,
        mut generator: Expr,
        outer: bool,
        table: Option<&str>,
        names: &[String],
    ) -> Result<Plan> {
        let nested = generator.children().into_iter().any(|child| child.exists(&|it| matches!(it, Expr::Generator(_))));
        if nested {
            return Err(nested_generator(&generator.sql()));
        } else if !matches!(generator, Expr::Generator(_)) {
            let text = format!(
                "The generator is not supported: \"{}\" is not a generator, and gives one column.",
                generator.sql()
            );
            return Err(analysis("UNSUPPORTED_GENERATOR.NOT_GENERATOR", "42K0E", text));
        }
        check_plain("Generate", generator.children())?;
        check_constant_subqueries("a generator", &generator)?;
        let joined = self.join_subqueries(input.clone(), std::slice::from_mut(&mut generator))?;
        let row = generator.data_type().element();
        if !names.is_empty() && names.len() != row.fields().len() {
            let text = format!(
                "The generator gives {} columns, but got the aliases {}.",
                row.fields().len(),
                join_text(names, ",")
            );
            return Err(analysis("UDTF_ALIAS_NUMBER_MISMATCH", "42802", text));
        }
        let outer = outer || generator.is_outer_generator();
        let column = |(index, field): (usize, &crate::sql::types::StructField)| Attribute {
            qualifier: table.into_iter().map(String::from).collect(),
            ..Attribute::new(names.get(index).unwrap_or(&field.name), field.data_type.clone(), field.nullable || outer)
        };
        let generated: Vec<Attribute> = row.fields().iter().enumerate().map(column).collect();
        let output = [&input.output[..], &generated].concat();
        let generate = Generate { generator, outer, unrequired: Vec::new(), generated };
        Ok(self.restore_output(joined.then(Op::Generate(generate), self.node), &output))
    }
}
