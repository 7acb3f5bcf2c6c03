//! Composing a pipeline, and refusing one that cannot work.

use std::fmt;
use std::sync::Arc;

use super::{DEFAULT_ROUNDS, Pipeline, Step, Validation, text};
use crate::diagnostic::did_you_mean;
use crate::pass::registry::Kind;
use crate::pass::{Pass, PassInfo, Registry, Setting, order};
use crate::verify::Verifier;

/// Why a pipeline cannot be built. No shader has been touched.
#[derive(Clone, PartialEq, Eq)]
pub struct BuildError(String);

impl BuildError {
    pub(crate) fn new(message: String) -> Self {
        Self(message)
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BuildError {}

impl From<BuildError> for crate::Diagnostic {
    fn from(error: BuildError) -> Self {
        Self::new(error.0)
    }
}

/// A step that has not been looked up or checked yet.
#[derive(Clone)]
pub(super) enum Request {
    Text(String),
    Named(String, Vec<(String, Setting)>),
    Ready(Step),
    Repeat(Vec<Request>, u32),
}

mod sealed {
    pub struct Requests(pub(super) Vec<super::Request>);

    pub trait Sealed {
        fn requests(self) -> Requests;
    }
}

/// What can be added to a pipeline: a typed pass, pipeline text, or the steps of a [`Pipeline`] or
/// a [`PipelineBuilder`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a pass or pipeline text",
    note = "give a pass by name, as \"my_pass\", or by type, as `MyPass::new()`"
)]
pub trait IntoSteps: sealed::Sealed {}

macro_rules! into_steps {
    ($([$($generics:tt)*] $ty:ty => |$this:ident| $requests:expr;)*) => {$(
        impl<$($generics)*> IntoSteps for $ty {}

        impl<$($generics)*> sealed::Sealed for $ty {
            fn requests(self) -> sealed::Requests {
                let $this = self;
                sealed::Requests($requests)
            }
        }
    )*};
}

into_steps! {
    [P: Pass] P => |pass| vec![Request::Ready(Step::Pass(Arc::new(pass)))];
    [] &str => |text| vec![Request::Text(text.to_owned())];
    [] String => |text| vec![Request::Text(text)];
    [] &String => |text| vec![Request::Text(text.clone())];
    [] Pipeline => |pipeline| pipeline.steps.into_iter().map(Request::Ready).collect();
    [] PipelineBuilder => |builder| builder.requests;
}

/// Composes a [`Pipeline`].
#[derive(Clone, Default)]
#[must_use]
pub struct PipelineBuilder {
    requests: Vec<Request>,
    validation: Validation,
    limit: Option<usize>,
    verifier: Option<Verifier>,
}

impl PipelineBuilder {
    /// Adds a typed pass, or passes and presets by name, with options as on the command line.
    pub fn pass(mut self, pass: impl IntoSteps) -> Self {
        self.requests.extend(pass.requests().0);
        self
    }

    /// Adds steps that run again and again until a round changes nothing. It is an error if 32
    /// rounds all change something; the text `repeat(a, b, max=100)` sets another bound.
    pub fn repeat(mut self, steps: impl IntoSteps) -> Self {
        self.requests.push(Request::Repeat(steps.requests().0, DEFAULT_ROUNDS));
        self
    }

    /// Sets when the module is validated.
    pub fn validation(self, validation: Validation) -> Self {
        Self { validation, ..self }
    }

    /// After each pass that changes the module, [checks](crate::verify) that it computes the same.
    pub fn verify(self, verifier: Verifier) -> Self {
        Self { verifier: Some(verifier), ..self }
    }

    /// Stops each run after this many passes, to find by bisection the one that does harm.
    pub fn limit(self, passes: usize) -> Self {
        Self { limit: Some(passes), ..self }
    }

    /// Looks up names in the [global registry](Registry::global), and checks options and order.
    pub fn build(self) -> Result<Pipeline, BuildError> {
        self.build_with(Registry::global())
    }

