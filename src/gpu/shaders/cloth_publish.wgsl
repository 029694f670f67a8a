// Writes the state table, with a row for each vertex of the user's mesh.

@group(0) @binding(3) var<storage, read> lists: array<u32>;
@group(0) @binding(4) var<storage, read> hinges: array<Hinges>;
@group(0) @binding(5) var<storage, read_write> heads: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> tails: array<vec2f>;
@group(0) @binding(7) var<storage, read_write> surfaces: array<vec4f>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.outputs);
  let slot = at.x;
  if (slot >= job.slots || cloths[slot].substeps == 0.0) {
    return;
  }
  // The top bit marks a vertex whose faces wind the other way.
  let output = lists[job.outputs_at + at.y];
  let vertex = output & 0x7fffffffu;
  let positions = state_at(slot, POSITION, 0u);
  var sum = Tagged();
  let end = lists[job.corner_starts_at + vertex + 1u];
  for (var i = lists[job.corner_starts_at + vertex]; i < end; i++) {
    let corner = lists[job.corner_places_at + i];
    let which = corner % 3u;
    let first = corner - which;
    let x = Corners(state[positions + lists[first]].xyz, state[positions + lists[first + 1u]].xyz,
                    state[positions + lists[first + 2u]].xyz);
    let facet = describe_triangle(x, hinges[corner / 3u]);
    let strain = select(select(facet.values.z, facet.values.y, which == 1u), facet.values.x, which == 0u);
    sum = add_corner(sum, Tagged(facet.normal, strain));
  }
  let origin = cloths[slot].base + state[header_at(slot, DRIFT)].xyz;
  let velocity = state[state_at(slot, VELOCITY, vertex)];
  let row = slot * job.outputs + at.y;
  heads[row] = vec4f(origin + state[positions + vertex].xyz, velocity.x);
  tails[row] = velocity.yz;
  surfaces[row] = vec4f(smooth_normal(sum.vector) * select(-1.0, 1.0, output == vertex), sum.tag);
}
