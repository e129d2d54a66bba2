//! Finds files, and reads each one once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use foldhash::HashMap;
use indexmap::IndexMap;

use super::node::Node;
use super::{built_in, keys, limits, read, validate};
use crate::fault::{Fault, Result};
use crate::host::{FileKind, Host};

/// Where a layer came from, which is what the paths in it are relative to.
#[derive(Debug, Clone)]
pub enum Origin {
    Disk(PathBuf),
    /// A path under the embedded `scenarios/`.
    Shipped(String),
    /// The command line, or text from a program. Its paths are relative to the working folder.
    Given,
}

/// A file, a variant or an override: checked, and with its shorthands expanded.
#[derive(Debug, Clone)]
pub struct Layer {
    pub root: Node,
    pub origin: Origin,
    /// The `files` that the file carries.
    carried: Option<Node>,
}

impl Layer {
    pub fn new(root: Node, origin: Origin) -> Self {
        Self { carried: root.get("files").cloned(), root, origin }
    }

    pub fn parse(name: &str, text: &str, origin: Origin) -> Result<Self> {
        if text.len() as u64 > limits::FILE_BYTES {
            return Err(too_large(name));
        }
        let is_rules = matches!(&origin, Origin::Shipped(path) if built_in::rules_name(path).is_some());
        let root = read::document(&read::source(name, text, is_rules))?;
        Ok(Self::new(validate::layer(root, &keys::FILE, false)?, origin))
    }

    /// A variant or a carried file that stands in this layer.
    pub fn inner(&self, root: &Node) -> Self {
        Self { root: root.clone(), ..self.clone() }
    }

    /// The same for each reading of one layer, and different for any other.
    pub fn identity(&self) -> usize {
        self.root.as_table().map_or(0, |entries| std::ptr::from_ref(entries).addr())
    }

    /// Whether it comes with evenkeel, as a rule set, a topic or a scenario.
    pub fn is_shipped(&self) -> bool {
        matches!(self.origin, Origin::Shipped(_))
    }

    /// The name of the rule set or topic that it is, if it is built in.
    pub fn built_in_name(&self) -> Option<&str> {
        match &self.origin {
            Origin::Shipped(path) => built_in::rules_name(path),
            _ => None,
        }
    }
}

/// The files of one scenario, which its copies with other overrides share.
#[derive(Debug, Clone, Default)]
pub struct Library {
    pub host: Host,
    cache: Arc<Mutex<Cache>>,
}

#[derive(Debug, Default)]
struct Cache {
    shipped: HashMap<String, Layer>,
    /// By canonical path, so that two spellings are one file. One that could not be read is `None`.
    disk: IndexMap<PathBuf, Option<Layer>>,
    canonical: HashMap<PathBuf, PathBuf>,
}

impl Library {
    pub fn new(host: &Host) -> Self {
        Self { host: host.clone(), cache: Arc::default() }
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().expect("nothing panics while it holds the lock")
    }

    /// The files on disk that were asked for, whether or not they could be read.
    pub fn files(&self) -> Vec<PathBuf> {
        self.cache().disk.keys().cloned().collect()
    }

    /// What the command line names: a file if there is one, else a shipped scenario or a built-in rule set.
    pub fn open(&self, path: &Path) -> Result<Layer> {
        if self.host.files.kind(path).is_some_and(|kind| kind != FileKind::Folder) {
            return self.disk(path);
        }
        let name = path.to_string_lossy();
        if let Some(layer) = self.named(&name) {
            return layer;
        }
        self.disk(path).map_err(|fault| {
            let beside = Some(format!("{name}.toml")).filter(|path| self.host.is_file(Path::new(path)));
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            match beside.or_else(|| built_in::scenarios().into_iter().find(|known| *known == stem)) {
                Some(meant) => fault.help(format!("did you mean `{meant}`?")),
                None => fault
                    .help("give a file, or one of the names that `evenkeel list` shows")
                    .suggest(&name, built_in::scenarios().into_iter().chain(built_in::rules_and_topics())),
            }
        })
    }

