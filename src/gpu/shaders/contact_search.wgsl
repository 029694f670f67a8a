// Lists the pairs of cloth triangles whose bounds overlap, except neighbours that lie flat.

fn tree() -> ContactTree {
  return room.cloths;
}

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

fn wanted(sweep: Sweep) -> bool {
  return sweeps_overlap(own, sweep) && listed <= MOST_CANDIDATES;
}

fn visit(other: u32) {
  let index = other - part_span.x;
  let in_run = (neighbours & vec4u(0xffffu)) == vec4u((index / 16u) & 0xffffu);
  let marked = (neighbours & vec4u(0x10000u << (index % 16u))) != vec4u();
  if (index < part_span.y && any(in_run & marked) && !is_folded(lie, lie_at(other))) {
    return;
  }
  listed++;
  let place = atomicAdd(&sums[CANDIDATES], 1u);
  if (place < arrayLength(&candidates)) {
    candidates[place] = vec2u(triangle, other);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  triangle = invocation(id, groups);
  if (triangle >= meet.cloth_triangles || header(SEARCHING) == 0u) {
    return;
  }
  let part = cloth_part(triangle);
  part_span = vec2u(part.first_triangle, part.triangles);
  if (triangle - part_span.x >= part_span.y) {
    return;
  }
  own = load_sweep(node_at(tree().depth, triangle));
  lie = lie_at(triangle);
  neighbours = tables[part.hull_at + part.triangles + triangle - part_span.x];
  walk(triangle + 1u);
  if (listed > MOST_CANDIDATES) {
    raise(OVERFLOWING);
  }
}
