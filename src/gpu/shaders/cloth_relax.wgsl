// Lets the offsets flow between neighbours, and finds the bending forces on each triangle's corners.

@group(0) @binding(3) var<storage, read> lists: array<u32>;
@group(0) @binding(4) var<storage, read> hinges: array<Hinges>;
@group(0) @binding(5) var<storage, read_write> offsets: array<f32>;
@group(0) @binding(6) var<storage, read> moments: array<f32>;
@group(0) @binding(7) var<storage, read_write> pushes: array<vec2f>;  // the three add up to 0

fn moment_across(slot: u32, corner: u32) -> f32 {
  let twin = lists[job.twins_at + corner];
  let border = twin >= 3u * job.triangles;
  return select(moments[corner_at(slot, select(twin, corner, border))], 0.0, border);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.triangles);
  let slot = at.x;
  if (!is_running(slot) || state[state_at(slot, VELOCITY, 0u)].w >= cloths[slot].substeps) {
    return;
  }
  let own = corners_at(slot, at.y);
  let corner = 3u * at.y;
  let beyond = vec3f(moment_across(slot, corner), moment_across(slot, corner + 1u),
                     moment_across(slot, corner + 2u));
  let relaxed = relax_hinges(vec3f(moments[own.x], moments[own.y], moments[own.z]), beyond,
                             hinges[at.y], vec3f(offsets[own.x], offsets[own.y], offsets[own.z]));
  offsets[own[$]] = relaxed.offsets[$];
  pushes[slot * job.triangles + at.y] = relaxed.pushes.xy;
}
