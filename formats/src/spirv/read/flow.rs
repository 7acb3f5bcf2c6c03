//! From a graph of blocks to nested blocks.
//!
//! SPIR-V's control flow is a graph with annotations: a header names the block where its construct
//! merges, and a loop's header also where it continues. So the graph is followed from the first
//! block, and a header becomes an `if`, a `switch` or a `loop` that is built before going on at its
//! merge block. While a construct is being built, its merge and continue blocks have a [`Role`],
//! and a branch to one is an `exit`, a `break` or a `continue`:
//!
//! ```text
//! %head: OpLoopMerge %done %next          loop {
//!        OpBranchConditional %c %body %done   if %c { exit } else { break }
//! %body: ...  OpBranch %next                ...  exit
//! %next: ...  OpBranch %head              } continuing { ...  exit }
//! %done: ...                              ...
//! ```
//!
//! Three things do not map so directly:
//!
//! - A branch may leave a loop from inside a `switch`, where `break` would leave only the `switch`.
//!   That takes a flag.
//! - A branch may leave an `if` early, and the IR has no jump for that. The rest of the arm goes
//!   into the other side of that branch.
//! - The arms of an `if` may join before its merge block. What they share is then built once in
//!   each, which is allowed since invocations need not reconverge before the merge block.

use std::ops::Range;

use shaderpass_runtime::limits::NESTING;
use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::Reader;
use super::ids::Item;
use super::words::Operands;
use crate::vulkan::Built;

/// The index of a [`BasicBlock`].
pub type Node = usize;

pub struct BasicBlock {
    pub label: u32,
    /// The positions of the first instruction, of any merge instruction, and of the last.
    start: u32,
    pub merge: Option<u32>,
    pub terminator: u32,
    pub role: Option<Role>,
    /// Where it was last built.
    built_in: Option<Block>,
}

impl BasicBlock {
    pub fn new(label: u32, start: u32) -> Self {
        Self { label, start, merge: None, terminator: start, role: None, built_in: None }
    }
}

/// What a block is to the construct with this index.
#[derive(Clone, Copy)]
pub enum Role {
    Merge(usize),
    Continue(usize),
    Header,
}

struct Construct {
    inst: Inst,
    merge: Node,
    /// The role that the merge block had before.
    outer_role: Option<Role>,
    is_merge_reached: bool,
    is_continue_reached: bool,
    first_continue: Option<Inst>,
    /// The constructs that `break` and `continue` mean, directly inside this one.
    breakable: Option<usize>,
    continuable: Option<usize>,
    /// Placeholders for the branches that leave it from inside another loop or `switch`.
    far_exits: Vec<Inst>,
}

#[derive(Default)]
pub struct Flow {
    /// Of the whole file.
    pub blocks: Vec<BasicBlock>,
    function: Range<Node>,
    constructs: Vec<Construct>,
    depth: usize,
}

