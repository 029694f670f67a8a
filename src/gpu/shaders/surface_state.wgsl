// The triangles that particles meet, and the tree over them.

// Its corners at the start of the frame and at the end. Padding between parts has no margin.
struct Face {
  a: vec3f,
  margin: f32,
  b: vec3f,
  root_friction: f32,
  c: vec3f,
  body: u32,
  next_a: vec3f,
  next_b: vec3f,
  next_c: vec3f,
}

// The root is node 1, and the children of n are 2n and 2n + 1. The second half are the faces' own.
struct Node {
  low: vec4f,
  high: vec4f,
}

fn before_of(face: Face) -> Corners {
  return Corners(face.a, face.b, face.c);
}

fn after_of(face: Face) -> Corners {
  return Corners(face.next_a, face.next_b, face.next_c);
}
