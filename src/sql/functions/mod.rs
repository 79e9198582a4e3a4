//! The function registry, which serves SQL and Python alike.
//!
//! A function is one row in its family's table: its names, its [`signature`], and usually a [`kernel`]. [`resolve`]
//! checks a call against the row, and [`Function::evaluate`] runs it on a batch.

mod arithmetic;
mod array;
mod array_sets;
mod conditional;
mod datetime;
mod datetime_text;
mod definition;
mod digest;
mod encoding;
mod generator;
mod higher_order;
mod interval;
pub mod json;
mod kernel;
mod like;
mod map;
mod math;
mod misc;
mod missing;
mod number_picture;
mod predicate;
mod printf;
mod random;
pub mod regex;
pub mod regex_dialect;
mod signature;
mod similarity;
mod stored;
mod string;
mod structs;
mod time_window;
pub mod udf;
mod url;
mod vector;
mod window;

use std::collections::HashMap;
use std::sync::LazyLock;

pub use definition::*;
pub use encoding::unhex;
pub use kernel::{Arg, Args, Latest, Listed, Output};
pub use udf::{Udf, register_udf};

use super::aggregates;
use super::expr::parse::{self, Standalone};
use super::expr::{Aggregate, Call, Expr, Settings, Shorthand, UnresolvedFunction, errors};
use super::files::{csv_functions, origin};
use super::types::{DataType, quote};
use crate::error::{Result, SparkError};

const TABLES: &[&[Function]] = &[
    arithmetic::FUNCTIONS,
    conditional::FUNCTIONS,
    predicate::FUNCTIONS,
    similarity::FUNCTIONS,
    number_picture::FUNCTIONS,
    time_window::FUNCTIONS,
    udf::FUNCTIONS,
    url::FUNCTIONS,
    vector::FUNCTIONS,
    json::FUNCTIONS,
    higher_order::FUNCTIONS,
    generator::FUNCTIONS,
    structs::FUNCTIONS,
    map::FUNCTIONS,
    array::FUNCTIONS,
    datetime_text::FUNCTIONS,
    csv_functions::FUNCTIONS,
    origin::FUNCTIONS,
    datetime::FUNCTIONS,
    printf::FUNCTIONS,
    like::FUNCTIONS,
    regex::FUNCTIONS,
    stored::FUNCTIONS,
    string::FUNCTIONS,
    math::FUNCTIONS,
    interval::FUNCTIONS,
    misc::FUNCTIONS,
    encoding::FUNCTIONS,
    digest::FUNCTIONS,
    random::FUNCTIONS,
    window::FUNCTIONS,
];

static REGISTRY: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| {
    let functions = TABLES.iter().chain(&aggregates::TABLES).flat_map(|table| table.iter());
    functions.flat_map(|function| function.names.split(' ').map(move |name| (name, function))).collect()
});

/// Every function's name, in order. Operators are left out.
pub fn names() -> Vec<&'static str> {
    let is_word = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let mut names: Vec<_> = REGISTRY.keys().copied().filter(is_word).collect();
    names.sort_unstable();
    names
}

pub fn is_generator(name: &str) -> bool {
    REGISTRY.get(name.to_lowercase().as_str()).is_some_and(|function| matches!(function.body, Body::Generator(_)))
}

fn lookup(name: &str) -> Result<&'static Function> {
    REGISTRY.get(name).copied().ok_or_else(|| {
        if missing::NAMES.split_whitespace().any(|known| known == name) {
            return SparkError::unsupported(format!("the function {}", quote(name)));
        }
        let path = "[`system`.`builtin`, `system`.`session`, `spark_catalog`.`default`]";
        let text = format!("Cannot resolve routine {} on search path {path}.", quote(name));
        let mut error = errors::analysis("UNRESOLVED_ROUTINE", "42883", text);
        error.parameters = vec![("routineName".into(), quote(name)), ("searchPath".into(), path.into())];
        error
    })
}

