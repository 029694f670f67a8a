// How a vertex's substep goes on after its tethers, in a cloth that is no member.

const MEMBERS = false;

fn confine_vertex(point: Moving, start: vec4f, slot: u32, vertex: u32, taken: f32, c: ClothStep) -> Moving {
  return take_shift(meet_colliders(point, slot, taken, 1.0, c), start.xyz, start.w, c);
}
