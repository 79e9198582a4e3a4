//! Sends a UDF's arguments to the task's Python, and puts each result beside the row that it is for.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use arrow_array::RecordBatch;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{SqlOperator, Task, columnar, side_by_side, stream};
use crate::error::{Result, SparkError};
use crate::python::PythonOperator;
use crate::python::marshal::Writer;
use crate::rdd::{Batch, Batches, Data, Operator, Part, Split};
use crate::sql::convert::{column_from_marshal, columns_to_marshal};
use crate::sql::expr::Expr;
use crate::sql::types::DataType;

#[derive(Serialize, Deserialize)]
pub struct EvalPython {
    /// Takes the arguments' types as its first record, and then the arguments of a batch of rows in each.
    pub pipeline: Bytes,
    pub args: Vec<Expr>,
    pub result: DataType,
}

impl SqlOperator for EvalPython {
    const KIND: &'static str = "EvalPython";
    const PYTHON: bool = true;

    fn run(self: Rc<Self>, task: Task, inputs: Vec<Batches>) -> Result<Batches> {
        let task = Rc::new(task);
        let waiting: Rc<RefCell<VecDeque<RecordBatch>>> = Rc::default();
        let arguments = self.clone().arguments(task.clone(), inputs, waiting.clone());
        let part = Part {
            partition: task.part.partition,
            split: Split::default(),
            task: task.part.task.clone(),
            outcome: Rc::default(),
        };
        let python = Rc::new(PythonOperator { pipeline: self.pipeline.clone() });
        let mut results = python.compute(part, vec![arguments]).inspect_err(|_| task.board.blame())?;

        let mut seen = 0;
        Ok(stream(move || {
            let Some(batch) = results.next().transpose().inspect_err(|_| task.board.blame())? else { return Ok(None) };
            let Data::Marshal(bytes) = &batch.data else {
                return Err(SparkError::internal("a UDF's results are not marshalled"));
            };
            let values = column_from_marshal(bytes, &self.result)?;
            let (count, mut waiting) = (values.len(), waiting.borrow_mut());
            // One batch of results is never for two batches of rows.
            let Some(rows) = waiting.pop_front() else { return Ok(None) };
            if count < rows.num_rows() {
                waiting.push_front(rows.slice(count, rows.num_rows() - count));
            }
            let output = side_by_side(rows.slice(0, count).columns(), &[values], count)?;
            task.board.record(&output, |row| Some(seen + row as u64))?;
            seen += count as u64;
            Ok(Some(output))
        }))
    }
}

impl EvalPython {
    fn arguments(
        self: Rc<Self>,
        task: Rc<Task>,
        inputs: Vec<Batches>,
        waiting: Rc<RefCell<VecDeque<RecordBatch>>>,
    ) -> Batches {
        let mut header = Writer::default();
        header.list(1);
        header.list(self.args.len());
        let types: Vec<DataType> = self.args.iter().map(Expr::data_type).collect();
        types.iter().for_each(|data_type| header.str(&data_type.json()));
        let rows = columnar(inputs).map(move |batch| {
            let batch = batch?;
            let rows = batch.num_rows();
            let arguments = columns_to_marshal(&task.evaluate(&self.args, &batch)?, &types, rows);
            waiting.borrow_mut().extend((rows > 0).then_some(batch));
            Ok(Batch::new(Data::Marshal(arguments), rows))
        });
        Box::new([Ok(Batch::new(Data::Marshal(header.finish()), 1))].into_iter().chain(rows))
    }
}
