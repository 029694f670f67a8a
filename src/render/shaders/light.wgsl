// The lights and their shadow. Light is linear until a fragment returns.

@group(0) @binding(1) var shadow_map: texture_depth_2d;
@group(0) @binding(2) var shadow_test: sampler_comparison;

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

fn unit(vector: vec3f) -> vec3f {
  return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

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

// The same on a surface, tested a little off its lit side so that it does not shadow itself.
fn sunlight_on(position: vec3f, normal: vec3f) -> f32 {
  let texel = 2 * TEXEL * SHADOW_REACH * scene.stage.w;
  let lift = (normal * sign(dot(normal, LIGHT)) * 4.5 + LIGHT * 2) * texel;
  return sunlight(position + lift, vec2f(0), 4, 1.3);
}

// A softer and whiter surround than the lattice's, which leaves a dye its own colour in the shade.
fn room_light(normal: vec3f) -> vec3f {
  return mix(vec3f(0.06, 0.06, 0.08), vec3f(0.17, 0.19, 0.25), 0.5 + 0.5 * normal.y) +
         vec3f(0.14, 0.14, 0.2) * max(dot(normal, RIM_LIGHT), 0.0) +
         vec3f(0.08) * max(-dot(normal, scene.forward), 0.0);
}

fn to_linear(colour: vec3f) -> vec3f {
  return pow(max(colour, vec3f(1e-9)), vec3f(2.2));
}

fn to_display(light: vec3f) -> vec3f {
  return pow(max(light, vec3f(1e-9)), vec3f(1 / 2.2));
}

// Highlights roll off instead of clipping.
fn exposed(light: vec3f) -> vec4f {
  return vec4f(to_display(light * inverseSqrt(1 + 0.6 * light * light)), 1);
}
