// Places the faces of like cloths or mesh colliders, with one invocation a face.

@group(0) @binding(0) var<storage, read> jobs: array<SurfaceJob>;
@group(0) @binding(1) var<storage, read_write> faces: array<Face>;
@group(0) @binding(2) var<storage, read> triangles: array<vec4u>;
// The heads of a cloth's rows, or the three rows of each joint at the start and at the end.
@group(0) @binding(3) var<storage, read> records: array<vec4f>;
@group(0) @binding(4) var<storage, read> skin: array<SkinVertex>;

var<private> job: SurfaceJob;

struct SkinVertex {
  rest: vec4f,
  weights: vec4f,
  joints: vec4u,
}

fn tagged(at: u32) -> Tagged {
  return Tagged(records[at].xyz, records[at].w);
}

fn joint_at(joint: u32, end: u32) -> Affine {
  let at = 6u * (job.first_record + joint) + 3u * end;
  return Affine(tagged(at), tagged(at + 1u), tagged(at + 2u));
}

fn place(vertex: u32, end: u32) -> vec3f {
  if (job.is_cloth == 1u) {
    return records[job.first_record + vertex].xyz;
  }
  let own = skin[vertex];
  var sum = vec3f();
  sum = add_joint(sum, joint_at(own.joints[$], end), own.rest.xyz, own.weights[$]);
  return sum;
}

fn corners(triangle: vec4u, end: u32) -> Corners {
  return Corners(place(triangle.x, end), place(triangle.y, end), place(triangle.z, end));
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let invocation = id.y * groups.x * WORKGROUP_SIZE + id.x;
  let part = invocation / arrayLength(&triangles);
  if (part >= arrayLength(&jobs) || jobs[part].moved == 0u) {
    return;
  }
  job = jobs[part];
  let index = invocation % arrayLength(&triangles);
  var before = after_of(faces[job.first_face + index]);
  if (job.is_cloth == 0u) {
    before = corners(triangles[index], 0u);
  }
  let after = corners(triangles[index], 1u);
  faces[job.first_face + index] = Face(before.a, job.margin, before.b, job.root_friction, before.c,
                                       job.body, after.a, after.b, after.c);
}
