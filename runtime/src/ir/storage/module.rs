//! The module, and how it stores things.
//!
//! Arenas only grow and hold `Copy` data. A removed thing stays where it is, marked, so that its id
//! is recognised later. Instructions form a doubly linked list in each block, and the uses of a
//! value form one through the operand slots.

use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::constant::Constants;
use super::function_id::Mark;
use super::ids::{Arena, Run, Slot, Symbol};
use super::origin::History;
use super::revision::Clock;
use super::symbols::Symbols;
use crate::analysis::Cache;
use crate::ir::types::interning::Types;
use crate::ir::{
    Attributes, Block, DiagnosticFilter, EarlyDepthTest, Function, Inst, Io, Op, Origin, Revision,
    Source, Stage, Type, Value,
};
use crate::link::Imports;
use crate::pass::Journal;

/// A shader: types, constants, a root block of variables and overrides, and functions.
///
/// A module displays as its text form, and parses from it. In the alternate form, `{:#}`, an edit
/// does not renumber the values that have no name, which keeps diffs small.
///
/// ```
/// # use shaderpass_runtime::prelude::*;
/// let mut module = Module::new();
/// let twice = module.add_function("twice", Some(Type::F32));
/// let x = module.add_param(twice, "x", Type::F32);
/// let b = module.at_start(twice);
/// b.return_value(b.mul(x, 2));
/// module.validate()?;
/// assert!(module.to_string().contains("mul %x, 2.0f"));
/// # Ok::<(), shaderpass_runtime::Diagnostic>(())
/// ```
///
/// Ids belong to the module that made them, and to its clones. In any other they name something
/// else, or nothing. [`import`](Self::import) is the way from one module to another.
#[derive(Clone)]
pub struct Module {
    pub(crate) types: Types,
    pub(crate) constants: Constants,
    pub(crate) symbols: Symbols,
    pub(crate) values: Arena<Value, ValueData>,
    pub(crate) insts: Arena<Inst, InstData>,
    pub(crate) histories: Arena<Inst, History>,
    pub(crate) blocks: Arena<Block, BlockData>,
    pub(crate) functions: Arena<Function, FunctionData>,
    /// Invariant: `operands` and `slots` have the same length, and go together.
    pub(crate) operands: Vec<Value>,
    pub(crate) slots: Arena<Slot, SlotData>,
    /// Parameters, case selectors and the elements of constants.
    pub(crate) value_lists: Vec<Value>,
    /// Each call ever made, and the position of the one before it to the same function.
    pub(crate) call_sites: Vec<(Inst, Option<u32>)>,
    /// One op of each kind that was ever made.
    pub(crate) kinds: [Option<Op>; Op::KINDS],
    /// The values that an array length or a workgroup size names. Those are in no use list.
    pub(crate) pinned: FxHashSet<Value>,
    pub(crate) attributes: FxHashMap<Value, Attributes>,
    pub(crate) filters: FxHashMap<Option<Function>, Vec<DiagnosticFilter>>,
    pub(crate) extensions: Vec<String>,
    pub(crate) source: Option<Arc<Source>>,
    pub(crate) imports: Imports,
    pub(crate) mark: Mark,
    pub(crate) revision: Clock,
    pub(crate) cache: Cache,
    pub(crate) journal: Journal,
}

#[derive(Clone, Copy)]
pub(crate) enum Def {
    Result(Inst),
    Param(Function),
    /// Its position among the interned constants.
    Constant(u32),
    Named(Value),
}

#[derive(Clone, Copy)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub def: Def,
    pub name: Option<Symbol>,
    /// The newest use.
    pub first_use: Option<Slot>,
    pub use_count: u32,
}

