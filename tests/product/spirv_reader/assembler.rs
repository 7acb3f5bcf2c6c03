//! Just enough of an assembler to write SPIR-V in tests that have no outside tool.
//!
//! A line is an opcode and its operands in the order of the binary, so a result comes after its
//! type. `%name` is an id, and `7u` the id of that constant.

use std::collections::{BTreeSet, HashMap};

use spv::{Decoration, Op, StorageClass};

/// Everything before the declarations of the shader. `%words` is a buffer at binding 0.
const HEAD: &str = r#"
    Capability 1
    MemoryModel 0 1
    EntryPoint 5 %main "main"
    ExecutionMode %main 17 1 1 1
    Decorate %array ArrayStride 4
    MemberDecorate %block 0 Offset 0
    Decorate %block Block
    Decorate %words DescriptorSet 0
    Decorate %words Binding 0"#;

const TYPES: &str = "
    TypeVoid %void
    TypeFunction %plain %void
    TypeBool %bool
    TypeInt %u32 32 0
    TypeRuntimeArray %array %u32
    TypeStruct %block %array
    TypePointer %to_block StorageBuffer %block
    TypePointer %to_word StorageBuffer %u32
    Variable %to_block %words StorageBuffer";

/// A compute shader whose `main` has this body, after a first block that loads word 0 as `%x`.
/// Decorations among the declarations are put where they belong.
pub fn compute(declarations: &str, body: &str) -> Vec<u32> {
    let (decorations, others): (Vec<_>, Vec<_>) =
        declarations.lines().partition(|line| line.contains("Decorat"));
    let code = format!(
        "{}
        Function %void %main 0 %plain
        Label %start
        AccessChain %to_word %first %words 0u 0u
        Load %u32 %x %first
        {body}
        FunctionEnd",
        others.join("\n")
    );
    let numbers: BTreeSet<u32> =
        code.split_whitespace().filter_map(|word| word.strip_suffix('u')?.parse().ok()).collect();
    let mut text = format!("{HEAD}\n{}\n{TYPES}\n", decorations.join("\n"));
    for number in numbers {
        text += &format!("Constant %u32 {number}u {number}\n");
    }
    assemble(&(text + &code))
}

fn assemble(text: &str) -> Vec<u32> {
    let opcodes: HashMap<String, u32> = (0..7000)
        .filter_map(|number| Some((format!("{:?}", Op::from_u32(number)?), number)))
        .collect();
    let mut ids = HashMap::new();
    let mut words = vec![spv::MAGIC_NUMBER, 0x0001_0300, 0, 0, 0];
    for line in text.lines() {
        let mut tokens = line.split_whitespace();
        let Some(name) = tokens.next() else { continue };
        let start = words.len();
        words.push(opcodes[name]);
        for token in tokens {
            if let Some(string) = token.strip_prefix('"') {
                let mut bytes = string.trim_end_matches('"').as_bytes().to_vec();
                bytes.resize(bytes.len() / 4 * 4 + 4, 0);
                words.extend(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
            } else if let Some(number) = literal(token) {
                words.push(number);
            } else {
                let next = ids.len() as u32 + 1;
                words.push(*ids.entry(token).or_insert(next));
            }
        }
        words[start] |= ((words.len() - start) as u32) << 16;
    }
    words[3] = ids.len() as u32 + 1;
    words
}

fn literal(token: &str) -> Option<u32> {
    if let Ok(class) = token.parse::<StorageClass>() {
        return Some(class as u32);
    }
    if let Ok(decoration) = token.parse::<Decoration>() {
        return Some(decoration as u32);
    }
    token.parse().ok()
}
