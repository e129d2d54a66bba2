//! How the result of each instruction in a block is used.

use crate::optimise::graph::{Block, register};
use crate::optimise::live::Live;
use crate::program::layout::unit;
use crate::program::op::Op;
use crate::program::operands::Access;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    None,
    /// Only before the block ends or makes a call, so its cell need not be written.
    AtHand,
    Any,
}

/// Whether its native code reads its operands where they are at hand, and leaves them so. What gives a part is not one,
/// since its unit may be read again later, as the part's owner.
fn makes_no_call(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Add { .. } | Subtract { .. } | Multiply { .. } | Divide { .. } | Min { .. } | Max { .. } | Compare { .. }
    ) || matches!(op, Die { .. } | DiePass { .. } | Pass { .. } | Roll { .. } | Chance { .. })
        || matches!(op, Copy { .. } | Count { .. } | Distance { .. })
        || matches!(op, Load { field, .. } if field != unit::HULL)
        || op.only_tests()
}

/// One for each instruction of the body, given what is live as the block is left.
pub fn result_uses(block: &mut Block, mut live: Live) -> Vec<Use> {
    let (mut wanted_in_memory, mut uses) = (live.clone(), Vec::new());
    for inst in block.insts().rev() {
        let (mut result, is_plain) = (None, makes_no_call(inst.op));
        inst.operands(|at, access| result = result.or((access != Access::Read).then_some(*at)));
        uses.push(match result.filter(|&at| register(at).is_some()) {
            Some(at) if is_plain && !wanted_in_memory.contains(at) => Use::AtHand,
            Some(at) if !live.contains(at) => Use::None,
            _ => Use::Any,
        });
        live.step_back(inst);
        if is_plain {
            wanted_in_memory.0.retain(|&at| Some(at) != result);
        } else {
            wanted_in_memory = live.clone();
        }
    }
    uses.reverse();
    uses
}
