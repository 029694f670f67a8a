// Ends a member's substep or, if ENDS is 0, begins its frame. Either way it shows the contact solver
// where the next substep starts.

@group(0) @binding(4) var<uniform> meet: ContactJob;
@group(0) @binding(5) var<storage, read_write> points: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> sums: array<atomic<u32>>;

fn end_substep(slot: u32, vertex: u32, own: u32, start: vec4f, v: vec4f, c: ClothStep) -> Moving {
  var point = Moving(start.xyz, v.xyz, vec3f());
  if (header(SOLVED) != 0u) {
    atomicStore(&sums[sum_at(PUSH, own) + 3u], 0u);
    let leader = leader_of(own);
    let pool_at = sum_at(POOL, point_of(leader));
    let mass = f32(atomicLoad(&sums[pool_at + 3u])) * SHARE_UNIT;
    if (point_of(leader) != own || mass > 1.0) {
      let joining = follow_leader(point, points[point_at(TRAVEL, own)].xyz, points[point_at(TRAVEL, point_of(leader))].xyz);
      let following = take_shift(confine(joining, slot, vertex, v.w, 0.0, c), start.xyz, start.w, c);
      point = keep_momentum(joining, following, Tagged(summed_vector(pool_at) * PUSH_UNIT, mass),
                            f32(leader >> POINT_BITS), c);
    }
  }
  var velocity = point.velocity;
  var p = position_after(point.position, velocity, c.h);
  if (header(CROSSINGS) != 0u) {
    p = untangle(p, summed_vector(sum_at(ESCAPE, own)) * SHARE_UNIT, start.w, c.h);
  }
  let drive = state[state_at(slot, DRIVE, vertex)];
  let taken = v.w + 1.0;
  let ends_round = taken == drive.w;
  let tug = state[state_at(slot, TUG, vertex)].xyz;
  velocity = select(accelerate(velocity, drive.xyz, tug, start.w, c), velocity, ends_round);
  state[state_at(slot, POSITION, vertex)] = vec4f(p, start.w);
  state[state_at(slot, VELOCITY, vertex)] = vec4f(velocity, taken);
  state[ahead_at(slot, taken, vertex)] =
      vec4f(position_after(p, velocity, select(c.h, c.look_ahead, ends_round)), start.w);
  return Moving(p, velocity, vec3f());
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.vertices);
  let slot = at.x;
  let vertex = at.y;
  if (!is_running(slot)) {
    return;
  }
  let c = cloths[slot];
  let own = point_for(vertex, c);
  let start = state[state_at(slot, POSITION, vertex)];
  let v = state[state_at(slot, VELOCITY, vertex)];
  if (ENDS == 0) {
    let asleep = meet.drowsy != 0u && header_number(STILL) > SLEEP_TIME && (header(PAIRS) | header(BUMPS)) != 0u;
    if (own == 0u) {
      atomicStore(&sums[ASLEEP], u32(asleep));
    }
    // Shaders leave alone a cloth that has taken all its substeps.
    if (asleep) {
      state[state_at(slot, VELOCITY, vertex)] = vec4f(0.0, 0.0, 0.0, c.substeps);
      return;
    }
  } else if (v.w >= c.substeps) {
    return;
  }
  var point = Moving(start.xyz, v.xyz, vec3f());
  if (ENDS != 0) {
    point = end_substep(slot, vertex, own, start, v, c);
  }
  let taken = u32(v.w) + u32(ENDS);
  let p = point.position + offset_of(slot, c);
  points[point_at(POINT, own)] = vec4f(p, start.w * c.member.lightness);
  if (ENDS == 0) {
    let place = points[point_at(RESTING, own)].xyz;
    if (header(SETTLING) != 0u) {
      points[point_at(RESTING, own)] = vec4f(p, 0.0);
    } else if (has_strayed(p, place, place, 0.0, c.member.slack)) {
      raise(ROAMED);
    }
  }
  if (own == 0u) {
    atomicStore(&sums[TAKEN], taken);
    atomicStore(&sums[GUARDING + $u], 0u);
  }
  let checks = taken % meet.check_every == 0u && meet.meeting != 0u;
  let looks = taken % meet.look_every == 0u && meet.meshes > 0u;
  if (taken == meet.substeps || !(checks || looks)) {
    return;
  }
  points[point_at(SPEED, own)] = vec4f(point.velocity, squared_pull(state[state_at(slot, TUG, vertex)].xyz, c.h));
  let wait = c.h * f32(meet.check_every);
  if (checks && has_strayed(position_after(p, point.velocity, wait), points[point_at(COURSE, own)].xyz,
                            points[point_at(COURSE + 1u, own)].xyz,
                            (header_number(AGE) + wait) / max(header_number(HORIZON), c.h), c.member.slack)) {
    raise(STRAYED);
  }
  if (looks && has_moved_on(p, point.velocity, points[point_at(SEEN, own)].xyz, c.h * f32(meet.look_every), c.margin)) {
    raise(MOVED_ON);
  }
}
