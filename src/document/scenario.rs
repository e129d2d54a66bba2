//! A scenario: its variants, each a whole document, and what is asked of them.

use std::collections::HashSet;
use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;

use super::expectations::{self, Entrants, Expect, Tolerance};
use super::flatten::{self, flatten};
use super::library::{Layer, Library, Origin};
use super::merge::nothing_to_remove;
use super::model::{Document, Named};
use super::names::{self, SharedName, Usage};
use super::node::Item;
use super::readings::{self, ReadingName};
use super::stack::{Role, StackedLayer, stack};
use super::{KeyPath, Node, Override, Variant, keys, labels, limits, typed, warnings, wildcards};
use crate::fault::{Fault, Result};
use crate::host::Host;

const TRIALS: u64 = 100_000;
const SEED: u64 = 1;
/// The one variant of a scenario that names none.
const BASE: &str = "base";

#[derive(Debug, Clone)]
pub struct Scenario {
    /// The file's stem.
    pub name: String,
    pub title: Option<String>,
    pub about: Option<String>,
    pub seed: u64,
    pub trials: u64,
    /// Never empty.
    pub variants: Vec<Variant>,
    /// An index into `variants`.
    pub baseline: usize,
    pub expects: Vec<Expect>,
    /// By metric. Whether the metrics exist is known only after compiling.
    pub tolerances: Named<Tolerance>,
    pub entrants: Option<Entrants>,
    pub warnings: Vec<Fault>,
    /// The merged keys that are the same for all variants.
    pub(super) settings: Node,
    inputs: Inputs,
}

/// All that a scenario is made from.
#[derive(Debug, Clone)]
struct Inputs {
    name: String,
    library: Library,
    /// The file, then each `--set`.
    layers: Vec<Layer>,
    /// The overrides above every variant.
    on_top: Vec<Layer>,
    readings: Vec<ReadingName>,
    needs_play: bool,
    /// Worked out when first needed. Overrides do not alter it.
    usage: Arc<OnceLock<Usage>>,
}

impl Scenario {
    /// Loads a file, or a shipped scenario by its name. It must have a voyage or a battle.
    pub fn load(host: &Host, path_or_name: &Path, overrides: &[Override]) -> Result<Self> {
        Inputs::open(Library::new(host), path_or_name, true)?.under(overrides)?.scenario()
    }

    /// As `load`, but it also takes a rule set, as a file or a built-in name: then its one variant has no `play`.
    pub fn load_rules(host: &Host, path_or_name: &Path, overrides: &[Override]) -> Result<Self> {
        Inputs::open(Library::new(host), path_or_name, false)?.under(overrides)?.scenario()
    }

    /// A shipped scenario or a built-in rule set, even where a file has its name.
    pub fn load_built_in(name: &str) -> Result<Self> {
        let library = Library::default();
        let layer = library.named(name).unwrap_or_else(|| library.rules(name))?;
        Inputs::new(library, Path::new(name), layer, false).scenario()
    }

    /// Loads a scenario from text that names no file of the user's.
    #[cfg(test)]
    pub fn from_text(name: &str, text: &str, overrides: &[Override]) -> Result<Self> {
        Self::from_text_with(&Host::default(), name, text, overrides)
    }

    /// Loads a scenario from text. Paths in it are relative to the working folder.
    pub fn from_text_with(host: &Host, name: &str, text: &str, overrides: &[Override]) -> Result<Self> {
        let layer = Layer::parse(name, text, Origin::Given)?;
        Inputs::new(Library::new(host), Path::new(name), layer, true).under(overrides)?.scenario()
    }

    /// Loads a scenario or a rule set from text, and gives its baseline.
    pub fn rules_from_text(text: &str) -> Result<Document> {
        let layer = Layer::parse("rules", text, Origin::Given)?;
        let mut scenario = Inputs::new(Library::default(), Path::new("rules"), layer, false).scenario()?;
        Ok(scenario.variants.swap_remove(scenario.baseline).document)
    }

    /// The files on disk that loading a scenario reads, or would read if they were there and right.
    pub fn files(host: &Host, path_or_name: &Path, overrides: &[Override]) -> Vec<PathBuf> {
        let library = Library::new(host);
        // A fault only cuts the list short.
        let _ =
            Inputs::open(library.clone(), path_or_name, false).and_then(|inputs| inputs.under(overrides)?.scenario());
        library.files()
    }

