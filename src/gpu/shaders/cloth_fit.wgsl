// One workgroup for each cloth fits the motion that damping spares, and moves the cloth's origin.

var<workgroup> sums: array<Moments, WORKGROUP_SIZE>;

fn moments_at(slot: u32, vertex: u32, c: ClothStep) -> Moments {
  let last = min(vertex, job.woven_vertices - 1u);
  let p = state[state_at(slot, POSITION, last)];
  return vertex_moments(p.xyz, state[state_at(slot, VELOCITY, last)].xyz, p.w, f32(vertex == last), c);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let slot = group.y * groups.x + group.x;
  if (!is_running(slot)) {
    return;
  }
  let c = cloths[slot];
  var sum = Moments();
  // Eight at a time, so that their loads overlap. The line with a dollar sign is repeated.
  for (var vertex = lane; vertex < job.woven_vertices; vertex += 8u * WORKGROUP_SIZE) {
    sum = add_moments(sum, moments_at(slot, vertex + $u * WORKGROUP_SIZE, c));
  }
  for (var half = WORKGROUP_SIZE / 2u; half > 0u; half /= 2u) {
    if (lane >= half && lane < 2u * half) {
      sums[lane] = sum;
    }
    workgroupBarrier();
    if (lane < half) {
      sum = add_moments(sum, sums[lane + half]);
    }
  }
  if (lane == 0u) {
    let motion = fit_motion(sum, state[header_at(slot, MOTION + 1u)].w, c);
    let drift = state[header_at(slot, DRIFT)];
    state[header_at(slot, DRIFT)] = vec4f(drift.xyz + motion.recenter, c.h);
    state[header_at(slot, MOTION)] = vec4f(motion.center, motion.heaped);
    state[header_at(slot, MOTION + 1u)] = vec4f(motion.velocity, 0.0);
    state[header_at(slot, MOTION + 2u)] = vec4f(motion.spin, drift.w);
    state[header_at(slot, MOTION + 3u)] = vec4f(motion.recenter, 0.0);
  }
}
