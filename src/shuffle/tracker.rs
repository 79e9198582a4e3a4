//! The driver's `MapOutputTracker`.

use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use crate::rdd::{Shuffle, ShuffleRead};
use crate::trace::{Bucket, ExecutorId, FetchedBlock, ShuffleId};

#[derive(Clone, Debug)]
pub struct MapStatus {
    pub executor: ExecutorId,
    /// The non-empty ones, by reducer.
    pub buckets: Vec<Bucket>,
}

struct Outputs {
    shuffle: Weak<Shuffle>,
    /// Who holds each map's output.
    holders: Vec<Option<ExecutorId>>,
    missing: usize,
    /// Each reducer's non-empty blocks, by map. Most of a large shuffle's blocks are empty.
    blocks: Vec<Vec<FetchedBlock>>,
}

impl Outputs {
    fn of(shuffle: &Rc<Shuffle>) -> Self {
        let (maps, blocks) = (shuffle.parent.partitions() as usize, vec![Vec::new(); shuffle.reducers as usize]);
        Self { shuffle: Rc::downgrade(shuffle), holders: vec![None; maps], missing: maps, blocks }
    }

    /// `lost` is asked about each map and its holder.
    fn remove(&mut self, lost: &dyn Fn(u32, ExecutorId) -> bool) {
        for (map, holder) in (0..).zip(&mut self.holders) {
            self.missing += usize::from(holder.take_if(|holder| lost(map, *holder)).is_some());
        }
        self.blocks.iter_mut().for_each(|blocks| blocks.retain(|block| !lost(block.map, block.from)));
    }
}

#[derive(Default)]
pub struct MapOutputTracker(BTreeMap<ShuffleId, Outputs>);

impl MapOutputTracker {
    pub fn register(&mut self, shuffle: &Rc<Shuffle>, map: u32, status: MapStatus) {
        let outputs = self.0.entry(shuffle.id).or_insert_with(|| Outputs::of(shuffle));
        if outputs.holders[map as usize].is_some() {
            outputs.remove(&|other, _| other == map);
        }
        outputs.holders[map as usize] = Some(status.executor);
        outputs.missing -= 1;
        for bucket in status.buckets {
            let blocks = &mut outputs.blocks[bucket.reducer as usize];
            let place = blocks.partition_point(|block| block.map < map);
            blocks.insert(place, FetchedBlock { map, from: status.executor, bucket });
        }
    }

    /// The map partitions that have yet to run.
    pub fn missing(&self, shuffle: &Shuffle) -> Vec<u32> {
        let holder = |map: u32| self.0.get(&shuffle.id)?.holders[map as usize];
        (0..shuffle.parent.partitions()).filter(|&map| holder(map).is_none()).collect()
    }

    /// The non-empty blocks of a read, in reading order; `None` if a map's output is missing.
    pub fn blocks(&self, shuffle: ShuffleId, read: &ShuffleRead) -> Option<Vec<FetchedBlock>> {
        let Some(outputs) = self.0.get(&shuffle) else { return read.maps.is_empty().then(Vec::new) };
        if outputs.missing > 0 && read.maps.clone().any(|map| outputs.holders[map as usize].is_none()) {
            return None;
        }
        let all = read.reducers.clone().flat_map(|reducer| &outputs.blocks[reducer as usize]);
        let mut blocks = Vec::from_iter(all.filter(|block| read.maps.contains(&block.map)).copied());
        blocks.sort_unstable_by_key(|block| (block.map, block.bucket.reducer));
        Some(blocks)
    }

    /// What each reducer will read.
    pub fn statistics(&self, shuffle: &Shuffle) -> Vec<Bucket> {
        let mut totals: Vec<Bucket> =
            (0..shuffle.reducers).map(|reducer| Bucket { reducer, rows: 0, bytes: 0 }).collect();
        for FetchedBlock { bucket, .. } in self.0.get(&shuffle.id).iter().flat_map(|it| it.blocks.iter().flatten()) {
            totals[bucket.reducer as usize].rows += bucket.rows;
            totals[bucket.reducer as usize].bytes += bucket.bytes;
        }
        totals
    }

    pub fn shuffles(&self) -> usize {
        self.0.len()
    }

    pub fn remove_executor(&mut self, executor: ExecutorId) {
        self.0.values_mut().for_each(|outputs| outputs.remove(&|_, holder| holder == executor));
    }

    /// Forgets, and returns, the shuffles that no lineage holds any longer.
    pub fn sweep(&mut self) -> Vec<ShuffleId> {
        self.0.extract_if(.., |_, outputs| outputs.shuffle.strong_count() == 0).map(|(id, _)| id).collect()
    }
}
