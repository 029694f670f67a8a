// The schedule for large lattices. A workgroup walks down a strip WIDTH columns wide, one
// invocation a column. The sweeps of the pass follow each other two rows apart, each keeping its
// unfinished rows in registers, so a node is read and written once a pass, vertical springs are
// computed once for both ends, and only the newest row goes through workgroup memory.

var<workgroup> newest: array<vec4f, max(SWEEPS, 1) * WIDTH>;

// What one sweep remembers of the two rows above the newest.
struct Window {
  far: Node,
  near: Node,
  far_pull: vec3f,
  near_pull: vec3f,
  near_left: vec3f,
  near_right: vec3f,
}

struct Column {
  x: i32,
  lane: u32,
  beside: vec4u,  // the lanes 2 and 1 to the left, and 1 and 2 to the right
  across: vec4f,  // spring weights
  share: f32,     // away from the top and the bottom
  kick: f32,
}

// Takes row `y` into a sweep's window, and gives row `y - 2` as that sweep leaves it.
fn advance(sweep: i32, window: ptr<function, Window>, node: Node, y: i32, column: Column,
           locks: u32) -> Node {
  let row = u32(sweep * WIDTH);
  let p = node.position;
  newest[row + column.lane] = vec4f(p, 0.0);
  workgroupBarrier();
  let far_left = newest[row + column.beside.x].xyz;
  let left = newest[row + column.beside.y].xyz;
  let right = newest[row + column.beside.z].xyz;
  let far_right = newest[row + column.beside.w].xyz;

  var up = vec2f(1.0);
  var share = column.share;
  if (y < 4 || y >= band.rows) {
    up = weights_along(y, band.rows).xy;
    share = share_at(column.x, y - 2);
  }

  let structural = constants.rest_structural;
  let shear = constants.rest_shear;
  let bend = constants.rest_bend;
  let w = *window;
  let to_far = spring_pull(p, w.far.position, bend, up.x);
  let to_near = spring_pull(p, w.near.position, structural, up.y);
  let diagonal = column.across.yz * up.y;
  var pull = to_far + to_near;
  pull += spring_pull(p, w.near_left, shear, diagonal.x);
  pull += spring_pull(p, w.near_right, shear, diagonal.y);
  var near_pull = w.near_pull - to_near;
  near_pull += spring_pull(w.near.position, left, shear, diagonal.x);
  near_pull += spring_pull(w.near.position, right, shear, diagonal.y);
  pull += spring_pull(p, far_left, bend, column.across.x);
  pull += spring_pull(p, left, structural, column.across.y);
  pull += spring_pull(p, right, structural, column.across.z);
  pull += spring_pull(p, far_right, bend, column.across.w);
  *window = Window(w.near, node, near_pull, pull, left, right);

  let locked = (locks & (4u << u32(2 * sweep))) != 0u;
  return end_sweep(sweep, w.far, w.far_pull - to_far, share, column.kick, locked);
}

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let x = i32(group.x) * (WIDTH - 2 * HALO) + i32(lane) - HALO;
  let begin = band.begin + i32(group.y) * band.strip_rows;
  let end = min(begin + band.strip_rows, band.end);
  let stores = i32(lane) >= HALO && i32(lane) < WIDTH - HALO && x < band.cols;
  let beside = clamp(vec4i(-2, -1, 1, 2) + i32(lane), vec4i(0), vec4i(WIDTH - 1));
  let column = Column(x, lane, vec4u(beside), weights_along(x, band.cols), share_at(x, 2),
                      wind_kick(f32(x), constants));

  var first: Window;
  var second: Window;
  var third: Window;
  var fourth: Window;
  var locks = 0u;  // bit k: the node k rows above the newest
  let top = begin - HALO;
  var next = load_node(nearest_stored(x, top));
  var next_lock = load_lock(nearest_stored(x, top));
  for (var y = top; y < end + HALO; y++) {
    var node = next;
    locks = (locks << 1u) | (next_lock & 1u);
    // Loading a row ahead hides the latency of memory behind the sweeps.
    next = load_node(nearest_stored(x, y + 1));
    next_lock = load_lock(nearest_stored(x, y + 1));

    if (OPENS == 1) { node = open_substep(node, column.kick, (locks & 1u) != 0u); }
    if (SWEEPS > 0) { node = advance(0, &first, node, y, column, locks); }
    // A sweep has nothing to do until the one before has seen five rows. Its barrier also keeps
    // that one from overwriting a row that is still being read.
    if (SWEEPS > 1 && y >= top + 4) {
      node = advance(1, &second, node, y - 2, column, locks);
    } else {
      workgroupBarrier();
    }
    if (SWEEPS > 2 && y >= top + 8) { node = advance(2, &third, node, y - 4, column, locks); }
    if (SWEEPS > 3 && y >= top + 12) { node = advance(3, &fourth, node, y - 6, column, locks); }
    if (stores && y - HALO >= begin) {
      store_node(x, y - HALO, node);
    }
  }
}
