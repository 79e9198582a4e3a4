//! Fields of dates and timestamps, and arithmetic on the calendar.

use arrow_array::ArrayRef;

use super::interval::add_interval;
use super::{Args, Body, Errors, Function, Kernel, Latest, define, scalar, shorthand};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Call, Expr, errors};
use crate::sql::types::datetime::{DAY, Date, HOUR, MINUTE, SECOND, Zone, weekday};
use crate::sql::types::interval::Calendar;
use crate::sql::types::pattern::{MONTHS, WEEKDAYS};
use crate::sql::types::{DataType, Value};

pub const FUNCTIONS: &[Function] = &[
    define("current_timestamp now", "-> timestamp", Body::Clock),
    define("localtimestamp", "-> timestamp_ntz", Body::Clock).in_plans("localtimestamp({zone})"),
    define("current_date curdate", "-> date", Body::Clock).named("current_date()").in_plans("current_date({zone})"),
    scalar("year", FIELD, |a| field(a, |days| Date::of(days).year)),
    scalar("quarter", FIELD, |a| field(a, |days| (Date::of(days).month + 2) / 3)),
    scalar("month", FIELD, |a| field(a, |days| Date::of(days).month)),
    scalar("dayofmonth day", FIELD, |a| field(a, |days| Date::of(days).day)),
    scalar("dayofyear", FIELD, |a| field(a, |days| Date::of(days).day_of_year())),
    scalar("dayofweek", FIELD, |a| field(a, |days| (weekday(days) + 1) % 7 + 1)),
    scalar("weekday", FIELD, |a| field(a, weekday)),
    // A week belongs to the year of its Thursday.
    scalar("weekofyear", FIELD, |a| field(a, |days| (Date::of(days + 3 - weekday(days)).day_of_year() + 6) / 7)),
    scalar("dayname", "date -> string", |a| a.map1(|days| &WEEKDAYS[weekday(days) as usize][..3])),
    scalar("monthname", "date -> string", |a| a.map1(|days| &MONTHS[Date::of(days).month as usize - 1][..3])),
    clock_field("hour", |a| time_field(a, HOUR, 24)),
    clock_field("minute", |a| time_field(a, MINUTE, 60)),
    clock_field("second", |a| time_field(a, SECOND, 60)),
    scalar("exact-second", "timestamp/timestamp_ntz/dt -> decimal(8,6)", |a| {
        let is_interval = a.type_of(0).is_ansi_interval();
        a.map1(|time: i64| i128::from(if is_interval { time % MINUTE } else { time.rem_euclid(MINUTE) }))
    }),
    scalar("interval-field", "ym/dt, bigint, bigint -> int", |a| {
        a.map3(|value: i64, unit: i64, limit: i64| value / unit % limit)
    }),
    shorthand("extract", EXTRACT, extract).named("extract({0} FROM {1})").in_plans("extract({*})"),
    shorthand("datepart", EXTRACT, extract).named("datepart({0} FROM {1})").in_plans("datepart({*})"),
    shorthand("date_part", EXTRACT, extract),
    scalar("date_add dateadd", MOVE, |a| a.map2(|days: i64, more: i64| DataType::Date.wrap(days + more)))
        .typed(type_days)
        .named("date_add({*})"),
    scalar("date_sub", MOVE, |a| a.map2(|days: i64, fewer: i64| DataType::Date.wrap(days - fewer))).typed(type_days),
    scalar("datediff date_diff", "date, date -> int", |a| {
        a.map2(|end: i64, start: i64| DataType::Integer.wrap(end - start))
    }),
    scalar("add_months", "date, int -> date", |a| {
        a.map2(|days, months| {
            i32::try_from(Date::of(days).plus_months(months).days())
                .map(i64::from)
                .map_err(|_| errors::overflow("integer"))
        })
    }),
    scalar("last_day", "date -> date", |a| field(a, |days| days - Date::of(days).day + Date::of(days).month_length())),
    scalar("next_day", "date, string -> date?", |a| a.map2(next_day))
        .raises(Errors::Ansi)
        .in_plans("next_day({*}, {ansi})"),
    scalar("months_between", "timestamp, timestamp, boolean=true -> double", months_between).zoned(),
    scalar("trunc", "date, string -> date?", |a| {
        let mut upper = Latest::NONE;
        a.map2(|days, unit| truncate_date(days, upper.of(unit, str::to_uppercase)))
    }),
    scalar("date_trunc", "string, timestamp -> timestamp?", truncate_timestamp).zoned(),
    scalar("timestampadd", "const string, bigint, timestamp/timestamp_ntz", add_units)
        .typed(|call| call.returns(call.type_of(2)))
        .zoned(),
    scalar("timestampdiff", "const string, timestamp, timestamp -> bigint", count_units).zoned(),
    scalar("make_date", "int, int, int -> date", |a| a.each(|row| make_date(a, row)))
        .raises(Errors::Ansi)
        .in_plans("make_date({*}, {ansi})"),
    scalar("make_timestamp make_timestamp_ltz", MAKE, make_timestamp).raises(Errors::Ansi),
    scalar("try_make_timestamp", MAKE, make_timestamp)
        .raises(Errors::Never)
        .named("{name}({0}, {1}, {2}, {3}, {4}, {5})"),
    scalar("try_make_timestamp_ltz", MAKE, make_timestamp).raises(Errors::Never),
    scalar("make_timestamp_ntz", MAKE_NTZ, make_timestamp).raises(Errors::Ansi),
    scalar("try_make_timestamp_ntz", MAKE_NTZ, make_timestamp).raises(Errors::Never),
    scalar("from_utc_timestamp", SHIFT, |a| shift(a, Zone::to_local)),
    scalar("to_utc_timestamp", SHIFT, |a| shift(a, Zone::to_instant)),
    scalar("convert_timezone", "string, string, timestamp_ntz -> timestamp_ntz | string, timestamp_ntz -> _", |a| {
        let (mut source, mut target) = (Latest::NONE, Latest::NONE);
        a.map3(|from, to, local| {
            Ok(target.try_of(to, Zone::named)?.to_local(source.try_of(from, Zone::named)?.to_instant(local)))
        })
    })
    .typed(|call| {
        if call.args.len() == 2 {
            call.args.insert(0, Expr::call("current_timezone", Vec::new(), &call.settings)?);
        }
        call.returns(DataType::TimestampNtz)
    }),
    scalar("unix_date", FIELD, |a| field(a, |days| days)),
    scalar("date_from_unix_date", "int -> date", |a| field(a, |days| days)),
    scalar("unix_seconds", SINCE, |a| field(a, |micros| micros.div_euclid(SECOND))),
    scalar("unix_millis", SINCE, |a| field(a, |micros| micros.div_euclid(1000))),
    scalar("unix_micros", SINCE, |a| field(a, |micros| micros)),
    shorthand("timestamp_seconds", "numeric", |call| call.args[0].clone().cast(DataType::Timestamp, &call.settings)),
    scalar("timestamp_millis", "integral -> timestamp", |a| {
        a.map1(|millis: i64| millis.checked_mul(1000).ok_or_else(|| errors::overflow("long")))
    }),
    scalar("timestamp_micros", "integral -> timestamp", |a| field(a, |micros| micros)),
];

