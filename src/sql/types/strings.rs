//! Reading and copying short strings. In wasm a `memcpy` leaves the module, and a `memcmp` goes byte by byte, so either
//! costs more than the rest of most kernels.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, StringArray, UInt32Array};
use arrow_buffer::OffsetBuffer;

/// A string column's two buffers.
#[derive(Clone, Copy)]
pub struct Strings<'a> {
    offsets: &'a [i32],
    bytes: &'a [u8],
}

impl<'a> Strings<'a> {
    pub fn of(array: &'a StringArray) -> Self {
        Self { offsets: array.value_offsets(), bytes: array.value_data() }
    }

    #[inline(always)]
    fn range(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    #[inline(always)]
    pub fn value(&self, row: usize) -> &'a str {
        // SAFETY: a `StringArray` holds UTF-8 between any two of its offsets.
        unsafe { str::from_utf8_unchecked(&self.bytes[self.range(row)]) }
    }

    /// All the values, end to end.
    pub fn joined(&self) -> &'a [u8] {
        &self.bytes[self.offsets[0] as usize..self.offsets[self.offsets.len() - 1] as usize]
    }

    /// Where each value ends in [`Self::joined`].
    pub fn joined_offsets(&self) -> OffsetBuffer<i32> {
        OffsetBuffer::new(self.offsets.iter().map(|offset| offset - self.offsets[0]).collect::<Vec<_>>().into())
    }
}

/// A faster `push_str`.
#[inline(always)]
pub fn append(text: &mut String, part: &str) {
    // SAFETY: a whole `str` is added.
    append_bytes(unsafe { text.as_mut_vec() }, part.as_bytes());
}

/// A faster `write!(text, "{number:0width$}")`, where the sign is not part of the width.
pub fn append_number(text: &mut String, number: i64, width: usize) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(number.unsigned_abs());
    if number < 0 {
        text.push('-');
    }
    (digits.len()..width).for_each(|_| text.push('0'));
    append(text, digits);
}

/// `extend_from_slice`, by two overlapping moves of a fixed size.
#[inline(always)]
pub fn append_bytes(bytes: &mut Vec<u8>, from: &[u8]) {
    let length = bytes.len();
    if from.len() > 32 || bytes.capacity() - length < 32 {
        return bytes.extend_from_slice(from);
    }
    // SAFETY: there is room for 32 bytes, each move stays within `from.len()` on both sides, and the length grows only
    // over what was copied.
    unsafe {
        let to = bytes.as_mut_ptr().add(length);
        macro_rules! both_ends {
            ($word:ty) => {{
                let (source, last) = (from.as_ptr().cast::<$word>(), from.len() - size_of::<$word>());
                to.cast::<$word>().write_unaligned(source.read_unaligned());
                to.add(last).cast::<$word>().write_unaligned(source.byte_add(last).read_unaligned());
            }};
        }
        match from.len() {
            16.. => both_ends!(u128),
            8.. => both_ends!(u64),
            4.. => both_ends!(u32),
            2.. => both_ends!(u16),
            1 => *to = from[0],
            0 => {}
        }
        bytes.set_len(length + from.len());
    }
}

#[inline(always)]
pub fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    let word = |bytes: &[u8], at: usize| bytes[at..].first_chunk().map(|word| u64::from_le_bytes(*word));
    match a.len() {
        length if length != b.len() => false,
        length @ 8.. => {
            let mut at = 0;
            while at + 8 < length && word(a, at) == word(b, at) {
                at += 8;
            }
            at + 8 >= length && word(a, length - 8) == word(b, length - 8)
        }
        4.. => a.first_chunk::<4>() == b.first_chunk() && a.last_chunk::<4>() == b.last_chunk(),
        0 => true,
        length => a[0] == b[0] && a[length / 2] == b[length / 2] && a[length - 1] == b[length - 1],
    }
}

/// Arrow's `take`, for strings and positions without nulls; nothing for others, or for more than an array can hold.
pub fn take_strings(array: &StringArray, rows: &UInt32Array) -> Option<ArrayRef> {
    const CHUNK: usize = 32;
    if array.null_count() + rows.null_count() > 0 {
        return None;
    }
    let (strings, rows) = (Strings::of(array), &rows.values()[..]);
    let (mut starts, mut offsets, mut total) = (vec![0; rows.len()], vec![0; rows.len() + 1], 0_u64);
    for (index, &row) in rows.iter().enumerate() {
        let range = strings.range(row as usize);
        total += (range.end - range.start) as u64;
        (starts[index], offsets[index + 1]) = (range.start, total as i32);
    }
    let total = i32::try_from(total).ok()? as usize;
    let mut bytes = vec![0; total + CHUNK];
    for (index, &start) in starts.iter().enumerate() {
        let (at, length) = (offsets[index] as usize, (offsets[index + 1] - offsets[index]) as usize);
        match (bytes[at..].first_chunk_mut::<CHUNK>(), strings.bytes[start..].first_chunk()) {
            // What goes past this value's end is overwritten by the next ones.
            (Some(to), Some(from)) if length <= CHUNK => *to = *from,
            _ => bytes[at..][..length].copy_from_slice(&strings.bytes[start..][..length]),
        }
    }
    bytes.truncate(total);
    Some(Arc::new(StringArray::new(OffsetBuffer::new(offsets.into()), bytes.into(), None)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_every_length_are_copied_and_compared_whole() {
        let texts: Vec<String> = (0..70).map(|length| ('!'..).take(length).collect()).collect();
        let mut joined = String::with_capacity(1000);
        texts.iter().for_each(|text| append(&mut joined, text));
        assert_eq!(joined, texts.concat());

        let rows = UInt32Array::from_iter_values((0..140).map(|row| row * 37 % 69));
        let array = StringArray::from_iter_values(texts.iter().rev()).slice(1, 69);
        assert_eq!(take_strings(&array, &rows), arrow_select::take::take(&array, &rows, None).ok());

        for text in texts.iter().map(String::as_bytes) {
            assert!(same_bytes(text, text));
            for at in 0..text.len() {
                assert!(!same_bytes(text, &[&text[..at], b" ", &text[at + 1..]].concat()));
            }
        }
    }
}
