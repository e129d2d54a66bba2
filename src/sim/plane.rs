//! Places and headings.

use super::Machine;
use super::bearing::QuickBearings;
use super::memo::Memo;
use super::stop::{Flow, finite};
use crate::program::decimal;
use crate::program::layout::unit;
use crate::program::math::{Math, along, angle, heading_of, snap};

pub struct Angles {
    headings: Memo<2, f64>,
    directions: Memo<1, (f64, f64)>,
    bearings: QuickBearings,
}

impl Default for Angles {
    fn default() -> Self {
        Self {
            headings: Memo::new(|[x, y]| heading_of(x, y)),
            directions: Memo::new(|[degrees]| along(degrees)),
            bearings: QuickBearings::default(),
        }
    }
}

impl Angles {
    /// As `Math::of`.
    #[inline(always)]
    pub fn math(&mut self, math: Math, a: f64, b: f64) -> f64 {
        match math {
            Math::Atan2 => decimal::correct(self.headings.of([b, a])),
            Math::Sin => decimal::correct(self.directions.of([a]).1),
            Math::Cos => decimal::correct(self.directions.of([a]).0),
            _ => math.of(a, b),
        }
    }
}

impl Machine<'_> {
    #[inline(always)]
    fn offset(&self, from: u32, to: u32) -> (f64, f64) {
        let field = |thing, offset| self.memory.field(thing, offset);
        (field(to, unit::X) - field(from, unit::X), field(to, unit::Y) - field(from, unit::Y))
    }

    #[inline(always)]
    pub(super) fn distance(&self, a: u32, b: u32) -> f64 {
        snap(self.distance_squared(a, b).sqrt())
    }

    #[inline(always)]
    fn distance_squared(&self, a: u32, b: u32) -> f64 {
        let (x, y) = self.offset(a, b);
        x * x + y * y
    }

    #[inline(always)]
    pub(super) fn bearing(&self, a: u32, b: u32) -> f64 {
        let ((x, y), heading) = (self.offset(a, b), self.memory.field(a, unit::HEADING));
        match self.angles.bearings.of(x, y, heading).filter(|_| x * x + y * y >= 1.0) {
            Some(bearing) => angle(bearing),
            None => self.exact_bearing(a, b),
        }
    }

    #[cold]
    fn exact_bearing(&self, a: u32, b: u32) -> f64 {
        let (x, y) = self.offset(a, b);
        if self.distance(a, b) == 0.0 {
            0.0
        } else {
            angle(snap(heading_of(x, y) - self.memory.field(a, unit::HEADING)))
        }
    }

    /// One foot along a ship's heading.
    #[inline(always)]
    pub(super) fn direction_of(&mut self, ship: u32) -> (f64, f64) {
        self.angles.directions.of([self.memory.field(ship, unit::HEADING)])
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, feet: f64) -> Flow {
        let ship = self.ship();
        if feet != 0.0 && self.memory.is_field_set(ship, unit::PRESENT) {
            let (east, north) = self.direction_of(ship);
            let fields = &mut self.memory.cells[ship as usize..ship as usize + unit::END as usize];
            for (field, way) in [(unit::X, east), (unit::Y, north)] {
                fields[field as usize] = finite(decimal::add_fractions(fields[field as usize], way * feet))?;
            }
            self.units.moves.note(ship);
            self.log(|machine| machine.moved(ship, feet));
        }
        Ok(())
    }

    pub(super) fn turn(&mut self, degrees: f64) -> Flow {
        let ship = self.ship();
        if self.memory.is_field_set(ship, unit::PRESENT) {
            self.memory.set(
                ship + unit::HEADING,
                finite(angle(decimal::add(self.memory.field(ship, unit::HEADING), degrees)))?,
            );
        }
        Ok(())
    }

    /// A side starts in a line, abreast; `aside` is how far this ship is from the middle of it.
    pub(super) fn place_unit(&mut self, ship: u32, side: StartingPlace, distance: f64, aside: f64) {
        self.memory.set_field(ship, unit::X, side.corner.0 * distance + side.abreast.0 * aside);
        self.memory.set_field(ship, unit::Y, side.corner.1 * distance + side.abreast.1 * aside);
        self.memory.set_field(ship, unit::HEADING, side.heading);
    }
}

/// The sides stand at the corners of a regular polygon whose edges are 1 long, each facing its middle.
#[derive(Clone, Copy)]
pub struct StartingPlace {
    corner: (f64, f64),
    heading: f64,
    abreast: (f64, f64),
}

impl StartingPlace {
    pub fn of_side(side: usize, sides: usize) -> Self {
        let heading = angle(360.0 * side as f64 / sides as f64);
        let radius = 0.5 / along(180.0 / sides as f64).1;
        let (x, y) = along(heading);
        Self { corner: (radius - radius * x, 0.0 - radius * y), heading, abreast: along(heading + 90.0) }
    }
}
