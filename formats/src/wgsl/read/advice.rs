//! Advice for those who write another language in WGSL.

use super::text::Kind;

pub const DECLARATION: &str = "a declaration is written `var name: type` or `let name = value`";
pub const SPLAT: &str = "`vec3(x)` and its like make a vector of a scalar";

/// WGSL's name for what GLSL or HLSL calls this.
pub fn in_place_of(word: &str) -> Option<&'static str> {
    Some(match word {
        "float" => "f32",
        "int" => "i32",
        "uint" => "u32",
        "half" => "f16",
        "float2" => "vec2f",
        "float3" => "vec3f",
        "float4" => "vec4f",
        "mat2" | "float2x2" => "mat2x2f",
        "mat3" | "float3x3" => "mat3x3f",
        "mat4" | "float4x4" => "mat4x4f",
        "ivec2" | "int2" => "vec2i",
        "ivec3" | "int3" => "vec3i",
        "ivec4" | "int4" => "vec4i",
        "uvec2" | "uint2" => "vec2u",
        "uvec3" | "uint3" => "vec3u",
        "uvec4" | "uint4" => "vec4u",
        "elseif" | "elif" => "else if",
        "texture" | "texture2D" => "textureSample",
        "textureLod" => "textureSampleLevel",
        "texelFetch" => "textureLoad",
        "textureSize" => "textureDimensions",
        "barrier" => "workgroupBarrier",
        "lerp" => "mix",
        "frac" => "fract",
        "rsqrt" | "inversesqrt" => "inverseSqrt",
        "ddx" | "dFdx" => "dpdx",
        "ddy" | "dFdy" => "dpdy",
        _ => return None,
    })
}

/// What to do about a name that is unknown, and has no like in WGSL.
pub fn for_name(word: &str) -> Option<&'static str> {
    Some(match word {
        "void" => "a function that returns nothing has no `->` and no type",
        "inverse" => "WGSL has no inverse of a matrix",
        "mul" => "`*` multiplies matrices and vectors",
        _ if word.starts_with("gl_") => "an entry point gets such values by `@builtin` parameters",
        _ => return None,
    })
}

/// What to do about a token that does not fit the grammar.
pub fn for_token(kind: Kind, word: &str) -> Option<&'static str> {
    Some(match (kind, word) {
        (Kind::PlusPlus, _) => "`++` is a statement, and comes after the variable",
        (Kind::Reserved, "as") => "a conversion is written like a call: `u32(x)`",
        (Kind::Reserved, "do") => "write `loop { ... continuing { break if done; } }`",
        (Kind::Reserved, "mod") => "`%` gives a remainder, with the sign of its left side",
        (Kind::Reserved, "mut") => "`var` declares what can change",
        (Kind::Reserved, "type" | "typedef") => "`alias` gives a type another name",
        _ => return None,
    })
}
