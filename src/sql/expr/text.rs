//! An expression's two texts: the one in plans, with ids, and the one that names its column.

use std::fmt::{self, Display};

use super::{Aggregate, Attribute, Boundary, Call, CastOrigin, Expr, Frame, SortOrder, SubqueryKind, WindowSpec};
use crate::sql::functions::udf::Cargo;
use crate::sql::tree::join_text;
use crate::sql::types::datetime::Zone;
use crate::sql::types::{Column, DataType, Style, Value, quote_if_needed};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Plan,
    Name,
}

impl Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(Form::Plan))
    }
}

impl Display for Attribute {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}#{}{}", self.name, self.id.0, suffix(&self.data_type))?;
        self.delay().map_or(Ok(()), |delay| write!(out, "-T{delay}ms"))
    }
}

impl Display for SortOrder {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(Form::Plan))
    }
}

impl Display for WindowSpec {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut parts: Vec<String> = self.partition_by.iter().map(Expr::to_string).collect();
        parts.extend(self.order_by.iter().map(SortOrder::to_string));
        parts.push(self.frame.as_ref().map_or("unspecifiedframe$()".into(), |frame| frame.render(Form::Plan)));
        write!(out, "windowspecdefinition({})", parts.join(", "))
    }
}

fn suffix(data_type: &DataType) -> &'static str {
    if *data_type == DataType::Long { "L" } else { "" }
}

fn list(exprs: &[Expr], form: Form, separator: &str) -> String {
    join_text(exprs.iter().map(|expr| expr.render(form)), separator)
}

impl Expr {
    /// The name that Spark generates for this expression's column.
    pub fn sql(&self) -> String {
        self.render(Form::Name)
    }

    fn render(&self, form: Form) -> String {
        let plan = form == Form::Plan;
        let tick = if plan { "'" } else { "" };
        match self {
            Self::Literal(value, data_type) => literal(value, data_type, form),
            Self::Attribute(attribute) if plan => attribute.to_string(),
            Self::Attribute(attribute) => attribute.name.clone(),
            Self::OuterReference(attribute) => format!("outer({})", attribute.to_expr().render(form)),
            Self::Bound(position, data_type) => format!("input[{position}, {data_type}, true]"),
            Self::Alias(alias) if plan => {
                format!("{} AS {}#{}{}", alias.child, alias.name, alias.id.0, suffix(&alias.child.data_type()))
            }
            Self::Alias(alias) => format!("{} AS {}", alias.child.sql(), quote_if_needed(&alias.name)),
            Self::MultiAlias(child, names) => format!("{} AS ({})", child.render(form), names.join(", ")),
            Self::Cast(cast) if !plan && cast.origin == CastOrigin::Implicit => cast.child.sql(),
            Self::Cast(cast) => render_cast(&cast.child, &cast.to, cast.origin == CastOrigin::Try, form),
            Self::UnresolvedCast(child, to, forgiving) => {
                render_cast(child, &DataType::parse(to).unwrap_or_default(), *forgiving, form)
            }
            Self::Call(call) | Self::WindowFunction(call) | Self::Generator(call) => call.render(form, ""),
            Self::Shorthand(shorthand) => if plan { &shorthand.text } else { &shorthand.sql }.clone(),
            Self::Aggregate(aggregate) => aggregate.render(form),
            Self::Window(window) if plan => format!("{} {}", window.function, window.spec),
            Self::Window(window) => format!("{} OVER ({})", window.function.sql(), window.spec.sql()),
            Self::SortOrder(order) => order.render(form),
            Self::PythonUdf(udf) => {
                let id = if plan { format!("#{}{}", udf.id.0, suffix(&udf.data_type)) } else { String::new() };
                format!("{}({}){id}", udf.name, list(&udf.args, form, ", "))
            }
            Self::Lambda(variables, body) => {
                lambda(body, variables.iter().cloned().map(Self::LambdaVariable).collect(), form)
            }
            Self::UnresolvedLambda(names, body) => {
                lambda(body, names.iter().cloned().map(Self::UnresolvedVariable).collect(), form)
            }
            Self::LambdaVariable(variable) if plan => format!("lambda {variable}"),
            Self::LambdaVariable(_) => "namedlambdavariable()".into(),
            Self::UnresolvedVariable(name) => {
                if plan {
                    format!("lambda '{name}")
                } else {
                    name.clone()
                }
            }
            Self::Subquery(subquery) => {
                let (id, outer, values) =
                    (subquery.plan, list(&subquery.outer, form, ", "), list(&subquery.values, form, ","));
                match (subquery.kind, form) {
                    (SubqueryKind::Scalar, Form::Plan) => format!("scalar-subquery#{id} [{outer}]"),
                    (SubqueryKind::Scalar, Form::Name) => format!("scalarsubquery({outer})"),
                    (SubqueryKind::Exists, Form::Plan) => format!("exists#{id} [{outer}]"),
                    (SubqueryKind::Exists, Form::Name) => format!("exists({outer})"),
                    (SubqueryKind::In, Form::Plan) => format!("{values} IN (list#{id} [{outer}])"),
                    (SubqueryKind::In, Form::Name) => format!("({values} IN (listquery({outer})))"),
                }
            }
            Self::UnresolvedAttribute(parts, _) => {
                let part = |part: &String| if part.contains('.') { format!("`{part}`") } else { part.clone() };
                format!("{tick}{}", join_text(parts.iter().map(part), "."))
            }
            Self::Star(qualifier, _) => qualifier.iter().map(|part| format!("{part}.")).collect::<String>() + "*",
            Self::UnresolvedFunction(function) => match &function.args[..] {
                [left, right] if !function.name.starts_with(char::is_alphabetic) => {
                    format!("({} {} {})", left.render(form), function.name, right.render(form))
                }
                args => {
                    let distinct = if function.distinct { "distinct " } else { "" };
                    format!("{tick}{}({distinct}{})", function.name, list(args, form, ", "))
                }
            },
            Self::UnresolvedExtract(child, key) => format!("{}[{}]", child.render(form), key.render(form)),
            Self::Sql(text) => text.clone(),
        }
    }
}

