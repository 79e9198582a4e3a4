//! JSON text as a tree. Spark reads more than strict JSON (single quotes, NaN), and needs each number's own digits,
//! which rules out `serde_json`.

use std::borrow::Cow;
use std::fmt::Write;

use crate::sql::types::{append, java_double};

const MAX_DEPTH: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Json<'a> {
    Null,
    Boolean(bool),
    Number(&'a str),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

#[derive(Clone, Copy)]
pub struct Leniency {
    pub single_quotes: bool,
    pub unquoted_names: bool,
    pub leading_zeros: bool,
    pub control_characters: bool,
    pub non_numbers: bool,
    pub comments: bool,
    pub any_escape: bool,
}

impl Default for Leniency {
    fn default() -> Self {
        Self {
            single_quotes: true,
            unquoted_names: false,
            leading_zeros: false,
            control_characters: false,
            non_numbers: true,
            comments: false,
            any_escape: false,
        }
    }
}

impl<'a> Json<'a> {
    /// The first value in the text, and what follows it.
    pub fn parse(text: &'a str, leniency: Leniency) -> Option<(Self, &'a str)> {
        let mut parser = Parser { rest: text, leniency };
        Some((parser.value(0)?, parser.rest))
    }

    /// The last field of this name.
    pub fn field(&self, name: &str) -> Option<&Json<'a>> {
        let Self::Object(fields) = self else { return None };
        fields.iter().rfind(|field| field.0 == name).map(|field| &field.1)
    }

    /// A string's contents, or any other value as JSON.
    pub fn text(&self) -> String {
        if let Self::String(text) = self {
            return text.to_string();
        }
        let mut out = String::new();
        self.write(&mut out);
        out
    }

    pub fn write(&self, out: &mut String) {
        match self {
            Self::Null => out.push_str("null"),
            Self::Boolean(value) => _ = write!(out, "{value}"),
            Self::Number(digits) => match digits.parse() {
                Ok(value) if !is_integer(digits) => java_double(value, out),
                _ => out.push_str(digits),
            },
            Self::String(text) => write_string(text, out),
            Self::Array(items) => write_all(['[', ']'], items.iter(), out, Self::write),
            Self::Object(fields) => write_all(['{', '}'], fields.iter(), out, |(name, value), out| {
                write_name(name, out);
                value.write(out);
            }),
        }
    }
}

pub fn is_integer(number: &str) -> bool {
    number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
}

pub fn write_all<T>(
    [open, close]: [char; 2],
    items: impl Iterator<Item = T>,
    out: &mut String,
    write: impl Fn(T, &mut String),
) {
    out.push(open);
    for (index, item) in items.enumerate() {
        if index > 0 {
            out.push(',');
        }
        write(item, out);
    }
    out.push(close);
}

pub fn write_name(name: &str, out: &mut String) {
    write_string(name, out);
    out.push(':');
}

const ESCAPES: [(char, char); 7] =
    [('"', '"'), ('\\', '\\'), ('\n', 'n'), ('\r', 'r'), ('\t', 't'), ('\x08', 'b'), ('\x0c', 'f')];

/// How far it is to a quote, a backslash or a control character.
#[inline(always)]
fn plain_length(text: &str, quote: u8) -> usize {
    let mut length = 0;
    while text.as_bytes().get(length).is_some_and(|&byte| byte >= b' ' && byte != quote && byte != b'\\') {
        length += 1;
    }
    length
}

pub fn write_string(text: &str, out: &mut String) {
    let (plain, rest) = text.split_at(plain_length(text, b'"'));
    out.push('"');
    append(out, plain);
    for c in rest.chars() {
        match ESCAPES.iter().find(|escape| escape.0 == c) {
            Some((_, letter)) => out.extend(['\\', *letter]),
            None if c < ' ' => _ = write!(out, "\\u{:04X}", c as u32),
            None => out.push(c),
        }
    }
    out.push('"');
}

#[inline(always)]
fn after_digits(mut bytes: &[u8]) -> &[u8] {
    while let [b'0'..=b'9', rest @ ..] = bytes {
        bytes = rest;
    }
    bytes
}

struct Parser<'a> {
    rest: &'a str,
    leniency: Leniency,
}

impl<'a> Parser<'a> {
    /// `c` is ASCII.
    #[inline(always)]
    fn eat(&mut self, c: char) -> bool {
        if let [b' ' | b'\t' | b'\n' | b'\r' | b'/', ..] = self.rest.as_bytes() {
            self.skip_blanks();
        }
        let found = self.rest.as_bytes().first() == Some(&(c as u8));
        if found {
            self.rest = &self.rest[1..];
        }
        found
    }

