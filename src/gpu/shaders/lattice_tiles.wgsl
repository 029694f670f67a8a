// The schedule for small lattices, where latency counts most. A workgroup holds a WIDTH x HEIGHT
// tile, and each invocation a stack of STACK nodes in one column. Much of a tile is halo, but a pass
// takes only as long as its few sweeps. Lines with a dollar sign are repeated for each level of the
// stack.

const INVOCATIONS = WIDTH * HEIGHT / STACK;

// Indexed by level, then by invocation. WebGPU clamps every index that is not constant, and this
// way a whole stack shares the few that are not. A vec3f would be padded to 16 bytes.
var<workgroup> tile_xy: array<array<vec2f, INVOCATIONS>, STACK>;
var<workgroup> tile_z: array<array<f32, INVOCATIONS>, STACK>;
// Few invocations need these, so they are not worth registers.
var<workgroup> row_weights: array<vec4f, HEIGHT>;

var<private> nodes: array<Node, STACK>;
var<private> before: array<vec3f, STACK>;  // their positions when the sweep began

struct Stack {
  invocation: i32,
  row: i32,  // of its first node, in the tile
  y: i32,    // and in the lattice
  column: Column,
  locks: u32,  // a bit for each level
}

fn is_locked(stack: Stack, level: i32) -> bool {
  return (stack.locks & (1u << u32(level))) != 0u;
}

// The node `dx` columns to the side, at `level` of this stack or of those above and below it.
fn position_at(stack: Stack, dx: i32, level: i32) -> vec3f {
  let stacks_down = (level + 2 * STACK) / STACK - 2;
  let inside = (level + 2 * STACK) % STACK;
  if (dx == 0 && stacks_down == 0) {
    return before[inside];
  }
  // Past the rim this gives some other node, which spoils only the halo.
  let other = min(u32(stack.invocation + stacks_down * WIDTH + dx), INVOCATIONS - 1u);
  return vec3f(tile_xy[inside][other], tile_z[inside][other]);
}

fn relax(stack: Stack, level: i32, down: vec4f) {
  let structural = constants.rest_structural;
  let shear = constants.rest_shear;
  let bend = constants.rest_bend;
  let across = stack.column.weights;
  let p = before[level];
  var pull = spring_pull(p, position_at(stack, 0, level + 1), structural, down.z);
  pull = add_pull(pull, p, position_at(stack, 0, level + 2), bend, down.w, 1.0);
  // Vertical springs are always taken downwards, so that the compiler finds those a stack shares.
  pull = add_pull(pull, position_at(stack, 0, level - 1), p, structural, down.y, -1.0);
  pull = add_pull(pull, position_at(stack, 0, level - 2), p, bend, down.x, -1.0);
  pull = add_pull(pull, p, position_at(stack, -1, level - 1), shear, down.y * across.y, 1.0);
  pull = add_pull(pull, p, position_at(stack, 1, level - 1), shear, down.y * across.z, 1.0);
  pull = add_pull(pull, p, position_at(stack, -2, level), bend, across.x, 1.0);
  pull = add_pull(pull, p, position_at(stack, -1, level), structural, across.y, 1.0);
  pull = add_pull(pull, p, position_at(stack, 1, level), structural, across.z, 1.0);
  pull = add_pull(pull, p, position_at(stack, 2, level), bend, across.w, 1.0);
  pull = add_pull(pull, p, position_at(stack, -1, level + 1), shear, down.z * across.y, 1.0);
  pull = add_pull(pull, p, position_at(stack, 1, level + 1), shear, down.z * across.z, 1.0);
  nodes[level].position =
      relax_node(p, pull, share_of(across, down), is_locked(stack, level), constants);
}

fn publish(stack: Stack, level: i32) {
  before[level] = nodes[level].position;
  tile_xy[level][stack.invocation] = before[level].xy;
  tile_z[level][stack.invocation] = before[level].z;
}

fn sweep_tile(sweep: i32, stack: Stack) {
  publish(stack, $);
  workgroupBarrier();
  // Each sweep spoils two more rows at the rim, and those need no work.
  let spoilt = 2 * (sweep + 1);
  if (stack.row + STACK <= spoilt || stack.row >= HEIGHT - spoilt || stack.y + STACK <= 0 ||
      stack.y >= band.rows) {
    return;
  }
  if (stack.y >= 2 && stack.y + STACK + 2 <= band.rows) {
    relax(stack, $, vec4f(1.0));
  } else {
    relax(stack, $, row_weights[stack.row + $]);
  }
  nodes[$] = end_sweep(sweep, nodes[$], stack.column.kick, is_locked(stack, $));
}

fn store(stack: Stack, level: i32) {
  let row = stack.row + level;
  if (row >= HALO && row < HEIGHT - HALO && stack.y + level < band.end) {
    store_node(stack.column.x, stack.y + level, nodes[level]);
  }
}

@compute @workgroup_size(INVOCATIONS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) invocation: u32) {
  let lane = i32(invocation % WIDTH);
  let row = i32(invocation / WIDTH) * STACK;
  let x = i32(group.x) * (WIDTH - 2 * HALO) + lane - HALO;
  let top = i32(group.y) * (HEIGHT - 2 * HALO) - HALO + band.begin;
  let y = top + row;
  nodes[$] = load_node(nearest_stored(x, y + $));
  // The stack may straddle two words. Shifting twice avoids a shift by 32.
  let bit = u32(y) % 32u;
  let locks = (load_locks(nearest_stored(x, y)) >> bit) |
              ((load_locks(nearest_stored(x, y + STACK - 1)) << (31u - bit)) << 1u);
  if (invocation < HEIGHT) {
    row_weights[invocation] = weights_along(top + i32(invocation), band.rows);
  }
  let stack = Stack(i32(invocation), row, y, column_at(x), locks);

  if (OPENS == 1) {
    nodes[$] = open_substep(nodes[$], stack.column.kick, is_locked(stack, $));
  }
  for (var sweep = 0; sweep < SWEEPS; sweep++) {
    sweep_tile(sweep, stack);
    workgroupBarrier();
  }
  if (lane >= HALO && lane < WIDTH - HALO && x < band.cols) {
    store(stack, $);
  }
}
