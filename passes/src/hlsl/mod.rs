//! Passes that bring a module within what HLSL can say.

pub mod promote_initializers;
