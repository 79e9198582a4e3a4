//! Finds the model that an evaluator has judged, and the fit that made it. The trace links neither, so this goes by
//! lineage and by MLlib's names.

use std::collections::HashMap;

use crate::trace::{Node, NodeId};

struct Fit {
    id: u32,
    algorithm: String,
    within: Option<u32>,
    judged: bool,
}

#[derive(Default)]
pub struct Fits {
    fits: Vec<Fit>,
    /// The answers so far, by scorer.
    found: Vec<(NodeId, Option<u32>)>,
}

impl Fits {
    pub fn add(&mut self, id: u32, algorithm: &str, within: Option<u32>) {
        self.fits.push(Fit { id, algorithm: stem(algorithm).into(), within, judged: false });
    }

    /// Once a search has ended, nothing asks about its trials.
    pub fn forget_within(&mut self, search: u32) {
        self.fits.retain(|fit| fit.within != Some(search));
    }

    /// Of several fits of one algorithm, it must be the only one that has yet to be judged.
    pub fn behind(&mut self, scorer: &Node, within: Option<u32>) -> Option<u32> {
        if let Some(&(_, fit)) = self.found.iter().find(|(known, _)| *known == scorer.id) {
            return fit;
        }
        let algorithm = stem(scorer.detail.as_deref()?);
        let alike = |fit: &Fit| fit.within == within && fit.algorithm == algorithm;
        let alone = self.fits.iter().filter(|fit| alike(fit)).count() == 1;
        let mut open = self.fits.iter_mut().filter(|fit| alike(fit) && (alone || !fit.judged));
        let fit = open.next().filter(|_| open.next().is_none()).map(|fit| {
            fit.judged = true;
            fit.id
        });
        self.found.push((scorer.id, fit));
        fit
    }
}

/// The nearest `transform` of a model, along first parents.
pub fn scorer(predictions: Option<NodeId>, nodes: &HashMap<NodeId, Node>) -> Option<&Node> {
    std::iter::successors(nodes.get(&predictions?), |node| nodes.get(node.parents.first()?))
        .find(|node| node.name == "transform" && node.detail.as_ref().is_some_and(|class| class.ends_with("Model")))
}

/// What an estimator's name has in common with its model's: GBTRegressor makes a GBTRegressionModel.
fn stem(name: &str) -> &str {
    let name = name.strip_suffix("Model").unwrap_or(name);
    ["ier", "ication", "or", "ion"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name)
}
