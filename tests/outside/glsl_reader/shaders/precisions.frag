#version 310 es
// GLSL ES: default precisions and the builtins of fragments.
#extension GL_EXT_gpu_shader5 : require
precision mediump float;
precision highp int;
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in highp vec2 uv;
layout(location = 1) flat in int id;
layout(location = 0) out lowp vec4 color;

float fade(float x) {
    if (x < 0.05) discard;
    return x * 0.5;
}

void never_called() { gl_FragDepth = 0.5; }

void main() {
    precise highp vec2 at = uv * uv + gl_FragCoord.xy / 64.0;
#if defined(GL_ES) && GL_FRAGMENT_PRECISION_HIGH
    color = texture(image, at) * fade(abs(uv.x)) + float(gl_FrontFacing) + float(id & 1);
#endif
}
