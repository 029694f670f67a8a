// A workgroup bounds one chunk of the cloths' triangles or, if MESHES is 1, of the colliders', and the
// four levels of the tree above them. A collider's tree has no nodes for single triangles.

fn tree() -> ContactTree {
  if (MESHES != 0) {
    return room.meshes;
  }
  return room.cloths;
}

var<workgroup> packed: array<mat3x4f, CHUNK>;
var<workgroup> needed: u32;

fn course_of(point: u32, horizon: f32) -> mat2x3f {
  let p = points[point_at(POINT, point)].xyz;
  return mat2x3f(p, position_after(p, points[point_at(SPEED, point)].xyz, horizon));
}

fn bound_cloth(triangle: u32) -> Sweep {
  let part = cloth_part(triangle);
  let own = triangle_in(part, triangle);
  let at = part.first_point + own.xyz;
  let horizon = next_horizon(header_number(AGE), meet.h * f32(meet.check_every));
  let a = course_of(at.x, horizon);
  let b = course_of(at.y, horizon);
  let c = course_of(at.z, horizon);
  let face = SweptFace(Corners(a[0], b[0], c[0]), Corners(a[1], b[1], c[1]));
  let lie = lie_of(face, middle_of(rest_corners(part, at)));
  packed[triangle % CHUNK] = mat3x4f(vec4f(lie.normal_from, 0.0), vec4f(lie.normal_to, 0.0), vec4f());
  store_three(room.lies_at + 3u * triangle, pack_sweep(Sweep(lie.normal_from, lie.normal_to, lie.middle, lie.rest)));
  let present = triangle - part.first_triangle < part.triangles && part.half_thickness > 0.0;
  return sweep_of(face, select(-OUT_OF_REACH, part.half_thickness + part.slack, present));
}

// Of the normals that bound_cloth has left in `packed`.
fn fit_cone(run: u32) {
  let first = 16u * run % CHUNK;
  var sum = vec3f();
  for (var i = first; i < first + 16u; i++) {
    sum += packed[i][0].xyz + packed[i][1].xyz;
  }
  let axis = sum * inverseSqrt(dot(sum, sum) + 1e-30);
  var squared = 0.0;
  for (var i = first; i < first + 16u; i++) {
    squared = max(squared, squared_lean(packed[i][0].xyz, packed[i][1].xyz, axis));
  }
  bounds[cone_at(run)] = vec4f(axis, sqrt(squared));
}

fn set_courses(first: u32, stride: u32) {
  let horizon = next_horizon(header_number(AGE), meet.h * f32(meet.check_every));
  for (var point = first; point < meet.points; point += stride) {
    let course = course_of(point, horizon);
    points[point_at(COURSE, point)] = vec4f(course[0], 0.0);
    points[point_at(COURSE + 1u, point)] = vec4f(course[1], 0.0);
    if (header(CROSSINGS) != 0u) {
      clear_words(sum_at(ESCAPE, point));
    }
  }
}

fn bound_mesh(triangle: u32) -> Sweep {
  let part = mesh_part(triangle);
  let face = mesh_face(part, triangle_in(part, triangle).xyz, look_substeps() / f32(meet.substeps));
  return sweep_of(face, select(-OUT_OF_REACH, 0.0, triangle - part.first_triangle < part.triangles));
}

fn child(index: u32) -> Sweep {
  return unpack_sweep(packed[index][0], packed[index][1], packed[index][2]);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let triangle = invocation(id, groups);
  if (lane == 0u && MESHES != 0) {
    needed = u32(triangle < meet.mesh_triangles && mesh_part(triangle).moved != 0u);
  } else if (lane == 0u) {
    needed = u32(triangle < meet.cloth_triangles && wants_search());
  }
  if (workgroupUniformLoad(&needed) == 0u) {
    return;
  }
  var sweep: Sweep;
  if (MESHES != 0) {
    sweep = bound_mesh(triangle);
  } else {
    sweep = bound_cloth(triangle);
    store_three(node_at(tree().depth, triangle), pack_sweep(sweep));
    set_courses(triangle, meet.cloth_triangles);
    workgroupBarrier();
    if (lane < CHUNK / 16u) {
      fit_cone((triangle - lane) / 16u + lane);
    }
    workgroupBarrier();
  }
  for (var up = 1u; up <= 4u; up++) {
    packed[lane] = pack_sweep(sweep);
    workgroupBarrier();
    if (lane < (u32(CHUNK) >> (2u * up))) {
      sweep = merge_sweeps(merge_sweeps(child(4u * lane), child(4u * lane + 1u)),
                           merge_sweeps(child(4u * lane + 2u), child(4u * lane + 3u)));
      store_three(node_at(tree().depth + MESHES - up, ((triangle - lane) >> (2u * up)) + lane), pack_sweep(sweep));
    }
    workgroupBarrier();
  }
}
