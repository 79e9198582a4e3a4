//! Hadoop's `Writable` encodings of single values, and their Python counterparts.

use bytes::{Buf, BufMut};

use super::{io_error, object_file};
use crate::error::{Result, SparkError};
use crate::python::marshal::{self, Token, Writer};
use crate::rdd::Batch;

pub const PACKAGE: &str = "org.apache.hadoop.io.";

pub fn truncated<E>(_: E) -> SparkError {
    SparkError::new("java.io.EOFException", "The SequenceFile ends in the middle of a record.")
}

pub fn take<'a>(input: &mut &'a [u8], length: i64) -> Result<&'a [u8]> {
    usize::try_from(length).ok().and_then(|length| input.split_off(..length)).ok_or(()).map_err(truncated)
}

/// One byte for small numbers; otherwise a byte for sign and size, then the magnitude.
pub fn read_vlong(input: &mut &[u8]) -> Result<i64> {
    let first = i64::from(input.try_get_i8().map_err(truncated)?);
    let (size, flip) = match first {
        -112.. => return Ok(first),
        -120.. => (-112 - first, 0),
        _ => (-120 - first, -1),
    };
    Ok(input.try_get_uint(size as usize).map_err(truncated)? as i64 ^ flip)
}

pub fn write_length(length: usize, output: &mut Vec<u8>) {
    if length <= 127 {
        return output.put_u8(length as u8);
    }
    let size = (usize::BITS - length.leading_zeros()).div_ceil(8);
    output.put_i8(-112 - size as i8);
    output.put_uint(length as u64, size as usize);
}

/// Bytes after their length, which is how `Text` is written.
pub fn read_sized<'a>(input: &mut &'a [u8]) -> Result<&'a [u8]> {
    read_vlong(input).and_then(|length| take(input, length))
}

pub fn write_sized(bytes: &[u8], output: &mut Vec<u8>) {
    write_length(bytes.len(), output);
    output.put_slice(bytes);
}

/// Writes the Python value that comes next, where a list stands for a dict's items, and a tuple for a pickle file's
/// pickles. Returns the class that PySpark chooses for it, without its package.
fn encode(reader: &mut marshal::Reader, output: &mut Vec<u8>) -> Result<&'static str> {
    let mut fixed = |bytes: &[u8], class| {
        output.put_slice(bytes);
        class
    };
    let counted = |bytes: &[u8]| [&(bytes.len() as u32).to_be_bytes(), bytes].concat();
    Ok(match reader.token()? {
        Token::None => "NullWritable",
        Token::Bool(value) => fixed(&[value.into()], "BooleanWritable"),
        Token::Int(value) => match i32::try_from(value) {
            Ok(small) => fixed(&small.to_be_bytes(), "IntWritable"),
            Err(_) => fixed(&value.to_be_bytes(), "LongWritable"),
        },
        Token::Float(value) => fixed(&value.to_be_bytes(), "DoubleWritable"),
        Token::Bytes(bytes) => fixed(&counted(bytes), "BytesWritable"),
        Token::Tuple(count) => fixed(&counted(&object_file::serialize(count, reader)?), "BytesWritable"),
        Token::List(entries) => encode_map(entries, reader, output)?,
        Token::Str(text) => {
            write_sized(text, output);
            "Text"
        }
        _ => {
            return Err(SparkError::unsupported(
                "SequenceFile keys and values other than numbers, strings, bytes, booleans, dicts and None",
            ));
        }
    })
}

/// Gives Python the value; returns it as text, for the trace.
pub fn decode(class: &str, input: &mut &[u8], writer: &mut Writer) -> Result<String> {
    let mut int = |value: i64| {
        writer.int(value.into());
        Ok(value.to_string())
    };
    let float = match class.strip_prefix(PACKAGE).unwrap_or_default() {
        "IntWritable" => return int(input.try_get_i32().map_err(truncated)?.into()),
        "LongWritable" => return int(input.try_get_i64().map_err(truncated)?),
        "FloatWritable" => input.try_get_f32().map_err(truncated)?.into(),
        "DoubleWritable" => input.try_get_f64().map_err(truncated)?,
        "MapWritable" => return decode_map(input, writer),
        "NullWritable" => {
            writer.none();
            return Ok("None".into());
        }
        "BooleanWritable" => {
            let value = input.try_get_u8().map_err(truncated)? != 0;
            writer.bool(value);
            return Ok(if value { "True" } else { "False" }.into());
        }
        "Text" => {
            let text = String::from_utf8_lossy(read_sized(input)?);
            writer.str(&text);
            return Ok(text.into());
        }
        "BytesWritable" => {
            let length = input.try_get_i32().map_err(truncated)?;
            writer.bytes(take(input, length.into())?);
            return Ok(format!("{length} bytes"));
        }
        _ => return Err(SparkError::unsupported(format!("reading {class} from a SequenceFile"))),
    };
    writer.float(float);
    Ok(format!("{float:?}"))
}

