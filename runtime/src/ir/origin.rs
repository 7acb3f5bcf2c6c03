//! Where an instruction came from.

use std::panic::Location;
use std::sync::Arc;

/// Where an instruction came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// A reader made it, and knows no place for it.
    #[default]
    Unknown,
    /// These bytes of the module's [`Source`].
    Shader {
        /// The first byte.
        start: u32,
        /// One past the last byte.
        end: u32,
    },
    /// This line of Rust built it.
    Rust(&'static Location<'static>),
}

/// The shader that a module was read from, kept for messages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    name: String,
    text: Option<Arc<String>>,
}

impl Source {
    /// A text shader. The name is what messages call it, usually its path.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: Some(Arc::new(text.into())) }
    }

    /// A binary shader, for which messages give byte offsets.
    pub fn binary(name: impl Into<String>) -> Self {
        Self { name: name.into(), text: None }
    }

    /// What messages call the shader.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text of the shader, unless it is binary.
    pub fn contents(&self) -> Option<&str> {
        self.text.as_deref().map(String::as_str)
    }
}
