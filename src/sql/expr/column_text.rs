//! The text in a `Column`'s repr, which shows the calls that made it.

use super::text::{literal_sql, plain};
use super::{Boundary, Expr, Shorthand};
use crate::sql::tree::{edit, join_text};
use crate::sql::types::{DataType, Value};

/// Gives the alias or table of a DataFrame's column.
type Qualifiers<'a> = &'a dyn Fn(u32, &str) -> Option<Vec<String>>;

impl Expr {
    /// The parts that read otherwise in a column's name are replaced by their text, from the leaves up.
    pub fn column_text(mut self, qualifiers: Qualifiers) -> String {
        edit(&mut self, &mut |part| {
            if let Some(sql) = own_text(part, qualifiers) {
                *part = Expr::Shorthand(Shorthand { replacement: Expr::default(), sql, text: String::new() }.into());
            }
        });
        self.sql()
    }
}

fn own_text(expr: &mut Expr, qualifiers: Qualifiers) -> Option<String> {
    let list = |args: &[Expr]| join_text(args.iter().map(Expr::sql), ", ");
    Some(match expr {
        Expr::UnresolvedAttribute(parts, Some(frame)) if parts.len() == 1 => {
            Expr::UnresolvedAttribute([qualifiers(*frame, &parts[0])?, parts.clone()].concat(), None).sql()
        }
        // Spark keeps the star in the qualifier too.
        Expr::Star(qualifier, None) if !qualifier.is_empty() => expr.sql() + ".*",
        Expr::Literal(value, data_type @ (DataType::String | DataType::Long)) => literal_sql(value, data_type),
        Expr::Literal(value, data_type) if *value != Value::Null => plain(value, data_type),
        Expr::UnresolvedFunction(call) => match call.name.as_str() {
            "when" => super::text::case_when(&call.args, &Expr::sql),
            "not" => format!("!({})", list(&call.args)),
            "isnull" => format!("isNull({})", list(&call.args)),
            "isnotnull" => format!("isNotNull({})", list(&call.args)),
            name => format!("{name}({})", list(&call.args)),
        },
        Expr::Alias(alias) => format!("{} AS {}", alias.child.sql(), alias.name),
        Expr::UnresolvedCast(child, to, forgiving) => {
            let prefix = if *forgiving { "TRY_" } else { "" };
            format!("{prefix}CAST({} AS {})", child.sql(), DataType::parse(to).ok()?.sql())
        }
        Expr::UnresolvedLambda(names, body) => format!("({}) -> {}", names.join(", "), body.sql()),
        Expr::Subquery(subquery) => format!("{:?} (...)", subquery.kind).to_uppercase(),
        Expr::Window(window) => {
            // The offsets of a range are longs, whatever their size.
            let frame = window.spec.frame.as_mut().filter(|frame| !frame.rows)?;
            for boundary in [&mut frame.lower, &mut frame.upper] {
                if let Boundary::Offset(Expr::Shorthand(offset)) = boundary {
                    offset.sql = format!("{}L", offset.sql.trim_end_matches('L'));
                }
            }
            return None;
        }
        _ => return None,
    })
}
