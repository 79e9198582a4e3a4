//! `parse_url`, which reads a URL as `java.net.URI` does.

use arrow_array::ArrayRef;

use super::regex_dialect::compile;
use super::{Args, Errors, Function, scalar};
use crate::error::Result;
use crate::sql::expr::errors;

pub const FUNCTIONS: &[Function] = &[
    scalar("parse_url", SIGNATURE, parse_url).raises(Errors::Ansi),
    scalar("try_parse_url", SIGNATURE, parse_url).raises(Errors::Never),
];

const SIGNATURE: &str = "string, string, string? -> string?";
/// An authority whose host is not a valid name has neither part.
const SERVER: &str = r"^(?:(?<USERINFO>[^@]*)@)?(?<HOST>[a-zA-Z0-9.-]+|\[[0-9a-fA-F:.]+\])(?::\d*)?$";
const ILLEGAL: &str = r#"[\x00-\x20"<>\\^`{|}]|%[0-9a-fA-F]?(?:[^0-9a-fA-F]|$)"#;

fn parse_url(a: &Args) -> Result<ArrayRef> {
    let (server, illegal) = (compile(SERVER)?, compile(ILLEGAL)?);
    a.each(|row| {
        let (url, part): (&str, &str) = (a.get(0, row), a.get(1, row));
        let (rest, fragment) = cut(url, b'#');
        if fragment.is_some_and(|fragment| fragment.contains('#')) || !matches!(illegal.is_match(url), Ok(false)) {
            return Err(errors::illegal_argument("INVALID_URL", "22P02", format!("The URL is invalid: {url}.")));
        }
        let (protocol, rest) = match cut(rest, b':') {
            (protocol, Some(rest)) if is_protocol(protocol) => (Some(protocol), rest),
            _ => (None, rest),
        };
        let (authority, file) = match rest.strip_prefix("//") {
            Some(rest) => rest.split_at(memchr::memchr2(b'/', b'?', rest.as_bytes()).unwrap_or(rest.len())),
            None => ("", rest),
        };
        let value = match part {
            "PROTOCOL" => protocol,
            "REF" => fragment,
            // After `mailto:` and the like comes no path.
            _ if protocol.is_some() && !rest.starts_with('/') => None,
            "AUTHORITY" => Some(authority).filter(|authority| !authority.is_empty()),
            "HOST" | "USERINFO" => {
                server.captures(authority).ok().flatten().and_then(|found| Some(found.name(part)?.as_str()))
            }
            "FILE" => Some(file),
            "PATH" => Some(cut(file, b'?').0),
            "QUERY" => cut(file, b'?').1,
            _ => None,
        };
        Ok(match a.optional::<&str>(2, row) {
            Some(key) => value
                .filter(|_| part == "QUERY")
                .and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))),
            None => value,
        })
    })
}

/// What is before the first `mark`, and what is after it.
fn cut(text: &str, mark: u8) -> (&str, Option<&str>) {
    memchr::memchr(mark, text.as_bytes()).map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])))
}

fn is_protocol(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'.' | b'-'))
}