fn scala_type(data_type: &DataType) -> String {
    match data_type {
        DataType::Array(element, nulls) => format!("ArrayType({},{nulls})", scala_type(element)),
        DataType::Map(key, value, nulls) => format!("MapType({},{},{nulls})", scala_type(key), scala_type(value)),
        DataType::Struct(_) => format!("StructType({})", scala_fields(data_type, ",")),
        DataType::Decimal(precision, scale) => format!("DecimalType({precision},{scale})"),
        flat => format!("{flat:?}Type"),
    }
}

fn scala_fields(schema: &DataType, separator: &str) -> String {
    let fields = schema
        .fields()
        .iter()
        .map(|field| format!("StructField({},{},{})", field.name, scala_type(&field.data_type), field.nullable));
    join_text(fields, separator)
}

fn render_cast(child: &Expr, to: &DataType, forgiving: bool, form: Form) -> String {
    match form {
        Form::Plan => format!("{}cast({child} as {to})", if forgiving { "try_" } else { "" }),
        // SQL has no syntax for these casts.
        Form::Name if to.is_nested() => child.sql(),
        Form::Name => format!("{}CAST({} AS {})", if forgiving { "TRY_" } else { "" }, child.sql(), to.sql()),
    }
}

/// `args` are conditions and values in turn, and then perhaps the value for the other rows.
pub fn case_when(args: &[Expr], text: &dyn Fn(&Expr) -> String) -> String {
    let branch = |pair: &[Expr]| match pair {
        [condition, value] => format!(" WHEN {} THEN {}", text(condition), text(value)),
        rest => format!(" ELSE {}", text(&rest[0])),
    };
    format!("CASE{} END", args.chunks(2).map(branch).collect::<String>())
}

fn lambda(body: &Expr, variables: Vec<Expr>, form: Form) -> String {
    let hidden = if form == Form::Plan { ", false" } else { "" };
    format!("lambdafunction({}, {}{hidden})", body.render(form), list(&variables, form, ", "))
}

