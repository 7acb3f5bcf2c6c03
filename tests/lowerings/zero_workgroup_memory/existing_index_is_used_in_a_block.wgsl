// pipeline: shader_io_spirv(layout=blocks), zero_workgroup_memory
// to: ir
var<workgroup> x: u32;
@compute @workgroup_size(1) fn main(@builtin(local_invocation_index) lane: u32) { x = lane; }

// ---- expected ----
sir 1

@block
struct main_BuiltinInputsStruct {
  @builtin(local_invocation_index) lane: u32
}

%x: ptr<workgroup, u32> = var
%main_BuiltinInputs: ptr<input, main_BuiltinInputsStruct> = var

fn main_inner(%lane: u32) {
  store %x, %lane
  return
}

@compute @workgroup_size(1u, 1u, 1u)
fn main() {
  %1: ptr<input, u32> = access %main_BuiltinInputs, 0u
  %2: u32 = load %1
  %3: bool = eq %2, 0u
  if %3 {
    store %x, 0u
    exit
  }
  workgroupBarrier
  %4: ptr<input, u32> = access %main_BuiltinInputs, 0u
  %5: u32 = load %4
  call main_inner(%5)
  return
}
