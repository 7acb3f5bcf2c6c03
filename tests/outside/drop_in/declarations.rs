//! What a SPIR-V module declares, read straight from its words and without any code of ours.
//!
//! spirv-val has seen the module, so nothing is checked here.

use std::collections::{BTreeMap, BTreeSet};

use spv::{Decoration, Dim, ExecutionMode, ExecutionModel, ImageFormat, Op, StorageClass};

pub type Id = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Float,
    Sint,
    Uint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number {
    pub kind: Kind,
    pub bytes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ImageType {
    pub texel: Kind,
    pub dim: Dim,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    pub is_storage: bool,
    pub format: ImageFormat,
}

pub enum Type {
    Number(Number),
    Vector(Number, u32),
    Matrix(Id, u32),
    /// The length is `None` for a runtime array.
    Array(Id, Option<u32>),
    Struct(Vec<Id>),
    Image(ImageType),
    Sampler,
    Combined(ImageType),
    Pointer(Id),
    Other,
}

/// Decorations, each with its first operand or else 0.
pub type Marks = BTreeMap<Decoration, u32>;

pub struct Variable {
    pub id: Id,
    pub class: StorageClass,
    pub pointee: Id,
}

pub struct EntryPoint {
    pub name: String,
    pub model: ExecutionModel,
    pub function: Id,
    pub listed: Vec<Id>,
}

#[derive(Default)]
pub struct Declarations {
    pub entry_points: Vec<EntryPoint>,
    pub variables: Vec<Variable>,
    pub capabilities: BTreeSet<u32>,
    /// The first word of each scalar constant, with specialization constants as they are set.
    pub constants: BTreeMap<Id, u32>,
    composites: BTreeMap<Id, Vec<Id>>,
    types: BTreeMap<Id, Type>,
    marks: BTreeMap<(Id, Option<u32>), Marks>,
    modes: BTreeMap<(Id, ExecutionMode), Vec<u32>>,
    /// What each function calls and takes as a pointer, with the member where it takes only one.
    mentions: BTreeMap<Id, Vec<(Id, Option<u32>)>>,
    /// The values that an image or a sampler may be a copy or a part of.
    sources: BTreeMap<Id, Vec<Id>>,
    parameters: BTreeMap<Id, Vec<Id>>,
    calls: Vec<(Id, Vec<Id>)>,
    compared: Vec<Id>,
}

impl Declarations {
    /// `specialized` holds the id and the bits of each specialization constant that is set.
    pub fn read(words: &[u32], specialized: &[(u32, u32)]) -> Self {
        let mut module = Self::default();
        let mut function = None;
        let mut rest = &words[5..];
        while let Some(&first) = rest.first() {
            let (instruction, after) = rest.split_at(first as usize >> 16);
            rest = after;
            match (Op::from_u32(first & 0xffff), function) {
                (Some(Op::Function), _) => function = Some(instruction[2]),
                (Some(op), Some(function)) => module.read_code(function, op, &instruction[1..]),
                (Some(op), None) => module.read_global(op, &instruction[1..], specialized),
                (None, _) => {}
            }
        }
        for (callee, arguments) in &module.calls {
            let parameters = module.parameters.get(callee).into_iter().flatten();
            for (&parameter, &argument) in parameters.zip(arguments) {
                module.sources.entry(parameter).or_default().push(argument);
            }
        }
        module
    }

    fn read_global(&mut self, op: Op, operands: &[u32], specialized: &[(u32, u32)]) {
        match (op, operands) {
            (Op::Capability, &[capability]) => {
                self.capabilities.insert(capability);
            }
            (Op::EntryPoint, &[model, function, ref rest @ ..]) => {
                let bytes = rest.iter().flat_map(|word| word.to_le_bytes());
                let name =
                    String::from_utf8(bytes.take_while(|&byte| byte != 0).collect()).unwrap();
                let listed = rest[name.len() / 4 + 1..].to_vec();
                let model = ExecutionModel::from_u32(model).unwrap();
                self.entry_points.push(EntryPoint { name, model, function, listed });
            }
            (Op::ExecutionMode | Op::ExecutionModeId, &[function, mode, ref rest @ ..]) => {
                if let Some(mode) = ExecutionMode::from_u32(mode) {
                    self.modes.insert((function, mode), rest.to_vec());
                }
            }
            (Op::Decorate, &[id, ref mark @ ..]) => self.mark(id, None, mark),
            (Op::MemberDecorate, &[id, member, ref mark @ ..]) => self.mark(id, Some(member), mark),
            (Op::Variable, &[pointer, id, class, ..]) => {
                if let Type::Pointer(pointee) = *self.ty(pointer) {
                    let class = StorageClass::from_u32(class).unwrap();
                    self.variables.push(Variable { id, class, pointee });
                }
            }
            (Op::ConstantComposite | Op::SpecConstantComposite, &[_, id, ref parts @ ..]) => {
                self.composites.insert(id, parts.to_vec());
            }
            _ => {
                if let Some(ty) = self.read_type(op, operands) {
                    self.types.insert(operands[0], ty);
                } else if let Some(default) = self.read_constant(op, operands) {
                    let id = self.marks(operands[1]).get(&Decoration::SpecId);
                    let given = specialized.iter().find(|(each, _)| Some(each) == id);
                    self.constants.insert(operands[1], given.map_or(default, |&(_, bits)| bits));
                }
            }
        }
    }

    fn mark(&mut self, id: Id, member: Option<u32>, mark: &[u32]) {
        if let Some(decoration) = Decoration::from_u32(mark[0]) {
            let operand = mark.get(1).copied().unwrap_or(0);
            self.marks.entry((id, member)).or_default().insert(decoration, operand);
        }
    }

    fn read_type(&self, op: Op, operands: &[u32]) -> Option<Type> {
        let number = |kind, bits: u32| Type::Number(Number { kind, bytes: bits / 8 });
        Some(match (op, operands) {
            (Op::TypeFloat, &[_, bits, ..]) => number(Kind::Float, bits),
            (Op::TypeInt, &[_, bits, 0]) => number(Kind::Uint, bits),
            (Op::TypeInt, &[_, bits, _]) => number(Kind::Sint, bits),
            (Op::TypeVector, &[_, lane, count]) => Type::Vector(self.number(lane)?, count),
            (Op::TypeMatrix, &[_, column, count]) => Type::Matrix(column, count),
            // A length counts as 1 if it is a formula that `read_constant` does not know.
            (Op::TypeArray, &[_, element, length]) => {
                Type::Array(element, Some(self.constants.get(&length).copied().unwrap_or(1)))
            }
            (Op::TypeRuntimeArray, &[_, element]) => Type::Array(element, None),
            (Op::TypeStruct, [_, members @ ..]) => Type::Struct(members.to_vec()),
            (Op::TypeImage, &[_, texel, dim, _, arrayed, samples, sampled, format, ..]) => {
                Type::Image(ImageType {
                    texel: self.number(texel)?.kind,
                    dim: Dim::from_u32(dim)?,
                    is_arrayed: arrayed == 1,
                    is_multisampled: samples == 1,
                    is_storage: sampled == 2,
                    // A sampled image without a format takes every view that one with it does.
                    format: ImageFormat::from_u32(if sampled == 2 { format } else { 0 })?,
                })
            }
            (Op::TypeSampler, _) => Type::Sampler,
            (Op::TypeSampledImage, &[_, image]) => match *self.ty(image) {
                Type::Image(image) => Type::Combined(image),
                _ => Type::Other,
            },
            (Op::TypePointer, &[_, _, pointee]) => Type::Pointer(pointee),
            _ => return None,
        })
    }

    /// It knows the formulas that lengths and sizes are usually made of.
    fn read_constant(&self, op: Op, operands: &[u32]) -> Option<u32> {
        match (op, operands) {
            (Op::Constant | Op::SpecConstant, &[_, _, bits, ..]) => Some(bits),
            (Op::ConstantTrue | Op::SpecConstantTrue, _) => Some(1),
            (Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull, _) => Some(0),
            (Op::SpecConstantOp, &[_, _, op, left, right]) => {
                let op = Op::from_u32(op)?;
                if op == Op::CompositeExtract {
                    let part = self.composites.get(&left)?.get(right as usize)?;
                    return self.constants.get(part).copied();
                }
                let (left, right) = (*self.constants.get(&left)?, *self.constants.get(&right)?);
                match op {
                    Op::IAdd => Some(left.wrapping_add(right)),
                    Op::ISub => Some(left.wrapping_sub(right)),
                    Op::IMul => Some(left.wrapping_mul(right)),
                    Op::UDiv | Op::SDiv => left.checked_div(right),
                    Op::ShiftLeftLogical => left.checked_shl(right),
                    Op::ShiftRightLogical | Op::ShiftRightArithmetic => left.checked_shr(right),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn read_code(&mut self, function: Id, op: Op, operands: &[u32]) {
        let mut member = None;
        let mentioned = match op {
            Op::AccessChain | Op::InBoundsAccessChain => {
                member = operands.get(3).and_then(|index| self.constants.get(index).copied());
                &operands[2..3]
            }
            Op::Load | Op::CopyObject | Op::ImageTexelPointer | Op::ArrayLength => &operands[2..3],
            Op::Store | Op::AtomicStore => &operands[..1],
            Op::CopyMemory => &operands[..2],
            Op::FunctionCall => &operands[2..],
            Op::ExtInst => &operands[4..],
            _ if (Op::AtomicLoad..=Op::AtomicXor).contains(&op) => &operands[2..3],
            _ => &[],
        };
        self.mentions.entry(function).or_default().extend(mentioned.iter().map(|&id| (id, member)));
        match op {
            Op::Load | Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain | Op::Image => {
                self.sources.insert(operands[1], vec![operands[2]]);
            }
            Op::SampledImage => {
                self.sources.insert(operands[1], operands[2..].to_vec());
            }
            Op::FunctionParameter => self.parameters.entry(function).or_default().push(operands[1]),
            Op::FunctionCall => self.calls.push((operands[2], operands[3..].to_vec())),
            Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleDrefExplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageSampleProjDrefExplicitLod
            | Op::ImageDrefGather => self.compared.push(operands[2]),
            _ => {}
        }
    }

    pub fn ty(&self, id: Id) -> &Type {
        self.types.get(&id).unwrap_or(&Type::Other)
    }

    fn number(&self, id: Id) -> Option<Number> {
        match *self.ty(id) {
            Type::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn marks(&self, id: Id) -> &Marks {
        self.marks.get(&(id, None)).unwrap_or(const { &Marks::new() })
    }

    pub fn member_marks(&self, id: Id, member: u32) -> &Marks {
        self.marks.get(&(id, Some(member))).unwrap_or(const { &Marks::new() })
    }

    pub fn has_mode(&self, entry: &EntryPoint, mode: ExecutionMode) -> bool {
        self.modes.contains_key(&(entry.function, mode))
    }

    /// `None` for another stage, or where the size is a formula that is not known here.
    pub fn workgroup_size(&self, entry: &EntryPoint) -> Option<Vec<u32>> {
        let is_size = |id: Id| {
            self.marks(id).get(&Decoration::BuiltIn) == Some(&(spv::BuiltIn::WorkgroupSize as u32))
        };
        let mode = |mode| self.modes.get(&(entry.function, mode));
        let constant = self.composites.iter().find(|(id, _)| is_size(**id)).map(|(_, parts)| parts);
        match constant.or(mode(ExecutionMode::LocalSizeId)) {
            _ if entry.model != ExecutionModel::GLCompute => None,
            Some(ids) => ids.iter().map(|id| self.constants.get(id).copied()).collect(),
            None => mode(ExecutionMode::LocalSize).cloned(),
        }
    }

    /// All that an entry point and its callees mention, with the member where they take only one.
    pub fn mentioned_by(&self, entry: &EntryPoint) -> BTreeSet<(Id, Option<u32>)> {
        let mut found = BTreeSet::new();
        let mut pending = vec![entry.function];
        while let Some(function) = pending.pop() {
            for &mention in self.mentions.get(&function).into_iter().flatten() {
                if found.insert(mention) {
                    pending.push(mention.0);
                }
            }
        }
        found
    }

    /// The images and samplers that take part in a depth comparison.
    pub fn compared(&self) -> BTreeSet<Id> {
        let mut found = BTreeSet::new();
        let mut pending = self.compared.clone();
        while let Some(id) = pending.pop() {
            if found.insert(id) {
                pending.extend(self.sources.get(&id).into_iter().flatten());
            }
        }
        found
    }
}
