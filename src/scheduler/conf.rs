//! The settings of a SparkContext: which are honoured, which only get a note, and which are refused.

use std::collections::BTreeMap;

use super::parse_bytes;
use crate::error::{Result, SparkError, failure, illegal};
use crate::trace::{Scenario, Setting};

const MAX_EXECUTORS: u32 = 8;
/// What `local[*]` and cluster masters get on every machine, so that a class sees one picture.
const DEFAULT_CORES: u32 = 4;
const MEBIBYTE: u64 = 1 << 20;
/// A wasm heap holds several copies of a result on its way to Python.
const MAX_RESULT_SIZE: u64 = 256 * MEBIBYTE;
const STORAGE_MEMORY: u64 = 256 * MEBIBYTE;

/// Keys, or their prefixes, that this engine or its facade acts on.
const HONOURED: &[&str] = &[
    "spark.master",
    "spark.app.",
    "spark.default.parallelism",
    "spark.driver.maxResultSize",
    "spark.sql.",
    "spark.speculation",
    "spark.checkpoint.dir",
];
/// These change what a program computes.
const REFUSED: &[&str] = &[
    "spark.task.cpus",
    "spark.speculation.",
    "spark.executorEnv.",
    "spark.hadoopRDD.",
    "spark.hadoop.mapred",
    "spark.hadoop.textinputformat.",
    "spark.hadoop.validateOutputSpecs",
    "spark.files.ignore",
    "spark.rdd.limit.",
    "spark.submit.pyFiles",
];

#[derive(Clone, Debug)]
pub struct SparkConf {
    pub app_name: String,
    pub master: String,
    pub python_version: String,
    pub cores: u32,
    pub default_parallelism: u32,
    pub max_result_size: u64,
    /// For each executor's cached blocks, in bytes.
    pub storage_memory: u64,
    pub speculation: bool,
    pub settings: Vec<Setting>,
    /// What to tell the student about settings that mean nothing here.
    pub notes: Vec<String>,
}

impl SparkConf {
    pub fn new(settings: &BTreeMap<String, String>, scenario: &Scenario) -> Result<Self> {
        let among = |keys: &[&str], key: &str| keys.iter().any(|prefix| key.starts_with(prefix));
        if let Some(key) = settings.keys().find(|key| among(REFUSED, key)) {
            return Err(SparkError::unsupported(format!("the setting {key}")));
        }
        let describe = |(key, value): (&String, &String)| Setting {
            key: key.clone(),
            value: value.clone(),
            honoured: !key.starts_with("spark.") || among(HONOURED, key),
        };
        let described: Vec<Setting> = settings.iter().map(describe).collect();
        let idle = described.iter().filter(|setting| !setting.honoured);
        let mut notes: Vec<_> = idle
            .map(|Setting { key, .. }| format!("{key} has no effect here: it matters only to a JVM or a real cluster."))
            .collect();

        let master = settings.get("spark.master").map_or("local[*]", String::as_str);
        let chosen = scenario.executors.map(|executors| executors.clamp(1, MAX_EXECUTORS));
        let available = chosen.unwrap_or(DEFAULT_CORES);
        let cores = local_cores(master, available)?.unwrap_or_else(|| {
            notes.push(format!(
                "There is no {master} cluster here: the program runs on {available} executors in this sandbox."
            ));
            available
        });
        let default_parallelism = match settings.get("spark.default.parallelism") {
            Some(text) => text.trim().parse().map_err(|_| invalid("spark.default.parallelism", text, "int"))?,
            None => cores,
        };
        let max_result_size = match settings.get("spark.driver.maxResultSize") {
            Some(text) => {
                parse_bytes(text).ok_or_else(|| invalid("spark.driver.maxResultSize", text, "a size such as 1g"))?
            }
            None => 0,
        };
        Ok(Self {
            app_name: settings.get("spark.app.name").cloned().unwrap_or_default(),
            master: master.into(),
            python_version: String::new(),
            cores: chosen.unwrap_or(cores),
            default_parallelism,
            max_result_size: [Some(max_result_size), scenario.driver_memory]
                .into_iter()
                .flatten()
                .filter(|&size| size > 0)
                .fold(MAX_RESULT_SIZE, u64::min),
            storage_memory: scenario.executor_memory.unwrap_or(STORAGE_MEMORY).min(STORAGE_MEMORY),
            speculation: settings.get("spark.speculation").is_some_and(|value| value.eq_ignore_ascii_case("true")),
            settings: described,
            notes,
        })
    }

    /// The cores of each executor. Past `MAX_EXECUTORS`, further ones become task slots.
    pub fn executor_cores(&self) -> Vec<u32> {
        let count = self.cores.min(MAX_EXECUTORS);
        (0..count).map(|before| (self.cores - before).div_ceil(count)).collect()
    }
}

/// `None` for the master of a real cluster.
fn local_cores(master: &str, available: u32) -> Result<Option<u32>> {
    const CLUSTERS: [&str; 4] = ["yarn", "spark://", "k8s://", "local-cluster["];
    if CLUSTERS.iter().any(|prefix| master.starts_with(prefix)) {
        return Ok(None);
    }
    let inside = if master == "local" {
        Some("1")
    } else {
        master.strip_prefix("local[").and_then(|rest| rest.strip_suffix(']'))
    };
    let (threads, attempts) = inside.map(|text| text.split_once(',').unwrap_or((text, "1"))).unwrap_or_default();
    match (threads.trim_end(), threads.trim_end().parse::<u16>(), attempts.trim_start().parse::<u32>()) {
        (_, _, Ok(2..)) => {
            Err(SparkError::unsupported(format!("retrying tasks that raise, as the master {master} asks")))
        }
        ("*", _, Ok(_)) => Ok(Some(available)),
        (_, Ok(0), Ok(_)) => Err(failure("Asked to run locally with 0 threads")),
        (_, Ok(cores), Ok(_)) => Ok(Some(cores.into())),
        _ => Err(failure(format!("Could not parse Master URL: '{master}'"))),
    }
}

fn invalid(key: &str, text: &str, expected: &str) -> SparkError {
    illegal(format!("{key} should be {expected}, but was {text}"))
}
