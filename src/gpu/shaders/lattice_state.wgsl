// The buffers of a lattice pass, shared by both schedules. SWEEPS, OPENS and CLOSES describe the
// pass as in backend/sweep_plan.hpp.

@group(0) @binding(0) var<uniform> constants: LatticeStep;
@group(0) @binding(1) var<uniform> band: LatticeBand;
// These three are only read, but a driver that knows so moves the loads past the barriers, down to
// where their values are needed, and then waits for them.
@group(0) @binding(2) var<storage, read_write> lock_bits: array<u32>;
@group(0) @binding(3) var<storage, read_write> heads_in: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> tails_in: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> heads_out: array<vec4f>;
@group(0) @binding(6) var<storage, read_write> tails_out: array<vec2f>;

// Nodes this close to the rim of a workgroup end the pass with wrong values and are not stored.
const HALO = 2 * SWEEPS;

struct Node {
  position: vec3f,
  carried: vec3f,  // the velocity between substeps, the previous position inside one
}

fn buffer_index(x: i32, y: i32) -> u32 {
  return u32((y - band.stored_begin) * band.cols + x);
}

// Places outside the lattice get the nearest node: any finite one will do, as its springs weigh 0.
fn nearest_stored(x: i32, y: i32) -> vec2i {
  return vec2i(clamp(x, 0, band.cols - 1), clamp(y, band.stored_begin, band.stored_end - 1));
}

fn load_node(at: vec2i) -> Node {
  let head = heads_in[buffer_index(at.x, at.y)];
  let tail = tails_in[buffer_index(at.x, at.y)];
  return Node(head.xyz, vec3f(head.w, tail));
}

// The locks of 32 nodes in a column, with row y's in bit y % 32.
fn load_locks(at: vec2i) -> u32 {
  return lock_bits[u32(at.y) / 32u * u32(band.cols) + u32(at.x)];
}

fn store_node(x: i32, y: i32, node: Node) {
  heads_out[buffer_index(x, y)] = vec4f(node.position, node.carried.x);
  tails_out[buffer_index(x, y)] = node.carried.yz;
}

fn open_substep(node: Node, kick: f32, locked: bool) -> Node {
  return Node(predict_node(node.position, node.carried, kick, locked, constants), node.position);
}

// Closes the substep if sweep `sweep` of the pass ends one, and opens the next if the pass goes on.
fn end_sweep(sweep: i32, node: Node, kick: f32, locked: bool) -> Node {
  if (((CLOSES >> u32(sweep)) & 1) == 0) {
    return node;
  }
  let closed = Node(node.position, node_velocity(node.position, node.carried, constants));
  if (sweep == SWEEPS - 1) {
    return closed;
  }
  return open_substep(closed, kick, locked);
}

// The weights of the springs to the nodes 2 and 1 before, and 1 and 2 after.
fn weights_along(index: i32, size: i32) -> vec4f {
  let at = f32(index);
  let n = f32(size);
  return vec4f(spring_weight(at, -2.0, n), spring_weight(at, -1.0, n), spring_weight(at, 1.0, n),
               spring_weight(at, 2.0, n));
}

fn share_of(across: vec4f, down: vec4f) -> f32 {
  return inverse_springs(across.yx + across.zw, down.yx + down.zw);
}

// What the nodes of a column have in common.
struct Column {
  x: i32,
  weights: vec4f,
  kick: f32,
}

fn column_at(x: i32) -> Column {
  return Column(x, weights_along(x, band.cols), wind_kick(f32(x), constants));
}
