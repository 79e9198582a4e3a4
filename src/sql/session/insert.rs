//! Puts rows into a table: `INSERT`, `insertInto` and `saveAsTable`.

use serde::Deserialize;

use super::SessionState;
use super::commands::already_exists;
use super::files::tables_in;
use super::save::{SaveMode, files_in, remove_old};
use super::tables::DEFAULT_FORMAT;
use crate::error::{Result, SparkError};
use crate::scheduler::SparkContext;
use crate::sql::analyzer::unresolved_column;
use crate::sql::catalog::{Column, Table, full_name};
use crate::sql::dataset::can_store;
use crate::sql::expr::errors::{analysis, legacy, quoted};
use crate::sql::expr::parse::attribute_name;
use crate::sql::expr::{Attribute, CastOrigin, Expr, Settings};
use crate::sql::files::Write;
use crate::sql::logical::{Op, Plan, Unresolved};
use crate::sql::parser::{Insert, NewTable, Parser, PartitionSpec, Targets};
use crate::sql::types::quote;
use crate::trace::NodeId;

#[derive(Deserialize)]
pub struct SaveAsTable {
    name: String,
    format: Option<String>,
    mode: String,
    options: Vec<(String, String)>,
    partition_by: Vec<String>,
    comment: Option<String>,
    properties: Vec<(String, String)>,
    node: NodeId,
}

fn default_of(column: &Column) -> Result<Expr> {
    column.default.as_ref().map_or(Ok(Expr::default()), |text| Parser::default().expression(text))
}

impl SessionState {
    pub(super) async fn insert(
        &mut self,
        sc: &mut SparkContext,
        mut insert: Insert,
        node: Option<NodeId>,
    ) -> Result<()> {
        let table = self.files_table(&insert.name, "INSERT")?;
        let prefix = self.partition_prefix(&table, &insert.partition)?;
        if let Op::Unresolved(Unresolved::InlineTable(rows)) = &insert.query.plan.op {
            let (targets, mut rows) = (self.targets(&table, &insert.columns, &insert.partition)?, rows.clone());
            for (cell, column) in rows.iter_mut().flat_map(|row| row.iter_mut().zip(&targets)) {
                if matches!(cell, Expr::UnresolvedAttribute(name, _) if name.concat().eq_ignore_ascii_case("default")) {
                    *cell = default_of(column)?;
                }
            }
            insert.query.plan = insert.query.plan.with_op(Op::Unresolved(Unresolved::InlineTable(rows)));
        }
        let rows = self.analyze(sc, &insert.query, node)?;
        let rows = self.fitted(&table, &rows, &insert.columns, &insert.partition)?;
        self.write_table(sc, &table, &rows, insert.overwrite.then_some(&prefix)).await
    }

    /// The columns that a query's are for, in its order.
    fn targets(&self, table: &Table, targets: &Targets, fixed: &PartitionSpec) -> Result<Vec<Column>> {
        let (settings, mut columns) = (self.conf.settings(), table.columns());
        columns.retain(|it| !fixed.iter().any(|(name, value)| value.is_some() && settings.same_name(name, &it.name)));
        let Targets::Listed(names) = targets else { return Ok(columns) };
        settings.check_distinct(names)?;
        let find = |name: &String| {
            let found = columns.iter().find(|column| settings.same_name(&column.name, name)).cloned();
            let proposals = || columns.iter().map(|column| quote(&column.name)).collect();
            found.ok_or_else(|| unresolved_column(std::slice::from_ref(name), proposals()))
        };
        names.iter().map(find).collect()
    }

