// pipeline: address_buffers_by_byte
// to: ir
struct Data { count: atomic<u32>, turn: mat2x2f, points: array<vec3f> }
@group(0) @binding(0) var<storage, read_write> data: Data;
fn f(i: i32) {
    data.points[i].y = data.turn[1].x;
    data.turn = data.turn;
    atomicAdd(&data.count, arrayLength(&data.points));
}

// ---- expected ----
sir 1

struct Data {
  count: atomic<u32>
  turn: mat2x2f
  points: array<vec3f>
}

@group(0) @binding(0) %data: ptr<storage, bytes, read_write> = var

fn f(%i: i32) {
  %1: ptr<storage, f32, read_write> = at_byte %data, 16u
  %2: f32 = load %1
  %3: u32 = convert %i
  %4: u32 = mul %3, 16u
  %5: u32 = add %4, 36u
  %6: ptr<storage, f32, read_write> = at_byte %data, %5
  store %6, %2
  %7: ptr<storage, vec2f, read_write> = at_byte %data, 8u
  %8: vec2f = load %7
  %9: ptr<storage, vec2f, read_write> = at_byte %data, 16u
  %10: vec2f = load %9
  %11: mat2x2f = construct %8, %10
  %12: vec2f = access %11, 0u
  %13: ptr<storage, vec2f, read_write> = at_byte %data, 8u
  store %13, %12
  %14: vec2f = access %11, 1u
  %15: ptr<storage, vec2f, read_write> = at_byte %data, 16u
  store %15, %14
  %16: u32 = arrayLength %data
  %17: u32 = sub %16, 32u
  %18: u32 = div %17, 16u
  %19: ptr<storage, atomic<u32>, read_write> = at_byte %data, 0u
  %20: u32 = atomicAdd %19, %18
  return
}
