//! Between text and bytes: character sets, hexadecimal, Base64 and URL encoding.

use std::fmt::Write;

use arrow_array::ArrayRef;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use data_encoding::{BASE32, BASE64, HEXLOWER, HEXUPPER};

use super::{Args, Errors, Function, scalar, shorthand};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Call, Expr, errors};
use crate::sql::files::charset::Charset;
use crate::sql::types::{Physical, append};

pub const FUNCTIONS: &[Function] = &[
    scalar("encode", "string, string -> binary?", |a| {
        a.map2(|text, charset| Charset::named(charset)?.encode_exactly(text).ok_or_else(malformed))
    }),
    scalar("string-decode", "binary, string -> string?", |a| {
        a.map2(|bytes, charset| Charset::named(charset)?.decode_exactly(bytes).ok_or_else(malformed))
    }),
    shorthand("decode", "any, any, any...", decode),
    scalar("hex", "bigint/binary/string -> string", |a| match a.type_of(0).physical() {
        Physical::Long => a.write(|row, out| _ = write!(out, "{:X}", a.get::<i64>(0, row))),
        _ => a.write(|row, out| HEXUPPER.encode_append(a.get(0, row), out)),
    }),
    scalar("unhex", "string -> binary?", |a| a.map1(unhex)).in_plans("unhex({0}, false)"),
    scalar("base64", "binary -> string", |a| a.write(|row, out| base64(a.get(0, row), out))),
    scalar("unbase64", "string -> binary", |a| a.map1(unbase64)).in_plans("unbase64({0}, false)"),
    scalar("to_base32", "binary -> string", |a| a.map1(|bytes| BASE32.encode(bytes))),
    scalar("from_base32", "string -> binary", |a| {
        a.map1(|text| {
            BASE32
                .decode(text)
                .map_err(|error| SparkError::new("IllegalArgumentException", format!("Not Base32: {error}")))
        })
    }),
    scalar("to_binary", "string, const string? -> binary?", to_binary),
    scalar("try_to_binary", "string, const string? -> binary?", to_binary).raises(Errors::Never),
    scalar("url_encode", "string -> string?", |a| a.write(|row, out| url_encode(a.get(0, row), out))),
    scalar("url_decode", "string -> string?", |a| a.map1(url_decode)),
    scalar("try_url_decode", "string -> string?", |a| a.map1(url_decode)).raises(Errors::Never),
    scalar("is_valid_utf8", "string/binary -> boolean?", |a| a.map1(|bytes| str::from_utf8(bytes).is_ok())),
    scalar("make_valid_utf8", UTF8, |a| a.map1(String::from_utf8_lossy)),
    scalar("validate_utf8", UTF8, validate_utf8),
    scalar("try_validate_utf8", UTF8, validate_utf8).raises(Errors::Never),
];

const UTF8: &str = "string/binary -> string?";

fn validate_utf8(a: &Args) -> Result<ArrayRef> {
    a.map1(|bytes| {
        str::from_utf8(bytes).map_err(|error| errors::illegal_argument("INVALID_UTF8_STRING", "22029", error))
    })
}

pub fn hex(bytes: &[u8]) -> String {
    HEXLOWER.encode(bytes)
}

/// An odd first digit is a byte of its own.
pub fn unhex(text: &str) -> Option<Vec<u8>> {
    let byte =
        |pair: &[u8]| pair.iter().try_fold(0, |byte, digit| Some(byte << 4 | (*digit as char).to_digit(16)? as u8));
    text.as_bytes().rchunks(2).rev().map(byte).collect()
}

/// In lines of 76 characters, as in MIME.
fn base64(bytes: &[u8], out: &mut String) {
    for (index, line) in bytes.chunks(57).enumerate() {
        append(out, if index > 0 { "\r\n" } else { "" });
        BASE64.encode_append(line, out);
    }
}

fn unbase64(text: &str) -> Result<Vec<u8>> {
    static LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new()
            .with_decode_allow_trailing_bits(true)
            .with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let digits: Vec<u8> =
        text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'=')).collect();
    let decoded = LENIENT.decode(digits);
    decoded.map_err(|error| SparkError::new("IllegalArgumentException", format!("'{text}' is not Base64: {error}")))
}

fn to_binary(a: &Args) -> Result<ArrayRef> {
    a.each(|row| {
        let (text, format) = (a.get::<&str>(0, row), a.optional::<&str>(1, row).unwrap_or("hex").to_lowercase());
        let bytes = match format.as_str() {
            "hex" => unhex(text),
            "base64" => unbase64(text)
                .ok()
                .filter(|_| text.chars().all(|c| c.is_ascii_alphanumeric() || "+/= \r\n".contains(c))),
            "utf-8" | "utf8" => Some(text.into()),
            _ => None,
        };
        let problem = || format!("The value '{text}' cannot be converted to \"BINARY\" as {format}.");
        bytes.ok_or_else(|| errors::illegal_argument("CONVERSION_INVALID_INPUT", "22018", problem()))
    })
}

fn url_encode(text: &str, out: &mut String) {
    for byte in text.bytes() {
        match byte {
            b' ' => out.push('+'),
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'.' | b'-' | b'*' | b'_' => out.push(byte.into()),
            _ => _ = write!(out, "%{byte:02X}"),
        }
    }
}

fn url_decode(text: &str) -> Result<Vec<u8>> {
    let spaced = text.replace('+', " ");
    let mut pieces = spaced.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let invalid =
            || errors::illegal_argument("CANNOT_DECODE_URL", "22546", format!("The URL cannot be decoded: {text}."));
        bytes.extend(piece.get(..2).and_then(unhex).ok_or_else(invalid)?);
        bytes.extend(piece[2..].bytes());
    }
    Ok(bytes)
}

/// With two arguments it decodes bytes. With more it is a `CASE` in which null matches null.
fn decode(call: &Call) -> Result<Expr> {
    if call.args.len() == 2 {
        return Expr::call("string-decode", call.args.clone(), &call.settings);
    }
    let mut branches = call.args[1..].to_vec();
    for pair in branches.chunks_exact_mut(2) {
        pair[0] = Expr::call("<=>", vec![call.args[0].clone(), pair[0].clone()], &call.settings)?;
    }
    Expr::call("when", branches, &call.settings)
}

fn malformed() -> SparkError {
    errors::runtime("MALFORMED_CHARACTER_CODING", "22000", "The value is not valid in that character set.")
}
