//! Regular expressions, in Java's dialect.

use std::ops::Range;
use std::rc::Rc;

use arrow_array::ArrayRef;
use fancy_regex::Captures;

use super::map::build_map;
use super::regex_dialect::{FINAL_BREAK, Regex, compile};
use super::string::offset;
use super::{Args, Function, Latest, Output, scalar, template};
use crate::error::{Result, SparkError};
use crate::sql::expr::errors;
use crate::sql::types::{DataType, append};

pub const FUNCTIONS: &[Function] = &[
    scalar("rlike regexp regexp_like", "string, string -> boolean", |a| {
        matching(a, |regex, text, _| regex.is_match(text).map_err(gave_up))
    })
    .capitalized()
    .in_plans("RLIKE({*})"),
    scalar("regexp_extract", "string, string, int=1 -> string", |a| {
        matching(a, |regex, text, row| match a.get(2, row) {
            index if regex.is_whole(index) => Ok(regex.find(text).map_err(gave_up)?.map_or("", |found| found.as_str())),
            index => regex.captures(text).map_err(gave_up)?.map_or(Ok(""), |found| group(&found, text, index)),
        })
    }),
    scalar("regexp_extract_all", "string, string, int=1 -> array<string>", |a| {
        matching(a, |regex, text, row| match a.get(2, row) {
            index if regex.is_whole(index) => find_all(regex, text),
            index => all_matches(regex, text)?.iter().map(|found| group(found, text, index)).collect(),
        })
    }),
    template("regexp_count", "string, string", "array_size(regexp_extract_all($0, $1, 0))"),
    template("regexp_substr", "string, string", "nullif(regexp_extract($0, $1, 0), '')"),
    scalar("regexp_instr", "string, string, int=0 -> int", |a| {
        matching(a, |regex, text, _| {
            Ok(regex.find(text).map_err(gave_up)?.map_or(0, |found| text[..found.start()].encode_utf16().count() + 1))
        })
    }),
    scalar("regexp_replace", "string, string, string, const int=1 -> string", |a| {
        let (patterns, mut replaced) = (Patterns::of(a)?, String::new());
        a.build(&mut |row, out| {
            replaced.clear();
            replace(&*patterns.at(row)?, a.get(0, row), a.get(2, row), a.get(3, row), &mut replaced)?;
            replaced.as_str().push_to(out)
        })
    })
    .typed(|call| call.require_positive(3)),
    scalar("split", "string, string, int=-1", split_column)
        .typed(|call| call.returns(DataType::array(DataType::String, false))),
    scalar("str_to_map", "string, string=',', string=':' -> map<string,string>", |a| {
        let mut separator = Latest::NONE;
        matching(a, |pairs, text, row| {
            let separator = separator.try_of(a.get(2, row), |pattern| compile_for(a, pattern))?;
            let entry = |pair| split(separator, pair, 2).map(|parts| (parts[0], parts.get(1).copied()));
            build_map(a.call, &mut split(pairs, text, -1)?.into_iter().map(entry))
        })
    }),
];

/// Only the `regexp_` functions that extract or replace give a bad pattern a condition; the others let Java's error out.
fn compile_for(a: &Args, pattern: &str) -> Result<Rc<Regex>> {
    compile(pattern).map_err(|error| match a.call.name.as_str() {
        "rlike" | "regexp" | "regexp_like" | "split" | "str_to_map" if error.condition.is_some() => {
            let text = error.message.split_once("] ").and_then(|(_, text)| text.rsplit_once(" SQLSTATE"));
            SparkError::new("IllegalArgumentException", text.map_or(pattern, |(text, _)| text))
        }
        _ => error,
    })
}

fn gave_up(error: fancy_regex::Error) -> SparkError {
    SparkError::unsupported(format!("a regular expression that backtracks this much ({error})"))
}

/// Each row's compiled pattern (argument 1), for its text (argument 0).
struct Patterns<'a>(&'a Args<'a>, Option<Rc<Regex>>);

