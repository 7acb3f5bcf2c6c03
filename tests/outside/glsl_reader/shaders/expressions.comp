#version 460
// Operators, conversions, constructors and the order of evaluation.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { float o[]; };

struct Pair { int a; vec2 b[2]; };
const Pair PAIRS[] = { { 1, { vec2(2), { 3, 4 } } }, Pair(5, vec2[](vec2(6, 7), vec2(8))) };
const float TABLE[2][3] = float[][](float[](1, 2, 3), float[](4, 5, 6));
const int COUNT = int(sqrt(16.0)) + TABLE.length() * (true ? 1 : 2) + PAIRS[1].a % 3;
float implied[];
int next = 0;
float seed = float(next++ + 3) * 0.5;

void put(float x) { o[next++] = x; }
void put(vec2 v) { put(v.x); put(v.y); }
void put(vec3 v) { put(v.xy); put(v.z); }
void put(vec4 v) { put(v.xyz); put(v.w); }
void put(bool b) { put(b ? 1 : 0); }
void put(mat2 m) { put(vec4(m)); }
void put(mat3 m) { for (int i = 0; i < m.length(); ++i) put(m[i]); }

void main() {
    int i = next + 1;
    uint u = 7;
    float f = seed;
    put(COUNT);
    put(i + u * f - 1 / 2 + -u % 5u);
    put(vec3(-7 % 3, (i - 9) % 3, (i + 9) / -2));
    put(vec2(i << u, -i >> 1) + (ivec2(i, 9) ^ 3 | 8 & ~i));
    put(vec3((1.00000001 - 1.0) * 1e8, round(2.5), fract(sin(0.1 * 3.3) * 43758.5453)));
    put(abs(u) / 2);
    put(i++ + i++ * --i);
    implied[2] = (f += i, f *= 2, f);
    put(implied[2]);

    vec4 v = vec4(ivec2(i, 2), true, u);
    v.wzy.xz += v.xx;
    v.zw[i & 1] = 9;
    v[i - 1]--;
    put(v.stpq);
    put(f.xxx + 1.0.x);
    put(vec3(vec4(i)) / ivec3(1, 2, 4));

    mat3 m = mat3(v, v.wzyx, 2);
    put(mat3(mat2(m)) + mat3(f) - 1);
    put(mat2(v) / 4 * mat2(1, 2, 3, 4));
    put(-(8 / (mat2(v) + 20)));
    put(v.xyz * m + m * v.xyz);
    put(mat3(mat4x2(v, v)) * mat2x3(m) * v.xy);
    m[1].yx *= mat2(0, 1, 1, 0);
    put(++m);
    put(m == m && m != mat3(1) && v != v.yxzw ^^ false);

    Pair pair = PAIRS[i & 1];
    put(pair == PAIRS[0]);
    put(pair != PAIRS[1]);
    pair.b[1].y = TABLE[i & 1][u % 3];
    put((i > 0 ? pair : PAIRS[0]).b[1]);
    float[2] rows[3], copy[3];
    for (int row = 0; row < rows.length(); row++) rows[row] = float[](row, f);
    copy = rows;
    put(copy == rows);
    put(i > 9 ? i++ : i > 1 ? u-- : f);
    put(i < 0 && i++ > 0 || u++ > 0 || u++ > 0);
    i > 0 ? put(1) : put(2);
    put(vec2(i, u));
}
