// One pass over the contacts that take part, which sums their pushes at the vertices.

fn solve(index: u32) {
  let friction = load(FACTS, index).w;
  if (friction < 0.0) {
    return;
  }
  let at = contacts[contact_at(VERTICES, index)];
  let shares = load(SHARES, index);
  let leeway = load(LEEWAY, index);
  let before = load(IMPULSE, index).xyz;
  let weights = weights_at(TRAVEL, at);
  var loads: vec4f;
  loads[$] = f32(atomicLoad(&sums[sum_at(PUSH, at[$]) + 3u])) * SHARE_UNIT;
  let contact = Contact(shares_of(shares), load(NORMAL, index).xyz, friction, leeway.xyz, leeway.w);
  let after = contact_impulse(contact, weigh(four_at(TRAVEL, at), contact.shares),
                              contact_mobility(contact, shares_of(weights), shares_of(loads)), before);
  if (all(after == before)) {
    return;
  }
  store(IMPULSE, index, vec4f(after, 0.0));
  let moves = shares * weights / PUSH_UNIT;
  if (moves[$] != 0.0) { add_vector(sum_at(PUSH, at[$]), (after - before) * moves[$]); }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let first = invocation(id, groups);
  let solves = header(GUARDING);
  if (first == 0u) {
    atomicStore(&sums[SOLVED], solves);
  }
  let pairs = min(header(PAIRS), room.pairs);
  let end = solves * (pairs + min(header(BUMPS), room.bumps));
  for (var i = first; i < end; i += groups.x * WORKGROUP_SIZE) {
    solve(select(i - pairs + room.pairs, i, i < pairs));
  }
}
