//! The words of a SPIR-V module, section by section.

use std::collections::BTreeSet;

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use spv::{Capability, Decoration, Op};

/// Version 1.3, the newest that Vulkan 1.1 takes.
const VERSION: u32 = 0x0001_0300;

/// The result id of the import of `GLSL.std.450`.
const GLSL: u32 = 1;

/// In the order of the file, but for the last, which holds a function's code until it is done.
#[derive(Clone, Copy)]
pub enum Section {
    EntryPoints,
    ExecutionModes,
    Strings,
    Names,
    Decorations,
    Globals,
    Functions,
    Code,
}

/// An opcode, the type of a constant, and the operands.
type Declaration = (Op, Option<u32>, SmallVec<[u32; 4]>);

pub struct Assembler {
    last_id: u32,
    capabilities: BTreeSet<u32>,
    extensions: BTreeSet<&'static str>,
    pub imports_glsl: bool,
    printf_set: Option<u32>,
    sections: [Vec<u32>; 8],
    /// The types and constants that may be declared only once.
    unique: FxHashMap<Declaration, u32>,
    /// The first thing that could not be written, where there was no way to stop at once.
    pub unwritable: Option<String>,
}

pub fn string(text: &str) -> Vec<u32> {
    let mut bytes = Vec::with_capacity(text.len() + 4);
    bytes.extend(text.bytes().filter(|&byte| byte != 0));
    bytes.resize(bytes.len() / 4 * 4 + 4, 0);
    bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[inline]
fn push(words: &mut Vec<u32>, op: Op, head: &[u32], tail: &[u32]) {
    words.push(((1 + head.len() + tail.len()) as u32) << 16 | op as u32);
    // So few words are not worth a call to `memcpy`.
    for &word in head {
        words.push(word);
    }
    for &word in tail {
        words.push(word);
    }
}

impl Default for Assembler {
    /// With room for a small shader.
    fn default() -> Self {
        Self {
            last_id: 0,
            capabilities: BTreeSet::new(),
            extensions: BTreeSet::new(),
            imports_glsl: true,
            printf_set: None,
            sections: [60, 20, 0, 0, 250, 1000, 4000, 4000].map(Vec::with_capacity),
            unique: FxHashMap::with_capacity_and_hasher(112, FxBuildHasher),
            unwritable: None,
        }
    }
}

impl Assembler {
    pub fn id(&mut self) -> u32 {
        self.last_id = self.next_id();
        self.last_id
    }

    fn next_id(&self) -> u32 {
        self.last_id.max(GLSL) + 1
    }

    pub fn require(&mut self, capability: Capability) {
        // Every module has it.
        if capability == Capability::Shader {
            return;
        }
        self.capabilities.insert(capability as u32);
        self.extensions.extend(match capability {
            Capability::AtomicFloat32AddEXT => Some("SPV_EXT_shader_atomic_float_add"),
            Capability::Int64ImageEXT => Some("SPV_EXT_shader_image_int64"),
            Capability::FragmentBarycentricKHR => Some("SPV_KHR_fragment_shader_barycentric"),
            Capability::ShaderViewportIndexLayerEXT => Some("SPV_EXT_shader_viewport_index_layer"),
            Capability::StencilExportEXT => Some("SPV_EXT_shader_stencil_export"),
            Capability::RayQueryKHR => Some("SPV_KHR_ray_query"),
            Capability::RayQueryPositionFetchKHR => Some("SPV_KHR_ray_tracing_position_fetch"),
            Capability::ShaderNonUniform | Capability::RuntimeDescriptorArray => {
                Some("SPV_EXT_descriptor_indexing")
            }
            _ => None,
        });
    }

    pub fn glsl_set(&mut self) -> u32 {
        self.imports_glsl = true;
        GLSL
    }

    /// The result id of the import of `NonSemantic.DebugPrintf`.
    pub fn printf_set(&mut self) -> u32 {
        self.extensions.insert("SPV_KHR_non_semantic_info");
        let id = self.printf_set.unwrap_or_else(|| self.id());
        *self.printf_set.insert(id)
    }

    /// Makes the whole module fail, and returns a word to go on with until then.
    #[cold]
    pub fn refuse(&mut self, what: impl std::fmt::Display) -> u32 {
        self.unwritable.get_or_insert_with(|| what.to_string());
        0
    }

    /// The operands are `head` and then `tail`.
    #[inline]
    pub fn write(&mut self, section: Section, op: Op, head: &[u32], tail: &[u32]) {
        if head.len() + tail.len() >= usize::from(u16::MAX) {
            self.refuse(format_args!("an `Op{op:?}` with this many operands"));
        }
        push(&mut self.sections[section as usize], op, head, tail);
    }

    pub fn decorate(
        &mut self,
        target: u32,
        member: Option<u32>,
        decoration: Decoration,
        operands: &[u32],
    ) {
        match member {
            Some(member) => self.write(
                Section::Decorations,
                Op::MemberDecorate,
                &[target, member, decoration as u32],
                operands,
            ),
            None => self.write(
                Section::Decorations,
                Op::Decorate,
                &[target, decoration as u32],
                operands,
            ),
        }
    }

    /// Declares a type, or with a result type a constant, unless the same one is declared already.
    pub fn unique(&mut self, op: Op, ty: Option<u32>, operands: &[u32]) -> u32 {
        let key = (op, ty, SmallVec::from_slice(operands));
        let new = self.next_id();
        let id = *self.unique.entry(key).or_insert(new);
        if id == new {
            self.last_id = id;
            match ty {
                Some(ty) => self.write(Section::Globals, op, &[ty, id], operands),
                None => self.write(Section::Globals, op, &[id], operands),
            }
        }
        id
    }

    /// How many words of code the function has so far.
    pub fn code_length(&self) -> usize {
        self.sections[Section::Code as usize].len()
    }

    /// Puts the code after the function's variables, which must come first. Each phi is a place in
    /// the code, and its operands.
    pub fn end_function(&mut self, phis: &[(usize, Vec<u32>)]) {
        let mut done = 0;
        for (at, operands) in phis {
            let [.., functions, code] = &mut self.sections;
            functions.extend_from_slice(&code[done..*at]);
            self.write(Section::Functions, Op::Phi, operands, &[]);
            done = *at;
        }
        let [.., functions, code] = &mut self.sections;
        functions.extend_from_slice(&code[done..]);
        code.clear();
        push(functions, Op::FunctionEnd, &[], &[]);
    }

    pub fn finish(mut self) -> Vec<u32> {
        self.capabilities.insert(Capability::Shader as u32);
        let mut words = Vec::with_capacity(64 + self.sections.iter().map(Vec::len).sum::<usize>());
        words.extend([spv::MAGIC_NUMBER, VERSION, 0, self.id(), 0]);
        for &capability in &self.capabilities {
            push(&mut words, Op::Capability, &[capability], &[]);
        }
        for name in &self.extensions {
            push(&mut words, Op::Extension, &string(name), &[]);
        }
        if self.imports_glsl {
            push(&mut words, Op::ExtInstImport, &[GLSL], &string("GLSL.std.450"));
        }
        if let Some(id) = self.printf_set {
            push(&mut words, Op::ExtInstImport, &[id], &string("NonSemantic.DebugPrintf"));
        }
        push(
            &mut words,
            Op::MemoryModel,
            &[spv::AddressingModel::Logical as u32, spv::MemoryModel::GLSL450 as u32],
            &[],
        );

        for section in &self.sections {
            words.extend_from_slice(section);
        }
        words
    }
}
