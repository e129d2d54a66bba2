//! Cuts a script into tokens.

use super::ast::{Change, Operator, Span};
use super::error::{Result, SyntaxError, excerpt};
use super::notation;
use super::token::{Kind, Token, is_dash, is_space, is_word_part, keyword, split_digits, split_run};

/// The last token is always `End`.
pub fn tokens(text: &str) -> Result<Vec<Token>> {
    let mut lexer = Lexer { text, at: 0, tokens: Vec::with_capacity(2 + text.len() / 4), brackets: Vec::new() };
    while let Some(c) = lexer.rest().chars().next() {
        lexer.step(c)?;
    }
    // An error about a missing piece should point just after the last thing written.
    while lexer.last() == Some(Kind::Newline) {
        lexer.tokens.pop();
    }
    lexer.at = lexer.tokens.last().map_or(0, |token| token.span.end);
    lexer.push(Kind::End, 0);
    Ok(lexer.tokens)
}

#[derive(PartialEq)]
enum Bracket {
    /// A call, a list or mixed dice: commas part its items.
    Call,
    /// That of `d(n)`, which modifiers may follow.
    Sides,
    Group,
    /// Braces, inside which a line ends a statement even within parentheses.
    Block,
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    tokens: Vec<Token>,
    /// Those still open.
    brackets: Vec<Bracket>,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn last(&self) -> Option<Kind> {
        self.tokens.last().map(|token| token.kind)
    }

    fn span(&self, length: usize) -> Span {
        Span { start: self.at, end: self.at + length }
    }

    #[inline]
    fn push(&mut self, kind: Kind, length: usize) {
        self.tokens.push(Token { kind, span: self.span(length) });
        self.at += length;
    }

    fn refuse<T>(&self, length: usize, message: impl Into<String>, help: impl Into<String>) -> Result<T> {
        Err(SyntaxError::new(self.span(length), message).help(help))
    }

    fn step(&mut self, c: char) -> Result<()> {
        let rest = self.rest();
        let follows_value =
            || matches!(self.last(), Some(Kind::Word | Kind::Close | Kind::Number(_) | Kind::Dice { .. }));
        match c {
            ' ' => self.at += rest.bytes().take_while(|&byte| byte == b' ').count(),
            '#' => self.at += split_run(rest, |c| c != '\n').0.len(),
            '\n' if matches!(self.brackets.last(), None | Some(Bracket::Block)) => self.push(Kind::Newline, 1),
            '\'' => self.quoted()?,
            '.' if !follows_value() && !split_digits(&rest[1..]).0.is_empty() => self.number()?,
            _ if is_space(c) => self.at += c.len_utf8(),
            _ if is_word_part(c) => self.word()?,
            _ => self.symbol(c)?,
        }
        Ok(())
    }

    fn quoted(&mut self) -> Result<()> {
        let (name, after) = split_run(&self.rest()[1..], |c| !matches!(c, '\'' | '\n' | '’'));
        if !after.starts_with('\'') {
            return self.refuse(1 + name.len(), "this name has no closing quote", "end it with a straight `'`");
        }
        self.push(Kind::Quoted, name.len() + 2);
        Ok(())
    }