impl<'a> Patterns<'a> {
    fn of(a: &'a Args) -> Result<Self> {
        Ok(Self(a, a.values[1].constant.then(|| compile_for(a, a.get(1, 0))).transpose()?))
    }

    #[inline]
    fn at(&self, row: usize) -> Result<Rc<Regex>> {
        let Self(a, fixed) = self;
        match (a.get::<&[u8]>(0, row), fixed) {
            ([.., b'\n' | b'\r'], _) => compile_for(a, &format!("{FINAL_BREAK}{}", a.get::<&str>(1, row))),
            (_, Some(regex)) => Ok(regex.clone()),
            (_, None) => compile_for(a, a.get(1, row)),
        }
    }
}

fn matching<'a, R: Output>(a: &'a Args, mut f: impl FnMut(&Regex, &'a str, usize) -> Result<R>) -> Result<ArrayRef> {
    let patterns = Patterns::of(a)?;
    a.each(|row| f(&*patterns.at(row)?, a.get(0, row), row))
}

/// Where the search goes on after a match. Unlike Rust, Java allows an empty match right after another match.
fn resume(regex: &Regex, text: &str, found: Range<usize>) -> Result<Option<usize>> {
    if !found.is_empty() {
        return Ok(Some(found.end));
    }
    match text[found.end..].chars().next() {
        Some(next) if next.len_utf16() == 2 && matches_anywhere(regex) => Err(SparkError::unsupported(format!(
            "a pattern that matches between any two characters on text with {next}, which Java would cut in half"
        ))),
        next => Ok(next.map(|next| found.end + next.len_utf8())),
    }
}

fn matches_anywhere(regex: &Regex) -> bool {
    regex.find_from_pos("??", 1).is_ok_and(|found| found.is_some_and(|found| found.range() == (1..1)))
}

/// Goes on for as long as `visit` gives true.
fn each_match(regex: &Regex, text: &str, visit: &mut dyn FnMut(Range<usize>) -> bool) -> Result<()> {
    let mut next = Some(0);
    while let Some(found) = next.map_or(Ok(None), |start| regex.find_from_pos(text, start)).map_err(gave_up)? {
        next = if visit(found.range()) { resume(regex, text, found.range())? } else { None };
    }
    Ok(())
}

pub fn find_all<'a>(regex: &Regex, text: &'a str) -> Result<Vec<&'a str>> {
    let mut matches = Vec::new();
    each_match(regex, text, &mut |found| {
        matches.push(&text[found]);
        true
    })?;
    Ok(matches)
}

fn all_matches<'a>(regex: &Regex, text: &'a str) -> Result<Vec<Captures<'a, str>>> {
    let (mut matches, mut next) = (Vec::new(), Some(0));
    while let Some(found) = next.map_or(Ok(None), |start| regex.captures_from_pos(text, start)).map_err(gave_up)? {
        next = found.get(0).map_or(Ok(None), |whole| resume(regex, text, whole.range()))?;
        matches.push(found);
    }
    Ok(matches)
}

