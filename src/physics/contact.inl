// Contact with convex solids. A vertex is kept on its side of the plane that touches the solid
// nearest to where the substep started. The solid lies wholly behind that plane, so no vertex can
// tunnel through it at any speed.

// A box's half sizes, widened where it could slip between the vertices: across a rod, and across a
// board that stands on edge. A thin plate that lies flat carries cloth as it is.
template <class T>
BILLOW_FORMULA Vec3<T> widened_box(const Collider<T>& box, const ClothStep<T>& step) {
  const Vec3<T> half = box.half_size;
  const T middle = max(min(half.x, half.y), min(max(half.x, half.y), half.z));
  const T flatness = select(middle < step.least_radius, T(0.0F), T(-2.0F) * step.least_radius);
  const Vec3<T> z_axis = cross(box.x_axis, box.y_axis);
  return {max(half.x, mul_add(abs(dot(box.x_axis, step.down)), flatness, step.least_radius)),
          max(half.y, mul_add(abs(dot(box.y_axis, step.down)), flatness, step.least_radius)),
          max(half.z, mul_add(abs(dot(z_axis, step.down)), flatness, step.least_radius))};
}

// The collider as a cloth meets it `time` seconds into the frame, from the cloth's own origin.
template <class T>
BILLOW_FORMULA Collider<T> collider_at(Collider<T> collider, T time, Vec3<T> drift,
                                       const ClothStep<T>& step) {
  collider.x_axis = spun(collider.x_axis, collider.spin_axis, collider.spin_rate * time);
  collider.y_axis = spun(collider.y_axis, collider.spin_axis, collider.spin_rate * time);
  collider.center = mul_add(collider.velocity, time, (collider.center - step.base) - drift);
  collider.radius = max(collider.radius, step.least_radius);
  collider.half_size = select(collider.shape > T(physics::capsule_shape),
                              widened_box(collider, step), collider.half_size);
  return collider;
}

// The probes give the outward normal and the distance of `p`, which is negative inside.

template <class T>
BILLOW_FORMULA Tagged<T> probe_plane(Vec3<T> p, const Collider<T>& plane) {
  return {plane.y_axis, dot(p - plane.center, plane.y_axis)};
}

template <class T>
BILLOW_FORMULA Tagged<T> probe_capsule(Vec3<T> p, const Collider<T>& capsule) {
  const Vec3<T> from_center = p - capsule.center;
  const T along = clamp(dot(from_center, capsule.y_axis), capsule.half_size.y);
  // The 1e-15 gives a point on the axis a way out.
  const Vec3<T> out =
      mul_add(capsule.x_axis, T(1e-15F), mul_add(capsule.y_axis, -along, from_center));
  const T squared = safe_square(out);
  const T per_length = inverse_sqrt(squared);
  return {out * per_length, mul_add(squared, per_length, -capsule.radius)};
}

template <class T>
BILLOW_FORMULA Tagged<T> probe_box(Vec3<T> p, const Collider<T>& box) {
  const Vec3<T> z_axis = cross(box.x_axis, box.y_axis);
  const Vec3<T> from_center = p - box.center;
  const Vec3<T> local{dot(from_center, box.x_axis), dot(from_center, box.y_axis),
                      dot(from_center, z_axis)};
  const Vec3<T> beyond = Vec3<T>{abs(local.x), abs(local.y), abs(local.z)} - box.half_size;
  // Inside, only the nearest face lies above this level.
  const T depth = min(max(beyond.x, max(beyond.y, beyond.z)), T(0.0F));
  const T level = mul_add(depth, T(1.000001F), T(-1e-12F));
  const Vec3<T> out{max(beyond.x - level, T(0.0F)), max(beyond.y - level, T(0.0F)),
                    max(beyond.z - level, T(0.0F))};
  const T squared = safe_square(out);
  const T per_length = inverse_sqrt(squared);
  const Vec3<T> normal = mul_add(box.x_axis, select(local.x < T(0.0F), -out.x, out.x),
                                 mul_add(box.y_axis, select(local.y < T(0.0F), -out.y, out.y),
                                         z_axis * select(local.z < T(0.0F), -out.z, out.z)));
  return {normal * per_length, mul_add(squared, per_length, depth)};
}

// Rounding must not lift a resting vertex off its contact, or it would creep: gaps and overlaps up
// to this size count as touching.
inline constexpr float contact_skin = 1e-5F;  // m

template <class T>
BILLOW_FORMULA Vec3<T> surface_velocity(Vec3<T> p, const Collider<T>& collider) {
  return mul_add(cross(collider.spin_axis, p - collider.center), collider.spin_rate,
                 collider.velocity);
}

// How far the vertex moves in the substep, relative to a surface.
template <class T>
BILLOW_FORMULA Vec3<T> relative_travel(Moving<T> vertex, Vec3<T> surface,
                                       const ClothStep<T>& step) {
  return mul_add(vertex.velocity - surface, step.h, vertex.shift);
}

// False where resolve_contact would change nothing.
template <class T>
BILLOW_FORMULA Mask<T> may_touch(Vec3<T> travel, Tagged<T> probe, const ClothStep<T>& step) {
  return probe.tag + min(dot(travel, probe.vector), T(0.0F)) < step.margin + T(contact_skin);
}

// A vertex that starts inside is carried out at this speed, and keeps none of it.
inline constexpr float rescue_speed = 0.4F;  // m/s

// `rescuing` is 1 in the substep's first pass over the colliders, and 0 in those that follow
// contacts between cloths.
template <class T>
BILLOW_FORMULA Moving<T> resolve_contact(Moving<T> vertex, Vec3<T> travel, Tagged<T> probe,
                                         T root_friction, T rescuing, const ClothStep<T>& step) {
  const Vec3<T> normal = probe.vector;
  const T gap = probe.tag - step.margin;
  const T approach = dot(travel, normal);
  const T push = max(-approach - max(gap - T(contact_skin), T(0.0F)), T(0.0F));
  // The rescue outruns whatever drives the vertex in.
  const T rescue =
      rescuing * min(max(-gap - T(contact_skin), T(0.0F)),
                     mul_add(step.h, T(rescue_speed), min(push, step.h * T(fastest_vertex))));
  // Coulomb's law: friction stops the slip, or takes friction * push off it. Cloth that is squeezed
  // between two colliders is rescued from both without end, and that is their grip.
  const Vec3<T> slip = mul_add(normal, -approach, travel);
  const T grip =
      min(root_friction * step.root_friction * (push + rescue) * inverse_sqrt(safe_square(slip)),
          T(1.0F));
  return {mul_add(normal, rescue, vertex.position), vertex.velocity,
          mul_add(slip, -grip, mul_add(normal, push, vertex.shift))};
}

// What takes a position from the cloth's own origin to contact space.
template <class T>
BILLOW_FORMULA Vec3<T> contact_offset(Vec3<T> drift, const ClothStep<T>& step) {
  return (step.base - step.member.origin) + drift;
}
