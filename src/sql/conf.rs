//! A session's settings. Each is honoured, accepted with a note because it only tunes a JVM, or refused by name.

use std::collections::BTreeMap;

use super::expr::Settings;
use super::expr::errors::analysis;
use crate::error::{Result, SparkError};

#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    Whole,
    Positive,
    Bytes,
    Zone,
    Text,
    /// It changes results or plans, and only its default is implemented.
    Fixed,
    /// Its default and one other value are implemented.
    DefaultOr(&'static str),
    /// Programs ask for its value, though it has no effect here.
    Idle,
}

/// A setting under `spark.sql.`, and its default; an empty default means that it has none.
#[derive(Clone, Copy)]
pub struct Entry(&'static str, &'static str, Kind);

pub const ADAPTIVE: Entry = Entry("adaptive.enabled", "true", Kind::Boolean);
pub const ADAPTIVE_BROADCAST_THRESHOLD: Entry = Entry("adaptive.autoBroadcastJoinThreshold", "", Kind::Bytes);
pub const ADVISORY_PARTITION_SIZE: Entry = Entry("adaptive.advisoryPartitionSizeInBytes", "67108864b", Kind::Bytes);
pub const BROADCAST_THRESHOLD: Entry = Entry("autoBroadcastJoinThreshold", "10485760b", Kind::Bytes);
pub const COALESCE_PARTITIONS: Entry = Entry("adaptive.coalescePartitions.enabled", "true", Kind::Boolean);
pub const LOCAL_SHUFFLE_READER: Entry = Entry("adaptive.localShuffleReader.enabled", "true", Kind::Boolean);
pub const MIN_PARTITION_SIZE: Entry = Entry("adaptive.coalescePartitions.minPartitionSize", "1048576b", Kind::Bytes);
pub const PARALLELISM_FIRST: Entry = Entry("adaptive.coalescePartitions.parallelismFirst", "true", Kind::Boolean);
pub const EXCLUDED_RULES: Entry = Entry("optimizer.excludedRules", "", Kind::Text);
pub const MAX_PARTITION_BYTES: Entry = Entry("files.maxPartitionBytes", "134217728b", Kind::Bytes);
pub const OPEN_COST: Entry = Entry("files.openCostInBytes", "4194304b", Kind::Bytes);
pub const PARTITION_OVERWRITE_MODE: Entry =
    Entry("sources.partitionOverwriteMode", "STATIC", Kind::DefaultOr("DYNAMIC"));
pub const IGNORE_CORRUPT_FILES: Entry = Entry("files.ignoreCorruptFiles", "false", Kind::Boolean);
pub const IGNORE_MISSING_FILES: Entry = Entry("files.ignoreMissingFiles", "false", Kind::Boolean);
pub const INFER_PARTITION_TYPES: Entry = Entry("sources.partitionColumnTypeInference.enabled", "true", Kind::Boolean);
pub const MAX_RECORDS_PER_FILE: Entry = Entry("files.maxRecordsPerFile", "0", Kind::Text);
pub const MERGE_SCHEMA: Entry = Entry("parquet.mergeSchema", "false", Kind::Boolean);
pub const PARQUET_CODEC: Entry = Entry("parquet.compression.codec", "snappy", Kind::Text);
pub const PIVOT_MAX_VALUES: Entry = Entry("pivotMaxValues", "10000", Kind::Positive);
pub const WAREHOUSE: Entry = Entry("warehouse.dir", "spark-warehouse", Kind::Text);
pub const CHECKPOINT_LOCATION: Entry = Entry("streaming.checkpointLocation", "", Kind::Text);
pub const CHECK_CORRECTNESS: Entry =
    Entry("streaming.statefulOperator.checkCorrectness.enabled", "true", Kind::Boolean);
