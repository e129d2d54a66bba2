//! The day loop.

use super::FunctionKind;
use crate::compile::pass::Pass;
use crate::compile::script::{Goal, Payload};
use crate::compile::value::Value;
use crate::document::model::Play;
use crate::fault::Result;
use crate::program::layout::ABSENT;
use crate::program::math::Math;
use crate::program::op::Op;
use crate::typecheck::symbols::event;
use crate::typecheck::{Fact, Type};

impl Pass<'_> {
    pub(super) fn voyage(&mut self) -> Result<()> {
        self.frame.context.ship_is_voyager = true;
        self.start_vars(false)?;
        if self.unit_images[0].block.equip != ABSENT {
            self.call_function(FunctionKind::Equip(None), &[], Type::Number, Vec::new());
        }
        self.start_vars(true)?;
        self.spawn_convoy()?;
        self.raise_for_ship(event::START)?;
        self.emit(Op::SetSail);
        let dawn = self.loop_head(true);
        self.raise_for_ship(event::DAWN)?;
        self.sail()?;
        self.raise_for_ship(event::DUSK)?;
        self.emit(Op::EndDay { go: dawn });
        Ok(())
    }

    /// A unit that is made on no side joins the convoy.
    fn spawn_convoy(&mut self) -> Result<()> {
        let Some(Play::Voyage(voyage)) = &self.document.play else { return Ok(()) };
        for (name, &count) in &voyage.convoy {
            let block = self.document.stat_blocks.get_index_of(name).expect("loading found the stat block");
            self.found.insert(Fact::Fielded(block));
            self.build_unit_image(Some(block))?;
            let stat_block = self.cell(Value::index(Type::Name, self.symbols.names.index(name)));
            let (to, side) = (self.register(), self.cell(Value::empty(Type::Name)));
            (0..count).for_each(|_| self.emit(Op::Spawn { to, stat_block, side }));
        }
        Ok(())
    }

    fn sail(&mut self) -> Result<()> {
        let before = self.checkpoint();
        let (hour, dusk) = (self.loop_head(true), self.label());
        let hourly = self.is_hour_heard()?;
        let op = Op::NextHour { hourly: self.cell(hourly), go: dusk };
        self.emit(op);
        let is_heard = self.raise_for_ship(event::HOUR)?;
        self.emit(Op::SailHour { go: hour });
        self.place_label(dusk);
        if !is_heard && !self.may(Fact::ShortTimers) {
            self.roll_back(before);
            self.emit(Op::SailDay);
        }
        Ok(())
    }

    /// Whether anything listens to `hour` just now.
    fn is_hour_heard(&mut self) -> Result<Value> {
        let (listeners, mut is_heard) = (&self.symbols.events.all[event::HOUR], Value::ZERO);
        for &(effect, _) in &listeners.effects {
            let bears = match self.symbols.bearer_type(effect) {
                Type::Unit => self.bears(self.ship(), effect),
                _ => Value::truth(self.may(Fact::Applied(effect))),
            };
            is_heard = self.math(Math::Add, is_heard, bears);
        }
        for &rule in &listeners.rules {
            let acts = self.in_new_body(|pass| -> Result<_> {
                pass.payloads.push(Payload { event: event::HOUR, fields: Vec::new() });
                pass.inline(rule, &[], Goal::Nothing, Some(pass.payloads.len() - 1))?;
                pass.payloads.pop();
                Ok(!pass.body.code.is_empty())
            })?;
            if acts {
                return Ok(Value::truth(true));
            }
        }
        Ok(is_heard)
    }
}
