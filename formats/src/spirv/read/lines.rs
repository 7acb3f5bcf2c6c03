//! Debug information, of which the author's files and lines are kept.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::*;
use spv::{NonsemanticShaderDebuginfo100Op as Debug, Op as Spv};

use super::Reader;
use super::ids::{InstructionSet, Item};
use super::words::{Instruction, Operands};
use crate::spirv::DEBUG_PRINTF;
use crate::vulkan::Built;

#[derive(Default)]
pub struct Lines {
    /// The text of each `OpString` that a line has named as a file, by its position.
    files: FxHashMap<u32, Arc<str>>,
    is_marked: bool,
}

impl Reader<'_> {
    /// An `OpString`, an `OpLine` or an `OpNoLine`.
    pub(super) fn line(&mut self, inst: Instruction<'_>, lines: &mut Lines) -> Built<()> {
        match inst.op {
            Spv::String => {
                let [id] = inst.operands().take()?;
                self.declare(id, Item::Text(inst.at))?;
            }
            Spv::Line => {
                let [file, line, column] = inst.operands().all()?;
                self.start_line(inst.at, [file, line, column], lines)?;
            }
            _ => self.end_line(inst.at, lines),
        }
        Ok(())
    }

    /// Reads an extended instruction if it is only debug information, and says whether it was.
    pub(super) fn debug_instruction(
        &mut self,
        inst: Instruction<'_>,
        lines: &mut Lines,
    ) -> Built<bool> {
        let mut operands = inst.operands();
        let [_, id, set, number] = operands.take()?;
        match self.ids.get(set).item {
            Item::Set(InstructionSet::SourceLevelDebug) => {}
            Item::Set(InstructionSet::NonSemantic) => return Ok(true),
            Item::Set(InstructionSet::Glsl | InstructionSet::Printf) => return Ok(false),
            _ => return self.not_a(set, "an instruction set"),
        }
        match Debug::from_u32(number) {
            Some(Debug::DebugSource) => {
                let [file] = operands.take()?;
                let text @ Item::Text(_) = self.ids.get(file).item else {
                    return self.not_a(file, "a string");
                };
                self.declare(id, text)?;
            }
            Some(Debug::DebugLine) => {
                let [file, line, _, column] = operands.take()?;
                let place = [file, self.known_number(line)?, self.known_number(column)?];
                self.start_line(inst.at, place, lines)?;
            }
            Some(Debug::DebugNoLine) => self.end_line(inst.at, lines),
            _ => {}
        }
        Ok(true)
    }

    fn start_line(
        &mut self,
        at: u32,
        [file, line, column]: [u32; 3],
        lines: &mut Lines,
    ) -> Built<()> {
        let Item::Text(position) = self.ids.get(file).item else {
            return self.not_a(file, "a string");
        };
        if line == 0 {
            self.end_line(at, lines);
            return Ok(());
        }
        let known = lines.files.entry(position);
        let name = known.or_insert_with(|| self.text_at(position, 1).into()).clone();
        self.source.mark_line(4 * at, Some((name, line, column)));
        lines.is_marked = true;
        Ok(())
    }

    pub(super) fn end_line(&mut self, at: u32, lines: &mut Lines) {
        if std::mem::take(&mut lines.is_marked) {
            self.source.mark_line(4 * at, None);
        }
    }

    /// An instruction of the set `NonSemantic.DebugPrintf`, which has only one.
    pub(super) fn debug_printf(&mut self, number: u32, mut operands: Operands<'_>) -> Built<Item> {
        let [format] = operands.take()?;
        if number != DEBUG_PRINTF {
            return self.refuse(format!("`NonSemantic.DebugPrintf` has no instruction {number}"));
        }
        let Item::Text(position) = self.ids.get(format).item else {
            return self.not_a(format, "a string");
        };
        let (text, args) = (self.text_at(position, 1), self.value_list(operands.words)?);
        self.spend(text.len() / 16)?;
        let format = self.emit.module.add_printf_format(&text);
        self.emit.statement(Op::DebugPrintf(format), &args);
        Ok(Item::Undefined)
    }

    /// The value of an integer constant, which a specialization constant is not.
    pub(super) fn known_number(&self, id: u32) -> Built<u32> {
        if let Item::Value(value) = self.ids.get(id).item
            && let Some(number) = self.emit.module.as_literal(value).and_then(Literal::as_int)
        {
            return Ok(number as u32);
        }
        self.not_a(id, "a fixed integer constant")
    }
}
