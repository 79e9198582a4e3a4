//! Compiles Java's regular expressions, by way of those of `fancy_regex`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::rc::Rc;

use fancy_regex::Expr;

use crate::error::{Result, SparkError};
use crate::sql::expr::errors;

/// Java's `$` also matches before a final line break. That takes the slower engine, so a pattern asks for it with this
/// comment, for the texts that end in one.
pub const FINAL_BREAK: &str = "(?#final break)";

const CACHE_LIMIT: usize = 64;

thread_local! {
    static COMPILED: RefCell<HashMap<String, Rc<Regex>>> = RefCell::default();
}

pub struct Regex {
    compiled: fancy_regex::Regex,
    /// Whether its first group is all of it, as in `(\d+)`.
    enclosed: bool,
}

impl Regex {
    fn new(pattern: &str) -> fancy_regex::Result<Self> {
        let enclosed = matches!(Expr::parse_tree(pattern)?.expr, Expr::Group(_));
        Ok(Self { compiled: fancy_regex::Regex::new(pattern)?, enclosed })
    }

    /// Whether this group is the whole match, which is far quicker to find than groups are.
    pub fn is_whole(&self, group: i64) -> bool {
        group == 0 || group == 1 && self.enclosed
    }
}

impl Deref for Regex {
    type Target = fancy_regex::Regex;

    fn deref(&self) -> &Self::Target {
        &self.compiled
    }
}

pub fn compile(pattern: &str) -> Result<Rc<Regex>> {
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(regex) = compiled.get(pattern) {
            return Ok(regex.clone());
        }
        if has_flag(pattern, 'U') {
            return Err(SparkError::unsupported("the flag (?U) in a regular expression"));
        }
        let regex = Rc::new(Regex::new(&from_java(pattern)).map_err(|error| {
            errors::runtime(
                "INVALID_PARAMETER_VALUE.PATTERN",
                "22023",
                format!("The regular expression '{pattern}' is invalid: {error}."),
            )
        })?);
        if compiled.len() >= CACHE_LIMIT {
            compiled.clear();
        }
        compiled.insert(pattern.into(), regex.clone());
        Ok(regex)
    })
}

/// Rewrites what the two dialects read differently. Above all, Java's classes are ASCII and Rust's are Unicode.
fn from_java(pattern: &str) -> String {
    let (mut out, mut depth, mut rest) = (String::new(), 0, pattern);

    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => rest = escape(rest, &mut out),
            '[' => {
                depth += 1;
                out.push(c);
            }
            ']' if depth > 0 && !out.ends_with('[') && !out.ends_with("[^") => {
                depth -= 1;
                out.push(c);
            }
            ']' => out.push_str(r"\x5D"),
            // Java has no `[:alpha:]`, and no `~~` or `--` between sets.
            ':' | '~' if depth > 0 => out.push_str(&literal(c)),
            '-' if depth > 0 && (out.ends_with("]]") || out.ends_with("--")) => out.push_str(&literal(c)),
            '$' if depth == 0 && pattern.starts_with(FINAL_BREAK) && !has_flag(pattern, 'm') => {
                out.push_str(r"(?=(?:\r\n|[\r\n])?\z)")
            }
            '.' if depth == 0 && !has_flag(pattern, 's') => out.push_str(r"[^\n\r\x{85}\x{2028}\x{2029}]"),
            _ => out.push(c),
        }
    }
    out
}

fn has_flag(pattern: &str, flag: char) -> bool {
    pattern.split("(?").skip(1).any(|group| group.chars().take_while(char::is_ascii_alphabetic).any(|c| c == flag))
}

fn literal(c: char) -> String {
    format!("\\x{{{:X}}}", c as u32)
}

/// Translates the escape that `rest` starts with, and gives what follows it.
fn escape<'a>(rest: &'a str, out: &mut String) -> &'a str {
    const POSIX: &str = "Lower Upper ASCII Alpha Digit Alnum Punct Graph Print Blank Cntrl XDigit Space";
    let mut chars = rest.chars();
    let (c, after) = (chars.next().unwrap_or('\0'), chars.as_str());
    let class = |name: &str| format!("[[:{}{name}:]]", if c.is_uppercase() { "^" } else { "" });
    let braced = after.strip_prefix('{').and_then(|after| after.split_once('}'));
    let (text, after) = match (c, braced) {
        ('d' | 'D', _) => (class("digit"), after),
        ('w' | 'W', _) => (class("word"), after),
        ('s' | 'S', _) => (class("space"), after),
        ('h', _) => (r"[\t\p{Zs}]".into(), after),
        ('p' | 'P', Some((name, after))) if POSIX.split(' ').any(|posix| posix == name) => {
            (class(&name.to_lowercase()), after)
        }
        ('Q', _) => {
            let (quoted, after) = after.split_once("\\E").unwrap_or((after, ""));
            (quoted.chars().map(literal).collect(), after)
        }
        ('\0', _) => ("\\".into(), after),
        _ if c.is_ascii_alphanumeric() => (format!("\\{c}"), after),
        _ => (literal(c), after),
    };
    out.push_str(&text);
    after
}
