// The schedule for small lattices, where latency is all that counts: one invocation a node, over a
// WIDTH x HEIGHT tile in workgroup memory. Most of a tile is halo, but a pass takes only as long as
// its few sweeps.

var<workgroup> tile: array<vec4f, WIDTH * HEIGHT>;

struct Place {
  slot: i32,      // in the tile
  depth: i32,     // distance from the tile's rim
  across: vec4f,  // spring weights
  down: vec4f,
  share: f32,
  kick: f32,
  locked: bool,
}

fn pull_from(p: vec3f, slot: i32, rest: f32, weight: f32) -> vec3f {
  return spring_pull(p, tile[slot].xyz, rest, weight);
}

fn sweep_tile(sweep: i32, node: Node, at: Place) -> Node {
  if (sweep > 0) {
    workgroupBarrier();
  }
  tile[at.slot] = vec4f(node.position, 0.0);
  workgroupBarrier();
  // Each sweep spoils two more nodes at the rim.
  if (at.depth < 2 * (sweep + 1)) {
    return node;
  }
  let p = node.position;
  let structural = constants.rest_structural;
  let shear = constants.rest_shear;
  let bend = constants.rest_bend;
  var pull = pull_from(p, at.slot - 2 * WIDTH, bend, at.down.x);
  pull += pull_from(p, at.slot - WIDTH - 1, shear, at.down.y * at.across.y);
  pull += pull_from(p, at.slot - WIDTH, structural, at.down.y);
  pull += pull_from(p, at.slot - WIDTH + 1, shear, at.down.y * at.across.z);
  pull += pull_from(p, at.slot - 2, bend, at.across.x);
  pull += pull_from(p, at.slot - 1, structural, at.across.y);
  pull += pull_from(p, at.slot + 1, structural, at.across.z);
  pull += pull_from(p, at.slot + 2, bend, at.across.w);
  pull += pull_from(p, at.slot + WIDTH - 1, shear, at.down.z * at.across.y);
  pull += pull_from(p, at.slot + WIDTH, structural, at.down.z);
  pull += pull_from(p, at.slot + WIDTH + 1, shear, at.down.z * at.across.z);
  pull += pull_from(p, at.slot + 2 * WIDTH, bend, at.down.w);
  return end_sweep(sweep, node, pull, at.share, at.kick, at.locked);
}

@compute @workgroup_size(WIDTH, HEIGHT)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) id: vec3u) {
  let local = vec2i(id.xy);
  let x = i32(group.x) * (WIDTH - 2 * HALO) + local.x - HALO;
  let y = i32(group.y) * (HEIGHT - 2 * HALO) + local.y - HALO + band.begin;
  let stored = nearest_stored(x, y);
  var node = load_node(stored);
  let rim = min(local, vec2i(WIDTH - 1, HEIGHT - 1) - local);
  let inside = x >= 0 && x < band.cols && y >= 0 && y < band.rows;
  let at = Place(local.y * WIDTH + local.x, select(-1, min(rim.x, rim.y), inside),
                 weights_along(x, band.cols), weights_along(y, band.rows), share_at(x, y),
                 wind_kick(f32(x), constants), (load_lock(stored) & 1u) != 0u);

  if (OPENS == 1) { node = open_substep(node, at.kick, at.locked); }
  if (SWEEPS > 0) { node = sweep_tile(0, node, at); }
  if (SWEEPS > 1) { node = sweep_tile(1, node, at); }
  if (SWEEPS > 2) { node = sweep_tile(2, node, at); }
  if (SWEEPS > 3) { node = sweep_tile(3, node, at); }
  if (at.depth >= HALO && y < band.end) {
    store_node(x, y, node);
  }
}
