// Adds the light of a pool's particles to the pixels that they cover. A thread paints a small sprite
// alone, and its workgroup paints the large ones together.

struct Lens {
  view_projection: mat4x4f,
  size: vec2f,        // px
  ground: vec2f,      // the floor's 1 / depth is x + y * row; not above zero where there is none
  focal: f32,         // px
  near: f32,          // the least depth that is drawn
  inverse_near: f32,  // from the depth buffer to 1 / depth; zero where nothing can hide a particle
  most_dotted: f32,   // px²: sprites up to this are drawn as one pixel
}

@group(0) @binding(4) var<uniform> lens: Lens;
@group(0) @binding(5) var depths: texture_depth_multisampled_2d;
// Red, green and blue of each pixel.
@group(0) @binding(6) var<storage, read_write> light: array<atomic<u32>>;

// The falloff of this radius gives the same light wherever it lies among the pixels. Smaller
// sprites are widened to it and dimmed, so they neither twinkle nor vanish.
const LEAST_RADIUS = 1.0;   // px
const MOST_ALONE = 200.0;   // px²
const SIDE = 16u;           // of a workgroup, as it lies over a large sprite

var<workgroup> large_count: atomic<u32>;
var<workgroup> large: array<u32, 256>;

// A sprite in the picture: a disc at `head`, drawn out along `path`.
struct Stroke {
  head: vec2f,
  path: vec2f,
  nearness: vec2f,  // 1 / depth, at both ends
  radius: f32,      // px; zero if it cannot be seen
  softness: f32,    // how far it fades behind a surface
  light: vec3f,
}

fn pixel_of(clip: vec4f) -> vec2f {
  return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * lens.size;
}

fn stroke_of(index: u32) -> Stroke {
  let sprite = sprite_at(index);
  let front = lens.view_projection * vec4f(sprite.position, 1);
  if (sprite.size <= 0 || sprite.opacity <= 0 || front.w <= lens.near) {
    return Stroke();
  }
  let trail = lens.view_projection * vec4f(sprite.trail, 0);
  let back = front + trail * min((front.w - lens.near) / max(-trail.w, 1e-20), 1.0);
  let head = pixel_of(front);
  let path = pixel_of(back) - head;
  let exact = sprite.size / 2 * lens.focal / front.w;
  let radius = max(exact, LEAST_RADIUS);
  let long = length(path);
  let dimmed = exact / radius * (2 * exact + long) / (2 * radius + long);
  return Stroke(head, path, 1 / vec2f(front.w, back.w), radius, radius * front.w / lens.focal,
                sprite.colour * sprite.opacity * dimmed);
}

// Evenly from 0 to 1.
fn chance(seed: u32) -> vec3f {
  var mixed = seed * 0x9e3779b9u;
  mixed = (mixed ^ (mixed >> 15)) * 0x85ebca6bu;
  mixed ^= mixed >> 13;
  return vec3f((vec3u(mixed) >> vec3u(0, 10, 20)) & vec3u(1023)) / 1024;
}

// `along` is from 0 at the head to 1. `dither` makes light that is too faint to count add up.
fn add(stroke: Stroke, at: vec2f, along: f32, weight: f32, dither: f32) {
  let pixel = vec2u(at);
  let seen = textureLoad(depths, min(pixel, textureDimensions(depths) - 1), 0);
  let surface = max(max(seen * lens.inverse_near, lens.ground.x + lens.ground.y * at.y), 1e-20);
  let gap = 1 / surface - 1 / mix(stroke.nearness.x, stroke.nearness.y, along);
  let shown = saturate(1 + gap / stroke.softness);
  let amounts = vec3u(stroke.light * (weight * shown * LIGHT_UNIT) + dither);
  let word = 3 * (pixel.y * u32(lens.size.x) + pixel.x);
  // A full pixel is left alone, so that a heap neither stalls the GPU nor overflows.
  if (amounts.x != 0 && atomicLoad(&light[word]) < FULL_LIGHT) {
    atomicAdd(&light[word], amounts.x);
  }
  if (amounts.y != 0 && atomicLoad(&light[word + 1]) < FULL_LIGHT) {
    atomicAdd(&light[word + 1], amounts.y);
  }
  if (amounts.z != 0 && atomicLoad(&light[word + 2]) < FULL_LIGHT) {
    atomicAdd(&light[word + 2], amounts.z);
  }
}

