//! Executors, their task slots, and the modelled clock. Nothing here depends on real time, so a run always gives
//! the same trace.

use std::collections::BTreeMap;
use std::ops::Range;

use super::SparkConf;
use crate::trace::{ExecutorId, Time};

const TASK_OVERHEAD: Time = 1_000;
const ROW_COST: Time = 1;
const SLOWDOWN: Time = 10;

#[derive(Clone, Copy)]
struct Machine {
    cores: u32,
    slow: bool,
}

/// The executors that are alive; there is always one.
pub struct Executors {
    alive: BTreeMap<ExecutorId, Machine>,
    last_id: ExecutorId,
}

impl Executors {
    pub fn new(conf: &SparkConf) -> Self {
        let machines = conf.executor_cores().into_iter().map(|cores| Machine { cores, slow: false });
        Self { last_id: machines.len() as ExecutorId, alive: (1..).zip(machines).collect() }
    }

    pub fn cores(&self, executor: ExecutorId) -> u32 {
        self.alive.get(&executor).map_or(0, |machine| machine.cores)
    }

    pub fn is_alive(&self, executor: ExecutorId) -> bool {
        self.alive.contains_key(&executor)
    }

    /// The others, starting with the next.
    pub fn after(&self, executor: ExecutorId) -> impl Iterator<Item = ExecutorId> {
        self.alive.range(executor + 1..).chain(self.alive.range(..executor)).map(|(&id, _)| id)
    }

    pub fn slow_down(&mut self, executor: ExecutorId) {
        self.alive.entry(executor).and_modify(|machine| machine.slow = true);
    }

    /// Returns the executor that starts in its place, if it was the last.
    pub fn remove(&mut self, executor: ExecutorId) -> Option<ExecutorId> {
        let machine = self.alive.remove(&executor).filter(|_| self.alive.is_empty())?;
        self.last_id += 1;
        self.alive.insert(self.last_id, Machine { slow: false, ..machine });
        Some(self.last_id)
    }

    pub fn slots(&self, now: Time) -> Slots {
        let most = self.alive.values().map(|machine| machine.cores).max().unwrap_or(0);
        let cores = (0..most).flat_map(|core| self.alive.iter().filter(move |(_, machine)| core < machine.cores));
        Slots(cores.map(|(&executor, machine)| Slot { executor, slow: machine.slow, free_at: now }).collect())
    }
}

#[derive(Clone)]
struct Slot {
    executor: ExecutorId,
    slow: bool,
    free_at: Time,
}

/// When each core is next free.
#[derive(Clone)]
pub struct Slots(Vec<Slot>);

impl Slots {
    pub fn executor(&self, slot: usize) -> ExecutorId {
        self.0[slot].executor
    }

    /// The slot that is free first, among those of the `allowed` executors.
    /// Ties go round by partition, so that a partition tends to stay on one executor from job to job.
    pub fn choose(&self, partition: u32, allowed: impl Fn(ExecutorId) -> bool) -> Option<usize> {
        let count = self.0.len();
        let candidates = (0..count).map(|offset| (partition as usize + offset) % count);
        candidates.filter(|&slot| allowed(self.executor(slot))).min_by_key(|&slot| self.0[slot].free_at)
    }

    /// Gives a slot a task of so many rows; returns when it runs.
    pub fn occupy(&mut self, slot: usize, rows: u64, not_before: Time) -> Range<Time> {
        let slot = &mut self.0[slot];
        let start = slot.free_at.max(not_before);
        slot.free_at = start + (TASK_OVERHEAD + rows * ROW_COST) * if slot.slow { SLOWDOWN } else { 1 };
        start..slot.free_at
    }
}
