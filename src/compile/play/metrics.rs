//! The metrics: the built-in ones, which are cells that the engine fills, and then the document's own.

use crate::compile::pass::Pass;
use crate::compile::script::Goal;
use crate::compile::value::{At, Value};
use crate::document::model;
use crate::fault::Result;
use crate::program::Image;
use crate::program::layout::{Addr, cell, ledger, outcome, part, unit};
use crate::program::outline::{Metric, MetricKind, Role};
use crate::program::tables::Reading;
use crate::typecheck::{Availability, BuiltInMetric, Type};

pub struct Measured {
    pub metric: Metric,
    pub reading: Reading,
    /// What a later metric sees.
    pub value: Value,
    pub is_loss: bool,
    pub is_reported: bool,
}

impl<'d> Pass<'d> {
    /// A trial counts towards the metric if the cell `when` is set; with none, every trial does.
    fn add_metric(&mut self, metric: Metric, at: Addr, when: Option<Addr>) -> &mut Measured {
        let value = Value::new(if metric.is_rate() { Type::Truth } else { Type::Number }, At::Fixed(at));
        let reading = Reading { value: at, when: when.unwrap_or_else(|| self.cells.constant(1.0)) };
        self.measured.shift_remove(&metric.name);
        self.measured.entry(metric.name.clone()).or_insert(Measured {
            metric,
            reading,
            value,
            is_loss: false,
            is_reported: true,
        })
    }

    pub(super) fn add_built_in_metrics(&mut self) {
        let arrived = self.layout.ledger(Image::TRIAL) + ledger::END + outcome::ARRIVED;
        for built_in in self.checked.built_in_metrics().0.into_values() {
            let (at, when) = (self.cell_of(&built_in), built_in.metric.conditional.then_some(arrived));
            let measured = self.add_metric(built_in.metric, at, when);
            (measured.is_loss, measured.is_reported) =
                (built_in.is_loss, built_in.availability != Availability::Unreachable);
        }
    }

    fn cell_of(&self, BuiltInMetric { metric, side, outcome, .. }: &BuiltInMetric) -> Addr {
        let totals = self.layout.ledger(side.map_or(Image::TRIAL, |side| Image::FIRST_SIDE + side as u32));
        let ship = self.layout.voyager;
        match metric.role {
            Role::Days | Role::DaysToArrive => cell::DAYS,
            Role::Miles => cell::MILES,
            Role::Rounds => cell::ROUNDS,
            Role::Hull if side.is_none() => ship + self.unit_images[0].block.hull + part::HP,
            Role::Hull => totals + ledger::HULL,
            Role::Crew => ship + unit::CREW,
            Role::Quality => ship + unit::QUALITY,
            Role::Victory => totals + ledger::WINS,
            Role::CrewLost => totals + ledger::CREW_LOST,
            Role::DamageTaken => totals + ledger::DAMAGE_TAKEN,
            Role::DamageDealt => totals + ledger::DAMAGE_DEALT,
            Role::DaysLost => totals + ledger::DAYS_LOST,
            _ => totals + ledger::END + outcome.expect("every other built-in metric counts an outcome") as u32,
        }
    }

    pub(super) fn add_own_metric(&mut self, name: &'d str, metric: &'d model::Metric) -> Result<()> {
        let (at, counts) =
            (self.register_with(Value::ZERO), metric.when.as_ref().map(|_| self.register_with(Value::ZERO)));
        self.in_definition("metric", name, |pass| -> Result<()> {
            pass.frame.begin_listening();
            let (counted, skip) = (pass.label(), pass.label());
            if let (Some(when), Some(counts)) = (&metric.when, counts) {
                pass.evaluate(when, Goal::Branch(counted, skip))?;
                pass.place_label(counted);
                pass.store(counts, Value::truth(true));
            }
            let value = if pass.body.is_reachable { pass.value_of(&metric.value)? } else { Value::ZERO };
            pass.store(at, value);
            pass.place_label(skip);
            Ok(())
        })?;
        let described = Metric {
            name: name.into(),
            kind: if self.checked.possible().rates[name] { MetricKind::Rate } else { MetricKind::Amount },
            conditional: counts.is_some(),
            unit: metric.unit.clone().filter(|unit| !unit.is_empty()),
            more_is_better: metric.more_is_better,
            role: Role::Declared,
            side: None,
        };
        self.add_metric(described, at, counts);
        Ok(())
    }
}
