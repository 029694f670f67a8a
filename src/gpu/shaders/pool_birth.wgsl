// One invocation for each of the frame's births.

@group(0) @binding(6) var<uniform> constants: PoolStep;
@group(0) @binding(7) var<storage, read> runs: array<Births>;
@group(0) @binding(8) var<storage, read> faces: array<EmitterFace>;

fn run_of(birth: u32) -> u32 {
  var low = 0u;
  var high = job.runs - 1u;
  while (low < high) {
    let middle = (low + high + 1u) / 2u;
    if (runs[middle].first <= birth) {
      low = middle;
    } else {
      high = middle - 1u;
    }
  }
  return low;
}

fn pick_face(first: u32, count: u32, key: u32) -> Corners {
  if (count == 0u) {
    return Corners();
  }
  var low = first;
  var high = first + count - 1u;
  while (low < high) {
    let middle = (low + high) / 2u;
    if (faces[middle].last_key < key) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  return Corners(faces[low].a, faces[low].b, faces[low].c);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let birth = index_of(id, groups);
  // It wraps around for the rows of earlier parts.
  let index = job.ring_start + (job.cursor + birth) % job.ring_size - first_row;
  if (birth >= job.births || index >= arrayLength(&lives)) {
    return;
  }
  let run = runs[run_of(birth)];
  let key = particle_key(run.stream, run.number + (birth - run.first));
  let row = newborn(run.spout, f32(birth - run.first), draws_of(key),
                    pick_face(run.first_face, run.faces, key), constants);
  if (is_replaced(lives[index].x, lives[index].y, row)) {
    if (atomicAdd(&tally.replaced[0], 1u) == 0xffffffffu) {
      atomicAdd(&tally.replaced[1], 1u);
    }
  }
  store_row(index, row);
}
