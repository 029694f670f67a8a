// Finds which contacts take part in the substep, and their vertices' loads.

var<workgroup> joined: atomic<u32>;
var<workgroup> books: vec4u;  // pairs, all contacts, crossings, and substeps taken
var<private> places: vec2u;   // the workgroup's first, and its stride

fn packed_at(count: u32) -> u32 {
  return places.x + count / WORKGROUP_SIZE * places.y + count % WORKGROUP_SIZE;
}

fn offer(at: vec4u, contact: Contact, travel: vec3f, thickness: f32) {
  if (!takes_part(contact, shares_of(weights_at(POINT, at)), travel, thickness)) {
    return;
  }
  let index = packed_at(atomicAdd(&joined, 1u));
  let shares = vector_of(contact.shares);
  contacts[contact_at(ENDS, index)] = at;
  store(AXIS, index, vec4f(contact.normal, contact.friction));
  store(SHARES, index, shares);
  store(LEEWAY, index, vec4f(contact.leeway, contact.urgency));
  store(IMPULSE, index, vec4f(0.0, 0.0, 0.0, -1.0));
  let loads = vec4u(ceil(abs(shares) * (contact.urgency / SHARE_UNIT)));
  if (loads[$] != 0u) { atomicAdd(&sums[sum_at(PUSH, at[$]) + 3u], loads[$]); }
}

fn aim_pair(index: u32, tangles: bool) {
  let at = contacts[contact_at(VERTICES, index)];
  var last = load(NORMAL, index);
  let facts = load(FACTS, index);
  if (tangles) {
    var knots: vec4f;
    knots[$] = f32(atomicLoad(&sums[sum_at(ESCAPE, at[$]) + 3u]));
    last.w = tangled_thickness(last.w, shares_of(knots), facts.z);
  }
  let x = four_at(POINT, at);
  let shares = nearest_shares(x, facts.z);
  let apart = separation(x, shares, last.xyz, last.w);
  store(NORMAL, index, vec4f(apart.vector, last.w));
  let travel = weigh(four_at(TRAVEL, at), shares);
  store(FACTS, index, vec4f(facts.x, apart.tag, facts.z, last.w));
  offer(at, pair_contact(shares, apart, travel, last.w, facts.x, meet.h), travel, last.w);
}

fn aim_bump(index: u32) {
  let at = contacts[contact_at(VERTICES, index)];
  let plane = load(NORMAL, index);
  let facts = load(FACTS, index);
  let shares = Shares(1.0 - facts.z - facts.w, facts.z, facts.w, 0.0);
  let travel = weigh(four_at(TRAVEL, at), shares);
  let tangent = Tangent(plane.xyz, plane.w, load(SURFACE, index).xyz, facts.x);
  let contact = bump_contact(corners_from(point_at(POINT, 0u), at.xyz), shares, shares_of(weights_at(POINT, at)),
                             travel, tangent, facts.y, f32(books.w) * meet.h, meet.h);
  offer(at, contact, travel, facts.y);
}

// One invocation keeps the books.
fn tally() {
  atomicStore(&sums[AGE], bitcast<u32>(header_number(AGE) + meet.h));
  if (header(TAKEN) == 0u) {
    atomicStore(&sums[SETTLING], atomicExchange(&sums[ROAMED], 0u));
  }
  atomicStore(&sums[STILL], select(bitcast<u32>(header_number(STILL) + meet.h), 0u, header(SETTLING) != 0u));
  if (meet.restarted != 0u && header(TAKEN) == 0u) {
    atomicStore(&sums[START_CROSSINGS], header(CROSSINGS));
    atomicStore(&sums[START_SUNKEN], header(SUNKEN));
  }
  let wanted = max(header(PAIRS), header(CANDIDATES) / 2u);
  let searched = atomicExchange(&sums[SEARCHING], 0u) != 0u;
  let looked = atomicExchange(&sums[LOOKING], 0u) != 0u;
  if (atomicExchange(&sums[OVERFLOWING], 0u) != 0u || (searched && wanted > room.pairs) ||
      (looked && header(BUMPS) > room.bumps)) {
    atomicAdd(&sums[OVERFLOWS], 1u);
  }
  atomicMax(&sums[MOST_PAIRS], wanted);
  atomicMax(&sums[MOST_BUMPS], header(BUMPS));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let first = invocation(id, groups);
  places = vec2u(first - lane, groups.x * WORKGROUP_SIZE);
  if (lane == 0u) {
    let pairs = min(header(PAIRS), room.pairs);
    let bumps = min(header(BUMPS), room.bumps);
    books = vec4u(pairs, (1u - header(ASLEEP)) * (pairs + bumps), header(CROSSINGS), header(TAKEN));
    atomicStore(&joined, 0u);
  }
  workgroupBarrier();
  for (var i = first; i < books.y; i += places.y) {
    if (i < books.x) {
      aim_pair(i, books.z != 0u);
    } else {
      aim_bump(i - books.x + room.pairs);
    }
  }
  workgroupBarrier();
  let count = atomicLoad(&joined);
  if (packed_at(count + lane) < room.pairs + room.bumps) {
    contacts[contact_at(ENDS, packed_at(count + lane))].x = NONE;
  }
  if (lane == 0u && count > 0u) {
    raise(GUARDING);
  }
  if (first == places.y - 1u) {
    tally();
  }
}