    /// The same scenario with more overrides at the `--set` layer, under the variants. No file is read twice.
    pub fn with(&self, overrides: &[Override]) -> Result<Self> {
        let mut scenario = self.inputs.clone().under(overrides)?.scenario()?;
        // A caller may have changed these since loading.
        let sets = |key: &str| overrides.iter().any(|set| set.path.0 == [key]);
        scenario.seed = if sets("seed") { scenario.seed } else { self.seed };
        scenario.trials = if sets("trials") { scenario.trials } else { self.trials };
        Ok(scenario)
    }

    /// The same scenario with more overrides above every variant.
    pub fn with_on_top(&self, overrides: &[Override]) -> Result<Self> {
        Ok(Self { seed: self.seed, trials: self.trials, ..self.inputs.clone().over(overrides)?.scenario()? })
    }

    /// One variant with more overrides above it, without the cost of resolving the others.
    pub fn variant_with(&self, variant: usize, overrides: &[Override]) -> Result<Variant> {
        self.variant_under(variant, &[], overrides)
    }

    /// The same, under other readings of its assumptions.
    pub fn variant_under(&self, variant: usize, readings: &[ReadingName], overrides: &[Override]) -> Result<Variant> {
        let inputs = Inputs { readings: readings.to_vec(), ..self.inputs.clone() }.over(overrides)?;
        let name = &self.variants[variant].name;
        inputs.variant(name, &inputs.variant_layers()?[name], &mut Vec::new())
    }

    /// Its title, or else its name.
    pub fn heading(&self) -> &str {
        self.title.as_deref().filter(|title| !title.trim().is_empty()).unwrap_or(&self.name)
    }

    /// The index of the variant with this name.
    pub fn variant_named(&self, name: &str) -> Result<usize> {
        expectations::variant_named(&self.variants, name)
    }

    /// Each variant's name and document, as the compiler takes them.
    pub fn documents(&self) -> Vec<(&str, &Document)> {
        self.variants.iter().map(|variant| (variant.name.as_str(), &variant.document)).collect()
    }

    /// The host that it was loaded for, which follows its trials.
    pub fn host(&self) -> &Host {
        &self.inputs.library.host
    }

    /// The user's files that it was made from.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.inputs.library.files()
    }

    /// The file itself, which may be a rule set.
    pub fn file(&self) -> &Layer {
        &self.inputs.layers[0]
    }

    /// The last word that the file and its overrides have on a key that is never inherited.
    pub(super) fn own(&self, key: &str) -> Option<&Node> {
        self.inputs.own(key)
    }
}

