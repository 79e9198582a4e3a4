//! `withWatermark` and `dropDuplicatesWithinWatermark`.

use super::Dataset;
use crate::error::{Result, unmet};
use crate::sql::expr::ExprId;
use crate::sql::expr::errors::{analysis, quoted};
use crate::sql::expr::parse::attribute_name;
use crate::sql::logical::{Op, Plan, Watermark};
use crate::sql::types::interval::Calendar;
use crate::sql::types::{DataType, quote};

impl Dataset<'_> {
    pub(super) fn with_watermark(&self, name: &str, delay: &str) -> Result<Plan> {
        let Some((interval, _)) = Calendar::parse(delay) else {
            let text = format!("Unable to parse '{delay}'. An interval is a number and a unit, as in '10 minutes'.");
            return Err(analysis("CANNOT_PARSE_INTERVAL", "22006", text));
        };
        let column = self.column(name)?;
        let watermark = Watermark { id: ExprId::fresh(), column: column.to_expr(), delay: interval };
        if watermark.delay_ms() < 0 {
            return Err(unmet(format!("delay threshold ({delay}) should not be negative.")));
        }
        if !attribute_name(name)?.last().is_some_and(|last| self.settings.same_name(last, &column.name)) {
            let text = format!(
                "The event time in withWatermark must be a top-level column, but '{name}' is a nested field. Select \
                 it under a name of its own first."
            );
            return Err(analysis("EVENT_TIME_MUST_BE_TOP_LEVEL_COLUMN", "42K09", text));
        }
        let end = column.data_type.fields().iter().find(|field| field.name == "end");
        if *end.map_or(&column.data_type, |end| &end.data_type) != DataType::Timestamp {
            let (name, found) = (quote(&column.name), quoted(&column.data_type));
            let text = format!("The event time {name} has the invalid type {found}, but expected \"TIMESTAMP\".");
            return Err(analysis("EVENT_TIME_IS_NOT_ON_TIMESTAMP_TYPE", "42K09", text));
        }
        let input = self.plan.sealed();
        Ok(if self.plan.streaming { input.then(Op::Watermark(watermark), None) } else { input })
    }
}
