//! Reads an R formula, such as `y ~ a + b:c`, into its label and terms.

use std::collections::HashSet;

use crate::error::{Result, illegal};
use crate::sql::types::{DataType, StructField};

/// The most parentheses that may be open at once.
const DEEPEST: usize = 100;

/// The columns that are multiplied. Until the terms are resolved, `.` stands for any column, and `0` and `1` are
/// factors too.
type Product<'a> = Vec<&'a str>;

/// With `true` it is added, and with `false` taken out of all the terms before it, even across parentheses.
type Terms<'a> = Vec<(bool, Product<'a>)>;

pub struct Formula<'a> {
    pub label: &'a str,
    pub terms: Vec<Product<'a>>,
    pub has_intercept: bool,
}

/// From the loosest to the tightest: `+` and `-`, then `*`, `:` and `^`.
struct Parser<'a> {
    rest: &'a str,
    depth: usize,
    /// A higher power has no new terms.
    highest_power: usize,
}

impl<'a> Parser<'a> {
    fn takes(&mut self, symbol: &str) -> bool {
        self.rest.trim_start().strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn run_of(&mut self, fits: fn(&u8) -> bool) -> &'a str {
        let text = self.rest.trim_start();
        let (run, rest) = text.split_at(text.bytes().take_while(fits).count());
        self.rest = rest;
        run
    }

    fn column(&mut self) -> Option<&'a str> {
        let starts = matches!(
            self.rest.trim_start().as_bytes(),
            [b'a'..=b'z' | b'A'..=b'Z', ..] | [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..]
        );
        starts.then(|| self.run_of(|byte| byte.is_ascii_alphanumeric() || b"._".contains(byte)))
    }

    fn sum(&mut self) -> Option<Terms<'a>> {
        let (mut terms, mut adds) = (Vec::new(), true);
        loop {
            let mut product = self.interaction()?;
            while self.takes("*") {
                product = crossed(product, &self.interaction()?);
            }
            for (added, term) in product {
                terms.push((added && adds, term));
            }
            adds = self.takes("+");
            if !adds && !self.takes("-") {
                return Some(terms);
            }
        }
    }

    fn interaction(&mut self) -> Option<Terms<'a>> {
        let mut terms = self.power()?;
        while self.takes(":") {
            terms = products(&terms, &self.power()?);
        }
        Some(terms)
    }

    fn power(&mut self) -> Option<Terms<'a>> {
        let base = self.atom()?;
        let mut terms = base.clone();
        if self.takes("^") {
            let degree = Some(self.run_of(u8::is_ascii_digit)).filter(|digits| !digits.starts_with('0'))?;
            for _ in 1..self.highest_power.min(degree.parse().ok()?) {
                terms = crossed(terms, &base);
            }
        }
        Some(terms)
    }

    fn atom(&mut self) -> Option<Terms<'a>> {
        if self.depth < DEEPEST && self.takes("(") {
            self.depth += 1;
            let terms = self.sum();
            self.depth -= 1;
            return terms.filter(|_| self.takes(")"));
        }
        let name = self.column().or_else(|| ["0", "1", "."].into_iter().find(|symbol| self.takes(symbol)))?;
        Some(vec![(true, vec![name])])
    }
}

/// The same for `a:b` and `b:a`.
fn key(product: &[&str]) -> String {
    let mut sorted = Vec::new();
    for name in product {
        sorted.insert(sorted.partition_point(|other| other < name), *name);
    }
    sorted.join(":")
}

/// Each product of a term on the left and one on the right. That of a removal is a removal, and an intercept has none.
fn products<'a>(left: &Terms<'a>, right: &Terms<'a>) -> Terms<'a> {
    let multiplies = |(_, term): &&(bool, Product)| !matches!(term[..], ["0" | "1"]);
    let (mut terms, mut seen) = (Vec::new(), HashSet::new());
    for (first_added, first) in left.iter().filter(multiplies) {
        for (second_added, second) in right.iter().filter(multiplies) {
            let mut product = first.clone();
            product.extend(second.iter().filter(|name| **name == "." || !first.contains(name)));
            if !(*first_added && *second_added) {
                seen.clear();
                terms.push((false, product));
            } else if seen.insert(key(&product)) {
                terms.push((true, product));
            }
        }
    }
    terms
}

fn crossed<'a>(mut left: Terms<'a>, right: &Terms<'a>) -> Terms<'a> {
    let both = products(&left, right);
    left.extend_from_slice(right);
    left.extend_from_slice(&both);
    left
}

/// The products that the dots in a term stand for, the shortest first.
fn expanded<'a>(term: &[&'a str], dot: &Terms<'a>) -> Vec<Product<'a>> {
    let mut all = vec![(true, Vec::new())];
    for &name in term {
        let single = vec![(true, vec![name])];
        all = products(&all, if name == "." { dot } else { &single });
    }
    let mut sorted: Vec<Product> = Vec::new();
    for (_, product) in all {
        sorted.insert(sorted.partition_point(|other| other.len() <= product.len()), product);
    }
    sorted
}

pub fn is_feature(data_type: &DataType) -> bool {
    data_type.is_numeric() || matches!(data_type, DataType::String | DataType::Boolean | DataType::Vector)
}

impl<'a> Formula<'a> {
    pub fn resolve(text: &'a str, columns: &'a [StructField]) -> Result<Self> {
        let mut parser = Parser { rest: text, depth: 0, highest_power: columns.len().max(2) };
        let label = parser.column().unwrap_or_default();
        let parsed = parser.takes("~").then(|| parser.sum()).flatten().filter(|_| parser.rest.trim().is_empty());
        let parsed = parsed.ok_or_else(|| illegal(format!("Could not parse formula: {text}")))?;
        let mut dot = Vec::new();
        for StructField { name, data_type, .. } in columns {
            if is_feature(data_type) && name != label {
                dot.push((true, vec![name.as_str()]));
            }
        }
        let (mut formula, mut present) = (Self { label, terms: Vec::new(), has_intercept: true }, HashSet::new());
        for (added, term) in parsed {
            if let [digit @ ("0" | "1")] = term[..] {
                formula.has_intercept = added == (digit == "1");
                continue;
            }
            for product in expanded(&term, &dot) {
                let own = key(&product);
                if !added && present.remove(&own) {
                    formula.terms.retain(|other| key(other) != own);
                } else if added && present.insert(own) {
                    formula.terms.push(product);
                }
            }
        }
        Ok(formula)
    }
}
