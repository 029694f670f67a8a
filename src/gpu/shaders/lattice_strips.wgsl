// The schedule for large lattices. A workgroup walks down a strip WIDTH columns wide, one
// invocation a column and two rows at a time. The sweeps of the pass follow each other two rows
// apart, each keeping its unfinished rows in registers, so a node is read and written once a pass,
// vertical springs are computed once for both ends, and only the newest rows go through workgroup
// memory. Lines with a dollar sign are repeated for each sweep.

var<workgroup> newest: array<array<vec4f, WIDTH>, 2 * max(SWEEPS, 1)>;

struct Pair {
  upper: Node,
  lower: Node,
}

// What a sweep remembers of the two rows above the newest.
struct Window {
  nodes: Pair,
  upper_pull: vec3f,
  lower_pull: vec3f,
  lower_left: vec3f,
  lower_right: vec3f,
}

// The first row to store is passed beside this, as `begin`. Barriers depend on it, and to WGSL no
// member of a struct is uniform unless all are.
struct Strip {
  column: Column,
  lane: i32,
  end: i32,  // of the rows to store
}

var<private> windows: array<Window, max(SWEEPS, 1)>;
var<private> next: Pair;
var<private> next_locks: u32;
var<private> locks: u32;  // bit 31 - k: the node k rows above the newest

fn is_locked(rows_up: i32) -> bool {
  return (locks & (1u << u32(31 - rows_up))) != 0u;
}

// Past the rim this gives some other node, which spoils only the halo.
fn beside(row: i32, strip: Strip, dx: i32) -> vec3f {
  return newest[row][min(u32(strip.lane + dx), WIDTH - 1u)].xyz;
}

// Takes the node in `row` of workgroup memory into a sweep's window, and gives the node that leaves
// it. `up` has the weights of the springs to the nodes 2 and 1 rows above, and `leaving` those of
// the node that leaves.
fn take_row(sweep: i32, row: i32, node: Node, strip: Strip, up: vec2f, leaving: vec4f) -> Node {
  let structural = constants.rest_structural;
  let shear = constants.rest_shear;
  let bend = constants.rest_bend;
  let across = strip.column.weights;
  let diagonal = across.yz * up.y;
  let w = windows[sweep];
  let p = node.position;
  let above = w.nodes.lower.position;
  let done = w.nodes.upper;
  let left = beside(row, strip, -1);
  let right = beside(row, strip, 1);

  var pull = spring_pull(p, w.lower_left, shear, diagonal.x);
  pull = add_pull(pull, p, w.lower_right, shear, diagonal.y, 1.0);
  pull = add_pull(pull, p, done.position, bend, up.x, 1.0);
  let done_pull = add_pull(w.upper_pull, p, done.position, bend, up.x, -1.0);
  pull = add_pull(pull, p, above, structural, up.y, 1.0);
  var above_pull = add_pull(w.lower_pull, p, above, structural, up.y, -1.0);
  above_pull = add_pull(above_pull, above, left, shear, diagonal.x, 1.0);
  above_pull = add_pull(above_pull, above, right, shear, diagonal.y, 1.0);
  pull = add_pull(pull, p, left, structural, across.y, 1.0);
  pull = add_pull(pull, p, right, structural, across.z, 1.0);
  pull = add_pull(pull, p, beside(row, strip, -2), bend, across.x, 1.0);
  pull = add_pull(pull, p, beside(row, strip, 2), bend, across.w, 1.0);
  windows[sweep] = Window(Pair(w.nodes.lower, node), above_pull, pull, left, right);

  let locked = is_locked(4 * sweep + 3 - row);
  let moved = relax_node(done.position, done_pull, share_of(across, leaving), locked, constants);
  return end_sweep(sweep, Node(moved, done.carried), strip.column.kick, locked);
}

