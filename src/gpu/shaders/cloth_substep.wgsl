// One workgroup takes one patch through a substep in workgroup memory. A cloth that is a single
// patch waits for no other workgroup, so it takes a whole round.

struct Element {
  vertices: vec2u,  // four of 16 bits
  first: Weave,
  second: Weave,
}

struct Tethers {
  anchors: vec2u,
  lengths: vec2f,
}

@group(0) @binding(3) var<storage, read> lists: array<u32>;
@group(0) @binding(4) var<storage, read> patches: array<ClothPatch>;
@group(0) @binding(5) var<storage, read> elements: array<Element>;
@group(0) @binding(6) var<storage, read> tethers: array<Tethers>;
@group(0) @binding(7) var<storage, read> colliders: array<Collider>;

// Positions and weights. Corrections are often smaller than a position's last bit, so they are
// summed in a frame that starts within the patch.
var<workgroup> local: array<vec4f, PATCH_CAPACITY>;

fn stretch(element: Element, compliance: vec3f) {
  let at = (element.vertices.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu);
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

fn meet_collider(point: Moving, collider: Collider, c: ClothStep) -> Moving {
  var probe: Tagged;
  if (collider.shape == PLANE) {
    probe = probe_plane(point.position, collider);
  } else if (collider.shape == CAPSULE) {
    probe = probe_capsule(point.position, collider);
  } else {
    probe = probe_box(point.position, collider);
  }
  let travel = relative_travel(point, collider, c);
  if (!may_touch(travel, probe, c)) {
    return point;
  }
  return resolve_contact(point, travel, probe, collider.root_friction, c);
}

fn finish_vertex(slot: u32, vertex: u32, shift: vec3f, taken: f32, ends_round: bool, c: ClothStep) {
  let p = state[state_at(slot, POSITION, vertex)];
  let drive = state[state_at(slot, DRIVE, vertex)].xyz;
  var point = Moving(p.xyz, state[state_at(slot, VELOCITY, vertex)].xyz, shift);
  if (job.tethered != 0u) {
    let tether = tethers[vertex];
    let first = state[ahead_at(slot, taken, tether.anchors.x)].xyz;
    let second = state[ahead_at(slot, taken, tether.anchors.y)].xyz;
    point = pull_tether(pull_tether(point, first, tether.lengths.x, c), second, tether.lengths.y, c);
  }
  for (var i = 0u; i < job.colliders; i++) {
    let drift = state[header_at(slot, DRIFT)].xyz;
    point = meet_collider(point, collider_at(colliders[i], taken * c.h, c.base, drift), c);
  }
  point = end_substep(point, p.xyz, p.w, c);
  let velocity = select(accelerate(point.velocity, drive, p.w, c), point.velocity, ends_round);
  let ahead = position_after(point.position, velocity, select(c.h, c.look_ahead, ends_round));
  state[state_at(slot, POSITION, vertex)] = vec4f(point.position, p.w);
  state[state_at(slot, VELOCITY, vertex)] = vec4f(velocity, taken + 1.0);
  state[ahead_at(slot, taken + 1.0, vertex)] = vec4f(ahead, p.w);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let index = group.y * groups.x + group.x;
  let slot = index / job.patches;
  if (slot >= job.slots || cloths[slot].substeps == 0.0) {
    return;
  }
  let c = cloths[slot];
  let part = patches[index % job.patches];
  let owned = part.end - part.begin;
  if (lane == 0u) {
    local[0] = vec4f(state[state_at(slot, VELOCITY, part.begin)].w, state[state_at(slot, DRIVE, part.begin)].w, 0.0, 0.0);
  }
  let progress = workgroupUniformLoad(&local[0]);
  let stop = select(min(progress.x + 1.0, progress.y), progress.y, job.patches == 1u);

  for (var taken = progress.x; taken < stop; taken += 1.0) {
    let ahead = ahead_at(slot, taken, 0u);
    let origin = vec4f(state[ahead + part.begin + owned / 2u].xyz, 0.0);
    for (var i = lane; i < owned; i += WORKGROUP_SIZE) {
      local[i] = state[ahead + part.begin + i] - origin;
    }
    for (var i = lane; i < part.halo_end - part.halo_begin; i += WORKGROUP_SIZE) {
      local[part.halo_start + i] = state[ahead + lists[part.halo_begin + i]] - origin;
    }
    workgroupBarrier();
    for (var colour = part.colours_begin; colour < part.colours_end; colour++) {
      for (var i = lists[colour] + lane; i < lists[colour + 1u]; i += WORKGROUP_SIZE) {
        stretch(elements[i], c.compliance);
      }
      workgroupBarrier();
    }
    for (var i = lane; i < owned; i += WORKGROUP_SIZE) {
      let shift = local[i].xyz - (state[ahead + part.begin + i].xyz - origin.xyz);
      finish_vertex(slot, part.begin + i, shift, taken, taken + 1.0 == progress.y, c);
    }
    storageBarrier();
  }
}
