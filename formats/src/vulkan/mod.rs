//! What the SPIR-V and GLSL readers share: Vulkan's forms, put into the core IR.
//!
//! A reader builds through an [`Emitter`], much as its source reads: inputs and outputs are
//! variables, atomics work on plain integers, and any texture can be compared. Which of those
//! needs what is known only when the whole shader has been read, so [`Emitter::finish`] settles it.

mod atomics;
mod bindings;
mod emitter;
mod ending;
mod entry_point;
mod layout;
mod math;
mod reference;
mod roles;
mod stage_io;
mod synchronization;
mod textures;

pub use emitter::{Built, Emitter, Marks, Refusal, scalar_with_sign};
pub use entry_point::EntryPoint;
pub use layout::{Field, Layout, Shape};
pub use reference::{Passed, Reference};
pub use stage_io::Varying;
pub use synchronization::{Memory, Scope};
pub use textures::{Level, Sample};
