// @align on a member raises the alignment of its struct, so `inner` starts at byte 32. naga alone
// puts it at byte 4.
// expect: 1 0 0 0 0 0 0 0 2 0 0 0 0 0 0 0 3

struct Inner { @align(32) value: u32 }
struct Outer { first: u32, inner: Inner, /* @size(8) */ last: u32 }
@group(0) @binding(0) var<storage, read_write> out: Outer;

@compute @workgroup_size(1)
fn main() {
    out.first = 1u;
    out.inner.value = 2u;
    out.last = 3u;
}
