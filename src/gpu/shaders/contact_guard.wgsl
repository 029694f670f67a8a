// The guard. A pass reads one copy of the leaders and lowers the other, so the order of invocations
// does not matter. After the last, each leader's pool is summed.

var<private> turn: u32;  // which pass this is

fn leader_at(point: u32, copy: u32) -> u32 {
  return sum_at(LINKS, point) + (turn + copy) % 2u;
}

fn guard(index: u32) {
  let at = contacts[contact_at(VERTICES, index)];
  var leaders = at;
  if (turn > 0u) {
    leaders[$] = point_of(atomicLoad(&sums[leader_at(at[$], 0u)]));
    if (all(leaders == at)) {
      return;
    }
  }
  let facts = load(FACTS, index);
  let travels = four_at(TRAVEL, leaders);
  if (!may_come_too_near(facts.y, travels, facts.w)) {
    return;
  }
  let last = load(NORMAL, index);
  let x = after_travels(four_at(POINT, at), travels);
  if (!comes_too_near(facts.y, separation(x, nearest_shares(x, facts.z), last.xyz, last.w).tag, last.w)) {
    return;
  }
  leaders[$] = atomicLoad(&sums[leader_at(at[$], 0u)]);
  let leader = min(min(leaders.x, leaders.y), min(leaders.z, leaders.w));
  atomicMin(&sums[leader_at(at[$], 1u)], leader);
  raise(GUARDING + turn + 1u);
}

// Read once for the workgroup, or all the device's invocations would queue for one word.
var<workgroup> pairs: u32;

// False if the pass before has left nothing to do.
fn take_pass(first: u32, stride: u32, lane: u32) -> bool {
  if (lane == 0u) {
    pairs = header(GUARDING + turn) * min(header(PAIRS), room.pairs);
  }
  let count = workgroupUniformLoad(&pairs);
  // Taking the leader's leader halves every chain.
  for (var point = first; point < select(0u, meet.points, turn > 0u && count > 0u); point += stride) {
    let leader = atomicLoad(&sums[leader_at(point, 0u)]);
    atomicMin(&sums[leader_at(point, 1u)], atomicLoad(&sums[leader_at(point_of(leader), 0u)]));
  }
  for (var i = first; i < count; i += stride) {
    guard(i);
  }
  return count > 0u;
}

fn add_to_pools(first: u32, stride: u32) {
  if (header(GUARDING + 1u) == 0u) {
    return;
  }
  for (var point = first; point < meet.points; point += stride) {
    let own = points[point_at(TRAVEL, point)];
    // That leaves out padding too, which has no leader.
    if (!is_free(own.w)) {
      continue;
    }
    let leader = point_of(leader_of(point));
    let lead = points[point_at(TRAVEL, leader)];
    let share = pool_share(Tagged(own.xyz, own.w), Tagged(lead.xyz, lead.w));
    add_vector(sum_at(POOL, leader), share.vector / PUSH_UNIT);
    atomicAdd(&sums[sum_at(POOL, leader) + 3u], u32(round(share.tag / SHARE_UNIT)));
  }
}

// x: the pass, or GUARD_PASSES for the pools. y: 1 if one workgroup takes all that is left from there.
@group(0) @binding(10) var<uniform> task: vec4u;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let first = invocation(id, groups);
  let stride = groups.x * WORKGROUP_SIZE;
  for (var next = task.x; next < GUARD_PASSES; next++) {
    turn = next;
    let worked = take_pass(first, stride, lane);
    if (task.y == 0u) {
      return;
    }
    if (!worked) {
      break;
    }
    storageBarrier();
  }
  add_to_pools(first, stride);
}
