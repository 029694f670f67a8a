// Starts a frame: damps the free vertices, and aims the held ones at their targets.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.vertices);
  let slot = at.x;
  if (!is_running(slot)) {
    return;
  }
  let c = cloths[slot];
  let first = header_at(slot, MOTION);
  let motion = RigidMotion(state[first].xyz, state[first + 1u].xyz, state[first + 2u].xyz,
                           state[first + 3u].xyz, state[first].w);
  let p = state[state_at(slot, POSITION, at.y)];
  var goal = vec3f();
  if (!is_free(p.w)) {
    goal = state[state_at(slot, DRIVE, at.y)].xyz - (state[header_at(slot, DRIFT)].xyz - motion.recenter);
  }
  let v = begin_frame(p.xyz, state[state_at(slot, VELOCITY, at.y)].xyz, p.w, goal, motion, c);
  let moved = p.xyz - motion.recenter;
  if (any(motion.recenter != vec3f())) {
    state[state_at(slot, POSITION, at.y)] = vec4f(moved, p.w);
  }
  let last_h = state[first + 2u].w;
  if (last_h != c.h) {
    let tug = state_at(slot, TUG, at.y);
    state[tug] = vec4f(tug_for_frame(state[tug].xyz, last_h, c), 0.0);
  }
  state[state_at(slot, VELOCITY, at.y)] = vec4f(v, 0.0);
  state[ahead_at(slot, 0.0, at.y)] = vec4f(position_after(moved, v, c.look_ahead), p.w);
}
