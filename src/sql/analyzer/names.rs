//! Finds the columns that an expression names.

use super::Analyzer;
use super::lateral_alias::find_lateral;
use super::stars::check_counted_star;
use crate::error::{Result, SparkError};
use crate::sql::catalog::{Length, quoted_name};
use crate::sql::expr::errors::{analysis, legacy};
use crate::sql::expr::{Attribute, Expr, ExprId, PythonUdf, Settings, Shorthand, UnresolvedFunction};
use crate::sql::logical::{Op, Plan};
use crate::sql::parser::OUTER;
use crate::sql::tree::{Attributes, join_text, position};
use crate::sql::types::quote;
use crate::trace::NodeId;

/// The columns of a DataFrame that `df["name"]` was called on. They outlive it, as the `Column` may.
pub struct FrameColumns {
    pub node: Option<NodeId>,
    pub output: Attributes,
}

impl FrameColumns {
    pub fn find(frames: &[Self], number: u32) -> Result<&Self> {
        frames.get(number as usize).ok_or_else(stale_column)
    }
}

pub(super) fn stale_column() -> SparkError {
    SparkError::new("AnalysisException", "This column is from a DataFrame of a stopped session.")
}

/// The parameter of an error that will go away when the DataFrame is used as a subquery.
pub const AWAITS_OUTER_QUERY: &str = "outerColumn";

/// Where names are looked up.
pub(super) struct Scope<'a> {
    /// Each is tried only if those before it have no such name.
    pub levels: Vec<Attributes>,
    /// The plans that the operator reads.
    pub inputs: &'a [Plan],
    /// Named expressions that a name may stand for if no column has it.
    pub aliases: &'a [Expr],
}

impl<'a> Scope<'a> {
    pub fn of(inputs: &'a [Plan]) -> Self {
        let visible = match inputs {
            [input] => input.output.clone(),
            _ => inputs.iter().flat_map(|input| input.output.iter().cloned()).collect(),
        };
        Self { levels: vec![visible, inputs.iter().flat_map(hidden_columns).collect()], inputs, aliases: &[] }
    }

    fn by_id(&self, id: ExprId) -> Option<&Attribute> {
        self.levels.iter().find_map(|level| level.iter().find(|attribute| attribute.id == id))
    }
}

/// The columns that `USING` joins beneath have hidden, and a file's `_metadata`.
pub(super) fn hidden_columns(plan: &Plan) -> Vec<Attribute> {
    let (mut pending, mut hidden) = (vec![plan], Vec::new());
    while let Some(plan) = pending.pop() {
        match &plan.op {
            Op::Join(join) if !join.join_type.keeps_right() => pending.push(plan.child()),
            Op::Relation(source, _) => hidden.extend(source.metadata().cloned()),
            Op::Watermark(_) => pending.push(plan.child()),
            Op::Hidden(columns) => {
                hidden.extend_from_slice(columns);
                pending.push(plan.child());
            }
            Op::Project(_) | Op::Filter(_) | Op::Sort { .. } | Op::Join(_) | Op::Generate(_) | Op::Hint(_) => {
                pending.extend(&plan.children);
            }
            _ => {}
        }
    }
    hidden
}

