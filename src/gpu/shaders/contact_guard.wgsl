// One pass of the guard. It reads one copy of the leaders and lowers the other, so the order of
// invocations does not matter.

@group(0) @binding(10) var<uniform> turn: vec4u;  // x: which pass this is

fn leader_at(point: u32, copy: u32) -> u32 {
  return sum_at(LINKS, point) + (turn.x + copy) % 2u;
}

fn guard(index: u32) {
  let at = contacts[contact_at(VERTICES, index)];
  let facts = load(FACTS, index);
  let last = load(NORMAL, index);
  var leaders = at;
  if (turn.x > 0u) {
    leaders[$] = point_of(atomicLoad(&sums[leader_at(at[$], 0u)]));
  }
  let travels = four_at(TRAVEL, leaders);
  if (!may_come_too_near(facts.y, travels, last.w)) {
    return;
  }
  let x = after_travels(four_at(POINT, at), travels);
  if (!comes_too_near(facts.y, separation(x, nearest_shares(x, facts.z), last.xyz, last.w).tag, last.w)) {
    return;
  }
  leaders[$] = atomicLoad(&sums[leader_at(at[$], 0u)]);
  let leader = min(min(leaders.x, leaders.y), min(leaders.z, leaders.w));
  atomicMin(&sums[leader_at(at[$], 1u)], leader);
  raise(GUARDING + turn.x + 1u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let first = invocation(id, groups);
  if (header(GUARDING + turn.x) == 0u) {
    return;
  }
  let stride = groups.x * WORKGROUP_SIZE;
  for (var point = first; point < select(0u, meet.points, turn.x > 0u); point += stride) {
    atomicMin(&sums[leader_at(point, 1u)], atomicLoad(&sums[leader_at(point, 0u)]));
  }
  let pairs = min(header(PAIRS), room.pairs);
  for (var i = first; i < pairs; i += stride) {
    guard(i);
  }
}
