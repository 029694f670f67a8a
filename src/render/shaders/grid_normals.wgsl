// The normal and the strain at each vertex of a grid.

@group(0) @binding(0) var<uniform> grid: vec4u;  // columns and rows
@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
@group(0) @binding(2) var<storage, read> strains: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> normals: array<vec4f>;

fn at(x: u32, y: u32) -> vec3f {
  return positions[y * grid.x + x].xyz;
}

fn unit(vector: vec3f) -> vec3f {
  return vector / max(length(vector), 1e-18);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= grid.xy)) {
    return;
  }
  let low = max(id.xy, vec2u(1)) - 1;
  let high = min(id.xy + 1, grid.xy - 1);
  let across = unit(at(high.x, id.y) - at(low.x, id.y));
  let up = unit(at(id.x, low.y) - at(id.x, high.y));
  let index = id.y * grid.x + id.x;
  // Cloth that stretches one way narrows the other, so the larger strain is the one to show.
  let s = strains[index];
  let strain = max(max(s.x, s.y), max(s.z, s.w));
  normals[index] = vec4f(unit(cross(across, up)), strain);
}
