// What member cloths share with the contact solver. The shader binds `meet` and `points`.

// Planes of `points`, each with a record for every vertex of every member, in contact space.
const POINT = 0u;   // where the substep starts; w: the inverse mass
const TRAVEL = 1u;  // in the substep; w: the inverse mass
const SPEED = 2u;   // as the substep starts; w: its squared_pull
const COURSE = 3u;  // two planes: where the last search expected it to start and to end
const RESTING = 5u;  // where it was when all were last seen to move
// These exist only with mesh colliders.
const SEEN = 6u;      // where it was at the last look
const OUTWARDS = 7u;  // the nearest tangent's normal and distance then
const TANGENTS = 8u;  // two of two planes each

fn point_at(plane: u32, point: u32) -> u32 {
  return plane * meet.points + point;
}

// After the planes: each skinned vertex at the start of the frame, and then at its end.
fn skinned_at(end: u32, vertex: u32) -> u32 {
  return point_at(select(u32(BARE_PLANES), u32(MESH_PLANES), meet.meshes > 0u), end * meet.skinned + vertex);
}

fn tangent_at(point: u32, which: u32) -> Tangent {
  let plane = points[point_at(TANGENTS + 2u * which, point)];
  let motion = points[point_at(TANGENTS + 2u * which + 1u, point)];
  return Tangent(plane.xyz, plane.w, motion.xyz, motion.w);
}
