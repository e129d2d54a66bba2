//! Random streams, each named by an ordered hash of where its dice are rolled.

use rand_xoshiro::Xoroshiro128PlusPlus;
use rand_xoshiro::rand_core::Rng;
use serde::Deserialize;
use serde::de::value::{Error, SeqAccessDeserializer, U64Deserializer};
use serde::de::{DeserializeSeed, SeqAccess};

/// Rises whenever the same seed would give other rolls, so that results from before and after are never merged.
pub const STREAM_VERSION: u32 = 1;

/// The fractional parts of the golden ratio and of the roots of 3 and 5: odd, and with no pattern.
pub const STEP: u64 = 0x9e37_79b9_7f4a_7c15;
pub const PARENT_WEIGHT: u64 = 0xbb67_ae85_84ca_a73b;
pub const PART_WEIGHT: u64 = 0x3c6e_f372_fe94_f82b;

/// SplitMix64's finishing step: two shifts, each followed by a product, and a last shift.
pub const MIXES: [(u32, u64); 2] = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb)];
pub const LAST_SHIFT: u32 = 31;

/// The key of one `part` of `parent`: `key(key(seed, trial), unit)`. Two parts of one parent never share a key.
#[inline]
pub fn key(parent: u64, part: u64) -> u64 {
    mix(weigh(parent, part).wrapping_add(STEP))
}

pub fn name_key(name: &str) -> u64 {
    name.bytes().fold(name.len() as u64, |hash, byte| key(hash, byte.into()))
}

#[derive(Debug, Clone)]
pub struct Stream(Xoroshiro128PlusPlus);

impl Stream {
    #[inline(always)]
    pub fn new(unit_key: u64, site_key: u64) -> Self {
        let start = weigh(unit_key, site_key);
        let word = |steps| mix(start.wrapping_add(STEP.wrapping_mul(steps)));
        // The set bit rules out the one state that the generator cannot take, all zeros.
        let state = SeqAccessDeserializer::new(Words([word(2) | 1, word(3)]));
        // This is `from_seed`, but inlined. As a call, that took a twentieth of a short voyage's time.
        Self(Xoroshiro128PlusPlus::deserialize(state).expect("the state is two words"))
    }

    #[inline]
    pub fn draw(&mut self) -> u64 {
        self.0.next_u64()
    }
}

/// The generator's state, as serde hands it over.
struct Words([u64; 2]);

impl<'de> SeqAccess<'de> for Words {
    type Error = Error;

    #[inline(always)]
    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let [next, after] = self.0;
        self.0 = [after, next];
        seed.deserialize(U64Deserializer::new(next)).map(Some)
    }
}

#[inline]
fn weigh(parent: u64, part: u64) -> u64 {
    parent.wrapping_mul(PARENT_WEIGHT).wrapping_add(part.wrapping_mul(PART_WEIGHT))
}

/// It is one to one, and every input bit reaches every output bit.
#[inline]
fn mix(bits: u64) -> u64 {
    let bits = MIXES.into_iter().fold(bits, |bits, (shift, factor)| (bits ^ (bits >> shift)).wrapping_mul(factor));
    bits ^ (bits >> LAST_SHIFT)
}
