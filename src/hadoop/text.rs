//! Text files: the lines of a split, whole files, and part files of lines.

use std::rc::Rc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Codec, output, paths};
use crate::error::{Result, SparkError};
use crate::java_number::java_double;
use crate::python::marshal::{self, Token, Writer};
use crate::rdd::{Batch, Batches, Data, FileSplit, Operator, Part, TaskContext};
use crate::trace::Sample;

const LINES_PER_BATCH: usize = 1024;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The lines that a split owns: all that start inside it or exactly at its end, except its first, which the split
/// before it reads.
pub struct Lines {
    content: Bytes,
    /// Where the next line starts, and the last place where one may.
    at: usize,
    last: usize,
    /// Without one, lines end at `\n`, `\r` or `\r\n`.
    ending: Option<Vec<u8>>,
}

impl Lines {
    pub fn of(task: &TaskContext, split: &FileSplit, ending: Option<Vec<u8>>) -> Result<Self> {
        let content = task.file(&split.path)?;
        Ok(match Codec::of_path(&split.path)? {
            Some(codec) => Self::new(codec.decompress(&content)?, 0, usize::MAX, ending),
            None => Self::new(content, split.start as usize, split.length as usize, ending),
        })
    }

    fn new(content: Bytes, start: usize, length: usize, ending: Option<Vec<u8>>) -> Self {
        // An ending that the cut goes through belongs to the split before.
        let at = start.saturating_sub(ending.as_ref().map_or(0, |ending| ending.len() - 1));
        let mut lines = Self { content, at, last: start.saturating_add(length), ending };
        if start > 0 {
            lines.next_line();
        } else if lines.content.starts_with(BYTE_ORDER_MARK) {
            lines.at = BYTE_ORDER_MARK.len();
            // The first line is this split's even if the mark alone fills the split.
            lines.last = lines.last.max(lines.at);
        }
        lines
    }

    #[inline(always)]
    pub fn next_line(&mut self) -> Option<&[u8]> {
        if self.at >= self.content.len() || self.at > self.last {
            return None;
        }
        let rest = &self.content[self.at..];
        let found = match &self.ending {
            None => memchr::memchr2(b'\n', b'\r', rest),
            Some(ending) => memchr::memmem::find(rest, ending),
        };
        let (line, after) = rest.split_at(found.unwrap_or(rest.len()));
        let usual = if matches!(after, [b'\r', b'\n', ..]) { 2 } else { 1 };
        self.at += line.len() + self.ending.as_ref().map_or(usual, Vec::len);
        Some(line)
    }
}

impl Iterator for Lines {
    type Item = Bytes;

    fn next(&mut self) -> Option<Bytes> {
        let (start, length) = (self.at, self.next_line()?.len());
        Some(self.content.slice(start..start + length))
    }
}

/// How Python receives a file's content.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Decoding {
    Str,
    /// Text with `use_unicode=False`: repaired, then encoded again.
    Utf8,
    Binary,
}

impl Decoding {
    fn write(self, content: &[u8], writer: &mut Writer) {
        match self {
            Self::Str => writer.str(&String::from_utf8_lossy(content)),
            Self::Utf8 => writer.bytes(String::from_utf8_lossy(content).as_bytes()),
            Self::Binary => writer.bytes(content),
        }
    }
}

fn sample(content: &[u8]) -> Sample {
    Sample::of_text(&String::from_utf8_lossy(&content[..content.len().min(4 * Sample::TEXT_LIMIT)]))
}

#[derive(Serialize, Deserialize)]
pub struct ReadLines {
    pub decoding: Decoding,
    /// Gives (position in the file, line) pairs, as `TextInputFormat` itself does.
    pub offsets: bool,
}

impl Operator for ReadLines {
    const KIND: &'static str = "ReadLines";

    fn compute(self: Rc<Self>, part: Part, _: Vec<Batches>) -> Result<Batches> {
        let mut lines = Lines::of(&part.task, &part.split.files[0], None)?;
        let probe = part.probe(0);
        Ok(Box::new(std::iter::from_fn(move || {
            let with_offset = || Some((lines.at, lines.next()?));
            let batch: Vec<(usize, Bytes)> = std::iter::from_fn(with_offset).take(LINES_PER_BATCH).collect();
            probe.record(batch.len(), |index| Sample {
                key: self.offsets.then(|| batch[index].0.to_string()),
                ..sample(&batch[index].1)
            });
            let mut writer = Writer::default();
            writer.list(batch.len());
            for (offset, line) in &batch {
                if self.offsets {
                    writer.tuple(2);
                    writer.int(*offset as i128);
                }
                self.decoding.write(line, &mut writer);
            }
            (!batch.is_empty()).then(|| Ok(Batch::new(Data::Marshal(writer.finish()), batch.len())))
        })))
    }
}

