//! Turns unresolved nodes into typed ones, once the analyzer has found their columns.

use super::cast::{can_cast, from_local};
use super::errors::{self, quoted};
use super::{Attribute, Call, Cast, CastOrigin, Context, Expr, ExprId, Settings, Shorthand, UnresolvedFunction};
use crate::error::Result;
use crate::sql::functions;
use crate::sql::types::datetime::{Zone, special_time};
use crate::sql::types::{DataType, Value, quote, record_batch};

const LATERAL: &str = "lateralAliasReference(";

impl Expr {
    /// Resolves every node whose children are resolved, and leaves the others.
    pub fn resolve(mut self, settings: &Settings) -> Result<Expr> {
        self.resolve_in_place(settings)?;
        Ok(self)
    }

    /// Tells whether the node is now fit to be an argument.
    fn resolve_in_place(&mut self, settings: &Settings) -> Result<bool> {
        if let Self::UnresolvedLambda(..) = self {
            // Its variables get their types from the function that takes it.
            return Ok(self.is_closed(&[], settings));
        }
        let mut ready = !self.needs_analyzer() && !matches!(self, Self::UnresolvedVariable(_));
        for child in self.children_mut() {
            ready &= child.resolve_in_place(settings)?;
        }
        if ready {
            // A generator's type is that of its rows, so what is wrong is its place, and not its type.
            let nested = self.children().into_iter().find(|child| matches!(child, Self::Generator(_))).map(Self::sql);
            let resolved = std::mem::take(self).resolve_node(settings);
            *self = resolved.map_err(|error| nested.map_or(error, |sql| errors::nested_generator(&sql)))?;
        }
        Ok(ready)
    }

    fn is_closed(&self, variables: &[String], settings: &Settings) -> bool {
        match self {
            Self::UnresolvedVariable(name) => variables.iter().any(|variable| settings.same_name(variable, name)),
            Self::UnresolvedLambda(names, body) => body.is_closed(&[variables, names].concat(), settings),
            _ => !self.needs_analyzer() && self.children().iter().all(|child| child.is_closed(variables, settings)),
        }
    }

    fn resolve_node(mut self, settings: &Settings) -> Result<Expr> {
        match self {
            Self::UnresolvedFunction(function) => return functions::resolve(*function, settings),
            Self::UnresolvedExtract(child, key) => return extract(*child, *key, settings),
            Self::UnresolvedCast(child, to, forgiving) => {
                let origin = if forgiving { CastOrigin::Try } else { CastOrigin::Explicit };
                return child.cast_as(DataType::parse(&to)?, origin, settings);
            }
            Self::Window(ref mut window) => window.resolve(settings)?,
            Self::Alias(ref mut alias) if alias.id == ExprId::default() => alias.id = ExprId::fresh(),
            Self::PythonUdf(ref mut udf) if udf.id == ExprId::default() => udf.id = ExprId::fresh(),
            Self::SortOrder(ref order) => order.check()?,
            _ => {}
        }
        Ok(self)
    }

    /// A call on resolved arguments.
    pub fn call(name: &str, args: Vec<Expr>, settings: &Settings) -> Result<Expr> {
        functions::resolve(UnresolvedFunction { name: name.into(), args, ..Default::default() }, settings)
    }

    /// An implicit cast, if the type differs.
    pub fn cast(self, to: DataType, settings: &Settings) -> Result<Expr> {
        if self.data_type() == to { Ok(self) } else { self.cast_as(to, CastOrigin::Implicit, settings) }
    }

    pub fn cast_as(self, to: DataType, origin: CastOrigin, settings: &Settings) -> Result<Expr> {
        let from = self.data_type();
        // What coercion asks for is allowed whatever the nullability.
        let target = if origin == CastOrigin::Implicit { to.as_nullable() } else { to.clone() };
        if can_cast(&from, &target, settings.ansi || origin == CastOrigin::Try) {
            return Ok(Self::Cast(Box::new(Cast { child: self, to, origin, now: None, settings: settings.clone() })));
        }
        let (kind, hint) = match (&from, &to) {
            (DataType::Date, other) | (other, DataType::Date) if other.is_numeric() && settings.ansi => {
                ("CAST_WITH_FUNC_SUGGESTION", " Use `unix_date` or `date_from_unix_date` instead.")
            }
            _ if origin != CastOrigin::Try && can_cast(&from, &to, false) => {
                ("CAST_WITH_CONF_SUGGESTION", " It is allowed when \"spark.sql.ansi.enabled\" is 'false'.")
            }
            _ => ("CAST_WITHOUT_SUGGESTION", ""),
        };
        let text = format!("cannot cast {} to {}.{hint}", quoted(&from), quoted(&to));
        Err(errors::mismatch(kind, &format!("CAST({} AS {})", self.sql(), to.sql()), text))
    }

