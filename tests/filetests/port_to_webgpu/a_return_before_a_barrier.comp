// pipeline: port_to_webgpu
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Words { uint words[4]; };
shared uint tile[4];
void main() {
    if (gl_LocalInvocationIndex >= 3) return;
    tile[gl_LocalInvocationIndex] = words[gl_LocalInvocationIndex];
    barrier();
    words[gl_LocalInvocationIndex] = tile[0];
}

// ---- expected ----
// remark: those that return here go on without writing, for a barrier
sir 1

struct Words {
  words: array<u32, 4>
}

@group(0) @binding(0) %1: ptr<storage, Words, read_write> = var
%tile: ptr<workgroup, array<u32, 4>> = var
%has_returned: ptr<private, bool> = var

@compute @workgroup_size(4u, 1u, 1u)
fn main(@builtin(local_invocation_index) %gl_LocalInvocationIndex: u32) {
  %2: bool = ge %gl_LocalInvocationIndex, 3u
  %3: bool = load %has_returned
  %4: bool = or %3, %2
  store %has_returned, %4
  %5: ptr<workgroup, u32> = access %tile, %gl_LocalInvocationIndex
  %6: ptr<storage, array<u32, 4>, read_write> = access %1, 0u
  %7: ptr<storage, u32, read_write> = access %6, %gl_LocalInvocationIndex
  %8: u32 = load %7
  %9: bool = load %has_returned
  %10: bool = not %9
  if %10 {
    store %5, %8
    exit
  }
  storageBarrier
  workgroupBarrier
  %11: ptr<storage, array<u32, 4>, read_write> = access %1, 0u
  %12: ptr<storage, u32, read_write> = access %11, %gl_LocalInvocationIndex
  %13: ptr<workgroup, u32> = access %tile, 0i
  %14: u32 = load %13
  %15: bool = load %has_returned
  %16: bool = not %15
  if %16 {
    store %12, %14
    exit
  }
  return
}
