// One frame, with one invocation a row. Capitals are constants, so what a pool does not use is not
// compiled. Up to eight forces and eight solids lie in uniform buffers and are written out one by
// one, with two bits for each in FORCE_KINDS and SOLID_KINDS; more are looped over.

@group(0) @binding(6) var<uniform> constants: PoolStep;
// `forces` and `solids` are bindings 7 and 8.
@group(0) @binding(9) var<storage, read> faces: array<Face>;
@group(0) @binding(10) var<storage, read> nodes: array<Node>;

// With what the compiler may fold away.
fn shared_step() -> PoolStep {
  var known = constants;
  known.sticky = f32(STICKS);
  known.flat = f32(FLAT);
  return known;
}

fn add_force(pull: vec3f, p: vec3f, force: Force, kind: u32) -> vec3f {
  if (kind == ATTRACTOR) {
    return add_attractor(pull, p, force);
  }
  if (kind == VORTEX) {
    return add_vortex(pull, p, force);
  }
  if (FLAT == 1) {
    return add_flat_turbulence(pull, p, force);
  }
  return add_turbulence(pull, p, force);
}

fn pull_on(flight: Flight) -> vec3f {
  let p = halfway(flight);
  var pull = flight.pull;
  if (GUSTS == 1) {
    pull = add_gusty_wind(pull, p, shared_step());
  } else if (DRAG == 1) {
    pull = add_wind(pull, shared_step());
  }
  if (POINTER == 1) {
    pull = add_pointer(pull, p, shared_step());
  }
  if ($ < FORCES) { pull = add_force(pull, p, forces[$].force, (u32(FORCE_KINDS) >> (2u * $u)) & 3u); }
  if (FORCES < 0) {
    for (var i = 0u; i < job.forces; i++) {
      pull = add_force(pull, p, forces[i].force, forces[i].kind);
    }
  }
  return pull;
}

fn flown(flight: Flight) -> Flight {
  var lags = free_lags(flight);
  if (STRONG_DRAG == 1) {
    lags = strong_lags(flight, shared_step());
  } else if (DRAG == 1) {
    lags = mild_lags(flight, shared_step());
  }
  if (LIMITED == 1) {
    return limit_flight(fly(flight, lags, shared_step()), shared_step());
  }
  return fly(flight, lags, shared_step());
}

// The first touch so far. Faces count on from the solids.
struct Found {
  search: Approach,
  order: f32,
  index: u32,
}

fn offer(found: ptr<function, Found>, search: Approach, index: u32) {
  let order = order_of(search);
  if (order < (*found).order) {
    *found = Found(search, order, index);
  }
}

fn probe_solid(search: Approach, chord: Chord, flight: Flight, solid: Collider, kind: u32) -> Approach {
  let p = point_on(chord, search);
  var probe: Tagged;
  if (kind == PLANE) {
    probe = probe_plane(p, solid);
  } else if (kind == CAPSULE) {
    probe = probe_capsule(p, solid);
  } else {
    probe = probe_box(p, solid);
  }
  return approach_solid(search, probe, chord, flight, shared_step());
}

fn meet_solid(found: ptr<function, Found>, flight: Flight, index: u32, kind: u32) {
  var chord = Chord(flight.position, flight.travel);
  if (MOVES == 1 && solids[index].moves == 1u) {
    chord = chord_seen_by(flight, solids[index].obstacle);
  }
  // Nearly all flights end here, so the first probe stands outside the loop.
  var search = probe_solid(Approach(), chord, flight, solids[index].obstacle.solid, kind);
  if (search.outcome < 0.0) {
    return;
  }
  for (var i = 1; i < MOST_APPROACHES && search.outcome == 0.0; i++) {
    search = probe_solid(search, chord, flight, solids[index].obstacle.solid, kind);
  }
  offer(found, search, index);
}

fn crosses(node: u32, flight: Flight) -> u32 {
  return u32(may_cross(flight, nodes[node].low.xyz, nodes[node].high.xyz, shared_step()));
}

// A walk takes two levels of the heap at a time, since four nodes share a cache line and it is the
// chain of loads that costs.
struct Walk {
  node: u32,
  left: vec2u,  // four bits for each step down, the last lowest: the nodes that are still to be entered
}

// Node 0 is above the root. Where the tree's depth is odd, the walk starts at the root's children.
fn start_walk(leaves: u32, flight: Flight) -> Walk {
  return Walk(0u, vec2u(crosses(1u, flight) * select(2u, 12u, (leaves & 0xaaaaaaaau) != 0u), 0u));
}

