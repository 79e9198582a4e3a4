//! What the analyzer and the optimizer ask of an expression.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::{Attribute, CastOrigin, Expr, ExprId, SubqueryKind, cast};
use crate::sql::tree::edit;
use crate::sql::types::{DataType, Value};

impl Expr {
    /// The null type for what is unresolved.
    pub fn data_type(&self) -> DataType {
        match self {
            Self::Literal(_, data_type) | Self::Bound(_, data_type) => data_type.clone(),
            Self::Attribute(attribute) | Self::LambdaVariable(attribute) | Self::OuterReference(attribute) => {
                attribute.data_type.clone()
            }
            Self::Cast(cast) => cast.to.clone(),
            Self::Call(call) | Self::WindowFunction(call) | Self::Generator(call) => call.data_type.clone(),
            Self::Aggregate(aggregate) => aggregate.call.data_type.clone(),
            Self::PythonUdf(udf) => udf.data_type.clone(),
            Self::Subquery(subquery) if subquery.kind == SubqueryKind::Scalar => {
                subquery.data_type.clone().unwrap_or_default()
            }
            Self::Subquery(_) => DataType::Boolean,
            _ => self.wrapped().map(Self::data_type).unwrap_or_default(),
        }
    }

    pub fn nullable(&self) -> bool {
        match self {
            Self::Literal(value, _) => value.is_null(),
            Self::Attribute(attribute) | Self::LambdaVariable(attribute) | Self::OuterReference(attribute) => {
                attribute.nullable
            }
            Self::Cast(cast) => {
                let from = cast.child.data_type();
                let may_fail = cast.origin == CastOrigin::Try && !cast::is_lossless(&from, &cast.to);
                may_fail || cast::forces_nullable(&from, &cast.to) || cast.child.nullable()
            }
            Self::Call(call) | Self::WindowFunction(call) => call.nullable(),
            Self::Aggregate(aggregate) => aggregate.call.nullable(),
            Self::Subquery(subquery) => subquery.kind != SubqueryKind::Exists,
            _ => self.wrapped().is_none_or(Self::nullable),
        }
    }

    /// The child whose value this node has.
    fn wrapped(&self) -> Option<&Expr> {
        match self {
            Self::Alias(alias) => Some(&alias.child),
            Self::Shorthand(shorthand) => Some(&shorthand.replacement),
            Self::SortOrder(order) => Some(&order.child),
            Self::Window(window) => Some(&window.function),
            Self::Lambda(_, child) | Self::MultiAlias(child, _) => Some(child),
            _ => None,
        }
    }

    pub fn resolved(&self) -> bool {
        !self.exists(&|expr| {
            expr.needs_analyzer()
                || matches!(
                    expr,
                    Self::UnresolvedFunction(_)
                        | Self::UnresolvedCast(..)
                        | Self::UnresolvedExtract(..)
                        | Self::UnresolvedLambda(..)
                        | Self::UnresolvedVariable(_)
                )
        })
    }

    /// Whether resolving this node takes a plan.
    pub(super) fn needs_analyzer(&self) -> bool {
        matches!(self, Self::UnresolvedAttribute(..) | Self::Star(..) | Self::Sql(_))
            || matches!(self, Self::Subquery(subquery) if subquery.data_type.is_none())
    }

    /// Whether it has the same value for every row. As in Spark, an alias never counts, so that it is not folded away.
    pub fn foldable(&self) -> bool {
        let is_constant = match self {
            Self::Literal(..) | Self::Cast(_) | Self::Shorthand(_) => true,
            Self::Call(call) => call.function().is_ok_and(|function| function.foldable),
            _ => false,
        };
        is_constant && self.children().into_iter().all(Self::foldable)
    }

    pub fn deterministic(&self) -> bool {
        !self.exists(&Self::is_nondeterministic)
    }

    /// Whether this node itself is, whatever its children are.
    pub fn is_nondeterministic(&self) -> bool {
        match self {
            Self::Call(call) => call.function().is_ok_and(|function| !function.deterministic),
            Self::PythonUdf(udf) => !udf.deterministic,
            _ => false,
        }
    }

    /// Whether this node is null whenever one of its children is.
    pub fn null_intolerant(&self) -> bool {
        match self {
            Self::Attribute(_) | Self::Cast(_) => true,
            Self::Call(call) => call.function().is_ok_and(|function| function.strict),
            _ => false,
        }
    }

    /// Aggregates that are the function of a window do not count.
    pub fn contains_aggregate(&self) -> bool {
        let mut children = self.children();
        if let Self::Window(window) = self {
            children.splice(..1, window.function.children());
        }
        matches!(self, Self::Aggregate(_)) || children.into_iter().any(Self::contains_aggregate)
    }

    pub fn contains_subquery(&self) -> bool {
        self.exists(&|part| matches!(part, Self::Subquery(_)))
    }

    pub fn contains_python(&self) -> bool {
        self.exists(&|part| matches!(part, Self::PythonUdf(_)))
    }

    /// Spark interprets some functions, and an operator that has one is left out of whole-stage code generation.
    pub fn has_codegen(&self) -> bool {
        !self.exists(&|expr| matches!(expr, Self::Lambda(..)) || matches!(expr.as_call(), Some(("from_json", _))))
    }

    /// Whether [`Self::finish_analysis`] has anything to do on this node.
    pub fn is_unfinished(&self) -> bool {
        match self {
            Self::Call(call) => call.reads_clock(),
            Self::Cast(cast) => {
                cast.to.is_datetime() && cast.now.is_none() && cast.child.data_type() == DataType::String
            }
            _ => matches!(self, Self::Shorthand(_)),
        }
    }

