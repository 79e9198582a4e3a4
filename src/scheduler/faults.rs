//! Makes the scenario's faults happen. Recovery needs no code of its own: what is lost is simply missing again.

use super::SparkContext;
use crate::error::Result;
use crate::executor::Garbage;
use crate::storage::RddBlockId;
use crate::trace::{Change, Event, ExecutorChange, ExecutorId, ExecutorState, FaultKind, FaultPoint};

impl SparkContext {
    pub(super) fn faults_at(&self, point: FaultPoint) -> Vec<(u32, FaultKind)> {
        let numbered = (0..).zip(&self.services.scenario.faults);
        numbered.filter(|(_, fault)| fault.point == point).map(|(index, fault)| (index, fault.kind)).collect()
    }

    /// What a fault does to running tasks is for their task set to say.
    pub(super) fn strike(&mut self, point: FaultPoint) -> Result<()> {
        for (index, kind) in self.faults_at(point) {
            if let FaultKind::KillExecutor { executor } | FaultKind::SlowExecutor { executor, .. } = kind
                && !self.executors.is_alive(executor)
            {
                continue;
            }
            self.trace().post(Event::Fault(index, kind));
            match kind {
                FaultKind::KillExecutor { executor } => {
                    self.cluster.kill(executor)?;
                    self.services.run.borrow_mut().dead.insert(executor);
                    self.map_outputs.remove_executor(executor);
                    self.remove_blocks(Change::Lost, |_, holder| holder == executor);
                    self.retire(executor);
                }
                FaultKind::DropBlock { rdd, partition } => {
                    let lost = RddBlockId { rdd, partition };
                    self.remove_blocks(Change::Lost, |block, _| block == lost);
                    self.cluster.forget(Garbage::Block(lost));
                }
                FaultKind::SlowExecutor { executor, speculate } => {
                    self.executors.slow_down(executor);
                    self.conf.speculation |= speculate;
                    self.announce(executor, ExecutorState::Slow);
                }
                FaultKind::FailTask { .. } => {}
            }
        }
        Ok(())
    }

    pub(super) fn retire(&mut self, executor: ExecutorId) {
        if self.executors.is_alive(executor) {
            self.announce(executor, ExecutorState::Dead);
            self.executors.remove(executor).inspect(|&added| self.announce(added, ExecutorState::Added));
        }
    }

    fn announce(&self, executor: ExecutorId, state: ExecutorState) {
        let cores = self.executors.cores(executor);
        self.trace().post(Event::Executor(ExecutorChange { executor, state, cores }));
    }
}
