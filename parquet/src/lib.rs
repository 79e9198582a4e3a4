//! Parquet for the engine, as a wasm module that only the programs which use it load.
//!
//! Each request gets an instance of its own, so its memory is freed at once and a damaged file can break nothing else.
//! A request is a line of JSON, then a file or rows. Rows are an Arrow stream in the engine's layout, in which every
//! integer, date and time is an `Int64`, a map is a list, and no field has a name. `src/sql/files/parquet.rs` is the
//! other side.

mod read;
mod schema;
mod write;

use std::cell::RefCell;

use bytes::Bytes;
use serde::Deserialize;

use schema::Type;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    /// Gives the file's schema, in Spark's JSON.
    Schema {},
    /// Gives the row groups whose middle is within these bytes of the file, after eight bytes that count the rows
    /// before them.
    Read { schema: String, start: u64, length: u64, case_sensitive: bool },
    /// Gives a file. The schema is kept in it as text, which is where Spark looks first.
    Write { schema: String, compression: String },
}

/// A reply ends with a zero byte, or else is the text of one of these and then its initial.
enum Failure {
    Damaged(String),
    /// A column cannot be read as the type that was asked for.
    Mismatch(String),
    /// A column has a type that Spark lacks.
    Illegal(String),
    Unsupported(String),
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Damaged(error.to_string())
    }
}

type Result<T> = std::result::Result<T, Failure>;

fn answer(mut message: Bytes, reply: &mut Vec<u8>) -> Result<()> {
    let line = message.split_to(message.iter().position(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    match serde_json::from_slice(&line)? {
        Request::Schema {} => reply.extend(schema::of_file(&schema::open(&message)?)?.bytes()),
        Request::Read { schema, start, length, case_sensitive } => {
            read::rows(
                message,
                serde_json::from_str::<Type>(&schema)?.fields(),
                start..start + length,
                case_sensitive,
                reply,
            )?;
        }
        Request::Write { schema, compression } => write::file(&message, schema, &compression, reply)?,
    }
    Ok(())
}

thread_local! {
    /// The request, and then the reply.
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for the request.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) {
    // The allocator would grow the memory a page at a time, and V8 is slow to grow one. What is freed here stays with it.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(length.clamp(1 << 20, 32 << 20) * 8)));
    BUFFER.set(vec![0; length]);
}

#[unsafe(no_mangle)]
pub extern "C" fn address() -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
}

/// Gives the length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn run() -> usize {
    let (mut reply, mut status) = (Vec::new(), 0);
    if let Err(failure) = answer(BUFFER.take().into(), &mut reply) {
        let text;
        (status, text) = match failure {
            Failure::Damaged(text) => (b'D', text),
            Failure::Mismatch(text) => (b'M', text),
            Failure::Illegal(text) => (b'I', text),
            Failure::Unsupported(text) => (b'U', text),
        };
        reply = text.into_bytes();
    }
    reply.push(status);
    let length = reply.len();
    BUFFER.set(reply);
    length
}
