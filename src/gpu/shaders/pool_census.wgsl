// Counts the living or, with CLEARS, zeroes every row.

var<workgroup> alive: atomic<u32>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) local: u32) {
  // wgpu-native does not zero workgroup memory.
  if (local == 0u) {
    atomicStore(&alive, 0u);
  }
  workgroupBarrier();
  let index = index_of(id, groups);
  if (is_used(index)) {
    if (CLEARS == 1) {
      store_row(index, PoolRow());
    } else if (lives[index].x < lives[index].y) {
      atomicAdd(&alive, 1u);
    }
  }
  workgroupBarrier();
  if (local == 0u) {
    atomicAdd(&tally.alive, atomicLoad(&alive));
  }
}
