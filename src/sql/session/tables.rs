//! Makes, changes and drops tables, and their folders in the warehouse.

use super::SessionState;
use super::commands::already_exists;
use super::save::files_in;
use crate::error::{Result, SparkError};
use crate::hadoop::paths;
use crate::scheduler::SparkContext;
use crate::sql::catalog::{self, Column, Content, DEFAULT_DATABASE, Storage, Table, View, full_name, quoted_name};
use crate::sql::conf;
use crate::sql::expr::errors::{analysis, legacy};
use crate::sql::logical::{FileTable, Op, Source};
use crate::sql::parser::{Change, IfPresent, NewTable, NewView, Query, Targets};
use crate::sql::types::quote;
use crate::trace::NodeId;

pub(super) const DEFAULT_FORMAT: &str = "parquet";

impl SessionState {
    pub(super) fn database_folder(&self, sc: &SparkContext, name: &str) -> Result<String> {
        let warehouse = paths::resolve(&**sc.files(), sc.trace(), self.conf.text(conf::WAREHOUSE))?;
        let own = self.catalog.databases.get(name).and_then(|database| database.location.clone());
        Ok(own.unwrap_or(if name == DEFAULT_DATABASE { warehouse } else { format!("{warehouse}/{name}.db") }))
    }

    /// In the catalog, a relative path starts from a database's folder, and not from the working one.
    pub(super) fn within(&self, sc: &SparkContext, database: &str, path: &str) -> Result<String> {
        let absolute = path.starts_with('/') || path.contains(":/");
        let path = if absolute { path.into() } else { format!("{}/{path}", self.database_folder(sc, database)?) };
        paths::resolve(&**sc.files(), sc.trace(), &path)
    }

    /// Where a new table or permanent view goes.
    pub(super) fn new_name(&self, name: &[String]) -> Result<[String; 2]> {
        let name = self.catalog.locate(name)?;
        self.catalog.database_name(&name[..1])?;
        catalog::check_name(&name[1]).map(|()| name)
    }

    /// The table that a `command` which cannot work on views is about.
    pub(super) fn files_table(&self, name: &[String], command: &str) -> Result<Table> {
        if self.catalog.view(name).is_some() {
            return Err(Table::expected(command, &quoted_name(name)));
        }
        let table = self.catalog.table(name)?;
        table.storage(command).map(|_| table.clone())
    }

    fn managed_folder(&self, sc: &SparkContext, [database, table]: &[String; 2]) -> Result<String> {
        let folder = format!("{}/{table}", self.database_folder(sc, database)?);
        if sc.files().status(&folder)?.is_some() && !sc.files().list(&folder)?.is_empty() {
            let text = format!(
                "Cannot name the managed table as {}, as its associated location 'file:{folder}' already exists. \
                 Please pick a different table name, or remove the existing location first.",
                full_name(&[database.clone(), table.clone()])
            );
            return Err(SparkError::condition("SparkRuntimeException", "LOCATION_ALREADY_EXISTS", "42710", text));
        }
        Ok(folder)
    }

    pub(super) async fn create_table(&mut self, sc: &mut SparkContext, mut new: NewTable, node: NodeId) -> Result<()> {
        if new.of_hive && self.conf.get("spark.sql.catalogImplementation")? == Some("hive") {
            return Err(SparkError::unsupported("Hive's STORED AS and ROW FORMAT; write USING csv or USING parquet"));
        } else if new.of_hive {
            let text = "CREATE Hive TABLE needs Hive support. Write USING csv or USING parquet instead.";
            return Err(analysis("NOT_SUPPORTED_COMMAND_WITHOUT_HIVE_SUPPORT", "0A000", text));
        }
        let name = self.new_name(&new.name)?;
        if self.catalog.table(&name).is_ok() {
            return if new.if_absent { Ok(()) } else { Err(already_exists(&name)) };
        }
        let path = new.options.extract_if(.., |(key, _)| key.eq_ignore_ascii_case("path")).last().map(|it| it.1);
        let given = new.location.take().or(path).map(|path| self.within(sc, &name[0], &path)).transpose()?;
        let managed = given.is_none();
        let location = given.map_or_else(|| self.managed_folder(sc, &name), Ok)?;
        let rows = new.query.as_ref().map(|query| self.analyze(sc, query, Some(node))).transpose()?;
        if let Some(rows) = &rows {
            new.columns = rows.output.iter().map(Column::of).collect();
        } else if let Some(other) = &new.like {
            self.copy_layout(sc, other.clone(), &mut new)?;
        }
        let format = new.format.take().unwrap_or(DEFAULT_FORMAT.into());
        if new.columns.is_empty() {
            self.infer_layout(sc, &format, &location, &mut new, node).await?;
        }
        let (columns, partition_columns) = (self.partitions_last(&new)?, new.partition_by.len());
        let storage = Storage {
            columns,
            partition_columns,
            format,
            options: new.options,
            location,
            managed,
            ..Storage::default()
        };
        let (properties, content) = (new.properties.into_iter().collect(), Content::Files(storage.clone()));
        let table = Table { name, comment: new.comment, properties, created: self.now, content };
        // A format or an option that is going to be refused must leave no table behind.
        table.with(storage.clone()).files(sc, &self.conf)?;
        let Some(rows) = rows else {
            self.catalog.store(table);
            return if managed { sc.files().make_folder(&storage.location) } else { Ok(()) };
        };
        if !managed && !files_in(sc, &storage.location)?.is_empty() {
            let text =
                format!("A table that is made from a query needs an empty folder, and {} is not.", storage.location);
            return Err(legacy("AnalysisException", "1241", text));
        }
        let rows = self.fitted(&table, &rows, &Targets::ByName, &Vec::new())?;
        self.write_table(sc, &table, &rows, None).await
    }