impl Reader<'_> {
    pub(super) fn build_body(&mut self, blocks: Range<Node>) -> Built<()> {
        self.flow.function = blocks.clone();
        self.follow(blocks.start, None)
    }

    pub(super) fn node(&self, label: u32) -> Built<Node> {
        match self.ids.get(label).item {
            Item::Label(index) if self.flow.function.contains(&(index as usize)) => {
                Ok(index as usize)
            }
            _ => self.not_a(label, "a block of this function"),
        }
    }

    #[cold]
    pub(super) fn unstructured<T>(&self, cause: &str) -> Built<T> {
        self.refuse(format!("the control flow is not structured: {cause}"))
    }

    /// Builds from a block on, until the IR's block has ended. An `exit` from that leads to `tail`.
    pub(super) fn follow(&mut self, first: Node, tail: Option<Node>) -> Built<()> {
        let mut next = Some(first);
        while let Some(node) = next
            && !self.jump(node, tail)?
        {
            let block = &mut self.flow.blocks[node];
            if block.built_in.replace(self.emit.block).is_some_and(|it| self.scope.is_open(it)) {
                return self.unstructured("a branch goes back to a block that heads no loop");
            }
            next = match block.merge {
                Some(at) if self.words[at as usize] & 0xffff == Spv::LoopMerge as u32 => {
                    self.build_loop(node, at)?
                }
                _ => self.build_block(node, tail)?,
            };
        }
        Ok(())
    }

    /// Runs `build` in a block inside the current one, and ends that with `exit` if need be.
    pub(super) fn inside(
        &mut self,
        block: Block,
        build: impl FnOnce(&mut Self) -> Built<()>,
    ) -> Built<()> {
        if self.flow.depth == NESTING {
            return self.refuse(format!("blocks nest deeper than the limit of {NESTING}"));
        }
        let home = std::mem::replace(&mut self.emit.block, block);
        self.flow.depth += 1;
        self.scope.open(block);
        stacker::maybe_grow(512 << 10, 4 << 20, || build(self))?;
        if !self.emit.has_ended() {
            self.emit.statement(Op::Exit, &[]);
        }
        self.scope.close(block);
        self.flow.depth -= 1;
        self.emit.block = home;
        Ok(())
    }

    /// Ends the IR's block if going to this block is a jump, and says whether it did.
    fn jump(&mut self, to: Node, tail: Option<Node>) -> Built<bool> {
        let Some(role) = self.flow.blocks[to].role else { return Ok(false) };
        let is_tail = tail == Some(to);
        let constructs = &mut self.flow.constructs;
        let (breakable, continuable) =
            constructs.last().map_or((None, None), |it| (it.breakable, it.continuable));
        match role {
            Role::Merge(index) => {
                let construct = &mut constructs[index];
                let op = self.emit.module.op(construct.inst);
                if is_tail && op != Op::Loop {
                    self.emit.statement(Op::Exit, &[]);
                } else if op == Op::If {
                    return Ok(false);
                } else if breakable == Some(index) {
                    self.emit.statement(Op::Break, &[]);
                } else if breakable.is_some() {
                    construct.far_exits.push(self.emit.statement(Op::Unreachable, &[]));
                } else {
                    return self
                        .unstructured("only the last branch of a continue construct can leave it");
                }
                construct.is_merge_reached = true;
            }
            Role::Continue(index) if is_tail || continuable == Some(index) => {
                let inst = self.emit.statement(if is_tail { Op::Exit } else { Op::Continue }, &[]);
                constructs[index].is_continue_reached = true;
                if !is_tail {
                    constructs[index].first_continue.get_or_insert(inst);
                }
            }
            Role::Header if is_tail => _ = self.emit.statement(Op::Exit, &[]),
            Role::Continue(_) => {
                return self.unstructured("a branch continues a loop that is not the innermost");
            }
            Role::Header => {
                return self.unstructured(
                    "a branch goes back from outside the end of a continue construct",
                );
            }
        }
        Ok(true)
    }

    pub(super) fn begin_construct(&mut self, inst: Inst, merge: Node) {
        let index = self.flow.constructs.len();
        let outer = self.flow.constructs.last();
        let (mut breakable, mut continuable) =
            outer.map_or((None, None), |it| (it.breakable, it.continuable));
        match self.emit.module.op(inst) {
            Op::Loop => (breakable, continuable) = (Some(index), Some(index)),
            Op::Switch => breakable = Some(index),
            _ => {}
        }
        self.flow.constructs.push(Construct {
            inst,
            merge,
            outer_role: self.flow.blocks[merge].role.replace(Role::Merge(index)),
            is_merge_reached: false,
            is_continue_reached: false,
            first_continue: None,
            breakable,
            continuable,
            far_exits: Vec::new(),
        });
    }

    /// Returns the merge block, if any branch leads to it.
    pub(super) fn end_construct(&mut self) -> Option<Node> {
        let construct = self.flow.constructs.pop()?;
        self.flow.blocks[construct.merge].role = construct.outer_role;
        if !construct.far_exits.is_empty() {
            let module = &mut self.emit.module;
            let mut blocks = Vec::with_capacity(construct.far_exits.len());
            for placeholder in construct.far_exits {
                blocks.push(module.block_of(placeholder));
                module.remove(placeholder);
            }
            module.leave(construct.inst, &blocks, "is_leaving", None);
        }
        construct.is_merge_reached.then_some(construct.merge)
    }

    /// Ends a construct after which control can only come to its merge block.
    pub(super) fn merge(&mut self) -> Option<Node> {
        let merge = self.end_construct();
        if merge.is_none() {
            self.emit.statement(Op::Unreachable, &[]);
        }
        merge
    }

    /// Returns the block to go on with, unless the IR's block has ended.
    fn build_block(&mut self, node: Node, tail: Option<Node>) -> Built<Option<Node>> {
        let BasicBlock { label, start: mut at, merge, terminator, .. } = self.flow.blocks[node];
        self.spend(1 + (terminator - at) as usize / 2)?;
        let mut selection = None;
        while at < terminator {
            let inst = self.visit(at)?;
            match inst.op {
                Spv::SelectionMerge => selection = Some(self.node(inst.operands().all::<2>()?[0])?),
                // Its other operands are hints.
                Spv::LoopMerge => {}
                _ => self.instruction(inst)?,
            }
            at = inst.end();
        }
        let operands = self.visit(terminator)?.operands();
        match (operands.op, selection) {
            (Spv::BranchConditional, Some(merge)) => return self.build_if(label, operands, merge),
            (Spv::Switch, Some(merge)) => return self.build_switch(label, operands, merge),
            (_, Some(_)) => return self.unstructured("a selection has no conditional branch"),
            (Spv::Switch, None) => return self.unstructured("a switch has no `OpSelectionMerge`"),
            (Spv::BranchConditional, None) => {
                return self.build_exit(label, operands, tail, merge.is_some());
            }
            (Spv::Branch, None) => return self.branch(label, operands.all::<1>()?[0]).map(Some),
            (Spv::Return, None) => _ = self.emit.statement(Op::Return, &[]),
            (Spv::ReturnValue, None) => {
                let values: [Value; 1] = self.values(operands)?;
                self.emit.statement(Op::Return, &values);
            }
            (Spv::Kill | Spv::TerminateInvocation, None) => self.emit.terminate(),
            (Spv::Unreachable, None) => _ = self.emit.statement(Op::Unreachable, &[]),
            (op, None) => return self.unsupported_instruction(op),
        }
        Ok(None)
    }

    /// Sets the phis for a branch between two labels.
    fn branch(&mut self, from: u32, to: u32) -> Built<Node> {
        let node = self.node(to)?;
        self.set_phis(from, to)?;
        Ok(node)
    }

    fn build_arm(&mut self, block: Block, from: u32, to: u32, tail: Option<Node>) -> Built<()> {
        let origin = self.emit.origin;
        self.inside(block, |reader| {
            let node = reader.branch(from, to)?;
            reader.follow(node, tail)
        })?;
        self.emit.origin = origin;
        Ok(())
    }

    fn build_if(
        &mut self,
        from: u32,
        mut operands: Operands<'_>,
        merge: Node,
    ) -> Built<Option<Node>> {
        // Any further operands are weights, which are hints.
        let [condition, then, otherwise] = operands.take()?;
        let condition = self.value(condition)?;
        let (inst, blocks) = self.emit.control(Op::If, &[condition]);
        self.begin_construct(inst, merge);
        self.build_arm(blocks[0], from, then, Some(merge))?;
        self.build_arm(blocks[1], from, otherwise, Some(merge))?;
        Ok(self.merge())
    }

    /// Whether a `break` or a `continue` can go to a block, from any depth of `if`.
    fn has_jump_to(&self, node: Node) -> bool {
        match self.flow.blocks[node].role {
            Some(Role::Merge(index)) => {
                self.emit.module.op(self.flow.constructs[index].inst) != Op::If
            }
            Some(Role::Continue(_)) => true,
            Some(Role::Header) | None => false,
        }
    }

    /// A conditional branch that heads no selection, and so leaves a construct on one side at least.
    fn build_exit(
        &mut self,
        from: u32,
        mut operands: Operands<'_>,
        tail: Option<Node>,
        heads_loop: bool,
    ) -> Built<Option<Node>> {
        let [condition, then, otherwise] = operands.take()?;
        let (labels, nodes) = ([then, otherwise], [self.node(then)?, self.node(otherwise)?]);
        let condition = self.value(condition)?;
        if then == otherwise {
            return self.branch(from, then).map(Some);
        }
        let roles = nodes.map(|node| self.flow.blocks[node].role);
        if let Some(back) = roles.iter().position(|role| matches!(role, Some(Role::Header))) {
            return self.build_break_if(from, condition, labels, back).map(|()| None);
        }
        if roles.iter().all(Option::is_none) && !heads_loop {
            return self.unstructured("a conditional branch has no `OpSelectionMerge`");
        }
        let (_, blocks) = self.emit.control(Op::If, &[condition]);
        // The side that goes where `exit` does is better left to stay in this block.
        let order = if tail == Some(nodes[0]) { [1, 0] } else { [0, 1] };
        if let Some(leaves) = order.into_iter().find(|&side| self.has_jump_to(nodes[side])) {
            self.build_arm(blocks[leaves], from, labels[leaves], None)?;
            self.emit.fill(blocks[1 - leaves], |_| {});
            return self.branch(from, labels[1 - leaves]).map(Some);
        }
        self.build_arm(blocks[0], from, then, tail)?;
        self.build_arm(blocks[1], from, otherwise, tail)?;
        self.emit.statement(if tail.is_some() { Op::Exit } else { Op::Unreachable }, &[]);
        Ok(None)
    }

    /// The end of a continue construct, where one side, `back`, repeats the loop and one leaves it.
    fn build_break_if(
        &mut self,
        from: u32,
        mut condition: Value,
        labels: [u32; 2],
        back: usize,
    ) -> Built<()> {
        // Both sets of phis can be set, since each is read only if its branch is taken.
        self.branch(from, labels[back])?;
        let merge = self.branch(from, labels[1 - back])?;
        let owner = self.emit.module.owner(self.emit.block);
        match self.flow.constructs.last_mut() {
            Some(construct)
                if construct.merge == merge
                    && Some(construct.inst) == owner
                    && construct.breakable.is_none() =>
            {
                construct.is_merge_reached = true;
            }
            _ => {
                return self.unstructured(
                    "a branch goes back from outside the end of a continue construct",
                );
            }
        }
        if back == 0 {
            condition = self.emit.unary(UnaryOp::Not, condition);
        }
        self.emit.statement(Op::BreakIf, &[condition]);
        Ok(())
    }

    fn build_loop(&mut self, header: Node, at: u32) -> Built<Option<Node>> {
        let [merge, next] = self.visit(at)?.operands().take()?;
        let (merge, next) = (self.node(merge)?, self.node(next)?);
        if merge == header || merge == next {
            return self.unstructured("a loop merges at its own header or continue target");
        }
        let (inst, [body, continuing]) = self.emit.control(Op::Loop, &[]);
        let (index, origin) = (self.flow.constructs.len(), self.emit.origin);
        self.begin_construct(inst, merge);
        let header_role = self.flow.blocks[header].role.replace(Role::Header);
        let next_role = self.flow.blocks[next].role.replace(Role::Continue(index));
        self.inside(body, |reader| match reader.build_block(header, Some(next))? {
            Some(node) => reader.follow(node, Some(next)),
            None => Ok(()),
        })?;
        self.flow.blocks[next].role = next_role;
        let construct = &mut self.flow.constructs[index];
        (construct.breakable, construct.continuable) = (None, None);
        match construct.first_continue {
            Some(first) => self.scope.close_from(body, first),
            None => self.scope.open(body),
        }
        let is_empty = next == header || !construct.is_continue_reached;
        self.inside(
            continuing,
            |reader| if is_empty { Ok(()) } else { reader.follow(next, Some(header)) },
        )?;
        self.scope.close(body);
        self.flow.blocks[header].role = header_role;
        self.emit.origin = origin;
        Ok(self.merge())
    }
}
