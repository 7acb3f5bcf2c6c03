//! `OpSwitch`, whose cases may fall through.
//!
//! Cases that fall into each other become one case of the IR, in which each but the last is
//! skipped if the selector entered further down. No code is copied, and `break` means what it did:
//!
//! ```text
//! case 1: A                case 1, 2, 3:
//! case 2: B                    if x == 1 { A }
//! case 3: C; break             if x == 1 || x == 2 { B }
//!                              C
//! ```

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::Reader;
use super::flow::Node;
use super::words::{Instruction, Operands};
use crate::vulkan::Built;

/// All the selectors that lead to one block.
struct Case {
    node: Node,
    selectors: Vec<Value>,
    is_default: bool,
    /// The index of the case that it falls into.
    next: Option<usize>,
    is_fallen_into: bool,
}

impl Reader<'_> {
    pub(super) fn build_switch(
        &mut self,
        from: u32,
        operands: Operands<'_>,
        merge: Node,
    ) -> Built<Option<Node>> {
        self.spend(operands.words.len() / 2)?;
        let (selector, mut cases) = self.cases(operands)?;
        for case in &cases {
            self.set_phis(from, self.flow.blocks[case.node].label)?;
        }
        let inst = self.emit.statement(Op::Switch, &[selector]);
        self.begin_construct(inst, merge);
        self.find_fall_throughs(&mut cases)?;
        let mut built = 0;
        for first in cases.iter().filter(|case| !case.is_fallen_into) {
            let chain: Vec<&Case> =
                std::iter::successors(Some(first), |case| Some(&cases[case.next?])).collect();
            let selectors: Vec<Value> =
                chain.iter().flat_map(|case| case.selectors.iter().copied()).collect();
            let block = self.emit.module.add_case(
                inst,
                &selectors,
                chain.iter().any(|case| case.is_default),
            );
            self.inside(block, |reader| reader.build_chain(selector, &chain, merge))?;
            self.emit.origin = operands.origin;
            built += chain.len();
        }
        if built < cases.len() {
            return self.unstructured("the cases of a switch fall into each other in a circle");
        }
        Ok(self.merge())
    }

    /// A selector of 32 bits, and the cases in the order of the file's blocks.
    fn cases(&mut self, mut operands: Operands<'_>) -> Built<(Value, Vec<Case>)> {
        let [given, default] = operands.take()?;
        let given = self.value(given)?;
        let Some((scalar, 1)) = self.emit.ty(given).as_lanes().filter(|(it, _)| it.is_integer())
        else {
            return self.refuse("the selector is not an integer");
        };
        let narrow = if scalar.is_signed() { Scalar::I32 } else { Scalar::U32 };
        let is_wide = scalar.size() == 8;
        // A wide selector becomes the number of its literal.
        let mut selector =
            if is_wide { self.emit.u32(0) } else { self.emit.convert(given, narrow) };
        let mut targets = vec![(self.node(default)?, None)];
        while !operands.words.is_empty() {
            let [low] = operands.take()?;
            let mut literal = self.emit.module.constant(Literal::from_bits(narrow, low.into()));
            if is_wide {
                let bits = u64::from(operands.take::<1>()?[0]) << 32 | u64::from(low);
                let wide = self.emit.module.constant(Literal::from_bits(scalar, bits));
                let is_it = self.emit.binary(BinaryOp::Eq, given, wide);
                literal = self.emit.u32(targets.len() as u32);
                selector = self.emit.select(is_it, literal, selector);
            }
            targets.push((self.node(operands.take::<1>()?[0])?, Some(literal)));
        }
        targets.sort_by_key(|&(node, _)| node);
        let mut cases = Vec::new();
        for same in targets.chunk_by(|a, b| a.0 == b.0) {
            cases.push(Case {
                node: same[0].0,
                selectors: same.iter().filter_map(|&(_, literal)| literal).collect(),
                is_default: same.iter().any(|(_, literal)| literal.is_none()),
                next: None,
                is_fallen_into: false,
            });
        }
        Ok((selector, cases))
    }

    /// Follows each case to its end. Constructs inside it are stepped over, so this stays linear.
    fn find_fall_throughs(&mut self, cases: &mut [Case]) -> Built<()> {
        let by_node: FxHashMap<Node, usize> =
            cases.iter().enumerate().map(|(index, case)| (case.node, index)).collect();
        let mut seen = FxHashSet::default();
        let mut pending = Vec::new();
        for index in 0..cases.len() {
            pending.push(cases[index].node);
            while let Some(node) = pending.pop() {
                if self.flow.blocks[node].role.is_some() {
                    continue;
                }
                match by_node.get(&node) {
                    Some(&next) if next != index => {
                        let is_free = cases[index].next.is_none() && !cases[next].is_fallen_into;
                        if is_free {
                            cases[index].next = Some(next);
                            cases[next].is_fallen_into = true;
                        }
                    }
                    _ if seen.insert(node) => self.add_successors(node, &mut pending)?,
                    _ => {}
                }
            }
        }
        self.spend(seen.len())
    }

    /// Those of a block in the same construct. For a header, that is its merge block.
    fn add_successors(&self, node: Node, found: &mut Vec<Node>) -> Built<()> {
        let block = &self.flow.blocks[node];
        let inst = Instruction::read(self.words, block.merge.unwrap_or(block.terminator))?;
        let labels = match inst.op {
            Spv::SelectionMerge | Spv::LoopMerge | Spv::Branch => inst.args.get(..1),
            Spv::BranchConditional => inst.args.get(1..3),
            _ => None,
        };
        for &label in labels.unwrap_or_default() {
            found.push(self.node(label)?);
        }
        Ok(())
    }

    fn build_chain(&mut self, selector: Value, chain: &[&Case], merge: Node) -> Built<()> {
        let conditions = self.entry_conditions(selector, chain);
        for (pair, condition) in chain.windows(2).zip(conditions) {
            let (inst, [taken, skipped]) = self.emit.control(Op::If, &[condition]);
            self.emit.fill(skipped, |_| {});
            self.begin_construct(inst, pair[1].node);
            self.inside(taken, |reader| reader.follow(pair[0].node, Some(pair[1].node)))?;
            self.end_construct();
        }
        self.follow(chain[chain.len() - 1].node, Some(merge))
    }

    /// For each case but the last, whether the selector chose it or one before it. From the default
    /// on, that is asked the other way round: whether it chose none after it.
    fn entry_conditions(&mut self, selector: Value, chain: &[&Case]) -> Vec<Value> {
        let last = chain.len() - 1;
        let default = chain.iter().position(|case| case.is_default).unwrap_or(last);
        let mut conditions =
            self.running_tests(selector, chain[..default].iter(), BinaryOp::Eq, BinaryOp::BitOr);
        let later = chain[default + 1..].iter().rev();
        let backward = self.running_tests(selector, later, BinaryOp::Ne, BinaryOp::BitAnd);
        conditions.extend(backward.into_iter().rev());
        conditions
    }

    /// For each case, the join of the tests of its selectors and of those of the cases before.
    fn running_tests<'c>(
        &mut self,
        selector: Value,
        cases: impl Iterator<Item = &'c &'c Case>,
        test: BinaryOp,
        join: BinaryOp,
    ) -> Vec<Value> {
        let mut so_far = None;
        let mut results = Vec::new();
        for case in cases {
            for &literal in &case.selectors {
                let holds = self.emit.binary(test, selector, literal);
                so_far = Some(so_far.map_or(holds, |before| self.emit.binary(join, before, holds)));
            }
            results.extend(so_far);
        }
        results
    }
}
