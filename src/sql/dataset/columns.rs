//! Methods that add, rename, drop and match up columns by name.

use super::Dataset;
use super::reconcile::{by_name, field_names, with_all_fields};
use crate::error::{Result, SparkError};
use crate::sql::analyzer::{FrameColumns, find_column, unresolved_column};
use crate::sql::expr::errors::analysis;
use crate::sql::expr::parse::attribute_name;
use crate::sql::expr::{Attribute, Expr};
use crate::sql::logical::{Op, Plan};
use crate::sql::tree::{Tree, join_text};
use crate::sql::types::quote;

impl Dataset<'_> {
    /// The column that a dotted name starts with.
    pub fn column(&self, name: &str) -> Result<Attribute> {
        let parts = attribute_name(name)?;
        let names = || self.plan.output.iter().map(|column| quote(&column.name)).collect();
        let found = find_column(&self.plan.output, &parts, self.settings)?;
        found.map(|(column, _)| column).ok_or_else(|| unresolved_column(&parts, names()))
    }

    pub(super) fn called<'p>(&self, plan: &'p Plan, name: &str) -> Vec<&'p Attribute> {
        plan.output.iter().filter(|column| self.settings.same_name(&column.name, name)).collect()
    }

    /// All columns of these names; without names, all.
    pub(super) fn named(&self, names: Option<&[String]>) -> Result<Vec<Expr>> {
        let Some(names) = names else { return Ok(self.plan.columns()) };
        let mut columns = Vec::new();
        for name in names {
            match self.called(self.plan, name)[..] {
                [] => return Err(not_among(name, self.plan)),
                ref found => columns.extend(found.iter().map(|column| column.to_expr())),
            }
        }
        // With no key at all there would be one group, even of no rows.
        Ok(if columns.is_empty() { vec![Expr::int(1).named()] } else { columns })
    }

    /// A column of the same name is replaced in its place; the others are added at the end.
    pub(super) fn with_columns(&self, columns: Vec<(String, Expr)>) -> Result<Vec<Expr>> {
        self.settings.check_distinct(columns.iter().map(|(name, _)| name))?;
        let mut list = self.plan.columns();
        for (name, value) in &columns {
            let named = || match value {
                Expr::Alias(alias) if alias.name == *name => value.clone(),
                _ => value.unalias().clone().alias(name),
            };
            let places = self.plan.output.iter().enumerate().filter(|(_, it)| self.settings.same_name(&it.name, name));
            if places.map(|(place, _)| list[place] = named()).count() == 0 {
                list.push(named());
            }
        }
        Ok(list)
    }

    /// Each renaming sees the names that those before it gave.
    pub(super) fn renamed(&self, names: &[(String, String)]) -> Vec<Expr> {
        let rename = |column: &Attribute| {
            let step = |name: Option<&'_ String>, (old, _): &(String, String)| {
                self.settings.same_name(name.unwrap_or(&column.name), old)
            };
            let last = names.iter().fold(None, |name, pair| if step(name, pair) { Some(&pair.1) } else { name });
            last.map_or_else(|| column.to_expr(), |name| column.to_expr().alias(name))
        };
        self.plan.output.iter().map(rename).collect()
    }

    /// What is not there is ignored.
    pub(super) fn without(&self, names: &[String], columns: &[Expr]) -> Result<Vec<Expr>> {
        let mut dropped: Vec<_> =
            names.iter().flat_map(|name| self.called(self.plan, name)).map(|column| column.id).collect();
        for column in columns {
            if let Expr::UnresolvedAttribute(parts, frame) = column {
                let frame = frame.map(|frame| FrameColumns::find(self.frames, frame)).transpose()?;
                let candidates = frame.map_or(&self.plan.output, |frame| &frame.output);
                dropped.extend(
                    find_column(candidates, parts, self.settings)?
                        .filter(|(_, fields)| fields.is_empty())
                        .map(|it| it.0.id),
                );
            }
        }
        Ok(self.plan.output.iter().filter(|column| !dropped.contains(&column.id)).map(Attribute::to_expr).collect())
    }

    pub(super) fn union_by_name(&self, right: &Plan, allow_missing: bool) -> Result<Plan> {
        let missing = |column: &Attribute| Expr::null(column.data_type.clone()).alias(&column.name);
        let (mut left_list, mut right_list) = (self.plan.columns(), Vec::new());
        for (index, column) in self.plan.output.iter().enumerate() {
            right_list.push(match self.called(right, &column.name)[..] {
                [] if allow_missing => missing(column),
                [] => return Err(not_among(&column.name, right)),
                [found] if field_names(&found.data_type) == field_names(&column.data_type) => found.to_expr(),
                [found] => {
                    let both = with_all_fields(&column.data_type, &found.data_type, self.settings);
                    if !allow_missing
                        && [column, found].iter().any(|it| field_names(&it.data_type).len() < field_names(&both).len())
                    {
                        let text = format!("The structs in {} do not have the same fields.", quote(&column.name));
                        return Err(analysis("FIELD_NOT_FOUND", "42704", text));
                    }
                    let fitted = |side: &Attribute| {
                        by_name(side.to_expr(), &side.data_type, &both, self.settings)
                            .alias(&side.name)
                            .resolve(self.settings)
                    };
                    left_list[index] = fitted(column)?;
                    fitted(found)?
                }
                _ => {
                    return Err(analysis(
                        "COLUMN_ALREADY_EXISTS",
                        "42711",
                        format!("The column {} is there twice.", quote(&column.name)),
                    ));
                }
            });
        }
        for extra in right.output.iter().filter(|column| self.called(self.plan, &column.name).is_empty()) {
            right_list.push(extra.to_expr());
            left_list.extend(allow_missing.then(|| missing(extra)));
        }
        let project = |plan: &Plan, list: Vec<Expr>| {
            if list == plan.columns() { plan.clone() } else { plan.then(Op::Project(list), None) }
        };
        Ok(Tree::new(
            Op::Union,
            vec![project(self.plan, left_list).sealed(), project(right, right_list).sealed()],
            None,
        ))
    }
}

fn not_among(name: &str, plan: &Plan) -> SparkError {
    let names = join_text(plan.output.iter().map(|column| &column.name), ", ");
    analysis(
        "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
        "42703",
        format!("Cannot resolve column name \"{name}\" among ({names})."),
    )
}