// Every `stride`th pixel along both axes, from `first` on.
fn paint(stroke: Stroke, first: vec2f, stride: f32, dither: f32) {
  let head = stroke.head;
  let path = stroke.path;
  let reach = stroke.radius;
  let inverse_square = 1 / max(dot(path, path), 1e-6);
  let inverse_rise = 1 / select(path.y, 1e-6, abs(path.y) < 1e-6);
  // A streak fades towards its end, but a disc that barely moves stays a disc.
  let fading = saturate(length(path) / (2 * reach));
  let top = ceil(max(min(head.y, head.y + path.y) - reach - 0.5, 0.0));
  let bottom = min(max(head.y, head.y + path.y) + reach, lens.size.y);
  for (var y = top + first.y + 0.5; y < bottom; y += stride) {
    // Only the stretch of the path that is within reach of this row.
    let ends = head.x + path.x * saturate((y - head.y + vec2f(-reach, reach)) * inverse_rise);
    let left = ceil(max(min(ends.x, ends.y) - reach - 0.5, 0.0));
    let right = min(max(ends.x, ends.y) + reach, lens.size.x);
    for (var x = left + first.x + 0.5; x < right; x += stride) {
      let offset = vec2f(x, y) - head;
      let along = saturate(dot(offset, path) * inverse_square);
      let away = (offset - path * along) / reach;
      let falloff = 1 - dot(away, away);
      if (falloff > 0) {
        add(stroke, vec2f(x, y), along, falloff * falloff * (1 - along * fading), dither);
      }
    }
  }
}

// False if the sprite is left to the workgroup.
fn paint_alone(index: u32) -> bool {
  let stroke = stroke_of(index);
  let tail = stroke.head + stroke.path;
  if (stroke.radius == 0 || any(max(stroke.head, tail) + stroke.radius < vec2f(0)) ||
      any(min(stroke.head, tail) - stroke.radius > lens.size)) {
    return true;
  }
  let luck = chance(index);
  let long = length(stroke.path);
  // The integral of paint()'s weights.
  let area = stroke.radius * (1.05 * stroke.radius + 0.53 * long);
  if (area <= lens.most_dotted) {
    let along = 1 - sqrt(luck.z);
    let at = stroke.head + stroke.path * along + (luck.xy - 0.5) * stroke.radius;
    if (all(at >= vec2f(0)) && all(at < lens.size)) {
      add(stroke, at, along, area, fract(luck.x * 32));
    }
  } else if (2 * stroke.radius * (2 * stroke.radius + long) <= MOST_ALONE) {
    paint(stroke, vec2f(0), 1, luck.x);
  } else {
    return false;
  }
  return true;
}

@compute @workgroup_size(256)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) thread: u32) {
  // wgpu-native does not clear workgroup memory.
  if (thread == 0) {
    atomicStore(&large_count, 0u);
  }
  workgroupBarrier();
  let index = (group.y * groups.x + group.x) * 256 + thread;
  if (index < job.count) {
    if (!paint_alone(index)) {
      large[atomicAdd(&large_count, 1u)] = index;
    }
  }
  workgroupBarrier();
  let count = atomicLoad(&large_count);
  for (var i = 0u; i < count; i++) {
    paint(stroke_of(large[i]), vec2f(vec2u(thread % SIDE, thread / SIDE)), f32(SIDE),
          chance(large[i]).x);
  }
}
