//! What surrounds the scripts: memory, stat blocks, the day and round loops, metrics, and the finished program.

mod battle;
mod functions;
mod layout;
mod link;
mod metrics;
mod outline;
mod starts;
mod unit_images;
mod voyage;
mod weapons;

pub use functions::FunctionKind;
pub use layout::Layout;
pub use metrics::Measured;
pub use starts::Starts;
pub use unit_images::{Defaults, UnitImage};
