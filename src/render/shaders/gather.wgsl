// Copies the drawn nodes out of one part of a lattice, with the strain of their real springs.

struct Gather {
  size: vec2u,   // nodes
  drawn: vec2u,  // nodes
  stride: u32,
  first_row: u32,
  end_row: u32,
  stored_row: u32,  // the row at the start of the buffers
  spacing: f32,
  lead: f32,  // s
  floor: f32,
}

@group(0) @binding(0) var<uniform> gather: Gather;
@group(0) @binding(1) var<storage, read> heads: array<vec4f>;
@group(0) @binding(2) var<storage, read> tails: array<vec2f>;
// Position and speed.
@group(0) @binding(3) var<storage, read_write> positions: array<vec4f>;
// Of the springs to the right, down, down-right and down-left.
@group(0) @binding(4) var<storage, read_write> strains: array<vec4f>;

fn index_of(node: vec2u) -> u32 {
  return (node.y - gather.stored_row) * gather.size.x + node.x;
}

// Where there is no such spring, its opposite stands in, for shading the surface's edge.
fn strain(node: vec2u, offset: vec2i) -> f32 {
  var other = vec2u(vec2i(node) + offset);
  if (any(other >= gather.size)) {
    other = vec2u(vec2i(node) - offset);
  }
  if (any(other >= gather.size)) {
    return 0.0;
  }
  let rest = gather.spacing * length(vec2f(offset));
  return distance(heads[index_of(node)].xyz, heads[index_of(other)].xyz) / rest - 1;
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let node = min(id.xy * gather.stride, gather.size - 1);
  if (any(id.xy >= gather.drawn) || node.y < gather.first_row || node.y >= gather.end_row) {
    return;
  }
  let head = heads[index_of(node)];
  let velocity = vec3f(head.w, tails[index_of(node)]);
  var position = head.xyz - velocity * gather.lead;
  position.y = max(position.y, min(gather.floor, head.y));
  let out = id.y * gather.drawn.x + id.x;
  positions[out] = vec4f(position, length(velocity));
  strains[out] = vec4f(strain(node, vec2i(1, 0)), strain(node, vec2i(0, 1)),
                       strain(node, vec2i(1, 1)), strain(node, vec2i(-1, 1)));
}