pub const COMMIT_VALIDATION: Entry = Entry("streaming.stateStore.commitValidation.enabled", "true", Kind::Boolean);
pub const BATCHES_RETAINED: Entry = Entry("streaming.minBatchesToRetain", "100", Kind::Positive);
pub const NO_DATA_BATCHES: Entry = Entry("streaming.noDataMicroBatches.enabled", "true", Kind::Boolean);
pub const RECENT_PROGRESS: Entry = Entry("streaming.numRecentProgressUpdates", "100", Kind::Positive);
pub const STREAM_SCHEMA_INFERENCE: Entry = Entry("streaming.schemaInference", "false", Kind::Boolean);
pub const WATERMARK_POLICY: Entry = Entry("streaming.multipleWatermarkPolicy", "min", Kind::DefaultOr("max"));
const ANSI: Entry = Entry("ansi.enabled", "true", Kind::Boolean);
const CASE_SENSITIVE: Entry = Entry("caseSensitive", "false", Kind::Boolean);
const INITIAL_PARTITIONS: Entry = Entry("adaptive.coalescePartitions.initialPartitionNum", "", Kind::Positive);
const MAP_KEY_POLICY: Entry = Entry("mapKeyDedupPolicy", "EXCEPTION", Kind::DefaultOr("LAST_WIN"));
const TIME_PARSER_POLICY: Entry = Entry("legacy.timeParserPolicy", "CORRECTED", Kind::DefaultOr("LEGACY"));
const SHUFFLE_PARTITIONS: Entry = Entry("shuffle.partitions", "200", Kind::Positive);
const TIME_ZONE: Entry = Entry("session.timeZone", "UTC", Kind::Zone);

const ENTRIES: &[Entry] = &[
    ADAPTIVE,
    ADAPTIVE_BROADCAST_THRESHOLD,
    ADVISORY_PARTITION_SIZE,
    ANSI,
    BROADCAST_THRESHOLD,
    CASE_SENSITIVE,
    COALESCE_PARTITIONS,
    EXCLUDED_RULES,
    IGNORE_CORRUPT_FILES,
    IGNORE_MISSING_FILES,
    INFER_PARTITION_TYPES,
    INITIAL_PARTITIONS,
    LOCAL_SHUFFLE_READER,
    MAX_PARTITION_BYTES,
    MAX_RECORDS_PER_FILE,
    MERGE_SCHEMA,
    MIN_PARTITION_SIZE,
    OPEN_COST,
    PARALLELISM_FIRST,
    PARQUET_CODEC,
    PARTITION_OVERWRITE_MODE,
    SHUFFLE_PARTITIONS,
    TIME_ZONE,
    WAREHOUSE,
    BATCHES_RETAINED,
    CHECKPOINT_LOCATION,
    CHECK_CORRECTNESS,
    COMMIT_VALIDATION,
    NO_DATA_BATCHES,
    RECENT_PROGRESS,
    STREAM_SCHEMA_INFERENCE,
    WATERMARK_POLICY,
    Entry("streaming.stateStore.stateSchemaCheck", "true", Kind::Fixed),
    Entry("streaming.statefulOperator.allowMultiple", "true", Kind::Fixed),
    Entry("streaming.stopActiveRunOnRestart", "true", Kind::Fixed),
    Entry("streaming.unsupportedOperationCheck", "true", Kind::Fixed),
    Entry("ansi.doubleQuotedIdentifiers", "false", Kind::Fixed),
    Entry("cbo.enabled", "false", Kind::Fixed),
    Entry("codegen.wholeStage", "true", Kind::Fixed),
    Entry("columnNameOfCorruptRecord", "_corrupt_record", Kind::Fixed),
    Entry("crossJoin.enabled", "true", Kind::Fixed),
    Entry("debug.maxToStringFields", "25", Kind::Idle),
    Entry("groupByAliases", "true", Kind::Fixed),
    Entry("groupByOrdinal", "true", Kind::Fixed),
    Entry("join.preferSortMergeJoin", "true", Kind::Fixed),
    TIME_PARSER_POLICY,
    MAP_KEY_POLICY,
    Entry("orderByOrdinal", "true", Kind::Fixed),
    Entry("parquet.binaryAsString", "false", Kind::Fixed),
    Entry("parquet.fieldId.read.enabled", "false", Kind::Fixed),
    Entry("parquet.inferTimestampNTZ.enabled", "true", Kind::Fixed),
    Entry("parquet.int96AsTimestamp", "true", Kind::Fixed),
    Entry("parquet.int96TimestampConversion", "false", Kind::Fixed),
    Entry("parquet.outputTimestampType", "INT96", Kind::DefaultOr("TIMESTAMP_MICROS")),
    PIVOT_MAX_VALUES,
    Entry("repl.eagerEval.enabled", "false", Kind::Boolean),
    Entry("repl.eagerEval.maxNumRows", "20", Kind::Whole),
    Entry("repl.eagerEval.truncate", "20", Kind::Whole),
    Entry("storeAssignmentPolicy", "ANSI", Kind::Fixed),
    Entry("legacy.createHiveTableByDefault", "false", Kind::Fixed),
    Entry("adaptive.skewJoin.enabled", "true", Kind::Idle),
    Entry("adaptive.skewJoin.skewedPartitionFactor", "5.0", Kind::Idle),
    Entry("adaptive.skewJoin.skewedPartitionThresholdInBytes", "268435456b", Kind::Idle),
    Entry("broadcastTimeout", "300000ms", Kind::Idle),
    Entry("catalogImplementation", "in-memory", Kind::Idle),
    Entry("inMemoryColumnarStorage.batchSize", "10000", Kind::Idle),
    Entry("inMemoryColumnarStorage.compressed", "true", Kind::Idle),
    Entry("optimizer.dynamicPartitionPruning.enabled", "true", Kind::Idle),
    Entry("sources.default", "parquet", Kind::Fixed),
    Entry("timestampType", "TIMESTAMP_LTZ", Kind::Fixed),
];

