//! The proleptic Gregorian calendar, time zones, and Spark's default text for dates and timestamps.
//!
//! Spark's years run far past those of `jiff`, which is therefore asked only for a zone's offset.

use std::fmt::Write;

use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::append_number;
use crate::error::{Result, SparkError};

pub const SECOND: i64 = 1_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;
const DAYS_PER_ERA: i64 = 146_097;
const DAYS_FROM_MARCH_OF_YEAR_0: i64 = 719_468;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl Date {
    pub fn new(year: i64, month: i64, day: i64) -> Option<Self> {
        let date = Self { year, month, day };
        let valid = year.abs() < 5_881_580 && (1..=12).contains(&month) && (1..=date.month_length()).contains(&day);
        valid.then_some(date)
    }

    /// Howard Hinnant's `civil_from_days`. Its years start in March, so that a leap day comes last.
    pub fn of(days: i64) -> Self {
        let days = days + DAYS_FROM_MARCH_OF_YEAR_0;
        // Within an era 32 bits suffice, and divide far faster.
        let of_era = days.rem_euclid(DAYS_PER_ERA) as u32;
        let year = (of_era - of_era / 1460 + of_era / 36_524 - of_era / 146_096) / 365;
        let of_year = of_era - (365 * year + year / 4 - year / 100);
        let month = (5 * of_year + 2) / 153;
        Self {
            year: i64::from(year) + days.div_euclid(DAYS_PER_ERA) * 400 + i64::from(month >= 10),
            month: ((month + 2) % 12 + 1).into(),
            day: (of_year - (153 * month + 2) / 5 + 1).into(),
        }
    }

    pub fn days(self) -> i64 {
        let year = self.year - i64::from(self.month <= 2);
        let of_era = year.rem_euclid(400) as u32;
        let of_year = i64::from((153 * ((self.month as u32 + 9) % 12) + 2) / 5) + self.day - 1;
        year.div_euclid(400) * DAYS_PER_ERA + i64::from(of_era * 365 + of_era / 4 - of_era / 100) + of_year
            - DAYS_FROM_MARCH_OF_YEAR_0
    }

    pub fn month_length(self) -> i64 {
        match self.month {
            2 => 28 + i64::from(self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    pub fn day_of_year(self) -> i64 {
        self.days() - Self { month: 1, day: 1, ..self }.days() + 1
    }

    /// Stops at the month's last day.
    pub fn plus_months(self, months: i64) -> Self {
        let total = self.year * 12 + self.month - 1 + months;
        let date = Self { year: total.div_euclid(12), month: total.rem_euclid(12) + 1, day: 1 };
        Self { day: self.day.min(date.month_length()), ..date }
    }
}

/// Monday is 0.
pub fn weekday(days: i64) -> i64 {
    (days + 3).rem_euclid(7)
}

#[derive(Clone, Debug)]
pub enum Zone {
    /// Microseconds east of UTC.
    Fixed(i64),
    Region(TimeZone),
}

impl Zone {
    pub const UTC: Zone = Zone::Fixed(0);

    pub fn named(name: &str) -> Result<Self> {
        Self::parse(name).ok_or_else(|| {
            let text = format!(
                "The time zone {name} is invalid. Give a region, as in 'Asia/Kolkata', or an offset, as in '+05:30'."
            );
            SparkError::condition("DateTimeException", "INVALID_TIMEZONE", "22009", text)
        })
    }

    pub fn parse(name: &str) -> Option<Self> {
        let name = SHORT_IDS.iter().find(|(short, _)| *short == name).map_or(name, |(_, long)| long);
        let offset = ["UTC", "GMT", "UT"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
        match offset.as_bytes().first() {
            None if name.is_empty() => None,
            None => Some(Self::UTC),
            Some(b'+' | b'-') => parse_offset(offset).map(Self::Fixed),
            _ if name == "Z" => Some(Self::UTC),
            // Java's names are case-sensitive.
            _ => TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name)).map(Self::Region),
        }
    }

    /// Microseconds east of UTC at an instant.
    #[inline]
    pub fn offset(&self, instant: i64) -> i64 {
        match self {
            Self::Fixed(offset) => *offset,
            Self::Region(zone) => i64::from(zone.to_offset(clamped(instant)).seconds()) * SECOND,
        }
    }

    /// What a wall clock shows at an instant.
    #[inline]
    pub fn to_local(&self, instant: i64) -> i64 {
        instant.saturating_add(self.offset(instant))
    }

    /// A wall-clock time that was skipped or repeated takes the offset from before the change.
    pub fn to_instant(&self, local: i64) -> i64 {
        local.saturating_sub(match self {
            Self::Fixed(offset) => *offset,
            Self::Region(zone) => {
                let (AmbiguousOffset::Unambiguous { offset }
                | AmbiguousOffset::Gap { before: offset, .. }
                | AmbiguousOffset::Fold { before: offset, .. }) =
                    zone.to_ambiguous_timestamp(Offset::UTC.to_datetime(clamped(local))).offset();
                i64::from(offset.seconds()) * SECOND
            }
        })
    }

    /// As [`Self::to_instant`], but a repeated time keeps the offset that the zone has at `near`.
    pub fn to_instant_near(&self, local: i64, near: i64) -> i64 {
        let offset = self.offset(near);
        let instant = local.saturating_sub(offset);
        if self.offset(instant) == offset { instant } else { self.to_instant(local) }
    }

    /// As in "PDT".
    pub fn abbreviation(&self, instant: i64) -> Option<String> {
        let Self::Region(zone) = self else { return None };
        Some(zone.to_offset_info(clamped(instant)).abbreviation().into())
    }
}

fn clamped(micros: i64) -> jiff::Timestamp {
    let limit = if micros < 0 { jiff::Timestamp::MIN } else { jiff::Timestamp::MAX };
    jiff::Timestamp::from_second(micros.div_euclid(SECOND)).unwrap_or(limit)
}

/// `java.time.ZoneId.SHORT_IDS`.
#[rustfmt::skip]
const SHORT_IDS: [(&str, &str); 28] = [
    ("ACT", "Australia/Darwin"), ("AET", "Australia/Sydney"), ("AGT", "America/Argentina/Buenos_Aires"),
    ("ART", "Africa/Cairo"), ("AST", "America/Anchorage"), ("BET", "America/Sao_Paulo"), ("BST", "Asia/Dhaka"),
    ("CAT", "Africa/Harare"), ("CNT", "America/St_Johns"), ("CST", "America/Chicago"), ("CTT", "Asia/Shanghai"),
    ("EAT", "Africa/Addis_Ababa"), ("ECT", "Europe/Paris"), ("EST", "-05:00"), ("HST", "-10:00"),
    ("IET", "America/Indiana/Indianapolis"), ("IST", "Asia/Kolkata"), ("JST", "Asia/Tokyo"), ("MIT", "Pacific/Apia"),
    ("MST", "-07:00"), ("NET", "Asia/Yerevan"), ("NST", "Pacific/Auckland"), ("PLT", "Asia/Karachi"),
    ("PNT", "America/Phoenix"), ("PRT", "America/Puerto_Rico"), ("PST", "America/Los_Angeles"),
    ("SST", "Pacific/Guadalcanal"), ("VST", "Asia/Ho_Chi_Minh"),
];

/// `+h`, `+hh:mm`, `+hhmm` and the like.
fn parse_offset(text: &str) -> Option<i64> {
    let digits = &text[1..];
    let parts: Vec<&[u8]> = match digits.len() {
        _ if digits.contains(':') => digits.split(':').map(str::as_bytes).collect(),
        1 | 2 | 4 | 6 => digits.as_bytes().chunks(2).collect(),
        _ => return None,
    };
    let mut offset = 0;
    for (index, mut part) in parts.into_iter().enumerate() {
        let value = number(&mut part, 1, 2).filter(|value| *value < 60 && part.is_empty())?;
        offset += value * [HOUR, MINUTE, SECOND].get(index)?;
    }
    (offset <= 18 * HOUR).then_some(if text.starts_with('-') { -offset } else { offset })
}

/// Takes all leading digits, of which there must be from `least` to `most`.
pub fn number(text: &mut &[u8], least: usize, most: usize) -> Option<i64> {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let digits = text.split_off(..length).filter(|_| (least..=most).contains(&length))?;
    Some(digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')))
}

pub fn eat(text: &mut &[u8], byte: u8) -> bool {
    text.first() == Some(&byte) && text.split_off_first().is_some()
}

/// Takes the digits after a decimal point, as microseconds.
pub fn fraction(text: &mut &[u8]) -> i64 {
    let (mut micros, mut unit) = (0, SECOND);
    while let [digit @ b'0'..=b'9', rest @ ..] = text {
        unit /= 10;
        micros += i64::from(digit - b'0') * unit;
        *text = rest;
    }
    micros
}

/// Casts ignore white space and control characters around a value.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c <= ' ' || c == '\x7f')
}

/// Takes `[+-]yyyy[-m[-d]]`, which only a full date may follow with more.
fn date_part(text: &mut &[u8], year_digits: usize) -> Option<i64> {
    let sign = if !eat(text, b'+') && eat(text, b'-') { -1 } else { 1 };
    let year = sign * number(text, 4, year_digits)?;
    let mut next = || if text.is_empty() { Some(1) } else { eat(text, b'-').then(|| number(text, 1, 2))? };
    let days = Date::new(year, next()?, next()?)?.days();
    (text.is_empty() || eat(text, b' ') || eat(text, b'T')).then_some(days)
}

pub fn parse_date(text: &str) -> Option<i64> {
    date_part(&mut trim(text).as_bytes(), 7).filter(|days| i32::try_from(*days).is_ok())
}

/// A wall-clock time, and the zone written after it. A time without a date falls on `today`, if that is given.
pub fn parse_local(text: &str, today: Option<i64>) -> Option<(i64, Option<Zone>)> {
    let text = trim(text);
    let rest = &mut text.as_bytes();
    let time_only = eat(rest, b'T') || rest.iter().take(3).any(|byte| *byte == b':');
    let mut local = if time_only { today? } else { date_part(rest, 6)? }.checked_mul(DAY)?;
    if rest.is_empty() {
        return text.ends_with(|c: char| c.is_ascii_digit()).then_some((local, None));
    }
    for (unit, limit) in [(HOUR, 24), (MINUTE, 60), (SECOND, 60)] {
        local = local.checked_add(unit * number(rest, 1, 2).filter(|value| *value < limit)?)?;
        if rest.is_empty() {
            return Some((local, None));
        } else if unit != SECOND && !eat(rest, b':') {
            return None;
        }
    }
    if eat(rest, b'.') {
        local = local.checked_add(fraction(rest))?;
    }
    let zone = if rest.is_empty() { None } else { Some(Zone::parse(str::from_utf8(rest).ok()?.trim())?) };
    Some((local, zone))
}

/// The words that a literal may use for an instant.
pub fn special_time(text: &str, now: i64, zone: &Zone) -> Option<i64> {
    let today = zone.to_local(now).div_euclid(DAY);
    let day = match trim(text).to_lowercase().as_str() {
        "now" => return Some(now),
        "epoch" => 0,
        "yesterday" => today - 1,
        "today" => today,
        "tomorrow" => today + 1,
        _ => return None,
    };
    Some(zone.to_instant(day * DAY))
}

pub fn parse_timestamp(text: &str, zone: &Zone, now: Option<i64>) -> Option<i64> {
    let (local, written) = parse_local(text, now.map(|now| zone.to_local(now).div_euclid(DAY)))?;
    Some(written.as_ref().unwrap_or(zone).to_instant(local))
}

pub fn write_date(days: i64, out: &mut String) {
    let Date { year, month, day } = Date::of(days);
    if year > 9999 {
        out.push('+');
    }
    append_number(out, year, 4);
    write_pairs(&[('-', month), ('-', day)], out);
}

pub fn write_timestamp(local: i64, out: &mut String) {
    let time = local.rem_euclid(DAY);
    write_date(local.div_euclid(DAY), out);
    write_pairs(&[(' ', time / HOUR), (':', time / MINUTE % 60), (':', time / SECOND % 60)], out);
    write_fraction(time % SECOND, out);
}

/// Numbers of two digits, each after a mark.
fn write_pairs(pairs: &[(char, i64)], out: &mut String) {
    for &(mark, number) in pairs {
        out.push(mark);
        append_number(out, number, 2);
    }
}

/// A decimal point and digits without trailing zeros; nothing for zero.
pub fn write_fraction(micros: i64, out: &mut String) {
    if micros != 0 {
        let _ = write!(out, ".{micros:06}");
        out.truncate(out.trim_end_matches('0').len());
    }
}
