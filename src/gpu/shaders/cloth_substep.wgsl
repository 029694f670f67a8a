// One workgroup takes one patch through a substep in workgroup memory. A cloth that is a single
// patch waits for no other workgroup, so it takes a whole round, with its vertices in registers.
// A member's substep is left unfinished, for the contact solver.
// Lines with a dollar sign are repeated for each vertex that an invocation may own.

struct Element {
  vertices: vec2u,  // four of 16 bits
  first: Weave,
  second: Weave,
}

struct Tethers {
  anchors: vec2u,
  lengths: vec2f,
}

@group(0) @binding(4) var<storage, read> lists: array<u32>;
@group(0) @binding(5) var<storage, read> patches: array<ClothPatch>;
@group(0) @binding(6) var<storage, read> elements: array<Element>;
@group(0) @binding(7) var<storage, read> tethers: array<Tethers>;

// Positions and weights. Corrections are often smaller than a position's last bit, so they are
// summed in a frame that starts within the patch.
var<workgroup> local: array<vec4f, PATCH_CAPACITY>;

const EACH = PATCH_CAPACITY / WORKGROUP_SIZE;
var<private> positions: array<vec4f, EACH>;
var<private> velocities: array<vec3f, EACH>;
var<private> tugs: array<vec3f, EACH>;

// The elements of a colour take every second vertex of a grid. Shuffling places within runs of
// eight spreads those over all the banks of workgroup memory.
fn banked(vertex: u32) -> u32 {
  return vertex ^ ((vertex >> 3u) & 1u) ^ ((vertex >> 2u) & 4u);
}

fn stretch(element: Element, compliance: vec3f) {
  let at = vec4u(banked(element.vertices.x & 0xffffu), banked(element.vertices.x >> 16u),
                 banked(element.vertices.y & 0xffffu), banked(element.vertices.y >> 16u));
  let a = local[at.x];
  let b = local[at.y];
  let c = local[at.z];
  let d = local[at.w];
  let first = stretch_triangle(Corners(a.xyz, b.xyz, c.xyz), vec3f(a.w, b.w, c.w), element.first, compliance);
  let second = stretch_triangle(Corners(d.xyz, first.c, first.b), vec3f(d.w, c.w, b.w), element.second, compliance);
  // The fourth vertex first: for a lone triangle it is the first again, unmoved.
  local[at.w] = vec4f(second.a, d.w);
  local[at.x] = vec4f(first.a, a.w);
  local[at.y] = vec4f(second.c, b.w);
  local[at.z] = vec4f(second.b, c.w);
}

// An invocation's place in the work.
struct Place {
  slot: u32,
  lane: u32,
  begin: u32,  // of the patch's own vertices
  owned: u32,
}

fn owns(at: Place, k: u32) -> bool {
  return at.lane + k * WORKGROUP_SIZE < at.owned;
}

// The last one again past the end, so that loads need no branch and overlap.
fn vertex_of(at: Place, k: u32) -> u32 {
  return at.begin + min(at.lane + k * WORKGROUP_SIZE, at.owned - 1u);
}

fn heading(k: u32, origin: vec3f, c: ClothStep) -> vec3f {
  return position_after(positions[k].xyz, velocities[k], c.h) - origin;
}

fn enter(at: Place, k: u32, origin: vec3f, c: ClothStep) {
  if (owns(at, k)) {
    local[banked(at.lane + k * WORKGROUP_SIZE)] = vec4f(heading(k, origin, c), positions[k].w);
  }
}