/// Prefixes of settings that tune a JVM, or features whose absence is reported when they are used.
const WITHOUT_EFFECT: &[&str] = &[
    "adaptive.skewJoin.",
    "execution.arrow.",
    "execution.pyspark.udf.",
    "hive.",
    "inMemoryColumnarStorage.",
    "orc.",
    "parquet.",
    "pyspark.jvmStacktrace.",
    "streaming.",
    "ui.",
];

/// Prefixes of settings that a running application has already read.
const FIXED_AT_START: &[&str] =
    &["spark.executor.", "spark.driver.", "spark.memory.", "spark.serializer", "spark.default.parallelism"];
const STATIC: &[&str] = &["spark.sql.warehouse.dir", "spark.sql.catalogImplementation", "spark.sql.extensions"];

const PREFIX: &str = "spark.sql.";

#[derive(Clone, Default)]
pub struct Conf {
    values: BTreeMap<String, String>,
}

impl Conf {
    /// Sets a value while the session runs. Gives a note if it will have no effect.
    pub fn set(&mut self, key: &str, value: &str) -> Result<Option<String>> {
        if STATIC.contains(&key) {
            let text = format!("Cannot modify the value of the static Spark config: \"{key}\".");
            return Err(analysis("CANNOT_MODIFY_STATIC_CONFIG", "46110", text));
        }
        if FIXED_AT_START.iter().any(|prefix| key.starts_with(prefix)) {
            let text = format!("Cannot modify the value of the Spark config: \"{key}\".");
            return Err(analysis("CANNOT_MODIFY_CONFIG", "46110", text));
        }
        self.initialize(key, value)
    }

    /// Sets a value from the session's builder, which may also give those that `set` refuses.
    pub fn initialize(&mut self, key: &str, value: &str) -> Result<Option<String>> {
        let idle = match (entry(key), key.strip_prefix(PREFIX)) {
            (Some(entry), _) => validate(entry, key, value).map(|()| matches!(entry.2, Kind::Idle))?,
            (None, Some(name)) if WITHOUT_EFFECT.iter().any(|prefix| name.starts_with(prefix)) => true,
            (None, Some(_)) => return Err(SparkError::unsupported(format!("the setting {key}"))),
            (None, None) => false,
        };
        self.values.insert(key.into(), value.into());
        Ok(idle.then(|| format!("{key} is accepted, but has no effect here.")))
    }

    /// Puts one setting, or all, back to what it is in `initial`.
    pub fn reset(&mut self, key: Option<&str>, initial: &Self) {
        let chosen = |name: &str| key.is_none_or(|key| key == name);
        self.values.retain(|name, _| !chosen(name));
        self.values.extend(initial.values.clone().into_iter().filter(|(name, _)| chosen(name)));
    }

    /// Replaces each `${name}` in SQL text with that setting's value, or with nothing.
    pub fn substitute(&self, text: &str) -> String {
        let mut pieces = text.split("${");
        let mut out = pieces.next().unwrap_or_default().to_string();
        for piece in pieces {
            match piece.split_once('}').filter(|(name, _)| !name.is_empty() && !name.contains(char::is_whitespace)) {
                Some((name, rest)) => {
                    let name = name.split_once(':').map_or(name, |(_, name)| name);
                    out.extend([self.get(name).ok().flatten().unwrap_or_default(), rest]);
                }
                None => out.extend(["${", piece]),
            }
        }
        out
    }

