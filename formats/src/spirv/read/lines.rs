//! Debug information, of which the author's files and lines are kept.

use std::sync::Arc;

use shaderpass_runtime::prelude::*;
use spv::{NonsemanticShaderDebuginfo100Op as Debug, Op as Spv};

use super::Reader;
use super::ids::{InstructionSet, Item};
use super::words::Instruction;
use crate::vulkan::Built;

#[derive(Default)]
pub struct Lines {
    /// The position of each `OpString`, and its text once a line has named it as a file.
    texts: Vec<(u32, Option<Arc<str>>)>,
    is_marked: bool,
}

impl Reader<'_> {
    /// An `OpString`, an `OpLine` or an `OpNoLine`.
    pub(super) fn line(&mut self, inst: Instruction<'_>, lines: &mut Lines) -> Built<()> {
        match inst.op {
            Spv::String => {
                let [id] = inst.operands().take()?;
                self.declare(id, Item::Text(lines.texts.len() as u32))?;
                lines.texts.push((inst.at, None));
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
        let Item::Text(index) = self.ids.get(file).item else {
            return self.not_a(file, "a string");
        };
        if line == 0 {
            self.end_line(at, lines);
            return Ok(());
        }
        let (position, known) = &mut lines.texts[index as usize];
        let name = known.get_or_insert_with(|| self.text_at(*position, 1).into()).clone();
        self.source.mark_line(4 * at, Some((name, line, column)));
        lines.is_marked = true;
        Ok(())
    }

    pub(super) fn end_line(&mut self, at: u32, lines: &mut Lines) {
        if std::mem::take(&mut lines.is_marked) {
            self.source.mark_line(4 * at, None);
        }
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
