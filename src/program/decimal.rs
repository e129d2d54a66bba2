//! Arithmetic that gives what it gives on paper: `90 * 70%` is 63, and `0.1 + 0.2` is 0.3.
//!
//! A float cannot hold 0.7, so plain arithmetic misses such results by a rounding error, which `floor` or `==` then
//! makes large. Here a result that lies within a rounding error of a short decimal is replaced by that decimal. Equal
//! numbers then have equal bits, so whatever rounds or compares them needs no care of its own.

/// Adding this and taking it away again rounds a number to a whole one.
pub const ROUNDER: f64 = (3u64 << 51) as f64;

/// The most that one operation can be off by, as a share of the numbers in it.
pub const ROUNDING_ERROR: f64 = 4.0 * f64::EPSILON;

/// The exponents of two between which `DENOMINATORS` change. Larger numbers are left as they are.
const LEAST_EXPONENT: i32 = -28;
const MOST_EXPONENT: i32 = 45;
const BIAS: i32 = 1023;

/// For numbers of each size, the finest fractions that are still much wider apart than a rounding error: 11 digits or
/// more. The factor of 63 takes in thirds, ninths and sevenths, for hours, weeks and `d6 / 3`.
/// It is indexed by a float's exponent bits, and gives NaN for the numbers that are left as they are.
pub static DENOMINATORS: [f64; 1 << 11] = {
    let mut table = [f64::NAN; _];
    let (mut exponent, mut limit, mut denominator) = (MOST_EXPONENT, 1.0, 1.0);
    while exponent + BIAS >= 0 {
        let finer = if denominator == 1.0 { 63.0 } else { denominator * 10.0 };
        if finer <= limit && exponent >= LEAST_EXPONENT {
            denominator = finer;
        }
        table[(exponent + BIAS) as usize] = denominator;
        (exponent, limit) = (exponent - 1, limit * 2.0);
    }
    table
};

#[inline(always)]
pub fn add(a: f64, b: f64) -> f64 {
    if is_whole(a + b) { a + b } else { correct_sum(a, b) }
}

/// The same, and quicker where the sum is seldom whole. Correcting a whole number leaves it as it is.
#[inline(always)]
pub fn add_fractions(a: f64, b: f64) -> f64 {
    if is_operand(a + b, a, b) { a + b } else { nearest_short(a + b, super::math::max(a.abs(), b.abs())) }
}

#[inline(always)]
pub fn subtract(a: f64, b: f64) -> f64 {
    if is_whole(a - b) { a - b } else { correct_sum(a, -b) }
}

#[inline(always)]
pub fn multiply(a: f64, b: f64) -> f64 {
    if is_whole(a * b) { a * b } else { correct_product(a * b, a, b) }
}

#[inline(always)]
pub fn divide(a: f64, b: f64) -> f64 {
    if is_whole(a / b) { a / b } else { correct_product(a / b, a, b) }
}

/// For the result of a function such as `sqrt`.
#[inline]
pub fn correct(result: f64) -> f64 {
    nearest_short(result, result.abs())
}

/// False for a number that is not finite, so that one test serves for both.
#[inline(always)]
pub fn is_whole(number: f64) -> bool {
    (number + ROUNDER) - ROUNDER - number == 0.0
}

/// For a sum or a difference, whose error goes with the size of its operands: `100.1 - 100`.
#[inline]
#[cold]
fn correct_sum(a: f64, b: f64) -> f64 {
    add_fractions(a, b)
}

/// For a product or a quotient.
#[inline]
#[cold]
fn correct_product(result: f64, a: f64, b: f64) -> f64 {
    if is_operand(result, a, b) { result } else { correct(result) }
}

/// `x + 0` and `x * 1` must be `x` to the bit, since the compiler leaves them out.
#[inline(always)]
fn is_operand(result: f64, a: f64, b: f64) -> bool {
    result.abs() == a.abs() || result.abs() == b.abs()
}

#[inline(always)]
fn nearest_short(result: f64, size: f64) -> f64 {
    let denominator = DENOMINATORS[(size.to_bits() >> 52) as usize % DENOMINATORS.len()];
    let scaled = result * denominator;
    let numerator = (scaled + ROUNDER) - ROUNDER;
    if (scaled - numerator).abs() <= size * denominator * ROUNDING_ERROR { numerator / denominator } else { result }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Stream;

    /// The float that the text of `digits` × 10^-`places` is read as.
    fn written(digits: i64, places: u32) -> f64 {
        format!("{digits}e-{places}").parse().unwrap()
    }

    #[test]
    fn every_percentage_of_a_whole_number_is_exact() {
        for whole in (0..400).chain([12_345, 999_999, 1_000_000_000]) {
            for percent in 0..=300 {
                assert_eq!(multiply(whole as f64, written(percent, 2)), written(whole * percent, 2));
            }
        }
    }

    #[test]
    fn decimals_agree_with_whole_number_arithmetic() {
        let mut luck = Stream::new(1, 0);
        let mut digits = |most: u64| (luck.draw() % (2 * most)) as i64 - most as i64;
        for _ in 0..50_000 {
            let (a, b, c) = (digits(1_000_000_000), digits(1_000_000), digits(10_000));
            assert_eq!(add(written(a, 4), written(b, 2)), written(a + 100 * b, 4));
            assert_eq!(add_fractions(written(a, 4), written(10_000 * b - a, 4)), b as f64);
            assert_eq!(subtract(written(a, 4), written(a - c, 4)), written(c, 4));
            assert_eq!(multiply(written(b, 2), written(c, 3)), written(b * c, 5));
            assert!(c == 0 || divide(written(b * c, 5), written(c, 3)) == written(b, 2), "{b} {c}");
        }
    }

    #[test]
    fn errors_do_not_build_up() {
        for parts in [3.0, 7.0, 10.0, 24.0, 100.0, 360.0] {
            let total = (0..5000 * parts as u32).fold(0.0, |total, _| add(total, divide(1.0, parts)));
            assert_eq!(total, 5000.0, "{parts}");
        }
    }

    #[test]
    fn other_numbers_move_by_no_more_than_a_rounding_error() {
        for step in 1..20_000 {
            let x = f64::from(step).sqrt() * 10_f64.powi(step % 60 - 30);
            assert!((multiply(x, 1.1) / (x * 1.1) - 1.0).abs() < 2e-15, "{x}");
            assert_eq!([add(x, 0.0), multiply(1.0, x), divide(x, 1.0), -subtract(0.0, x)], [x; 4]);
        }
        assert!(divide(1.0, 0.0).is_infinite() && divide(0.0, 0.0).is_nan());
        assert!(add(1.0, 1e-12) > 1.0);
    }
}