    /// `rows` with exactly the table's columns and types.
    pub(super) fn fitted(&self, table: &Table, rows: &Plan, targets: &Targets, fixed: &PartitionSpec) -> Result<Plan> {
        let (settings, name) = (Settings { ansi: true, ..self.conf.settings() }, full_name(&table.name));
        let cannot = |condition: &str, state: &str, why: String| {
            Err(analysis(condition, state, format!("Cannot write to the table {name}: {why}.")))
        };
        let mut names: Vec<String> = self.targets(table, targets, fixed)?.into_iter().map(|it| it.name).collect();
        if matches!(targets, Targets::ByName) {
            if let Some(extra) =
                rows.output.iter().find(|it| !names.iter().any(|name| settings.same_name(name, &it.name)))
            {
                let why = format!("it has no column {}", quote(&extra.name));
                return cannot("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS", "KD000", why);
            }
            names = rows.output.iter().map(|column| column.name.clone()).collect();
            settings.check_distinct(&names)?;
        } else if names.len() != rows.output.len() {
            let kind = if rows.output.len() < names.len() { "NOT_ENOUGH" } else { "TOO_MANY" };
            let why = format!("it takes the columns {}, but got {} values", names.join(", "), rows.output.len());
            return cannot(&format!("INSERT_COLUMN_ARITY_MISMATCH.{kind}_DATA_COLUMNS"), "21S01", why);
        }
        let mut list = Vec::new();
        for column in table.columns() {
            let is_it = |name: &String| settings.same_name(name, &column.name);
            let constant = fixed.iter().find_map(|(name, value)| value.clone().filter(|_| is_it(name)));
            let mut value = match names.iter().position(is_it).map(|index| rows.output[index].to_expr()) {
                Some(given) if !can_store(&given.data_type(), &column.data_type) => {
                    let (from, to) = (quoted(&given.data_type()), quoted(&column.data_type));
                    let why = format!("Cannot safely cast {} {from} to {to}", quote(&column.name));
                    return cannot("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "KD000", why);
                }
                Some(given) => given,
                None => constant.map_or_else(|| default_of(&column), Ok)?.resolve(&settings)?,
            };
            if !value.data_type().same_type(&column.data_type) {
                value = value.cast_as(column.data_type.as_nullable(), CastOrigin::Implicit, &settings)?;
            }
            if let Some(length) = column.length {
                let most = Expr::int(length.most as i32);
                value = Expr::call("within-length", vec![value, most.clone()], &settings)?;
                value = if length.padded { Expr::call("rpad", vec![value, most], &settings)? } else { value };
            }
            let unchanged = matches!(&value, Expr::Attribute(it) if it.name == column.name);
            list.push(if unchanged { value } else { value.alias(&column.name) });
        }
        Ok(rows.then(Op::Project(list), None))
    }

    /// `replacing` is the folder, within the table's, whose old rows go. They go only once the new ones are written.
    pub(super) async fn write_table(
        &mut self,
        sc: &mut SparkContext,
        table: &Table,
        rows: &Plan,
        replacing: Option<&str>,
    ) -> Result<()> {
        let mut storage = table.storage("INSERT")?.clone();
        let dynamic = storage.partition_columns > replacing.unwrap_or("").matches('=').count()
            && self.overwrites_dynamically(&storage.options)?;
        if replacing.is_some() && !dynamic {
            check_not_read(table, rows)?;
        }
        let partition_by = storage.partition_names();
        let (format, folder, options) = (storage.format.clone(), storage.location.clone(), storage.options.clone());
        let (before, write) = (files_in(sc, &folder)?, Write { format, folder, options, partition_by });
        let writer = write.prepare(rows.schema(), &self.conf)?;
        let added = self.write(sc, rows, &write, writer).await.map_err(as_overflow_in_insert)?;
        if let Some(prefix) = replacing {
            let goes =
                |folder: &str| if dynamic { added.contains(folder) } else { super::partitions::is_in(folder, prefix) };
            remove_old(sc, &write.folder, &before, &goes)?;
            storage.drop_partitions(sc, |folder| goes(folder) && !added.contains(folder))?;
        }
        storage.partitions.extend(added.into_iter().filter(|folder| !folder.is_empty()));
        self.replace_storage(sc, table, storage).await
    }

    pub(super) async fn insert_into(
        &mut self,
        sc: &mut SparkContext,
        rows: &Plan,
        name: &str,
        overwrite: bool,
    ) -> Result<()> {
        let (name, query) = (attribute_name(name)?, rows.sealed().into());
        self.insert(sc, Insert { name, overwrite, partition: Vec::new(), columns: Targets::InOrder, query }, None).await
    }

    pub(super) async fn save_as_table(&mut self, sc: &mut SparkContext, rows: &Plan, save: SaveAsTable) -> Result<()> {
        let (name, mode) = (self.new_name(&attribute_name(&save.name)?)?, SaveMode::parse(&save.mode)?);
        if let Ok(table) = self.catalog.table(&name).cloned() {
            match mode {
                SaveMode::Ignore => return Ok(()),
                SaveMode::Append => {
                    self.check_appended(&table, rows, &save)?;
                    let rows = self.fitted(&table, rows, &Targets::ByName, &Vec::new())?;
                    return self.write_table(sc, &table, &rows, None).await;
                }
                SaveMode::Overwrite => {
                    check_not_read(&table, rows)?;
                    self.drop_table(sc, &table)?;
                }
                SaveMode::ErrorIfExists => return Err(already_exists(&name)),
            }
        }
        if let Some((_, path)) = save.options.iter().find(|(key, _)| key == "path" && mode == SaveMode::Overwrite) {
            sc.files().remove(&self.within(sc, &name[0], path)?)?;
        }
        let SaveAsTable { format, options, partition_by, comment, properties, node, .. } = save;
        let (name, query) = (name.into(), Some(rows.sealed().into()));
        let table = NewTable { name, format, options, partition_by, comment, properties, query, ..NewTable::default() };
        self.create_table(sc, table, node).await
    }

    fn check_appended(&self, table: &Table, rows: &Plan, save: &SaveAsTable) -> Result<()> {
        let (storage, settings) = (table.storage("saveAsTable")?, self.conf.settings());
        let differs = |number: &str, what: String| {
            Err(legacy("AnalysisException", number, format!("The existing table {} {what}.", table.dotted_name())))
        };
        let given =
            |column: &&Column| rows.output.iter().any(|it: &Attribute| settings.same_name(&it.name, &column.name));
        let partitioned_by = storage.partition_names();
        if !storage.format.eq_ignore_ascii_case(save.format.as_deref().unwrap_or(DEFAULT_FORMAT)) {
            differs("1159", format!("has the format {}; give the same one", storage.format))
        } else if storage.columns.len() != rows.output.len() {
            differs("1161", format!("has {} columns, and the data has {}", storage.columns.len(), rows.output.len()))
        } else if let Some(missing) = storage.columns.iter().find(|column| !given(column)) {
            differs("1162", format!("has the column {}, which the data lacks", quote(&missing.name)))
        } else if !settings.same_name(&partitioned_by.join("/"), &save.partition_by.join("/")) {
            differs("1163", format!("is partitioned by [{}]; give the same columns", partitioned_by.join(", ")))
        } else {
            Ok(())
        }
    }
}

fn check_not_read(table: &Table, rows: &Plan) -> Result<()> {
    if !tables_in(rows).any(|name| name == table.dotted_name()) {
        return Ok(());
    }
    let text = format!("Can't overwrite the table {}, which is also being read from.", full_name(&table.name));
    Err(analysis("UNSUPPORTED_OVERWRITE.TABLE", "42902", text))
}

fn as_overflow_in_insert(error: SparkError) -> SparkError {
    if error.condition.as_deref() != Some("CAST_OVERFLOW") {
        return error;
    }
    let text = "A value is too large for its column's type. Use `try_cast` on it to store NULL instead.";
    SparkError::condition(&error.class, "CAST_OVERFLOW_IN_TABLE_INSERT", "22003", text)
}
