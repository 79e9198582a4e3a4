//! What a `FROM` clause can name: tables, views, common table expressions, table functions and `VALUES`.

use super::{Analyzer, MAX_VIEW_NESTING};
use crate::error::{Result, SparkError};
use crate::sql::catalog::{Content, Definition, SqlView, View, quoted_name};
use crate::sql::expr::coercion::wider_type;
use crate::sql::expr::errors::{analysis, unsupported_subquery};
use crate::sql::expr::{Attribute, CastOrigin, Expr};
use crate::sql::logical::{Op, Plan, Range, Source};
use crate::sql::tree::{Tree, alias_as};
use crate::sql::types::{Builder, DataType, record_batch};

impl Analyzer<'_> {
    pub(super) fn with(&mut self, names: &[String], queries: &[Plan]) -> Result<Plan> {
        let outside = self.named_queries.len();
        for (name, query) in names.iter().zip(queries) {
            let plan = self.analyze(query)?;
            self.named_queries.push((name.clone(), plan));
        }
        let plan = self.analyze(&queries[names.len()]);
        self.named_queries.truncate(outside);
        plan
    }

    pub(super) fn relation(&mut self, name: &[String]) -> Result<Plan> {
        let is_named = |(known, _): &&(String, Plan)| name.len() == 1 && self.settings.same_name(known, &name[0]);
        if let Some((_, plan)) = self.named_queries.iter().rev().find(is_named) {
            return Ok(plan.clone());
        }
        let catalog = self.known.catalog;
        let (name, plan) = match catalog.view(name).filter(|_| !self.in_permanent_view) {
            Some(View { name, definition: Definition::DataFrame(plan) }) => (name.clone(), plan.clone()),
            Some(View { name, definition: Definition::Sql(view) }) => (name.clone(), self.view(name, view, false)?),
            None => {
                let qualified = if name.len() == 1 { &[self.database.clone(), name[0].clone()] } else { name };
                catalog.locate(name)?;
                let table = catalog.table(qualified).map_err(|_| catalog.not_found(name))?;
                let Content::View(view) = &table.content else {
                    let files = Tree::new(table.relation(self.known.sc, self.known.conf)?, Vec::new(), self.node);
                    return Ok(files.then(Op::SubqueryAlias(table.qualifier()), self.node));
                };
                (table.qualifier(), self.view(name, view, true)?)
            }
        };
        Ok(plan.then(Op::View(name.join("`.`")), None).then(Op::SubqueryAlias(name), self.node))
    }

    /// A view keeps the columns and types that its query gave when it was made.
    fn view(&self, name: &[String], view: &SqlView, in_permanent_view: bool) -> Result<Plan> {
        if self.view_nesting == MAX_VIEW_NESTING {
            return Err(analysis("RECURSIVE_VIEW", "42K0H", format!("Recursive view {} detected.", quoted_name(name))));
        }
        let (view_nesting, database) = (self.view_nesting + 1, view.database.clone());
        let analyzer = Analyzer { view_nesting, database, in_permanent_view, ..Analyzer::new(self.known, self.node) };
        let plan = analyzer.run(&view.query)?;
        let mut list = Vec::new();
        for (source, column) in &view.columns {
            let found = plan.output.iter().find(|it| self.settings.same_name(&it.name, source)).ok_or_else(|| {
                let text =
                    format!("The view {} needs a column {source} that its query no longer gives.", quoted_name(name));
                analysis("INCOMPATIBLE_VIEW_SCHEMA_CHANGE", "51024", text)
            })?;
            let to = if found.data_type.same_type(&column.data_type) { &found.data_type } else { &column.data_type };
            let value = found.to_expr().cast_as(to.clone(), CastOrigin::Implicit, &self.settings)?;
            list.push(alias_as(value, &Attribute::from_field(&column.to_field())));
        }
        Ok(plan.then(Op::Project(list), None))
    }

    pub(super) fn table_function(&mut self, name: &str, args: &[Expr]) -> Result<Plan> {
        if !name.eq_ignore_ascii_case("range") {
            let generator = self.resolve_constant(&Expr::function(name, args.to_vec()))?;
            let one_row = Tree::new(Op::Relation(Source::OneRow, Vec::new()), Vec::new(), self.node);
            return self.generate(&one_row, generator, false, None, &[]);
        }
        let mut numbers = Vec::new();
        for arg in args {
            let arg = self.resolve_constant(arg)?.finish_analysis(self.known.now)?;
            if !arg.foldable() {
                let text = format!("The function `range` needs constants, but got \"{}\".", arg.sql());
                return Err(analysis("NON_FOLDABLE_ARGUMENT", "42K08", text));
            }
            numbers.extend(arg.cast(DataType::Long, &self.settings)?.constant()?.as_long());
        }
        let (start, end, step, slices) = match numbers[..] {
            [end] => (0, end, 1, None),
            [start, end] => (start, end, 1, None),
            [start, end, step] => (start, end, step, None),
            [start, end, step, slices] => (start, end, step, Some(slices)),
            _ => {
                return Err(analysis(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    "42605",
                    "The `range` requires 1 to 4 numbers.",
                ));
            }
        };
        if step == 0 {
            return Err(SparkError::new("IllegalArgumentException", "requirement failed: step (0) cannot be 0"));
        }
        let range = Range { start, end, step, slices: slices.map(crate::sql::dataset::partition_count).transpose()? };
        let id = Attribute::new("id", DataType::Long, false);
        Ok(Tree::new(Op::Relation(Source::Range(range), vec![id]), Vec::new(), self.node))
    }

    pub(super) fn inline_table(&mut self, rows: &[Vec<Expr>]) -> Result<Plan> {
        let width = rows[0].len();
        if let Some((index, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != width) {
            let text = format!(
                "Invalid inline table. Inline table expected {width} columns but found {} columns in row {index}.",
                row.len()
            );
            return Err(crate::sql::expr::errors::parse("INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH", "42000", text));
        }
        let (mut output, mut arrays) = (Vec::new(), Vec::new());
        for column in 0..width {
            let name = format!("col{}", column + 1);
            let cells = rows.iter().map(|row| self.resolve_constant(&row[column])).collect::<Result<Vec<_>>>()?;
            cells.iter().try_for_each(check_cell)?;
            let data_type = cells
                .iter()
                .try_fold(DataType::Null, |sofar, cell| wider_type(&sofar, &cell.data_type(), &self.settings));
            let data_type = data_type.ok_or_else(|| {
                let text = format!("Invalid inline table. Found incompatible types in the column `{name}`.");
                analysis("INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE", "42000", text)
            })?;
            let mut values = Builder::new(&data_type);
            for cell in &cells {
                let cell = cell.clone().cast(data_type.clone(), &self.settings)?;
                values.value(&cell.finish_analysis(self.known.now)?.constant()?);
            }
            arrays.push(values.finish());
            output.push(Attribute::new(name, data_type, cells.iter().any(Expr::nullable)));
        }
        Ok(Tree::new(Op::Relation(Source::Local(record_batch(arrays, rows.len())?), output), Vec::new(), self.node))
    }
}

fn check_cell(cell: &Expr) -> Result<()> {
    if cell.contains_subquery() {
        return Err(unsupported_subquery("SCALAR_SUBQUERY_IN_VALUES", "A subquery cannot stand in VALUES."));
    }
    let needs_rows = |part: &Expr| {
        matches!(part, Expr::Aggregate(_) | Expr::WindowFunction(_) | Expr::Generator(_) | Expr::PythonUdf(_))
    };
    if cell.exists(&needs_rows) || !cell.deterministic() {
        let text = format!("Invalid inline table. Cannot evaluate the expression \"{}\" in it.", cell.sql());
        return Err(analysis("INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE", "42000", text));
    }
    Ok(())
}