const FIELD: &str = "date -> int";
const EXTRACT: &str = "const string, any";
const MOVE: &str = "date, any -> date";
const SHIFT: &str = "timestamp, string -> timestamp";
const SINCE: &str = "timestamp -> bigint";
const MAKE: &str = "int, int, int, int, int, decimal(16,6), string? -> timestamp | date, any?, any? -> unsupported";
const MAKE_NTZ: &str = "int, int, int, int, int, decimal(16,6) -> timestamp_ntz | date, any -> unsupported";

const fn clock_field(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "timestamp/timestamp_ntz -> int", kernel).zoned()
}

fn field(a: &Args, f: fn(i64) -> i64) -> Result<ArrayRef> {
    a.map1(f)
}

/// The zone in which a value of this type is read as a wall clock.
pub fn zone_for(a: &Args, data_type: &DataType) -> Result<Zone> {
    if *data_type == DataType::TimestampNtz { Ok(Zone::UTC) } else { a.zone() }
}

fn time_field(a: &Args, unit: i64, limit: i64) -> Result<ArrayRef> {
    let zone = zone_for(a, &a.type_of(0))?;
    a.map1(|instant| zone.to_local(instant).rem_euclid(DAY) / unit % limit)
}

/// A number of days may not be a `bigint`.
fn type_days(call: &mut Call) -> Result<()> {
    match call.type_of(1) {
        DataType::Byte | DataType::Short | DataType::Integer => Ok(()),
        DataType::String | DataType::Null => call.cast(1, DataType::Integer),
        _ => Err(call.wrong_type(1, "int/smallint/tinyint")),
    }
}

