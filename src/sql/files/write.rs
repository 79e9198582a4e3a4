//! `df.write`: each task makes its part files, and the driver commits them all.

use std::collections::BTreeMap;
use std::rc::Rc;

use arrow_array::{RecordBatch, UInt32Array};
use bytes::Bytes;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::charset::Charset;
use super::csv::CsvOptions;
use super::{Format, Kind, parquet, partition_folder};
use crate::error::{Result, SparkError};
use crate::hadoop::Codec;
use crate::hadoop::output::write_checksummed;
use crate::rdd::{Batch, Batches, Data, Dependency, Operator, Part, Rdd, RddBuilder, Split};
use crate::scheduler::SparkContext;
use crate::sql::conf::Conf;
use crate::sql::execution::QueryExecution;
use crate::sql::expr::errors::{self, analysis, quoted};
use crate::sql::expr::fresh_seed;
use crate::sql::operators::take_rows;
use crate::sql::tree::join_text;
use crate::sql::types::datetime::Zone;
use crate::sql::types::{self, DataType, StructField, Style, struct_array};
use crate::trace::{Column, Reason, Role, Sample};

/// Each compression's name, and what it adds to a file's name. Without that, Spark has it and this does not.
const TEXT_CODECS: &str = "none= uncompressed= gzip=.gz deflate=.deflate bzip2 lz4 snappy zstd";
const PARQUET_CODECS: &str =
    "none= uncompressed= snappy=.snappy gzip=.gz zstd=.zstd lz4=.lz4hadoop lz4_raw=.lz4raw brotli lzo";

/// Runs with the same seed give the same ones, unless their `salt` differs.
pub fn fresh_uuid(salt: i64) -> String {
    let id = format!("{:016x}{:016x}", fresh_seed(), fresh_seed() ^ salt);
    [&id[..8], &id[8..12], &id[12..16], &id[16..20], &id[20..]].join("-")
}

#[derive(Deserialize)]
pub struct Write {
    pub format: String,
    /// Absolute, by the time it runs. Files are added to whatever is there.
    pub folder: String,
    pub options: Vec<(String, String)>,
    pub partition_by: Vec<String>,
}

