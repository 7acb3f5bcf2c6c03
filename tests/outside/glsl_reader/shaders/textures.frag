#version 450
// Sampling, fetching and queries, with samplers as parameters and in arrays.
#extension GL_EXT_samplerless_texture_functions : require
layout(binding = 0) uniform sampler2D flat_one;
layout(binding = 1) uniform sampler2DArray layers;
layout(binding = 2) uniform samplerCube cube;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform sampler2DShadow shadow;
layout(binding = 5) uniform usampler2D counts;
layout(binding = 6) uniform texture2D apart;
layout(binding = 7) uniform sampler filtering;
layout(binding = 8) uniform sampler2D several[];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 sampled;
layout(location = 1) out vec4 fetched;
layout(location = 2) out vec4 compared;

struct Unusable { sampler2D from; };
vec4 never_called(Unusable it) { return texture(it.from, uv); }
vec4 tap(sampler2D from, vec2 at) { return texture(from, at + 1.0 / textureSize(from, 0)); }
vec4 taps(const sampler2D from) { return tap(from, uv) + tap(from, uv.yx); }
vec4 tap(texture2D from, sampler by) { return textureLod(sampler2D(from, by), uv, 0); }

void main() {
    sampled = taps(flat_one) + taps(several[2]) + tap(apart, filtering)
        + texture(layers, vec3(uv, 1), 0.5) + textureOffset(flat_one, uv, ivec2(1, -1))
        + textureProj(flat_one, vec4(uv, 9, 2)) + textureProjLod(flat_one, vec3(uv, 2), 1)
        + textureGrad(cube, vec3(uv, 1), vec3(0.1), vec3(0.2)) + textureProj(volume, vec4(uv, uv.x, 2));
    fetched = texelFetch(apart, ivec2(uv), 0) + texelFetchOffset(layers, ivec3(1), 0, ivec2(1))
        + texelFetch(counts, ivec2(1), 0) + textureGather(flat_one, uv, 2)
        + vec4(textureSize(layers, 0), textureQueryLevels(cube)) + textureQueryLod(flat_one, uv).xyxy;
    compared = textureGather(shadow, uv, 0.5) + texture(shadow, vec3(uv, 0.5))
        + textureProj(shadow, vec4(uv, 1, 2)) + vec4(dFdx(uv), fwidth(uv));
}
