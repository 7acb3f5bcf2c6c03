//! The header of a binary, and its instructions.

use std::borrow::Cow;
use std::sync::LazyLock;

use shaderpass_runtime::ir::Origin;
use spv::Op as Spv;

use crate::vulkan::{Built, Refusal};

/// The number of words before the first instruction.
pub const HEADER: u32 = 5;

/// The highest bound on ids that every implementation must take. A large file may have a higher one.
const USUAL_BOUND: usize = 4_194_303;

fn origin(word: usize, count: usize) -> Origin {
    Origin::Shader { start: 4 * word as u32, end: 4 * (word + count) as u32 }
}

/// The words of a file of either byte order, whose header is sound.
pub fn decode(bytes: &[u8]) -> Built<Vec<u32>> {
    let (chunks, rest) = bytes.as_chunks();
    let words: Vec<u32> = match chunks.first().map(|&first| u32::from_le_bytes(first)) {
        Some(spv::MAGIC_NUMBER) => chunks.iter().map(|&it| u32::from_le_bytes(it)).collect(),
        Some(first) if first.swap_bytes() == spv::MAGIC_NUMBER => {
            chunks.iter().map(|&it| u32::from_be_bytes(it)).collect()
        }
        _ => {
            let cause = "it does not start with the magic number; assemble SPIR-V text with \
                `spirv-as`, or give `--from` for another format";
            return Err(Refusal::new(cause, Origin::Unknown));
        }
    };
    if !rest.is_empty() {
        return Err(Refusal::new(
            "it is cut short in the middle of a word",
            origin(words.len(), 1),
        ));
    }
    let [_, version, _, bound, _, ..] = words[..] else {
        return Err(Refusal::new("it is cut short in its header", origin(words.len(), 1)));
    };
    let [_, major, minor, _] = version.to_be_bytes();
    if major != 1 || minor > 6 {
        let cause = format!("its version is {major}.{minor}, and only 1.0 to 1.6 are known");
        return Err(Refusal::new(cause, origin(1, 1)));
    }
    let limit = USUAL_BOUND.max(words.len());
    if bound as usize > limit {
        let cause = format!("the bound on ids in its header is {bound}, and the limit is {limit}");
        return Err(Refusal::new(cause, origin(3, 1)));
    }
    Ok(words)
}

/// The bytes of a file's words, low byte first, which is the order of its strings.
pub fn in_text_order<'a>(bytes: &'a [u8], words: &[u32]) -> Cow<'a, [u8]> {
    if bytes.starts_with(&spv::MAGIC_NUMBER.to_le_bytes()) {
        return bytes.into();
    }
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[inline]
fn opcode(number: u32) -> Option<Spv> {
    /// Those without an extension, since `from_u32` searches some hundred ranges.
    static CORE: LazyLock<[Option<Spv>; 404]> =
        LazyLock::new(|| std::array::from_fn(|number| Spv::from_u32(number as u32)));
    CORE.get(number as usize).copied().unwrap_or_else(|| Spv::from_u32(number))
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub op: Spv,
    /// The position of its first word.
    pub at: u32,
    pub args: &'a [u32],
}

impl<'a> Instruction<'a> {
    #[inline]
    pub fn read(words: &'a [u32], at: u32) -> Built<Self> {
        let start = at as usize;
        let head = words.get(start).copied().unwrap_or(0);
        match (opcode(head & 0xffff), words.get(start + 1..start + (head >> 16) as usize)) {
            (Some(op), Some(args)) => Ok(Self { op, at, args }),
            _ => Err(damaged(head, start)),
        }
    }

    /// The position of the next instruction.
    #[inline]
    pub fn end(self) -> u32 {
        self.at + 1 + self.args.len() as u32
    }

    #[inline]
    pub fn origin(self) -> Origin {
        origin(self.at as usize, 1 + self.args.len())
    }

    /// The same instruction without its first operands.
    #[inline]
    pub fn with_args(self, args: &'a [u32]) -> Operands<'a> {
        Operands { op: self.op, origin: self.origin(), words: args }
    }

    #[inline]
    pub fn operands(self) -> Operands<'a> {
        self.with_args(self.args)
    }
}

#[cold]
fn damaged(head: u32, start: usize) -> Refusal {
    let cause = match (head >> 16, head & 0xffff) {
        (0, _) => "an instruction has a word count of 0".to_owned(),
        (_, number) if Spv::from_u32(number).is_none() => format!("the opcode {number} is unknown"),
        (count, _) => format!("it is cut short in an instruction of {count} words"),
    };
    Refusal::new(cause, origin(start, 1))
}

/// The operands of an instruction that are still to be read.
#[derive(Clone, Copy)]
pub struct Operands<'a> {
    pub op: Spv,
    pub origin: Origin,
    pub words: &'a [u32],
}

impl<'a> Operands<'a> {
    /// The next operands.
    #[inline]
    pub fn take<const N: usize>(&mut self) -> Built<[u32; N]> {
        let Some((&first, rest)) = self.words.split_first_chunk() else {
            return Err(Refusal::new("the instruction has too few operands", self.origin));
        };
        self.words = rest;
        Ok(first)
    }

    /// The last operands.
    #[inline]
    pub fn all<const N: usize>(mut self) -> Built<[u32; N]> {
        let taken = self.take()?;
        if !self.words.is_empty() {
            return Err(Refusal::new("the instruction has too many operands", self.origin));
        }
        Ok(taken)
    }

    pub fn optional(&mut self) -> Option<u32> {
        self.words.split_off_first().copied()
    }

    /// The next operand, which is text. Bytes that are not UTF-8 are replaced.
    pub fn text(&mut self) -> Built<String> {
        let Some(last) = self.words.iter().position(|word| word.to_le_bytes().contains(&0)) else {
            return Err(Refusal::new("a string has no end", self.origin));
        };
        let mut bytes = Vec::with_capacity(4 * last + 4);
        for word in &self.words[..=last] {
            bytes.extend(word.to_le_bytes());
        }
        self.words = &self.words[last + 1..];
        bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(0));
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into()))
    }
}
