// If the guard has given any vertex a leader, sums each leader's pool.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let point = invocation(id, groups);
  if (point >= meet.points || header(GUARDING + 1u) == 0u) {
    return;
  }
  let own = points[point_at(TRAVEL, point)];
  // That leaves out padding too, which has no leader.
  if (!is_free(own.w)) {
    return;
  }
  let leader = point_of(leader_of(point));
  let lead = points[point_at(TRAVEL, leader)];
  let share = pool_share(Tagged(own.xyz, own.w), Tagged(lead.xyz, lead.w));
  add_vector(sum_at(POOL, leader), share.vector / PUSH_UNIT);
  atomicAdd(&sums[sum_at(POOL, leader) + 3u], u32(round(share.tag / SHARE_UNIT)));
}