    /// [`build`](Self::build), with the names of another registry.
    pub fn build_with(self, registry: &Registry) -> Result<Pipeline, BuildError> {
        let steps = Resolver { registry, open_presets: Vec::new() }.resolve(self.requests)?;
        let mut passes = Vec::new();
        flatten(&steps, true, &mut passes);
        match order::first_conflict(&passes) {
            Some((_, message)) => Err(BuildError(message.as_str().to_owned())),
            None => Ok(Pipeline {
                steps,
                validation: self.validation,
                limit: self.limit,
                verifier: self.verifier,
            }),
        }
    }
}

impl fmt::Debug for PipelineBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PipelineBuilder").finish_non_exhaustive()
    }
}

/// Lists passes so that each follows all that can run before it: a `repeat` takes a second round.
pub(super) fn flatten(steps: &[Step], second_rounds: bool, passes: &mut Vec<&'static PassInfo>) {
    for step in steps {
        match step {
            Step::Pass(pass) => passes.push(pass.info()),
            Step::Repeat(body, _) => {
                flatten(body, second_rounds, passes);
                if second_rounds {
                    flatten(body, false, passes);
                }
            }
        }
    }
}

struct Resolver<'a> {
    registry: &'a Registry,
    open_presets: Vec<String>,
}

impl Resolver<'_> {
    fn resolve(&mut self, requests: Vec<Request>) -> Result<Vec<Step>, BuildError> {
        let mut steps = Vec::new();
        for request in requests {
            match request {
                Request::Text(text) => steps.extend(self.resolve(text::parse(&text)?)?),
                Request::Named(name, settings) => steps.extend(self.look_up(&name, &settings)?),
                Request::Ready(step) => {
                    if let Step::Pass(pass) = &step {
                        let info = pass.info();
                        info.check_one_of(&pass.settings())
                            .map_err(|cause| in_pass(info, cause))?;
                    }
                    steps.push(step);
                }
                Request::Repeat(body, rounds) => {
                    let body = self.resolve(body)?;
                    if body.is_empty() || rounds == 0 {
                        return Err(BuildError(
                            "`repeat` needs at least one pass and one round".into(),
                        ));
                    }
                    steps.push(Step::Repeat(body, rounds));
                }
            }
        }
        Ok(steps)
    }

    fn look_up(
        &mut self,
        name: &str,
        settings: &[(String, Setting)],
    ) -> Result<Vec<Step>, BuildError> {
        let entry = self.registry.find(name)?;
        match entry.kind {
            Kind::Pass(info, construct) => {
                let pass = check_names(info, settings).and_then(|()| construct(settings));
                self.resolve(vec![Request::Ready(Step::Pass(
                    pass.map_err(|cause| in_pass(info, cause))?,
                ))])
            }
            Kind::Preset(_) if !settings.is_empty() => {
                Err(BuildError(format!("`{name}` is a preset, and has no options")))
            }
            Kind::Preset(_) if self.open_presets.contains(&entry.qualified_name()) => {
                Err(BuildError(format!("the preset `{name}` includes itself")))
            }
            Kind::Preset(steps) => {
                self.open_presets.push(entry.qualified_name());
                let steps = self.resolve(steps().requests);
                self.open_presets.pop();
                steps
            }
        }
    }
}

fn in_pass(info: &PassInfo, cause: String) -> BuildError {
    BuildError(format!("in `{}`: {cause}", info.name()))
}

fn check_names(info: &PassInfo, settings: &[(String, Setting)]) -> Result<(), String> {
    let known: Vec<_> = info.options.iter().map(|option| option.name()).collect();
    for (index, (name, _)) in settings.iter().enumerate() {
        if !known.contains(&name.as_str()) {
            let nearest = did_you_mean(name, known.iter().copied());
            let all = if known.is_empty() {
                "it has none".into()
            } else {
                format!("it has `{}`", known.join("`, `"))
            };
            return Err(format!("there is no option `{name}`{nearest}\n  = {all}"));
        }
        if settings[..index].iter().any(|(earlier, _)| earlier == name) {
            return Err(format!("the option `{name}` is given twice"));
        }
    }
    Ok(())
}
