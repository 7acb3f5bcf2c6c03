// pipeline: clamp_indices
@group(0) @binding(0) var<storage> words: array<u32>;
fn f(a: array<u32, 8>, n: u32) {
    _ = a[7] + a[n & 7u] + a[n % 8u] + a[min(n, 3u) * 2u + 1u] + words[0];
    for (var i = 0; i < 8; i++) { _ = a[i]; }
}

// ---- expected ----
// unchanged
