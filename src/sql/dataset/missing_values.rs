//! `df.na`: dropping, filling and replacing values.

use serde::Deserialize;

use super::Dataset;
use crate::error::Result;
use crate::sql::expr::{Attribute, Expr};
use crate::sql::types::DataType;

#[derive(Clone, Deserialize)]
pub struct Drop {
    subset: Option<Vec<String>>,
    /// How many of the columns must have a value; without it, all.
    threshold: Option<i32>,
}

/// Each value, with the columns that it is for; without names, all columns of its kind.
#[derive(Clone, Deserialize)]
pub struct Fill {
    pub values: Vec<(Expr, Option<Vec<String>>)>,
    /// Whether a value is cast to its column's type, rather than skipped if it is of another kind.
    pub coerce: bool,
}

#[derive(Clone, Deserialize)]
pub struct Replace {
    pairs: Vec<(Expr, Expr)>,
    subset: Option<Vec<String>>,
}

fn subset(dataset: &Dataset, names: Option<&[String]>) -> Result<Vec<Attribute>> {
    names.map_or_else(
        || Ok(dataset.plan.output.to_vec()),
        |names| names.iter().map(|name| dataset.column(name)).collect(),
    )
}

fn same_kind(a: &DataType, b: &DataType) -> bool {
    a == b || a.is_numeric() && b.is_numeric()
}

/// The select list that keeps every column but those for which `change` has a new value.
fn changed(dataset: &Dataset, change: impl Fn(&Attribute) -> Result<Option<Expr>>) -> Result<Vec<Expr>> {
    dataset
        .plan
        .output
        .iter()
        .map(|column| Ok(change(column)?.map_or(column.to_expr(), |new| new.alias(&column.name))))
        .collect()
}

impl Drop {
    pub(super) fn condition(self, dataset: &Dataset) -> Result<Expr> {
        let columns = subset(dataset, self.subset.as_deref())?;
        let needed = Expr::int(self.threshold.unwrap_or(columns.len() as i32));
        Ok(Expr::function(
            "atleastnnonnulls",
            [needed].into_iter().chain(columns.iter().map(Attribute::to_expr)).collect(),
        ))
    }
}

impl Fill {
    pub(super) fn list(self, dataset: &Dataset) -> Result<Vec<Expr>> {
        let targets = self
            .values
            .iter()
            .map(|(value, names)| Ok((value, subset(dataset, names.as_deref())?)))
            .collect::<Result<Vec<_>>>()?;
        changed(dataset, |column| {
            let applies = |(value, columns): &&(&Expr, Vec<Attribute>)| {
                columns.iter().any(|it| it.id == column.id)
                    && (self.coerce || same_kind(&value.data_type(), &column.data_type))
            };
            let Some((value, _)) = targets.iter().find(applies) else { return Ok(None) };
            let present = match column.data_type.is_floating() {
                true => Expr::function("nanvl", vec![column.to_expr(), Expr::null(column.data_type.clone())]),
                false => column.to_expr(),
            };
            Ok(Some(Expr::function(
                "coalesce",
                vec![present, (*value).clone().cast(column.data_type.clone(), dataset.settings)?],
            )))
        })
    }
}

impl Replace {
    pub(super) fn list(self, dataset: &Dataset) -> Result<Vec<Expr>> {
        let columns = subset(dataset, self.subset.as_deref())?;
        changed(dataset, |column| {
            let fits = self.pairs.first().is_some_and(|(old, _)| same_kind(&old.data_type(), &column.data_type));
            if !fits || columns.iter().all(|it| it.id != column.id) {
                return Ok(None);
            }
            let mut branches = Vec::new();
            for (old, new) in &self.pairs {
                branches.push(Expr::function("=", vec![column.to_expr(), old.clone()]));
                branches.push(new.clone().cast(column.data_type.clone(), dataset.settings)?);
            }
            branches.push(column.to_expr());
            Ok(Some(Expr::function("when", branches)))
        })
    }
}
