#version 450
// Macros, conditions and line continuations.
#pragma parameter GAIN "It's a gain // of /* sorts" 1.0 0.0 2.0 0.1
#extension GL_GOOGLE_cpp_style_line_directive : enable
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { int o[]; };

#define JOIN(a, b) a##b
#define JOIN_EXPANDED(a, b) JOIN(a, b)
#define TWO 2
#define TWO 2
#define ADD(a, b) ((a) + (b))
#define APPLY(f, x) f(x, x)
#define LATER ADD
#define NOTHING
#define NO_ARGUMENTS() 9
#define SPACED (3) + 1
#define LONG(x) x * \
    10 /* a comment
    over lines */ + 1
#define DECLARE(n) const int JOIN(value, n) = n * 100;
DECLARE(1) DECLARE(2)
const int self = 4, other = 5, SQUARE = 6;
#define self (self + other)
#define other (2 * self)
#define SQUARE(x) ((x) * (x))

#if 0
#error not reached, even with an '
#  if 1 / 0
#  else
#  endif
/*
#endif
*/
#elif defined TWO && !defined(THREE) && (TWO << 2) == 8 && UNDEFINED == 0 && -1 < 0 && 0x10 == 020
#define BRANCH 1
#elif 1
#define BRANCH 2
#else
#define BRANCH 3
#endif
#

void main() {
    o[0] = JOIN(value, 1) + JOIN_EXPANDED(value, TWO);
    o[1] = ADD(ADD(1, 2), ADD(ivec2(3, 4).y, TWO));
    o[2] = APPLY(ADD, 7) + LATER(1,
        2) NOTHING + NO_ARGUMENTS( );
    o[3] = SPACED * 2 + LONG(3);
    o[4] = self + other + SQUARE + SQUARE (3);
    o[5] = BRANCH + __VERSION__ + VULKAN + GL_core_profile + GL_COMPUTE_SHADER;
    o[6] = __LINE__ + BRA\
NCH;
    // A comment goes on \
    o[6] = 0;
#undef TWO
#ifndef TWO
#line 100 7
    o[7] = __LINE__ + __FILE__;
#endif
#line 200 "named.glsl"
    o[8] = __LINE__;
#ifdef GL_EXT_scalar_block_layout
    o[9] = 0xFFFFFFFF + 017 + int(4294967295u >> 28) + int(1.e2 + .5e+1 + 2.F + 25e-1lf);
#endif
}
