// pipeline: shader_io_spirv, zero_workgroup_memory
// to: ir
var<workgroup> x: u32;
@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) { x = id.x; }

// ---- expected ----
sir 1

%x: ptr<workgroup, u32> = var
@builtin(workgroup_id) %main_id_Input: ptr<input, vec3u> = var
@builtin(local_invocation_index) %main_local_invocation_index_Input: ptr<input, u32> = var

fn main_inner(%id: vec3u) {
  %1: u32 = access %id, 0u
  store %x, %1
  return
}

@compute @workgroup_size(1u, 1u, 1u)
fn main() {
  %1: u32 = load %main_local_invocation_index_Input
  %2: bool = eq %1, 0u
  if %2 {
    store %x, 0u
    exit
  }
  workgroupBarrier
  %3: vec3u = load %main_id_Input
  call main_inner(%3)
  return
}