    /// Gives a name, as Spark does, to an expression in a select list that has none.
    pub fn named(self) -> Expr {
        if matches!(self, Self::Attribute(_) | Self::Alias(_) | Self::MultiAlias(..) | Self::Generator(_)) {
            return self;
        }
        let mut source = &self;
        while let Self::Cast(cast) = source {
            source = &cast.child;
        }
        let name = match source {
            Self::Attribute(attribute) | Self::OuterReference(attribute) => attribute.name.clone(),
            Self::Alias(alias) => alias.name.clone(),
            _ => source.lateral_name().map_or_else(|| self.sql(), String::from),
        };
        self.alias(name)
    }

    /// Marks it as what an earlier alias of the select list stands for, spelled as Spark does in a column's name.
    pub fn lateral(self, name: &str) -> Expr {
        let sql = format!("{LATERAL}{name})");
        Self::Shorthand(Shorthand { replacement: self, text: sql.clone(), sql }.into())
    }

    pub fn lateral_name(&self) -> Option<&str> {
        let Self::Shorthand(shorthand) = self else { return None };
        shorthand.sql.strip_prefix(LATERAL)?.strip_suffix(')')
    }

    /// The optimizer's first step: drops shorthands, and fixes the time for the whole query.
    pub fn finish_analysis(self, now: i64) -> Result<Expr> {
        self.transform_up(&mut |expr| match expr {
            Self::Shorthand(shorthand) => Ok(shorthand.replacement),
            Self::Call(call) if call.reads_clock() => time_literal(now, call.data_type, &call.settings),
            Self::Cast(mut cast) if expr.is_unfinished() => {
                let zone = Zone::named(&cast.settings.time_zone)?;
                match cast.child.as_literal().and_then(|text| special_time(text.as_str()?, now, &zone)) {
                    Some(instant) => time_literal(instant, cast.to, &cast.settings),
                    None => {
                        cast.now = Some(now);
                        Ok(Self::Cast(cast))
                    }
                }
            }
            other => Ok(other),
        })
    }

    /// The literal that a foldable expression comes to.
    pub fn fold(&self) -> Result<Expr> {
        Ok(Self::Literal(self.constant()?, self.data_type()))
    }

    /// The value of an expression that uses no column.
    pub fn constant(&self) -> Result<Value> {
        match self {
            Self::Literal(value, _) => Ok(value.clone()),
            _ => Ok(Value::at(&self.evaluate(&record_batch(Vec::new(), 1)?, &Context::new(0))?, 0)),
        }
    }

    fn substitute(&mut self, variable: &Attribute, settings: &Settings) {
        match self {
            Self::UnresolvedVariable(name) if settings.same_name(name, &variable.name) => {
                *self = Self::LambdaVariable(variable.clone());
            }
            Self::UnresolvedLambda(names, _) if names.iter().any(|name| settings.same_name(name, &variable.name)) => {}
            _ => self.children_mut().into_iter().for_each(|child| child.substitute(variable, settings)),
        }
    }
}

