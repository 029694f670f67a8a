// A pool's vertex streams, from its state.
@group(0) @binding(4) var<storage, read_write> places: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> trails: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> colours: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let index = id.y * groups.x * 256 + id.x;
  if (index >= job.count) { return; }
  let sprite = sprite_at(index);
  places[index] = vec4f(sprite.position, sprite.size);
  trails[index] = vec4f(sprite.trail, sprite.speed);
  colours[index] = vec4f(sprite.colour, sprite.opacity);
}
