// pipeline: wrap_buffers_in_blocks
// to: ir
struct Inner { a: u32 }
struct Outer { inner: Inner }
@group(0) @binding(0) var<storage> outer: Outer;
@group(0) @binding(1) var<storage> inner: Inner;
@group(0) @binding(2) var<storage> words: array<u32>;
fn f() -> u32 { return outer.inner.a + inner.a + arrayLength(&words); }

// ---- expected ----
sir 1

struct Inner {
  a: u32
}

@block
struct Outer {
  inner: Inner
}

@block
struct inner_block {
  inner: Inner
}

@block
struct words_block {
  inner: array<u32>
}

@group(0) @binding(0) %outer: ptr<storage, Outer, read> = var
@group(0) @binding(1) %inner: ptr<storage, inner_block, read> = var
@group(0) @binding(2) %words: ptr<storage, words_block, read> = var

fn f() -> u32 {
  %1: ptr<storage, u32, read> = access %outer, 0u, 0u
  %2: u32 = load %1
  %3: ptr<storage, u32, read> = access %inner, 0u, 0u
  %4: u32 = load %3
  %5: u32 = add %2, %4
  %6: ptr<storage, array<u32>, read> = access %words, 0u
  %7: u32 = arrayLength %6
  %8: u32 = add %5, %7
  return %8
}