impl Call {
    /// Resolves the lambda at `index`, given each parameter's type and nullability. It must take `required` of them.
    pub fn bind_lambda(&mut self, index: usize, parameters: &[(DataType, bool)], required: usize) -> Result<()> {
        let (names, mut body) = match std::mem::take(&mut self.args[index]) {
            Expr::UnresolvedLambda(names, body) => (names, *body),
            Expr::Lambda(variables, body) => {
                self.args[index] = Expr::Lambda(variables, body);
                return Ok(());
            }
            // Any other expression is a function that ignores its arguments.
            body => ((0..required).map(|position| format!("col{position}")).collect(), body),
        };
        if !(required..=parameters.len()).contains(&names.len()) {
            let text = format!("`{}` expects a function of {required} arguments, but got {}.", self.name, names.len());
            return Err(errors::analysis("INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH", "42K0D", text));
        }
        let repeats = |at: usize| names[..at].iter().any(|name| self.settings.same_name(name, &names[at]));
        if let Some(at) = (1..names.len()).find(|&at| repeats(at)) {
            let text = format!("The lambda function has two arguments named {}.", quote(&names[at]));
            return Err(errors::analysis("INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES", "42K0D", text));
        }
        let variable = |(name, (data_type, nullable)): (String, &(DataType, bool))| {
            Attribute::new(name, data_type.clone(), *nullable)
        };
        let variables: Vec<Attribute> = names.into_iter().zip(parameters).map(variable).collect();
        variables.iter().for_each(|variable| body.substitute(variable, &self.settings));
        let body = body.resolve(&self.settings)?;
        if body.contains_python() {
            let text = "A Python UDF cannot be used in a lambda function.";
            return Err(errors::analysis("UNSUPPORTED_FEATURE.LAMBDA_FUNCTION_WITH_PYTHON_UDF", "0A000", text));
        }
        if body.contains_subquery() {
            let text = "A subquery cannot be used in a lambda function.";
            return Err(errors::unsupported_subquery("HIGHER_ORDER_FUNCTION", text));
        }
        self.args[index] = Expr::Lambda(variables, Box::new(body));
        Ok(())
    }
}

fn time_literal(instant: i64, data_type: DataType, settings: &Settings) -> Result<Expr> {
    let zone = Zone::named(&settings.time_zone)?;
    let value =
        if data_type == DataType::Timestamp { instant } else { from_local(zone.to_local(instant), &data_type, &zone) };
    Ok(Expr::Literal(Value::Long(value), data_type))
}

/// `child[key]`: a struct's field, that field of each struct in an array, an array's element or a map's value.
fn extract(child: Expr, key: Expr, settings: &Settings) -> Result<Expr> {
    let data_type = child.data_type();
    let name = key.as_literal().and_then(Value::as_str);
    match (&data_type, name) {
        (DataType::Struct(_), Some(name)) => {
            Expr::call("getfield", vec![child, Expr::int(field_index(&data_type, name, settings)? as i32)], settings)
        }
        (DataType::Array(element, _), Some(name)) if matches!(**element, DataType::Struct(_)) => {
            Expr::call("getfields", vec![child, Expr::int(field_index(element, name, settings)? as i32)], settings)
        }
        (DataType::Array(..) | DataType::Map(..), _) => Expr::call("getitem", vec![child, key], settings),
        (DataType::Struct(_), None) => {
            let text = format!("A field's name must be a non-null string literal, but it is \"{}\".", key.sql());
            Err(errors::analysis("INVALID_EXTRACT_FIELD_TYPE", "42000", text))
        }
        _ => {
            let text =
                format!("\"{}\" is {}; only a STRUCT, an ARRAY or a MAP has parts.", child.sql(), quoted(&data_type));
            Err(errors::analysis("INVALID_EXTRACT_BASE_FIELD_TYPE", "42000", text))
        }
    }
}

fn field_index(data_type: &DataType, name: &str, settings: &Settings) -> Result<usize> {
    let fields = data_type.fields();
    let matching: Vec<usize> =
        (0..fields.len()).filter(|index| settings.same_name(&fields[*index].name, name)).collect();
    match matching[..] {
        [index] => Ok(index),
        [] => {
            let names: Vec<String> = fields.iter().map(|field| quote(&field.name)).collect();
            let text = format!("No such struct field {} in {}.", quote(name), names.join(", "));
            Err(errors::analysis("FIELD_NOT_FOUND", "42704", text))
        }
        _ => {
            let text = format!("The struct has {} fields named {}.", matching.len(), quote(name));
            Err(errors::analysis("AMBIGUOUS_REFERENCE_TO_FIELDS", "42000", text))
        }
    }
}
