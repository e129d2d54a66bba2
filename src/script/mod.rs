//! Script text to a syntax tree, with spans. It knows nothing of TOML or ships.

pub mod ast;
mod average;
mod chart;
mod error;
mod expression;
mod lexer;
mod lists;
mod modifiers;
mod notation;
mod parser;
mod row_key;
mod statement;
#[cfg(test)]
mod tests;
mod token;
pub mod walk;

pub use average::StatedAverage;
pub use error::{SyntaxError, excerpt};
pub use notation::{doubtful_multipliers, newer_die};
pub use row_key::parse_row_key;
pub use token::is_dash;

use ast::{Block, Duration, Stmt, StmtKind};
use parser::Parser;

pub fn parse(text: &str) -> Result<Block, SyntaxError> {
    Parser::new(text)?.script()
}

/// Reads `2d6 hours`.
pub fn parse_duration(text: &str) -> Result<Duration, SyntaxError> {
    Parser::new(text)?.lone_duration()
}

/// Each `16 (3d10)` in a script or a duration, as far as the text can be read.
pub fn stated_averages(text: &str) -> Vec<StatedAverage> {
    let Ok(mut parser) = Parser::new(text) else { return Vec::new() };
    // A duration fails as a script only at its unit, when its count has been read.
    let _ = parser.script();
    parser.averages
}

/// The mean of a script that is one value, made only of numbers, dice and `+ - * /`.
pub fn plain_mean(text: &str) -> Option<f64> {
    let [Stmt { kind: StmtKind::Expr(only), .. }] = &parse(text).ok()?[..] else { return None };
    average::mean_and_rolls(only).map(|(mean, _)| mean).filter(|mean| mean.is_finite())
}

/// Whether `name` is a keyword or looks like dice, so that a script could not use it.
pub fn is_reserved(name: &str) -> bool {
    token::keyword(name).is_some() || notation::is_dice_shaped(name) || notation::misscanned(name).is_some()
}
