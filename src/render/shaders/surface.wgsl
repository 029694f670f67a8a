// A lattice's surface and shadow, and the ground and backdrop behind everything.

struct Material {
  front: vec3f,
  back: vec3f,
}

@group(0) @binding(3) var<uniform> material: Material;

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
  let albedo = to_linear(tinted);

  let facing = dot(normal, LIGHT);
  let sun = sunlight_on(point.position, normal);
  // Thin cloth lets some of the light through.
  let key = KEY * sun * (max(facing, 0.0) + 0.3 * max(-facing, 0.0));
  let ambient = mix(BOUNCE, SKY, 0.5 + 0.5 * normal.y) + RIM * max(dot(normal, RIM_LIGHT), 0.0);
  let sheen = grazing * grazing * grazing * (0.6 * SKY + 0.2 * key);
  let mirror = max(dot(normal, normalize(LIGHT + to_eye)), 1e-9);
  let gloss = 0.45 * pow(mirror, 28.0) * key;
  return exposed(1.45 * albedo * (key + ambient) + sheen + gloss);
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
