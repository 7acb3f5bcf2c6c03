//! Finding passes and presets by name.

use std::sync::{Arc, LazyLock};

use super::wrapper::AnyPass;
use super::{Declaration, Pass, PassInfo, Setting};
use crate::diagnostic::did_you_mean;
use crate::pipeline::{BuildError, PipelineBuilder};

type Construct = fn(&[(String, Setting)]) -> Result<Arc<dyn AnyPass>, String>;

/// A pass or a preset in a [`Registry`].
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    declaration: Declaration,
    pub(crate) kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Pass(&'static PassInfo, Construct),
    Preset(fn() -> PipelineBuilder),
}

impl Entry {
    #[doc(hidden)]
    pub const fn __pass<P: Pass>() -> Self {
        let construct: Construct = |settings| Ok(Arc::new(P::__from_settings(settings)?));
        Self { declaration: P::INFO.declaration, kind: Kind::Pass(P::INFO, construct) }
    }

    #[doc(hidden)]
    pub const fn __preset(declaration: Declaration, steps: fn() -> PipelineBuilder) -> Self {
        Self { declaration, kind: Kind::Preset(steps) }
    }

    /// The name in pipelines.
    pub fn name(&self) -> &'static str {
        self.declaration.name
    }

    /// `crate_name::name`, which reaches it even where another has its name.
    pub fn qualified_name(&self) -> String {
        self.declaration.qualified_name()
    }

    /// The doc comment.
    pub fn doc(&self) -> &'static str {
        self.declaration.doc
    }

    /// The first paragraph of the doc comment, on one line.
    pub fn summary(&self) -> String {
        self.doc().split("\n\n").next().unwrap_or_default().replace('\n', " ")
    }

    /// The file and line of its declaration.
    pub fn location(&self) -> &'static str {
        self.declaration.location
    }

    /// Whether it comes with shaderpass.
    pub fn is_built_in(&self) -> bool {
        self.declaration.crate_name() == "shaderpass"
    }

    /// What a pass declares. A preset has none.
    pub fn pass_info(&self) -> Option<&'static PassInfo> {
        match self.kind {
            Kind::Pass(info, _) => Some(info),
            Kind::Preset(_) => None,
        }
    }

    /// The steps of a preset. A pass has none.
    pub fn preset(&self) -> Option<PipelineBuilder> {
        match self.kind {
            Kind::Pass(..) => None,
            Kind::Preset(steps) => Some(steps()),
        }
    }

    fn key(&self) -> impl Ord + use<> {
        let Declaration { name, module_path, location, .. } = self.declaration;
        (name, self.is_built_in(), module_path, location)
    }
}

/// The passes and presets that pipelines can name.
///
/// A user's pass shadows a built-in one of the same name, which stays reachable as
/// `shaderpass::name`.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    /// Sorted by name, users' before built-in ones.
    entries: Vec<Entry>,
}

impl Registry {
    /// A registry with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Every `#[pass]` and `#[preset]` of the crates that are linked into the program.
    pub fn global() -> &'static Self {
        static GLOBAL: LazyLock<Registry> = LazyLock::new(|| {
            let mut entries: Vec<_> = crate::__private::registered().copied().collect();
            entries.sort_unstable_by(|a, b| {
                a.name().cmp(b.name()).then_with(|| a.key().cmp(&b.key()))
            });
            Registry { entries }
        });
        &GLOBAL
    }

    /// Adds a pass by hand, unless it is there already.
    pub fn add<P: Pass>(&mut self) -> &mut Self {
        let entry = Entry::__pass::<P>();
        if let Err(place) = self.entries.binary_search_by_key(&entry.key(), Entry::key) {
            self.entries.insert(place, entry);
        }
        self
    }

    /// Everything in it, sorted by name.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Whether this is a built-in entry whose plain name a user's has taken.
    pub fn is_shadowed(&self, entry: &Entry) -> bool {
        entry.is_built_in()
            && self.entries.iter().any(|other| other.name() == entry.name() && !other.is_built_in())
    }

    /// Finds `name` or `crate_name::name`. Hyphens and underscores are the same.
    pub fn find(&self, name: &str) -> Result<&Entry, BuildError> {
        let wanted = name.replace('-', "_");
        let qualified = wanted.split_once("::");
        let is_match = |entry: &&Entry| match qualified {
            Some(parts) => parts == (entry.declaration.crate_name(), entry.name()),
            None => entry.name() == wanted && !self.is_shadowed(entry),
        };
        match self.entries.iter().filter(is_match).collect::<Vec<_>>()[..] {
            [entry] => Ok(entry),
            [] => {
                let plain = wanted.rsplit("::").next().unwrap_or_default();
                let nearest = did_you_mean(plain, self.entries.iter().map(Entry::name));
                Err(BuildError::new(format!(
                    "there is no pass `{name}`{nearest}\n  = Rust does not link a crate that nothing \
                     names: if the pass is in another crate, add `use my_passes as _;`"
                )))
            }
            ref several => {
                let place = |entry: &&Entry| {
                    format!("\n  --> `{}`, at {}", entry.qualified_name(), entry.location())
                };
                let places: String = several.iter().map(place).collect();
                Err(BuildError::new(format!(
                    "more than one pass is called `{name}`{places}\n  = pick one as `crate_name::name`, \
                     or rename one with `#[pass(name = \"...\")]`"
                )))
            }
        }
    }
}
