//! A bearing is rounded to a millionth of a degree, so a quick estimate of the angle nearly always settles it.

use crate::program::decimal::ROUNDER;
use crate::program::math::{heading_of, max, min};

const SLOPES: usize = 16;
/// In millionths of a degree. The estimate is off by less than a tenth of this.
const MARGIN: f64 = 1e-4;

pub struct QuickBearings {
    /// The angle of each slope from 0 to 1, in sixteenths. Its length is a power of two, to need no check.
    angles: [f64; 2 * SLOPES],
}

impl Default for QuickBearings {
    fn default() -> Self {
        Self { angles: std::array::from_fn(|at| if at <= SLOPES { heading_of(SLOPES as f64, at as f64) } else { 0.0 }) }
    }
}

impl QuickBearings {
    /// `snap(heading_of(x, y) - heading)`, or `None` if it lies too near a tie to be sure.
    #[inline(always)]
    pub fn of(&self, x: f64, y: f64, heading: f64) -> Option<f64> {
        let slope = min(x.abs(), y.abs()) / max(x.abs(), y.abs());
        let nearest = slope * SLOPES as f64 + ROUNDER;
        let known = (nearest - ROUNDER) / SLOPES as f64;
        // This is the tangent of the rest of the angle, which is so small that four terms of the series do.
        let rest = (slope - known) / (1.0 + slope * known);
        let square = rest * rest;
        let radians = rest + rest * square * (-1.0 / 3.0 + square * (1.0 / 5.0 - square * (1.0 / 7.0)));
        let within_octant = self.angles[nearest.to_bits() as usize % self.angles.len()] + radians.to_degrees();
        static QUARTERS: [[f64; 2]; 4] = [[0.0, 1.0], [90.0, -1.0], [180.0, -1.0], [90.0, 1.0]];
        let [from, way] = QUARTERS[usize::from(x.abs() < y.abs()) + 2 * usize::from(x < 0.0)];
        let millionths = ((from + way * within_octant).copysign(y + 0.0) - heading) * 1e6;
        let rounded = (millionths + ROUNDER) - ROUNDER;
        ((millionths - rounded).abs() < 0.5 - MARGIN && heading.abs() <= 360.0).then(|| rounded / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::Stream;
    use crate::program::math::snap;

    #[test]
    fn an_estimate_gives_the_bits_of_the_exact_bearing() {
        let (bearings, mut luck) = (QuickBearings::default(), Stream::new(3, 0));
        let mut number = |most: f64| {
            let share = luck.draw() as i64 as f64 / i64::MAX as f64;
            // Ships on a grid lie along the edges of the octants.
            if luck.draw() % 4 == 0 { (share * 2.5).round() * most / 4.0 } else { share * most }
        };
        let mut settled = 0;
        for _ in 0..300_000 {
            let (x, y, heading) = (number(900.0), number(900.0), number(180.0));
            if let Some(bearing) = bearings.of(x, y, heading) {
                assert_eq!(bearing.to_bits(), snap(heading_of(x, y) - heading).to_bits(), "{x} {y} {heading}");
                settled += 1;
            }
        }
        assert!(settled > 298_000, "{settled}");
        assert_eq!(bearings.of(1.0, 1.0, 45.0 - 0.5e-6), None);
        assert_eq!([bearings.of(0.0, 0.0, 0.0), bearings.of(f64::INFINITY, f64::INFINITY, 0.0)], [None; 2]);
    }
}