    fn copy_layout(&self, sc: &SparkContext, other: Vec<String>, new: &mut NewTable) -> Result<()> {
        new.columns = self.columns_of(sc, &other)?;
        if let Ok(Table { content: Content::Files(storage), .. }) = self.files_table(&other, "") {
            new.partition_by = storage.partition_names();
            new.format.get_or_insert(storage.format);
            new.options = storage.options;
        }
        Ok(())
    }

    /// Takes the columns from the files that are there already.
    async fn infer_layout(
        &self,
        sc: &mut SparkContext,
        format: &str,
        location: &str,
        new: &mut NewTable,
        node: NodeId,
    ) -> Result<()> {
        if files_in(sc, location)?.iter().all(|path| paths::is_hidden(path)) {
            let text = format!("Unable to infer schema for {format}: no files are at {location}.");
            return Err(analysis("UNABLE_TO_INFER_SCHEMA", "42KD9", text));
        }
        let options = [&new.options[..], &[("path".into(), location.into())]].concat();
        let relation = self.read(sc, FileTable { format: format.into(), options, schema: None }, node).await?;
        new.columns = relation.output.iter().map(Column::of).collect();
        if let Op::Relation(Source::Files(files), _) = &relation.op {
            new.partition_by = files.partition_columns.iter().map(|column| column.name.clone()).collect();
        }
        Ok(())
    }

    fn partitions_last(&self, new: &NewTable) -> Result<Vec<Column>> {
        let (settings, mut columns) = (self.conf.settings(), new.columns.clone());
        settings.check_distinct(columns.iter().map(|column| &column.name))?;
        settings.check_distinct(&new.partition_by)?;
        for name in &new.partition_by {
            let place = columns.iter().position(|column| settings.same_name(&column.name, name)).ok_or_else(|| {
                let text = format!("The partition column {} is not among the table's columns.", quote(name));
                analysis("COLUMN_NOT_DEFINED_IN_TABLE", "42703", text)
            })?;
            columns[place..].rotate_left(1);
        }
        if columns.len() == new.partition_by.len() {
            return Err(analysis(
                "ALL_PARTITION_COLUMNS_NOT_ALLOWED",
                "KD005",
                "Cannot use all columns for partition columns.",
            ));
        }
        Ok(columns)
    }

    pub(super) fn drop_table(&mut self, sc: &mut SparkContext, table: &Table) -> Result<()> {
        self.uncache_named(sc, &table.name)?;
        self.take_cached_from(sc, table);
        if let Content::Files(Storage { managed: true, location, .. }) = &table.content {
            sc.files().remove(location)?;
        }
        self.catalog.forget(&table.name);
        Ok(())
    }

    pub(super) async fn alter(
        &mut self,
        sc: &mut SparkContext,
        name: &[String],
        change: Change,
        node: NodeId,
    ) -> Result<()> {
        let temporary = self.catalog.view(name).cloned();
        match (change, temporary) {
            (Change::Query(view), temporary) => {
                if temporary.is_none() {
                    self.catalog.table(name)?;
                }
                self.define_view(sc, NewView { temporary: temporary.is_some(), if_present: IfPresent::Replace, ..view })
            }
            (Change::Rename(to), Some(view)) => {
                let to = [&name[..name.len() - 1], &to[to.len() - 1..]].concat();
                self.catalog.create_view(View { name: to, ..view }, false)?;
                self.catalog.drop_view(name);
                Ok(())
            }
            (Change::Rename(to), None) => self.rename(sc, self.catalog.table(name)?.clone(), &to),
            (Change::Properties(pairs), None) => {
                let mut table = self.catalog.table(name)?.clone();
                for (key, value) in pairs {
                    match value {
                        Some(value) => table.properties.insert(key, value),
                        None => table.properties.remove(&key),
                    };
                }
                self.catalog.store(table);
                Ok(())
            }
            (Change::Refresh, _) => self.refresh(sc, &self.analyze(sc, &Query::table(name), None)?).await,
            (Change::Analyze { scan }, _) => {
                self.files_table(name, "ANALYZE TABLE")?;
                let plan = self.analyze(sc, &Query::table(name), Some(node))?;
                if scan { self.count(sc, &plan).await.map(drop) } else { Ok(()) }
            }
            (change, _) => {
                let table = self.files_table(name, "ALTER TABLE")?;
                let storage = self.changed_storage(sc, &table, change)?;
                self.replace_storage(sc, &table, storage).await
            }
        }
    }

    fn rename(&mut self, sc: &mut SparkContext, mut table: Table, to: &[String]) -> Result<()> {
        let to = self.new_name(&if to.len() == 1 { vec![table.name[0].clone(), to[0].clone()] } else { to.into() })?;
        if self.catalog.table(&to).is_ok() {
            return Err(already_exists(&to));
        } else if to[0] != table.name[0] {
            let text = "A table cannot move to another database.";
            return Err(analysis("RENAME_TABLE_SOURCE_DESTINATION_DATABASE_MISMATCH", "3F000", text));
        }
        self.take_cached_from(sc, &table);
        if let Content::Files(storage) = &table.content {
            let mut storage = storage.clone();
            if storage.managed {
                let folder = self.managed_folder(sc, &to)?;
                sc.files().rename(&std::mem::replace(&mut storage.location, folder.clone()), &folder)?;
            }
            table = table.with(storage);
        }
        self.catalog.forget(&table.name);
        self.catalog.store(Table { name: to, ..table });
        Ok(())
    }
}
