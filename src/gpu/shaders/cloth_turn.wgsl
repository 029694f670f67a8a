// Turns one cloth about its base.

@group(0) @binding(3) var<uniform> turn: ClothTurn;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.vertices);
  if (at.x > 0u || cloths[turn.slot].substeps == 0.0) {
    return;
  }
  turn_record(state_at(turn.slot, POSITION, at.y));
  turn_record(state_at(turn.slot, VELOCITY, at.y));
  turn_record(state_at(turn.slot, TUG, at.y));
  if (at.y == 0u) {
    turn_record(header_at(turn.slot, DRIFT));
  }
}

fn turn_record(at: u32) {
  let record = state[at];
  state[at] = vec4f(turned(record.xyz, Corners(turn.x_axis, turn.y_axis, turn.z_axis)), record.w);
}
