//! Judges whether our SPIR-V can be loaded in place of an original, by means that share no code
//! with our readers: spirv-val, the declarations in the words, and a run of both on lavapipe.

mod cases;
mod declarations;
mod difference;
mod driver;
mod interface;
mod layout;
mod made_up;
mod random;
mod random_glsl;
mod trial;
mod wrong_replacements;

pub use cases::Case;
pub use random_glsl::random_programs;

use crate::checkers::{spirv_opt_fully, spirv_val_with};
use crate::shaders::Shader;
use declarations::Declarations;
use difference::difference;
use driver::Request;
use trial::Trial;

/// What the host does, beyond binding made-up resources.
#[derive(Clone, Default)]
pub struct Host {
    /// The id and the bits of each specialization constant that it sets, in both modules.
    pub constants: Vec<(u32, u32)>,
    pub has_zeroed_buffers: bool,
    /// For a ported shader alone: what it binds in another way.
    pub moves: Vec<Move>,
}

/// The set, the binding and the element that a resource had, and its new set and binding. Push
/// constants had the set `u32::MAX`.
pub type Move = [u32; 5];

/// How far a valid replacement with the same interface could be confirmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Each entry point leaves the same buffers, images, pixels and vertex outputs as the original
    /// does, as it is or after `spirv-opt -O`.
    Same,
    /// They differ, but so does the original after `spirv-opt -O`.
    Undefined,
    /// The original cannot be run, for this reason.
    NotRun(&'static str),
}

impl Verdict {
    /// Words that follow "N shaders" in a tally.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Same => "do the same",
            Self::Undefined => "are undefined on the made-up inputs",
            Self::NotRun(reason) => reason,
        }
    }

    /// An error unless both were run and did the same.
    pub fn require_same(self) -> Result<(), String> {
        if self == Self::Same { Ok(()) } else { Err(format!("not confirmed: {self:?}")) }
    }
}

/// Fails if `ours` is invalid, has another interface than `original`, or does something else.
pub fn compare(original: &[u32], ours: &[u32]) -> Result<Verdict, String> {
    compare_with(original, ours, &Host::default())
}

/// [`compare`] for a public shader, which is run only where that is defined.
pub fn compare_public(shader: &Shader, original: &[u32], ours: &[u32]) -> Result<Verdict, String> {
    if shader.strays() {
        return compare_interfaces(original, ours).map(|()| Verdict::Undefined);
    }
    compare(original, ours)
}

pub fn compare_with(original: &[u32], ours: &[u32], host: &Host) -> Result<Verdict, String> {
    Ok(run_both(original, ours, host)?.0)
}

/// [`compare`] without the run, which takes nearly all of its time.
pub fn compare_interfaces(original: &[u32], ours: &[u32]) -> Result<(), String> {
    check_valid(original, ours)?;
    let [original, ours] = [original, ours].map(|words| Declarations::read(words, &[]));
    interface::check_same_interface(&original, &ours)
}

/// The verdict, and the memories that the last entry point of ours left, in the order of bindings.
fn run_both(
    original: &[u32],
    ours: &[u32],
    host: &Host,
) -> Result<(Verdict, Vec<Vec<u8>>), String> {
    check_valid(original, ours)?;
    let module = Declarations::read(original, &host.constants);
    if host.moves.is_empty() {
        interface::check_same_interface(&module, &Declarations::read(ours, &host.constants))?;
    }
    let as_before = &Host { moves: Vec::new(), ..host.clone() };

    let mut verdict = Verdict::Same;
    let mut left = Vec::new();
    for (index, entry) in module.entry_points.iter().enumerate() {
        let trial = match Trial::new(&module, entry, host) {
            Ok(trial) => trial,
            Err(obstacle) => {
                verdict = Verdict::NotRun(obstacle);
                continue;
            }
        };
        let partner = &trial.compile_partner();
        let request = Request { original, entry: index, host: as_before, partner };
        let Ok(wanted) = request.run(original) else {
            verdict = Verdict::NotRun("crash or hang the driver as they are");
            continue;
        };
        left = Request { host, ..request }
            .run(ours)
            .map_err(|what| format!("our `{}` {what}", entry.name))?;
        let Some(found) = difference(&trial, &wanted, &left) else { continue };
        match spirv_opt_fully(original).and_then(|control| request.run(&control)) {
            // Then it is the driver that gets the original wrong.
            Ok(control) if difference(&trial, &control, &left).is_none() => {}
            Ok(control) if difference(&trial, &wanted, &control).is_some() => {
                verdict = Verdict::Undefined;
            }
            _ => return Err(format!("after our `{}`, {found}", entry.name)),
        }
    }
    Ok((verdict, left))
}

/// Ours may need a newer Vulkan than 1.1, or scalar block layout, only if the original does.
fn check_valid(original: &[u32], ours: &[u32]) -> Result<(), String> {
    let target = match original[1] >> 8 & 0xff {
        0..=3 => "vulkan1.1",
        4 | 5 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    let plain = ["--target-env", target];
    let outcome = match spirv_val_with(ours, &plain) {
        Err(_) if spirv_val_with(original, &plain).is_err() => {
            spirv_val_with(ours, &["--target-env", "vulkan1.3", "--scalar-block-layout"])
        }
        outcome => outcome,
    };
    outcome.map_err(|error| format!("ours is invalid: {error}"))
}
