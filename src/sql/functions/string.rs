//! Functions of strings. Positions count characters, from 1.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use memchr::memmem::Finder;

use super::{Arg, Args, Errors, Function, Kernel, Listed, Output, scalar, template};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Call, errors};
use crate::sql::types::{Cell, DataType, Physical, Values, append, append_bytes, same_bytes};

pub const FUNCTIONS: &[Function] = &[
    scalar("upper ucase", TEXT, |a| recase(a, b'a', str::to_uppercase)),
    scalar("lower lcase", TEXT, |a| recase(a, b'A', str::to_lowercase)),
    scalar("initcap", TEXT, |a| a.write(|row, out| initcap(a.get(0, row), out))),
    scalar("length len char_length character_length", MEASURE, |a| match a.type_of(0).physical() {
        Physical::String if a.ascii().is_none() => a.map1(|text: &str| text.chars().count()),
        _ => a.map1(<[u8]>::len),
    }),
    scalar("octet_length", MEASURE, |a| a.map1(<[u8]>::len)),
    scalar("bit_length", MEASURE, |a| a.map1(|bytes: &[u8]| bytes.len() * 8)),
    scalar("ascii", "string -> int", |a| a.map1(|text: &str| text.chars().next().map_or(0, |c| c as i64))),
    scalar("chr char", "bigint -> string", |a| {
        a.write(|row, out| out.extend(u64::try_from(a.get::<i64>(0, row)).map(|code| code as u8 as char)))
    }),
    scalar("concat", "any...", concat).typed(type_concat),
    scalar("concat_ws", "string, array<string>/string... -> string", concat_ws).null_with_first(),
    scalar("repeat", "string, int -> string", |a| a.map2(repeat)),
    scalar("space", "int -> string", |a| a.map1(|count| repeat(" ", count))),
    scalar("elt", "int, string, string... -> string?", elt)
        .sees_nulls()
        .raises(Errors::Ansi)
        .in_plans("elt({*}, {ansi})"),
    scalar("substring substr", "string/binary, int, int=2147483647 -> $0", substring),
    template("left", "string/binary, int", "substring($0, 1, $1)"),
    template("right", "string, int", "if($0 IS NULL, NULL, if($1 <= 0, '', substring($0, -$1)))"),
    template(
        "overlay",
        "string/binary, string/binary, int, int=-1",
        "concat(substring($0, 1, $2 - 1), $1, substring($0, $2 + if($3 >= 0, $3, length($1))))",
    ),
    scalar("substring_index", "string, string, int -> string", |a| a.map3(substring_index)),
    scalar("split_part", "string, string, int -> string?", |a| a.map3(split_part)),
    test("contains", |a| a.map2(|text, part| memchr::memmem::find(text, part).is_some())).in_plans("Contains({*})"),
    test("startswith", |a| a.map2(<[u8]>::starts_with)).in_plans("StartsWith({*})"),
    test("endswith", |a| a.map2(<[u8]>::ends_with)).in_plans("EndsWith({*})"),
    scalar("instr", "string, string -> int | string, string, int, int=1 -> int", |a| match a.count() {
        2 => a.map2(|text, part| locate(part, text, 1)),
        _ => a.each(|row| occurrence(a.get(0, row), a.get(1, row), a.get(2, row), a.get(3, row))),
    }),
    scalar("locate position", "string, string, int=1 -> int", |a| {
        a.map3(|part: Option<&str>, text: Option<&str>, start: Option<i64>| match start {
            Some(start) => Some(locate(part?, text?, start)),
            None => Some(0),
        })
    })
    .sees_nulls()
    .nullable(|call| call.args[0].nullable() || call.args[1].nullable()),
    scalar("find_in_set", "string, string -> int", |a| {
        a.map2(|item: &str, list: &str| list.split(',').position(|each| each == item).map_or(0, |index| index + 1))
    }),
    trimmer("trim", |a| trim(a, true, true)),
    trimmer("ltrim", |a| trim(a, true, false)),
    trimmer("rtrim", |a| trim(a, false, true)),
    scalar("trim-of", "string, string -> string", |a| trim(a, true, true))
        .named("TRIM(BOTH {1} FROM {0})")
        .in_plans("trim({0}, {1?})"),
    scalar("ltrim-of", "string, string -> string", |a| trim(a, true, false))
        .named("TRIM(LEADING {1} FROM {0})")
        .in_plans("ltrim({0}, {1?})"),
    scalar("rtrim-of", "string, string -> string", |a| trim(a, false, true))
        .named("TRIM(TRAILING {1} FROM {0})")
        .in_plans("rtrim({0}, {1?})"),
    scalar("btrim", "string, string? -> string", |a| trim(a, true, true)),
    scalar("lpad", PAD, |a| pad(a, true)),
    scalar("rpad", PAD, |a| pad(a, false)),
    scalar("replace", "string, string, string='' -> string", replace),
    scalar("translate", "string, string, string -> string", |a| {
        a.write(|row, out| translate(a.get(0, row), a.get(1, row), a.get(2, row), out))
    }),
    scalar("mask", "string, const string='X', const string='x', const string='n', const string=NULL -> string?", mask)
        .sees_nulls(),
    scalar("quote", "string -> string?", |a| a.map1(|text: &str| format!("'{}'", text.replace('\'', "\\'")))),
];