impl Analyzer<'_> {
    pub(super) fn resolve(&mut self, expr: &Expr, input: &Plan) -> Result<Expr> {
        self.resolve_in(expr, &Scope::of(std::slice::from_ref(input)))
    }

    pub(super) fn resolve_constant(&mut self, expr: &Expr) -> Result<Expr> {
        self.resolve_in(expr, &Scope::of(&[]))
    }

    pub(super) fn resolve_in(&mut self, expr: &Expr, scope: &Scope) -> Result<Expr> {
        self.find_names(expr.clone(), scope)?.resolve(&self.settings)
    }

    pub(super) fn find_names(&mut self, expr: Expr, scope: &Scope) -> Result<Expr> {
        match expr {
            Expr::Sql(text) => {
                let parsed = self.parser.expression(&text)?;
                self.find_names(parsed, scope)
            }
            Expr::UnresolvedAttribute(parts, None) => self.column(&parts, scope),
            Expr::UnresolvedAttribute(parts, Some(frame)) => self.frame_column(&parts, frame, scope),
            Expr::Star(..) => Err(analysis("INVALID_USAGE_OF_STAR_OR_REGEX", "42000", "Invalid usage of '*' here.")),
            Expr::Subquery(subquery) => self.subquery(*subquery, scope),
            Expr::UnresolvedFunction(function) if function.name.eq_ignore_ascii_case("identifier") => {
                Err(SparkError::unsupported("the IDENTIFIER clause in SQL"))
            }
            Expr::UnresolvedFunction(mut function) if function.name == OUTER => {
                self.find_names(function.args.remove(0), scope).map_err(|mut error| {
                    error.parameters.extend(self.outer.is_empty().then(|| (AWAITS_OUTER_QUERY.into(), "true".into())));
                    error
                })
            }
            Expr::UnresolvedFunction(mut function) => {
                check_counted_star(&function, scope, &self.settings)?;
                function.args = self.expand_stars(&function.args, scope)?;
                let call = Expr::UnresolvedFunction(function).map_children(&mut |arg| self.find_names(arg, scope))?;
                Ok(match call {
                    Expr::UnresolvedFunction(function) => self.registered(*function)?,
                    other => other,
                })
            }
            other => other.map_children(&mut |child| self.find_names(child, scope)),
        }
    }

    /// Deals with the calls that depend on the catalog.
    fn registered(&mut self, mut function: UnresolvedFunction) -> Result<Expr> {
        if let Some(udf) = self.known.catalog.function(&function.name) {
            return Ok(Expr::PythonUdf(Box::new(PythonUdf { args: function.args, ..udf.clone() })));
        }
        if let Some((name, defined)) = self.known.catalog.sql_function(&function.name) {
            return self.inline(&name, defined, function.args);
        }
        match function.name.to_lowercase().as_str() {
            "current_database" | "current_schema" if function.args.is_empty() => {
                let (replacement, sql) = (Expr::string(&self.known.catalog.local.database), "current_schema()");
                return Ok(Expr::Shorthand(Shorthand { replacement, sql: sql.into(), text: sql.into() }.into()));
            }
            "grouping" | "grouping_id" => {
                let text = "grouping()/grouping_id() can only be used with GroupingSets/Cube/Rollup.";
                return Err(analysis("UNSUPPORTED_GROUPING_EXPRESSION", "42K0E", text));
            }
            "=" | "==" | "<=>" | "<" | "<=" | ">" | ">=" | "in" | "between" => {
                pad_alike(&mut function.args, &self.settings)?
            }
            _ => {}
        }
        Ok(Expr::UnresolvedFunction(Box::new(function)))
    }

    fn column(&self, parts: &[String], scope: &Scope) -> Result<Expr> {
        for level in &scope.levels {
            if let Some((attribute, fields)) = find_column(level, parts, &self.settings)? {
                return Ok(extract(Expr::Attribute(attribute), fields));
            }
        }
        if let Some(aliased) = find_lateral(scope.aliases, &parts[0], &self.settings)? {
            return Ok(extract(aliased, &parts[1..]));
        }
        for level in &self.outer {
            if let Some((attribute, fields)) = find_column(level, parts, &self.settings)? {
                return Ok(extract(Expr::OuterReference(attribute), fields));
            }
        }
        if let [name] = parts
            && ["current_date", "current_timestamp"].contains(&name.to_lowercase().as_str())
        {
            return Ok(Expr::function(name, Vec::new()));
        }
        let variable = self.known.catalog.variable_reference(parts);
        variable.ok_or_else(|| unresolved_column(parts, by_similarity(parts, &scope.levels[0])))
    }

    /// A column that was taken from a particular DataFrame.
    pub(super) fn frame_attribute<'p>(&self, parts: &'p [String], frame: u32) -> Result<(Attribute, &'p [String])> {
        let output = &FrameColumns::find(self.known.frames, frame)?.output;
        let names = || output.iter().map(|attribute| quote(&attribute.name)).collect();
        find_column(output, parts, &self.settings)?.ok_or_else(|| unresolved_column(parts, names()))
    }

    fn frame_column(&self, parts: &[String], frame: u32, scope: &Scope) -> Result<Expr> {
        let (attribute, fields) = self.frame_attribute(parts, frame)?;
        Ok(extract(self.in_scope(attribute, frame, scope)?, fields))
    }

    pub(super) fn in_scope(&self, attribute: Attribute, frame: u32, scope: &Scope) -> Result<Expr> {
        check_unambiguous(&attribute, FrameColumns::find(self.known.frames, frame)?, scope)?;
        match scope.by_id(attribute.id) {
            Some(found) => Ok(Expr::Attribute(Attribute { nullable: found.nullable, ..attribute })),
            None if self.outer.iter().any(|level| position(level, attribute.id).is_some()) => {
                Ok(Expr::OuterReference(attribute))
            }
            None => {
                let input = &scope.levels[0];
                let namesake = input.iter().any(|column| self.settings.same_name(&column.name, &attribute.name));
                let condition = if namesake { "APPEAR_IN_OPERATION" } else { "MISSING_FROM_INPUT" };
                let text = format!(
                    "Resolved attribute(s) \"{}\" missing from \"{}\". The column belongs to another DataFrame.",
                    attribute.name,
                    join_text(input.iter().map(|column| &column.name), "\", \"")
                );
                Err(analysis(&format!("MISSING_ATTRIBUTES.RESOLVED_ATTRIBUTE_{condition}"), "XX000", text))
            }
        }
    }
}

