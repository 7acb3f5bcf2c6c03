//! What both the WGSL writer and the export to naga ask of a module. Any release may change it.

use shaderpass::prelude::*;

/// The first instruction that is `precise` and may give floats. On integers that means nothing.
pub fn first_precise_float(module: &Module) -> Option<Inst> {
    let matters = |module: &Module, inst| {
        module.result(inst).is_some_and(|result| {
            module.ty(result).scalar().is_none_or(Scalar::is_float) && module.is_precise(result)
        })
    };
    module.find_where(matters).first().copied()
}

/// Which types a vertex entry point returns.
pub fn vertex_results(module: &Module) -> Table<Type, bool> {
    let mut is_returned = Table::new();
    for entry in module.entry_points() {
        if let (Some(Stage::Vertex), Some(ty)) = (module.stage(entry), module.result_type(entry)) {
            is_returned[ty] = true;
        }
    }
    is_returned
}
