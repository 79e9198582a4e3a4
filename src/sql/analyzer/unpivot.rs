//! Unpivots: each row becomes one row for each value column, holding that column's name and its value.

use super::Analyzer;
use super::placement::check_plain;
use crate::error::Result;
use crate::sql::expr::coercion::wider_type;
use crate::sql::expr::errors::analysis;
use crate::sql::expr::{Attribute, Expr};
use crate::sql::logical::{Expand, Op, Plan, Unpivot};
use crate::sql::tree::{attributes_of, id_of, references};
use crate::sql::types::DataType;

impl Analyzer<'_> {
    pub(super) fn unpivot(&mut self, input: &Plan, unpivot: &Unpivot) -> Result<Plan> {
        let mut resolve =
            |list: &Option<Vec<Expr>>| list.as_ref().map(|list| self.select_list(input, list)).transpose();
        let (ids, values) = (resolve(&unpivot.ids)?, resolve(&unpivot.values)?);
        let used = references(ids.iter().chain(&values).flatten());
        let others = || {
            input.columns().into_iter().filter(|column| id_of(column).is_some_and(|id| !used.contains(&id))).collect()
        };
        let (ids, values): (Vec<Expr>, Vec<Expr>) = (ids.unwrap_or_else(others), values.unwrap_or_else(others));
        check_plain("Expand", ids.iter().chain(&values))?;
        if values.is_empty() {
            return Err(analysis(
                "UNPIVOT_REQUIRES_VALUE_COLUMNS",
                "42K0A",
                "At least one value column needs to be specified.",
            ));
        }
        // Unlike a union, this does not turn numbers into text or text into numbers.
        let is_text = |data_type: &DataType| *data_type == DataType::String;
        let widen = |a: DataType, b: DataType| {
            wider_type(&a, &b, &self.settings).filter(|_| a == DataType::Null || is_text(&a) == is_text(&b))
        };
        let data_type = values.iter().map(Expr::data_type).try_fold(DataType::Null, widen).ok_or_else(|| {
            analysis(
                "UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
                "42K09",
                "Unpivot value columns must share a least common type.",
            )
        })?;

        let mut projections = Vec::new();
        for (value, column) in values.iter().zip(attributes_of(&values)) {
            let cell = value.unalias().clone().cast(data_type.clone(), &self.settings)?;
            projections
                .push(ids.iter().map(|id| id.unalias().clone()).chain([Expr::string(column.name), cell]).collect());
        }
        let value = Attribute::new(&unpivot.names.1, data_type, values.iter().any(Expr::nullable));
        let output = attributes_of(&ids)
            .chain([Attribute::new(&unpivot.names.0, DataType::String, false), value.clone()])
            .collect();
        let plan = input.then(Op::Expand(Expand { projections, output }), self.node);
        Ok(if unpivot.drops_nulls { plan.then(Op::Filter(value.to_expr().is_not_null()), self.node) } else { plan })
    }
}
