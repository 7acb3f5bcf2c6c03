//! Building composites, and taking them apart.

use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;
use spv::Op as Spv;

use super::Reader;
use super::words::Operands;
use crate::vulkan::Built;

/// A composite with up to this many parts is rebuilt from them. A larger one goes through memory.
const FEW_PARTS: u32 = 8;

/// The lane of a shuffle that may be anything.
const UNDEFINED_LANE: u32 = u32::MAX;

impl Reader<'_> {
    /// Gives `None` for an instruction of another kind.
    #[inline]
    pub(super) fn composite_operation(
        &mut self,
        ty: Type,
        mut operands: Operands<'_>,
    ) -> Built<Option<Value>> {
        Ok(Some(match operands.op {
            Spv::CompositeConstruct => self.construct(ty, operands)?,
            Spv::CompositeConstructReplicateEXT => self.replicate(ty, operands)?,
            Spv::CompositeExtract => self.composite_part(operands)?,
            Spv::CompositeInsert => {
                let [part, whole] = operands.take()?;
                let (part, whole) = (self.value(part)?, self.value(whole)?);
                self.check_path(whole, operands.words)?;
                self.insert(whole, operands.words, part)
            }
            Spv::VectorShuffle => self.shuffle(ty, operands)?,
            Spv::VectorExtractDynamic => {
                let [vector, index] = self.values(operands)?;
                self.emit.access(vector, index)
            }
            Spv::VectorInsertDynamic => {
                let [vector, part, index] = self.values(operands)?;
                self.insert_in_memory(vector, &[index], part)
            }
            Spv::CopyLogical => {
                let [value] = self.values(operands)?;
                let mut parts = 0;
                let copy = self.emit.copy_as(value, ty, &mut parts)?;
                self.spend(parts as usize)?;
                copy
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn composite_part(&mut self, mut operands: Operands<'_>) -> Built<Value> {
        let [whole] = operands.take()?;
        let mut value = self.value(whole)?;
        let lanes = self.emit.ty(value).as_lanes().map_or(1, |(_, lanes)| lanes);
        if !matches!(*operands.words, [lane] if lane < lanes && lanes > 1) {
            self.check_path(value, operands.words)?;
        }
        for &index in operands.words {
            value = self.extract(value, index);
        }
        Ok(value)
    }

    pub(super) fn construct(&mut self, ty: Type, operands: Operands<'_>) -> Built<Value> {
        let parts = self.value_list(operands.words)?;
        let module = &mut self.emit.module;
        let count = module.element_count(ty).unwrap_or(0) as usize;
        let is_padding =
            || module.members(ty).first().is_some_and(|only| count == 1 && only.ty == Type::U32);
        match parts[..] {
            [] if is_padding() => Ok(module.zero(ty)),
            // The IR would take it for every element.
            [only] if count > 1 && module.ty(only) != ty => {
                self.refuse("the composite has too few parts")
            }
            _ => Ok(self.emit.construct(ty, &parts)),
        }
    }

    pub(super) fn replicate(&mut self, ty: Type, operands: Operands<'_>) -> Built<Value> {
        let [part] = self.values(operands)?;
        if let Some(constant) = self.emit.module.composite(ty, &[part]) {
            return Ok(constant);
        }
        let count = self.emit.module.element_count(ty).unwrap_or(0) as usize;
        self.spend(count)?;
        Ok(self.emit.construct(ty, &vec![part; count]))
    }

    fn check_path(&self, whole: Value, path: &[u32]) -> Built<()> {
        let module = &self.emit.module;
        let mut ty = module.ty(whole);
        for &index in path {
            match module.element_type(ty, index) {
                Some(part) if module.element_count(ty).is_some_and(|count| index < count) => {
                    ty = part
                }
                _ => {
                    return self
                        .refuse(format!("a `{}` has no part {index}", module.type_name(ty)));
                }
            }
        }
        Ok(())
    }

    /// Optimizers leave long chains of inserts and extracts, which this keeps from multiplying.
    pub(super) fn extract(&mut self, whole: Value, index: u32) -> Value {
        let module = &self.emit.module;
        if let Some(def) = module.def(whole)
            && module.op(def) == Op::Construct
            && module.element_count(module.ty(whole)) == Some(module.operands(def).len() as u32)
            && let Some(&part) = module.operands(def).get(index as usize)
        {
            return part;
        }
        self.emit.part(whole, index)
    }

    fn insert(&mut self, whole: Value, path: &[u32], part: Value) -> Value {
        let Some((&first, rest)) = path.split_first() else { return part };
        let ty = self.emit.ty(whole);
        let count = self.emit.module.element_count(ty).unwrap_or(0);
        if count > FEW_PARTS || path.len() > 4 {
            let path: SmallVec<[Value; 4]> =
                path.iter().map(|&index| self.emit.u32(index)).collect();
            return self.insert_in_memory(whole, &path, part);
        }
        let mut parts = SmallVec::<[Value; 8]>::new();
        for index in 0..count {
            if index == first && rest.is_empty() {
                parts.push(part);
                continue;
            }
            let old = self.extract(whole, index);
            parts.push(if index == first { self.insert(old, rest, part) } else { old });
        }
        self.emit.construct(ty, &parts)
    }

    fn insert_in_memory(&mut self, whole: Value, path: &[Value], part: Value) -> Value {
        let copy = self.emit.var("", self.emit.ty(whole), Some(whole));
        let place = self.emit.access_all(copy, path);
        self.emit.store(place, part);
        self.emit.load(copy)
    }

    pub(super) fn shuffle(&mut self, ty: Type, mut operands: Operands<'_>) -> Built<Value> {
        let [first, second] = operands.take()?;
        let vectors = [self.value(first)?, self.value(second)?];
        let [left, right] =
            vectors.map(|it| self.emit.ty(it).as_lanes().map_or(0, |(_, lanes)| lanes));
        if !(2..=4).contains(&operands.words.len()) || left < 2 || right < 2 {
            return self.refuse("a shuffle takes 2 to 4 lanes of two vectors");
        }
        let (mut sources, mut lanes, count) = ([vectors[0]; 4], [0; 4], operands.words.len());
        for (index, &lane) in operands.words.iter().enumerate() {
            (sources[index], lanes[index]) = match lane {
                UNDEFINED_LANE => (sources[index.saturating_sub(1)], 0),
                _ if lane < left => (vectors[0], lane as u8),
                _ if lane - left < right => (vectors[1], (lane - left) as u8),
                _ => return self.refuse(format!("the vectors have no lane {lane}")),
            };
        }
        if sources[1..count].iter().all(|&source| source == sources[0]) {
            return Ok(self.emit.swizzle(sources[0], &lanes[..count]));
        }
        let (mut parts, mut done) = (SmallVec::<[Value; 4]>::new(), 0);
        for run in sources[..count].chunk_by(|a, b| a == b) {
            parts.push(self.emit.swizzle(run[0], &lanes[done..done + run.len()]));
            done += run.len();
        }
        Ok(self.emit.construct(ty, &parts))
    }
}
