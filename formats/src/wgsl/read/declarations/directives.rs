//! `enable`, `requires` and `diagnostic`.

use rustc_hash::FxHashMap;
use shaderpass_runtime::__private::did_you_mean;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{DiagnosticFilter, Severity};

use crate::wgsl::SUBGROUPS;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::statements::RULES;
use crate::wgsl::read::text::{Kind, Span, Token};

/// The extensions that a shader must enable before it uses them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extension {
    F16,
    ClipDistances,
    DualSourceBlending,
    PrimitiveIndex,
    Subgroups,
}

/// In the order of [`Extension`], and then those that browsers know but whose contents are left out.
const OF_BROWSERS: [&str; 7] = [
    "f16",
    "clip_distances",
    "dual_source_blending",
    "primitive_index",
    SUBGROUPS,
    "subgroup_size_control",
    "atomic_vec2u_min_max",
];

const OF_WGPU: [&str; 12] = [
    "draw_index",
    "wgpu_binding_array",
    "wgpu_cooperative_matrix",
    "wgpu_debug_printf",
    "wgpu_f64",
    "wgpu_int16",
    "wgpu_mesh_shader",
    "wgpu_per_vertex",
    "wgpu_ray_query",
    "wgpu_ray_query_vertex_return",
    "wgpu_ray_tracing_invocation_reorder",
    "wgpu_ray_tracing_pipeline",
];

/// `requires` only documents a need, so it has no effect.
const LANGUAGE_FEATURES: [&str; 16] = [
    "buffer_view",
    "fragment_depth",
    "immediate_address_space",
    "linear_indexing",
    "packed_4x8_integer_dot_product",
    "pointer_composite_access",
    "readonly_and_readwrite_storage_textures",
    "sized_binding_array",
    "subgroup_id",
    "subgroup_uniformity",
    "swizzle_assignment",
    "texel_buffers",
    "texture_and_sampler_let",
    "texture_formats_tier1",
    "uniform_buffer_standard_layout",
    "unrestricted_pointer_parameters",
];

/// Which are enabled.
#[derive(Default)]
pub struct Extensions([bool; OF_BROWSERS.len()]);

/// The diagnostic filters of one place.
#[derive(Default)]
pub struct Filters {
    pub in_order: Vec<DiagnosticFilter>,
    by_rule: FxHashMap<String, Severity>,
}

impl Reader<'_> {
    pub(super) fn directives(&mut self) -> Read<()> {
        let mut filters = Filters::default();
        while let keyword @ (Kind::Enable | Kind::Requires | Kind::Diagnostic) = self.peek() {
            self.at += 1;
            if keyword == Kind::Diagnostic {
                self.diagnostic_filter(&mut filters)?;
                self.expect(Kind::Semicolon)?;
                continue;
            }
            loop {
                if keyword == Kind::Enable { self.enable() } else { self.requires() }?;
                if !self.list_continues(Kind::Semicolon)? {
                    break;
                }
            }
        }
        self.module.set_diagnostic_filters(None, filters.in_order);
        Ok(())
    }

    fn enable(&mut self) -> Read<()> {
        let name = self.word("the name of an extension")?;
        let word = self.spelling(name);
        if let Some(index) = OF_BROWSERS.iter().position(|&known| known == word) {
            self.extensions.0[index] = true;
        } else if OF_WGPU.contains(&word) {
            self.needs_wgpu(name.span(), format_args!("`{word}`"));
        } else {
            return Err(self.unknown_word(
                name,
                "extension",
                OF_BROWSERS.into_iter().chain(OF_WGPU),
            ));
        }
        if word == SUBGROUPS {
            self.module.enable_extension(word);
        }
        Ok(())
    }

    fn requires(&mut self) -> Read<()> {
        let name = self.word("the name of a language feature")?;
        if LANGUAGE_FEATURES.contains(&self.spelling(name)) {
            return Ok(());
        }
        Err(self.unknown_word(name, "language feature", LANGUAGE_FEATURES))
    }

    /// A word is none of those that may stand in its place.
    #[cold]
    pub fn unknown_word<'k>(
        &self,
        name: Token,
        what: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Diagnostic {
        let (word, known) = (self.spelling(name), Vec::from_iter(known));
        let advice = did_you_mean(word, known.iter().copied());
        let error = self.error(name.span(), format_args!("unknown {what} `{word}`{advice}"));
        if advice.is_empty() && known.len() <= 8 {
            return error.note(format_args!("it can be `{}`", known.join("`, `")));
        }
        error
    }

    pub fn is_enabled(&self, extension: Extension) -> bool {
        self.extensions.0[extension as usize]
    }

    fn lack(&self, extension: Extension, what: &str) -> Option<String> {
        if self.is_enabled(extension) {
            return None;
        }
        let name = OF_BROWSERS[extension as usize];
        Some(format!("{what} needs `enable {name};` at the top of the shader"))
    }

    pub fn require(&self, extension: Extension, span: Span, what: &str) -> Read<()> {
        self.lack(extension, what).map_or(Ok(()), |message| self.fail(span, message))
    }

    /// For what wgpu takes without a directive.
    pub fn browser_requires(&mut self, extension: Extension, span: Span, what: &str) {
        if let Some(message) = self.lack(extension, what) {
            self.browser_refuses_once(span, message);
        }
    }

    /// Adds `(severity, rule)` to the filters of one place. Returns whether it was there already.
    pub(super) fn diagnostic_filter(&mut self, filters: &mut Filters) -> Read<bool> {
        self.expect(Kind::OpenParen)?;
        let name = self.word("a severity")?;
        let Some(severity) = Severity::from_name(self.spelling(name)) else {
            return Err(self.unknown_word(
                name,
                "severity",
                Severity::ALL.iter().map(|it| it.name()),
            ));
        };
        self.expect(Kind::Comma)?;
        let first = self.rule_name()?;
        let mut rule = self.spelling(first).to_owned();
        if self.eat(Kind::Period) {
            let second = self.rule_name()?;
            rule = format!("{rule}.{}", self.spelling(second));
        } else if !RULES.contains(&rule.as_str()) {
            let message =
                format_args!("unknown diagnostic rule `{rule}`{}", did_you_mean(&rule, RULES));
            self.warn(first.span(), message);
        }
        let span = self.since(name.span());
        self.end_list(Kind::CloseParen)?;
        match filters.by_rule.insert(rule.clone(), severity) {
            Some(other) if other != severity => {
                self.fail(span, format_args!("`{rule}` is set to both `{other}` and `{severity}`"))
            }
            Some(_) => Ok(true),
            None => {
                filters.in_order.push(DiagnosticFilter { severity, rule });
                Ok(false)
            }
        }
    }

    fn rule_name(&mut self) -> Read<Token> {
        let name = self.word("the name of a rule")?;
        if name.kind != Kind::Identifier {
            self.browser_refuses(name.span(), "a word that WGSL reserves cannot name a rule");
        }
        Ok(name)
    }
}
