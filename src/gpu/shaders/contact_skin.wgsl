// Skins the mesh colliders and the cloths' guides, at both ends of the frame.

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let vertex = invocation(id, groups);
  if (vertex >= meet.skinned) {
    return;
  }
  let part = parts[part_in(room.skinned_blocks_at, vertex / 16u)];
  if (part.moved == 0u) {
    return;
  }
  let at = part.skin_at + 3u * (vertex - part.first_skinned);
  let rest = bitcast<vec4f>(tables[at]);
  let weights = bitcast<vec4f>(tables[at + 1u]);
  let first = 2u * (part.first_joint + tables[at + 2u]);
  for (var end = 0u; end < 2u; end++) {
    var sum = vec3f();
    sum = add_joint(sum, joints[first[$] + end], rest.xyz, weights[$]);
    points[skinned_at(end, vertex)] = vec4f(sum, rest.w);
  }
}