/// Gives one (URI, content) pair for each file.
#[derive(Serialize, Deserialize)]
pub struct ReadWholeFiles(pub Decoding);

impl Operator for ReadWholeFiles {
    const KIND: &'static str = "ReadWholeFiles";

    fn compute(self: Rc<Self>, part: Part, _: Vec<Batches>) -> Result<Batches> {
        let (probe, task) = (part.probe(0), part.task);
        Ok(Box::new(part.split.files.into_iter().map(move |FileSplit { path, .. }| {
            let mut content = task.file(&path)?;
            if !matches!(self.0, Decoding::Binary)
                && let Some(codec) = Codec::of_path(&path)?
            {
                content = codec.decompress(&content)?;
            }
            probe.record(1, |_| Sample { key: Some(paths::file_name(&path).into()), ..sample(&content) });
            let mut writer = Writer::default();
            writer.list(1);
            writer.tuple(2);
            writer.str(&format!("file:{path}"));
            self.0.write(&content, &mut writer);
            Ok(Batch::new(Data::Marshal(writer.finish()), 1))
        })))
    }
}

/// Turns a partition of strings, or of pairs, into a part file.
#[derive(Serialize, Deserialize)]
pub struct WriteLines {
    pub codec: Option<Codec>,
    pub names: output::PartNames,
}

impl Operator for WriteLines {
    const KIND: &'static str = "WriteLines";

    fn compute(self: Rc<Self>, part: Part, inputs: Vec<Batches>) -> Result<Batches> {
        let (mut content, mut records) = (Vec::new(), 0);
        marshal::for_each_record(inputs.into_iter().flatten(), |reader| {
            match reader.token()? {
                Token::Str(line) | Token::Bytes(line) => content.extend(String::from_utf8_lossy(line).as_bytes()),
                Token::Tuple(2) => match [reader.token()?, reader.token()?] {
                    [Token::None, Token::None] => return Ok(()),
                    pair => content.extend(pair_line(pair)?.as_bytes()),
                },
                _ => return Err(SparkError::internal("expected a line")),
            }
            content.push(b'\n');
            records += 1;
            Ok(())
        })?;
        let content = if let Some(codec) = self.codec { codec.compress(&content)? } else { content };
        Ok(output::part_file(&part, &self.names, content, records))
    }
}

/// `TextOutputFormat` writes what Java makes of the key and the value, and leaves out None.
fn pair_line(pair: [Token; 2]) -> Result<String> {
    let mut line = String::new();
    for (side, item) in pair.into_iter().enumerate().filter(|(_, item)| !matches!(item, Token::None)) {
        line.extend((side == 1 && !matches!(pair[0], Token::None)).then_some('\t'));
        match item {
            Token::Str(text) => line += &String::from_utf8_lossy(text),
            Token::Bool(flag) => line += if flag { "true" } else { "false" },
            Token::Int(whole) => line += &whole.to_string(),
            Token::Float(number) => java_double(number, &mut line),
            _ => {
                return Err(SparkError::unsupported(
                    "writing bytes, dicts or integers of more than 64 bits with TextOutputFormat",
                ));
            }
        }
    }
    Ok(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_cut_gives_each_line_to_exactly_one_split() {
        let content = Bytes::from_static(b"\xef\xbb\xbfone\r\n\ntwo\rthree\n\r\nlast");
        for size in 1..=content.len() {
            let splits = (0..content.len()).step_by(size);
            let lines: Vec<Bytes> = splits.flat_map(|start| Lines::new(content.clone(), start, size, None)).collect();
            assert_eq!(lines, ["one", "", "two", "three", "", "last"], "splits of {size} bytes");
            let own = |start| Lines::new(content.clone(), start, size, Some(b"\r\n".into()));
            let lines: Vec<Bytes> = (0..content.len()).step_by(size).flat_map(own).collect();
            assert_eq!(lines, ["one", "\ntwo\rthree\n", "last"], "splits of {size} bytes");
        }
    }
}
