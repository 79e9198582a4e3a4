//! SequenceFiles, version 6: a header, then records, with a sync marker here and there at which a split can start.

use std::rc::Rc;

use bytes::{Buf, BufMut};
use serde::{Deserialize, Serialize};

use super::writable::{
    PACKAGE, decode, encode_pair, read_sized, read_vlong, take, truncated, write_length, write_sized,
};
use super::{Codec, io_error, object_file, output};
use crate::error::Result;
use crate::python::marshal::{self, Writer};
use crate::rdd::{Batch, Batches, Data, Operator, Part, replay};
use crate::trace::Sample;

const MAGIC: &[u8] = b"SEQ\x06";
/// Stands where a record's length would.
const SYNC_ESCAPE: i32 = -1;
/// Hadoop draws it at random; any 16 bytes will do, and fixed ones keep runs repeatable.
const SYNC: &[u8; 16] = b"\x9c\x1f\xe4\x07shuffle\xd2\x66\x0b\xb8\x41";
pub const SYNC_INTERVAL: usize = 100 << 10;

struct Header {
    classes: [String; 2],
    codec: Option<Codec>,
    in_blocks: bool,
}

impl Header {
    fn read(input: &mut &[u8], path: &str) -> Result<Self> {
        *input = input.strip_prefix(MAGIC).ok_or_else(|| io_error(format!("file:{path} not a SequenceFile")))?;
        let text = |input: &mut &[u8]| read_sized(input).map(|bytes| String::from_utf8_lossy(bytes).into_owned());
        let classes = [text(input)?, text(input)?];
        let flags = take(input, 2)?;
        let codec = if flags[0] == 0 { None } else { Some(Codec::of_class(&text(input)?)?) };
        for _metadata in 0..input.try_get_i32().map_err(truncated)? {
            text(input).and(text(input))?;
        }
        take(input, SYNC.len() as i64)?;
        Ok(Self { classes, codec, in_blocks: flags[1] != 0 })
    }

    fn expand(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        self.codec.map_or_else(|| Ok(bytes.to_vec()), |codec| Ok(codec.decompress(bytes)?.into()))
    }

    /// A count, then four compressed runs: key lengths, keys, value lengths, values.
    fn read_block(&self, input: &mut &[u8]) -> Result<Vec<[Vec<u8>; 2]>> {
        let count = read_vlong(input)?;
        let mut run = || {
            let (lengths, items) = (self.expand(read_sized(input)?)?, self.expand(read_sized(input)?)?);
            let (mut lengths, mut items) = (lengths.as_slice(), items.as_slice());
            (0..count).map(|_| Ok(take(&mut items, read_vlong(&mut lengths)?)?.to_vec())).collect::<Result<Vec<_>>>()
        };
        Ok(run()?.into_iter().zip(run()?).map(<[_; 2]>::from).collect())
    }
}

/// The encoded pairs after each sync marker that lies in `owned`; the header's end counts as one.
fn read_pairs(content: &[u8], path: &str, owned: std::ops::Range<usize>) -> Result<(Header, Vec<[Vec<u8>; 2]>)> {
    let mut input = content;
    let header = Header::read(&mut input, path)?;
    let mut section = content.len() - input.len();
    let mut pairs = Vec::new();
    while !input.is_empty() && section < owned.end {
        let position = content.len() - input.len();
        let length = input.try_get_i32().map_err(truncated)?;
        if length == SYNC_ESCAPE {
            section = position;
            take(&mut input, SYNC.len() as i64)?;
            if header.in_blocks {
                pairs.extend(header.read_block(&mut input)?.into_iter().filter(|_| owned.contains(&section)));
            }
        } else {
            let key_length = input.try_get_i32().map_err(truncated)?;
            let mut value = take(&mut input, length.into())?;
            let key = take(&mut value, key_length.into())?;
            if owned.contains(&section) {
                pairs.push([key.to_vec(), header.expand(value)?]);
            }
        }
    }
    Ok((header, pairs))
}

#[derive(Serialize, Deserialize)]
pub struct ReadSequenceFile {
    /// Whether `saveAsPickleFile` wrote it.
    pub pickles: bool,
}

impl Operator for ReadSequenceFile {
    const KIND: &'static str = "ReadSequenceFile";

