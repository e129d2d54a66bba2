//! Dice terms: exact distributions, fast sampling and random streams. It knows nothing of ships.

mod distribution;
mod modified;
mod pool;
pub mod sampler;
pub mod stream;
mod term;
#[cfg(test)]
pub mod tests;
mod totals;

pub use distribution::Distribution;
pub use sampler::Sampler;
pub use stream::{STREAM_VERSION, Stream, key, name_key};
pub use term::{Dice, Die, Explosion, ExtraRoll, FaceRange, Keep, MAX_DICE, MAX_SIDES};