    fn word(&mut self) -> Result<()> {
        let (word, after) = split_run(self.rest(), is_word_part);
        // Most words are quickly seen to be neither dice, rightly or wrongly scanned, nor a multiplier.
        if word.starts_with(|c: char| c.is_ascii_lowercase() && !matches!(c, 'd' | 'l' | 'x')) {
            let kind = if self.last() == Some(Kind::Dot) { None } else { keyword(word) };
            self.push(kind.unwrap_or(Kind::Word), word.len());
            return Ok(());
        }
        let (digits, letters) = split_digits(word);
        let sides = letters.strip_prefix(['d', 'D']);
        let counted_dice = !digits.is_empty()
            && sides.is_some_and(|sides| !sides.starts_with(char::is_alphabetic) || notation::is_fudge(sides));
        // No name can stand against a `)`, so even one that a user may define, such as `dF`, is dice there.
        let follows_count = self.tokens.last().is_some_and(|last| last.kind == Kind::Close && last.span.end == self.at)
            && sides.is_some_and(|sides| !split_digits(sides).0.is_empty() || notation::is_fudge(sides));
        if self.last() == Some(Kind::Dot) && digits.is_empty() {
            self.push(Kind::Word, word.len());
        } else if let Some(mended) = notation::misscanned(word) {
            let message = format!("`{}` has a letter where dice have a digit", excerpt(word));
            return self.refuse(word.len(), message, format!("write `{}`", excerpt(&mended)));
        } else if counted_dice && sides == Some("") && after.starts_with('(') {
            self.push(Kind::Number(digits.parse().unwrap_or(f64::MAX)), digits.len());
        } else if counted_dice
            || follows_count
            || notation::is_dice_shaped(word)
            || matches!(word, "d" | "D") && (after.starts_with('%') || notation::starts_with_faces(after))
        {
            self.dice()?;
        } else if !digits.is_empty() {
            self.number()?;
        } else if self.is_multiplier(word) {
            self.push(Kind::Operator(Operator::Multiply), 1);
        } else {
            self.push(keyword(word).unwrap_or(Kind::Word), word.len());
        }
        Ok(())
    }

    /// The `x` of `3d6 x 10`, `(1d4 + 1) x10` or `10 x 3d6`. No name could stand there.
    fn is_multiplier(&self, word: &str) -> bool {
        let Some(digits) = word.strip_prefix(['x', 'X']).filter(|rest| split_digits(rest).1.is_empty()) else {
            return false;
        };
        match self.last() {
            Some(Kind::Dice { .. } | Kind::Modifiers(_) | Kind::Close) => true,
            // Books mean `1d4 + 1 x 10` both ways, so a number is multiplied only by dice.
            Some(Kind::Number(_)) => digits.is_empty() && self.dice_follow(word.len()),
            _ => false,
        }
    }

    fn dice_follow(&self, after: usize) -> bool {
        notation::is_dice_shaped(split_run(self.rest()[after..].trim_start_matches(is_space), is_word_part).0)
    }

    /// Whether the last thing read is a sign that multiplies dice, or a sign that only books use.
    fn multiplies_dice(&self) -> bool {
        match self.tokens[..] {
            [.., before, Token { kind: Kind::Times | Kind::Operator(Operator::Multiply), span }] => {
                &self.text[span.start..span.end] != "*" || matches!(before.kind, Kind::Dice { .. })
            }
            _ => false,
        }
    }

    /// Whether the last things read are such as `1d4 + 1`.
    fn follows_dice_and_bonus(&self) -> bool {
        let [.., dice, sign, bonus] = self.tokens[..] else { return false };
        matches!(
            (dice.kind, sign.kind, bonus.kind),
            (Kind::Dice { .. }, Kind::Operator(Operator::Add | Operator::Subtract), Kind::Number(_))
        )
    }

    fn dice(&mut self) -> Result<()> {
        let term = notation::read(self.text, self.at)?;
        self.push(Kind::Dice { count: term.count, die: term.die }, term.end - self.at);
        if self.rest().starts_with(['x', 'X']) {
            self.push(Kind::Times, 1);
        }
        Ok(())
    }

    /// Reads a closing bracket, and any modifiers of dice that are written against it.
    fn close_dice(&mut self, bracket: Kind) -> Result<()> {
        self.push(bracket, 1);
        if let Some(term) = notation::read_modifiers(self.text, self.at)? {
            self.push(Kind::Modifiers(term.die), term.end - self.at);
        }
        Ok(())
    }

    /// Whether a `{` here opens mixed dice, and not a block.
    fn expects_value(&self) -> bool {
        use Kind::{Assign, Colon, Comma, Open, OpenList, Operator, Return};
        matches!(self.last(), None | Some(Operator(_) | Assign(_) | Open | OpenList | Comma | Colon | Return))
    }

