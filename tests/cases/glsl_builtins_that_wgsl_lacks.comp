#version 450
// inverse, isnan, isinf and outerProduct. Each matrix times its inverse must be the identity.
// expect: 1 1 1 1 0 1 0 8

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Out { uint words[]; };

void main() {
    float one = float(gl_NumWorkGroups.y);
    mat2 a = mat2(one, 2.0, 3.0, 5.0);
    mat3 b = mat3(one, 2.0, 3.0, 0.0, 1.0, 4.0, 5.0, 6.0, 0.0);
    mat4 c = mat4(one, 2.0, 0.0, 1.0, 0.0, 1.0, 3.0, 0.0, 2.0, 0.0, 1.0, 4.0, 1.0, 1.0, 0.0, 2.0);
    vec4 v = vec4(1.0, 2.0, 3.0, 4.0);
    words[0] = uint(distance(inverse(a) * (a * v.xy), v.xy) < 0.001);
    words[1] = uint(distance(inverse(b) * (b * v.xyz), v.xyz) < 0.001);
    words[2] = uint(distance(inverse(c) * (c * v), v) < 0.001);
    float nan = uintBitsToFloat(0x7fc00000u * gl_NumWorkGroups.y);
    float inf = uintBitsToFloat(0xff800000u * gl_NumWorkGroups.y);
    words[3] = uint(isnan(nan));
    words[4] = uint(isnan(inf));
    words[5] = uint(isinf(inf));
    words[6] = uint(isinf(one));
    words[7] = uint(outerProduct(vec2(one, 2.0), v.zw)[1][1]);
}
