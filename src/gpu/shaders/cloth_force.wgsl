// Finds each vertex's acceleration for the round, and starts the round's first substep.

@group(0) @binding(3) var<storage, read> lists: array<u32>;
@group(0) @binding(4) var<storage, read> normals: array<vec2f>;
@group(0) @binding(5) var<storage, read> pushes: array<vec2f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.vertices);
  let slot = at.x;
  let vertex = at.y;
  if (!is_running(slot)) {
    return;
  }
  let c = cloths[slot];
  let v = state[state_at(slot, VELOCITY, vertex)];
  if (v.w >= c.substeps) {
    return;
  }
  let p = state[state_at(slot, POSITION, vertex)];
  var bending = vec3f();
  var normal_sum = vec3f();
  let end = lists[job.corner_starts_at + vertex + 1u];
  for (var i = lists[job.corner_starts_at + vertex]; i < end; i++) {
    let corner = lists[job.corner_places_at + i];
    let own = slot * job.triangles + corner / 3u;
    let normal = unpack_normal(normals[own]);
    let push = pushes[own];
    let which = corner % 3u;
    bending = add_push(bending, normal, select(select(-push.x - push.y, push.y, which == 1u), push.x, which == 0u));
    normal_sum += normal;
  }
  var drive = body_acceleration(bending, p.w, c);
  if (c.drag > 0.0) {
    drive += air_acceleration(p.xyz + state[header_at(slot, DRIFT)].xyz, v.xyz, normal_sum, c);
  }
  let velocity = accelerate(v.xyz, drive, state[state_at(slot, TUG, vertex)].xyz, p.w, c);
  if (!is_free(p.w)) {
    drive = state[state_at(slot, DRIVE, vertex)].xyz;
  }
  state[state_at(slot, DRIVE, vertex)] = vec4f(drive, min(v.w + c.round, c.substeps));
  state[state_at(slot, VELOCITY, vertex)] = vec4f(velocity, v.w);
  state[ahead_at(slot, v.w, vertex)] = vec4f(position_after(p.xyz, velocity, c.h), p.w);
}
