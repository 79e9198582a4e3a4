//! Building, walking and rewriting expression trees.

use super::{Aggregate, Alias, Attribute, Boundary, Call, Expr, ExprId, Settings, UnresolvedFunction};
use crate::error::{Result, SparkError};
use crate::sql::types::{DataType, Value};

pub type Rule<'a> = &'a mut dyn FnMut(Expr) -> Result<Expr>;

/// One definition of a node's children, for shared and for mutable references.
macro_rules! children {
    ($expr:expr, $iter:ident $(, $mutable:tt)?) => {
        match $expr {
            Expr::Alias(alias) => vec![&$($mutable)? alias.child],
            Expr::Cast(cast) => vec![&$($mutable)? cast.child],
            Expr::SortOrder(order) => vec![&$($mutable)? order.child],
            Expr::Shorthand(shorthand) => vec![&$($mutable)? shorthand.replacement],
            Expr::Call(call) | Expr::WindowFunction(call) | Expr::Generator(call) => call.args.$iter().collect(),
            Expr::Aggregate(aggregate) => aggregate.call.args.$iter().chain(aggregate.filter.$iter()).collect(),
            Expr::UnresolvedFunction(function) => function.args.$iter().chain(function.filter.$iter()).collect(),
            Expr::PythonUdf(udf) => udf.args.$iter().collect(),
            Expr::Subquery(subquery) => subquery.values.$iter().chain(subquery.outer.$iter()).collect(),
            Expr::Window(window) => {
                let mut children = vec![&$($mutable)? window.function];
                children.extend(window.spec.partition_by.$iter());
                children.extend(window.spec.order_by.$iter().map(|order| &$($mutable)? order.child));
                for frame in window.spec.frame.$iter() {
                    for boundary in [&$($mutable)? frame.lower, &$($mutable)? frame.upper] {
                        if let Boundary::Offset(offset) = boundary {
                            children.push(offset);
                        }
                    }
                }
                children
            }
            Expr::Lambda(_, child)
            | Expr::UnresolvedLambda(_, child)
            | Expr::UnresolvedCast(child, ..)
            | Expr::MultiAlias(child, _) => vec![&$($mutable)? **child],
            Expr::UnresolvedExtract(child, key) => vec![&$($mutable)? **child, &$($mutable)? **key],
            Expr::Literal(..)
            | Expr::Attribute(_)
            | Expr::Bound(..)
            | Expr::LambdaVariable(_)
            | Expr::OuterReference(_)
            | Expr::UnresolvedAttribute(..)
            | Expr::Star(..)
            | Expr::UnresolvedVariable(_)
            | Expr::Sql(_) => Vec::new(),
        }
    };
}

impl Default for Expr {
    fn default() -> Self {
        Self::null(DataType::Null)
    }
}

impl Expr {
    pub fn null(data_type: DataType) -> Self {
        Self::Literal(Value::Null, data_type)
    }

    pub fn boolean(value: bool) -> Self {
        Self::Literal(Value::Boolean(value), DataType::Boolean)
    }

    pub fn int(value: i32) -> Self {
        Self::Literal(Value::Long(value.into()), DataType::Integer)
    }

    pub fn long(value: i64) -> Self {
        Self::Literal(Value::Long(value), DataType::Long)
    }

    pub fn double(value: f64) -> Self {
        Self::Literal(Value::Double(value), DataType::Double)
    }

    pub fn string(value: impl Into<String>) -> Self {
        Self::Literal(Value::String(value.into()), DataType::String)
    }

    /// An unresolved column, whose name is taken as it is.
    pub fn column(name: impl Into<String>) -> Self {
        Self::UnresolvedAttribute(vec![name.into()], None)
    }

    /// An unresolved column, whose name may have dots and backticks.
    pub fn dotted(name: &str) -> Result<Self> {
        Ok(Self::UnresolvedAttribute(super::parse::attribute_name(name)?, None))
    }

    /// An unresolved cast.
    pub fn cast_to(self, ddl: &str) -> Self {
        Self::UnresolvedCast(self.into(), ddl.into(), false)
    }

    /// An unresolved call.
    pub fn function(name: impl Into<String>, args: Vec<Expr>) -> Self {
        Self::UnresolvedFunction(Box::new(UnresolvedFunction { name: name.into(), args, ..Default::default() }))
    }

    /// With a fresh id.
    pub fn alias(self, name: impl Into<String>) -> Self {
        Self::Alias(Box::new(Alias { child: self, name: name.into(), id: ExprId::fresh(), metadata: None }))
    }

    pub fn and(self, other: Expr) -> Self {
        Self::predicate("and", vec![self, other])
    }

    pub fn or(self, other: Expr) -> Self {
        Self::predicate("or", vec![self, other])
    }

    #[expect(clippy::should_implement_trait, reason = "reads with `and` and `or`, and needs no import")]
    pub fn not(self) -> Self {
        Self::predicate("not", vec![self])
    }

    pub fn is_null(self) -> Self {
        Self::predicate("isnull", vec![self])
    }

    pub fn is_not_null(self) -> Self {
        Self::predicate("isnotnull", vec![self])
    }

    fn predicate(name: &str, args: Vec<Expr>) -> Self {
        Self::Call(Call { data_type: DataType::Boolean, ..Call::new(name, args, &Settings::default()) })
    }

    pub fn children(&self) -> Vec<&Expr> {
        children!(self, iter)
    }

    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        children!(self, iter_mut, mut)
    }

    pub fn exists(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        test(self) || self.children().into_iter().any(|child| child.exists(test))
    }

    /// Parents before children.
    pub fn visit<'a>(&'a self, visitor: &mut dyn FnMut(&'a Expr)) {
        visitor(self);
        self.children().into_iter().for_each(|child| child.visit(visitor));
    }

    pub fn map_children(mut self, rule: Rule) -> Result<Expr> {
        for child in self.children_mut() {
            *child = rule(std::mem::take(child))?;
        }
        Ok(self)
    }

    pub fn transform_up(self, rule: Rule) -> Result<Expr> {
        let expr = self.map_children(&mut |child| child.transform_up(rule))?;
        rule(expr)
    }

    pub fn transform_down(self, rule: Rule) -> Result<Expr> {
        rule(self)?.map_children(&mut |child| child.transform_down(rule))
    }

    /// Replaces attributes with their positions in `input`.
    pub fn bind(&self, input: &[Attribute]) -> Result<Expr> {
        self.clone().transform_up(&mut |expr| match expr {
            Expr::Attribute(attribute) => match input.iter().position(|column| column.id == attribute.id) {
                Some(position) => Ok(Expr::Bound(position, attribute.data_type)),
                None => Err(SparkError::internal(format!("{attribute} is not in the operator's input"))),
            },
            other => Ok(other),
        })
    }
}

impl Aggregate {
    pub fn bind(&self, input: &[Attribute]) -> Result<Aggregate> {
        let mut bound = self.clone();
        for child in bound.call.args.iter_mut().chain(&mut bound.filter) {
            *child = child.bind(input)?;
        }
        Ok(bound)
    }
}
