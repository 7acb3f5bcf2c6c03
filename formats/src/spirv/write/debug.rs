//! Names and lines, for debuggers and profilers.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::Writer;
use super::assembler::{Section, string};
use crate::spirv::DEBUG_PRINTF;

#[derive(Default)]
pub struct Lines {
    /// The id of each file's name.
    files: FxHashMap<String, u32>,
    /// The file, line and column that are in force.
    current: Option<[u32; 3]>,
}

impl Writer<'_> {
    pub(super) fn name(&mut self, id: u32, name: Option<&str>) {
        if self.debug_names
            && let Some(name) = name
        {
            self.asm.write(Section::Names, Spv::Name, &[id], &string(name));
        }
    }

    /// Starts a block, where no line is in force.
    pub(super) fn label(&mut self, label: u32) {
        self.code(Spv::Label, &[label]);
        self.current_label = label;
        self.forget_line();
    }

    pub(super) fn forget_line(&mut self) {
        if let Some(lines) = &mut self.lines {
            lines.current = None;
        }
    }

    /// What a pass has added out of nothing stays on the line of what comes before it.
    #[inline]
    pub(super) fn line_of(&mut self, inst: Inst) {
        if self.lines.is_some()
            && let origin @ Origin::Shader { .. } = self.module.origin(inst)
        {
            self.line(Section::Code, origin);
        }
    }

    pub(super) fn debug_printf(&mut self, format: PrintfFormat, args: &[Value]) -> u32 {
        let (set, text) = (self.asm.printf_set(), self.asm.id());
        let words = string(self.module.printf_format(format));
        self.asm.write(Section::Strings, Spv::String, &[text], &words);
        let mut ids = self.ids(args);
        ids.insert_from_slice(0, &[set, DEBUG_PRINTF, text]);
        let void = self.result_type(None);
        self.compute_as(Spv::ExtInst, void, &ids)
    }

    pub(super) fn line(&mut self, section: Section, origin: Origin) {
        let Some(lines) = &mut self.lines else { return };
        let place = self.module.source().and_then(|source| source.place(origin));
        let line = place.map(|place| {
            let file = lines.files.entry(place.file).or_insert_with_key(|name| {
                let id = self.asm.id();
                self.asm.write(Section::Strings, Spv::String, &[id], &string(name));
                id
            });
            [*file, place.line, place.column]
        });
        if line != lines.current {
            lines.current = line;
            match line {
                Some(operands) => self.asm.write(section, Spv::Line, &operands, &[]),
                None => self.asm.write(section, Spv::NoLine, &[], &[]),
            }
        }
    }
}
