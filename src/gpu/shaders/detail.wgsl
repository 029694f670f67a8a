// Writes a fine mesh's state table from its coarse cloth's.

@group(0) @binding(0) var<uniform> first_row: u32;  // of the cloth, in the buffers that it shares
@group(0) @binding(1) var<storage, read> rows: array<vec4u>;
@group(0) @binding(2) var<storage, read> stitches: array<Stitch>;
@group(0) @binding(3) var<storage, read> coarse_heads: array<vec4f>;
@group(0) @binding(4) var<storage, read> coarse_tails: array<vec2f>;
@group(0) @binding(5) var<storage, read> coarse_surfaces: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> heads: array<vec4f>;
@group(0) @binding(7) var<storage, read_write> tails: array<vec2f>;
@group(0) @binding(8) var<storage, read_write> surfaces: array<vec4f>;

fn coarse_row(row: u32) -> ClothRow {
  let head = coarse_heads[row];
  let surface = coarse_surfaces[row];
  return ClothRow(head.xyz, vec3f(head.w, coarse_tails[row]), surface.xyz, surface.w);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = id.y * groups.x * WORKGROUP_SIZE + id.x;
  if (index >= arrayLength(&rows)) {
    return;
  }
  let at = rows[index] + first_row;
  let row = follow_cloth(coarse_row(at.x), coarse_row(at.y), coarse_row(at.z), stitches[index]);
  heads[index] = vec4f(row.position, row.velocity.x);
  tails[index] = row.velocity.yz;
  surfaces[index] = vec4f(row.normal, row.strain);
}
