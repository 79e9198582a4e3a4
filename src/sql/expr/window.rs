//! Settles and checks a window's frame.

use super::errors::{self, quoted};
use super::{Boundary, Expr, Frame, Settings, SortOrder, Window};
use crate::error::{Result, SparkError};
use crate::sql::types::DataType;

impl SortOrder {
    pub(super) fn check(&self) -> Result<()> {
        let data_type = self.child.data_type();
        if data_type.is_orderable() {
            return Ok(());
        }
        let text = format!("Values of the type {} have no order.", quoted(&data_type));
        Err(errors::mismatch("INVALID_ORDERING_TYPE", &self.child.sql(), text))
    }
}

impl Window {
    pub(super) fn resolve(&mut self, settings: &Settings) -> Result<()> {
        self.spec.order_by.iter().try_for_each(SortOrder::check)?;
        if let Some(key) = self.spec.partition_by.iter().find(|key| !key.data_type().is_orderable()) {
            let text =
                format!("A window cannot be partitioned by \"{}\", of type {}.", key.sql(), quoted(&key.data_type()));
            return Err(errors::analysis("EXPRESSION_TYPE_IS_NOT_ORDERABLE", "42822", text));
        }
        let ordered = !self.spec.order_by.is_empty();
        let given = self.spec.frame.take().map(|frame| self.check_frame(frame, settings)).transpose()?;
        let running = |rows| Frame { rows, lower: Boundary::UnboundedPreceding, upper: Boundary::CurrentRow };
        let sql = self.function.sql();
        let frame = match &mut self.function {
            Expr::WindowFunction(_) if !ordered => {
                let text = format!("The window function {sql} requires its window to be ordered. Add an ORDER BY.");
                return Err(errors::analysis("WINDOW_FUNCTION_FRAME_NOT_ORDERED", "42601", text));
            }
            Expr::WindowFunction(call) if call.name != "nth_value" => {
                let required = match call.name.as_str() {
                    "lag" | "lead" => {
                        let offset = call.args[1].constant()?.as_long().unwrap_or(0) as i32;
                        let offset = Boundary::Offset(Expr::int(if call.name == "lag" {
                            offset.wrapping_neg()
                        } else {
                            offset
                        }));
                        Frame { rows: true, lower: offset.clone(), upper: offset }
                    }
                    name => running(name != "cume_dist"),
                };
                let is_offset = matches!(call.name.as_str(), "lag" | "lead");
                if given.is_some_and(|given| given != required) {
                    let text =
                        format!("The window function {sql} has a frame of its own, and cannot be given another.");
                    return Err(errors::legacy("AnalysisException", if is_offset { "1035" } else { "1036" }, text));
                }
                if call.name.ends_with("rank") {
                    call.args = self.spec.order_by.iter().map(|order| order.child.clone()).collect();
                }
                required
            }
            Expr::Aggregate(aggregate) if aggregate.distinct => {
                let text = format!("A window function cannot be DISTINCT: \"{sql}\".");
                return Err(errors::analysis("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "0A000", text));
            }
            Expr::Aggregate(_) | Expr::WindowFunction(_) => match given {
                Some(frame) => frame,
                None if ordered => running(false),
                None => Frame { upper: Boundary::UnboundedFollowing, ..running(true) },
            },
            _ => {
                let text = format!("The expression \"{sql}\" is neither an aggregate nor a window function.");
                return Err(errors::analysis("UNSUPPORTED_EXPR_FOR_WINDOW", "42P20", text));
            }
        };
        self.spec.frame = Some(frame);
        Ok(())
    }

    fn check_frame(&self, mut frame: Frame, settings: &Settings) -> Result<Frame> {
        let unbounded = frame.lower == Boundary::UnboundedPreceding && frame.upper == Boundary::UnboundedFollowing;
        if !frame.rows && !unbounded && self.spec.order_by.is_empty() {
            return Err(self.mismatch("RANGE_FRAME_WITHOUT_ORDER", "A range frame needs an ordered window."));
        }
        for boundary in [&mut frame.lower, &mut frame.upper] {
            if let Boundary::Offset(offset) = boundary {
                if !offset.foldable() {
                    return Err(self.mismatch("SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "A bound must be a constant."));
                }
                let data_type = if frame.rows { DataType::Integer } else { self.range_type(offset.data_type())? };
                let folded = offset.clone().cast(data_type.clone(), settings)?.fold()?;
                *offset = match offset.as_call() {
                    _ if matches!(offset, Expr::Shorthand(_)) => continue,
                    // SQL's `1 PRECEDING` keeps that spelling in a column's name.
                    Some(("unary-", [back])) if offset.data_type() == data_type => {
                        let (sql, text) = (format!("{} PRECEDING", back.sql()), folded.to_string());
                        Expr::Shorthand(super::Shorthand { replacement: folded, sql, text }.into())
                    }
                    _ => folded,
                };
            }
        }
        match (&frame.lower, &frame.upper) {
            (Boundary::UnboundedFollowing, _) | (_, Boundary::UnboundedPreceding) => {
                Err(self.mismatch("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "The frame ends before it starts."))
            }
            (Boundary::Offset(lower), Boundary::Offset(upper)) if lower.constant()? > upper.constant()? => {
                Err(self.mismatch("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "The frame ends before it starts."))
            }
            _ => Ok(frame),
        }
    }

    /// The type of a range frame's offset.
    fn range_type(&self, offset: DataType) -> Result<DataType> {
        let [order] = &self.spec.order_by[..] else {
            return Err(
                self.mismatch("RANGE_FRAME_MULTI_ORDER", "A range frame with offsets needs exactly one ordering.")
            );
        };
        match order.child.data_type() {
            ordered if ordered.is_numeric() && offset.is_numeric() => Ok(ordered),
            DataType::Date if offset == DataType::Integer => Ok(offset),
            ordered if (ordered.is_datetime() || ordered.is_ansi_interval()) && offset.is_ansi_interval() => Ok(offset),
            DataType::String => Err(self.mismatch("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "Strings have no range.")),
            ordered => {
                let text = format!("An ordering by {} cannot have a range in {}.", quoted(&ordered), quoted(&offset));
                Err(self.mismatch("RANGE_FRAME_INVALID_TYPE", &text))
            }
        }
    }

    fn mismatch(&self, kind: &str, text: &str) -> SparkError {
        errors::mismatch(kind, &self.function.sql(), text)
    }
}