const TEXT: &str = "string -> string";
const MEASURE: &str = "string/binary -> int";
const PAD: &str = "string, int, string=' ' -> string | binary, int, binary=X'00' -> binary";

const fn test(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "string, string -> boolean | binary, binary -> boolean", kernel)
}

/// With two arguments, the characters to remove come first.
const fn trimmer(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "string, string? -> string", kernel).in_plans("{name}({0}, None)").typed(|call| {
        call.args.reverse();
        if call.args.len() == 2 { call.redirect(&format!("{}-of", call.name)) } else { Ok(()) }
    })
}

/// Changes the case of the 26 letters from `first`, and leaves text outside ASCII to `unicode`.
fn recase(a: &Args, first: u8, unicode: fn(&str) -> String) -> Result<ArrayRef> {
    let Some(strings) = a.ascii() else { return a.map1(unicode) };
    // Eight bytes at once: a sum's top bit tells whether its byte has reached a bound.
    let reaches = |word: u64, bound: u8| word + u64::from_le_bytes([128 - bound; 8]);
    let mut bytes = [strings.joined(), &[0; 7]].concat();
    for chunk in bytes.as_chunks_mut().0 {
        let word = u64::from_le_bytes(*chunk);
        let letters = reaches(word, first) & !reaches(word, first + 26) & u64::from_le_bytes([128; 8]);
        *chunk = (word ^ letters >> 2).to_le_bytes();
    }
    bytes.truncate(strings.joined().len());
    Ok(Arc::new(StringArray::new(strings.joined_offsets(), bytes.into(), a.active.cloned())))
}

fn initcap(text: &str, out: &mut String) {
    for word in text.split_inclusive(' ') {
        if word.is_ascii() {
            out.extend(
                word.chars()
                    .enumerate()
                    .map(|(index, c)| if index == 0 { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() }),
            );
            continue;
        }
        let (lower, first) = (word.to_lowercase(), word.chars().next().unwrap_or_default());
        // Where upper case is several letters, as for ß, title case capitalises only the first.
        let mut upper = first.to_uppercase();
        out.extend(upper.next());
        out.extend(upper.flat_map(char::to_lowercase));
        out.extend(lower.chars().skip(first.to_lowercase().len()));
    }
}

fn type_concat(call: &mut Call) -> Result<()> {
    let all: Vec<usize> = (0..call.args.len()).collect();
    let is = |test: fn(DataType) -> bool| all.iter().any(|index| test(call.type_of(*index)));
    let kind = match () {
        _ if is(|data_type| matches!(data_type, DataType::Array(..))) => "array",
        _ if is(|data_type| data_type != DataType::Binary) || all.is_empty() => "string",
        _ => "binary",
    };
    if kind != "array" || is(|data_type| !data_type.is_nested() && data_type != DataType::Null) {
        all.iter().try_for_each(|index| call.require(*index, if kind == "binary" { kind } else { "string" }))?;
    }
    call.data_type = if all.is_empty() { DataType::String } else { call.unify(&all)? };
    Ok(())
}