    /// The shipped scenario, or else the built-in rule set or topic, that has this name.
    pub fn named(&self, name: &str) -> Option<Result<Layer>> {
        [format!("{name}.toml"), built_in::rules_path(name)].iter().find_map(|path| self.shipped(path).transpose())
    }

    pub fn rules(&self, name: &str) -> Result<Layer> {
        self.shipped(&built_in::rules_path(name))?.ok_or_else(|| {
            Fault::new(format!("there is no built-in rule set or topic `{name}`"))
                .help(format!("the rule sets are {}; a file's path ends in `.toml`", built_in::rule_sets().join(", ")))
                .suggest(name, built_in::rules_and_topics())
        })
    }

    /// What one name in the `extends` or `ruleset` of a layer stands for.
    pub fn follow(&self, reference: &Node, from: &Layer) -> Result<Layer> {
        let name = reference.as_str().unwrap_or_default();
        let found = match (from.carried.as_ref().and_then(|files| files.get(name)), &from.origin) {
            (Some(root), _) => Ok(from.inner(root)),
            _ if !name.to_ascii_lowercase().ends_with(".toml") => self.rules(name),
            (_, Origin::Disk(path)) => self.disk(&path.with_file_name("").join(name.trim_start_matches("./"))),
            (_, Origin::Given) => self.disk(Path::new(name)),
            (_, Origin::Shipped(path)) => {
                let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
                let layer = self.shipped(&format!("{folder}{}", name.trim_start_matches("./")))?;
                layer.ok_or_else(|| Fault::new(format!("no file `{name}` is shipped")))
            }
        };
        found.map_err(|fault| fault.or_at(&reference.place))
    }

    fn shipped(&self, path: &str) -> Result<Option<Layer>> {
        let mut cache = self.cache();
        if let Some(layer) = cache.shipped.get(path) {
            return Ok(Some(layer.clone()));
        }
        let Some(text) = built_in::text(path) else { return Ok(None) };
        let name = built_in::rules_name(path).unwrap_or(path.trim_end_matches(".toml"));
        let layer = Layer::parse(name, &text, Origin::Shipped(path.into()))?;
        cache.shipped.insert(path.into(), layer.clone());
        Ok(Some(layer))
    }

    fn disk(&self, path: &Path) -> Result<Layer> {
        let mut cache = self.cache();
        let canonical = || self.host.files.canonical(path);
        let known_as = cache.canonical.entry(path.into()).or_insert_with(canonical).clone();
        if let Some(layer) = cache.disk.entry(known_as.clone()).or_default() {
            return Ok(layer.clone());
        }
        if cache.disk.len() > limits::FILES {
            return Err(Fault::new(format!("a scenario may use at most {} files", limits::FILES)));
        }
        let layer =
            Layer::parse(&path.display().to_string(), &read_text(&self.host, path)?, Origin::Disk(path.into()))?;
        cache.disk.insert(known_as, Some(layer.clone()));
        Ok(layer)
    }
}

/// The keys at the top of any TOML file, be it evenkeel's or not. `None` if it cannot be read as TOML.
pub fn top_level_keys(host: &Host, path: &Path) -> Option<Vec<String>> {
    let table: toml::Table = read_text(host, path).ok()?.parse().ok()?;
    Some(table.into_iter().map(|(key, _)| key).collect())
}

pub fn is_top_level_key(key: &str) -> bool {
    keys::FILE.under(key).is_some()
}

fn read_text(host: &Host, path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let bytes =
        host.read(path, limits::FILE_BYTES).map_err(|error| Fault::new(format!("cannot read `{name}`: {error}")))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(too_large(&name));
    }
    decode(&name, &bytes)
}

/// A file's text. It is UTF-8, unless a byte-order mark says that it is UTF-16.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let Some(at) = text.find(|c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER)) else {
        return Ok(text.into_owned());
    };
    Err(Fault::new(format!("`{name}` is not UTF-8 text, at line {}", text[..at].split('\n').count()))
        .help("save it again with UTF-8 as its encoding"))
}

fn too_large(name: &str) -> Box<Fault> {
    Fault::new(format!("`{name}` is larger than the limit of {} MiB", limits::FILE_BYTES >> 20))
}
