//! What the players of a variant choose, and what they play for.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::in_play::names_in;
use super::model::{Code, Play};
use super::shape::Shape;
use super::typed::{added, exists, name};
use super::{KeyPath, Node, Variant, keys, limits, validate};
use crate::fault::{Fault, Place, Result};
use crate::script::ast::{ExprKind, StmtKind};
use crate::script::walk;

const TACTIC: &str = "tactic";
/// The params that give a side its usual score.
const SCORES: [&str; 4] = ["score_for_win", "score_for_draw", "score_for_escape", "score_for_loss"];

#[derive(Debug, Clone)]
pub struct Decision {
    pub name: String,
    pub kind: DecisionKind,
    pub options: Vec<DecisionOption>,
    pub place: Place,
    /// Whether its options are a built-in rule set's.
    pub is_built_in: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecisionKind {
    Tactic,
    /// A unit field, which each side of a battle sets for itself.
    Field,
    /// A param, which the voyagers set.
    Param,
}

#[derive(Debug, Clone)]
pub struct DecisionOption {
    pub node: Node,
    pub code: Code,
    /// What a side that takes it does, such as "shoots at the sails".
    pub words: Option<String>,
}

/// A side of the battle, or the voyagers.
#[derive(Debug, Clone)]
pub struct Chooser {
    /// Where its own keys stand: `battle.sides.red`, or `voyage`.
    pub path: KeyPath,
    pub decisions: Vec<Decision>,
    pub goal: Option<Code>,
}

impl DecisionOption {
    /// As `--set` takes it.
    pub fn spelt(&self) -> String {
        spelt(&self.node)
    }
}

/// A single value as `--set` takes it. A name loses the quotes that a script would give it.
pub fn spelt(node: &Node) -> String {
    let Some(text) = node.as_str().map(str::trim) else { return node.to_string() };
    quoted_name(text).unwrap_or(text).to_owned()
}

/// `hull`, for the script `'hull'`.
pub fn quoted_name(script: &str) -> Option<&str> {
    script.strip_prefix('\'')?.strip_suffix('\'').filter(|name| !name.contains('\''))
}

impl Variant {
    /// Each side in order, or the voyagers. It is empty for a rule set.
    pub fn choosers(&self) -> Result<Vec<Chooser>> {
        let all = self.decisions()?;
        let (paths, of_voyage): (Vec<Vec<&str>>, _) = match &self.document.play {
            Some(Play::Battle(battle)) => {
                (battle.sides.keys().map(|side| vec!["battle", "sides", side]).collect(), false)
            }
            Some(Play::Voyage(_)) => (vec![vec!["voyage"]], true),
            None => (Vec::new(), false),
        };
        let open = Vec::from_iter(all.into_iter().filter(|each| (each.kind == DecisionKind::Param) == of_voyage));
        let chooser = |keys: Vec<&str>| {
            let path = KeyPath(keys.into_iter().map(String::from).collect());
            let node = self.merged.at(&path).expect("the document was read from it");
            let own = |key| if of_voyage { node.get(key) } else { added(node, key, &self.document.unit_fields) };
            let usual = || {
                let has_own_combat = open.iter().any(|each| each.is_built_in) && self.has_own_combat(&path);
                open.iter().filter(|each| !(each.is_built_in && has_own_combat)).cloned().collect()
            };
            let decisions = own("decides").map_or_else(|| Ok(usual()), |_| narrowed(&open, node))?;
            Ok(Chooser { decisions, goal: own("goal").map(Node::formula).transpose()?, path })
        };
        paths.into_iter().map(chooser).collect()
    }

    /// Whether a side's tactic calls on no built-in rule, so that the built-in options belong to another game.
    fn has_own_combat(&self, side: &KeyPath) -> bool {
        let Some(Play::Battle(battle)) = &self.document.play else { return false };
        let scripts = self.scripts(|_| true);
        let reached = names_reached([battle.sides[side.last()].tactic_name()], &scripts);
        let is_reached = |path: &KeyPath| path.0[0] == "rules" && reached.contains(path.0[1].as_str());
        !scripts.iter().any(|(path, code)| code.place.source.built_in && is_reached(path))
    }