/// Types a call whose arguments are resolved.
pub fn resolve(unresolved: UnresolvedFunction, settings: &Settings) -> Result<Expr> {
    let UnresolvedFunction { name, args, distinct, filter, ignore_nulls } = unresolved;
    let mut call = Call::new(&name.to_lowercase(), args, settings);
    let function = call.check()?;
    let is_aggregate = matches!(function.body, Body::Aggregate(_));
    let misplaced = |syntax: &str| {
        let text = format!("The function {} does not support {syntax}.", quote(&name));
        Err(errors::analysis("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "42000", text))
    };
    if !is_aggregate && (distinct || filter.is_some()) {
        return misplaced(if distinct { "DISTINCT" } else { "FILTER" });
    }
    if ignore_nulls {
        match call.args.last_mut() {
            Some(flag) if function.can_ignore_nulls => *flag = Expr::boolean(true),
            _ => return misplaced("IGNORE NULLS"),
        }
    }
    let shorthand = |call: &Call, replacement| {
        Expr::Shorthand(Shorthand { replacement, sql: call.sql(), text: call.text() }.into())
    };
    Ok(match function.body {
        Body::Kernel(_) | Body::Lazy(_) | Body::Clock => Expr::Call(call),
        Body::Template(sql) => shorthand(&call, call.expand(sql)?),
        Body::Shorthand(expand) => shorthand(&call, expand(&call)?),
        Body::Rewrite(rewrite) => rewrite(call)?,
        Body::Generator(_) => Expr::Generator(call),
        Body::Window => Expr::WindowFunction(call),
        Body::Aggregate(_) => {
            let aggregate = Aggregate { call, distinct, filter };
            aggregate.check()?;
            Expr::Aggregate(aggregate.into())
        }
    })
}

impl Call {
    /// Not yet typed.
    pub fn new(name: &str, args: Vec<Expr>, settings: &Settings) -> Self {
        Self { name: name.into(), args, data_type: DataType::Null, forgiving: false, settings: settings.clone() }
    }

    pub fn function(&self) -> Result<&'static Function> {
        lookup(&self.name)
    }

    /// The first of the function's names.
    pub fn main_name(&self) -> &str {
        self.function().ok().and_then(|function| function.names.split(' ').next()).unwrap_or(&self.name)
    }

    pub fn nullable(&self) -> bool {
        let Ok(function) = self.function() else { return true };
        match (function.nullable, function.signature.rsplit_once("->").and_then(|(_, result)| result.bytes().last())) {
            _ if self.forgiving => true,
            (Some(rule), _) => rule(self),
            (_, Some(b'?')) => true,
            (_, Some(b'!')) => false,
            _ => self.args.iter().any(Expr::nullable),
        }
    }

    pub fn reads_clock(&self) -> bool {
        self.function().is_ok_and(|function| matches!(function.body, Body::Clock))
    }

    /// Applies the signature, then the typing rule, which may hand the call on to another function by renaming it.
    fn check(&mut self) -> Result<&'static Function> {
        loop {
            let (function, name) = (self.function()?, self.name.clone());
            signature::apply(function.signature, self)?;
            function.typing.map_or(Ok(()), |typing| typing(self))?;
            if self.name == name {
                self.forgiving |=
                    function.errors == Errors::Never || function.errors == Errors::Ansi && !self.settings.ansi;
                return Ok(function);
            }
        }
    }

    /// Resolves SQL in which `$0`, `$1`... are this call's arguments.
    pub fn expand(&self, sql: &str) -> Result<Expr> {
        let mut sql = String::from(sql);
        for (index, _) in self.args.iter().enumerate().filter(|(_, arg)| !arg.deterministic()) {
            // A random argument is drawn once however often it is used, by way of a lambda.
            let parameter = format!("${index}");
            if sql.matches(&parameter).count() > 1 {
                sql = format!(
                    "transform(array({parameter}), once{index} -> {})[0]",
                    sql.replace(&parameter, &format!("once{index}"))
                );
            }
        }
        parse::expression(&sql, &mut Standalone(&self.args))?.resolve(&self.settings)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_has_one_row_and_is_not_also_refused() {
        let rows = TABLES.iter().chain(&aggregates::TABLES).flat_map(|table| table.iter());
        assert_eq!(rows.map(|function| function.names.split(' ').count()).sum::<usize>(), REGISTRY.len());
        assert_eq!(missing::NAMES.split_whitespace().find(|name| REGISTRY.contains_key(name)), None);
    }

    #[test]
    fn a_column_for_corrupt_records_must_be_a_string() {
        let call = Call::new("", Vec::new(), &Settings::default());
        for name in ["from_json", "from_csv"] {
            let error = call.expand(&format!("{name}('x', 'a int, _corrupt_record int')")).unwrap_err();
            assert_eq!(error.condition.as_deref(), Some("INVALID_CORRUPT_RECORD_TYPE"));
        }
    }

    /// Every function, on every mix of these arguments, either fails cleanly or gives an array of its declared type.
    #[test]
    fn no_arguments_make_a_function_panic_or_break_its_type() {
        let samples = "NULL; 0; -2147483648; 9223372036854775807; double('nan'); -99999999999999999999.5; ''; 'é😀%(\\\\'; \
            x'ff'; true; date'0001-01-01'; timestamp_micros(9223372036854775807); interval -1 month; interval 1 second; \
            array(); array(2, NULL); map('k', array(1)); struct(1, NULL)";
        let settings = Settings::default();
        let call = Call::new("", Vec::new(), &settings);
        let samples: Vec<Expr> = samples.split("; ").map(|sql| call.expand(sql).unwrap()).collect();
        let batch = crate::sql::types::record_batch(Vec::new(), 2).unwrap();
        let mut random = crate::rdd::XorShiftRandom::new(1);
        let mut names: Vec<&str> = names().into_iter().chain("+ - * / % = < & << unary-".split(' ')).collect();
        names.retain(|name| {
            !lookup(name).is_ok_and(|function| matches!(function.body, Body::Aggregate(_) | Body::Window))
        });
        for name in names {
            for attempt in 0..200 {
                let args = (0..attempt % 5).map(|_| samples[random.next_int(samples.len() as i32) as usize].clone());
                let Ok(expr) = Expr::call(name, args.collect(), &settings).and_then(|expr| expr.finish_analysis(0))
                else {
                    continue;
                };
                let Ok(array) = expr.evaluate(&batch, &crate::sql::expr::Context::new(0)) else { continue };
                assert_eq!((array.data_type(), array.len()), (&expr.data_type().to_arrow(), 2), "{expr}");
                assert!(expr.nullable() || array.null_count() == 0 || expr.data_type() == DataType::Null, "{expr}");
            }
        }
    }
}
