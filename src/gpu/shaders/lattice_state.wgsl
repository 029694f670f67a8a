// The buffers of a lattice pass, shared by both schedules. SWEEPS, OPENS and CLOSES describe the
// pass as in backend/sweep_plan.hpp.

@group(0) @binding(0) var<uniform> constants: LatticeStep;
@group(0) @binding(1) var<uniform> band: LatticeBand;
@group(0) @binding(2) var<storage, read> lock_bits: array<u32>;
@group(0) @binding(3) var<storage, read> heads_in: array<vec4f>;
@group(0) @binding(4) var<storage, read> tails_in: array<vec2f>;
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

// Bit 0 is set if the node is locked; the other bits mean nothing.
fn load_lock(at: vec2i) -> u32 {
  let node = u32(at.y * band.cols + at.x);
  return lock_bits[node / 32u] >> (node % 32u);
}

fn store_node(x: i32, y: i32, node: Node) {
  heads_out[buffer_index(x, y)] = vec4f(node.position, node.carried.x);
  tails_out[buffer_index(x, y)] = node.carried.yz;
}

fn open_substep(node: Node, kick: f32, locked: bool) -> Node {
  return Node(predict_node(node.position, node.carried, kick, locked, constants), node.position);
}

// Ends sweep `sweep` of the pass, and with it the substep if that is due.
fn end_sweep(sweep: i32, node: Node, pull: vec3f, share: f32, kick: f32, locked: bool) -> Node {
  let position = relax_node(node.position, pull, share, locked, constants);
  if (((CLOSES >> u32(sweep)) & 1) == 0) {
    return Node(position, node.carried);
  }
  let closed = Node(position, node_velocity(position, node.carried, constants));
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

fn share_at(x: i32, y: i32) -> f32 {
  return inverse_springs(vec2f(f32(x), f32(y)), vec2f(f32(band.cols), f32(band.rows)));
}
