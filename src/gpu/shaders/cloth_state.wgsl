// What every cloth shader binds. One dispatch serves all the cloths of a mesh, each in a slot.
//
// Cloths may differ in their substeps, so each vertex counts how many it has taken this frame, and
// shaders leave alone the cloths that are ahead.

@group(0) @binding(0) var<uniform> job: ClothJob;
@group(0) @binding(1) var<storage, read> cloths: array<ClothStep>;
// For each slot: the header, then the planes, each with a record for every vertex.
@group(0) @binding(2) var<storage, read_write> state: array<vec4f>;

const DRIFT = 0u;   // how far the cloth's origin has moved; w: the length of its substeps
const MOTION = 1u;  // the four vectors of a RigidMotion; w of three: heaped in the last frame, and in this,
                    // and the length of the last frame's substeps

const POSITION = 0u;  // w: the weight
const VELOCITY = 1u;  // w: substeps taken
const DRIVE = 2u;     // acceleration, or a held vertex's target; w: the substep that ends the round
const TUG = 3u;
const AHEAD = 4u;     // two planes, by the parity of the substep; w: the weight

fn is_running(slot: u32) -> bool {
  return slot < job.slots && cloths[slot].substeps > 0.0 && cloths[slot].stage == f32(job.stage);
}

fn header_at(slot: u32, record: u32) -> u32 {
  return slot * (HEADER + PLANES * job.vertices) + record;
}

fn state_at(slot: u32, plane: u32, vertex: u32) -> u32 {
  return header_at(slot, HEADER) + plane * job.vertices + vertex;
}

fn ahead_at(slot: u32, taken: f32, vertex: u32) -> u32 {
  return state_at(slot, AHEAD + u32(taken) % 2u, vertex);
}

// Per-triangle numbers lie in three planes for each slot, one for each corner.
fn corner_at(slot: u32, corner: u32) -> u32 {
  return (3u * slot + corner % 3u) * job.triangles + corner / 3u;
}

fn corners_at(slot: u32, triangle: u32) -> vec3u {
  return (3u * slot + vec3u(0u, 1u, 2u)) * job.triangles + triangle;
}

// A unit vector as a point on an octahedron whose lower half is folded out.
fn folded(p: vec2f) -> vec2f {
  return (1.0 - abs(p.yx)) * select(vec2f(1.0), vec2f(-1.0), p < vec2f());
}

fn pack_normal(n: vec3f) -> vec2f {
  let p = n.xy / max(abs(n.x) + abs(n.y) + abs(n.z), 0.5);
  return select(p, folded(p), n.z < 0.0);
}

fn unpack_normal(p: vec2f) -> vec3f {
  let z = 1.0 - abs(p.x) - abs(p.y);
  let n = vec3f(select(p, folded(p), z < 0.0), z);
  return n * inverseSqrt(dot(n, n));
}

// The slot, and the index within it, of an invocation in a dispatch over `count` things a slot.
fn locate(id: vec3u, groups: vec3u, count: u32) -> vec2u {
  let index = id.y * groups.x * WORKGROUP_SIZE + id.x;
  return vec2u(index / count, index % count);
}
