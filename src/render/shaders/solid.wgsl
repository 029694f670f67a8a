// Colliders.

struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  // The columns of the matrix that takes these to the world.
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
  // The cofactors keep a normal on the anticlockwise side under any stretch or mirror.
  let cofactors = mat3x3f(cross(vertex.y.xyz, vertex.z.xyz), cross(vertex.z.xyz, vertex.x.xyz),
                          cross(vertex.x.xyz, vertex.y.xyz));
  return SolidPoint(scene.view_projection * vec4f(position, 1), position,
                    unit(cofactors * vertex.normal));
}

@fragment
fn solid_fragment(point: SolidPoint, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  if (is_sunk(point)) {
    discard;
  }
  return shaded(point, select(-1.0, 1.0, front));
}

// A wall does not block the view from behind it.
@fragment
fn wall_fragment(point: SolidPoint, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  if (!front || is_sunk(point)) {
    discard;
  }
  return shaded(point, 1.0);
}

// The floor has no depth to hide what is below it.
fn is_sunk(point: SolidPoint) -> bool {
  return scene.grid > 0 && point.position.y < scene.ground;
}

fn shaded(point: SolidPoint, side: f32) -> vec4f {
  let normal = side * unit(point.normal);
  let key = KEY * sunlight_on(point.position, normal) * max(dot(normal, LIGHT), 0.0);
  let mirror = max(dot(normal, normalize(LIGHT + normalize(scene.eye - point.position))), 1e-9);
  return exposed(to_linear(COLLIDER) * (key + room_light(normal)) + 0.08 * pow(mirror, 40.0) * key);
}