/// `CHAR` columns and string literals are compared as if all were padded to the longest.
fn pad_alike(operands: &mut [Expr], settings: &Settings) -> Result<()> {
    let column = |operand: &Expr| match operand {
        Expr::Attribute(column) | Expr::OuterReference(column) => Length::padding(column).map(|width| width as usize),
        _ => None,
    };
    let width = |operand: &Expr| column(operand).or_else(|| Some(operand.as_literal()?.as_str()?.chars().count()));
    let widths: Option<Vec<usize>> = operands.iter().map(width).collect();
    let Some(widths) = widths.filter(|_| operands.iter().any(|it| column(it).is_some())) else { return Ok(()) };
    let widest = widths.iter().copied().max().unwrap_or(0);
    for (operand, _) in operands.iter_mut().zip(widths).filter(|(_, width)| *width < widest) {
        let replacement = Expr::call("rpad", vec![operand.clone(), Expr::int(widest as i32)], settings)?;
        *operand = Expr::Shorthand(Shorthand { sql: operand.sql(), text: replacement.to_string(), replacement }.into());
    }
    Ok(())
}

pub(super) fn extract(column: Expr, fields: &[String]) -> Expr {
    fields.iter().fold(column, |parent, field| Expr::UnresolvedExtract(parent.into(), Expr::string(field).into()))
}

pub(super) fn is_qualified(column: &Attribute, table: &[String], settings: &Settings) -> bool {
    table.len() <= column.qualifier.len()
        && table.iter().rev().zip(column.qualifier.iter().rev()).all(|(a, b)| settings.same_name(a, b))
}

/// The column that a dotted name starts with, spelled as in that name, and the struct fields that follow it.
pub fn find_column<'a>(
    columns: &[Attribute],
    parts: &'a [String],
    settings: &Settings,
) -> Result<Option<(Attribute, &'a [String])>> {
    for split in (0..parts.len()).rev() {
        let (table, name) = (&parts[..split], &parts[split]);
        let matches =
            |column: &&Attribute| settings.same_name(&column.name, name) && is_qualified(column, table, settings);
        let found: Vec<&Attribute> = columns.iter().filter(matches).collect();
        let Some(&first) = found.first() else { continue };
        if found.iter().any(|other| other.id != first.id) {
            let mut names: Vec<String> = found.iter().map(|column| full_name(column)).collect();
            names.sort();
            let text = format!("Reference {} is ambiguous, could be: [{}].", quoted_name(parts), names.join(", "));
            let mut error = analysis("AMBIGUOUS_REFERENCE", "42704", text);
            let candidates = format!("[{}]", names.join(", "));
            error.parameters = vec![("name".into(), quoted_name(parts)), ("referenceNames".into(), candidates)];
            return Err(error);
        }
        return Ok(Some((Attribute { name: name.clone(), ..first.clone() }, &parts[split + 1..])));
    }
    Ok(None)
}

fn full_name(column: &Attribute) -> String {
    quoted_name(&[&column.qualifier[..], std::slice::from_ref(&column.name)].concat())
}

/// Up to five names, the closest first. Their tables are named only if that tells them apart.
fn by_similarity(parts: &[String], columns: &[Attribute]) -> Vec<String> {
    let one_table = parts.len() == 1 && columns.iter().all(|column| column.qualifier == columns[0].qualifier);
    let name = |column: &Attribute| if one_table { quote(&column.name) } else { full_name(column) };
    let mut names: Vec<String> = columns.iter().map(name).collect();
    names.sort_by_cached_key(|name| (strsim::levenshtein(name, &parts.join(".")), name.clone()));
    names.truncate(5);
    names
}

pub fn unresolved_column(parts: &[String], proposals: Vec<String>) -> SparkError {
    let text =
        format!("A column, variable, or function parameter with name {} cannot be resolved. ", quoted_name(parts));
    let proposal = proposals.join(", ");
    let mut error = if proposals.is_empty() {
        analysis("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "42703", text)
    } else {
        let text = format!("{text}Did you mean one of the following? [{proposal}].");
        analysis("UNRESOLVED_COLUMN.WITH_SUGGESTION", "42703", text)
    };
    error.parameters.push(("objectName".into(), quoted_name(parts)));
    error.parameters.extend((!proposals.is_empty()).then(|| ("proposal".into(), proposal)));
    error
}

/// When a DataFrame is joined to itself, the right side's columns get new ids, so `df["a"]` could mean either side.
fn check_unambiguous(attribute: &Attribute, frame: &FrameColumns, scope: &Scope) -> Result<()> {
    let Some(index) = position(&frame.output, attribute.id) else { return Ok(()) };
    let mut pending: Vec<&Plan> = scope.inputs.iter().collect();
    while let Some(plan) = pending.pop() {
        if plan.node != frame.node {
            pending.extend(&plan.children);
        } else if let Some(copy) = plan.output.get(index)
            && copy.id != attribute.id
            && copy.name == frame.output[index].name
            && position(&scope.levels[0], copy.id).is_some()
        {
            let text = format!(
                "Column {attribute} are ambiguous: its DataFrame is on both sides of a join. Give each side a name \
                 with alias, and write the column as in col(\"a.{}\").",
                attribute.name
            );
            return Err(legacy("AnalysisException", "1182", text));
        }
    }
    Ok(())
}