fn group<'a>(found: &Captures<str>, text: &'a str, index: i64) -> Result<&'a str> {
    if !(0..found.len() as i64).contains(&index) {
        let text = format!("The group's index must be between 0 and {}, but it is {index}.", found.len() - 1);
        return Err(errors::runtime("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "22023", text));
    }
    Ok(found.get(index as usize).map_or("", |group| &text[group.range()]))
}

fn replace(regex: &Regex, text: &str, replacement: &str, position: i64, out: &mut String) -> Result<()> {
    let (kept, text) = if position > 1 { text.split_at(offset(text, position as usize - 1)) } else { ("", text) };
    let mut end = 0;
    append(out, kept);
    if position > 1 && text.is_empty() {
        return Ok(());
    }
    if replacement.is_empty() {
        // Empty matches leave no mark here, so it does not matter where Java finds them.
        append(out, &regex.try_replacen(text, 0, "").map_err(gave_up)?);
        return Ok(());
    }
    if !replacement.bytes().any(|byte| byte == b'$' || byte == b'\\') {
        // Finding a match is far quicker than finding its groups.
        each_match(regex, text, &mut |found| {
            append(out, &text[std::mem::replace(&mut end, found.end)..found.start]);
            append(out, replacement);
            true
        })?;
        append(out, &text[end..]);
        return Ok(());
    }
    for found in all_matches(regex, text)? {
        let whole = found.get(0).map_or(0..0, |whole| whole.range());
        out.push_str(&text[end..whole.start]);
        end = whole.end;
        expand(replacement, &found, out).ok_or_else(|| {
            errors::runtime(
                "INVALID_REGEXP_REPLACE",
                "22023",
                format!("The replacement '{replacement}' is invalid. Write \\$ for a dollar sign."),
            )
        })?;
    }
    out.push_str(&text[end..]);
    Ok(())
}

/// `$1` and `${name}` are groups, and a backslash escapes.
fn expand(mut template: &str, found: &Captures<str>, out: &mut String) -> Option<()> {
    while let Some(special) = template.find(['\\', '$']) {
        out.push_str(&template[..special]);
        let rest = &template[special + 1..];
        template = if template[special..].starts_with('\\') {
            let (escaped, rest) = rest.split_at(rest.chars().next()?.len_utf8());
            out.push_str(escaped);
            rest
        } else if let Some((name, rest)) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
            out.push_str(found.name(name).map_or("", |group| group.as_str()));
            rest
        } else {
            let index = |digits| {
                rest.get(..digits)?
                    .parse::<usize>()
                    .ok()
                    .filter(|index| *index < found.len())
                    .map(|index| (index, digits))
            };
            let (index, digits) = index(2).or(index(1))?;
            out.push_str(found.get(index).map_or("", |group| group.as_str()));
            &rest[digits..]
        };
    }
    out.push_str(template);
    Some(())
}

/// Java's `String.split`, but trailing empty parts stay.
pub fn split<'a>(regex: &Regex, text: &'a str, limit: i64) -> Result<Vec<&'a str>> {
    let (mut parts, mut start) = (Vec::new(), 0);
    each_match(regex, text, &mut |found| {
        let has_room = parts.len() as i64 + 1 != limit;
        if has_room && found.end > 0 {
            parts.push(&text[std::mem::replace(&mut start, found.end)..found.start]);
        }
        has_room
    })?;
    parts.push(&text[start..]);
    Ok(parts)
}

fn split_column(a: &Args) -> Result<ArrayRef> {
    let mut regex = Latest::NONE;
    a.build(&mut |row, out| {
        let (text, pattern, limit): (&str, &str, i64) = (a.get(0, row), a.get(1, row), a.get(2, row));
        let mut most = if limit > 0 { limit as usize } else { usize::MAX };
        match *pattern.as_bytes() {
            [] if !text.is_empty() => {
                let starts: Vec<usize> =
                    text.char_indices().map(|(start, _)| start).take(most).chain([text.len()]).collect();
                starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect::<Vec<_>>().push_to(out)
            }
            [b'.' | b'$' | b'|' | b'(' | b')' | b'[' | b'{' | b'^' | b'?' | b'*' | b'+' | b'\\'] | [] | [_, _, ..] => {
                split(regex.try_of(pattern, |pattern| compile_for(a, pattern))?, text, limit).push_to(out)
            }
            [separator] => {
                let (parts, mut start) = (out.child(0), 0);
                for (at, &byte) in text.as_bytes().iter().enumerate() {
                    if byte == separator && most > 1 {
                        parts.string(&text[start..at]);
                        (start, most) = (at + 1, most - 1);
                    }
                }
                parts.string(&text[start..]);
                out.close();
                Ok(())
            }
        }
    })
}
