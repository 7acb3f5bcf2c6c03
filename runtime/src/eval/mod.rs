//! Running a shader without a GPU.
//!
//! ```
//! # use shaderpass_runtime::{eval::Inputs, prelude::*};
//! let module: Module = "sir 1
//!     @fragment
//!     fn dim(@location(0) %colour: vec2f) -> @location(0) vec2f {
//!         %1: vec2f = mul %colour, 0.5f
//!         return %1
//!     }".parse()?;
//! let outputs = Inputs::new().input(Io::location(0), [1.0, 3.0]).run(&module, "dim")?;
//! assert_eq!(outputs.output(Io::location(0)), Some(vec![0.5, 1.5]));
//! # Ok::<(), shaderpass_runtime::Diagnostic>(())
//! ```
//!
//! - Invocations run one at a time, each as far as its next barrier, subgroup operation or derivative.
//! - A fragment runs beside three helpers, which exist for its derivatives. A derivative with a
//!   neighbour missing is zero.
//! - A texture is a smooth function of its binding and of every argument that samples it. A storage
//!   texture remembers what is written to it.
//! - An index out of range is clamped, as by `clamp_indices`, and workgroup memory starts as zero.
//! - A fragment covers its pixel and has one sample, so its centroid and its sample are its centre.
//! - Ray queries are not run. Nor is an array that an override sizes, but for a whole variable of
//!   workgroup memory.

mod collective;
mod dispatch;
mod inputs;
mod invocation;
pub(crate) mod knobs;
pub(crate) mod layout;
mod memory;
pub(crate) mod outputs;
mod program;
pub(crate) mod seeds;
mod stage_io;
mod textures;
pub(crate) mod trace;

pub use inputs::Inputs;
pub use outputs::Outputs;

pub(crate) use dispatch::execute;
pub(crate) use program::{OWN, Program};

use std::fmt;

use crate::ir::{Binding, Inst};

/// What the host knows a buffer or a texture by. The immediates have no binding.
pub(crate) type Resource = Option<Binding>;

/// Why a run stopped early.
#[derive(Clone, Debug)]
pub(crate) enum Trap {
    OutOfSteps,
    TooLarge,
    Unreachable(Inst),
    Unsupported(Inst),
    /// The inputs do not suit the shader.
    Input(String),
}

impl fmt::Display for Trap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OutOfSteps => "it does not end within the step budget",
            Self::TooLarge => "it needs more memory than the interpreter gives",
            Self::Unreachable(_) => "it reaches an `unreachable`",
            Self::Unsupported(_) => "it uses a ray query, which the interpreter does not run",
            Self::Input(cause) => cause,
        })
    }
}
