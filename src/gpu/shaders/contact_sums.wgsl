// What invocations add to together. Sums are whole numbers, so their order does not matter. The
// shader binds `sums`.

// The header starts with a ContactCounts.
const PAIRS = 0u;
const CROSSINGS = 1u;
const SUNKEN = 2u;
const START_CROSSINGS = 3u;
const START_SUNKEN = 4u;
const OVERFLOWS = 5u;
const MOST_PAIRS = 6u;  // that were ever wanted, with candidates counting half
const MOST_BUMPS = 7u;
const CANDIDATES = 8u;
const BUMPS = 9u;
const STRAYED = 10u;   // a vertex has left its course
const MOVED_ON = 11u;  // a vertex has left the place where it was seen
const SEARCHING = 12u;
const LOOKING = 13u;
const OVERFLOWING = 14u;
const TAKEN = 15u;    // substeps in this frame
const AGE = 16u;      // of the search, as a float's bits
const HORIZON = 17u;  // likewise
const SOLVED = 18u;   // 1 if any contact took part in this substep
const ASLEEP = 19u;
const ROAMED = 20u;   // as this frame began, a vertex had left its resting place
const SETTLING = 21u;  // so the next frame takes new ones
const STILL = 22u;     // time since then, as a float's bits
const GUARDING = 23u;  // a flag for each pass of the guard, which is set if it must run

// Then four planes with four words for each point.
const PUSH = 0u;    // x, y, z and the load
const ESCAPE = 1u;  // x, y, z, and 1 if it is tangled
const LINKS = 2u;   // its leader twice, by the parity of the guard's pass; its nearest triangle
const POOL = 3u;    // of a leader: the sum of pool_share

const PUSH_UNIT = 0x1p-30f;  // m
const SHARE_UNIT = 0x1p-14f;
// A leader is its rank above these bits, and its point in them.
const POINT_BITS = 25u;

fn sum_at(plane: u32, point: u32) -> u32 {
  return SUMS_HEADER + 4u * (plane * meet.points + point);
}

fn header(word: u32) -> u32 {
  return atomicLoad(&sums[word]);
}

fn header_number(word: u32) -> f32 {
  return bitcast<f32>(header(word));
}

// Many invocations would otherwise queue to write the same word.
fn raise(flag: u32) {
  if (header(flag) == 0u) {
    atomicStore(&sums[flag], 1u);
  }
}

fn add_vector(at: u32, units: vec3f) {
  let whole = bitcast<vec3u>(vec3i(round(clamp(units, vec3f(-0x1p28f), vec3f(0x1p28f)))));
  atomicAdd(&sums[at], whole.x);
  atomicAdd(&sums[at + 1u], whole.y);
  atomicAdd(&sums[at + 2u], whole.z);
}

fn summed_vector(at: u32) -> vec3f {
  return vec3f(bitcast<vec3i>(vec3u(atomicLoad(&sums[at]), atomicLoad(&sums[at + 1u]), atomicLoad(&sums[at + 2u]))));
}

fn clear_words(at: u32) {
  atomicStore(&sums[at], 0u);
  atomicStore(&sums[at + 1u], 0u);
  atomicStore(&sums[at + 2u], 0u);
  atomicStore(&sums[at + 3u], 0u);
}

fn leader_of(point: u32) -> u32 {
  return min(atomicLoad(&sums[sum_at(LINKS, point)]), atomicLoad(&sums[sum_at(LINKS, point) + 1u]));
}

fn point_of(leader: u32) -> u32 {
  return leader & ((1u << POINT_BITS) - 1u);
}
