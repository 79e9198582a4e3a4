//! How alike two strings are, and Luhn's check digit.

use super::{Function, scalar};

pub const FUNCTIONS: &[Function] = &[
    scalar("soundex", "string -> string", |a| a.write(|row, out| soundex(a.get(0, row), out))),
    scalar("levenshtein", "string, string, int? -> int", |a| {
        a.each(|row| {
            let distance = strsim::levenshtein(a.get(0, row), a.get(1, row)) as i64;
            if a.optional(2, row).is_some_and(|most: i64| distance > most) { -1 } else { distance }
        })
    })
    .in_plans("levenshtein({0}, {1}, {2?})"),
    scalar("jaro_winkler_similarity", "string, string -> double?", |a| a.map2(jaro_winkler)),
    scalar("luhn_check", "string -> boolean?", |a| a.map1(luhn)),
];

fn jaro_winkler(a: &str, b: &str) -> f64 {
    let [a, b]: [Vec<char>; 2] = [a, b].map(|text| text.chars().collect());
    let reach = (a.len().max(b.len()) / 2).saturating_sub(1);
    let (mut taken, mut matched) = (vec![false; b.len()], Vec::new());
    for (index, c) in a.iter().enumerate() {
        if let Some(other) = (index.saturating_sub(reach)..b.len().min(index + reach + 1))
            .find(|other| !taken[*other] && b[*other] == *c)
        {
            taken[other] = true;
            matched.push(c);
        }
    }
    if matched.is_empty() {
        return f64::from(a == b);
    }
    let in_other_order = b.iter().zip(taken).filter(|(_, taken)| *taken);
    let transposed = in_other_order.zip(&matched).filter(|((x, _), y)| x != *y).count() as f64 / 2.0;
    let matches = matched.len() as f64;
    let jaro = (matches / a.len() as f64 + matches / b.len() as f64 + (matches - transposed) / matches) / 3.0;
    jaro + a.iter().zip(&b).take(4).take_while(|(x, y)| x == y).count() as f64 * 0.1 * (1.0 - jaro)
}

fn soundex(text: &str, out: &mut String) {
    // 0 separates equal codes, and 7 (H and W) does not.
    const CODES: &[u8; 26] = b"01230127022455012623017202";
    let code =
        |byte: u8| if byte.is_ascii_alphabetic() { CODES[(byte.to_ascii_uppercase() - b'A') as usize] } else { b'0' };
    let Some(first) = text.bytes().next().filter(u8::is_ascii_alphabetic) else { return out.push_str(text) };
    let mut latest = code(first);
    let codes = text.bytes().skip(1).map(code).filter(|code| *code != b'7');
    let digits = codes.filter(|code| std::mem::replace(&mut latest, *code) != *code && *code != b'0');
    out.push(first.to_ascii_uppercase().into());
    out.extend(digits.chain([b'0'; 3]).take(3).map(char::from));
}

fn luhn(text: &str) -> bool {
    let weigh = |(index, c): (usize, char)| {
        c.to_digit(10).map(|digit| digit << (index % 2)).map(|digit| digit / 10 + digit % 10)
    };
    !text.is_empty() && text.chars().rev().enumerate().map(weigh).sum::<Option<u32>>().is_some_and(|sum| sum % 10 == 0)
}
