//! Where an instruction came from.

use std::panic::Location;

use crate::ir::{Inst, Module, Place};

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A reader made it, and knows no place for it.
    #[default]
    Unknown,
    /// These bytes of the module's [`Source`](crate::ir::Source).
    Shader {
        /// The first byte.
        start: u32,
        /// One past the last byte.
        end: u32,
    },
    /// This line of Rust built it.
    Rust(&'static Location<'static>),
}

/// What only messages need of an instruction. It is kept apart, so that walks touch less memory.
#[derive(Clone, Copy)]
pub(crate) struct History {
    /// The start and the end of its bytes in the shader, or `NOWHERE`.
    bytes: [u32; 2],
    /// The line of Rust that built it.
    built_at: Option<&'static Location<'static>>,
    /// The line of Rust that last changed or removed it.
    pub edited_at: Option<&'static Location<'static>>,
}

/// In place of an `Option`, which would make each history a third larger.
const NOWHERE: [u32; 2] = [u32::MAX, 0];

impl History {
    #[inline]
    pub fn new(origin: Origin) -> Self {
        let unknown = Self { bytes: NOWHERE, built_at: None, edited_at: None };
        match origin {
            Origin::Unknown => unknown,
            Origin::Shader { start, end } => Self { bytes: [start, end], ..unknown },
            Origin::Rust(line) => Self { built_at: Some(line), ..unknown },
        }
    }

    /// The same history, in a source whose offsets are this much higher.
    pub fn shifted(self, shift: u32) -> Self {
        match self.bytes {
            NOWHERE => self,
            bytes => Self { bytes: bytes.map(|offset| offset.saturating_add(shift)), ..self },
        }
    }

    #[inline]
    pub fn origin(self) -> Origin {
        match self.bytes {
            NOWHERE => self.built_at.map_or(Origin::Unknown, Origin::Rust),
            [start, end] => Origin::Shader { start, end },
        }
    }
}

/// # Places
impl Module {
    /// Where an instruction came from: its place in the shader if it has one, and otherwise the
    /// line of Rust that built it. What is built beside an instruction shares its place.
    #[inline]
    pub fn origin(&self, inst: Inst) -> Origin {
        self.histories[inst].origin()
    }

    /// The file, line and column of an instruction in the shader.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let module: Module = "sir 1\n%x: u32 = div 7u, 2u".parse()?;
    /// assert_eq!(module.place(module.insts(module.root())[0]).unwrap().line, 2);
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    pub fn place(&self, inst: Inst) -> Option<Place> {
        self.source()?.place(self.origin(inst))
    }

    /// Gives an instruction the place in the shader that another has.
    #[inline]
    pub(crate) fn share_place(&mut self, from: Inst, to: Inst) {
        self.histories[to].bytes = self.histories[from].bytes;
    }

    /// Both answers to where an instruction came from, where it has two: first the line of Rust
    /// that is to blame for it, and then its place in the shader.
    #[doc(hidden)]
    pub fn origins(&self, inst: Inst) -> Vec<Origin> {
        match (self.histories[inst].built_at, self.origin(inst)) {
            (Some(line), shader @ Origin::Shader { .. }) => vec![Origin::Rust(line), shader],
            (_, only) => vec![only],
        }
    }
}
