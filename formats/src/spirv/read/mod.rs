//! Reading SPIR-V.
//!
//! One scan ([`scan`]) reads the declarations, and notes where each function and block is. Then
//! each function is built by following its branches ([`flow`]). Whatever is not known is refused by
//! name, so each `match` over opcodes, decorations and operands ends in an error.

mod annotations;
mod arithmetic;
mod atomics;
mod composites;
mod constants;
mod entry_points;
mod extended;
mod flow;
mod functions;
mod ids;
mod images;
mod instructions;
mod lines;
mod memory;
mod rays;
mod scan;
mod scope;
mod subgroups;
mod switch;
mod types;
mod variables;
mod words;

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::limits::{COPIED_INSTRUCTIONS, check_size};
use shaderpass_runtime::prelude::*;

use crate::ReadOptions;
use crate::vulkan::{Built, Emitter, Refusal};

/// Reads and validates a SPIR-V binary. It may be in either byte order. Y is not flipped.
pub fn read(bytes: &[u8]) -> Result<Module, Diagnostic> {
    read_named("<spirv>", bytes)
}

/// [`read`], with the name that messages call the shader.
pub fn read_named(name: &str, bytes: &[u8]) -> Result<Module, Diagnostic> {
    check_size(name, bytes.len())?;
    let source = Source::binary(name);
    let words = words::decode(bytes).map_err(|refusal| explain(&refusal, &source, &[]))?;
    let bytes = words::in_text_order(bytes, &words);
    let mut reader = Reader::new(&words, &bytes, source);
    let entries =
        reader.scan().and_then(|()| reader.build_functions()).and_then(|()| reader.entry_points());
    let entries = entries.map_err(|refusal| explain(&refusal, &reader.source, &words))?;
    reader.emit.finish(&entries, reader.source).map_err(|fault| with_opcode(fault, &words))
}

/// [`read_named`], in the form that every reader has. No option applies, and nothing warns.
pub fn read_with(
    name: &str,
    bytes: &[u8],
    _options: &ReadOptions,
) -> Result<(Module, Vec<Diagnostic>), Diagnostic> {
    Ok((read_named(name, bytes)?, Vec::new()))
}

fn explain(refusal: &Refusal, source: &Source, words: &[u32]) -> Diagnostic {
    let message = format!("cannot read this SPIR-V: {}", refusal.message());
    with_opcode(Diagnostic::new(message).at(Some(source), refusal.origin(), ""), words)
}

fn with_opcode(fault: Diagnostic, words: &[u32]) -> Diagnostic {
    let Origin::Shader { start, .. } = fault.origin() else { return fault };
    match words.get(start as usize / 4).and_then(|&head| spv::Op::from_u32(head & 0xffff)) {
        Some(op) if start >= 4 * words::HEADER => {
            fault.note(format_args!("the instruction is `Op{op:?}`"))
        }
        _ => fault,
    }
}

struct Reader<'a> {
    words: &'a [u32],
    /// The same words, for their strings.
    bytes: &'a [u8],
    emit: Emitter,
    source: Source,
    ids: ids::Ids,
    annotations: annotations::Annotations,
    types: types::Types,
    interface: entry_points::Interface,
    functions: functions::Functions,
    flow: flow::Flow,
    scope: scope::Scope,
    /// How many more instructions may be read. Some are read more than once.
    budget: usize,
}

impl<'a> Reader<'a> {
    fn new(words: &'a [u32], bytes: &'a [u8], source: Source) -> Self {
        Self {
            words,
            bytes,
            emit: Emitter::new(words.len() / 5),
            source,
            ids: ids::Ids::new(words),
            annotations: annotations::Annotations::new(),
            types: types::Types::new(),
            interface: entry_points::Interface::default(),
            functions: functions::Functions::default(),
            flow: flow::Flow::default(),
            scope: scope::Scope::default(),
            budget: words.len() + COPIED_INSTRUCTIONS,
        }
    }

    #[cold]
    fn refuse<T>(&self, message: impl Into<String>) -> Built<T> {
        self.emit.refuse(message)
    }

    /// Refuses something by its name in the specification, or by its number if it has none.
    #[cold]
    fn unsupported<T>(
        &self,
        kind: &str,
        name: Option<impl std::fmt::Debug>,
        number: u32,
    ) -> Built<T> {
        match name {
            Some(name) => self.refuse(format!("the {kind} `{name:?}` is not supported")),
            None => self.refuse(format!("the {kind} {number} is unknown")),
        }
    }

    #[cold]
    fn unsupported_instruction<T>(&self, op: spv::Op) -> Built<T> {
        self.refuse(format!("the instruction `Op{op:?}` is not supported here"))
    }

    /// Counts work that the size of the file does not bound.
    fn spend(&mut self, instructions: usize) -> Built<()> {
        let Some(left) = self.budget.checked_sub(instructions) else {
            return self.refuse(format!(
                "reading it needs more copied instructions than the limit of {COPIED_INSTRUCTIONS}"
            ));
        };
        self.budget = left;
        Ok(())
    }
}
