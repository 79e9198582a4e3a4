//! Writes an instant by a pattern.

use std::fmt::Write;

use super::{Item, MONTHS, Pattern, WEEKDAYS};
use crate::sql::types::append_number;
use crate::sql::types::datetime::{DAY, Date, HOUR, MINUTE, SECOND, Zone, weekday};

impl Pattern {
    pub fn format(&self, instant: i64, zone: &Zone, zone_name: &str, out: &mut String) {
        let local = zone.to_local(instant);
        let (days, time) = (local.div_euclid(DAY), local.rem_euclid(DAY));
        Moment { instant, days, time, date: Date::of(days), zone, zone_name, legacy: self.legacy }
            .write(&self.items, out);
    }
}

struct Moment<'a> {
    instant: i64,
    days: i64,
    time: i64,
    date: Date,
    zone: &'a Zone,
    zone_name: &'a str,
    legacy: bool,
}

impl Moment<'_> {
    fn write(&self, items: &[Item], out: &mut String) {
        for item in items {
            match item {
                Item::Text(c) => out.push(*c),
                Item::Optional(items) => self.write(items, out),
                Item::Field(letter, count) => match self.number(*letter, *count) {
                    Some(number) if *letter == 'y' && *count >= 4 && number >= 10i64.pow(*count as u32) => {
                        _ = write!(out, "+{number}")
                    }
                    Some(number) => append_number(out, number, *count),
                    None => out.push_str(&self.text(*letter, *count)),
                },
            }
        }
    }

    fn number(&self, letter: char, count: usize) -> Option<i64> {
        let (Date { year, month, day }, hour) = (self.date, self.time / HOUR);
        // Legacy weeks start on Sunday, and belong to the year of their Saturday.
        let since_sunday = (weekday(self.days) + 1) % 7;
        let saturday = || Date::of(self.days + 6 - since_sunday);
        Some(match (letter, count) {
            ('Y', 2) => saturday().year % 100,
            ('Y', _) => saturday().year,
            ('w', _) => (saturday().day_of_year() + 6) / 7,
            ('W', _) => (day + 12 - since_sunday) / 7,
            ('u', _) => weekday(self.days) + 1,
            ('F', _) if self.legacy => (day + 6) / 7,
            ('S', _) if self.legacy => self.time % SECOND / 1000,
            ('y', 2) => year.rem_euclid(100),
            ('y', _) => year,
            ('M' | 'L', ..3) => month,
            ('Q' | 'q', ..3) => (month + 2) / 3,
            ('d', _) => day,
            ('D', _) => self.date.day_of_year(),
            ('F', _) => (day - 1) % 7 + 1,
            ('H', _) => hour,
            ('k', _) => (hour + 23) % 24 + 1,
            ('K', _) => hour % 12,
            ('h', _) => (hour + 11) % 12 + 1,
            ('m', _) => self.time / MINUTE % 60,
            ('s', _) => self.time / SECOND % 60,
            ('S', _) => self.time % SECOND * 1000 / 10i64.pow(9 - count as u32),
            _ => return None,
        })
    }

    fn text(&self, letter: char, count: usize) -> String {
        let name = |name: &str| if count < 4 { &name[..3] } else { name }.to_string();
        let (quarter, offset) = ((self.date.month as usize).div_ceil(3), self.zone.offset(self.instant));
        let (sign, hours, minutes) =
            (if offset < 0 { '-' } else { '+' }, offset.abs() / HOUR, offset.abs() / MINUTE % 60);
        match (letter, count) {
            ('M' | 'L', _) => name(MONTHS[self.date.month as usize - 1]),
            ('E', _) => name(WEEKDAYS[weekday(self.days) as usize]),
            ('Q' | 'q', 3) => format!("Q{quarter}"),
            ('Q' | 'q', _) => format!("{} quarter", ["1st", "2nd", "3rd", "4th"][quarter - 1]),
            ('a', _) => if self.time < 12 * HOUR { "AM" } else { "PM" }.into(),
            ('G', _) => {
                [["BC", "Before Christ"], ["AD", "Anno Domini"]][usize::from(self.date.year > 0)][count / 4].into()
            }
            ('z', _) => self.zone.abbreviation(self.instant).unwrap_or(self.zone_name.into()),
            ('Z', _) if self.legacy => format!("{sign}{hours:02}{minutes:02}"),
            ('V', _) => self.zone_name.into(),
            ('X', _) | ('Z', 5) if offset == 0 => "Z".into(),
            ('O', _) | ('Z', 4) if offset == 0 => "GMT".into(),
            ('O', 1) => {
                format!("GMT{sign}{hours}") + &if minutes == 0 { String::new() } else { format!(":{minutes:02}") }
            }
            ('O', _) | ('Z', 4) => format!("GMT{sign}{hours:02}:{minutes:02}"),
            ('X' | 'x', 1) if minutes == 0 => format!("{sign}{hours:02}"),
            ('X' | 'x', 3) | (_, 5) => format!("{sign}{hours:02}:{minutes:02}"),
            _ => format!("{sign}{hours:02}{minutes:02}"),
        }
    }
}