fn extract(call: &Call) -> Result<Expr> {
    let Value::String(name) = call.constant(0)? else { return Ok(Expr::null(DataType::Double)) };
    let part = match name.to_uppercase().as_str() {
        "YEAR" | "Y" | "YEARS" | "YR" | "YRS" => "year($1)",
        "YEAROFWEEK" => "year(date_add($1, 3 - weekday($1)))",
        "QUARTER" | "QTR" => "quarter($1)",
        "MONTH" | "MON" | "MONS" | "MONTHS" => "month($1)",
        "WEEK" | "W" | "WEEKS" => "weekofyear($1)",
        "DAY" | "D" | "DAYS" => "day($1)",
        "DAYOFWEEK" | "DOW" => "dayofweek($1)",
        "DAYOFWEEK_ISO" | "DOW_ISO" => "weekday($1) + 1",
        "DOY" => "dayofyear($1)",
        "HOUR" | "H" | "HOURS" | "HR" | "HRS" => "hour($1)",
        "MINUTE" | "M" | "MIN" | "MINS" | "MINUTES" => "minute($1)",
        "SECOND" | "S" | "SEC" | "SECONDS" | "SECS" => "`exact-second`($1)",
        _ => "",
    };
    let sql = match (call.type_of(1), part) {
        (DataType::CalendarInterval, _) => {
            return Err(SparkError::unsupported("extracting a field of a calendar interval"));
        }
        (DataType::YearMonthInterval(0, _), "year($1)") => "`interval-field`($1, 12, 2147483647)",
        (DataType::YearMonthInterval(_, 1), "month($1)") => "tinyint(`interval-field`($1, 1, 12))",
        (DataType::DayTimeInterval(0, _), "day($1)") => "`interval-field`($1, 86400000000, 2147483647)",
        (DataType::DayTimeInterval(..=1, 1..), "hour($1)") => "tinyint(`interval-field`($1, 3600000000, 24))",
        (DataType::DayTimeInterval(..=2, 2..), "minute($1)") => "tinyint(`interval-field`($1, 60000000, 60))",
        (DataType::DayTimeInterval(_, 3), "`exact-second`($1)") => part,
        (source, _) if source.is_ansi_interval() || part.is_empty() => {
            let text = format!("Cannot extract `{name}` from \"{}\".", call.args[1].sql());
            return Err(errors::analysis("INVALID_EXTRACT_FIELD", "42601", text));
        }
        _ => part,
    };
    call.expand(sql)
}

fn next_day(days: i64, name: &str) -> Result<i64> {
    let is_named = |day: &&str| [&day[..2], &day[..3], day].iter().any(|form| form.eq_ignore_ascii_case(name));
    let unknown =
        || errors::illegal_argument("ILLEGAL_DAY_OF_WEEK", "22009", format!("'{name}' is not a day of the week."));
    Ok(days + 1 + (WEEKDAYS.iter().position(is_named).ok_or_else(unknown)? as i64 - weekday(days + 1)).rem_euclid(7))
}

/// Whole months if the days of the month agree or are both the last; otherwise the rest counts in months of 31 days.
fn months_between(a: &Args) -> Result<ArrayRef> {
    let zone = a.zone()?;
    a.map3(|end, start, round: bool| {
        let [(end, end_time), (start, start_time)] = [end, start]
            .map(|instant| zone.to_local(instant))
            .map(|local| (Date::of(local.div_euclid(DAY)), local.rem_euclid(DAY) / SECOND));
        let months = ((end.year - start.year) * 12 + end.month - start.month) as f64;
        if end.day == start.day || end.day == end.month_length() && start.day == start.month_length() {
            return months;
        }
        let exact = months + ((end.day - start.day) * 86_400 + end_time - start_time) as f64 / (31.0 * 86_400.0);
        if round { (exact * 1e8 + 0.5).floor() / 1e8 } else { exact }
    })
}

fn shift(a: &Args, by: fn(&Zone, i64) -> i64) -> Result<ArrayRef> {
    let mut zone = Latest::NONE;
    a.map2(|time, name| zone.try_of(name, Zone::named).map(|zone| by(zone, time)))
}

fn truncate_date(days: i64, unit: &str) -> Option<i64> {
    let date = Date::of(days);
    let month = match unit {
        "WEEK" => return Some(days - weekday(days)),
        "MONTH" | "MON" | "MM" => date.month,
        "QUARTER" => date.month - (date.month - 1) % 3,
        "YEAR" | "YYYY" | "YY" => 1,
        _ => return None,
    };
    Some(Date { month, day: 1, ..date }.days())
}

fn time_unit(unit: &str) -> Option<i64> {
    let sizes = [
        ("MICROSECOND", 1),
        ("MILLISECOND", 1000),
        ("SECOND", SECOND),
        ("MINUTE", MINUTE),
        ("HOUR", HOUR),
        ("DAY", DAY),
    ];
    sizes.into_iter().find(|(name, _)| *name == unit).map(|(_, size)| size)
}

