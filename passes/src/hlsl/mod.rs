//! Passes that bring a module within what HLSL can say.

pub mod address_buffers_by_byte;
mod byte_place;
pub mod expand_hlsl_builtins;
pub mod flatten_uniform_buffers;
pub mod lift_continues;
pub mod promote_initializers;
pub mod wrap_signed_arithmetic;
