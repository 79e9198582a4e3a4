//! `spark.read`, and the files of a table: lists them at once, and runs jobs over them if it must work out their schema.

use std::rc::Rc;

use serde::Deserialize;

use super::{FileRelation, Format, Kind, listing, origin, partitions};
use crate::error::{Result, SparkError};
use crate::python::Handles;
use crate::rdd::Rdd;
use crate::scheduler::SparkContext;
use crate::sql::conf::Conf;
use crate::sql::expr::Attribute;
use crate::sql::expr::errors::analysis;
use crate::sql::functions::json::{check_corrupt_column, has_other_keys};
use crate::sql::logical::{Op, Source};
use crate::sql::tree::Shared;
use crate::sql::types::{DataType, StructField, quote};
use crate::trace::NodeId;

#[derive(Deserialize)]
pub struct Read {
    pub format: String,
    pub paths: Vec<String>,
    /// The handle of an RDD of lines.
    pub lines: Option<u32>,
    pub options: Vec<(String, String)>,
    /// As DDL or JSON.
    pub schema: Option<String>,
}

impl Read {
    pub async fn relation(
        self,
        sc: &mut SparkContext,
        rdds: &Handles<Rc<Rdd>>,
        conf: &Conf,
        node: NodeId,
    ) -> Result<Op> {
        let format = Format::of_session(&self.format, &self.options, conf, true)?;
        format.note_unknown_options(sc);
        let given = self.schema.as_deref().map(DataType::parse).transpose()?.map(|schema| schema.as_nullable());
        let fields = given.as_ref().map_or(&[][..], DataType::fields);
        let mut relation = FileRelation::list(sc, format, listing::roots(sc, &self.paths)?, fields)?;
        relation.lines = self.lines.map(|handle| rdds.get(handle).cloned()).transpose()?;
        relation.diagnose(sc, fields, node);
        // Spark takes the schema of a stream's output as it is: its nulls, and the place of its partition columns.
        let is_sink = matches!(&relation.roots[..], [root] if super::metadata_log::is_sink(&**sc.files(), root)?);
        if given.is_none() {
            let found = DataType::Struct(relation.infer(sc, conf, node).await?);
            relation.data_columns = if is_sink { found } else { found.as_nullable() }.fields().into();
        } else if is_sink {
            relation.data_columns = fields.into();
        } else if relation.format.kind == Kind::Csv && relation.lines.is_some() {
            relation.find_first_line(sc, conf, node).await?;
        }
        let columns = relation.finish()?.iter().map(Attribute::from_field).collect();
        Ok(Op::Relation(Source::Files(Shared(Rc::new(relation))), columns))
    }
}

/// `fields` ends with the partition columns. A folder that is missing holds no rows.
#[expect(clippy::too_many_arguments)]
pub fn table_relation(
    sc: &SparkContext,
    conf: &Conf,
    format: &str,
    options: Vec<(String, String)>,
    fields: &[StructField],
    partition_columns: usize,
    location: &str,
    table: &str,
) -> Result<Rc<FileRelation>> {
    let format = Format::of_session(format, &options, conf, true)?;
    let mut relation = FileRelation::list(sc, format, vec![location.into()], fields)?;
    let (data, partition) = fields.split_at(fields.len() - partition_columns);
    if relation.partition_columns.is_empty() && !partition.is_empty() {
        relation.files.clear();
    } else if !relation.partition_columns.iter().map(|it| &it.name).eq(partition.iter().map(|it| &it.name)) {
        let text = format!("The folders in file:{location} are not named after the partition columns of {table}.");
        return Err(SparkError::new("AnalysisException", text));
    }
    (relation.data_columns, relation.partition_columns, relation.table) =
        (data.into(), partition.into(), Some(table.into()));
    relation.finish()?;
    Ok(Rc::new(relation))
}

impl FileRelation {
    /// `given` is the schema, or empty if that is yet to be inferred.
    pub(super) fn list(sc: &SparkContext, format: Format, roots: Vec<String>, given: &[StructField]) -> Result<Self> {
        let mut files = listing::leaves(sc, &roots, &format)?;
        let partition_columns = partitions::discover(sc, &mut files, &roots, &format, given)?;
        let data_columns = given.iter().filter(|field| !partition_columns.contains(field)).cloned().collect();
        let (metadata, table, lines) = (None, None, None);
        Ok(Self { format, roots, files, partition_columns, data_columns, metadata, table, lines })
    }

    /// Checks the schema and gives it. A partition column that is also in the files takes that one's place.
    pub(super) fn finish(&mut self) -> Result<Vec<StructField>> {
        let (format, mut fields) = (&self.format, self.data_columns.clone());
        format.check_names(&fields)?;
        format.check_types(&fields)?;
        let unreadable = |field: &&StructField| format.kind == Kind::Json && has_other_keys(&field.data_type);
        if let Some(field) = fields.iter().find(unreadable) {
            let text = format!("The keys of a map in JSON must be strings, unlike those in {}.", quote(&field.name));
            return Err(analysis("INVALID_JSON_SCHEMA_MAP_TYPE", "22032", text));
        }
        if matches!(format.kind, Kind::Csv | Kind::Json) {
            check_corrupt_column(&fields, format.corrupt_column())?;
        }
        for column in &self.partition_columns {
            match fields.iter_mut().find(|field| format.settings.same_name(&field.name, &column.name)) {
                Some(field) => *field = column.clone(),
                None => fields.push(column.clone()),
            }
        }
        let metadata = origin::metadata_column(format.kind);
        self.metadata = (self.lines.is_none() && fields.iter().all(|it| it.name != metadata.name)).then_some(metadata);
        Ok(fields)
    }
}
