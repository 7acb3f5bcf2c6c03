//! Removing a store that a later one in its block replaces before anything can read it.

use rustc_hash::FxHashMap;
use shaderpass::prelude::*;

use super::memory::{Cell, Path, is_own};

/// How many later stores to one variable are remembered.
const WINDOW: usize = 16;

pub fn remove_overwritten_stores(module: &mut Module) {
    let owners = module.find_where(|module, inst| module.op(inst).is_control()).into_iter();
    let bodies = module.functions().into_iter().map(|function| module.body(function));
    for block in owners.flat_map(|inst| module.blocks(inst)).chain(bodies).collect::<Vec<_>>() {
        let mut later = FxHashMap::<Value, Vec<Path>>::default();
        for inst in module.insts(block).into_iter().rev() {
            let op = module.op(inst);
            let pointer = module.operands(inst).first().filter(|&&it| is_own(module, it));
            match (op, pointer.map(|&it| Cell::of(module, it))) {
                (Op::Store, Some(Some(cell))) => {
                    let paths = later.entry(cell.var).or_default();
                    if paths.iter().any(|path| cell.path.starts_with(path)) {
                        module.remove(inst);
                    } else if cell.is_exact && paths.len() < WINDOW {
                        paths.push(cell.path);
                    }
                }
                (Op::Load, Some(Some(cell))) => {
                    let overlaps =
                        |path: &Path| path.starts_with(&cell.path) || cell.path.starts_with(path);
                    later.entry(cell.var).or_default().retain(|path| !overlaps(path));
                }
                // A parameter may point to any private variable.
                (Op::Load, Some(None)) | (Op::Call(_), _) => later = FxHashMap::default(),
                _ if op.is_control() => later = FxHashMap::default(),
                _ => {}
            }
        }
    }
}
