//! Between text and bytes: character sets, hexadecimal, Base64 and URL encoding.

use arrow_array::ArrayRef;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use data_encoding::{BASE32, HEXLOWER};

use super::{Args, Errors, Function, scalar, shorthand};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Call, Expr, errors};
use crate::sql::files::charset::Charset;
use crate::sql::types::Physical;

pub const FUNCTIONS: &[Function] = &[
    scalar("encode", "string, string -> binary?", |a| {
        a.map2(|text, charset| Charset::named(charset)?.encode_exactly(text).ok_or_else(malformed))
    }),
    scalar("string-decode", "binary, string -> string?", |a| {
        a.map2(|bytes, charset| Charset::named(charset)?.decode_exactly(bytes).ok_or_else(malformed))
    }),
    shorthand("decode", "any, any, any...", decode),
    scalar("hex", "bigint/binary/string -> string", |a| match a.type_of(0).physical() {
        Physical::Long => a.map1(|value: i64| format!("{value:X}")),
        _ => a.map1(|bytes| hex(bytes).to_uppercase()),
    }),
    scalar("unhex", "string -> binary?", |a| a.map1(unhex)).in_plans("unhex({0}, false)"),
    scalar("base64", "binary -> string", |a| a.map1(base64)),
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
    scalar("url_encode", "string -> string?", |a| a.map1(url_encode)),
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
fn base64(bytes: &[u8]) -> String {
    bytes.chunks(57).map(|line| STANDARD.encode(line)).collect::<Vec<_>>().join("\r\n")
}

fn unbase64(text: &str) -> Result<Vec<u8>> {
    let config = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let digits: Vec<u8> = text.bytes().filter(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(byte)).collect();
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(digits);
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

fn url_encode(text: &str) -> String {
    let encode = |byte: u8| match byte {
        b' ' => "+".into(),
        _ if byte.is_ascii_alphanumeric() || b".-*_".contains(&byte) => (byte as char).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(encode).collect()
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
