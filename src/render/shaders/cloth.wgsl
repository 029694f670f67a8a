// Cloth, as fabric or as a heat map, from the state table's own buffers.

struct Vertex {
  @location(0) head: vec4f,
  @location(1) tail: vec2f,
  @location(2) surface: vec4f,
  @location(3) rest: vec3f,    // in the mesh's units
  @location(4) dye: vec4f,     // sRGB, and the metres in a unit of the mesh
  @location(5) finish: vec3f,  // how much it shows gloss, threads and light from behind
}

struct ClothPoint {
  @builtin(position) clip: vec4f,
  @location(0) from_eye: vec3f,
  @location(1) rest: vec3f,  // m
  // The normal's products with itself, which are the same for its opposite: in a mesh whose faces
  // wind both ways, one triangle's corners can point to different sides. The last is the strain.
  @location(2) @interpolate(perspective, centroid) squares: vec3f,
  @location(3) @interpolate(perspective, centroid) products: vec4f,
  @location(4) @interpolate(flat) dye: vec3f,
  @location(5) @interpolate(flat) finish: vec3f,
}

fn drawn_at(vertex: Vertex) -> vec3f {
  return vertex.head.xyz - vec3f(vertex.head.w, vertex.tail) * scene.lead;
}

@vertex
fn shadow_vertex(vertex: Vertex) -> @builtin(position) vec4f {
  return vec4f(in_light(drawn_at(vertex)), 1);
}

@vertex
fn cloth_vertex(vertex: Vertex) -> ClothPoint {
  let position = drawn_at(vertex);
  let normal = vertex.surface.xyz;
  return ClothPoint(scene.view_projection * vec4f(position, 1), position - scene.eye,
                    vertex.rest * vertex.dye.w, normal * normal,
                    vec4f(normal * normal.yzx, vertex.surface.w), vertex.dye.rgb, vertex.finish);
}

// The smooth normal on the side that is seen.
fn normal_of(point: ClothPoint) -> vec3f {
  let facet = unit(cross(unit(dpdy(point.from_eye)), unit(dpdx(point.from_eye))));
  let products = point.products.xyz;
  return unit(point.squares * facet + products * facet.yzx + products.zxy * facet.zxy +
              1e-4 * facet);
}

fn scramble(cell: vec3f) -> vec3f {
  let spread = fract(cell * 0.1031 + vec3f(0.13, 0.47, 0.71));
  return fract(spread * spread * (spread + 33.33) * 67.7);
}

// Thicker and thinner threads along the mesh's own axes, about zero. They fade out before they
// become finer than the pixels.
fn threads(place: vec3f) -> f32 {
  let shade = mix(scramble(floor(place)), scramble(floor(place) + 1), fract(place)) - 0.5;
  let width = fwidth(place);
  // Along the axis that a piece nearly faces, they would widen into contour lines.
  let crossed = width / max(max(width.x, width.y), max(width.z, 1e-9));
  return dot(shade, saturate(1.5 - 1.5 * width) * smoothstep(vec3f(0.15), vec3f(0.6), crossed));
}

@fragment
fn fabric_fragment(point: ClothPoint, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  let normal = normal_of(point);
  let to_eye = -unit(point.from_eye);
  let weave = threads(point.rest / 0.0025) + 0.5 * threads(point.rest / 0.009);
  let albedo = to_linear(point.dye * select(CLOTH_BACK, 1.0, front)) * (1 + point.finish.y * weave);

  let facing = dot(normal, LIGHT);
  let sun = KEY * sunlight_on(scene.eye + point.from_eye, normal);
  // Light that passes through has met the dye twice.
  let through = point.finish.z * sqrt(albedo) * max(-facing, 0.0);
  let diffuse = albedo * (sun * (max(facing, 0.0) + through) + room_light(normal));
  // Loose fibres catch the light where the cloth turns away.
  let grazing = 1 - min(abs(dot(normal, to_eye)), 1.0);
  let sheen = grazing * grazing * grazing * sqrt(albedo) * (0.07 + 0.1 * sun * abs(facing));
  let mirror = max(dot(normal, normalize(LIGHT + to_eye)), 1e-9);
  let gloss = point.finish.x * pow(mirror, 24.0) * sun * saturate(4 * facing);
  return exposed(1.1 * diffuse + sheen + gloss);
}

// Shaded only enough to show the folds, so that a colour can be read anywhere.
@fragment
fn strain_fragment(point: ClothPoint) -> @location(0) vec4f {
  let normal = normal_of(point);
  let decades = log(max(point.products.w / CLOTH_LEAST_STRAIN, 1.0));
  let place = 4 * decades / log(CLOTH_FULL_STRAIN / CLOTH_LEAST_STRAIN);
  var colour = mix(CLOTH_HEAT_0, CLOTH_HEAT_1, saturate(place));
  colour = mix(colour, CLOTH_HEAT_2, saturate(place - 1));
  colour = mix(colour, CLOTH_HEAT_3, saturate(place - 2));
  colour = mix(colour, CLOTH_HEAT_4, saturate(place - 3));
  let sun = sunlight_on(scene.eye + point.from_eye, normal) * max(dot(normal, LIGHT), 0.0);
  return vec4f(colour * (0.55 + 0.25 * abs(dot(normal, scene.forward)) + 0.2 * sun), 1);
}