    pub fn unset(&mut self, key: &str) {
        self.values.remove(key);
    }

    /// What was set, and not the defaults.
    pub fn all(&self) -> &BTreeMap<String, String> {
        &self.values
    }

    pub fn get(&self, key: &str) -> Result<Option<&str>> {
        match (self.values.get(key), entry(key)) {
            (Some(value), _) => Ok(Some(value)),
            (None, Some(Entry(_, default, _))) => Ok(Some(default).filter(|default| !default.is_empty())),
            (None, None) if key.starts_with(PREFIX) => Err(SparkError::unsupported(format!("the setting {key}"))),
            (None, None) => {
                let text = format!("The SQL config \"{key}\" cannot be found. Please verify that the config exists.");
                Err(SparkError::condition("SparkNoSuchElementException", "SQL_CONF_NOT_FOUND", "42K0I", text))
            }
        }
    }

    pub fn is_modifiable(key: &str) -> bool {
        entry(key).is_some()
    }

    pub fn text(&self, Entry(name, default, _): Entry) -> &str {
        self.values.get(&format!("{PREFIX}{name}")).map_or(default, |value| value.trim())
    }

    pub fn flag(&self, entry: Entry) -> bool {
        self.text(entry).eq_ignore_ascii_case("true")
    }

    /// A count or a size in bytes.
    pub fn number(&self, entry: Entry) -> Option<i64> {
        parse_bytes(self.text(entry))
    }

    pub fn shuffle_partitions(&self) -> u32 {
        let initial = self.number(INITIAL_PARTITIONS).filter(|_| self.flag(ADAPTIVE) && self.flag(COALESCE_PARTITIONS));
        initial.or(self.number(SHUFFLE_PARTITIONS)).unwrap_or(1) as u32
    }

    pub fn settings(&self) -> Settings {
        let time_zone = self.text(TIME_ZONE).into();
        let changed = |entry: Entry| !self.text(entry).eq_ignore_ascii_case(entry.1);
        let (legacy_patterns, last_key_wins) = (changed(TIME_PARSER_POLICY), changed(MAP_KEY_POLICY));
        let (ansi, case_sensitive) = (self.flag(ANSI), self.flag(CASE_SENSITIVE));
        Settings { ansi, case_sensitive, time_zone, legacy_patterns, last_key_wins }
    }
}

fn entry(key: &str) -> Option<Entry> {
    let name = key.strip_prefix(PREFIX)?;
    ENTRIES.iter().find(|entry| entry.0 == name).copied()
}

fn validate(Entry(_, default, kind): Entry, key: &str, value: &str) -> Result<()> {
    let invalid = |condition: &str, reason: String| {
        let text = format!("The value '{value}' in the config \"{key}\" is invalid. {reason}");
        Err(SparkError::condition(
            "IllegalArgumentException",
            &format!("INVALID_CONF_VALUE.{condition}"),
            "22022",
            text,
        ))
    };
    let expected = |name: &str| invalid("TYPE_MISMATCH", format!("It should be a/an '{name}' value."));
    let value = value.trim();
    match kind {
        Kind::Boolean if value.to_lowercase().parse::<bool>().is_err() => expected("boolean"),
        Kind::Whole | Kind::Positive => match (kind, value.parse::<i32>()) {
            (_, Err(_)) => expected("int"),
            (Kind::Positive, Ok(..=0)) => invalid("REQUIREMENT", format!("The value of {key} must be positive")),
            _ => Ok(()),
        },
        Kind::Bytes if parse_bytes(value).is_none() => expected("bytes"),
        Kind::Zone if super::types::datetime::Zone::named(value).is_err() => {
            invalid("TIME_ZONE", "Cannot resolve the given timezone.".into())
        }
        Kind::DefaultOr(other) if value.eq_ignore_ascii_case(other) => Ok(()),
        Kind::Fixed | Kind::DefaultOr(_) if !value.eq_ignore_ascii_case(default) => {
            Err(SparkError::unsupported(format!("{key}={value}, only its default, {default}")))
        }
        _ => Ok(()),
    }
}

/// Reads "10MB", "64k" or "-1".
pub fn parse_bytes(text: &str) -> Option<i64> {
    let (sign, size) = text.strip_prefix('-').map_or((1, text), |size| (-1, size));
    Some(sign * i64::try_from(crate::scheduler::parse_bytes(size)?).ok()?)
}
