#version 450
// Numbers of 16 and 64 bits.
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { uint o[8]; f16vec2 halves; u16vec2 shorts; int64_t wide; double precise_one; };

void main() {
    if (gl_WorkGroupID.x > 0) return;
    int16_t small = int16_t(gl_WorkGroupID.x) - 3s;
    uint64_t large = 0x100000000ul * 5 + small;
    float16_t half_one = 1.5hf * small;
    halves = f16vec2(half_one, abs(half_one) + 0.25hf);
    shorts = u16vec2(small, 7us) << 2;
    wide = int64_t(large >> 1) * -2l;
    precise_one = half_one + 0.1lf + large;
    o[0] = pack32(shorts) + packFloat2x16(halves);
    o[1] = unpack32(large).y + unpackUint2x32(large).x + unpack16(o[0]).y;
    o[2] = float16BitsToUint16(half_one) + uint(max(small, 1s));
}
