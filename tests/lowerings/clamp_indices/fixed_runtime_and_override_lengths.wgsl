// pipeline: clamp_indices
override count: i32;
var<workgroup> tile: array<vec4f, count>;
@group(0) @binding(0) var<storage> rows: array<array<u32, 3>>;
fn f(i: i32, j: u32) { _ = rows[i][j]; _ = rows[2]; _ = tile[1][j]; }

// ---- expected ----
override count: i32;
var<workgroup> tile: array<vec4f, count>;
@group(0) @binding(0) var<storage, read> rows: array<array<u32, 3>>;

fn f(i: i32, j: u32) {
    _ = rows[min(u32(i), arrayLength(&rows) - 1u)][min(j, 2u)];
    _ = rows[min(2u, arrayLength(&rows) - 1u)];
    _ = tile[min(1u, u32(count) - 1u)][min(j, 3u)];
}
