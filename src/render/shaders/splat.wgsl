// Adds particles to the pixels that they fall on, with one atomic each.
//
// A word of `sums` has the pixel's weight in its low 12 bits and its weighted speed, from 0 to 255,
// in the rest. Whoever overflows a field counts that in `carries`, so the totals are exact.

struct Splat {
  origin: vec2f,  // px: the box's corner in the picture
  extent: vec2f,  // px: its size there
  scale: f32,
  inverse_max_speed: f32,
  lead: f32,      // s
  exposure: f32,  // s of motion in a streak
  radius: f32,    // px
  width: u32,
  count: u32,
  seed: u32,
}

@group(0) @binding(0) var<uniform> splat: Splat;
@group(0) @binding(1) var<storage, read> particles: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> carries: array<atomic<u32>>;

// Atomics on one word run one after another, so a heap would stall the GPU. A pixel this heavy is
// fully bright and has a steady mean, and a workgroup that has seen so leaves it alone.
const CROWDED = 2048u;
// A prime, so that a wall's pixels spread over the slots as the floor's do.
const SLOTS = 2039u;
var<workgroup> crowded: array<atomic<u32>, SLOTS>;  // a pixel's index plus one

const LONGEST_STREAK = 96.0;  // px

// Gives the pixel's weight before.
fn add(pixel: u32, weight: u32, speed: u32) -> u32 {
  let amount = weight + ((weight * speed) << 12);
  let before = atomicAdd(&sums[pixel], amount);
  let carry = (((before & 4095) + weight) >> 12) + select(0u, 1u << 16, before + amount < before);
  if (carry != 0) {
    atomicAdd(&carries[pixel], carry);
  }
  return before & 4095;
}

fn speed_of(particle: vec4f) -> u32 {
  return u32(min(length(particle.zw) * splat.inverse_max_speed, 1.0) * 255 + 0.5);
}

// From the box's corner, in pixels.
fn place(particle: vec4f, ago: f32) -> vec2f {
  return clamp((particle.xy - particle.zw * ago) * splat.scale, vec2f(0), splat.extent - 0.5);
}

fn index_of(at: vec2f) -> u32 {
  let pixel = vec2u(floor(at) + splat.origin);
  return pixel.y * splat.width + pixel.x;
}

@compute @workgroup_size(256)
fn points(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  // wgpu-native does not clear workgroup memory.
  for (var slot = id.x % 256; slot < SLOTS; slot += 256) {
    atomicStore(&crowded[slot], 0u);
  }
  workgroupBarrier();
  for (var i = id.x; i < splat.count; i += groups.x * 256) {
    let particle = particles[i];
    // Each is caught at its own moment since the last picture. Otherwise fast trails are dotted,
    // and all that bounced in one step are drawn as one line.
    let moment = f32(((i + splat.seed) * 0x9e3779b9u) >> 8) / 0x1000000;
    let pixel = index_of(place(particle, splat.lead + moment * splat.exposure));
    if (atomicLoad(&crowded[pixel % SLOTS]) != pixel + 1) {
      if (add(pixel, 1, speed_of(particle)) >= CROWDED) {
        atomicStore(&crowded[pixel % SLOTS], pixel + 1);
      }
    }
  }
}

// The path of a disc since the last picture, so that trails are unbroken at any frame rate.
fn streak(particle: vec4f) {
  let head = place(particle, splat.lead);
  var path = place(particle, splat.lead + splat.exposure) - head;
  path *= min(1.0, LONGEST_STREAK / max(length(path), 1e-6));
  let inverse_square = 1 / max(dot(path, path), 1e-6);
  let inverse_rise = 1 / select(path.y, 1e-6, abs(path.y) < 1e-6);
  let reach = splat.radius + 0.5;
  let low = floor(max(min(head, head + path) - reach + 0.5, vec2f(0)));
  let high = min(max(head, head + path) + reach - 0.5, splat.extent - 1);
  let speed = speed_of(particle);
  for (var y = low.y; y <= high.y; y += 1) {
    // Only the stretch of the path that is within reach of this row.
    let stretch = saturate((y + 0.5 - head.y + vec2f(-reach, reach)) * inverse_rise);
    let ends = head.x + path.x * stretch;
    let last = min(max(ends.x, ends.y) + reach - 0.5, high.x);
    for (var x = max(floor(min(ends.x, ends.y) - reach + 0.5), low.x); x <= last; x += 1) {
      let offset = vec2f(x, y) + 0.5 - head;
      let away = length(offset - path * saturate(dot(offset, path) * inverse_square));
      let coverage = u32(saturate(reach - away) * 16 + 0.5);
      if (coverage != 0) {
        add(index_of(vec2f(x, y)), coverage, speed);
      }
    }
  }
}

@compute @workgroup_size(256)
fn streaks(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  for (var i = id.x; i < splat.count; i += groups.x * 256) {
    streak(particles[i]);
  }
}