    fn number(&mut self) -> Result<()> {
        let text = self.rest();
        let (whole, after) = split_digits(text);
        if after.bytes().next().is_none_or(|next| b" \n)]".contains(&next))
            && let Ok(small) = whole.parse::<u32>()
        {
            self.push(Kind::Number(small.into()), whole.len());
            return Ok(());
        }
        let digits = |text| split_run(text, |c| c.is_ascii_digit() || c == '_').1;
        let mut rest = self.thousands(digits(text))?;
        if let Some(fraction) = rest.strip_prefix('.').filter(|fraction| !split_digits(fraction).0.is_empty()) {
            rest = digits(fraction);
        }
        if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
            let (power, after) = split_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent));
            rest = if power.is_empty() { rest } else { after };
        }
        let plain = text[..text.len() - rest.len()].replace(['_', ','], "");
        let mut value: f64 = plain.parse().unwrap_or(f64::INFINITY);
        if let Some(after) = rest.strip_prefix('%') {
            if after.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit() || c == '(') {
                self.at += text.len() - rest.len();
                return self.symbol('%');
            }
            // Shifting the point, unlike dividing, makes `0.7%` the very same number as `0.007`.
            (value, rest) = (format!("{value}e-2").parse().unwrap_or(value), after);
        }
        let length = text.len() - rest.len();
        let letters = split_run(rest, is_word_part).0;
        if !letters.is_empty() {
            let whole = length + letters.len();
            let help = match letters.chars().next() {
                Some('x' | 'X') => "multiply with `*`, and put a sum in parentheses: `(1d4 + 1) * 10`",
                _ if notation::is_dice_shaped(letters) => "a count of dice is a plain whole number, as in `2d6`",
                _ => "dice look like `2d6`, a name starts with a letter, and a unit of time follows a space",
            };
            return self.refuse(whole, format!("cannot read `{}` as a number", excerpt(&text[..whole])), help);
        }
        // Much of the world writes a thousand as `1.000`.
        if let Some((units, fraction)) = plain.split_once('.')
            && self.multiplies_dice()
            && (1..=3).contains(&units.len())
            && !units.starts_with('0')
            && matches!(fraction.as_bytes(), [_, b'0', b'0'])
        {
            let help = format!("write `{units}{fraction}`, or `{value}`");
            return self.refuse(length, "this point could mark thousands", help);
        }
        if !value.is_finite() {
            return Err(SyntaxError::new(self.span(length), "this number is too large"));
        }
        self.push(Kind::Number(value), length);
        Ok(())
    }

    /// Passes over the `,000` of `1,000`, where the comma cannot part arguments. `rest` follows the first digits.
    fn thousands(&self, mut rest: &'a str) -> Result<&'a str> {
        let first = &self.rest()[..self.rest().len() - rest.len()];
        if !(1..=3).contains(&first.len()) || first.starts_with('0') {
            return Ok(rest);
        }
        while let Some((group, after)) = rest.strip_prefix(',').map(split_digits).filter(|(group, _)| group.len() == 3)
        {
            if matches!(self.brackets.last(), Some(Bracket::Call | Bracket::Sides)) {
                if group.starts_with('0') || self.multiplies_dice() {
                    let help = format!("write `{first}{group}` for one number, or `{first}, {group}` for two");
                    return self.refuse(first.len() + 4, "this comma could part two arguments", help);
                }
                break;
            }
            rest = after;
        }
        Ok(rest)
    }

    fn symbol(&mut self, c: char) -> Result<()> {
        let width = c.len_utf8();
        let next = self.rest()[width..].chars().next();
        let (kind, length) = match (if is_dash(c) { '-' } else { c }, next) {
            ('=', Some('=')) => (Kind::Operator(Operator::Equal), 2),
            ('!', Some('=')) => (Kind::Operator(Operator::NotEqual), 2),
            ('<', Some('=')) => (Kind::Operator(Operator::AtMost), 2),
            ('>', Some('=')) => (Kind::Operator(Operator::AtLeast), 2),
            ('+', Some('=')) => (Kind::Assign(Change::Add), 2),
            ('-', Some('=')) => (Kind::Assign(Change::Subtract), width + 1),
            ('*' | '×', Some('=')) => (Kind::Assign(Change::Multiply), width + 1),
            ('/', Some('=')) => return self.refuse(2, "there is no `/=`", "multiply instead: `x *= 1 / 2`"),
            ('/', Some('/')) => {
                return self.refuse(2, "there is no `//`", "`#` starts a comment; `floor(a / b)` rounds down");
            }
            ('=', Some('<' | '>')) => return self.refuse(2, "this comparison is backwards", "write `<=` or `>=`"),
            ('<', Some('>')) => return self.refuse(2, "there is no `<>`", "write `!=`"),
            ('+', Some('+')) => return self.refuse(2, "there is no `++`", "write `x += 1`"),
            ('*', Some('*')) | ('^', _) => return self.refuse(1, "there are no powers", "multiply instead: `x * x`"),
            ('&', _) => return self.refuse(1 + usize::from(next == Some(c)), "there is no `&&`", "write `and`"),
            ('|', _) => return self.refuse(1 + usize::from(next == Some(c)), "there is no `||`", "write `or`"),
            ('!', _) => {
                return self.refuse(
                    1,
                    "`!` cannot stand here",
                    "write `not x`, or `1d6!` with no space to explode dice",
                );
            }
            ('%', _) => {
                return self.refuse(1, "`%` cannot stand here", "write `mod(a, b)` for a remainder, or `5%` for 0.05");
            }
            ('"' | '‘' | '’' | '“' | '”' | '„' | '`' | '´', _) => {
                return self.refuse(width, "this is the wrong kind of quote", "use straight single quotes: `'fire'`");
            }
            ('=', _) => (Kind::Assign(Change::Set), 1),
            ('<', _) => (Kind::Operator(Operator::Less), 1),
            ('>', _) => (Kind::Operator(Operator::Greater), 1),
            ('≤', _) => (Kind::Operator(Operator::AtMost), width),
            ('≥', _) => (Kind::Operator(Operator::AtLeast), width),
            ('≠', _) => (Kind::Operator(Operator::NotEqual), width),
            ('+', _) => (Kind::Operator(Operator::Add), 1),
            ('-', _) => (Kind::Operator(Operator::Subtract), width),
            ('×', _) if self.follows_dice_and_bonus() && !self.dice_follow(width) => {
                let help = "write `(1d4 + 1) × 10` to multiply the sum, or `1d4 + 1 * 10` for the number alone";
                return self.refuse(width, "books mean this in two ways", help);
            }
            ('*' | '×', _) => (Kind::Operator(Operator::Multiply), width),
            ('/' | '÷', _) => (Kind::Operator(Operator::Divide), width),
            ('(', _) => {
                let callee = self.tokens.last().filter(|last| last.kind == Kind::Word);
                self.brackets.push(match callee.map(|callee| &self.text[callee.span.start..self.at]) {
                    Some("d" | "D") => Bracket::Sides,
                    Some(_) => Bracket::Call,
                    None => Bracket::Group,
                });
                (Kind::Open, 1)
            }
            (')', _) if self.brackets.pop() == Some(Bracket::Sides) => return self.close_dice(Kind::Close),
            (')', _) => (Kind::Close, 1),
            ('{', _) => {
                self.brackets.push(if self.expects_value() { Bracket::Call } else { Bracket::Block });
                (Kind::OpenBlock, 1)
            }
            ('}', _) => {
                self.brackets.pop_if(|open| matches!(open, Bracket::Block | Bracket::Call));
                return self.close_dice(Kind::CloseBlock);
            }
            ('[', _) => {
                self.brackets.push(Bracket::Call);
                (Kind::OpenList, 1)
            }
            (']', _) => {
                self.brackets.pop_if(|open| *open == Bracket::Call);
                (Kind::CloseList, 1)
            }
            (',', _) => (Kind::Comma, 1),
            (':', _) if self.brackets.last() == Some(&Bracket::Call) => (Kind::Colon, 1),
            ('.', _) => (Kind::Dot, 1),
            (';', _) => (Kind::Semicolon, 1),
            _ => {
                return Err(SyntaxError::new(
                    self.span(width),
                    format!("`{}` cannot stand in a script", c.escape_debug()),
                ));
            }
        };
        self.push(kind, length);
        Ok(())
    }
}
