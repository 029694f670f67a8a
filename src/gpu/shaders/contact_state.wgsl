// What every shader of the contact solver binds.

@group(0) @binding(0) var<uniform> meet: ContactJob;
@group(0) @binding(1) var<uniform> room: ContactRoom;
@group(0) @binding(2) var<storage, read> parts: array<ContactPart>;
@group(0) @binding(3) var<storage, read> tables: array<vec4u>;
@group(0) @binding(4) var<storage, read> joints: array<Affine>;
@group(0) @binding(5) var<storage, read_write> points: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> sums: array<atomic<u32>>;
// Planes with a record for each pair, and then for each bump.
@group(0) @binding(7) var<storage, read_write> contacts: array<vec4u>;
// Three records for each node of the cloths' tree and the meshes', and for each cloth triangle's Lie.
// Then a cone of normals for each 16 of those.
@group(0) @binding(8) var<storage, read_write> bounds: array<vec4f>;
@group(0) @binding(9) var<storage, read_write> candidates: array<vec2u>;

const VERTICES = 0u;
const NORMAL = 1u;   // w: a pair's thickness, or a bump's level
const FACTS = 2u;    // a pair's friction, distance, 1 for edges, thickness; a bump's friction, margin, two shares
const SURFACE = 3u;  // a bump's velocity
// In the other planes, each workgroup packs those that take part in the substep into the first of the
// places that it strides through.
const ENDS = 4u;     // its vertices, or NONE after an invocation's last
const AXIS = 5u;     // its normal; w: the friction
const SHARES = 6u;
const LEEWAY = 7u;   // w: the urgency
const IMPULSE = 8u;  // w: the mobility, or -1 before the first pass

const NONE = 0xffffffffu;

// A layout holds only what its shader mentions, and all of these get the same bindings.
fn mention_bindings() -> u32 {
  return meet.points + room.pairs + arrayLength(&parts) + arrayLength(&tables) + arrayLength(&joints) +
         arrayLength(&points) + arrayLength(&sums) + arrayLength(&contacts) + arrayLength(&bounds) +
         arrayLength(&candidates);
}

fn invocation(id: vec3u, groups: vec3u) -> u32 {
  _ = mention_bindings();
  return id.y * groups.x * WORKGROUP_SIZE + id.x;
}

fn contact_at(plane: u32, contact: u32) -> u32 {
  return plane * (room.pairs + room.bumps) + contact;
}

fn load(plane: u32, contact: u32) -> vec4f {
  return bitcast<vec4f>(contacts[contact_at(plane, contact)]);
}

fn store(plane: u32, contact: u32, value: vec4f) {
  contacts[contact_at(plane, contact)] = bitcast<vec4u>(value);
}

fn shares_of(v: vec4f) -> Shares {
  return Shares(v.x, v.y, v.z, v.w);
}

fn vector_of(shares: Shares) -> vec4f {
  return vec4f(shares.a, shares.b, shares.c, shares.d);
}

fn four_at(plane: u32, at: vec4u) -> Four {
  return Four(points[point_at(plane, at.x)].xyz, points[point_at(plane, at.y)].xyz,
              points[point_at(plane, at.z)].xyz, points[point_at(plane, at.w)].xyz);
}

fn weights_at(plane: u32, at: vec4u) -> vec4f {
  return vec4f(points[point_at(plane, at.x)].w, points[point_at(plane, at.y)].w,
               points[point_at(plane, at.z)].w, points[point_at(plane, at.w)].w);
}

fn corners_from(first: u32, at: vec3u) -> Corners {
  return Corners(points[first + at.x].xyz, points[first + at.y].xyz, points[first + at.z].xyz);
}

fn nearest_shares(x: Four, edges: f32) -> Shares {
  if (edges > 0.0) {
    return nearest_on_edges(x);
  }
  return nearest_on_face(x);
}

// A list in the tables that gives the part for each run of points, skinned vertices or triangles.
fn part_in(list: u32, run: u32) -> u32 {
  return tables[list + run / 4u][run % 4u];
}

// Its three vertices within the part, and its flags. Padding repeats the part's last.
fn triangle_in(part: ContactPart, triangle: u32) -> vec4u {
  return tables[part.hull_at + min(triangle - part.first_triangle, part.triangles - 1u)];
}

fn rest_of(part: ContactPart, vertex: u32) -> vec4f {
  return bitcast<vec4f>(tables[part.rest_at + vertex]);
}

fn rest_corners(part: ContactPart, at: vec3u) -> Corners {
  let own = at - part.first_point;
  return Corners(rest_of(part, own.x).xyz, rest_of(part, own.y).xyz, rest_of(part, own.z).xyz);
}

fn cone_at(run: u32) -> u32 {
  return room.lies_at + 3u * meet.cloth_triangles + run;
}

fn cloth_part(triangle: u32) -> ContactPart {
  return parts[part_in(room.cloth_chunks_at, triangle / CHUNK)];
}

fn mesh_part(triangle: u32) -> ContactPart {
  return parts[part_in(room.mesh_chunks_at, triangle / CHUNK)];
}

// Between two shares of the frame.
fn mesh_face(part: ContactPart, vertices: vec3u, span: vec2f) -> SweptFace {
  return during(SweptFace(corners_from(skinned_at(0u, part.first_skinned), vertices),
                          corners_from(skinned_at(1u, part.first_skinned), vertices)), span.x, span.y);
}

// The substeps of the look that starts now.
fn look_substeps() -> vec2f {
  return vec2f(vec2u(header(TAKEN), min(header(TAKEN) + meet.look_every, meet.substeps)));
}

fn just_disturbed() -> bool {
  return meet.depth >= 0.0 && header(TAKEN) == 0u;
}

fn wants_search() -> bool {
  return just_disturbed() || (header(STRAYED) | header(CROSSINGS)) != 0u;
}
