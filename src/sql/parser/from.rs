//! `FROM` clauses, and the hints that refer to their tables.

use sqlparser::ast;

use super::tokens::PIVOT_AGGREGATE;
use super::{Parser, leaf, name_parts, not_spark};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Expr, errors, fresh_seed};
use crate::sql::logical::{FileTable, Join, JoinHint, JoinType, Op, Plan, Sample, Unpivot, Unresolved};
use crate::sql::tree::Tree;

/// As in ``FROM csv.`path` ``.
const FILE_FORMATS: [&str; 7] = ["csv", "json", "text", "parquet", "orc", "xml", "avro"];

pub(super) fn aliased(mut plan: Plan, alias: Option<&ast::TableAlias>) -> Plan {
    let Some(alias) = alias else { return plan };
    if !alias.columns.is_empty() {
        let names = alias.columns.iter().map(|column| column.name.value.clone()).collect();
        plan = plan.then(Op::Unresolved(Unresolved::ColumnAliases(names)), None);
    }
    plan.then(Op::SubqueryAlias(vec![alias.name.value.clone()]), None)
}

fn is_lateral(table: &ast::TableFactor) -> bool {
    matches!(table, ast::TableFactor::Derived { lateral: true, .. } | ast::TableFactor::Function { .. })
}

fn joining(right: &ast::TableFactor, join: Join) -> Op {
    if is_lateral(right) { Op::Unresolved(Unresolved::LateralJoin(join)) } else { Op::Join(join) }
}

impl Parser {
    /// A comma is an inner join without a condition.
    pub(super) fn from(&mut self, tables: &[ast::TableWithJoins]) -> Result<Option<Plan>> {
        let mut plan: Option<Plan> = None;
        for table in tables {
            let first = self.table(&table.relation)?;
            let left = match plan {
                Some(left) => {
                    Tree::new(joining(&table.relation, Join::new(JoinType::Inner, None)), vec![left, first], None)
                }
                None => first,
            };
            plan = Some(table.joins.iter().try_fold(left, |left, join| self.join(left, join))?);
        }
        Ok(plan)
    }

    fn join(&mut self, left: Plan, join: &ast::Join) -> Result<Plan> {
        use ast::JoinOperator as Kind;
        let (join_type, constraint) = match &join.join_operator {
            Kind::Join(on) | Kind::Inner(on) => (JoinType::Inner, on),
            Kind::Left(on) | Kind::LeftOuter(on) => (JoinType::LeftOuter, on),
            Kind::Right(on) | Kind::RightOuter(on) => (JoinType::RightOuter, on),
            Kind::FullOuter(on) => (JoinType::FullOuter, on),
            Kind::CrossJoin(on) => (JoinType::Cross, on),
            Kind::Semi(on) | Kind::LeftSemi(on) => (JoinType::LeftSemi, on),
            Kind::Anti(on) | Kind::LeftAnti(on) => (JoinType::LeftAnti, on),
            _ => return Err(not_spark(join.to_string().trim())),
        };
        let right = self.table(&join.relation)?;
        let op = match constraint {
            ast::JoinConstraint::On(condition) => {
                joining(&join.relation, Join::new(join_type, Some(self.translate(condition)?)))
            }
            ast::JoinConstraint::None => joining(&join.relation, Join::new(join_type, None)),
            _ if is_lateral(&join.relation) => {
                let text = "A lateral join takes its condition from ON, and not from USING or NATURAL.";
                return Err(errors::parse("UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "0A000", text));
            }
            ast::JoinConstraint::Natural => Op::Unresolved(Unresolved::UsingJoin(join_type, None)),
            ast::JoinConstraint::Using(names) => {
                let names = names.iter().map(|name| Ok(name_parts(name)?.join("."))).collect::<Result<_>>()?;
                Op::Unresolved(Unresolved::UsingJoin(join_type, Some(names)))
            }
            ast::JoinConstraint::UsingAlias(..) => return Err(not_spark("AS")),
        };
        Ok(Tree::new(op, vec![left, right], None))
    }

    fn table(&mut self, table: &ast::TableFactor) -> Result<Plan> {
        use ast::TableFactor as Table;
        let refuse = |what: &str| Err(SparkError::unsupported(format!("{what} in SQL")));
        match table {
            Table::Table { sample: Some(kind), .. } | Table::Derived { sample: Some(kind), .. } => {
                let mut whole = table.clone();
                if let Table::Table { sample, .. } | Table::Derived { sample, .. } = &mut whole {
                    *sample = None;
                }
                match (kind, table) {
                    (ast::TableSampleKind::BeforeTableAlias(sample), _)
                    | (ast::TableSampleKind::AfterTableAlias(sample), Table::Derived { alias: None, .. }) => {
                        self.sample(&whole, sample)
                    }
                    _ => Err(not_spark("TABLESAMPLE")),
                }
            }
            Table::Table { version: Some(_), .. } => refuse("time travel"),
            Table::Function { name, args, alias, .. } => self.table_function(name, args, alias.as_ref()),
            Table::Pivot { table, aggregate_functions, value_column, value_source, alias, .. } => {
                let ([column], ast::PivotValueSource::List(values)) = (&value_column[..], value_source) else {
                    return refuse("PIVOT on several columns");
                };
                let unwrap = |part: Expr| match part {
                    Expr::UnresolvedFunction(mut call) if call.name == PIVOT_AGGREGATE => Ok(call.args.remove(0)),
                    other => Ok(other),
                };
                let aggregates = self.named_list(aggregate_functions)?.into_iter();
                let aggregates = aggregates.map(|it| it.transform_up(&mut { unwrap })).collect::<Result<_>>()?;
                let input = self.table(table)?;
                let (column, values) = (self.translate(column)?, self.named_list(values)?);
                let pivot = Unresolved::Pivot { keys: None, column, values, aggregates };
                Ok(aliased(input.then(Op::Unresolved(pivot), None), alias.as_ref()))
            }
            Table::Unpivot { table, value: ast::Expr::Identifier(value), name, columns, null_inclusion, alias } => {
                let (input, values) = (self.table(table)?, Some(self.named_list(columns)?));
                let drops_nulls = *null_inclusion != Some(ast::NullInclusion::IncludeNulls);
                let unpivot =
                    Unpivot { ids: None, values, names: (name.value.clone(), value.value.clone()), drops_nulls };
                Ok(aliased(input.then(Op::Unresolved(Unresolved::Unpivot(unpivot)), None), alias.as_ref()))
            }
            Table::Unpivot { .. } => refuse("UNPIVOT into several columns"),
            Table::Table { name, alias, args: None, .. } => {
                let relation = match &name_parts(name)?[..] {
                    [format, path] if FILE_FORMATS.contains(&format.to_lowercase().as_str()) => {
                        let options = vec![("path".into(), path.clone())];
                        Unresolved::Files(FileTable { format: format.clone(), options, schema: None })
                    }
                    name => Unresolved::Relation(name.into()),
                };
                Ok(aliased(leaf(relation), alias.as_ref()))
            }
            Table::Table { name, alias, args: Some(args), .. } => self.table_function(name, &args.args, alias.as_ref()),
            Table::Derived { subquery, alias: None, .. } => {
                Ok(self.query(subquery)?.then(Op::SubqueryAlias(vec!["__auto_generated_subquery_name".into()]), None))
            }
            Table::Derived { subquery, alias, .. } => Ok(aliased(self.query(subquery)?, alias.as_ref())),
            Table::NestedJoin { table_with_joins, alias } => {
                let plan = self.from(std::slice::from_ref(table_with_joins))?;
                Ok(aliased(plan.ok_or_else(|| not_spark(")"))?, alias.as_ref()))
            }
            other => Err(not_spark(other)),
        }
    }

    fn table_function(
        &mut self,
        name: &ast::ObjectName,
        args: &[ast::FunctionArg],
        alias: Option<&ast::TableAlias>,
    ) -> Result<Plan> {
        let argument = |arg: &ast::FunctionArg| match arg {
            ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expr)) => self.translate(expr),
            other => Err(SparkError::unsupported(format!("the argument `{other}`"))),
        };
        let args = args.iter().map(argument).collect::<Result<_>>()?;
        Ok(aliased(leaf(Unresolved::TableFunction(name_parts(name)?.join("."), args)), alias))
    }

