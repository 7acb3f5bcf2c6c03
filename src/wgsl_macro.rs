//! `wgsl!`.

pub use std::sync::LazyLock;

pub use shaderpass_wgsl_macro::checked_wgsl;

use crate::Module;

/// Reads the name and the text that [`checked_wgsl`] gave.
pub fn read((file, text): (&str, &str)) -> Module {
    crate::wgsl::read_named(file, text).expect("the same reader took this text at compile time")
}

/// Takes WGSL as tokens, and gives a `&'static Module` to [import](Module::import) from.
///
/// A mistake in the WGSL is a compile error on its token. The module is built the first time that
/// the expression runs, and its places are those of the Rust file.
///
/// ```
/// use shaderpass::prelude::*;
///
/// let library = wgsl! {
///     const WEIGHTS = vec3f(0.2126, 0.7152, 0.0722);
///     fn luminance(color: vec3f) -> f32 { return dot(color, WEIGHTS); }
/// };
/// let mut module = Module::new();
/// module.import(library, "luminance")?;
/// assert!(shaderpass::wgsl::write(&module)?.contains("return dot(color, WEIGHTS);"));
/// # Ok::<(), shaderpass::Diagnostic>(())
/// ```
///
/// Rust must be able to split the text into tokens, so write a hexadecimal float without a point:
/// `0x18p-4`, and not `0x1.8p0`.
// It has another name here so that the prelude can have the macro without the module `wgsl`.
#[doc(hidden)]
#[macro_export]
macro_rules! __shaderpass_wgsl {
    ($($wgsl:tt)*) => {{
        static MODULE: $crate::__wgsl_macro::LazyLock<$crate::Module> =
            $crate::__wgsl_macro::LazyLock::new(|| {
                $crate::__wgsl_macro::read($crate::__wgsl_macro::checked_wgsl!($($wgsl)*))
            });
        &*MODULE
    }};
}
