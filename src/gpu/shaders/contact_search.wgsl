// Lists the pairs of cloth triangles that may touch. A workgroup serves 16 triangles: its invocations
// descend the tree side by side, since a walk for each triangle is one long chain of loads.

fn tree() -> ContactTree {
  return room.cloths;
}

const MOST_NODES = 512u;
const MOST_NEAR = 1536u;

// The nodes of a level that overlap the 16, by the level's parity.
var<workgroup> nodes: array<u32, 2u * MOST_NODES>;
// Triangles whose bounds overlap one of the 16, which is in the low four bits.
var<workgroup> near: array<u32, MOST_NEAR>;
// The runs of 16 triangles that lie flat beside the 16, or NONE.
var<workgroup> flat: array<u32, 8>;
var<workgroup> counted: atomic<u32>;
var<workgroup> count: u32;

var<private> triangle: u32;
var<private> own: Sweep;
var<private> lie: Lie;
var<private> neighbours: vec4u;
var<private> part_span: vec2u;  // its cloth's first triangle, and how many it has
var<private> listed: u32;

fn lie_at(index: u32) -> Lie {
  let vectors = load_sweep(room.lies_at + 3u * index);
  return Lie(vectors.low_from, vectors.high_from, vectors.low_to, vectors.high_to);
}

fn lies_flat_beside(other: u32) -> bool {
  let index = other - part_span.x;
  let in_run = (neighbours & vec4u(0xffffu)) == vec4u((index / 16u) & 0xffffu);
  let marked = (neighbours & vec4u(0x10000u << (index % 16u))) != vec4u();
  return index < part_span.y && any(select(vec4(false), in_run, marked)) && !is_folded(lie, lie_at(other));
}

// Entry `index` of a run's Sheet, if it faces the same way.
fn flat_run(part: ContactPart, run: u32, index: u32) -> u32 {
  let own_run = run - part.first_triangle / 16u;
  if (16u * own_run >= part.triangles) {
    return NONE;
  }
  let entry = tables[part.hull_at + 2u * (part.triangles + own_run) + index / 4u][index % 4u];
  let other = select(run + entry - own_run, run, entry == NONE);
  let a = bounds[cone_at(run)];
  let b = bounds[cone_at(other)];
  return select(NONE, other, entry != NONE && face_one_way(Tagged(a.xyz, a.w), Tagged(b.xyz, b.w)));
}

fn is_flat(run: u32) -> bool {
  return any(vec4u(run) == vec4u(flat[0], flat[1], flat[2], flat[3])) ||
         any(vec4u(run) == vec4u(flat[4], flat[5], flat[6], flat[7]));
}

fn course_of(part: ContactPart, index: u32) -> SweptFace {
  let at = part.first_point + triangle_in(part, index).xyz;
  return SweptFace(corners_from(point_at(COURSE, 0u), at), corners_from(point_at(COURSE + 1u, 0u), at));
}

fn list_candidate(first: u32, second: u32) {
  let a = cloth_part(first);
  let b = cloth_part(second);
  if (faces_may_touch(course_of(a, first), course_of(b, second), a.half_thickness + b.half_thickness + a.slack + b.slack)) {
    let place = atomicAdd(&sums[CANDIDATES], 1u);
    if (place < arrayLength(&candidates)) {
      candidates[place] = vec2u(first, second);
    }
  }
}

// These two serve the walk that each triangle takes alone where the lists are too short.
fn wanted(sweep: Sweep) -> bool {
  return sweeps_overlap(own, sweep) && listed <= MOST_CANDIDATES;
}

fn visit(other: u32) {
  if (!lies_flat_beside(other)) {
    listed++;
    list_candidate(triangle, other);
  }
}

// What the invocations have counted since the last time.
fn take_count(lane: u32) -> u32 {
  workgroupBarrier();
  if (lane == 0u) {
    count = atomicExchange(&counted, 0u);
  }
  return workgroupUniformLoad(&count);
}

// Leaves the nodes of four triangles in `nodes`, and gives how many they are.
fn descend(first: u32, end: u32, lane: u32) -> u32 {
  let whole = load_sweep(node_at(tree().depth - 2u, first / 16u));
  var found = 1u;
  for (var level = 1u; level < tree().depth && found - 1u < MOST_NODES; level++) {
    for (var i = lane; i < 4u * found; i += WORKGROUP_SIZE) {
      let node = 4u * nodes[(level - 1u) % 2u * MOST_NODES + i / 4u] + i % 4u;
      if (node >= (first >> (2u * (tree().depth - level))) && node < nodes_before(end, level) &&
          !(level + 2u == tree().depth && is_flat(node)) && sweeps_overlap(whole, load_sweep(node_at(level, node)))) {
        nodes[level % 2u * MOST_NODES + min(atomicAdd(&counted, 1u), MOST_NODES - 1u)] = node;
      }
    }
    found = take_count(lane);
  }
  return found;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  _ = mention_bindings();
  let first = 16u * (group.y * groups.x + group.x);
  if (lane == 0u) {
    count = header(SEARCHING) * u32(first < meet.cloth_triangles);
    nodes[0] = 0u;
    atomicStore(&counted, 0u);
  }
  if (workgroupUniformLoad(&count) == 0u) {
    return;
  }
  let part = cloth_part(first);
  part_span = vec2u(part.first_triangle, part.triangles);
  triangle = first + lane % 16u;
  own = load_sweep(node_at(tree().depth, triangle));
  lie = lie_at(triangle);
  neighbours = tables[part.hull_at + part.triangles + min(triangle - part_span.x, part_span.y - 1u)];
  if (lane < 8u) {
    flat[lane] = flat_run(part, first / 16u, lane);
  }

  let found = descend(first, part.space_end, lane);
  for (var i = lane / 16u; i < select(0u, 4u * found, found <= MOST_NODES); i += WORKGROUP_SIZE / 16u) {
    let other = 4u * nodes[(tree().depth - 1u) % 2u * MOST_NODES + i / 4u] + i % 4u;
    if (other > triangle && sweeps_overlap(own, load_sweep(node_at(tree().depth, other))) && !lies_flat_beside(other)) {
      near[min(atomicAdd(&counted, 1u), MOST_NEAR - 1u)] = 16u * other + lane % 16u;
    }
  }
  let pairs = take_count(lane);
  if (found <= MOST_NODES && pairs <= MOST_NEAR) {
    for (var i = lane; i < pairs; i += WORKGROUP_SIZE) {
      list_candidate(first + near[i] % 16u, near[i] / 16u);
    }
  } else if (lane < 16u) {
    walk(vec2u(triangle + 1u, part.space_end));
    if (listed > MOST_CANDIDATES) {
      raise(OVERFLOWING);
    }
  }
}
