// Writes the state table, with a row for each vertex of the user's mesh.

@group(0) @binding(3) var<storage, read> lists: array<u32>;
@group(0) @binding(4) var<storage, read> hinges: array<Hinges>;
@group(0) @binding(5) var<storage, read_write> heads: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> tails: array<vec2f>;
@group(0) @binding(7) var<storage, read_write> surfaces: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.outputs);
  let slot = job.stale_begin + at.x;
  if (slot >= job.stale_end || cloths[slot].substeps == 0.0) {
    return;
  }
  // The top bit marks a vertex whose faces wind the other way.
  let output = lists[job.outputs_at + at.y];
  let vertex = output & 0x7fffffffu;
  let positions = state_at(slot, POSITION, 0u);
  let here = state[positions + vertex].xyz;
  var sum = Tagged();
  let end = lists[job.corner_starts_at + vertex + 1u];
  for (var i = lists[job.corner_starts_at + vertex]; i < end; i++) {
    let corner = lists[job.corner_places_at + i];
    // Counted from this vertex, so that the compiler drops what only the other corners need.
    let which = corner % 3u;
    let first = corner - which;
    let x = Corners(here, state[positions + lists[first + (which + 1u) % 3u]].xyz,
                    state[positions + lists[first + (which + 2u) % 3u]].xyz);
    var rest = hinges[corner / 3u];
    rest.cotangents = select(select(rest.cotangents.zxy, rest.cotangents.yzx, which == 1u),
                             rest.cotangents, which == 0u);
    let facet = describe_triangle(x, rest);
    sum = add_corner(sum, Tagged(facet.normal, facet.values.x));
  }
  let origin = cloths[slot].base + state[header_at(slot, DRIFT)].xyz;
  let velocity = state[state_at(slot, VELOCITY, vertex)];
  let row = slot * job.outputs + at.y;
  heads[row] = vec4f(origin + here, velocity.x);
  tails[row] = velocity.yz;
  surfaces[row] = vec4f(smooth_normal(sum.vector) * select(-1.0, 1.0, output == vertex), sum.tag);
}