fn finish_vertex(at: Place, k: u32, origin: vec3f, taken: f32, ends_round: bool, c: ClothStep) {
  if (k * WORKGROUP_SIZE >= at.owned || (MEMBERS && !owns(at, k))) {
    return;
  }
  let vertex = vertex_of(at, k);
  let p = positions[k];
  let drive = state[state_at(at.slot, DRIVE, vertex)].xyz;
  var point = Moving(p.xyz, velocities[k], local[banked(vertex - at.begin)].xyz - heading(k, origin, c));
  tugs[k] = next_tug(tugs[k], point.shift, c);
  if (job.tethered != 0u) {
    let tether = tethers[vertex];
    let first = state[ahead_at(at.slot, taken, tether.anchors.x)].xyz;
    let second = state[ahead_at(at.slot, taken, tether.anchors.y)].xyz;
    point = pull_tether(pull_tether(point, first, tether.lengths.x, c), second, tether.lengths.y, c);
  }
  point = confine_vertex(point, p, at.slot, vertex, taken, c);
  if (MEMBERS) {
    positions[k] = vec4f(point.position, p.w);
    velocities[k] = point.velocity;
    return;
  }
  positions[k] = vec4f(position_after(point.position, point.velocity, c.h), p.w);
  velocities[k] = select(accelerate(point.velocity, drive, tugs[k], p.w, c), point.velocity, ends_round);
}

fn store_ahead(at: Place, k: u32, taken: f32, time: f32) {
  if (!MEMBERS && owns(at, k)) {
    state[ahead_at(at.slot, taken, vertex_of(at, k))] =
        vec4f(position_after(positions[k].xyz, velocities[k], time), positions[k].w);
  }
}

fn store_vertex(at: Place, k: u32, taken: f32) {
  if (owns(at, k)) {
    state[state_at(at.slot, POSITION, vertex_of(at, k))] = positions[k];
    state[state_at(at.slot, VELOCITY, vertex_of(at, k))] = vec4f(velocities[k], taken);
    state[state_at(at.slot, TUG, vertex_of(at, k))] = vec4f(tugs[k], 0.0);
  }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let index = group.y * groups.x + group.x;
  let slot = index / job.patches;
  if (!is_running(slot)) {
    return;
  }
  let c = cloths[slot];
  let part = patches[index % job.patches];
  let at = Place(slot, lane, part.begin, part.end - part.begin);
  positions[$] = state[state_at(slot, POSITION, vertex_of(at, $))];
  velocities[$] = state[state_at(slot, VELOCITY, vertex_of(at, $))].xyz;
  tugs[$] = state[state_at(slot, TUG, vertex_of(at, $))].xyz;
  if (lane == 0u) {
    local[0] = vec4f(state[state_at(slot, VELOCITY, part.begin)].w,
                     state[state_at(slot, DRIVE, part.begin)].w, 0.0, 0.0);
  }
  let progress = workgroupUniformLoad(&local[0]);
  let stop = select(progress.x + 1.0, progress.y, job.patches == 1u && !MEMBERS);
  if (progress.x >= min(progress.y, c.substeps)) {
    return;
  }

  for (var taken = progress.x; taken < stop; taken += 1.0) {
    let ahead = ahead_at(slot, taken, 0u);
    let origin = state[ahead + part.begin + at.owned / 2u].xyz;
    for (var i = lane; i < part.halo_end - part.halo_begin; i += WORKGROUP_SIZE) {
      local[banked(part.halo_start + i)] = state[ahead + lists[part.halo_begin + i]] - vec4f(origin, 0.0);
    }
    enter(at, $, origin, c);
    var first = lists[part.colours_begin];
    for (var colour = part.colours_begin; colour < part.colours_end; colour++) {
      let end = lists[colour + 1u];
      workgroupBarrier();
      for (var i = first + lane; i < end; i += WORKGROUP_SIZE) {
        stretch(elements[i], c.compliance);
      }
      first = end;
    }
    workgroupBarrier();
    let ends_round = taken + 1.0 == progress.y;
    finish_vertex(at, $, origin, taken, ends_round, c);
    store_ahead(at, $, taken + 1.0, select(c.h, c.look_ahead, ends_round));
    storageBarrier();
    workgroupBarrier();
  }
  store_vertex(at, $, select(stop, progress.x, MEMBERS));
}