    fn sample(&mut self, table: &ast::TableFactor, sample: &ast::TableSample) -> Result<Plan> {
        let number = |text: String| text.parse::<f64>().map_err(|_| not_spark(text));
        let upper = match (&sample.quantity, &sample.bucket) {
            (Some(ast::TableSampleQuantity { value, unit: Some(ast::TableSampleUnit::Rows), .. }), _) => {
                return Ok(self.table(table)?.then(Op::Unresolved(Unresolved::Limit(self.translate(value)?)), None));
            }
            (Some(ast::TableSampleQuantity { value, unit: Some(_), .. }), _) => number(value.to_string())? / 100.0,
            (_, Some(ast::TableSampleBucket { bucket, total, on: None })) => {
                number(bucket.to_string())? / number(total.to_string())?
            }
            _ => return Err(not_spark(sample)),
        };
        let seed = sample.seed.as_ref().map(|seed| seed.value.to_string().parse().map_err(|_| not_spark(seed)));
        let seed = seed.transpose()?.unwrap_or_else(fresh_seed);
        if !(0.0..=1.0).contains(&upper) {
            let text = format!("Sampling fraction ({}) must be on interval [0, 1].", Expr::double(upper));
            return Err(errors::parse("INVALID_TABLESAMPLE_FRACTION", "22023", text));
        }
        let sample = Sample { lower: 0.0, upper, seed, with_replacement: false };
        Ok(self.table(table)?.then(Op::Sample(sample), None))
    }

    fn named_list(&mut self, items: &[ast::ExprWithAlias]) -> Result<Vec<Expr>> {
        let named = |item: &ast::ExprWithAlias| {
            Ok(item.alias.iter().fold(self.translate(&item.expr)?, |expr, name| expr.alias(&name.value)))
        };
        items.iter().map(named).collect()
    }

    /// `text` is what stands between `/*+` and `*/`.
    pub(super) fn hints(&mut self, mut plan: Plan, text: &str) -> Result<Plan> {
        for hint in text
            .split_inclusive(')')
            .map(|hint| hint.trim_matches([',', ' ', '\n', '\t']))
            .filter(|hint| !hint.is_empty())
        {
            let (name, args) = match self.expression(hint)? {
                Expr::UnresolvedFunction(call) => (call.name, call.args),
                _ => (hint.into(), Vec::new()),
            };
            plan = match JoinHint::parse(&name) {
                Some(hint) => {
                    args.iter().try_fold(plan, |plan, table| hint_table(&plan, &table.sql().replace('\'', ""), hint))?
                }
                None => crate::sql::dataset::partitioning_hint(&plan, &name, args)?,
            };
        }
        Ok(plan)
    }
}

fn hint_table(plan: &Plan, table: &str, hint: JoinHint) -> Result<Plan> {
    match &plan.op {
        Op::SubqueryAlias(name) | Op::Unresolved(Unresolved::Relation(name)) => {
            Ok(if name.join(".").eq_ignore_ascii_case(table) { plan.then(Op::Hint(hint), None) } else { plan.clone() })
        }
        _ => plan.map_children(|child| hint_table(child, table, hint)),
    }
}