impl Write {
    /// Raises whatever can be known before a task runs.
    pub fn prepare(&self, schema: DataType, conf: &Conf) -> Result<WriteFiles> {
        let format = Format::of_session(&self.format, &self.options, conf, false)?;
        let all = schema.fields();
        if all.is_empty()
            || schema.exists(&|part| *part == DataType::Struct(Vec::new())) && format.kind == Kind::Parquet
        {
            let text = format!("The {} datasource does not support writing an empty schema.", format.title());
            return Err(analysis("EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE", "0A000", text));
        }
        let partition = self.partition_columns(&format, &schema)?;
        let data: Vec<usize> = (0..all.len()).filter(|index| partition.iter().all(|it| it.0 != *index)).collect();
        let fields: Vec<StructField> = data.iter().map(|&index| all[index].clone()).collect();
        if fields.is_empty() {
            let text = "Cannot use all columns for partition columns.";
            return Err(analysis("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "KD005", text));
        }
        format.check_types(&fields)?;
        if format.kind != Kind::Csv {
            format.check_names(&fields)?;
        }
        let (compression, mark) = compression(&format)?;
        let extension = match format.kind {
            Kind::Parquet => format!("{mark}.parquet"),
            Kind::Csv => format!(".{}{mark}", format.get("extension").filter(|it| !it.contains('/')).unwrap_or("csv")),
            Kind::Json => format!(".json{mark}"),
            Kind::Text => format!(".txt{mark}"),
        };
        // Each write names its files differently, so that appending overwrites none.
        let id = fresh_uuid(0);
        let most_rows = format.parsed::<i64>("maxrecordsperfile", "a number")?.filter(|&rows| rows > 0);
        let most_rows = most_rows.and_then(|rows| rows.try_into().ok()).unwrap_or(usize::MAX);
        Ok(WriteFiles { format, data, fields, partition, compression, most_rows, id, extension })
    }

    fn partition_columns(&self, format: &Format, schema: &DataType) -> Result<Vec<(usize, StructField)>> {
        let mut columns = Vec::new();
        for name in &self.partition_by {
            let mut fields = schema.fields().iter().enumerate();
            let Some((index, field)) = fields.find(|(_, field)| format.settings.same_name(&field.name, name)) else {
                let text = format!("Partition column `{name}` not found in schema {schema}.");
                return Err(SparkError::new("AnalysisException", text));
            };
            if field.data_type.is_nested() || matches!(field.data_type, DataType::Null | DataType::CalendarInterval) {
                let text = format!("Cannot use {} for partition column.", quoted(&field.data_type));
                return Err(analysis("INVALID_PARTITION_COLUMN_DATA_TYPE", "0A000", text));
            }
            columns.push((index, StructField { name: name.clone(), ..field.clone() }));
        }
        format.check_names(&columns.iter().map(|(_, field)| field.clone()).collect::<Vec<_>>()).map(|()| columns)
    }

    /// Gives what [`Self::add_files`] does.
    pub async fn run(
        &self,
        sc: &mut SparkContext,
        query: &QueryExecution,
        writer: WriteFiles,
    ) -> Result<Vec<(String, usize)>> {
        writer.note_unknown_options(sc);
        let rows = query.to_rdd(sc).await?;
        let added = self.add_files(sc, rows, writer).await?;
        write_checksummed(&**sc.files(), &self.folder, "_SUCCESS", &[]).map(|()| added)
    }

    /// Gives each new file's path and length.
    pub async fn add_files(
        &self,
        sc: &mut SparkContext,
        rows: Rc<Rdd>,
        writer: WriteFiles,
    ) -> Result<Vec<(String, usize)>> {
        let mut added = Vec::new();
        sc.spark_rdds += 1;
        let builder = RddBuilder::new("MapPartitionsRDD", &writer)?.column(Column::new("Write", Role::WriteFile, None));
        let rdd = sc.rdd(if rows.partitions() == 0 {
            builder.splits(vec![Split::default()])
        } else {
            builder.input(Dependency::OneToOne(rows))
        });
        for batch in sc.run_all(&rdd, Reason::Action).await?.iter().flatten() {
            let Data::Raw(file) = &batch.data else { return Err(SparkError::internal("a task returned no file")) };
            let (folders, name, content): (&str, &str, &[u8]) = postcard::from_bytes(file)?;
            let folder = format!("{}/{folders}", self.folder);
            write_checksummed(&**sc.files(), folder.trim_end_matches('/'), name, content)?;
            added.push((format!("{folder}{name}"), content.len()));
        }
        Ok(added)
    }
}

fn compression(format: &Format) -> Result<(String, &'static str)> {
    let (known, default) = match format.kind {
        Kind::Parquet => (PARQUET_CODECS, format.get("default compression")),
        _ => (TEXT_CODECS, format.get("codec")),
    };
    let name = format.get("compression").or(default).unwrap_or("none").to_lowercase();
    let name = name.trim_start_matches("org.apache.hadoop.io.compress.").trim_end_matches("codec");
    let codecs = known.split(' ').map(|it| it.split_once('=').map_or((it, None), |(name, mark)| (name, Some(mark))));
    match codecs.clone().find(|codec| codec.0 == name) {
        Some((_, Some(mark))) => Ok((name.into(), mark)),
        Some(_) => Err(SparkError::unsupported(format!("{name} compression of {} files", format.name()))),
        None => {
            let names = join_text(codecs.map(|codec| codec.0), ", ");
            let text = format!("The codec {name} is not available. Available codecs are {names}.");
            Err(errors::illegal_argument("CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION", "56038", text))
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct WriteFiles {
    format: Format,
    /// The positions of `fields`, which go into the files.
    data: Vec<usize>,
    fields: Vec<StructField>,
    /// The columns that go into the names of folders, with their positions.
    partition: Vec<(usize, StructField)>,
    compression: String,
    most_rows: usize,
    /// Part of each file's name.
    pub id: String,
    extension: String,
}

impl Operator for WriteFiles {
    const KIND: &'static str = "WriteFiles";

    fn compute(self: Rc<Self>, part: Part, inputs: Vec<Batches>) -> Result<Batches> {
        let mut folders = BTreeMap::<String, Vec<RecordBatch>>::new();
        // Only the first partition writes a file when it is empty.
        if part.partition == 0 && self.partition.is_empty() {
            folders.insert(String::new(), Vec::new());
        }
        for batch in inputs.into_iter().flatten() {
            for (folder, rows) in self.by_folder(&batch?.into_arrow()?)? {
                folders.entry(folder).or_default().push(rows);
            }
        }
        let (mut files, joint) = (Vec::new(), if self.partition.is_empty() { '-' } else { '.' });
        for (folder, batches) in folders {
            for (number, batches) in self.by_file(batches).iter().enumerate() {
                let name = format!("part-{:05}-{}{joint}c{number:03}{}", part.partition, self.id, self.extension);
                let (content, rows) = (self.encode(batches)?, batches.iter().map(RecordBatch::num_rows).sum::<usize>());
                part.probe(0).record(1, |_| Sample {
                    key: folder.strip_suffix('/').map(String::from),
                    value: format!("part-{:05}", part.partition),
                    text: format!("{folder}{name}: {rows} records in {} bytes", content.len()),
                    ..Sample::default()
                });
                let file = postcard::to_stdvec(&(&folder, name, Bytes::from(content)))?;
                files.push(Ok(Batch::new(Data::Raw(file.into()), 1)));
            }
        }
        Ok(Box::new(files.into_iter()))
    }
}

impl WriteFiles {
    pub fn note_unknown_options(&self, sc: &SparkContext) {
        self.format.note_unknown_options(sc);
    }

    /// The rows for each folder, such as "year=2024/", without the columns that name it.
    fn by_folder(&self, batch: &RecordBatch) -> Result<Vec<(String, RecordBatch)>> {
        let data = batch.project(&self.data)?;
        if self.partition.is_empty() {
            return Ok(Vec::from_iter((batch.num_rows() > 0).then(|| (String::new(), data))));
        }
        let zone = Zone::named(self.format.zone_name())?;
        let (style, mut groups) = (Style::cast(zone, true), IndexMap::<Vec<String>, Vec<u32>>::new());
        let columns: Vec<_> =
            self.partition.iter().map(|(at, it)| (types::Column::of(batch.column(*at)), it)).collect();
        for row in 0..batch.num_rows() {
            let text = |(column, field): &(types::Column, &StructField)| match column.is_null(row) {
                true => String::new(),
                false => style.text(column.cell(row), &field.data_type),
            };
            groups.entry(columns.iter().map(text).collect()).or_default().push(row as u32);
        }
        let group = |(values, rows): (Vec<String>, Vec<u32>)| {
            let names =
                columns.iter().zip(values).map(|((_, it), value)| partition_folder(&it.name, Some(&value)) + "/");
            Ok((names.collect(), take_rows(&data, &UInt32Array::from(rows))?))
        };
        groups.into_iter().map(group).collect()
    }

    fn by_file(&self, batches: Vec<RecordBatch>) -> Vec<Vec<RecordBatch>> {
        let (mut files, mut current, mut room) = (Vec::new(), Vec::new(), self.most_rows);
        for mut batch in batches {
            while batch.num_rows() > room {
                current.push(batch.slice(0, room));
                files.push(std::mem::take(&mut current));
                (batch, room) = (batch.slice(room, batch.num_rows() - room), self.most_rows);
            }
            room -= batch.num_rows();
            current.push(batch);
        }
        files.push(current);
        files
    }

    fn encode(&self, batches: &[RecordBatch]) -> Result<Vec<u8>> {
        if self.format.kind == Kind::Parquet {
            return parquet::write(batches, &self.fields, &self.compression);
        }
        let plain = self.format.charset()?.unwrap_or(Charset::Utf8).encode(self.text(batches)?);
        match Codec::of_path(&self.extension)? {
            Some(codec) => codec.compress(&plain),
            None => Ok(plain),
        }
    }

    fn text(&self, batches: &[RecordBatch]) -> Result<String> {
        let csv = (self.format.kind == Kind::Csv).then(|| CsvOptions::new(&self.format, false)).transpose()?;
        let json = (self.format.kind == Kind::Json).then(|| self.format.json(false)).transpose()?;
        let (schema, line_end) = (DataType::Struct(self.fields.clone()), self.format.get("linesep").unwrap_or("\n"));
        let mut text = String::new();
        if let Some(csv) = csv.as_ref().filter(|csv| csv.header) {
            self.fields.iter().enumerate().for_each(|(at, field)| csv.write_text(at, Some(&field.name), &mut text));
            text.push_str(line_end);
        }
        for batch in batches {
            let rows = struct_array(batch.columns().to_vec(), batch.num_rows(), None);
            let rows = types::Column::of(&rows);
            for row in (0..batch.num_rows()).map(|row| rows.cell(row)) {
                let start = text.len();
                match (&csv, &json) {
                    (Some(csv), _) => csv.write_row(row, &self.fields, &mut text),
                    (_, Some(json)) => json.write(row, &schema, &mut text),
                    _ => text.push_str(row.field(0).value().as_str().unwrap_or_default()),
                }
                // A CSV row of one null leaves no line.
                text.push_str(if csv.is_none() || text.len() > start { line_end } else { "" });
            }
        }
        Ok(text)
    }
}
