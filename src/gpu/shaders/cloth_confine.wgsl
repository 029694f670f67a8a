// Keeps a vertex out of the convex colliders.

@group(0) @binding(3) var<storage, read> colliders: array<Collider>;

fn meet_surface(point: Moving, probe: Tagged, velocity: vec3f, root_friction: f32, rescuing: f32,
                c: ClothStep) -> Moving {
  let travel = relative_travel(point, velocity, c);
  if (!may_touch(travel, probe, c)) {
    return point;
  }
  return resolve_contact(point, travel, probe, root_friction, rescuing, c);
}

fn meet_colliders(free: Moving, slot: u32, taken: f32, rescuing: f32, c: ClothStep) -> Moving {
  var point = free;
  for (var i = 0u; i < job.colliders * COLLIDES; i++) {
    let collider = collider_at(colliders[i], taken * c.h, state[header_at(slot, DRIFT)].xyz, c);
    var probe: Tagged;
    if (collider.shape == PLANE) {
      probe = probe_plane(point.position, collider);
    } else if (collider.shape == CAPSULE) {
      probe = probe_capsule(point.position, collider);
    } else {
      probe = probe_box(point.position, collider);
    }
    point = meet_surface(point, probe, surface_velocity(point.position, collider),
                         collider.root_friction, rescuing, c);
  }
  return point;
}