fn literal(value: &Value, data_type: &DataType, form: Form) -> String {
    let each = |items: Vec<String>| items.join(if form == Form::Plan { "," } else { ", " });
    match (value, form) {
        (Value::Null, Form::Plan) => "null".into(),
        (Value::Binary(bytes), Form::Plan) => format!("0x{bytes:X}"),
        (Value::List(items), Form::Plan) if matches!(data_type, DataType::Map(..)) => {
            let part = |index: usize| {
                let entry = data_type.element();
                each(
                    items
                        .iter()
                        .map(|item| literal(&item.items()[index], &entry.fields()[index].data_type, form))
                        .collect(),
                )
            };
            format!("map(keys: [{}], values: [{}])", part(0), part(1))
        }
        (Value::List(items), Form::Plan) => {
            format!("[{}]", each(items.iter().map(|item| literal(item, &data_type.element(), form)).collect()))
        }
        (Value::Struct(items), Form::Plan) => {
            let fields = items.iter().zip(data_type.fields());
            format!("[{}]", each(fields.map(|(item, field)| literal(item, &field.data_type, form)).collect()))
        }
        (Value::Null, _) => "NULL".into(),
        _ if form == Form::Plan || data_type.is_numeric() || *data_type == DataType::String => plain(value, data_type),
        _ => literal_sql(value, data_type),
    }
}

pub(super) fn plain(value: &Value, data_type: &DataType) -> String {
    Style::cast(Zone::UTC, false).text(Column::of(&value.to_array(data_type, 1)).cell(0), data_type)
}

/// The literal as SQL would spell it.
pub(super) fn literal_sql(value: &Value, data_type: &DataType) -> String {
    let text = plain(value, data_type);
    match (value, data_type) {
        (Value::Null, _) => "NULL".into(),
        (Value::Binary(bytes), _) => format!("X'{bytes:X}'"),
        (Value::List(items), DataType::Array(element, _)) => {
            format!("ARRAY({})", join_text(items.iter().map(|item| literal_sql(item, element)), ", "))
        }
        (_, DataType::String) => format!("'{}'", text.replace('\\', "\\\\").replace('\'', "\\'")),
        (_, DataType::Byte) => text + "Y",
        (_, DataType::Short) => text + "S",
        (_, DataType::Long) => text + "L",
        (_, DataType::Double) => text + "D",
        (_, DataType::Decimal(..)) => text + "BD",
        _ if data_type.is_datetime() || *data_type == DataType::CalendarInterval => {
            format!("{} '{text}'", data_type.sql())
        }
        _ => text,
    }
}

impl Call {
    pub fn sql(&self) -> String {
        self.render(Form::Name, "")
    }

    pub fn text(&self) -> String {
        self.render(Form::Plan, "")
    }

    /// Fills in the function's template; [`crate::sql::functions::Function::named`] lists the placeholders.
    fn render(&self, form: Form, distinct: &str) -> String {
        if self.name == "listagg-ordered" {
            let key = |pair: &[Expr]| format!("{} {}", pair[0].render(form), pair[1].sql());
            let keys: Vec<String> = self.args[2..].chunks_exact(2).map(key).collect();
            return format!(
                "listagg({distinct}{}) WITHIN GROUP (ORDER BY {})",
                list(&self.args[..2], form, ", "),
                keys.join(", ")
            );
        }
        if let Some(text) = self.render_irregular(form) {
            return text;
        }
        let template = self
            .function()
            .map_or("{name}({*})", |function| if form == Form::Plan { function.text } else { function.sql });
        let mut pieces = template.split('{');
        let mut out = String::from(pieces.next().unwrap_or_default());
        for (key, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            let arg = key.trim_end_matches('?').parse().ok().and_then(|index: usize| self.args.get(index));
            out += &match (key, arg) {
                ("name", _) => self.name.clone(),
                ("NAME", _) => self.name.to_uppercase(),
                ("*", _) => format!("{distinct}{}", list(&self.args, form, ", ")),
                ("0", Some(arg)) => format!("{distinct}{}", arg.render(form)),
                ("zone", _) => format!("Some({})", self.settings.time_zone),
                ("ansi", _) => (self.settings.ansi && !self.forgiving).to_string(),
                (_, Some(arg)) if key.ends_with('?') => format!("Some({})", arg.render(form)),
                (_, Some(arg)) => arg.render(form),
                _ => "None".into(),
            };
            out += rest;
        }
        out
    }

