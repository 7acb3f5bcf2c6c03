use std::fmt;

use shaderpass::Diagnostic;
use shaderpass::prelude::*;

use super::stages::sites_outside_vertex_stages;
use super::{add_buffer, foreign_buffer, words_of};

/// The operations that [`CheckNan`] watches, and the key to its buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NanSites {
    /// Where the buffer is bound. There is none if nothing is watched.
    pub binding: Option<Binding>,
    /// By their numbers.
    pub sites: Vec<NanSite>,
}

/// An operation on floats. It displays with its place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct NanSite {
    /// Its name in the IR, such as `div`.
    pub operation: String,
    /// The function that it is in.
    pub function: String,
    /// Its place, which SPIR-V has only with debug information.
    pub place: Option<Place>,
}

impl NanSites {
    /// The operation that first gave NaN or infinity, from the bytes of the buffer after a run.
    pub fn decode(&self, bytes: &[u8]) -> Result<Option<&NanSite>, Diagnostic> {
        match words_of(bytes, 2)?[..2] {
            [0, _] => Ok(None),
            [_, number] => self.sites.get(number as usize).map(Some).ok_or_else(foreign_buffer),
            _ => Err(foreign_buffer()),
        }
    }
}

impl fmt::Display for NanSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the `{}` in `{}`", self.operation, self.function)?;
        self.place.as_ref().map_or(Ok(()), |place| write!(f, " at {place}"))
    }
}

/// Records where the first NaN or infinity arose, and returns the key to that record.
///
/// It watches the result of each operator, builtin function and conversion. The buffer has two `u32`:
/// the line, which stays 0 if all is well, and the number of the operation.
#[pass(changes_behavior)]
pub fn check_nan(
    module: &mut Module,
    /// The group whose lowest free binding the buffer gets.
    #[option(default = 3)]
    group: u32,
) -> PassResult<NanSites> {
    let (insts, mut sites) = (sites_outside_vertex_stages(module, computes_floats), Vec::new());
    if insts.is_empty() {
        return Ok(NanSites { binding: None, sites });
    }
    let members = [("line", module.atomic_type(Scalar::U32)), ("site", Type::U32)];
    let record = module.add_struct("FirstNan", members.map(|(name, ty)| Member::new(name, ty)));
    let (buffer, binding) = add_buffer(module, "first_nan", group, record)?;
    let report = add_reporter(module, buffer);
    module.rewrite_each(insts, |b, inst: Inst| {
        let place = b.place(inst);
        let numbers = [place.as_ref().map_or(u32::MAX, |it| it.line), sites.len() as u32];
        b.if_then(is_bad(b, b.result(inst)?), || _ = b.call(report, numbers));
        let function = b.function_name(b.function()?);
        sites.push(NanSite { operation: b.op(inst).name().into(), function, place });
        None
    });
    Ok(NanSites { binding: Some(binding), sites })
}

fn computes_floats(module: &Module, inst: Inst) -> bool {
    matches!(module.op(inst), Op::Binary(_) | Op::Builtin(_) | Op::Convert)
        && module.result(inst).and_then(|it| module.ty(it).scalar()).is_some_and(Scalar::is_float)
}

/// It looks at bits, since a driver may assume that no comparison meets a NaN.
fn is_bad(b: &Builder<'_>, value: Value) -> Value {
    const EXPONENT: u32 = 0x7f80_0000;
    let ty = b.ty(value);
    if let Some((_, columns, _)) = ty.as_matrix() {
        let each = (0..columns).map(|column| is_bad(b, b.access(value, [column])));
        return b.any(b.construct(Type::vector(Scalar::Bool, columns), each));
    }
    let lanes = if ty.scalar() == Some(Scalar::F64) {
        b.or(b.is_nan(value), b.is_inf(value))
    } else {
        let is_single = ty.scalar() == Some(Scalar::F32);
        let single = if is_single { value } else { b.convert(value, Scalar::F32) };
        let bits = b.bitcast(single, ty.with_scalar(Scalar::U32));
        b.eq(b.and(bits, EXPONENT), EXPONENT)
    };
    if ty.is_vector() { b.any(lanes) } else { lanes }
}

/// Only the first invocation to set the line writes its site. An exchange may fail for no reason.
fn add_reporter(module: &mut Module, buffer: Value) -> Function {
    let function = module.add_function("report_nan", None);
    let [line, site] = ["line", "site"].map(|name| module.add_param(function, name, Type::U32));
    let b = module.at_start(function);
    let attempt = || {
        let outcome = b.atomic_compare_exchange_weak(b.access(buffer, [0_u32]), 0, line);
        let has_won = b.access(outcome, [1_u32]);
        b.if_then(has_won, || b.store(b.access(buffer, [1_u32]), site));
        b.if_then(b.or(has_won, b.ne(b.access(outcome, [0_u32]), 0)), || b.break_());
    };
    b.loop_(attempt, || {});
    b.return_void();
    function
}
