//! Dates and timestamps to and from text, by pattern.

use std::rc::Rc;

use arrow_array::ArrayRef;

use super::datetime::zone_for;
use super::{Args, Errors, Function, Latest, scalar, shorthand};
use crate::error::Result;
use crate::sql::expr::{Call, CastOrigin, Expr, errors};
use crate::sql::types::DataType;
use crate::sql::types::datetime::{DAY, SECOND};
use crate::sql::types::pattern::Pattern;

pub const FUNCTIONS: &[Function] = &[
    scalar("date_format", "timestamp, string -> string", |a| format(a, 1)).zoned(),
    scalar("from_unixtime", "bigint, string='yyyy-MM-dd HH:mm:ss' -> string?", |a| format(a, SECOND)).zoned(),
    scalar("unix_timestamp to_unix_timestamp", UNIX, |a| parse(a, SECOND))
        .typed(|call| {
            if call.args.is_empty() {
                call.args = vec![
                    Expr::call("current_timestamp", Vec::new(), &call.settings)?,
                    Expr::string("yyyy-MM-dd HH:mm:ss"),
                ];
            }
            Ok(())
        })
        .raises(Errors::Ansi)
        .in_plans("{name}({*}, {zone}, {ansi})"),
    scalar("get-timestamp", "string/date/timestamp/timestamp_ntz, string, string -> timestamp", |a| parse(a, 1))
        .raises(Errors::Ansi)
        .in_plans("gettimestamp({0}, {1}, TimestampType, {2}, {zone}, {ansi})"),
    scalar("get-local", "string/date/timestamp/timestamp_ntz, string, string -> timestamp_ntz", |a| parse(a, 1))
        .raises(Errors::Ansi)
        .in_plans("gettimestamp({0}, {1}, TimestampNTZType, {2}, {zone}, {ansi})"),
    shorthand("to_date try_to_date", "string/date/timestamp/timestamp_ntz, string?", |call| {
        convert(call, DataType::Date)
    })
    .in_plans("{name}({0}, {1?}, {zone}, {ansi})"),
    shorthand("to_timestamp to_timestamp_ltz try_to_timestamp", CONVERT, |call| convert(call, DataType::Timestamp))
        .in_plans("{name}({0}, {1?}, TimestampType, {zone}, {ansi})"),
    shorthand("to_timestamp_ntz", CONVERT, |call| convert(call, DataType::TimestampNtz))
        .in_plans("{name}({0}, {1?}, TimestampNTZType, {zone}, {ansi})"),
];

const UNIX: &str = "string/date/timestamp/timestamp_ntz, string='yyyy-MM-dd HH:mm:ss' -> bigint | -> bigint";
const CONVERT: &str = "string/date/timestamp/timestamp_ntz/numeric, string?";

/// Without a pattern it is a cast.
fn convert(call: &Call, to: DataType) -> Result<Expr> {
    let mut settings = call.settings.clone();
    settings.ansi &= !call.name.starts_with("try_");
    match &call.args[..] {
        [value] => value.clone().cast_as(to, CastOrigin::Implicit, &settings),
        args => {
            let name = if to == DataType::TimestampNtz { "get-local" } else { "get-timestamp" };
            let forgiving_name = Expr::string(if to == DataType::Date { "try_to_date" } else { "try_to_timestamp" });
            Expr::call(name, [args, &[forgiving_name]].concat(), &settings)?.cast(to, &settings)
        }
    }
}

/// Compiles argument 1, again only when it changes.
fn patterns(a: &Args, parsing: bool) -> impl FnMut(usize) -> Result<Rc<Pattern>> {
    let mut latest = Latest::NONE;
    move |row| latest.try_of(a.get(1, row), |text| a.call.settings.pattern(text, parsing).map(Rc::new)).cloned()
}

fn format(a: &Args, unit: i64) -> Result<ArrayRef> {
    let (zone, mut pattern) = (a.zone()?, patterns(a, false));
    a.build(&mut |row, out| {
        let pattern = pattern(row)?;
        out.write(|text| {
            pattern.format(a.get::<i64>(0, row).wrapping_mul(unit), &zone, &a.call.settings.time_zone, text)
        });
        Ok(())
    })
}

fn parse(a: &Args, unit: i64) -> Result<ArrayRef> {
    let (zone, local_only) = (zone_for(a, &a.call.data_type)?, a.call.data_type == DataType::TimestampNtz);
    match a.type_of(0) {
        DataType::String => {}
        DataType::Date => return a.map1(|days: i64| zone.to_instant(days.saturating_mul(DAY)) / unit),
        _ => return a.map1(|micros: i64| micros / unit),
    }
    let mut pattern = patterns(a, true);
    if a.values[1].constant {
        // A bad pattern is an error even where a bad text gives null.
        pattern(0)?;
    }
    a.each(|row| {
        let text = a.get(0, row);
        let (local, written) = pattern(row)?.parse(text).ok_or_else(|| {
            let problem = format!("Text '{text}' does not fit the pattern '{}'.", a.get::<&str>(1, row));
            errors::datetime(
                "CANNOT_PARSE_TIMESTAMP",
                "22007",
                problem + " Use `try_to_timestamp` or `try_to_date` to get NULL.",
            )
        })?;
        Ok(written.as_ref().filter(|_| !local_only).unwrap_or(&zone).to_instant(local) / unit)
    })
}
