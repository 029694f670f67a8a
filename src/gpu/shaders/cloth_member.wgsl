// How a vertex's substep goes on after its tethers, in a member: it meets the mesh colliders and its
// painted limits too, and is handed to the contact solver. The shader binds `meet` and `points`.

const MEMBERS = true;

fn point_for(vertex: u32, c: ClothStep) -> u32 {
  return 16u * u32(c.member.first_block) + vertex;
}

fn offset_of(slot: u32, c: ClothStep) -> vec3f {
  return contact_offset(state[header_at(slot, DRIFT)].xyz, c);
}

fn confine(free: Moving, slot: u32, vertex: u32, taken: f32, rescuing: f32, c: ClothStep) -> Moving {
  var point = meet_colliders(free, slot, taken, rescuing, c);
  let offset = offset_of(slot, c);
  if (meet.meshes > 0u) {
    let first = tangent_at(point_for(vertex, c), 0u);
    let second = tangent_at(point_for(vertex, c), 1u);
    let time = taken * c.h;
    let probe = probe_tangent(point.position + offset, first, time);
    let wedge = probe_wedge(probe, probe_tangent(point.position + offset, second, time), c.margin);
    point = meet_surface(point, wedge, first.velocity, 0.0, 0.0, c);
    point = meet_surface(point, probe, first.velocity, first.root_friction, rescuing, c);
    point = meet_surface(point, probe_tangent(point.position + offset, second, time), second.velocity,
                         second.root_friction, rescuing, c);
  }
  if (c.member.guide_block < 0.0) {
    return point;
  }
  let place = 16u * u32(c.member.guide_block) + vertex;
  let tip = place + (job.vertices + 15u) / 16u * 16u;
  let start = points[skinned_at(0u, place)];
  let goal = Goal(start.xyz, points[skinned_at(1u, place)].xyz, points[skinned_at(0u, tip)].xyz,
                  points[skinned_at(1u, tip)].xyz, start.w);
  return keep_near_goal(point, goal, offset, (taken + 1.0) / c.substeps, rescuing, point.position - free.position, c);
}

// The travel includes any rescue from where the substep started.
fn share_travel(point: Moving, slot: u32, vertex: u32, c: ClothStep) {
  let start = points[point_at(POINT, point_for(vertex, c))];
  points[point_at(TRAVEL, point_for(vertex, c))] =
      vec4f(position_after((point.position + offset_of(slot, c)) - start.xyz, point.velocity, c.h), start.w);
}

fn confine_vertex(free: Moving, start: vec4f, slot: u32, vertex: u32, taken: f32, c: ClothStep) -> Moving {
  let point = take_shift(confine(free, slot, vertex, taken, 1.0, c), start.xyz, start.w, c);
  share_travel(point, slot, vertex, c);
  return point;
}
