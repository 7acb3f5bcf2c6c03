#version 450
// Overloads, prototypes, scopes, and arguments that are copied in and out.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { int o[]; };

int next, global = 5;
void put(int x) { o[next++] = x; }

int which(float) { return 1; }
int which(uint x) { return 2; }
int which(double x) { return 3; }
int which(vec2 x, float y) { return 4; }
int which(vec2 x, int y) { return 5; }
int which(const in int x[2]) { return x[1]; }
int later(void);
int never_defined();
int never_called() { return never_defined(); }
ivec2 max(ivec2 a, ivec2 b, ivec2 c) { return max(a, max(b, c)); }

int subtract(int a, int b) { a -= b; return a; }
int subtract_constant(const int a, int b) { return a - b; }
int subtract_float(float a, int b) { return int(a) - b; }
void swap(inout int a, inout int b) { int t = a; a = b; b = t; }
void bump(inout int a) { a += 10; put(global); }
void split(in int x, out int low, out ivec2 high) { low = x & 3; high = ivec2(x >> 2, x); }
int[3] reversed(int x[3]) { swap(x[0], x[2]); return x; }
int first_odd(int x[3]) {
    for (int i = 0; i < 3; i++) if ((x[i] & 1) == 1) return x[i];
    if (x[0] > 0) return -1; else return -2;
    put(99);
}

void main() {
    put(which(1.0) + 10 * which(1u) + 100 * which(1.0lf) + 1000 * which(ivec2(1), 1));
    put(which(int[](6, 7)) + 10 * which(vec2(1), 1u) + 100 * later());
    put(max(ivec2(1), ivec2(next), ivec2(0, 9)).x);

    int x = 1;
    put(subtract(x, x++) * 100 + subtract_constant(x, x++) * 10 + subtract_float(x, x++));
    bump(global);
    bump(x);
    ivec4 v = ivec4(1, 2, 3, 4);
    swap(v[x & 3], v.x);
    float wide;
    split(x, wide, v.wy);
    put(int(wide) + v.x * 10 + v.y * 100 + v.z * 1000 + v.w * 10000);

    int three[] = { 2, x, 7 };
    put(first_odd(reversed(three)) + three[0]);
    {
        int x = x + 1, length = three.length();
        struct Local { int x; } local = Local(x * length);
        put(local.x);
    }
    put(x + global);
}

int later() { return 8; }
int after_main = global++;
