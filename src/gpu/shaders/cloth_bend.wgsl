// Starts a round: finds each triangle's normal and bending moments.

@group(0) @binding(3) var<storage, read> lists: array<u32>;
@group(0) @binding(4) var<storage, read> hinges: array<Hinges>;
@group(0) @binding(5) var<storage, read> offsets: array<f32>;
@group(0) @binding(6) var<storage, read_write> moments: array<f32>;
@group(0) @binding(7) var<storage, read_write> normals: array<vec2f>;

// At a border any vertex will do.
fn tip_across(corner: u32) -> u32 {
  return lists[min(lists[job.twins_at + corner], 3u * job.triangles - 1u)];
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.triangles);
  let slot = at.x;
  if (!is_running(slot)) {
    return;
  }
  let taken = state[state_at(slot, VELOCITY, 0u)].w;
  if (taken >= cloths[slot].substeps) {
    return;
  }
  let ahead = ahead_at(slot, taken, 0u);
  let corner = 3u * at.y;
  let x = Corners(state[ahead + lists[corner]].xyz, state[ahead + lists[corner + 1u]].xyz,
                  state[ahead + lists[corner + 2u]].xyz);
  let tips = Corners(state[ahead + tip_across(corner)].xyz, state[ahead + tip_across(corner + 1u)].xyz,
                     state[ahead + tip_across(corner + 2u)].xyz);
  let own = corners_at(slot, at.y);
  let bent = bend_triangle(x, tips, hinges[at.y], vec3f(offsets[own.x], offsets[own.y], offsets[own.z]));
  moments[own[$]] = bent.values[$];
  normals[slot * job.triangles + at.y] = pack_normal(bent.normal);
}
