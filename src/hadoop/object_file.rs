//! The values of a pickle file: each is a Java-serialized `byte[][]` of pickled batches.

use bytes::{Buf, BufMut};

use super::io_error;
use super::writable::{take, truncated};
use crate::error::{Result, SparkError};
use crate::python::marshal::{Reader, Token, Writer};

const OUTER: &[u8] = b"\xac\xed\0\x05ur\0\x03[[B\x4b\xfd\x19\x15\x67\x67\xdb\x37\x02\0\0xp";

/// Java describes a class the first time, and refers back to it after that.
fn inner(index: usize) -> &'static [u8] {
    if index == 0 { b"ur\0\x02[B\xac\xf3\x17\xf8\x06\x08\x54\xe0\x02\0\0xp" } else { b"uq\0\x7e\0\x02" }
}

/// Of the `count` pickles that come next.
pub fn serialize(count: usize, reader: &mut Reader) -> Result<Vec<u8>> {
    let mut object = OUTER.to_vec();
    object.put_u32(count as u32);
    for index in 0..count {
        let Token::Bytes(pickle) = reader.token()? else { return Err(SparkError::internal("expected a pickle")) };
        object.put_slice(inner(index));
        object.put_u32(pickle.len() as u32);
        object.put_slice(pickle);
    }
    Ok(object)
}

/// Gives Python the list of pickles in a `BytesWritable`; returns its size as text, for the trace.
pub fn deserialize(value: &[u8], writer: &mut Writer) -> Result<String> {
    let object = value.get(4..).and_then(|object| object.strip_prefix(OUTER));
    let input =
        &mut object.ok_or_else(|| io_error("This is a SequenceFile, but not one that saveAsPickleFile wrote"))?;
    let count = input.try_get_u32().map_err(truncated)? as usize;
    writer.list(count);
    for index in 0..count {
        take(input, inner(index).len() as i64)?;
        let length = input.try_get_i32().map_err(truncated)?;
        writer.bytes(take(input, length.into())?);
    }
    Ok(format!("{} bytes", value.len() - 4))
}