    fn compute(self: Rc<Self>, part: Part, _: Vec<Batches>) -> Result<Batches> {
        let split = &part.split.files[0];
        let owned = split.start as usize..(split.start + split.length) as usize;
        let (header, pairs) = read_pairs(&part.task.file(&split.path)?, &split.path, owned)?;
        let probe = part.probe(0);
        let mut writer = Writer::default();
        writer.list(pairs.len());
        for [key, value] in &pairs {
            writer.tuple(2);
            let (key, value) = (
                decode(&header.classes[0], &mut &key[..], &mut writer)?,
                if self.pickles {
                    object_file::deserialize(value, &mut writer)?
                } else {
                    decode(&header.classes[1], &mut &value[..], &mut writer)?
                },
            );
            let cut = |text: &str| Sample::of_text(text).value;
            probe.record(1, |_| Sample {
                key: Some(cut(&key)),
                value: cut(&value),
                ..Sample::of_text(&format!("({key}, {value})"))
            });
        }
        Ok(replay(vec![Batch::new(Data::Marshal(writer.finish()), pairs.len())]))
    }
}

/// Turns a partition of pairs into a part file. With a codec, Spark compresses by the block.
#[derive(Serialize, Deserialize)]
pub struct WriteSequenceFile {
    pub classes: [String; 2],
    pub codec: Option<Codec>,
    pub names: output::PartNames,
}

/// Records that are not yet in the file.
#[derive(Default)]
struct Section {
    count: usize,
    /// Plain records use only the first.
    runs: [Vec<u8>; 4],
}

impl WriteSequenceFile {
    fn header(&self) -> Vec<u8> {
        let mut file = MAGIC.to_vec();
        self.classes.iter().for_each(|class| write_sized(format!("{PACKAGE}{class}").as_bytes(), &mut file));
        file.put_bytes(self.codec.is_some().into(), 2);
        self.codec.inspect(|codec| write_sized(codec.class().as_bytes(), &mut file));
        file.put_i32(0);
        file.put_slice(SYNC);
        file
    }

    fn add(&self, section: &mut Section, key: &[u8], value: &[u8]) {
        section.count += 1;
        let [first, keys, value_lengths, values] = &mut section.runs;
        if self.codec.is_some() {
            write_length(key.len(), first);
            keys.put_slice(key);
            write_length(value.len(), value_lengths);
            values.put_slice(value);
        } else {
            first.put_i32((key.len() + value.len()) as i32);
            first.put_i32(key.len() as i32);
            first.extend(key.iter().chain(value));
        }
    }

    fn flush(&self, section: Section, first: bool, file: &mut Vec<u8>) -> Result<()> {
        if section.count > 0 && (self.codec.is_some() || !first) {
            file.put_i32(SYNC_ESCAPE);
            file.put_slice(SYNC);
        }
        match self.codec {
            Some(codec) if section.count > 0 => {
                write_length(section.count, file);
                section.runs.iter().try_for_each(|run| codec.compress(run).map(|run| write_sized(&run, file)))?;
            }
            _ => file.put_slice(&section.runs[0]),
        }
        Ok(())
    }
}

impl Operator for WriteSequenceFile {
    const KIND: &'static str = "WriteSequenceFile";

    fn compute(self: Rc<Self>, part: Part, inputs: Vec<Batches>) -> Result<Batches> {
        let mut file = self.header();
        let (mut section, mut records) = (Section::default(), 0);
        marshal::for_each_record(inputs.into_iter().flatten(), |reader| {
            let mut pair = Vec::new();
            let (classes, key_length) = encode_pair(reader, &mut pair)?;
            if let Some(side) = (0..2).find(|&side| classes[side] != self.classes[side]) {
                let (what, found, expected) = (["key", "value"][side], classes[side], &self.classes[side]);
                return Err(io_error(format!("wrong {what} class: {PACKAGE}{found} is not class {PACKAGE}{expected}")));
            }
            self.add(&mut section, &pair[..key_length], &pair[key_length..]);
            records += 1;
            let first = records == section.count;
            // The first interval includes the header.
            if section.runs.iter().map(Vec::len).sum::<usize>() + if first { file.len() } else { 0 } >= SYNC_INTERVAL {
                self.flush(std::mem::take(&mut section), first, &mut file)?;
            }
            Ok(())
        })?;
        let first = records == section.count;
        self.flush(section, first, &mut file)?;
        Ok(output::part_file(&part, &self.names, file, records as u64))
    }
}