/// The classes that a `MapWritable` knows by number; it lists any others first.
const MAP_CLASSES: [(i8, &str); 8] = [
    (-126, "BooleanWritable"),
    (-125, "BytesWritable"),
    (-124, "FloatWritable"),
    (-123, "IntWritable"),
    (-122, "LongWritable"),
    (-121, "MapWritable"),
    (-119, "NullWritable"),
    (-116, "Text"),
];

fn encode_map(entries: usize, reader: &mut marshal::Reader, output: &mut Vec<u8>) -> Result<&'static str> {
    let (mut body, mut listed) = (Vec::new(), None);
    for _ in 0..entries {
        for _ in 0..reader.sequence()? {
            let mut item = Vec::new();
            let class = encode(reader, &mut item)?;
            // Of the classes that Python's values get, only that of floats has no number.
            let known = MAP_CLASSES.iter().find(|(_, known)| *known == class);
            listed = listed.or(known.is_none().then_some(class));
            body.put_i8(known.map_or(1, |(id, _)| *id));
            body.append(&mut item);
        }
    }
    output.put_u8(listed.is_some().into());
    if let Some(class) = listed {
        output.put_i8(1);
        output.put_u16((PACKAGE.len() + class.len()) as u16);
        output.extend(PACKAGE.bytes().chain(class.bytes()));
    }
    output.put_i32(entries as i32);
    output.append(&mut body);
    Ok("MapWritable")
}

fn decode_map(input: &mut &[u8], writer: &mut Writer) -> Result<String> {
    let mut classes = Vec::from(MAP_CLASSES.map(|(id, class)| (id, format!("{PACKAGE}{class}"))));
    for _ in 0..input.try_get_i8().map_err(truncated)? {
        let (id, length) = (input.try_get_i8().map_err(truncated)?, input.try_get_u16().map_err(truncated)?);
        classes.push((id, String::from_utf8_lossy(take(input, length.into())?).into()));
    }
    let entries = input.try_get_i32().map_err(truncated)?;
    writer.dict();
    let mut item = || {
        let id = input.try_get_i8().map_err(truncated)?;
        let class = classes.iter().find(|(known, _)| *known == id).map_or("a class without a name", |(_, class)| class);
        decode(class, input, writer)
    };
    let shown = (0..entries).map(|_| Ok(format!("{}: {}", item()?, item()?))).collect::<Result<Vec<_>>>()?;
    writer.end_dict();
    Ok(format!("{{{}}}", shown.join(", ")))
}

/// Writes the pair that comes next; returns the classes of its key and value, and the key's length.
pub fn encode_pair(reader: &mut marshal::Reader, output: &mut Vec<u8>) -> Result<([&'static str; 2], usize)> {
    if reader.token()? != Token::Tuple(2) {
        return Err(SparkError::new(
            "org.apache.spark.SparkException",
            "An RDD element that is not a (key, value) tuple cannot be used",
        ));
    }
    let key_class = encode(reader, output)?;
    let key_length = output.len();
    Ok(([key_class, encode(reader, output)?], key_length))
}

/// The classes of the first pair, which every other pair must then have.
pub fn infer_classes(first: Batch) -> Result<[String; 2]> {
    let mut classes = None;
    marshal::for_each_record([Ok(first)], |reader| {
        classes.get_or_insert(encode_pair(reader, &mut Vec::new())?.0);
        Ok(())
    })?;
    classes
        .map(|classes| classes.map(String::from))
        .ok_or_else(|| io_error("there is no pair to take the classes from"))
}