    /// The names that best play may use, though a plain run does not: the scores, and those under the user's options.
    pub fn names_for_best_play(&self) -> HashSet<String> {
        let decisions = self.decisions().unwrap_or_default();
        let options = decisions.iter().filter(|decision| !decision.is_built_in).flat_map(|decision| &decision.options);
        let names = Vec::from_iter(options.flat_map(|option| names_in(&option.code.tree)));
        let scripts = if names.is_empty() { Vec::new() } else { self.scripts(|_| true) };
        names_reached(names, &scripts).into_iter().chain(SCORES).map(String::from).collect()
    }

    /// A built-in decision is left out if the user's layers have taken away what it is about. Any other is refused.
    pub fn decisions(&self) -> Result<Vec<Decision>> {
        let mut decisions = Vec::new();
        for (name, node) in self.merged.under("decisions") {
            let is_built_in = node.get("options").unwrap_or(node).place.source.built_in;
            let is_displaced = self.shared_names.iter().any(|shared| shared.is_own && shared.path.last() == name);
            match self.decision(name, node, is_built_in) {
                Ok(decision) if !(is_built_in && is_displaced) => decisions.push(decision),
                Err(fault) if !is_built_in => return Err(fault.note(format!("in the decision `{name}`"))),
                _ => {}
            }
        }
        Ok(decisions)
    }

    fn decision(&self, name: &str, node: &Node, is_built_in: bool) -> Result<Decision> {
        let kind = self.kind_of(name, &node.key)?;
        let listed = node.list("options");
        if listed.is_empty() || listed.len() > limits::OPTIONS {
            let place = node.get("options").map_or(&node.key, |options| &options.place);
            return Err(Fault::at(place, format!("a decision has from 1 to {} `options`", limits::OPTIONS)));
        }
        if let Some(default) = node.get("default").filter(|_| kind != DecisionKind::Tactic) {
            return Err(Fault::at(&default.key, "only the tactic has a `default` here")
                .help(format!("the stock value of `{name}` is the one that it is declared with")));
        }
        let mut options: Vec<DecisionOption> = Vec::new();
        for option in listed {
            match self.check_option(name, kind, option) {
                Ok(()) if options.iter().any(|earlier| earlier.spelt() == spelt(option)) => {
                    return Err(Fault::at(&option.place, "this option is listed twice"));
                }
                Ok(()) => {
                    let words = node.get("words").and_then(|words| words.text(&spelt(option)));
                    options.push(DecisionOption { node: option.clone(), code: option.formula()?, words });
                }
                Err(fault) if !is_built_in => return Err(fault),
                Err(_) => {}
            }
        }
        if !is_built_in && !self.reads(name, kind) {
            return Err(Fault::at(&node.key, format!("nothing reads `{name}`, so there is nothing to decide"))
                .help("use it in a rule or a tactic, or remove the decision"));
        }
        Ok(Decision { name: name.into(), kind, options, place: node.key.clone(), is_built_in })
    }

    fn kind_of(&self, name: &str, place: &Place) -> Result<DecisionKind> {
        let (fields, params) = (&self.document.unit_fields, &self.document.params);
        let is_voyage = matches!(self.document.play, Some(Play::Voyage(_)));
        let is_field = fields.contains_key(name) || matches!(keys::SIDE.under(name), Some(Shape::Stat(_)));
        match name {
            TACTIC => Ok(DecisionKind::Tactic),
            _ if params.contains_key(name) && (is_voyage || !is_field) => Ok(DecisionKind::Param),
            _ if is_field => Ok(DecisionKind::Field),
            _ => Err(Fault::at(place, format!("there is no unit field or param `{name}` to decide"))
                .note("a decision is named for `tactic`, for a field of `[fields.unit]`, or for a param")
                .suggest(name, fields.keys().chain(params.keys()).map(String::as_str).chain([TACTIC]))),
        }
    }