// Takes rows `y` and `y + 1` into a sweep's window, and gives the two above as it leaves them.
// `steady` promises that the window is full and that all their neighbours exist.
fn advance(sweep: i32, nodes: Pair, y: i32, begin: i32, strip: Strip, steady: bool) -> Pair {
  // A sweep has nothing to do until the one before has seen four rows.
  let seen = y - (begin - HALO + 2 * sweep);
  if (!steady && seen < 0) {
    return nodes;
  }
  let row = 2 * sweep;
  newest[row][strip.lane] = vec4f(nodes.upper.position, 0.0);
  newest[row + 1][strip.lane] = vec4f(nodes.lower.position, 0.0);
  workgroupBarrier();
  if (!steady && seen == 0) {
    windows[sweep].nodes = nodes;
    windows[sweep].lower_left = beside(row + 1, strip, -1);
    windows[sweep].lower_right = beside(row + 1, strip, 1);
    return nodes;
  }
  var upper = vec4f(1.0);
  var lower = vec4f(1.0);
  var up = vec4f(1.0);
  if (!steady && (y < 4 || y + 1 >= band.rows)) {
    upper = weights_along(y - 2, band.rows);
    lower = weights_along(y - 1, band.rows);
    up = vec4f(upper.w, lower.z, lower.w, weights_along(y, band.rows).z);
  }
  return Pair(take_row(sweep, row, nodes.upper, strip, up.xy, upper),
              take_row(sweep, row + 1, nodes.lower, strip, up.zw, lower));
}

// Loading a pair ahead hides the latency of memory behind the sweeps.
fn load_ahead(x: i32, y: i32) {
  next = Pair(load_node(nearest_stored(x, y)), load_node(nearest_stored(x, y + 1)));
  next_locks = load_locks(nearest_stored(x, y));
}

// Brings in rows `y` and `y + 1`, and stores the two that the last sweep finishes.
fn walk(y: i32, begin: i32, strip: Strip, steady: bool) {
  let column = strip.column;
  var nodes = next;
  // Strips start on even rows, so a pair's locks are in one word.
  locks = (locks >> 2u) | ((next_locks >> (u32(y) % 32u)) << 30u);
  if (OPENS == 1) {
    nodes = Pair(open_substep(nodes.upper, column.kick, is_locked(1)),
                 open_substep(nodes.lower, column.kick, is_locked(0)));
  }
  load_ahead(column.x, y + 2);
  nodes = advance($, nodes, y - 2 * $, begin, strip, steady);
  // Otherwise the next sweep's barrier keeps a sweep from overwriting rows that are being read.
  if (SWEEPS == 1 || !steady) {
    workgroupBarrier();
  }
  let done = y - HALO;
  if (strip.lane >= HALO && strip.lane < WIDTH - HALO && column.x < band.cols &&
      (steady || done >= begin)) {
    store_node(column.x, done, nodes.upper);
    if (done + 1 < strip.end) {
      store_node(column.x, done + 1, nodes.lower);
    }
  }
}

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let x = i32(group.x) * (WIDTH - 2 * HALO) + i32(lane) - HALO;
  let begin = band.begin + i32(group.y) * band.strip_rows;
  let end = min(begin + band.strip_rows, band.end);
  let strip = Strip(column_at(x), i32(lane), end);

  var y = begin - HALO;
  load_ahead(x, y);
  let last = end + HALO - 2;
  for (; y < last + 2; y += 2) {
    if (y >= max(begin, 2) + HALO) {
      // Two steps a turn save copying windows between registers, where there are enough to spare.
      const TWICE = i32(SWEEPS <= 2);
      for (; y + 2 * TWICE < min(last, band.rows - 1); y += 2 + 2 * TWICE) {
        walk(y, begin, strip, true);
        if (TWICE == 1) {
          walk(y + 2, begin, strip, true);
        }
      }
      // The last rows only pull on those above, and here the compiler drops the rest of their work.
      if (y >= last && y + 1 < band.rows) {
        walk(y, begin, strip, true);
        return;
      }
    }
    walk(y, begin, strip, false);
  }
}
