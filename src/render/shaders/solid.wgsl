// Colliders.

struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  // The columns of solid_matrix().
  @location(2) x: vec4f,
  @location(3) y: vec4f,
  @location(4) z: vec4f,
  @location(5) center: vec4f,
}

struct SolidPoint {
  @builtin(position) clip: vec4f,
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
}

fn turned(vertex: Vertex, own: vec3f) -> vec3f {
  return mat3x3f(vertex.x.xyz, vertex.y.xyz, vertex.z.xyz) * own;
}

@vertex
fn shadow_vertex(vertex: Vertex) -> @builtin(position) vec4f {
  return vec4f(in_light(vertex.center.xyz + turned(vertex, vertex.position)), 1);
}

@vertex
fn solid_vertex(vertex: Vertex) -> SolidPoint {
  let position = vertex.center.xyz + turned(vertex, vertex.position);
  return SolidPoint(scene.view_projection * vec4f(position, 1), position,
                    turned(vertex, vertex.normal));
}

@fragment
fn solid_fragment(point: SolidPoint, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  // A wall does not block the view from behind it. The floor has no depth to hide what is sunk in it.
  if (!front || (scene.grid > 0 && point.position.y < scene.ground)) {
    discard;
  }
  let normal = normalize(point.normal);
  let key = KEY * sunlight_on(point.position, normal) * max(dot(normal, LIGHT), 0.0);
  let mirror = max(dot(normal, normalize(LIGHT + normalize(scene.eye - point.position))), 1e-9);
  return exposed(to_linear(COLLIDER) * (key + room_light(normal)) + 0.08 * pow(mirror, 40.0) * key);
}