fn truncate_timestamp(a: &Args) -> Result<ArrayRef> {
    let (zone, mut latest) = (a.zone()?, Latest::NONE);
    let read = |unit: &str| {
        let unit = unit.to_uppercase();
        (time_unit(if unit == "DD" { "DAY" } else { &unit }), unit)
    };
    a.map2(|unit, instant| {
        let ((size, unit), local) = (latest.of(unit, read), zone.to_local(instant));
        Some(match *size {
            Some(size) => zone.to_instant_near(local - local.rem_euclid(size), instant),
            None => zone.to_instant(truncate_date(local.div_euclid(DAY), unit)?.checked_mul(DAY)?),
        })
    })
}

/// The unit of `timestampadd` and `timestampdiff`.
fn calendar_unit(name: &str) -> Result<Calendar> {
    let (months, days, micros) = match name.to_uppercase().as_str() {
        "YEAR" => (12, 0, 0),
        "QUARTER" => (3, 0, 0),
        "MONTH" => (1, 0, 0),
        "WEEK" => (0, 7, 0),
        "DAY" | "DAYOFYEAR" => (0, 1, 0),
        other => {
            let unknown = || {
                errors::parse(
                    "INVALID_PARAMETER_VALUE.DATETIME_UNIT",
                    "22023",
                    format!("{name} is not a unit of time."),
                )
            };
            (0, 0, time_unit(other).ok_or_else(unknown)?)
        }
    };
    Ok(Calendar { months, days, micros })
}

fn add_units(a: &Args) -> Result<ArrayRef> {
    let (zone, unit) = (a.zone()?, calendar_unit(a.get(0, 0))?);
    a.each(|row| {
        let count = a.get::<i64>(1, row);
        let times = |size: i32| i32::try_from(count.checked_mul(size.into())?).ok();
        let moved = || {
            let interval = Calendar {
                months: times(unit.months)?,
                days: times(unit.days)?,
                micros: count.checked_mul(unit.micros)?,
            };
            add_interval(a.get(2, row), &a.call.data_type, interval, &zone)
        };
        moved().ok_or_else(|| errors::arithmetic("DATETIME_OVERFLOW", "22008", "The timestamp overflowed."))
    })
}

fn count_units(a: &Args) -> Result<ArrayRef> {
    let (zone, unit) = (a.zone()?, calendar_unit(a.get(0, 0))?);
    a.each(|row| {
        let [start, end] = [1, 2].map(|index| zone.to_local(a.get(index, row)));
        if unit.months == 0 {
            return end.saturating_sub(start) / (unit.micros + i64::from(unit.days) * DAY);
        }
        // A month is complete once the same day and time have been reached.
        let [(m1, rest1), (m2, rest2)] = [start, end].map(|local| {
            let date = Date::of(local.div_euclid(DAY));
            (date.year * 12 + date.month, (date.day, local.rem_euclid(DAY)))
        });
        (m2 - m1 - i64::from(m2 > m1 && rest2 < rest1) + i64::from(m2 < m1 && rest2 > rest1)) / i64::from(unit.months)
    })
}

fn out_of_bounds(what: String) -> SparkError {
    let suggestion = if what.starts_with("date") { "WITHOUT" } else { "WITH" };
    errors::datetime(
        &format!("DATETIME_FIELD_OUT_OF_BOUNDS.{suggestion}_SUGGESTION"),
        "22023",
        format!("Invalid {what}."),
    )
}

fn make_date(a: &Args, row: usize) -> Result<i64> {
    let [year, month, day] = [0, 1, 2].map(|index| a.get(index, row));
    Date::new(year, month, day).map(Date::days).ok_or_else(|| out_of_bounds(format!("date {year}-{month}-{day}")))
}

fn make_timestamp(a: &Args) -> Result<ArrayRef> {
    let session = zone_for(a, &a.call.data_type)?;
    a.each(|row| {
        let (hour, minute, micros): (i64, i64, _) = (a.get(3, row), a.get(4, row), a.get::<i128>(5, row) as i64);
        if !(0..24).contains(&hour) || !(0..60).contains(&minute) || !(0..=MINUTE).contains(&micros) {
            return Err(out_of_bounds(format!("time {hour}:{minute}:{}", micros / SECOND)));
        }
        let local =
            make_date(a, row)?.checked_mul(DAY).and_then(|day| day.checked_add(hour * HOUR + minute * MINUTE + micros));
        let zone = a.optional(6, row).map_or(Ok(session.clone()), Zone::named)?;
        Ok(zone.to_instant(local.ok_or_else(|| errors::overflow("long"))?))
    })
}
