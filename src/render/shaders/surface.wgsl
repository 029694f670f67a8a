// Lit surfaces, their shadows, and the ground and backdrop behind them. Light is linear until a
// fragment returns.

struct Material {
  front: vec3f,
  back: vec3f,
}

@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_test: sampler_comparison;
@group(0) @binding(3) var<uniform> material: Material;

// Towards the key light, and the axes of the shadow map across it.
const LIGHT = vec3f(-0.4948, 0.7521, 0.4354);
const LIGHT_RIGHT = vec3f(0.6606, 0.0000, 0.7507);
const LIGHT_UP = vec3f(0.5646, 0.6591, -0.4968);
const KEY = vec3f(1.0, 0.94, 0.86);
const RIM_LIGHT = vec3f(0.8, 0.36, -0.48);
const RIM = vec3f(0.3, 0.22, 0.5);
const SKY = vec3f(0.17, 0.21, 0.32);
const BOUNCE = vec3f(0.05, 0.05, 0.09);

// The shadow map reaches this many of the stage's radii from its centre.
const SHADOW_REACH = 1.5;
const TEXEL = 1.0 / 1024;

// x and y from -1 to 1 across the shadow map; z is greater nearer the light.
fn in_light(position: vec3f) -> vec3f {
  let offset = (position - scene.stage.xyz) / (scene.stage.w * SHADOW_REACH);
  return vec3f(dot(offset, LIGHT_RIGHT), dot(offset, LIGHT_UP), 0.5 + dot(offset, LIGHT) / 8);
}

// The share of the key light that arrives, from `taps` by `taps` filtered tests `gap` texels apart.
// `nudge` moves them all by a share of a gap.
fn sunlight(position: vec3f, nudge: vec2f, taps: i32, gap: f32) -> f32 {
  let seen = in_light(position);
  if (max(abs(seen.x), abs(seen.y)) >= 1) {
    return 1.0;
  }
  let shift = nudge - f32(taps - 1) / 2;
  let corner = vec2f(0.5, -0.5) * seen.xy + 0.5 + shift * gap * TEXEL;
  var sum = 0.0;
  for (var y = 0; y < taps; y++) {
    for (var x = 0; x < taps; x++) {
      let at = corner + vec2f(vec2i(x, y)) * gap * TEXEL;
      sum += textureSampleCompareLevel(shadow_map, shadow_test, at, max(seen.z, 0.0));
    }
  }
  return smoothstep(0.0, 1.0, sum / f32(taps * taps));
}

fn to_display(light: vec3f) -> vec3f {
  return pow(max(light, vec3f(1e-9)), vec3f(1 / 2.2));
}

@vertex
fn shadow_vertex(@location(0) position: vec4f) -> @builtin(position) vec4f {
  return vec4f(in_light(position.xyz), 1);
}

struct SurfacePoint {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  // Taken inside the triangle: beyond the edge of a sliver they would run wild and sparkle.
  @location(1) @interpolate(perspective, centroid) normal_and_strain: vec4f,
}

@vertex
fn surface_vertex(@location(0) position: vec4f, @location(1) normal: vec4f) -> SurfacePoint {
  return SurfacePoint(scene.view_projection * vec4f(position.xyz, 1), position.xyz, normal);
}

@fragment
fn surface_fragment(point: SurfacePoint, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let outward = point.normal_and_strain.xyz;
  let normal = outward * select(-1.0, 1.0, front) / max(length(outward), 1e-9);
  let to_eye = normalize(scene.eye - point.position);
  let grazing = 1 - min(abs(dot(normal, to_eye)), 1.0);
  // As in shot silk, each side takes on the other's colour where it turns away. Strain passes
  // through the back's colour too, as the straight way from cyan to rose is grey.
  let strain = point.normal_and_strain.w;
  let turned = 0.8 * smoothstep(0.1, 0.9, grazing);
  let strained = smoothstep(0.0, 0.6 * SPRING_FULL_STRAIN, strain);
  let dye = mix(material.front, material.back, max(select(1 - turned, turned, front), strained));
  let tinted = strain_colour(dye, strain * min(abs(strain) / SPRING_FULL_STRAIN, 1.0));
  let albedo = pow(max(tinted, vec3f(1e-9)), vec3f(2.2));

  // Tested a little off the lit side, so that the surface does not shadow itself.
  let facing = dot(normal, LIGHT);
  let lift = (normal * sign(facing) * 4.5 + LIGHT * 2) * 2 * TEXEL * SHADOW_REACH * scene.stage.w;
  let sun = sunlight(point.position + lift, vec2f(0), 4, 1.3);

  // Thin cloth lets some of the light through.
  let key = KEY * sun * (max(facing, 0.0) + 0.3 * max(-facing, 0.0));
  let ambient = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y) + RIM * max(dot(normal, RIM_LIGHT), 0.0);
  let sheen = grazing * grazing * grazing * (0.6 * SKY + 0.2 * key);
  let mirror = max(dot(normal, normalize(LIGHT + to_eye)), 1e-9);
  let gloss = 0.45 * pow(mirror, 28.0) * key;
  let light = 1.45 * albedo * (key + ambient) + sheen + gloss;
  // Highlights roll off instead of clipping.
  return vec4f(to_display(light * inverseSqrt(1 + 0.6 * light * light)), 1);
}

@vertex
fn backdrop_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

// The ground has no depth, so that cloth lying on it never flickers through.
@fragment
fn backdrop_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  let off_centre = (pixel.xy - scene.size * vec2f(0.5 + scene.shift, 0.5)) / scene.focal;
  let ray = scene.forward + scene.right * off_centre.x - scene.up * off_centre.y;
  let glow = 1 / (1 + 9 * dot(off_centre, off_centre));
  var light = mix(vec3f(0.0006, 0.0008, 0.002), vec3f(0.004, 0.0058, 0.014), glow * glow);

  let depth = (scene.ground - scene.eye.y) / min(ray.y, -1e-6);
  let position = scene.eye + ray * depth;
  let cell = position.xz / max(scene.grid, 1e-9);
  let blur = max(fwidth(cell), vec2f(1e-9));
  let out = (position.xz - scene.stage.xz) / scene.stage.w;
  let pool = exp(-0.42 * dot(out, out));
  if (ray.y < 0 && depth > 0 && pool > 0.002) {
    let lines = saturate(1 - abs(fract(cell + 0.5) - 0.5) / blur) * saturate(1 - 4 * blur);
    let paint = 1 + select(0.0, 0.7 * max(lines.x, lines.y), scene.grid > 0);
    // Neighbouring pixels fill in each other's gaps.
    let nudge = fract(floor(pixel.xy) / 2) - 0.25;
    let sun = mix(1.0, sunlight(position, nudge, 4, 4.5), scene.shadow);
    light += vec3f(0.024, 0.032, 0.06) * paint * pool * mix(0.22, 1.0, sun);
  }
  // An ordered dither hides the bands of so dark a gradient, and still compresses.
  let dither = fract(dot(floor(pixel.xy), vec2f(0.5, 0.25))) - 0.375;
  return vec4f(to_display(light) + dither / 255, 1);
}
