//! Places in the text, and what is wrong at them.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};

use crate::vulkan::Refusal;

/// Bytes of the [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn of(origin: Origin) -> Self {
        match origin {
            Origin::Shader { start, end } => Self { start, end },
            _ => Self::default(),
        }
    }

    /// From the start of this to the end of a later one. Macros can put that one anywhere.
    #[inline]
    pub fn to(self, later: Self) -> Self {
        Self { start: self.start, end: self.end.max(later.end) }
    }

    #[inline]
    pub fn origin(self) -> Origin {
        Origin::Shader { start: self.start, end: self.end }
    }
}

/// An error or a warning, before it is set beside the text.
pub struct Fault(Box<Parts>);

struct Parts {
    message: String,
    span: Span,
    others: Vec<(Span, &'static str)>,
    notes: Vec<String>,
}

pub type Result<T> = std::result::Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Parts { message, span, others: Vec::new(), notes: Vec::new() }))
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    /// Adds a second place.
    pub fn and(mut self, span: Span, label: &'static str) -> Self {
        self.0.others.push((span, label));
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Says that the fault is one of a shader that was written for OpenGL.
    pub fn of_opengl(self, cure: &str) -> Self {
        self.note(format!("this looks like a shader for OpenGL; for Vulkan, {cure}"))
    }

    pub fn render(self, source: &Source) -> Diagnostic {
        let Parts { message, span, others, notes } = *self.0;
        let mut diagnostic = Diagnostic::new(message).at(Some(source), span.origin(), "");
        for (span, label) in others {
            diagnostic = diagnostic.at(Some(source), span.origin(), label);
        }
        for note in notes {
            diagnostic = diagnostic.note(note);
        }
        diagnostic
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        Self::new(Span::of(refusal.origin()), refusal.message())
    }
}

/// Returns a [`Fault`] with a formatted message.
macro_rules! refuse {
    ($span:expr, $($message:tt)+) => {
        return Err($crate::glsl::read::fault::Fault::new($span, format!($($message)+)))
    };
}

pub(super) use refuse;

/// The warnings so far. Each costs an excerpt to show, so their number has a bound.
#[derive(Default)]
pub struct Warnings(Vec<Fault>);

impl Warnings {
    const MOST: usize = 100;

    pub fn push(&mut self, warning: Fault) {
        if self.0.len() < Self::MOST {
            self.0.push(warning);
        }
    }

    pub fn into_vec(self) -> Vec<Fault> {
        self.0
    }
}