    /// What only compiling can tell, such as the type of a script, is left for that.
    fn check_option(&self, decision: &str, kind: DecisionKind, option: &Node) -> Result<()> {
        let (document, refuse) = (&self.document, |message: String| Err(Fault::at(&option.place, message)));
        if kind == DecisionKind::Tactic {
            return match option.as_str() {
                Some(_) => exists(name(option), TACTIC, &document.routines).map(drop),
                None => refuse("a tactic is the name of a rule, in quotes".into()),
            };
        }
        let field = document.unit_fields.get(decision).filter(|_| kind == DecisionKind::Field);
        if let Some(shape @ Shape::Stat(_)) = keys::SIDE.under(decision).filter(|_| kind == DecisionKind::Field) {
            validate::layer(option.clone(), shape, false)
                .or_else(|_| refuse(format!("`{decision}` must be {}", shape.wanted())).map(|()| option.clone()))?;
        }
        let (low, high) = field.map_or((None, None), |field| (field.min, field.max));
        let stock = field.map(|field| &field.default).or(document.params.get(decision).map(|param| &param.code));
        let stock = stock.and_then(|code| code.tree.first()).map(|statement| &statement.kind);
        let is_truth = matches!(stock, Some(StmtKind::Expr(expr)) if matches!(expr.kind, ExprKind::Truth(_)));
        match (option.as_amount(), document.choices.get(decision)) {
            (Some(number), _) if let Some(low) = low.filter(|&low| number < low) => {
                refuse(format!("`{decision}` cannot be less than {low}"))
            }
            (Some(number), _) if let Some(high) = high.filter(|&high| number > high) => {
                refuse(format!("`{decision}` cannot be more than {high}"))
            }
            (_, Some(names)) if !names.contains_key(&spelt(option)) => {
                let fault = Fault::at(&option.place, format!("`{decision}` cannot be `{}`", spelt(option)));
                let known = Vec::from_iter(names.keys().map(String::as_str)).join("`, `");
                Err(fault.help(format!("it is one of `{known}`")))
            }
            _ if option.is_false() && !is_truth && kind == DecisionKind::Field => {
                refuse(format!("`{decision}` is not a yes or no"))
            }
            _ => Ok(()),
        }
    }

    /// Whether some script, or the engine, reads it.
    fn reads(&self, name: &str, kind: DecisionKind) -> bool {
        let is_engines = kind == DecisionKind::Field && !self.document.unit_fields.contains_key(name);
        let mentions = |(path, code): &(KeyPath, Code)| {
            let is_written = |expr| {
                let mut statements = walk::statements(&code.tree).into_iter();
                statements
                    .any(|each| matches!(&each.kind, StmtKind::Assign { target, .. } if std::ptr::eq(target, expr)))
            };
            let names_it = |kind_of_expr: &ExprKind| match kind_of_expr {
                ExprKind::Field { field, .. } => kind == DecisionKind::Field && field.text == name,
                ExprKind::Word(word) => kind == DecisionKind::Param && word == name,
                _ => false,
            };
            !["decisions", "assumptions"].contains(&&*path.0[0])
                && walk::expressions(&code.tree).into_iter().any(|expr| names_it(&expr.kind) && !is_written(expr))
        };
        kind == DecisionKind::Tactic || is_engines || self.scripts(|_| true).iter().any(mentions)
    }
}

/// The decisions that a `decides` lists.
fn narrowed(open: &[Decision], chooser: &Node) -> Result<Vec<Decision>> {
    let listed = chooser.get("decides").expect("it is why they are narrowed");
    if listed.as_str().is_some() || listed.as_truth().is_some() || listed.as_number().is_some() {
        return Err(Fault::at(&listed.place, "`decides` must be a list in square brackets"));
    }
    let find = |item: &Node| {
        let wanted = name(item).text;
        let missing = || {
            Fault::at(&item.place, format!("there is no decision `{wanted}` to make here"))
                .note("a side decides its tactic and its units' fields, and the voyagers decide params")
                .suggest(&wanted, open.iter().map(|decision| &decision.name))
        };
        open.iter().position(|decision| decision.name == wanted).ok_or_else(missing)
    };
    let chosen = chooser.list("decides").iter().map(find).collect::<Result<std::collections::BTreeSet<_>>>()?;
    Ok(chosen.into_iter().map(|index| open[index].clone()).collect())
}

/// These names, and all that the params, rules, tables and checks so named use, however indirectly.
fn names_reached<'s>(names: impl IntoIterator<Item = &'s str>, scripts: &'s [(KeyPath, Code)]) -> IndexSet<&'s str> {
    let (mut reached, mut next) = (IndexSet::from_iter(names), 0);
    while let Some(&name) = reached.get_index(next) {
        next += 1;
        let is_its =
            |path: &KeyPath| ["params", "rules", "tables", "checks"].contains(&&*path.0[0]) && path.0[1] == name;
        reached.extend(scripts.iter().filter(|(path, _)| is_its(path)).flat_map(|(_, code)| names_in(&code.tree)));
    }
    reached
}
