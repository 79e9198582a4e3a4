//! Floating-point numbers as Java 17 prints them, which is not always with the fewest digits.

use num_bigint::BigUint;

pub fn java_double(value: f64, out: &mut String) {
    write_number(value, false, out);
}

/// `value` holds a 32-bit float.
pub fn java_float(value: f64, out: &mut String) {
    write_number(value, true, out);
}

fn write_number(value: f64, float: bool, out: &mut String) {
    if value.is_nan() {
        return out.push_str("NaN");
    }
    if value.is_sign_negative() {
        out.push('-');
    }
    let magnitude = value.abs();
    if magnitude.is_infinite() {
        out.push_str("Infinity");
    } else if magnitude == 0.0 || (1e-3..1e7).contains(&magnitude) {
        out.push_str(shortest(magnitude, float, &mut zmij::Buffer::new()));
    } else {
        let (digits, exponent) = java_digits(magnitude, float);
        let mut buffer = itoa::Buffer::new();
        let (first, rest) = buffer.format(digits).split_at(1);
        out.extend([first, ".", if rest.is_empty() { "0" } else { rest }, "E"]);
        out.push_str(itoa::Buffer::new().format(exponent + rest.len() as i32));
    }
}

/// The digits that Java prints for a finite magnitude, without trailing zeros, and the power of ten that scales them.
pub fn java_digits(magnitude: f64, float: bool) -> (u64, i32) {
    let (mantissa, exponent) = split(magnitude, float);
    let (mut digits, mut scale) = if magnitude.fract() == 0.0 && magnitude < 2f64.powi(63) {
        // An integer keeps every digit that a quarter of its spacing does not cover.
        let dropped = if exponent > 2 { (1u64 << (exponent - 2)).ilog10() } else { 0 };
        let unit = 10u64.pow(dropped);
        ((magnitude as u64 + unit / 2) / unit, dropped as i32)
    } else if (1e-3..1e7).contains(&magnitude) || is_ordinary_fraction(mantissa, exponent, float) {
        read(shortest(magnitude, float, &mut zmij::Buffer::new()))
    } else {
        generate(magnitude, mantissa, exponent)
    };
    while digits != 0 && digits % 10 == 0 {
        digits /= 10;
        scale += 1;
    }
    (digits, scale)
}

/// The fewest digits that identify the number, which are Java's between 0.001 and 10,000,000.
fn shortest(magnitude: f64, float: bool, buffer: &mut zmij::Buffer) -> &str {
    if float { buffer.format_finite(magnitude as f32) } else { buffer.format_finite(magnitude) }
}

/// Elsewhere Java strays from them only for integers, powers of two and subnormal numbers.
fn is_ordinary_fraction(mantissa: u64, exponent: i32, float: bool) -> bool {
    exponent < 0 && mantissa > 1 << if float { 23 } else { 52 }
}

/// The digits and the power of ten of a text such as "0.25" or "1.5e-7".
fn read(text: &str) -> (u64, i32) {
    let (mut digits, mut scale, mut step) = (0, 0, 0);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'.' => step = 1,
            b'e' => return (digits, scale + text[at + 1..].parse().unwrap_or(0)),
            _ => (digits, scale) = (digits * 10 + u64::from(byte - b'0'), scale - step),
        }
    }
    (digits, scale)
}

/// The number as `mantissa * 2^exponent`.
fn split(magnitude: f64, float: bool) -> (u64, i32) {
    let (bits, width, least_exponent) =
        if float { ((magnitude as f32).to_bits().into(), 23, -149) } else { (magnitude.to_bits(), 52, -1074) };
    match (bits & ((1 << width) - 1), (bits >> width) as i32) {
        (fraction, 0) => (fraction, least_exponent),
        (fraction, biased) => (fraction | 1 << width, least_exponent + biased - 1),
    }
}

/// Steele and White's algorithm on `mantissa * 2^exponent`: emits digits until they identify the number. Java uses
/// the narrower margin on both sides of a power of two, and emits at least two digits.
fn generate(magnitude: f64, mantissa: u64, exponent: i32) -> (u64, i32) {
    let first = magnitude.log10().floor() as i32;
    let margin_exponent = exponent - 1 - i32::from(mantissa.is_power_of_two());
    let twos = margin_exponent - first;
    let power = |base: u32, exponent: i32| BigUint::from(base).pow(exponent.max(0) as u32);
    let mut margin = power(2, twos) * power(5, -first);
    let unit = power(2, -twos) * power(5, first);
    let mut rest = (&margin * mantissa) << (exponent - margin_exponent);
    // Java's 64-bit path leaves out the upper end of the interval, and its big-number path takes it in.
    let inclusive = rest.bits() >= 63 || (&unit * 10u32).bits() >= 64;
    let (mut digits, mut scale) = (0, first);
    loop {
        digits = digits * 10 + u64::try_from(&rest / &unit).unwrap_or(0);
        rest %= &unit;
        let low = rest < margin;
        let reach = &rest + &margin;
        let high = reach > unit || inclusive && reach == unit;
        if (low || high) && (digits >= 10 || first == 7) {
            let nearer = (&rest * 2u32).cmp(&unit);
            let up = high && (!low || nearer.is_gt() || nearer.is_eq() && digits % 2 == 1);
            return (digits + u64::from(up), scale);
        }
        rest *= 10u32;
        margin *= 10u32;
        scale -= 1;
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;

    #[test]
    fn the_shortest_digits_are_those_that_java_generates() {
        let mut random = rand_mt::Mt64::new(7);
        for round in 0..40_000 {
            let (bits, float) = (random.next_u64() >> 1, round % 2 == 0);
            // Few bits make ties, and few digits make short texts.
            let value = match round % 3 {
                0 if float => f32::from_bits((bits >> 32) as u32).into(),
                0 => f64::from_bits(bits),
                1 => (bits >> (bits % 53 + 10)) as f64 / 2f64.powi((bits >> 8) as i32 & 31),
                _ => (bits % 999) as f64 / 10f64.powi((bits >> 20) as i32 & 15),
            };
            let value = if float { (value as f32).into() } else { value };
            let (mantissa, exponent) = split(value, float);
            if value.fract() != 0.0 && is_ordinary_fraction(mantissa, exponent, float) {
                let padded = |(digits, scale): (u64, i32)| (format!("{digits:0<19}"), scale + digits.ilog10() as i32);
                assert_eq!(padded(java_digits(value, float)), padded(generate(value, mantissa, exponent)), "{value:e}");
            }
        }
    }
}
