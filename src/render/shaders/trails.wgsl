// Fades the trails, lays the splatted particles over them, and writes the picture.

struct Blend {
  size: vec2u,
  kept: f32,         // share of a trail's brightness
  unit: f32,         // particles in a unit of weight
  opacity: f32,      // of one particle, in a sixtieth of a second
  frames: f32,       // sixtieths of a second since the last picture
  crowd: f32,        // particles that at once give a pixel half its full light
}

@group(0) @binding(0) var<uniform> blend: Blend;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var<storage, read_write> carries: array<u32>;
// Brightness in the low 16 bits, and speed in the high.
@group(0) @binding(3) var<storage, read_write> trails: array<u32>;
@group(0) @binding(4) var backdrop: texture_2d<f32>;
@group(0) @binding(5) var picture: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(32, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (any(id.xy >= blend.size)) {
    return;
  }
  let pixel = id.y * blend.size.x + id.x;
  let trail = trails[pixel];
  let sum = sums[pixel];
  let carry = carries[pixel];
  // Rounded down, so that every trail ends at zero.
  var brightness = floor(f32(trail & 0xffff) * blend.kept) / 65535;
  var speed = f32(trail >> 16) / 65535;

  if ((sum | carry) != 0) {
    sums[pixel] = 0;
    carries[pixel] = 0;
    let wraps = f32(carry & 0xffff);
    let weight = f32(sum & 4095) + 4096 * wraps;
    let mean = (f32(sum >> 12) + 1048576 * f32(carry >> 16) - wraps) / (255 * weight);
    let count = weight * blend.unit;
    let clear = max(1 - blend.opacity * min(count, 1.0), 1e-9);
    let alpha = 1 - pow(clear, max(count, 1.0) * blend.frames);
    // Light adds as the square of the brightness, which keeps thin clouds visible.
    let old = brightness * brightness * (1 - alpha);
    // Faint particles take many frames to build up, which blurs a moving crowd. Its density right
    // now is shown too, where that is brighter.
    let now = count / (count + blend.crowd);
    let added = max(alpha, now - old);
    brightness = sqrt(old + added);
    speed = mix(speed, mean, added / max(old + added, 1e-12));
  }
  trails[pixel] = pack2x16unorm(vec2f(brightness, speed));

  let colour = mix(PARTICLE_SLOW, PARTICLE_FAST, speed) * mix(PARTICLE_DIMMEST, 1.0, speed);
  let behind = textureLoad(backdrop, min(id.xy, textureDimensions(backdrop) - 1), 0).rgb;
  textureStore(picture, id.xy, vec4f(mix(behind, colour, brightness), 1));
}
