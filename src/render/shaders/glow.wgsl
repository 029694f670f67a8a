// Lays the sprites' light over the backdrop, and clears it for the next picture.

@group(0) @binding(0) var<storage, read_write> light: array<u32>;
@group(0) @binding(1) var backdrop: texture_2d<f32>;
@group(0) @binding(2) var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(32, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(picture);
  if (any(id.xy >= size)) {
    return;
  }
  let word = 3 * (id.y * size.x + id.x);
  let sum = min(vec3u(light[word], light[word + 1], light[word + 2]), vec3u(FULL_LIGHT));
  if (any(sum != vec3u(0))) {
    light[word] = 0;
    light[word + 1] = 0;
    light[word + 2] = 0;
  }
  // Crowds roll off to white instead of clipping, and one opaque sprite is nearly at full light.
  let glow = 1 - exp(vec3f(sum) * (-1.8 / LIGHT_UNIT));
  let behind = textureLoad(backdrop, min(id.xy, textureDimensions(backdrop) - 1), 0).rgb;
  textureStore(picture, id.xy, vec4f(mix(behind, vec3f(1), glow), 1));
}
