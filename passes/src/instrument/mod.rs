//! Passes that have a shader write what it does to a buffer, and the decoders of those buffers.

pub mod check_nan;
pub mod count_coverage;
pub mod printf_to_buffer;
mod stages;

use shaderpass::Diagnostic;
use shaderpass::prelude::*;

/// Declares a storage buffer at the lowest free binding of a group, and tells of it in a remark.
fn add_buffer(
    module: &mut Module,
    name: &str,
    group: u32,
    ty: Type,
) -> PassResult<(Value, Binding)> {
    let var = module.add_resource(name, group, ty);
    let at = module.attributes(var).binding.ok_or("a new resource has no binding")?;
    let size = module.size_of(ty);
    module.remark(
        shaderpass::pass::Subject::Module,
        format!("at {at}, bind a zeroed storage buffer of at least {size} bytes"),
    );
    Ok((var, at))
}

/// The words of a buffer that was read back.
fn words_of(bytes: &[u8], least: usize) -> Result<Vec<u32>, Diagnostic> {
    if bytes.len() / 4 < least {
        let (has, needs) = (bytes.len(), least.saturating_mul(4));
        return Err(Diagnostic::new(format!("the buffer has {has} bytes, and needs {needs}")));
    }
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

fn foreign_buffer() -> Diagnostic {
    Diagnostic::new("the buffer was not zeroed first, or belongs to another shader")
}
