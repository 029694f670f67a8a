// Finds which vertices and edges of each two listed triangles may touch, and which have crossed.
// Only a few of the tests apply to any two triangles, so a workgroup first queues those, and then
// shares them out evenly.

// With corner `i` first.
fn turned_to(at: vec3u, i: u32) -> vec3u {
  return select(select(at.zxy, at.yzx, i == 1u), at, i == 0u);
}

fn test_pair(at: vec4u, edges: f32, a: ContactPart, b: ContactPart) {
  let x = four_at(COURSE, at);
  let shares = nearest_shares(x, edges);
  let apart = separation(x, shares, vec3f(), 0.0);
  var thickness = a.half_thickness + b.half_thickness;
  if (least_distance(apart, four_at(COURSE + 1u, at), edges) >= thickness + a.slack + b.slack) {
    return;
  }
  if (a.first_point == b.first_point) {
    let own = at - a.first_point;
    let rest = Four(rest_of(a, own.x).xyz, rest_of(a, own.y).xyz, rest_of(a, own.z).xyz, rest_of(a, own.w).xyz);
    thickness = own_thickness(rest, shares, thickness);
  }
  let pair = atomicAdd(&sums[PAIRS], 1u);
  if (pair < room.pairs) {
    contacts[contact_at(VERTICES, pair)] = at;
    store(NORMAL, pair, vec4f(apart.vector, thickness));
    store(FACTS, pair, vec4f(a.root_friction * b.root_friction, apart.tag, edges, 0.0));
  }
}

fn add_escape(point: u32, escape: vec3f) {
  add_vector(sum_at(ESCAPE, point), escape / SHARE_UNIT);
  atomicStore(&sums[sum_at(ESCAPE, point) + 3u], 1u);
}

fn test_crossing(own: vec3u, face: vec3u, a: ContactPart, b: ContactPart, counts: bool) {
  var crossing = cross_face(corners_from(point_at(COURSE, 0u), own), corners_from(point_at(COURSE, 0u), face));
  if (crossing.found == 0.0) {
    return;
  }
  if (a.first_point == b.first_point && was_modelled(crossing, rest_corners(a, own), rest_corners(a, face))) {
    crossing.escape = vec3f();
  }
  add_escape(own.x, crossing.escape * (1.0 - crossing.along));
  add_escape(own.y, crossing.escape * crossing.along);
  for (var i = 0u; i < 3u; i++) {
    add_escape(face[i], crossing.escape * -crossing.shares[i]);
  }
  if (counts) {
    atomicAdd(&sums[CROSSINGS], 1u);
  }
}

fn among(point: u32, at: vec3u) -> bool {
  return any(vec3u(point) == at);
}

// For each invocation, its two triangles: their points, and their parts.
var<workgroup> sides: array<vec4u, 2u * WORKGROUP_SIZE>;

// A test is 4 * side + the corner at which its vertex or edge lies, above the two bits of the other
// side's edge. Each kind has its own stretch of the queue.
const CORNERS = 0u;
const EDGES = 1u;
const PIERCINGS = 2u;
const COUNTS = 0x80000000u;  // a crossing of this edge
var<workgroup> queue: array<u32, 19u * WORKGROUP_SIZE>;
var<workgroup> queued: array<atomic<u32>, 3>;

fn queue_at(kind: u32, index: u32) -> u32 {
  return vec3u(0u, 6u, 15u)[kind] * WORKGROUP_SIZE + index;
}

fn enqueue(kind: u32, test: u32) {
  queue[queue_at(kind, atomicAdd(&queued[kind], 1u))] = test;
}

// The tests that start at a corner of one side. `own` and `other` end with their flags.
fn queue_side(side: u32, own: vec4u, other: vec4u) {
  let x = corners_from(point_at(COURSE, 0u), own.xyz);
  let face = corners_from(point_at(COURSE, 0u), other.xyz);
  let above = cross(face.b - face.a, face.c - face.a) * mat3x3f(x.a - face.a, x.b - face.a, x.c - face.a) > vec3f();
  let apart = !vec3(among(own.x, other.xyz), among(own.y, other.xyz), among(own.z, other.xyz));
  for (var i = 0u; i < 3u; i++) {
    let test = (4u * side + i) << 2u;
    let next = (i + 1u) % 3u;
    let owns_edge = (own.w & (u32(OWNS_EDGE) << i)) != 0u;
    if ((own.w & (u32(OWNS_CORNER) << i)) != 0u && apart[i]) {
      enqueue(CORNERS, test);
    }
    if (apart[i] && apart[next] && above[i] != above[next]) {
      enqueue(PIERCINGS, test | select(0u, COUNTS, owns_edge));
    }
    for (var k = 0u; k < select(0u, 3u, owns_edge && side % 2u == 0u); k++) {
      if ((other.w & (u32(OWNS_EDGE) << k)) != 0u && all(turned_to(own.xyz, i).xxyy != turned_to(other.xyz, k).xyxy)) {
        enqueue(EDGES, test | k);
      }
    }
  }
}

fn take_side(side: u32, triangle: u32) -> vec4u {
  let part = part_in(room.cloth_chunks_at, triangle / CHUNK);
  let own = triangle_in(parts[part], triangle);
  let at = parts[part].first_point + own.xyz;
  sides[side] = vec4u(at, part);
  return vec4u(at, own.w);
}

fn examine(kind: u32, test: u32) {
  let side = (test & ~COUNTS) >> 4u;
  let own = sides[side];
  let other = sides[side ^ 1u];
  let at = turned_to(own.xyz, (test >> 2u) & 3u);
  if (kind == PIERCINGS) {
    test_crossing(at, other.xyz, parts[own.w], parts[other.w], test >= COUNTS);
  } else {
    let four = select(vec4u(at.x, other.xyz), vec4u(at.xy, turned_to(other.xyz, test & 3u).xy), kind == EDGES);
    test_pair(four, f32(kind), parts[own.w], parts[other.w]);
  }
}

var<workgroup> listed: u32;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  _ = mention_bindings();
  if (lane == 0u) {
    listed = header(SEARCHING) * min(header(CANDIDATES), arrayLength(&candidates));
  }
  let count = workgroupUniformLoad(&listed);
  for (var first = group.x * WORKGROUP_SIZE; first < count; first += groups.x * WORKGROUP_SIZE) {
    if (lane < 3u) {
      atomicStore(&queued[lane], 0u);
    }
    workgroupBarrier();
    if (first + lane < count) {
      let a = take_side(2u * lane, candidates[first + lane].x);
      let b = take_side(2u * lane + 1u, candidates[first + lane].y);
      queue_side(2u * lane, a, b);
      queue_side(2u * lane + 1u, b, a);
    }
    workgroupBarrier();
    for (var kind = 0u; kind < 3u; kind++) {
      let tests = atomicLoad(&queued[kind]);
      for (var i = lane; i < tests; i += WORKGROUP_SIZE) {
        examine(kind, queue[queue_at(kind, i)]);
      }
    }
    workgroupBarrier();
  }
}