    fn skip_blanks(&mut self) {
        let blanks = self.rest.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r')).count();
        self.rest = &self.rest[blanks..];
        let ends = |rest: &str| [("/*", "*/"), ("//", "\n")].into_iter().find(|marks| rest.starts_with(marks.0));
        while self.leniency.comments
            && let Some((_, end)) = ends(self.rest)
        {
            self.rest = self.rest[2..].split_once(end).map_or("", |(_, rest)| rest.trim_ascii_start());
        }
    }

    fn value(&mut self, depth: usize) -> Option<Json<'a>> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat('[') {
            self.items(']', |parser| parser.value(depth + 1)).map(Json::Array)
        } else if self.eat('{') {
            self.items('}', |parser| Some((parser.name()?, parser.value(depth + 1)?))).map(Json::Object)
        } else if let Some(quote) = self.quote() {
            self.string(quote).map(Json::String)
        } else {
            match self.word() {
                "null" => Some(Json::Null),
                word @ ("true" | "false") => Some(Json::Boolean(word == "true")),
                word => self.is_number(word).then_some(Json::Number(word)),
            }
        }
    }

    fn items<T>(&mut self, close: char, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            (items.is_empty() || self.eat(',')).then_some(())?;
            items.push(item(self)?);
        }
        Some(items)
    }

    fn name(&mut self) -> Option<Cow<'a, str>> {
        let name = match self.quote() {
            Some(quote) => self.string(quote)?,
            None => Some(self.word()).filter(|word| self.leniency.unquoted_names && !word.is_empty())?.into(),
        };
        self.eat(':').then_some(name)
    }

    fn quote(&mut self) -> Option<char> {
        if self.eat('"') { Some('"') } else { (self.leniency.single_quotes && self.eat('\'')).then_some('\'') }
    }

    fn word(&mut self) -> &'a str {
        let mut end = 0;
        while let Some(b'0'..=b'9' | b'.') = self.rest.as_bytes().get(end) {
            end += 1;
        }
        if !matches!(self.rest.as_bytes().get(end), Some(b',' | b'}' | b']')) {
            let ends = |c: char| !c.is_alphanumeric() && !matches!(c, '+' | '-' | '.' | '_' | '$');
            end = self.rest.find(ends).unwrap_or(self.rest.len());
        }
        let word;
        (word, self.rest) = self.rest.split_at(end);
        word
    }

    fn is_number(&self, word: &str) -> bool {
        match word.strip_prefix('-').unwrap_or(word).as_bytes() {
            b"NaN" | b"Infinity" | b"+Infinity" | b"INF" | b"+INF" => self.leniency.non_numbers,
            [b'0', b'0'..=b'9', ..] if !self.leniency.leading_zeros => false,
            digits @ [b'0'..=b'9', ..] => match after_digits(digits) {
                [] => true,
                [.., b'.'] => false,
                [b'.', fraction @ ..] if after_digits(fraction).is_empty() => true,
                _ => word.parse::<f64>().is_ok(),
            },
            _ => false,
        }
    }

    /// Borrows the text unless it has escapes.
    fn string(&mut self, quote: char) -> Option<Cow<'a, str>> {
        let (plain, rest) = self.rest.split_at(plain_length(self.rest, quote as u8));
        if rest.as_bytes().first() == Some(&(quote as u8)) {
            self.rest = &rest[1..];
            return Some(plain.into());
        }
        self.escaped_string(quote).map(Cow::Owned)
    }

    #[inline(never)]
    fn escaped_string(&mut self, quote: char) -> Option<String> {
        let mut text = String::new();
        loop {
            let (plain, rest) = self.rest.split_at(memchr::memchr2(quote as u8, b'\\', self.rest.as_bytes())?);
            (self.leniency.control_characters || plain.bytes().all(|byte| byte >= b' ')).then_some(())?;
            text += plain;
            self.rest = &rest[1..];
            if rest.as_bytes()[0] != b'\\' {
                return Some(text);
            }
            let mut units = Vec::new();
            self.rest = rest;
            while let Some(digits) = self.rest.strip_prefix("\\u") {
                units.push(u16::from_str_radix(digits.get(..4)?, 16).ok()?);
                self.rest = &digits[4..];
            }
            if units.is_empty() {
                let letter = rest[1..].chars().next()?;
                let escape = ESCAPES.iter().chain(&[('/', '/'), ('\'', '\'')]).find(|escape| escape.1 == letter);
                text.push(escape.map(|escape| escape.0).or(self.leniency.any_escape.then_some(letter))?);
                self.rest = &rest[1 + letter.len_utf8()..];
            }
            text.push_str(&String::from_utf16_lossy(&units));
        }
    }
}
