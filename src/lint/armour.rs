//! Parts with no armour class, where attacks are still settled by the d20.

use super::Linter;
use crate::fault::Fault;
use crate::typecheck::symbols::event;
use crate::typecheck::tree::{Expr, ExprKind};
use crate::typecheck::{Part, walk};

pub fn missing(linter: &Linter) -> Vec<Fault> {
    let mut warnings = Vec::new();
    for checked in linter.checked {
        let own_roll = &checked.symbols.events.all[event::ATTACK_ROLL];
        let parts = || checked.stat_blocks().flat_map(|block| &block.parts);
        if !own_roll.rules.is_empty() || !own_roll.effects.is_empty() || parts().all(|it| it.source.damage.is_none()) {
            continue;
        }
        let lacks_armour = |part: &&Part| {
            let stats = &part.source.stats;
            part.is_component
                && linter.own.has(&part.source.place)
                && stats.contains_key("hp")
                && !stats.contains_key("ac")
        };
        let is_attack = |expr: &Expr| matches!(&expr.kind, ExprKind::Call(call) if call.function.signature().raises.contains(&event::ATTACK_ROLL));
        if !parts().any(|part| lacks_armour(&part))
            || !checked.scripts().any(|script| walk::expressions(&script.body).any(is_attack))
        {
            continue;
        }
        for part in parts().filter(lacks_armour) {
            let message = format!("`{}` has no `ac`, so a d20 attack misses it only on a 1", part.name);
            let help = "give it an `ac`, or settle attacks in a rule with `on = \"attack_roll\"`";
            warnings.push(*Fault::at(&part.source.place, message).help(help));
        }
    }
    warnings
}