    fn render_irregular(&self, form: Form) -> Option<String> {
        let arg = |index: usize| self.args[index].render(form);
        Some(match (self.name.as_str(), form) {
            ("when", _) => case_when(&self.args, &|arg| arg.render(form)),
            ("library-function" | "library-aggregate", _) => {
                let (cargo, args) = Cargo::of(self).ok()?;
                format!("{}({})", cargo.title, list(args, form, ", "))
            }
            ("in", Form::Plan) => format!("{} IN ({})", arg(0), list(&self.args[1..], form, ",")),
            ("in", Form::Name) => format!("({} IN ({}))", arg(0), list(&self.args[1..], form, ", ")),
            ("getfield" | "getfields", _) => {
                let owner = self.args[0].data_type();
                let owner = if self.name == "getfield" { owner } else { owner.element() };
                format!("{}.{}", arg(0), owner.fields().get(self.args[1].as_literal()?.as_long()? as usize)?.name)
            }
            ("struct", Form::Plan) => {
                let fields = self.data_type.fields().iter().zip(&self.args);
                let pairs: Vec<String> =
                    fields.map(|(field, arg)| format!("{}, {}", field.name, arg.unalias())).collect();
                format!("struct({})", pairs.join(", "))
            }
            ("like", _) if self.args.len() == 3 => format!("{} LIKE {} ESCAPE '{}'", arg(0), arg(1), arg(2)),
            ("from_json", Form::Name) if matches!(self.data_type, DataType::Map(..)) => "entries".into(),
            ("from_json", Form::Plan) => {
                let schema = if self.data_type.fields().is_empty() {
                    scala_type(&self.data_type)
                } else {
                    scala_fields(&self.data_type, ", ")
                };
                format!("from_json({schema}, {}, Some({}), false)", arg(0), self.settings.time_zone)
            }
            ("nth_value", Form::Name) => {
                let ignores_nulls = self.args.get(2) == Some(&Expr::boolean(true));
                format!(
                    "nth_value({}){}",
                    list(self.args.get(..2)?, form, ", "),
                    if ignores_nulls { " ignore nulls" } else { "" }
                )
            }
            _ => return None,
        })
    }
}

impl Aggregate {
    /// As a physical plan prints it; `mode` is "partial_", "merge_" or nothing.
    pub fn text(&self, mode: &str) -> String {
        format!("{mode}{}", self.render(Form::Plan))
    }

    fn render(&self, form: Form) -> String {
        let distinct = if !self.distinct {
            ""
        } else if form == Form::Plan {
            "distinct "
        } else {
            "DISTINCT "
        };
        let filter = self.filter.as_ref().map(|filter| format!(" FILTER (WHERE {})", filter.render(form)));
        self.call.render(form, distinct) + &filter.unwrap_or_default()
    }
}

impl SortOrder {
    fn render(&self, form: Form) -> String {
        let direction = if self.ascending { "ASC" } else { "DESC" };
        format!("{} {direction} NULLS {}", self.child.render(form), if self.nulls_first { "FIRST" } else { "LAST" })
    }
}

impl WindowSpec {
    fn sql(&self) -> String {
        let mut clauses = Vec::new();
        if !self.partition_by.is_empty() {
            clauses.push(format!("PARTITION BY {}", list(&self.partition_by, Form::Name, ", ")));
        }
        if !self.order_by.is_empty() {
            let orders: Vec<String> = self.order_by.iter().map(|order| order.render(Form::Name)).collect();
            clauses.push(format!("ORDER BY {}", orders.join(", ")));
        }
        clauses.extend(self.frame.as_ref().map(|frame| frame.render(Form::Name)));
        clauses.join(" ")
    }
}

impl Frame {
    fn render(&self, form: Form) -> String {
        let [lower, upper] = [&self.lower, &self.upper].map(|boundary| {
            let words = match boundary {
                Boundary::UnboundedPreceding => "UNBOUNDED PRECEDING",
                Boundary::CurrentRow => "CURRENT ROW",
                Boundary::UnboundedFollowing => "UNBOUNDED FOLLOWING",
                Boundary::Offset(offset) if form == Form::Plan => return offset.to_string(),
                Boundary::Offset(offset @ Expr::Shorthand(_)) => return offset.sql(),
                Boundary::Offset(offset) => return format!("{} FOLLOWING", offset.sql()),
            };
            if form == Form::Plan { words.to_lowercase().replace(' ', "") + "$()" } else { words.into() }
        });
        match form {
            Form::Plan => {
                format!("specifiedwindowframe({}Frame, {lower}, {upper})", if self.rows { "Row" } else { "Range" })
            }
            Form::Name => format!("{} BETWEEN {lower} AND {upper}", if self.rows { "ROWS" } else { "RANGE" }),
        }
    }
}
