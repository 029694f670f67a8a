// Lists the bumps of mesh colliders beneath each triangle of cloth.

var<private> frame: FaceFrame;
var<private> own: Sweep;
var<private> margin: f32;
var<private> scores: vec3f;
var<private> triangles: vec3u;

fn wanted(sweep: Sweep) -> bool {
  return sweeps_overlap(own, sweep) && may_lie_beneath(frame, sweep, max(scores.x, max(scores.y, scores.z)), margin);
}

fn visit(leaf: u32) {
  for (var triangle = 4u * leaf; triangle < 4u * leaf + 4u; triangle++) {
    let mesh = mesh_face_at(triangle);
    let offered = bump_scores(frame, mesh.face, mesh.solid, margin);
    triangles = select(triangles, vec3u(triangle), offered < scores);
    scores = min(scores, offered);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let triangle = invocation(id, groups);
  if (triangle >= meet.cloth_triangles || header(LOOKING) == 0u) {
    return;
  }
  let part = cloth_part(triangle);
  let at = part.first_point + triangle_in(part, triangle).xyz;
  let normals = corners_from(point_at(OUTWARDS, 0u), at);
  let outwards = normals.a + normals.b + normals.c;
  if (triangle - part.first_triangle >= part.triangles || all(outwards == vec3f()) ||
      any(weights_at(SPEED, at.xyzx) >= vec4f(part.most_pull))) {
    return;
  }
  let look = begin_look();
  let x = corners_from(point_at(POINT, 0u), at);
  let v = corners_from(point_at(SPEED, 0u), at);
  let face = SweptFace(x, Corners(position_after(x.a, v.a, look.length), position_after(x.b, v.b, look.length),
                                  position_after(x.c, v.c, look.length)));
  frame = face_frame(face, outwards);
  margin = part.margin;
  own = sweep_of(face, margin + part.slack);
  scores = vec3f(margin + part.slack);
  triangles = vec3u(NONE);
  walk(vec2u(0u, tree().leaves));
  for (var corner = 0u; corner < 3u; corner++) {
    if (triangles[corner] == NONE) {
      continue;
    }
    let place = atomicAdd(&sums[BUMPS], 1u);
    if (place >= room.bumps) {
      continue;
    }
    let mesh = mesh_face_at(triangles[corner]);
    let bump = find_bump(frame, mesh.face, mesh.solid, lean_towards(f32(corner), margin));
    let tangent = bump_tangent(x, frame.normal, bump, mesh.root_friction * part.root_friction, look);
    let contact = room.pairs + place;
    contacts[contact_at(VERTICES, contact)] = at.xyzx;
    store(NORMAL, contact, vec4f(tangent.normal, tangent.level));
    store(FACTS, contact, vec4f(tangent.root_friction, margin, bump.shares));
    store(SURFACE, contact, vec4f(tangent.velocity, 0.0));
  }
}