impl Inputs {
    fn new(library: Library, path: &Path, layer: Layer, needs_play: bool) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self {
            name,
            library,
            layers: vec![layer],
            on_top: Vec::new(),
            readings: Vec::new(),
            needs_play,
            usage: Arc::default(),
        }
    }

    fn open(library: Library, path: &Path, needs_play: bool) -> Result<Self> {
        let layer = library.open(path)?;
        Ok(Self::new(library, path, layer, needs_play))
    }

    fn under(mut self, overrides: &[Override]) -> Result<Self> {
        self.layers.extend(overrides.iter().map(|set| set.layer(&keys::FILE)).collect::<Result<Vec<_>>>()?);
        Ok(self)
    }

    fn over(mut self, overrides: &[Override]) -> Result<Self> {
        self.on_top.extend(overrides.iter().map(|set| set.layer(&keys::VARIANT)).collect::<Result<Vec<_>>>()?);
        Ok(self)
    }

    fn own(&self, key: &str) -> Option<&Node> {
        self.layers.iter().rev().find_map(|layer| layer.root.get(key)).filter(|node| !node.is_false())
    }

    fn scenario(self) -> Result<Scenario> {
        let base = stack(&self.library, &self.layers, &[])?;
        let running = flatten::only(&base, keys::RUNNING.iter().map(|key| key.name), &HashSet::new())?;
        let settings = self.layers[0].root.with_entries(running);

        let mut warnings = Vec::new();
        let named = self.variant_layers()?;
        let variants = named.iter().map(|(name, layers)| self.variant(name, layers, &mut warnings));
        let variants = variants.collect::<Result<Vec<_>>>()?;
        let kind = |variant: &Variant| variant.document.play.as_ref().map(discriminant);
        if let Some(odd) = variants.iter().find(|variant| kind(variant) != kind(&variants[0])) {
            let message =
                format!("variants `{}` and `{}` are not both voyages or both battles", variants[0].name, odd.name);
            return Err(Fault::at(&odd.merged.key, message));
        }
        warnings.extend(warnings::hidden_overrides(&variants));

        let expects = match self.own("expect").map(|node| &node.item) {
            Some(Item::List(items)) => {
                items.iter().map(|node| expectations::expect(node, &variants)).collect::<Result<_>>()?
            }
            _ => Vec::new(),
        };
        Ok(Scenario {
            name: self.name.clone(),
            title: title(&base).or_else(|| self.layers[0].root.text("title")),
            about: self.own("about").and_then(Node::as_str).map(String::from),
            seed: whole(&settings, "seed")?.unwrap_or(SEED),
            trials: whole(&settings, "trials")?.unwrap_or(TRIALS),
            baseline: expectations::variant_at(&variants, self.own("baseline"))?.unwrap_or(0),
            expects,
            tolerances: expectations::tolerances(&settings)?,
            entrants: expectations::entrants(&settings, &variants)?,
            warnings: Fault::distinct(warnings),
            variants,
            settings,
            inputs: self,
        })
    }

    /// Each variant's own layers: the file's, then any that an override gives.
    fn variant_layers(&self) -> Result<IndexMap<String, Vec<Layer>>> {
        let mut variants = IndexMap::<String, Vec<Layer>>::new();
        for layer in &self.layers {
            if layer.root.get("variants").is_some_and(Node::is_false) {
                variants.clear();
            }
            for (name, node) in layer.root.under("variants") {
                if !node.is_false() {
                    variants.entry(name.into()).or_default().push(layer.inner(node));
                } else if variants.shift_remove(name).is_none() {
                    let path = KeyPath(vec!["variants".into(), name.into()]);
                    return Err(nothing_to_remove(&path, node).suggest(name, variants.keys()));
                }
                if variants.len() > limits::VARIANTS {
                    return Err(Fault::at(
                        &node.key,
                        format!("a scenario may have at most {} variants", limits::VARIANTS),
                    ));
                }
            }
        }
        if variants.is_empty() {
            variants.insert(BASE.into(), Vec::new());
        }
        Ok(variants)
    }

    fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| {
            // A fault in the layers is reported when its variant is resolved.
            let variants = self.variant_layers().unwrap_or_default();
            Usage::of(variants.values().filter_map(|own| stack(&self.library, &self.layers, own).ok()))
        })
    }

    fn variant(&self, name: &str, own: &[Layer], warnings: &mut Vec<Fault>) -> Result<Variant> {
        let mut resolve = || {
            let mut stack = stack(&self.library, &self.layers, &[own, &self.on_top].concat())?;
            readings::insert(&mut stack, &self.readings);
            let shared_names = names::separate(&mut stack, || self.usage());
            warnings.extend(shared_names.iter().filter_map(SharedName::warning));
            let flat = flatten(&wildcards::expand(&stack)?)?;
            super::book::refuse_unread_columns(&flat.root, &stack)?;
            let document = typed::document(&flat, title(&stack))?;
            if self.needs_play && document.play.is_none() {
                let file = &self.layers[0].root.place.source.name;
                return Err(Fault::new(format!(
                    "`{file}` has no [voyage] and no [battle], so there is nothing to play"
                ))
                .help("a scenario names its rules with `ruleset`; `evenkeel new` writes one to start from"));
            }
            warnings.extend(warnings::unused_additions(&flat));
            warnings.extend(warnings::ignored_settings(&stack));
            let about = own.iter().rev().find_map(|layer| layer.root.text("about"));
            let label = own.iter().rev().find_map(|layer| layer.root.get("label")).and_then(labels::text);
            Ok(Variant {
                name: name.into(),
                label: label.map(String::from),
                about,
                document,
                merged: flat.root,
                voyager: flat.voyager,
                stack,
                shared_names,
            })
        };
        resolve().map_err(|fault| if own.is_empty() { fault } else { fault.note(format!("in variant `{name}`")) })
    }
}

/// The title of the scenario or of a file that it extends. A rule set's title is not the scenario's.
fn title(stack: &[StackedLayer]) -> Option<String> {
    let speaks = |placed: &&StackedLayer| {
        !matches!(placed.role, Role::Rules | Role::VariantExtended) && placed.layer.built_in_name().is_none()
    };
    stack.iter().rev().filter(speaks).find_map(|placed| placed.layer.root.get("title"))?.as_str().map(String::from)
}

/// A seed may have more digits than a float keeps.
fn whole(settings: &Node, key: &str) -> Result<Option<u64>> {
    let exact = |node: &Node| match node.item {
        Item::Integer(number) => {
            u64::try_from(number).map_err(|_| Fault::at(&node.place, format!("`{key}` is too large")))
        }
        _ => Ok(node.as_number().unwrap_or_default() as u64),
    };
    settings.get(key).map(exact).transpose()
}
