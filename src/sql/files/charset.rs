//! The seven encodings that Spark allows, as Java reads and writes them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::sql::expr::errors::illegal_argument;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Charset {
    Utf8,
    Latin1,
    Ascii,
    /// Big-endian, unless a byte order mark says otherwise; so is `Utf32`.
    Utf16,
    Utf16Be,
    Utf16Le,
    Utf32,
}

use Charset::*;

const NAMES: [(&str, Charset); 7] = [
    ("iso-8859-1", Latin1),
    ("us-ascii", Ascii),
    ("utf-16", Utf16),
    ("utf-16be", Utf16Be),
    ("utf-16le", Utf16Le),
    ("utf-32", Utf32),
    ("utf-8", Utf8),
];

impl Charset {
    pub fn named(name: &str) -> Result<Self> {
        let found = NAMES.iter().find(|known| known.0.eq_ignore_ascii_case(name));
        found.map(|known| known.1).ok_or_else(|| {
            let names = NAMES.map(|known| known.0).join(", ");
            let text = format!("The encoding '{name}' is not valid. Spark expects one of {names}.");
            illegal_argument("INVALID_PARAMETER_VALUE.CHARSET", "22023", text)
        })
    }

    pub fn name(self) -> String {
        NAMES.iter().filter(|known| known.1 == self).map(|known| known.0.to_uppercase()).collect()
    }

    /// What a byte order mark gives away, or else a first character that is ASCII.
    pub fn detect(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, _, ..] => Utf32,
            [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => Utf16,
            [0, _, ..] => Utf16Be,
            [_, 0, ..] => Utf16Le,
            _ => Utf8,
        }
    }

    /// Whatever is not valid becomes U+FFFD.
    #[inline(always)]
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match (self, str::from_utf8(bytes)) {
            (Utf8, Ok(text)) => Cow::Borrowed(text),
            _ => Cow::Owned(self.convert(bytes, char::REPLACEMENT_CHARACTER)),
        }
    }

    /// Nothing, if any of it is not valid.
    pub fn decode_exactly(self, bytes: &[u8]) -> Option<String> {
        if self == Utf8 {
            return String::from_utf8(bytes.into()).ok();
        }
        // A question mark that the bytes themselves hold is there with any other stand-in too.
        Some(self.convert(bytes, '?')).filter(|text| !text.contains('?') || *text == self.convert(bytes, '!'))
    }

    fn convert(self, bytes: &[u8], invalid: char) -> String {
        let width = match self {
            Utf8 => return String::from_utf8_lossy(bytes).into(),
            Latin1 => return bytes.iter().map(|&byte| char::from(byte)).collect(),
            Ascii => return bytes.iter().map(|&byte| if byte < 128 { byte.into() } else { invalid }).collect(),
            Utf32 => 4,
            _ => 2,
        };
        let marked = matches!(self, Utf16 | Utf32);
        let little = self == Utf16Le || marked && bytes.starts_with(&[0xff, 0xfe]);
        let shift = |unit: u32, byte: &u8| unit << 8 | u32::from(*byte);
        let unit = |it: &[u8]| if little { it.iter().rfold(0, shift) } else { it.iter().fold(0, shift) };
        let mut units = bytes.chunks_exact(width).map(unit).peekable();
        units.next_if(|&first| marked && first == 0xfeff);
        let mut text: String = match self {
            Utf32 => units.map(|unit| char::from_u32(unit).unwrap_or(invalid)).collect(),
            _ => char::decode_utf16(units.map(|unit| unit as u16)).map(|it| it.unwrap_or(invalid)).collect(),
        };
        text.extend((!bytes.len().is_multiple_of(width)).then_some(invalid));
        text
    }

    /// Nothing, if the encoding lacks one of the characters.
    pub fn encode_exactly(self, text: &str) -> Option<Vec<u8>> {
        let fits = match self {
            Latin1 => text.chars().all(|it| it <= '\u{ff}'),
            Ascii => text.is_ascii(),
            _ => true,
        };
        fits.then(|| self.encode(text.into()))
    }

    /// A character that the encoding lacks becomes a question mark.
    pub fn encode(self, text: String) -> Vec<u8> {
        let below = |limit: char| text.chars().map(|it| if it <= limit { it as u8 } else { b'?' }).collect();
        match self {
            Utf8 => text.into_bytes(),
            Latin1 => below('\u{ff}'),
            Ascii => below('\u{7f}'),
            Utf16 if !text.is_empty() => Utf16Be.encode(format!("\u{feff}{text}")),
            Utf16 | Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Utf32 => text.chars().flat_map(|it| u32::from(it).to_be_bytes()).collect(),
        }
    }
}
