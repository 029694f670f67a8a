// What the 3D shaders share.

struct Scene {
  view_projection: mat4x4f,
  eye: vec3f,
  right: vec3f,
  up: vec3f,
  forward: vec3f,
  stage: vec4f,  // the centre and the radius of a sphere around the bodies
  size: vec2f,   // px
  focal: f32,    // px
  ground: f32,   // its height
  grid: f32,     // the distance between a floor's lines; zero where there is no floor
  shadow: f32,   // how dark it is on the ground, from 0 to 1
  shift: f32,    // as in OrbitCamera
  lead: f32,     // s, as in View
}

@group(0) @binding(0) var<uniform> scene: Scene;

fn strain_colour(rest: vec3f, strain: f32) -> vec3f {
  let full = select(SPRING_COMPRESSED, SPRING_STRETCHED, strain > 0);
  return mix(rest, full, min(abs(strain) / SPRING_FULL_STRAIN, 1.0));
}
