//! `df.write.save`: what becomes of the files that are there already.

use std::collections::BTreeSet;

use super::SessionState;
use crate::error::{Result, illegal};
use crate::hadoop::paths;
use crate::scheduler::SparkContext;
use crate::sql::catalog::partition_of;
use crate::sql::conf;
use crate::sql::execution::{Environment, QueryExecution};
use crate::sql::expr::errors::analysis;
use crate::sql::files::{Write, WriteFiles};
use crate::sql::logical::Plan;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SaveMode {
    Overwrite,
    Append,
    Ignore,
    ErrorIfExists,
}

impl SaveMode {
    pub fn parse(name: &str) -> Result<Self> {
        Ok(match name.to_lowercase().as_str() {
            "overwrite" => Self::Overwrite,
            "append" => Self::Append,
            "ignore" => Self::Ignore,
            "error" | "errorifexists" | "default" => Self::ErrorIfExists,
            _ => {
                let valid = "overwrite, append, ignore, error, errorifexists, default";
                let text = format!("The specified save mode \"{name}\" is invalid. Valid modes are {valid}.");
                return Err(analysis("INVALID_SAVE_MODE", "42000", text));
            }
        })
    }
}

/// Every file at or beneath a path.
pub(super) fn files_in(sc: &SparkContext, path: &str) -> Result<BTreeSet<String>> {
    let mut pending = Vec::from_iter(sc.files().status(path)?.map(|status| (path.to_string(), status)));
    let mut files = BTreeSet::new();
    while let Some((path, status)) = pending.pop() {
        if status.folder {
            pending.extend(paths::children(&**sc.files(), &path)?);
        } else {
            files.insert(path);
        }
    }
    Ok(files)
}

/// Removes those of a folder's `old` files whose partition `goes`.
pub(super) fn remove_old(
    sc: &SparkContext,
    folder: &str,
    old: &BTreeSet<String>,
    goes: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let mut going = old.iter().filter(|file| goes(partition_of(folder, file)) && !file.contains("_SUCCESS"));
    going.try_for_each(|file| sc.files().remove(file))
}

impl SessionState {
    pub(super) async fn save(&self, sc: &mut SparkContext, rows: &Plan, write: Write, mode: SaveMode) -> Result<()> {
        let write = Write { folder: paths::resolve(&**sc.files(), sc.trace(), &write.folder)?, ..write };
        // A write that is going to be refused must not delete anything first.
        let writer = write.prepare(rows.schema(), &self.conf)?;
        let mut old = BTreeSet::new();
        if sc.files().status(&write.folder)?.is_some() {
            match mode {
                SaveMode::Ignore => return Ok(()),
                SaveMode::Append => {}
                SaveMode::Overwrite
                    if self.overwrites_dynamically(&write.options)? && !write.partition_by.is_empty() =>
                {
                    old = files_in(sc, &write.folder)?;
                }
                SaveMode::Overwrite => sc.files().remove(&write.folder)?,
                SaveMode::ErrorIfExists => {
                    let text = format!(
                        "Path file:{} already exists. Set mode as \"overwrite\" to overwrite the existing path.",
                        write.folder
                    );
                    return Err(analysis("PATH_ALREADY_EXISTS", "42K04", text));
                }
            }
        }
        let written = self.write(sc, rows, &write, writer).await?;
        remove_old(sc, &write.folder, &old, &|partition| written.contains(partition))
    }

    /// Whether an overwrite replaces only the partitions that it has rows for.
    pub(super) fn overwrites_dynamically(&self, options: &[(String, String)]) -> Result<bool> {
        let option = options.iter().find(|(key, _)| key.eq_ignore_ascii_case("partitionOverwriteMode"));
        match option.map_or(self.conf.text(conf::PARTITION_OVERWRITE_MODE), |it| &it.1).to_lowercase().as_str() {
            "static" => Ok(false),
            "dynamic" => Ok(true),
            other => Err(illegal(format!("partitionOverwriteMode must be static or dynamic, not {other}."))),
        }
    }

    /// Gives the partitions that got files.
    pub(super) async fn write(
        &self,
        sc: &mut SparkContext,
        rows: &Plan,
        write: &Write,
        writer: WriteFiles,
    ) -> Result<BTreeSet<String>> {
        let rows = self.runnable(sc, rows).await?;
        let query = QueryExecution::new(&rows, Environment { for_driver: false, ..self.environment() }, sc)?;
        let added = write.run(sc, &query, writer).await?;
        Ok(added.iter().map(|(file, _)| partition_of(&write.folder, file).into()).collect())
    }
}
