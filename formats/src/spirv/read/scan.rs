//! The one pass over the whole file: declarations are read, and functions only indexed.

use spv::{AddressingModel, Capability, MemoryModel, Op as Spv};

use super::Reader;
use super::flow::BasicBlock;
use super::functions::Definition;
use super::ids::{InstructionSet, Item};
use super::lines::Lines;
use super::scope::Incoming;
use super::words::{HEADER, Instruction, Operands};
use crate::vulkan::Built;

impl<'a> Reader<'a> {
    /// The instruction at a position, which becomes the origin of what is built or refused.
    #[inline]
    pub(super) fn visit(&mut self, at: u32) -> Built<Instruction<'a>> {
        let inst = Instruction::read(self.words, at)?;
        self.emit.origin = inst.origin();
        Ok(inst)
    }

    pub(super) fn scan(&mut self) -> Built<()> {
        let mut lines = Lines::default();
        let (mut at, mut has_memory_model) = (HEADER, false);
        while (at as usize) < self.words.len() {
            let inst = self.visit(at)?;
            at = inst.end();
            has_memory_model |= inst.op == Spv::MemoryModel;
            match inst.op {
                Spv::Function => at = self.index_function(inst, &mut lines)?,
                Spv::String | Spv::Line | Spv::NoLine => self.line(inst, &mut lines)?,
                Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR => {
                    if !self.debug_instruction(inst, &mut lines)? {
                        return self.refuse("this extended instruction belongs in a function");
                    }
                }
                Spv::Name | Spv::MemberName | Spv::Decorate | Spv::MemberDecorate => {
                    self.annotation(inst)?
                }
                _ => self.declaration(inst)?,
            }
        }
        if !has_memory_model {
            return self.refuse("it is cut short before its `OpMemoryModel`");
        }
        if self.functions.definitions.is_empty() && !self.interface.is_library {
            return self.refuse("it is cut short before its first function");
        }
        self.scope.incoming.sort_unstable();
        Ok(())
    }

    fn declaration(&mut self, inst: Instruction<'_>) -> Built<()> {
        use Spv::*;
        let mut operands = inst.operands();
        match inst.op {
            // What a capability or an extension allows is judged where it is used.
            Capability => self.note_capability(operands.all::<1>()?[0]),
            Extension | Nop | Source | SourceContinued | SourceExtension | ModuleProcessed => {}
            ExtInstImport => {
                let [id] = operands.take()?;
                let set = self.instruction_set(&self.text_at(inst.at, 1))?;
                self.declare(id, Item::Set(set))?;
            }
            MemoryModel => self.memory_model(operands)?,
            EntryPoint => self.note_entry_point(inst)?,
            ExecutionMode | ExecutionModeId => self.note_execution_mode(inst)?,
            Name | MemberName | Decorate | DecorateId | DecorateString | MemberDecorate
            | MemberDecorateString | DecorationGroup | GroupDecorate | GroupMemberDecorate => {
                self.annotation(inst)?;
            }
            Variable => self.global_variable(operands)?,
            Undef
            | ConstantTrue
            | ConstantFalse
            | Constant
            | ConstantComposite
            | ConstantNull
            | ConstantCompositeReplicateEXT
            | SpecConstantTrue
            | SpecConstantFalse
            | SpecConstant
            | SpecConstantComposite
            | SpecConstantCompositeReplicateEXT
            | SpecConstantOp => {
                self.constant(operands)?;
            }
            _ => self.type_declaration(inst)?,
        }
        Ok(())
    }

    fn note_capability(&mut self, number: u32) {
        let interface = &mut self.interface;
        interface.fetches_positions |= number == Capability::RayQueryPositionFetchKHR as u32;
        interface.is_library |= number == Capability::Linkage as u32;
        interface.reads_unformatted |= number == Capability::StorageImageReadWithoutFormat as u32;
        interface.writes_unformatted |= number == Capability::StorageImageWriteWithoutFormat as u32;
    }

    fn instruction_set(&self, name: &str) -> Built<InstructionSet> {
        Ok(match name {
            "GLSL.std.450" => InstructionSet::Glsl,
            "NonSemantic.DebugPrintf" => InstructionSet::Printf,
            "OpenCL.DebugInfo.100" | "DebugInfo" => InstructionSet::NonSemantic,
            _ if name.starts_with("NonSemantic.Shader.DebugInfo.") => {
                InstructionSet::SourceLevelDebug
            }
            _ if name.starts_with("NonSemantic.") => InstructionSet::NonSemantic,
            _ => {
                return self.refuse(format!(
                    "the instruction set `{}` is not supported",
                    name.escape_debug()
                ));
            }
        })
    }

    fn memory_model(&self, operands: Operands<'_>) -> Built<()> {
        let [addressing, memory] = operands.all()?;
        match AddressingModel::from_u32(addressing) {
            // Buffer device addresses are refused at their pointer types.
            Some(AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64) => {}
            other => return self.unsupported("addressing model", other, addressing),
        }
        match MemoryModel::from_u32(memory) {
            Some(MemoryModel::Simple | MemoryModel::GLSL450 | MemoryModel::Vulkan) => Ok(()),
            other => self.unsupported("memory model", other, memory),
        }
    }

    /// Notes the parameters, blocks and phis of a function, and returns where it ends.
    fn index_function(&mut self, start: Instruction<'_>, lines: &mut Lines) -> Built<u32> {
        let [result_type, id, _hints, _] = start.operands().all()?;
        self.declare(id, Item::Function(self.functions.definitions.len() as u32))?;
        let first_block = self.flow.blocks.len();
        let mut params = Vec::new();
        let mut open: Option<BasicBlock> = None;
        let mut at = start.end();
        loop {
            if at as usize >= self.words.len() {
                return self.refuse("it is cut short in a function, after this instruction");
            }
            if open.is_some() {
                at = after_computations(self.words, at);
            }
            let inst = self.visit(at)?;
            at = inst.end();
            match (inst.op, &mut open) {
                (Spv::Line | Spv::NoLine, _) => self.line(inst, lines)?,
                (Spv::ExtInst | Spv::ExtInstWithForwardRefsKHR, block) => {
                    if !self.debug_instruction(inst, lines)? && block.is_none() {
                        return self.refuse("this instruction is in no block");
                    }
                }
                (Spv::FunctionParameter, None) if first_block == self.flow.blocks.len() => {
                    params.push(inst.operands().all()?);
                }
                (Spv::Label, None) => {
                    let [label] = inst.operands().all()?;
                    self.declare(label, Item::Label(self.flow.blocks.len() as u32))?;
                    open = Some(BasicBlock::new(label, at));
                }
                (Spv::FunctionEnd, None) => break,
                (Spv::Label | Spv::FunctionEnd, Some(_)) => {
                    return self.refuse("the block before this instruction has no terminator");
                }
                (_, None) => return self.refuse("this instruction is in no block"),
                (Spv::Phi, Some(block)) => self.index_phi(inst, block.label)?,
                (Spv::SelectionMerge | Spv::LoopMerge, Some(block)) => {
                    if block.merge.replace(inst.at).is_some() {
                        return self.refuse("a block has two merge instructions");
                    }
                }
                (op, Some(block)) if is_terminator(op) => {
                    block.terminator = inst.at;
                    self.flow.blocks.extend(open.take());
                }
                (_, Some(_)) => {}
            }
        }
        self.end_line(at, lines);
        let blocks = first_block..self.flow.blocks.len();
        self.functions.definitions.push(Definition {
            id,
            origin: start.origin(),
            result_type,
            params,
            blocks,
            first: None,
        });
        Ok(at)
    }

    fn index_phi(&mut self, inst: Instruction<'_>, to: u32) -> Built<()> {
        let mut operands = inst.operands();
        let [ty, phi] = operands.take()?;
        if operands.words.len() == 2 {
            // It is only another name for its operand.
            return Ok(());
        }
        while !operands.words.is_empty() {
            let [value, from] = operands.take()?;
            self.scope.incoming.push(Incoming { from, to, phi, ty, value });
        }
        Ok(())
    }
}

/// Skips the loads, stores and arithmetic from a position on, but never the file's last instruction.
fn after_computations(words: &[u32], mut at: u32) -> u32 {
    loop {
        let head = words[at as usize];
        let next = at + (head >> 16);
        let is_computation = (Spv::Variable as u32..Spv::Phi as u32).contains(&(head & 0xffff));
        if !is_computation || next == at || next as usize >= words.len() {
            return at;
        }
        at = next;
    }
}

fn is_terminator(op: Spv) -> bool {
    use Spv::*;
    matches!(
        op,
        Branch
            | BranchConditional
            | Switch
            | Return
            | ReturnValue
            | Kill
            | TerminateInvocation
            | Unreachable
    )
}
