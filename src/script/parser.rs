//! The parser's place in the tokens, its limits, and what it says of a token that does not fit.

use super::ast::{Change, Span, Word};
use super::average::StatedAverage;
use super::error::{Result, SyntaxError, excerpt};
use super::lexer;
use super::token::{Kind, Token, keyword};

/// Parentheses, blocks and prefixes inside one another.
const MAX_NESTING: usize = 64;
/// Levels of the tree, which a long sum or `else if` chain also adds to. Every later pass recurses over them.
const MAX_DEPTH: usize = 200;

pub struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    /// Levels of the tree above the statement being read.
    depth: usize,
    /// The lowest level that has been reached.
    deepest: usize,
    pub averages: Vec<StatedAverage>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        Ok(Self { text, tokens: lexer::tokens(text)?, at: 0, nesting: 0, depth: 0, deepest: 0, averages: Vec::new() })
    }

    pub fn ahead(&self, by: usize) -> Token {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> Kind {
        self.tokens[self.at].kind
    }

    pub fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    pub fn advance(&mut self) -> Token {
        let token = self.ahead(0);
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    #[inline(always)]
    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek() == kind;
        if found {
            self.advance();
        }
        found
    }

    /// Like `eat`, but the token may start a later line.
    pub fn eat_past_newlines(&mut self, kind: Kind) -> bool {
        let start = self.at;
        self.skip_newlines();
        let found = self.eat(kind);
        if !found {
            self.at = start;
        }
        found
    }

    pub fn skip_newlines(&mut self) {
        while self.eat(Kind::Newline) {}
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.text[span.start..span.end]
    }

    /// Whether the next token is a word that is a keyword only in its place, such as `where`.
    #[inline]
    pub fn at_word(&self, word: &str) -> bool {
        let next = &self.tokens[self.at];
        matches!(next.kind, Kind::Word) && self.text(next.span) == word
    }

    /// Whether the next token is written against the last, with no space.
    pub fn touching(&self) -> bool {
        self.previous().span.end == self.ahead(0).span.start
    }

    /// From the start of `first` to the end of the last token read.
    pub fn since(&self, first: Span) -> Span {
        Span { start: first.start, end: self.previous().span.end }
    }

    pub fn name(&mut self) -> Result<Word> {
        let Token { kind, span } = self.ahead(0);
        let text = self.text(span);
        if self.eat(Kind::Word) {
            Ok(Word { text: text.into(), span })
        } else if keyword(text).is_some() || matches!(kind, Kind::Dice { .. }) {
            Err(SyntaxError::new(span, format!("`{}` is reserved", excerpt(text))).help("choose another name"))
        } else {
            Err(self.expected("a name"))
        }
    }

    /// Reads something that lies inside what `opening` began.
    pub fn nested<T>(&mut self, opening: Span, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            return Err(SyntaxError::new(opening, format!("this is nested more than {MAX_NESTING} deep"))
                .help("move part of it into a `let` or a rule of its own"));
        }
        self.nesting += 1;
        let inner = read(self);
        self.nesting -= 1;
        inner
    }

    /// Reads statements that lie one level further down the tree.
    pub fn deeper<T>(&mut self, opening: Span, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_depth(1, opening)?;
        self.depth += 1;
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    /// Reads something, and gives how many levels its tree has.
    pub fn measured<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, usize)> {
        let before = std::mem::replace(&mut self.deepest, self.depth);
        let inner = read(self)?;
        let height = self.deepest - self.depth;
        self.deepest = self.deepest.max(before);
        Ok((inner, height))
    }

    pub fn check_depth(&mut self, height: usize, span: Span) -> Result<()> {
        self.deepest = self.deepest.max(self.depth + height);
        if self.depth + height > MAX_DEPTH {
            return Err(SyntaxError::new(span, format!("this chain is more than {MAX_DEPTH} steps long"))
                .help("split it up with `let`, or use a table"));
        }
        Ok(())
    }

    pub fn expected(&self, what: &str) -> SyntaxError {
        let Token { kind, span } = self.ahead(0);
        let found = match kind {
            Kind::End => "the end of the script".into(),
            Kind::Newline => "the end of the line".into(),
            _ => format!("`{}`", excerpt(self.text(span))),
        };
        SyntaxError { span, message: format!("expected {what}, but found {found}"), help: self.hint().map(Into::into) }
    }

    /// The likeliest slip behind a token that does not fit.
    fn hint(&self) -> Option<&'static str> {
        let (last, next) = (self.previous(), self.ahead(0));
        Some(match (last.kind, next.kind, self.text(next.span)) {
            (_, Kind::Assign(Change::Set), _) => "compare with `==`; a single `=` sets a value",
            (Kind::Number(_) | Kind::Close, Kind::Dice { count: None, .. }, _) => {
                "write the count against its dice, as in `3d6` or `(n)d6`"
            }
            (Kind::Word, Kind::Dice { count: None, .. }, _) => "a count that is a name needs parentheses: `(n)d6`",
            (Kind::Number(_), Kind::Comma, _) => "write a decimal with a point, as in `1.5`",
            (Kind::Number(_), Kind::Number(_), _) => "write a number with no spaces, as in `1000`",
            (_, Kind::Word, "x" | "X") => "multiply with `*`, and put a sum in parentheses: `(1d4 + 1) * 10`",
            (_, Kind::Word, "AND" | "OR" | "And" | "Or") => "write `and` and `or` in small letters",
            (_, Kind::Word, "then") => "put what follows in braces: `if a > b { … }`",
            (Kind::CloseBlock, Kind::Word, "elif" | "elseif" | "elsif") => "write `else if`",
            (Kind::Newline, Kind::Operator(_), _) => "to carry on over two lines, end the first with the operator",
            (_, Kind::Else, _) => "`else` follows the `}` of an `if`",
            (_, Kind::For, _) => "only `+=`, `-=`, `*=` and a call such as `apply(…)` can last for a time",
            _ => return None,
        })
    }
}
