//! `pivot` and `crosstab`. Their columns depend on the data, so they run jobs before any action does.

use super::SessionState;
use crate::error::Result;
use crate::scheduler::SparkContext;
use crate::sql::conf;
use crate::sql::dataset::Transformation;
use crate::sql::dataset::grouped::{Aggregates, Grouped, Kind};
use crate::sql::dataset::missing_values::Fill;
use crate::sql::expr::errors::legacy;
use crate::sql::expr::{Expr, SortOrder};
use crate::sql::logical::{Op, Plan};
use crate::sql::types::Value;
use crate::trace::NodeId;

impl SessionState {
    /// The distinct values of a column, in order.
    pub(super) async fn pivot_values(&self, sc: &mut SparkContext, plan: &Plan, name: &str) -> Result<Vec<Expr>> {
        if plan.streaming {
            return Err(legacy(
                "AnalysisException",
                "3063",
                "pivot is not supported on a streaming DataFrames/Datasets",
            ));
        }
        let most = self.conf.number(conf::PIVOT_MAX_VALUES).unwrap_or(0) as u64;
        let column = self.transformed(sc, plan, Transformation::Select(vec![Expr::dotted(name)?]), None)?;
        let order = column.columns().into_iter().map(SortOrder::of).collect();
        let distinct = self.transformed(sc, &column, Transformation::DropDuplicates { names: None }, None)?;
        let sorted = distinct.limit(most + 1, None).sealed().then(Op::Sort { order, global: true }, None);
        let rows = self.run(sc, &self.analyze(sc, &sorted.into(), None)?).await?;
        if rows.num_rows() as u64 > most {
            let text = format!("The pivot column {name} has more than {most} distinct values.");
            return Err(legacy("AnalysisException", "1324", text));
        }
        let literal = |row| Expr::Literal(Value::at(rows.column(0), row), column.output[0].data_type.clone());
        Ok((0..rows.num_rows()).map(literal).collect())
    }

    pub(super) async fn crosstab(
        &self,
        sc: &mut SparkContext,
        plan: &Plan,
        (rows, columns): (String, String),
        node: NodeId,
    ) -> Result<Plan> {
        const LABEL: &str = "_column";
        let text = |name| {
            Expr::dotted(name).map(|it| Expr::function("coalesce", vec![it.cast_to("string"), Expr::string("null")]))
        };
        let label = Expr::function("replace", vec![text(&columns)?, Expr::string("`"), Expr::string("")]);
        let labels = vec![text(&rows)?.alias(format!("{rows}_{columns}")), label.alias(LABEL)];
        let labels = self.transformed(sc, plan, Transformation::Select(labels), Some(node))?;
        let counts = Grouped {
            keys: vec![labels.output[0].to_expr()],
            kind: Kind::Pivot(Expr::column(LABEL), self.pivot_values(sc, &labels, LABEL).await?),
            aggregates: Aggregates::Listed(vec![Expr::function("count", vec![Expr::int(1)]).alias("count")]),
        };
        let counts = self.transformed(sc, &labels, Transformation::Aggregate(Box::new(counts)), Some(node))?;
        let zeros = Fill { values: vec![(Expr::double(0.0), None)], coerce: false };
        self.apply(&counts, Transformation::FillMissing(zeros), &[])
    }
}