    pub fn is_outer_generator(&self) -> bool {
        matches!(self, Self::Generator(call) if call.name.ends_with("_outer"))
    }

    pub fn as_call(&self) -> Option<(&str, &[Expr])> {
        if let Self::Call(call) = self { Some((&call.name, &call.args)) } else { None }
    }

    pub fn as_literal(&self) -> Option<&Value> {
        if let Self::Literal(value, _) = self { Some(value) } else { None }
    }

    pub fn unalias(&self) -> &Expr {
        if let Self::Alias(alias) = self { alias.child.unalias() } else { self }
    }

    /// Every use of a column, in order.
    pub fn references(&self) -> Vec<&Attribute> {
        let mut found = Vec::new();
        self.visit(&mut |expr| {
            if let Self::Attribute(attribute) = expr {
                found.push(attribute);
            }
        });
        found
    }

    /// `a AND (b AND c)` as `[a, b, c]`.
    pub fn conjuncts(&self) -> Vec<&Expr> {
        match self.as_call() {
            Some(("and", args)) => args.iter().flat_map(Self::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The most that this condition implies in terms of only those of its tests that are `usable`.
    pub fn implied(&self, usable: &dyn Fn(&Expr) -> bool) -> Option<Expr> {
        match self.as_call() {
            Some(("and", both)) => both.iter().filter_map(|part| part.implied(usable)).reduce(Self::and),
            Some(("or", [left, right])) => Some(left.implied(usable)?.or(right.implied(usable)?)),
            _ => usable(self).then(|| self.clone()),
        }
    }

    /// The column that a named expression makes.
    pub fn to_attribute(&self) -> Option<Attribute> {
        match self {
            Self::Attribute(attribute) => Some(attribute.clone()),
            Self::Alias(alias) => Some(Attribute {
                id: alias.id,
                name: alias.name.clone(),
                data_type: alias.child.data_type(),
                nullable: alias.child.nullable(),
                qualifier: Vec::new(),
                metadata: alias.metadata.clone().or_else(|| alias.child.to_attribute()?.metadata),
            }),
            _ => None,
        }
    }

    /// Whether both always have the same value.
    pub fn semantic_eq(&self, other: &Expr) -> bool {
        self.leaves() == other.leaves() && self.canonical() == other.canonical() && self.deterministic()
    }

    /// Cheap to count, and the same in the canonical form.
    fn leaves(&self) -> usize {
        self.children().into_iter().map(Self::leaves).sum::<usize>().max(1)
    }

    /// The same computation without what is cosmetic: names, and the order of a commutative operator's sides.
    pub fn canonical(&self) -> Expr {
        let mut expr = self.clone();
        expr.canonicalize();
        expr
    }

    /// Gives a hash of the result, by which operands are ordered.
    fn canonicalize(&mut self) -> u64 {
        if let Self::Lambda(variables, body) = self {
            // Variables are numbered by how many lambdas lie within, so that none hides another.
            let mut inner = 0;
            body.visit(&mut |part| {
                inner += if let Self::Lambda(variables, _) = part { variables.len() as u32 } else { 0 }
            });
            for (number, variable) in (inner..).zip(variables) {
                let renamed = Attribute { id: ExprId(u32::MAX - number), name: String::new(), ..variable.clone() };
                edit(body, &mut |part| {
                    if matches!(part, Self::LambdaVariable(used) if used.id == variable.id) {
                        *part = Self::LambdaVariable(renamed.clone());
                    }
                });
                *variable = renamed;
            }
        }
        let mut hashes: Vec<u64> = self.children_mut().into_iter().map(Self::canonicalize).collect();
        match self {
            Self::Attribute(attribute) => {
                let (id, data_type) = (attribute.id, attribute.data_type.as_nullable());
                *attribute =
                    Attribute { id, data_type, name: String::new(), nullable: true, qualifier: vec![], metadata: None };
            }
            Self::Shorthand(shorthand) => {
                *self = std::mem::take(&mut shorthand.replacement);
                return hashes[0];
            }
            Self::Cast(cast) if cast.origin == CastOrigin::Explicit => cast.origin = CastOrigin::Implicit,
            Self::PythonUdf(udf) => udf.id = Default::default(),
            Self::Aggregate(aggregate) => aggregate.call.name = aggregate.call.main_name().into(),
            Self::Call(call) => {
                call.name = call.main_name().into();
                if let Some(mirrored) = mirror(&call.name).map(String::from) {
                    if call.data_type == DataType::Boolean {
                        call.settings = Default::default();
                    }
                    if hashes[0] > hashes[1] {
                        call.name = mirrored;
                        call.args.swap(0, 1);
                        hashes.swap(0, 1);
                    }
                }
            }
            _ => {}
        }
        let hasher = BuildHasherDefault::<DefaultHasher>::default();
        if hashes.is_empty() {
            hasher.hash_one(self)
        } else {
            hasher.hash_one((self.as_call().map(|call| call.0), hashes))
        }
    }
}

/// The operator that gives the same result with its sides swapped.
fn mirror(operator: &str) -> Option<&str> {
    match operator {
        "<" => Some(">"),
        ">" => Some("<"),
        "<=" => Some(">="),
        ">=" => Some("<="),
        "+" | "*" | "=" | "<=>" | "and" | "or" => Some(operator),
        _ => None,
    }
}
