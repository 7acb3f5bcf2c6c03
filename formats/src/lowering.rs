//! The part of a lowering that is the same for SPIR-V, HLSL, GLSL and MSL.

use shaderpass_runtime::pipeline::Validation;

/// Declares the `WriteOptions` of a writer: the options that all such writers have, and these
/// fields of its own, which start at their `Default`.
macro_rules! write_options {
    ($($(#[$doc:meta])* pub $field:ident: $ty:ty,)*) => {
        /// Options for `write_with`.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct WriteOptions {
            /// The one entry point to write. By default, all are.
            pub entry: Option<String>,
            /// The value of each override, by its name or its `@id`. The others take their defaults.
            pub overrides: std::collections::BTreeMap<String, f64>,
            /// Whether indices and loaded texels are kept in range. On by default.
            pub clamp_indices: bool,
            /// Whether workgroup memory is zeroed. On by default.
            pub zero_workgroup_memory: bool,
            /// Whether every loop is made to end. On by default.
            pub bound_loops: bool,
            $($(#[$doc])* pub $field: $ty,)*
            /// When the lowering validates. It counts as one pass, so only `All` validates after
            /// each step.
            pub validation: shaderpass_runtime::pipeline::Validation,
        }

        impl Default for WriteOptions {
            fn default() -> Self {
                Self {
                    entry: None,
                    overrides: Default::default(),
                    clamp_indices: true,
                    zero_workgroup_memory: true,
                    bound_loops: true,
                    $($field: Default::default(),)*
                    validation: Default::default(),
                }
            }
        }

        impl WriteOptions {
            /// The steps that the shared options ask for. They come early, so that the loops and
            /// indices of later passes pay for no checks. `substitution` is given the overrides.
            fn shared_steps(
                &self,
                substitution: shaderpass_passes::SubstituteOverrides,
            ) -> shaderpass_runtime::pipeline::PipelineBuilder {
                use shaderpass_passes::*;

                let mut selection = SelectEntryPoint::new();
                if let Some(name) = &self.entry {
                    selection = selection.name(name);
                }
                let mut steps = shaderpass_runtime::Pipeline::builder()
                    .pass(selection)
                    .pass(substitution.values(self.overrides.clone()));
                if self.clamp_indices {
                    steps = steps.pass(ClampIndices::new());
                }
                steps = steps.pass(DefineArithmetic::new());
                if self.bound_loops {
                    steps = steps.pass(BoundLoops::new());
                }
                if self.zero_workgroup_memory {
                    steps = steps.pass(ZeroWorkgroupMemory::new());
                }
                steps
            }
        }
    };
}

pub(crate) use write_options;

/// A lowering counts as one pass.
pub fn as_one_pass(validation: Validation) -> Validation {
    if validation == Validation::Each { Validation::Ends } else { validation }
}
