//! Why naga refuses a SPIR-V module, where its own message does not say, and the way round it.

use naga::front::spv::Error;
use rustc_hash::FxHashSet;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{Origin, Source};
use spv::{BuiltIn, ExecutionMode, ExecutionModel, Op, StorageClass};

/// A name of the `spirv` crate, or else the number.
fn name_of(name: Option<impl std::fmt::Debug>, number: u32) -> String {
    name.map_or_else(|| number.to_string(), |name| format!("{name:?}"))
}

/// naga's message, with names for its numbers.
pub fn in_words(error: &Error) -> String {
    let (kind, name) = match *error {
        Error::UnsupportedBuiltIn(it) => ("builtin", name_of(BuiltIn::from_u32(it), it)),
        Error::UnsupportedExecutionModel(it) => {
            ("stage", name_of(ExecutionModel::from_u32(it), it))
        }
        Error::UnsupportedExecutionMode(it) => {
            ("execution mode", name_of(ExecutionMode::from_u32(it), it))
        }
        Error::UnsupportedStorageClass(it) => {
            ("storage class", name_of(StorageClass::from_u32(it), it))
        }
        Error::UnsupportedImageDim(it) => ("kind of image", name_of(spv::Dim::from_u32(it), it)),
        Error::UnsupportedImageFormat(it) => {
            ("image format", name_of(spv::ImageFormat::from_u32(it), it))
        }
        Error::UnsupportedExtInst(it) => ("function", name_of(spv::GlslStd450Op::from_u32(it), it)),
        Error::UnsupportedInstruction(_, op) => ("instruction", format!("Op{op:?}")),
        _ => return format!("cannot read this SPIR-V: {error}"),
    };
    format!("naga, which reads SPIR-V for us, does not support the {kind} `{name}`")
}

/// The position in bytes, the opcode and the operands of each instruction that is whole.
fn instructions(words: &[u32]) -> impl Iterator<Item = (usize, Option<Op>, &[u32])> {
    let mut next = 5;
    std::iter::from_fn(move || {
        let (start, &head) = (next, words.get(next)?);
        next += (head as usize >> 16).max(1);
        Some((4 * start, Op::from_u32(head & 0xffff), words.get(start + 1..next)?))
    })
}

fn is_newer_debug_set(name: &[u32]) -> bool {
    let name = super::to_bytes(name);
    let version = name.strip_prefix(b"NonSemantic.Shader.DebugInfo.");
    version.is_some_and(|version| !version.starts_with(b"100\0"))
}

/// The first construct that naga is known to refuse with a message about something else.
pub fn known_cause(words: &[u32], source: &Source) -> Option<Diagnostic> {
    const COMBINED: (&str, &str) = (
        "a combined image sampler",
        "run `spirv-opt --split-combined-image-sampler --resolve-binding-conflicts` on it first",
    );
    const COMPUTED: (&str, &str) = (
        "a specialization constant that is computed from others, or that sizes an array",
        "run `spirv-opt --freeze-spec-const --fold-spec-const-op-composite` on it first, which fixes their values",
    );
    const DEBUG: (&str, &str) = (
        "source-level debug information after version 100",
        "run `spirv-opt --strip-nonsemantic` on it first",
    );
    // The types that are or hold a combined sampler, and the specialization constants.
    let (mut combined, mut specialized) = (FxHashSet::default(), FxHashSet::default());
    instructions(words).find_map(|(at, op, operands)| {
        let (what, cure) = match (op?, operands) {
            (Op::TypeSampledImage, &[id, ..]) => return combined.replace(id).and(None),
            (Op::TypeArray, [_, _, length]) if specialized.contains(length) => COMPUTED,
            (Op::TypeArray | Op::TypeRuntimeArray, &[id, held, ..])
            | (Op::TypePointer, &[id, _, held])
                if combined.contains(&held) =>
            {
                return combined.replace(id).and(None);
            }
            (Op::Variable, [ty, ..]) if combined.contains(ty) => COMBINED,
            (Op::SpecConstant, &[_, id, ..]) => return specialized.replace(id).and(None),
            (Op::SpecConstantOp, _) => COMPUTED,
            (Op::ExtInstImport, [_, name @ ..]) if is_newer_debug_set(name) => DEBUG,
            _ => return None,
        };
        let fault =
            Diagnostic::new(format!("naga, which reads SPIR-V for us, does not support {what}"));
        Some(
            fault
                .at(Some(source), Origin::Shader { start: at as u32, end: at as u32 + 4 }, "")
                .note(cure),
        )
    })
}
