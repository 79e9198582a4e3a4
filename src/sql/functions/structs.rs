//! Making structs, and taking them apart.

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, make_array};
use arrow_buffer::NullBuffer;

use super::{Args, Function, rewrite, scalar, shorthand};
use crate::error::{Result, SparkError};
use crate::sql::expr::parse::attribute_name;
use crate::sql::expr::{Call, Expr, Settings};
use crate::sql::types::{Cell, DataType, StructField, Value, struct_array};

pub const FUNCTIONS: &[Function] = &[
    scalar("struct", "any... -> _!", |a| assemble(a, 0, 1)).sees_nulls().typed(|call| {
        let named = |(index, arg)| field_of(field_name(index, arg), arg);
        call.returns(DataType::Struct(call.args.iter().enumerate().map(named).collect()))
    }),
    scalar("named_struct", "any... -> _!", |a| assemble(a, 1, 2)).sees_nulls().typed(type_named),
    rewrite("row-constructor", "any...", |call| {
        let pair = |(index, arg): (usize, &Expr)| [Expr::string(field_name(index, arg)), arg.unalias().clone()];
        Expr::call("named_struct", call.args.iter().enumerate().flat_map(pair).collect(), &call.settings)
    }),
    scalar("getfield", "struct, int", get_field)
        .typed(|call| call.returns(checked_field(call)?.data_type))
        .nullable(|call| call.args[0].nullable() || chosen_field(call).is_none_or(|field| field.nullable)),
    scalar("getfields", "array, int", |a| {
        a.map2(|structs: Cell, index: i64| structs.items().map(|item| item.field(index as usize)).collect::<Vec<_>>())
    })
    .typed(|call| {
        let field = checked_field(call)?;
        call.returns(DataType::array(field.data_type, field.nullable || call.type_of(0).contains_null()))
    }),
    shorthand("with-field", "any, string, any", |call| {
        update(&call.args[0], &attribute_name(&call.args[1].sql())?, Some(&call.args[2]), &call.settings)
    })
    .named("update_fields({0}, WithField({2}))"),
    shorthand("drop-fields", "any, string...", |call| {
        let drop = |source: Expr, name: &Expr| update(&source, &attribute_name(&name.sql())?, None, &call.settings);
        call.args[1..].iter().try_fold(call.args[0].clone(), drop)
    })
    .named("update_fields({0}, dropfield())"),
];

/// The name that an expression lends to a field made from it.
pub fn given_name(expr: &Expr) -> Option<String> {
    match expr {
        Expr::Call(call) if call.name.starts_with("getfield") => Some(chosen_field(call)?.name),
        Expr::Call(call) if call.name == "getitem-in-map" => call.args[1].as_literal()?.as_str().map(String::from),
        Expr::LambdaVariable(attribute) | Expr::OuterReference(attribute) => Some(attribute.name.clone()),
        Expr::Shorthand(_) => expr.lateral_name().map(String::from),
        _ => expr.to_attribute().map(|attribute| attribute.name),
    }
}

fn field_name(index: usize, value: &Expr) -> String {
    given_name(value).unwrap_or(format!("col{}", index + 1))
}

fn field_of(name: String, value: &Expr) -> StructField {
    let metadata = value.to_attribute().and_then(|attribute| attribute.metadata);
    StructField { metadata, ..StructField::new(name, value.data_type(), value.nullable()) }
}

fn chosen_field(call: &Call) -> Option<StructField> {
    let owner = if call.name == "getfield" { call.type_of(0) } else { call.type_of(0).element() };
    owner.fields().get(call.args[1].as_literal()?.as_long()? as usize).cloned()
}

fn checked_field(call: &Call) -> Result<StructField> {
    chosen_field(call).ok_or_else(|| call.wrong_type(0, "struct"))
}

fn type_named(call: &mut Call) -> Result<()> {
    if call.args.len() % 2 == 1 {
        return Err(call.wrong_count("2n (n > 0)"));
    }
    let field = |pair: &[Expr]| match pair[0].foldable().then(|| pair[0].constant()).transpose()? {
        Some(Value::String(name)) => Ok(field_of(name, &pair[1])),
        _ => Err(call
            .mismatch("CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING", "Each field's name must be a constant string.")),
    };
    call.returns(DataType::Struct(call.args.chunks(2).map(field).collect::<Result<_>>()?))
}

fn assemble(a: &Args, first: usize, step: usize) -> Result<ArrayRef> {
    Ok(struct_array((first..a.count()).step_by(step).map(|index| a.array(index)).collect::<Result<_>>()?, a.rows, None))
}

/// The field's array is reused, with the struct's nulls added to its own.
fn get_field(a: &Args) -> Result<ArrayRef> {
    let owner = a.array(0)?;
    let field = owner
        .as_struct()
        .columns()
        .get(a.get::<i64>(1, 0) as usize)
        .ok_or_else(|| SparkError::internal("no such field"))?;
    if a.active.is_none() {
        return Ok(field.clone());
    }
    Ok(make_array(field.to_data().into_builder().nulls(NullBuffer::union(field.nulls(), a.active)).build()?))
}

/// The struct with the field at `path` set to `value`, or dropped.
fn update(source: &Expr, path: &[String], value: Option<&Expr>, settings: &Settings) -> Result<Expr> {
    let mut call = Call::new("update_fields", vec![source.clone()], settings);
    call.require(0, "struct")?;
    let value = match &path[1..] {
        [] => value.cloned(),
        rest => {
            let inner =
                Expr::UnresolvedExtract(source.clone().into(), Expr::string(&path[0]).into()).resolve(settings)?;
            Some(update(&inner, rest, value, settings)?)
        }
    };
    let (mut args, mut replaced) = (Vec::new(), false);
    let updated = || value.iter().flat_map(|value| [Expr::string(&path[0]), value.clone()]);
    for (index, field) in source.data_type().fields().iter().enumerate() {
        if settings.same_name(&field.name, &path[0]) {
            args.extend(updated());
            replaced = true;
        } else {
            args.extend([
                Expr::string(&field.name),
                Expr::call("getfield", vec![source.clone(), Expr::int(index as i32)], settings)?,
            ]);
        }
    }
    args.extend(updated().filter(|_| !replaced));
    if args.is_empty() {
        return Err(call.mismatch("CANNOT_DROP_ALL_FIELDS", "Cannot drop all fields in struct."));
    }
    let mut updated = Expr::call("named_struct", args, settings)?;
    // Where the struct is not null, the fields that it keeps are no more nullable than they were.
    if let Expr::Call(Call { data_type, .. }) = &mut updated {
        let before = source.data_type();
        let kept = |field: &StructField| {
            let is_kept = |old: &&StructField| old.name == field.name && !settings.same_name(&old.name, &path[0]);
            before.fields().iter().find(is_kept).unwrap_or(field).clone()
        };
        *data_type = DataType::Struct(data_type.fields().iter().map(kept).collect());
    }
    call.args.push(updated);
    call.expand(if source.nullable() { "if($0 IS NULL, NULL, $1)" } else { "$1" })
}
