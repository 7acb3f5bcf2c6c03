// pipeline: specialize_pointer_arguments
@group(0) @binding(0) var<storage, read_write> words: array<vec2u>;
fn clear(p: ptr<storage, vec2u, read_write>) { (*p).x = 0u; }
fn outer(p: ptr<storage, vec2u, read_write>) { clear(p); }
fn f(i: u32) { outer(&words[i]); outer(&words[i + 1u]); clear(&words[3]); }

// ---- expected ----
@group(0) @binding(0) var<storage, read_write> words: array<vec2u>;

fn f(i: u32) {
    outer_1(i);
    outer_1(i + 1u);
    clear_1();
}

fn outer_1(index: u32) {
    clear_2(index);
}

fn clear_1() {
    words[3].x = 0u;
}

fn clear_2(index: u32) {
    words[index].x = 0u;
}
