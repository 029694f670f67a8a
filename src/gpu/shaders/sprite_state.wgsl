// One part of a pool, for the shaders that draw it. It follows the printed sprite_of.

struct SpriteJob {
  look: SpriteLook,
  offset: u32,
  count: u32,
  dimensions: u32,
}

@group(0) @binding(0) var<uniform> job: SpriteJob;
@group(0) @binding(1) var<storage, read> heads: array<vec4f>;
// 2D particles have none, so any buffer stands in.
@group(0) @binding(2) var<storage, read> tails: array<vec2f>;
@group(0) @binding(3) var<storage, read> lives: array<vec2f>;

fn sprite_at(index: u32) -> Sprite {
  let row = job.offset + index;
  let head = heads[row];
  var position = vec3f(head.xy, 0);
  var velocity = vec3f(head.zw, 0);
  if (job.dimensions == 3) {
    position = head.xyz;
    velocity = vec3f(head.w, tails[row]);
  }
  return sprite_of(position, velocity, lives[row].x, lives[row].y, job.look);
}