fn concat(a: &Args) -> Result<ArrayRef> {
    match a.call.data_type.physical() {
        Physical::String => a.write(|row, out| (0..a.count()).for_each(|index| append(out, a.get(index, row)))),
        Physical::Binary => a.each(|row| a.cells(0, row).flat_map(<&[u8]>::get).copied().collect::<Vec<u8>>()),
        _ => a.each(|row| Listed(a.cells(0, row).flat_map(Cell::items))),
    }
}

fn concat_ws(a: &Args) -> Result<ArrayRef> {
    a.build(&mut |row, out| {
        let Some(separator) = a.get::<Option<&str>>(0, row) else { return None::<&str>.push_to(out) };
        out.write(|out| {
            let mut before = "";
            let mut add = |part: Cell| {
                if let Some(part) = Arg::get(part) {
                    append(out, std::mem::replace(&mut before, separator));
                    append(out, part);
                }
            };
            for index in 1..a.count() {
                let cell = a.cell(index, row);
                if let Values::String(_) = cell.column.values { add(cell) } else { cell.items().for_each(&mut add) }
            }
        });
        Ok(())
    })
}

/// The longest string that one value may be, in bytes, so that a slip cannot exhaust a worker's memory.
pub const MAX_LENGTH: i64 = 1 << 28;

pub fn check_length(length: i64) -> Result<usize> {
    if length > MAX_LENGTH {
        return Err(SparkError::unsupported(format!("a single value of {length} bytes")));
    }
    Ok(length.max(0) as usize)
}

fn replace(a: &Args) -> Result<ArrayRef> {
    let mut finder = Finder::new("");
    a.write(|row, out| {
        let (text, from, to, mut done): (&str, &str, _, _) = (a.get(0, row), a.get(1, row), a.get(2, row), 0);
        if !same_bytes(finder.needle(), from.as_bytes()) {
            finder = Finder::new(from);
        }
        while let Some(found) = finder.find(&text.as_bytes()[done..]).filter(|_| !from.is_empty()) {
            append(out, &text[done..done + found]);
            append(out, to);
            done += found + from.len();
        }
        append(out, &text[done..]);
    })
}

fn repeat(text: &str, times: i64) -> Result<String> {
    check_length(text.len() as i64 * times).map(|_| text.repeat(times.max(0) as usize))
}

fn elt(a: &Args) -> Result<ArrayRef> {
    a.each(|row| match a.get::<Option<i64>>(0, row) {
        None => Ok(None),
        Some(index) if (1..a.count() as i64).contains(&index) => Ok(Some(a.cell(index as usize, row))),
        Some(index) => Err(super::array::bad_index("INVALID_ARRAY_INDEX", index, a.count() - 1)),
    })
}

/// The units that `substring` takes from a value of `size` of them. A negative position counts from the end.
#[inline]
fn span(size: usize, position: i64, length: i64) -> Range<usize> {
    let start = if position < 0 { size as i64 + position } else { (position - 1).max(0) };
    let within = |index: i64| index.max(0).min(size as i64) as usize;
    within(start)..within(start + length.max(0))
}

/// The byte at which a character starts; past the last, the length.
pub fn offset(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(offset, _)| offset)
}

fn substring(a: &Args) -> Result<ArrayRef> {
    if a.call.data_type == DataType::Binary {
        return a.map3(|bytes: &[u8], position, length| &bytes[span(bytes.len(), position, length)]);
    }
    let ascii = a.ascii().is_some();
    a.map3(|text: &str, position, length| {
        if ascii || text.is_ascii() {
            return &text[span(text.len(), position, length)];
        }
        let span = span(text.chars().count(), position, length);
        &text[offset(text, span.start)..offset(text, span.end)]
    })
}

fn substring_index<'a>(text: &'a str, delimiter: &str, count: i64) -> &'a str {
    // Occurrences may overlap.
    let mut found =
        text.char_indices().map(|(offset, _)| offset).filter(|offset| text[*offset..].starts_with(delimiter));
    match count {
        _ if count == 0 || delimiter.is_empty() => "",
        1.. => found.nth(count as usize - 1).map_or(text, |end| &text[..end]),
        _ => found.nth_back((-count - 1) as usize).map_or(text, |start| &text[start + delimiter.len()..]),
    }
}

fn split_part<'a>(text: &'a str, delimiter: &str, number: i64) -> Result<&'a str> {
    let parts: Vec<&str> = if delimiter.is_empty() { vec![text] } else { text.split(delimiter).collect() };
    Ok(super::array::position(number, parts.len())?.map_or("", |index| parts[index]))
}

