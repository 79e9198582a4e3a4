//! Values as text, for `show()` and for casts to string.

use std::fmt::Write;

use arrow_array::Array;

use super::datetime::{self, Zone};
use super::interval::{self, Calendar};
use super::{
    Cell, Column, DataType, Values, VectorRef, append_number, decimal, java_double, java_float, linalg, list_range,
};
use crate::error::Result;
use crate::sql::functions::Arg;

/// The cells of one column of `show()`.
pub struct Formatter<'a> {
    column: Column<'a>,
    data_type: &'a DataType,
    style: Style,
}

impl<'a> Formatter<'a> {
    pub fn new(array: &'a dyn Array, data_type: &'a DataType, time_zone: &str) -> Result<Self> {
        let style = Style::shown(Zone::named(time_zone)?);
        Ok(Self { column: Column::of(array), data_type, style })
    }

    pub fn cell(&self, row: usize) -> String {
        self.style.text(self.column.cell(row), self.data_type)
    }
}

pub struct Style {
    pub zone: Zone,
    /// `show()` spells nulls and bytes differently from a cast.
    pretty: bool,
    plain_decimals: bool,
}

impl Style {
    pub fn shown(zone: Zone) -> Self {
        Self { zone, pretty: true, plain_decimals: true }
    }

    pub fn cast(zone: Zone, ansi: bool) -> Self {
        Self { zone, pretty: false, plain_decimals: ansi }
    }

    pub fn text(&self, cell: Cell, data_type: &DataType) -> String {
        let mut out = String::new();
        self.write(cell, data_type, &mut out);
        out
    }

    pub fn write(&self, cell: Cell, data_type: &DataType, out: &mut String) {
        let Cell { column, row } = cell;
        match (&column.values, data_type) {
            _ if column.is_null(row) => out.push_str(if self.pretty { "NULL" } else { "null" }),
            (Values::Boolean(values), _) => out.push_str(if values.value(row) { "true" } else { "false" }),
            (Values::Long(values), DataType::Date) => datetime::write_date(values[row], out),
            (Values::Long(values), DataType::Timestamp) => {
                datetime::write_timestamp(self.zone.to_local(values[row]), out)
            }
            (Values::Long(values), DataType::TimestampNtz) => datetime::write_timestamp(values[row], out),
            (Values::Long(values), _) if data_type.is_ansi_interval() => {
                interval::write_ansi(values[row], data_type, out)
            }
            (Values::Long(values), _) => append_number(out, values[row], 1),
            (Values::Double(values), DataType::Float) => java_float(values[row], out),
            (Values::Double(values), _) => java_double(values[row], out),
            (Values::Decimal(values), DataType::Decimal(_, scale)) => {
                let write = if self.plain_decimals { decimal::write_plain } else { decimal::write_scientific };
                write(values[row], *scale, out);
            }
            (Values::Decimal(values), _) => Calendar::unpack(values[row]).write(out),
            (Values::String(values), _) => out.push_str(values.value(row)),
            (Values::Binary(values), _) if self.pretty => {
                let bytes: Vec<String> = values.value(row).iter().map(|byte| format!("{byte:02X}")).collect();
                _ = write!(out, "[{}]", bytes.join(" "));
            }
            (Values::Binary(values), _) => out.push_str(&String::from_utf8_lossy(values.value(row))),
            (Values::List(list, items), DataType::Map(key, value, _)) => {
                enclose(['{', '}'], list_range(list, row), out, &|item, out| {
                    self.write(items.cell(item).field(0), key, out);
                    out.push_str(" -> ");
                    self.write(items.cell(item).field(1), value, out);
                });
            }
            (Values::List(list, items), _) => {
                let element = data_type.element();
                enclose(['[', ']'], list_range(list, row), out, &|item, out| {
                    self.write(items.cell(item), &element, out)
                });
            }
            (_, DataType::Vector) => VectorRef::get(cell).write(out),
            (_, DataType::Matrix) => linalg::write_matrix(cell, out),
            (Values::Struct(fields), _) => enclose(['{', '}'], 0..fields.len(), out, &|index, out| {
                self.write(cell.field(index), &data_type.fields()[index].data_type, out);
            }),
        }
    }
}

fn enclose(
    [open, close]: [char; 2],
    items: std::ops::Range<usize>,
    out: &mut String,
    write: &dyn Fn(usize, &mut String),
) {
    out.push(open);
    for item in items.clone() {
        if item > items.start {
            out.push_str(", ");
        }
        write(item, out);
    }
    out.push(close);
}
