//! A table's partitions: the folders, such as `year=2024/month=1`, that the catalog knows of.

use super::SessionState;
use super::save::files_in;
use crate::error::{Result, SparkError};
use crate::scheduler::SparkContext;
use crate::sql::catalog::{Storage, Table, full_name, partition_of};
use crate::sql::expr::errors::analysis;
use crate::sql::files::partition_folder;
use crate::sql::parser::{Change, PartitionSpec};
use crate::sql::tree::join_text;
use crate::sql::types::{DataType, quote};

pub(super) fn is_in(partition: &str, prefix: &str) -> bool {
    prefix.is_empty() || format!("{partition}/").starts_with(&format!("{prefix}/"))
}

fn not_found(table: &Table, what: &str) -> SparkError {
    analysis("PARTITIONS_NOT_FOUND", "428FT", format!("The table {} has no partition {what}.", full_name(&table.name)))
}

impl Storage {
    /// An external table keeps its files, unless they are being replaced.
    pub(super) fn drop_partitions(&mut self, sc: &SparkContext, goes: impl Fn(&str) -> bool) -> Result<()> {
        for partition in self.partitions.extract_if(.., |partition| goes(partition)) {
            let mut folder = format!("{}/{partition}", self.location);
            if self.managed {
                sc.files().remove(&folder)?;
            }
            while folder.len() > self.location.len() && files_in(sc, &folder)?.is_empty() {
                sc.files().remove(&folder)?;
                folder.truncate(folder.rfind('/').unwrap_or(0));
            }
        }
        Ok(())
    }
}

impl SessionState {
    /// The folder for each partition column, where the specification gives its value.
    fn folders(&self, table: &Table, spec: &PartitionSpec) -> Result<Vec<Option<String>>> {
        let (settings, columns) = (self.conf.settings(), table.storage("PARTITION")?.partitioned_by());
        let mut folders = vec![None; columns.len()];
        for (name, value) in spec {
            let place = columns.iter().position(|column| settings.same_name(&column.name, name));
            let place = place.ok_or_else(|| not_found(table, &format!("column {}", quote(name))))?;
            if let Some(value) = value.clone() {
                let typed = value.resolve(&settings)?.cast(columns[place].data_type.clone(), &settings)?;
                let text = typed.cast(DataType::String, &settings)?.constant()?;
                folders[place] = Some(partition_folder(&columns[place].name, text.as_str()));
            }
        }
        Ok(folders)
    }

    /// The folder that holds all the partitions of an insert.
    pub(super) fn partition_prefix(&self, table: &Table, spec: &PartitionSpec) -> Result<String> {
        let folders = self.folders(table, spec)?;
        if !folders.is_sorted_by_key(Option::is_none) {
            return Err(SparkError::unsupported("a partition column with a value after one without"));
        }
        Ok(join_text(folders.iter().flatten(), "/"))
    }

    pub(super) fn partitions(&self, table: &Table, spec: &PartitionSpec) -> Result<Vec<String>> {
        let folders = self.folders(table, spec)?;
        if folders.is_empty() {
            let text =
                format!("The partition command is invalid. Table {} is not partitioned.", full_name(&table.name));
            return Err(analysis("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "42601", text));
        }
        let fits = |path: &&String| path.split('/').zip(&folders).all(|(own, it)| it.iter().all(|it| it == own));
        Ok(table.storage("PARTITION")?.partitions.iter().filter(fits).cloned().collect())
    }

    pub(super) fn changed_storage(&self, sc: &SparkContext, table: &Table, change: Change) -> Result<Storage> {
        let mut storage = table.storage("ALTER TABLE")?.clone();
        let location = storage.location.clone();
        match change {
            Change::AddColumns(columns) if columns.iter().any(|column| column.default.is_some()) => {
                return Err(SparkError::unsupported("a DEFAULT on a column that is added to a table"));
            }
            Change::AddColumns(columns) => {
                let end = storage.columns.len() - storage.partition_columns;
                storage.columns.splice(end..end, columns);
                self.conf.settings().check_distinct(storage.columns.iter().map(|column| &column.name))?;
            }
            Change::Recover => {
                self.partitions(table, &Vec::new())?;
                let files = files_in(sc, &location)?;
                let found = files.iter().map(|file| partition_of(&location, file).to_string());
                let depth = storage.partition_columns;
                storage.partitions.extend(found.filter(|folder| folder.matches('=').count() == depth));
            }
            Change::Truncate(_) if !storage.managed => {
                let text = format!("Cannot truncate {}, which is an external table.", full_name(&table.name));
                return Err(analysis("CANNOT_TRUNCATE_EXTERNAL_TABLE", "0A000", text));
            }
            Change::Truncate(spec) => {
                let folders = if spec.is_empty() { vec![String::new()] } else { self.partitions(table, &spec)? };
                for folder in folders {
                    files_in(sc, format!("{location}/{folder}").trim_end_matches('/'))?
                        .iter()
                        .try_for_each(|file| sc.files().remove(file))?;
                }
            }
            Change::Partitions { specs, add, forgiving } => {
                for spec in specs {
                    let (found, folders) = (self.partitions(table, &spec)?, self.folders(table, &spec)?);
                    let folder = join_text(folders.iter().flatten(), "/");
                    match (add, found.is_empty()) {
                        (true, _) if folders.contains(&None) => return Err(not_found(table, &folder)),
                        (true, true) => {
                            sc.files().make_folder(&format!("{location}/{folder}"))?;
                            storage.partitions.insert(folder);
                        }
                        (false, false) => storage.drop_partitions(sc, |it| found.iter().any(|gone| gone == it))?,
                        _ if forgiving => {}
                        (false, true) => return Err(not_found(table, &folder)),
                        (true, false) => {
                            let text = format!("The table {} has the partition {folder}.", full_name(&table.name));
                            return Err(analysis("PARTITIONS_ALREADY_EXIST", "428FT", text));
                        }
                    }
                }
            }
            _ => return Err(Table::expected("ALTER TABLE", &full_name(&table.name))),
        }
        Ok(storage)
    }
}
