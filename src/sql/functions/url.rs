//! `parse_url`, which reads a URL as `java.net.URI` does.

use arrow_array::ArrayRef;

use super::regex::compile;
use super::{Args, Errors, Function, scalar};
use crate::error::Result;
use crate::sql::expr::errors;

pub const FUNCTIONS: &[Function] = &[
    scalar("parse_url", SIGNATURE, parse_url).raises(Errors::Ansi),
    scalar("try_parse_url", SIGNATURE, parse_url).raises(Errors::Never),
];

const SIGNATURE: &str = "string, string, string? -> string?";
/// Each group is named after the part that it is. None looks ahead, which would need a far slower matcher.
const PARTS: &str = concat!(
    r"^(?:(?<PROTOCOL>[a-zA-Z][a-zA-Z0-9+.-]*):)?(?://(?<AUTHORITY>[^/?#]+)?)?",
    r"(?<FILE>(?<PATH>[^?#]*)(?:\?(?<QUERY>[^#]*))?)(?:#(?<REF>[^#]*))?$"
);
/// An authority whose host is not a valid name has neither part.
const SERVER: &str = r"^(?:(?<USERINFO>[^@]*)@)?(?<HOST>[a-zA-Z0-9.-]+|\[[0-9a-fA-F:.]+\])(?::\d*)?$";
const ILLEGAL: &str = r#"[\x00-\x20"<>\\^`{|}]|%[0-9a-fA-F]?(?:[^0-9a-fA-F]|$)"#;

fn parse_url(a: &Args) -> Result<ArrayRef> {
    let (parts, server, illegal) = (compile(PARTS)?, compile(SERVER)?, compile(ILLEGAL)?);
    a.each(|row| {
        let (url, part): (&str, &str) = (a.get(0, row), a.get(1, row));
        let found = parts.captures(url).ok().flatten().filter(|_| matches!(illegal.is_match(url), Ok(false)));
        let found = found
            .ok_or_else(|| errors::illegal_argument("INVALID_URL", "22P02", format!("The URL is invalid: {url}.")))?;
        let text = |name| found.name(name).map(|group| &url[group.range()]);
        // After `mailto:` and the like comes no path.
        let opaque = text("PROTOCOL").is_some_and(|protocol| !url[protocol.len() + 1..].starts_with('/'));
        let of_server = |authority| Some(server.captures::<str>(authority).ok()??.name(part)?.as_str());
        let value =
            if matches!(part, "HOST" | "USERINFO") { text("AUTHORITY").and_then(of_server) } else { text(part) };
        let value = value.filter(|_| !opaque || matches!(part, "PROTOCOL" | "REF"));
        Ok(match a.optional::<&str>(2, row) {
            Some(key) => value
                .filter(|_| part == "QUERY")
                .and_then(|query| query.split('&').find_map(|pair| pair.strip_prefix(key)?.strip_prefix('='))),
            None => value,
        })
    })
}