fn locate(part: &str, text: &str, start: i64) -> usize {
    if start < 1 || part.is_empty() {
        return usize::from(start >= 1);
    }
    let from = offset(text, start as usize - 1);
    text[from..].find(part).map_or(0, |found| text[..from + found].chars().count() + 1)
}

/// Where `part` occurs for the `nth` time, searching on from `start`, or back if that is negative.
fn occurrence(text: &str, part: &str, start: i64, nth: i64) -> Result<usize> {
    let skipped = usize::try_from(nth - 1).map_err(|_| {
        errors::runtime("INVALID_PARAMETER_VALUE.OCCURRENCE", "22023", "The occurrence must be positive.")
    })?;
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let matches = |index: &usize| text[offsets[*index]..].starts_with(part);
    let found = match start {
        _ if part.is_empty() => Some(0),
        0 => None,
        1.. => (start as usize - 1..offsets.len()).filter(matches).nth(skipped),
        _ => (0..(offsets.len() + 1).saturating_sub(start.unsigned_abs() as usize)).filter(matches).nth_back(skipped),
    };
    Ok(found.map_or(0, |index| index + 1))
}

fn trim(a: &Args, start: bool, end: bool) -> Result<ArrayRef> {
    a.each(|row| {
        let (text, characters): (&str, Option<&str>) = (a.get(0, row), a.optional(1, row));
        if characters.is_none() && text.as_bytes().first() != Some(&b' ') && text.as_bytes().last() != Some(&b' ') {
            return text;
        }
        let unwanted = |c: char| characters.map_or(c == ' ', |characters| characters.contains(c));
        let text = if start { text.trim_start_matches(unwanted) } else { text };
        if end { text.trim_end_matches(unwanted) } else { text }
    })
}

fn pad(a: &Args, left: bool) -> Result<ArrayRef> {
    let (is_text, mut padded) = (a.call.data_type == DataType::String, Vec::with_capacity(256));
    // How many units a value has, and the bytes of its first few.
    let size = |cell| if is_text { <&str>::get(cell).chars().count() } else { <&[u8]>::get(cell).len() };
    let head = |cell, units: usize| {
        &<&[u8]>::get(cell)[..if is_text { offset(Arg::get(cell), units) } else { units.min(size(cell)) }]
    };
    a.build(&mut |row, out| {
        let (value, length, fill) = (a.cell(0, row), check_length(a.get(1, row))?, a.cell(2, row));
        let (missing, period) = (length.saturating_sub(size(value)), size(fill).max(1));
        let kept = if missing > 0 { Arg::get(value) } else { head(value, length) };
        padded.clear();
        append_bytes(&mut padded, if left { &[] } else { kept });
        (0..missing / period).for_each(|_| append_bytes(&mut padded, Arg::get(fill)));
        append_bytes(&mut padded, head(fill, missing % period));
        append_bytes(&mut padded, if left { kept } else { &[] });
        padded.as_slice().push_to(out)
    })
}

fn translate(text: &str, from: &str, to: &str, out: &mut String) {
    out.extend(
        text.chars()
            .filter_map(|c| from.chars().position(|each| each == c).map_or(Some(c), |index| to.chars().nth(index))),
    );
}

fn mask(a: &Args) -> Result<ArrayRef> {
    let mut marks = [None; 4];
    for (index, mark) in marks.iter_mut().enumerate() {
        let wrong = |_| errors::mismatch("INPUT_SIZE_NOT_ONE", &a.call.sql(), "Each mask must be one character.");
        *mark = a.get::<Option<&str>>(index + 1, 0).map(str::parse::<char>).transpose().map_err(wrong)?;
    }
    let class = |c: char| match c {
        _ if c.is_uppercase() => 0,
        _ if c.is_lowercase() => 1,
        _ if c.is_numeric() => 2,
        _ => 3,
    };
    a.build(&mut |row, out| {
        let Some(text) = a.get::<Option<&str>>(0, row) else { return None::<&str>.push_to(out) };
        out.write(|out| out.extend(text.chars().map(|c| marks[class(c)].unwrap_or(c))));
        Ok(())
    })
}
