// to: hlsl
struct Pair { a: f32, b: array<i32, 2> }
fn halves(p: Pair) -> array<i32, 2> { return p.b; }
fn f(x: f32) -> i32 { return halves(Pair(x, array(1, 2)))[1]; }

// ---- expected ----
typedef int Array[2];

struct Pair {
    float a;
    int b[2];
};

Array halves(Pair p) {
    int v[2] = p.b;
    return v;
}

int f(float x) {
    int v[2] = {1, 2};
    Pair v_1 = {x, v};
    int v_2[2] = halves(v_1);
    return v_2[1];
}
