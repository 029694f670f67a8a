// Applies the host's changes to single vertices.

@group(0) @binding(3) var<storage, read> edits: array<ClothEdit>;

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let at = locate(id, groups, job.edits);
  let edit = edits[at.y];
  let slot = edit.vertex / job.vertices;
  let vertex = edit.vertex % job.vertices;
  if (at.x > 0u || cloths[slot].substeps == 0.0) {
    return;
  }
  let position = state_at(slot, POSITION, vertex);
  if (edit.weight < 0.0) {
    state[position] = vec4f(edit.position - state[header_at(slot, DRIFT)].xyz, state[position].w);
    state[state_at(slot, VELOCITY, vertex)] = vec4f(edit.velocity, 0.0);
    state[state_at(slot, TUG, vertex)] = vec4f();
  } else {
    state[position].w = edit.weight;
    state[state_at(slot, DRIVE, vertex)] = vec4f(edit.position, 0.0);
  }
}