impl ValueData {
    #[inline]
    pub fn new(ty: Type, def: Def) -> Self {
        Self { ty, def, name: None, first_use: None, use_count: 0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct SlotData {
    pub user: Inst,
    pub prev: Option<Slot>,
    pub next: Option<Slot>,
}

#[derive(Clone, Copy)]
pub(crate) struct InstData {
    pub op: Op,
    pub operands: Run,
    pub result: Option<Value>,
    pub block: Block,
    /// A removed instruction keeps its last neighbours, so that a builder beside it finds its way.
    pub prev: Option<Inst>,
    pub next: Option<Inst>,
    pub first_block: Option<Block>,
    pub removed: bool,
    /// Whether it was ever moved, or given another operand.
    pub is_edited: bool,
}

impl InstData {
    #[inline]
    pub fn new(op: Op, block: Block) -> Self {
        Self {
            op,
            operands: Run::default(),
            result: None,
            block,
            prev: None,
            next: None,
            first_block: None,
            removed: false,
            is_edited: false,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct BlockData {
    pub first: Option<Inst>,
    pub last: Option<Inst>,
    pub function: Option<Function>,
    pub owner: Option<Inst>,
    /// The owner's next block.
    pub sibling: Option<Block>,
    /// In the owner's first block: the owner's last block.
    pub last_sibling: Option<Block>,
    pub selectors: Run,
    pub is_default: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct FunctionData {
    pub name: Symbol,
    pub params: Run,
    pub result: Option<Type>,
    pub result_io: Io,
    pub body: Block,
    pub stage: Option<Stage>,
    pub workgroup_size: Option<[Value; 3]>,
    pub early_depth_test: Option<EarlyDepthTest>,
    pub last_call: Option<u32>,
    pub removed: bool,
    pub origin: Origin,
}

impl FunctionData {
    pub fn new(name: Symbol, body: Block, origin: Origin) -> Self {
        Self {
            name,
            params: Run::default(),
            result: None,
            result_io: Io::NONE,
            body,
            stage: None,
            workgroup_size: None,
            early_depth_test: None,
            last_call: None,
            removed: false,
            origin,
        }
    }
}

/// How many instructions a new module has room for. Growing costs a small shader more than the rest
/// of its storage does.
const ROOM: usize = 160;

impl Module {
    /// An empty module.
    pub fn new() -> Self {
        Self::with_room(0)
    }

    /// An empty module with room for about this many instructions.
    #[doc(hidden)]
    pub fn with_room(instructions: usize) -> Self {
        let room = instructions.max(ROOM);
        let mut blocks = Arena::new(BlockData::default(), ROOM / 8);
        let root = Block::at(blocks.push(BlockData::default()));
        Self {
            types: Types::new(),
            constants: Constants::new(),
            symbols: Symbols::new(),
            values: Arena::new(ValueData::new(Type::INVALID, Def::Constant(0)), room),
            insts: Arena::new(InstData::new(Op::Unreachable, root), room),
            histories: Arena::new(History::new(Origin::Unknown), room),
            blocks,
            functions: Arena::new(FunctionData::new(Symbol::at(0), root, Origin::Unknown), 8),
            operands: Vec::with_capacity(2 * room),
            slots: Arena::new(SlotData { user: Inst::at(0), prev: None, next: None }, 2 * room),
            value_lists: Vec::with_capacity(ROOM / 2),
            call_sites: Vec::new(),
            kinds: [None; Op::KINDS],
            pinned: FxHashSet::default(),
            attributes: FxHashMap::with_capacity_and_hasher(14, FxBuildHasher),
            filters: FxHashMap::default(),
            extensions: Vec::new(),
            source: None,
            imports: Imports::default(),
            mark: Mark::new(),
            revision: Clock::new(),
            cache: Cache::default(),
            journal: Journal::default(),
        }
    }

    /// Makes room for about this many more instructions, which saves a reader some copying.
    pub fn reserve(&mut self, instructions: usize) {
        self.insts.reserve(instructions);
        self.histories.reserve(instructions);
        self.values.reserve(instructions);
        self.operands.reserve(instructions.saturating_mul(2));
        self.slots.reserve(instructions.saturating_mul(2));
    }

    /// The block of module-scope variables, overrides and the expressions that they use.
    #[inline]
    pub fn root(&self) -> Block {
        Block::at(0)
    }

    /// Changes with every edit. Interning a type or a constant is no edit.
    pub fn revision(&self) -> Revision {
        self.revision.now
    }

    /// The shader that the module was read from.
    pub fn source(&self) -> Option<&Source> {
        self.source.as_deref()
    }

    /// Sets the shader that [`Origin::Shader`] points into.
    pub fn set_source(&mut self, source: Source) {
        self.source = Some(Arc::new(source));
    }

    /// The WGSL extensions that the author enabled and that a writer cannot work out by itself.
    pub fn extensions(&self) -> &[String] {
        &self.extensions
    }

    /// Adds to [`extensions`](Self::extensions).
    pub fn enable_extension(&mut self, name: &str) {
        if !self.extensions.iter().any(|enabled| enabled == name) {
            self.revision.touch();
            self.extensions.push(name.to_owned());
        }
    }

    /// The diagnostic filters of a function, or with `None`, of the module.
    pub fn diagnostic_filters(&self, scope: Option<Function>) -> &[DiagnosticFilter] {
        self.filters.get(&scope).map_or(&[], Vec::as_slice)
    }

    /// Adds a diagnostic filter, in place of any for the same rule and scope.
    pub fn add_diagnostic_filter(&mut self, scope: Option<Function>, filter: DiagnosticFilter) {
        let filters = self.filters.entry(scope).or_default();
        if !filters.contains(&filter) {
            self.revision.touch();
            filters.retain(|old| old.rule != filter.rule);
            filters.push(filter);
        }
    }
}

impl Default for Module {
    fn default() -> Self {
        Self::new()
    }
}