// The next leaf whose bounds the flight may cross, or 0.
fn next_leaf(walk: ptr<function, Walk>, leaves: u32, flight: Flight) -> u32 {
  var node = (*walk).node;
  var left = (*walk).left;
  var leaf = 0u;
  while (leaf == 0u && any(left != vec2u())) {
    while ((left.x & 15u) == 0u) {
      left = vec2u((left.x >> 4u) | (left.y << 28u), left.y >> 4u);
      node /= 4u;
    }
    let child = 4u * node + firstTrailingBit(left.x);
    left.x &= left.x - 1u;
    if (child >= leaves) {
      leaf = child;
    } else {
      node = child;
      let wanted = crosses(4u * node, flight) + 2u * crosses(4u * node + 1u, flight) +
                   4u * crosses(4u * node + 2u, flight) + 8u * crosses(4u * node + 3u, flight);
      left = vec2u((left.x << 4u) | wanted, (left.y << 4u) | (left.x >> 28u));
    }
  }
  *walk = Walk(node, left);
  return leaf;
}

// Each invocation goes on to its next likely face before any starts a search, which keeps a
// subgroup together in the costly part.
fn meet_faces(found: ptr<function, Found>, flight: Flight) {
  let leaves = arrayLength(&nodes) / 2u;
  var walk = start_walk(leaves, flight);
  loop {
    var node: u32;
    var seen: Four;
    var margin: f32;
    loop {
      node = next_leaf(&walk, leaves, flight);
      if (node == 0u) {
        break;
      }
      let face = faces[node - leaves];
      seen = seen_by_face(before_of(face), after_of(face), flight, shared_step());
      margin = face.margin;
      if (may_reach_face(seen, margin, flight, shared_step())) {
        break;
      }
    }
    if (node == 0u) {
      break;
    }
    var search = Approach();
    for (var i = 0; i < MOST_APPROACHES && search.outcome == 0.0; i++) {
      search = approach_face(search, seen, margin, flight, shared_step());
    }
    offer(found, search, job.solids + node - leaves);
  }
}

fn first_touch(flight: Flight) -> Found {
  var found = Found(Approach(), 2.0, 0u);
  if ($ < SOLIDS) { meet_solid(&found, flight, $u, (u32(SOLID_KINDS) >> (2u * $u)) & 3u); }
  if (SOLIDS < 0) {
    for (var i = 0u; i < job.solids; i++) {
      let followers = solids[i].followers;
      if (followers > 0u && !may_cross(flight, solids[i].low, solids[i].high, shared_step())) {
        i += followers;
      } else {
        meet_solid(&found, flight, i, solids[i].kind);
      }
    }
  }
  if (SURFACES == 1) {
    meet_faces(&found, flight);
  }
  return found;
}

fn is_face(found: Found) -> bool {
  return SURFACES == 1 && (SOLIDS == 0 || found.index >= job.solids);
}

fn touch_of(found: Found, flight: Flight) -> Touch {
  if (is_face(found)) {
    let face = faces[found.index - job.solids];
    return touch_face(found.search, before_of(face), after_of(face), face.root_friction, flight,
                      shared_step());
  }
  if (MOVES == 1 && solids[found.index].moves == 1u) {
    return touch_moving(found.search, flight, solids[found.index].obstacle, shared_step());
  }
  return touch_still(found.search, flight, solids[found.index].obstacle.solid.root_friction);
}

fn record(index: u32, found: Found, flight: Flight, touch: Touch) {
  let place = atomicAdd(&tally.hit_count, 1u);
  if (place >= job.max_hits) {
    return;
  }
  var body: u32;
  if (is_face(found)) {
    body = faces[found.index - job.solids].body;
  } else {
    body = solids[found.index].body;
  }
  tally.hits[place] = HitRecord(touch.position, impact_speed(flight, touch), touch.normal,
                                first_row + index, job.seconds,
                                job.fraction + time_at(flight, touch.share), body, 0u);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = index_of(id, groups);
  if (!is_used(index)) {
    return;
  }
  // The dead go through the same motions in no time. A branch on the age would make the other
  // loads wait for that one, and leave gaps in the stores.
  var row = load_row(index);
  var flight = begin_flight(row, shared_step());
  flight.pull = pull_on(flight);
  flight = flown(flight);
  if ((SOLIDS != 0 || SURFACES == 1) && flight.end > flight.start) {
    for (var touches = 1; ; touches++) {
      let found = first_touch(flight);
      if (found.order == 2.0) {
        break;
      }
      let touch = touch_of(found, flight);
      if (RECORDS == 1 && (DIES == 1 || is_hit(flight, touch, shared_step()))) {
        record(index, found, flight, touch);
      }
      if (DIES == 1) {
        store_row(index, perish(row, flight, touch));
        return;
      }
      flight = strike(flight, touch, shared_step());
      if (STICKS == 1 || touches == MOST_TOUCHES) {
        break;
      }
      flight = flown(flight);
      if (may_slide(flight, touch)) {
        flight = slide(flight, touch, shared_step());
      }
      if (job.still == 1u && all(flight.travel == vec3f())) {
        break;
      }
    }
  }
  row = end_flight(row, flight, shared_step());
  if (BOXED == 1) {
    row = keep_in_box(row, shared_step());
  }
  store_row(index, row);
}
