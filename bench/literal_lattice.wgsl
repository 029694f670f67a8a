// The baseline: the lattice's definition word for word, as four dispatches a substep. STAGE picks
// one: 0 predicts, 1 sweeps, 2 finalizes. A position's w is 1 where the node is locked.

struct Parameters {
  cols: f32, rows: f32, spacing: f32, gravity: f32, stiffness: f32, damping: f32,
  mass: f32, wind: f32, wind_frequency: f32, floor: f32, h: f32, t: f32,
}

@group(0) @binding(0) var<uniform> params: Parameters;
@group(0) @binding(1) var<storage, read_write> positions: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> solved: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> previous: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> velocities: array<vec4f>;

fn on_floor(p: vec3f) -> vec4f {
  return vec4f(p.x, max(p.y, params.floor), p.z, 0.0);
}

// The pull in xyz, and 1 in w if the neighbour exists.
fn spring(p: vec3f, x: i32, y: i32, rest: f32) -> vec4f {
  if (x < 0 || y < 0 || x >= i32(params.cols) || y >= i32(params.rows)) {
    return vec4f(0.0);
  }
  let d = positions[y * i32(params.cols) + x].xyz - p;
  let len = max(length(d), 1e-4);
  return vec4f(d / len * (len - rest * params.spacing), 1.0);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let i = id.y * groups.x * 64u + id.x;
  if (i >= arrayLength(&positions)) {
    return;
  }
  let x = i32(i % u32(params.cols));
  let y = i32(i / u32(params.cols));
  let p = positions[i];
  if (STAGE == 0) {
    previous[i] = p;
    if (p.w == 0.0) {
      let wind = params.wind * sin(params.t * params.wind_frequency + 0.35 * f32(x)) / params.mass;
      let v = velocities[i].xyz + vec3f(0.0, -params.gravity, wind) * params.h;
      positions[i] = on_floor(p.xyz + v * params.h);
    }
  } else if (STAGE == 1) {
    let root = sqrt(2.0);
    let sum = spring(p.xyz, x + 1, y, 1.0) + spring(p.xyz, x - 1, y, 1.0) +
              spring(p.xyz, x, y + 1, 1.0) + spring(p.xyz, x, y - 1, 1.0) +
              spring(p.xyz, x + 1, y + 1, root) + spring(p.xyz, x - 1, y + 1, root) +
              spring(p.xyz, x + 1, y - 1, root) + spring(p.xyz, x - 1, y - 1, root) +
              spring(p.xyz, x + 2, y, 2.0) + spring(p.xyz, x - 2, y, 2.0) +
              spring(p.xyz, x, y + 2, 2.0) + spring(p.xyz, x, y - 2, 2.0);
    let moved = on_floor(p.xyz + params.stiffness * sum.xyz / max(sum.w, 1.0));
    solved[i] = select(p, moved, p.w == 0.0);
  } else {
    velocities[i] = vec4f((p.xyz - previous[i].xyz) / params.h * params.damping, 0.0);
  }
}
