#version 460
// The builtin functions of numbers, each on variables and on constants.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { vec4 o[]; };
layout(binding = 1) buffer Bits { uvec4 bits[]; };

int floats, words;
#define PUT(e) o[floats++] = vec4(e);
#define BITS(e) bits[words++] = uvec4(e);
#define ALL(x, v, n, u) \
    PUT(radians(v) + degrees(v) + sin(v) + cos(v) + tan(v) + atan(v) + atan(v, v.yzwx)) \
    PUT(asin(x) + acos(x) + sinh(x) + cosh(x) + tanh(x) + asinh(x) + acosh(x + 1) + atanh(x)) \
    PUT(pow(x, 2) + exp(x) + log(x) + exp2(n) + log2(x) + sqrt(u) + inversesqrt(x)) \
    PUT(abs(v) + sign(v) + floor(v) + trunc(v) + round(v) + roundEven(v) + ceil(v) + fract(v)) \
    PUT(mod(v, x) + mod(v, v.wzyx) + mod(n, 2) + min(v, 0) + max(v, v.yxwz) + clamp(v, 0, 1)) \
    PUT(mix(v, v.wzyx, x) + mix(v, -v, v) + mix(v, -v, lessThan(v, vec4(0))) + mix(n, 9, x > 0)) \
    PUT(step(x, v) + step(v, v.yzwx) + smoothstep(0, 2, v) + fma(v, v, v) + ldexp(v, ivec4(n))) \
    PUT(length(v) + length(x) + distance(v, -v) + dot(v, v) + dot(x, x) + normalize(v) + normalize(x)) \
    PUT(cross(v.xyz, v.wzy).xyzz + faceforward(v, v.yzwx, v) + reflect(v, normalize(v.wzyx))) \
    PUT(refract(normalize(v), vec4(0, 1, 0, 0), x) + reflect(x, 1.0) + faceforward(x, x, x)) \
    PUT(matrixCompMult(mat2(v), transpose(mat2(v))) + inverse(mat2(v)) * determinant(mat2(v))) \
    PUT(outerProduct(v.xyz, v.zw)) \
    BITS(ivec4(abs(-n), sign(n), clamp(n, -1, 1), min(n, u))) \
    BITS(bvec4(any(greaterThan(v, v.xxxx)), all(not(equal(v, -v))), isnan(x), isinf(x))) \
    BITS(ivec4(bitCount(u), findLSB(u), findMSB(-n), findMSB(u - u))) \
    BITS(uvec4(bitfieldExtract(-n, 1, 3), bitfieldInsert(u, 5u, 8, n), bitfieldReverse(u), floatBitsToInt(x))) \
    BITS(uvec4(packUnorm2x16(v.xy), packSnorm2x16(v.xy), packUnorm4x8(v), packHalf2x16(v.zw))) \
    PUT(unpackUnorm4x8(u) + unpackSnorm4x8(~u) + unpackHalf2x16(u << 10).xyxy + uintBitsToFloat(u << 26))

void main() {
    float x = 0.375 + floats;
    vec4 v = vec4(x, -1.25, 2.75, -0.125);
    int n = 3 + words;
    uint u = 12 + words;
    ALL(x, v, n, u)
    ALL(0.375, vec4(0.375, -1.25, 2.75, -0.125), 3, 12u)

    vec4 whole;
    ivec4 exponent;
    PUT(modf(v, whole.wzyx) + frexp(v, exponent))
    PUT(whole + exponent)
    uvec4 out_words;
    out_words.x = uaddCarry(~u, 20u, out_words.y) + usubBorrow(u, 20u, out_words.z);
    umulExtended(~u, ~u, out_words.w, u);
    BITS(out_words + u)
    imulExtended(ivec2(-n, n), ivec2(1 << 30), exponent.xy, exponent.zw);
    BITS(exponent)
    BITS(unpackDouble2x32(sqrt(packDouble2x32(uvec2(0, 0x40100000 + n - 3)))).xyxy)
}
