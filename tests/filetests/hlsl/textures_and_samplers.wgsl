// to: hlsl
@group(0) @binding(0) var layers: texture_2d_array<f32>;
@group(0) @binding(1) var smooth_: sampler;
@group(1) @binding(0) var shadow: texture_depth_2d;
@group(1) @binding(1) var nearer: sampler_comparison;
@group(2) @binding(0) var out: texture_storage_2d<rgba8unorm, write>;
@fragment fn paint(@location(0) uv: vec2f) -> @location(0) vec4f {
    textureStore(out, textureDimensions(layers, 0), textureGather(2, layers, smooth_, uv, 1));
    return textureSample(layers, smooth_, uv, 2, vec2(1, -1)) * textureSampleCompare(shadow, nearer, uv, 0.5);
}

// ---- expected ----
struct paint_inputs {
    float4 position : SV_Position;
    float2 uv : TEXCOORD0;
};

struct paint_outputs {
    float4 loc0 : SV_Target0;
};

Texture2DArray<float4> layers : register(t0, space0);
SamplerState smooth_ : register(s1, space0);
Texture2D<float> shadow : register(t0, space1);
SamplerComparisonState nearer : register(s1, space1);
RWTexture2D<unorm float4> out_ : register(u0, space2);

float4 paint_inner(float2 uv) {
    uint4 size;
    layers.GetDimensions(0, size.x, size.y, size.z, size.w);
    uint2 v = size.xy;
    out_[v] = layers.GatherBlue(smooth_, float3(uv, 1));
    return layers.Sample(smooth_, float3(uv, 2), int2(1, -1)) * shadow.SampleCmp(nearer, uv, 0.5f);
}

paint_outputs paint(paint_inputs inputs) {
    float4 v = paint_inner(inputs.uv);
    paint_outputs v_1 = {v};
    return v_1;
}
