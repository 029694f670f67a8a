// Linear blend skinning, and the limits that keep cloth near its skinned shape.

template <class T>
BILLOW_FORMULA Vec3<T> add_joint(Vec3<T> sum, Affine<T> joint, Vec3<T> p, T weight) {
  return mul_add(Vec3<T>{dot(joint.x.vector, p) + joint.x.tag, dot(joint.y.vector, p) + joint.y.tag,
                         dot(joint.z.vector, p) + joint.z.tag},
                 weight, sum);
}

// The move that brings a vertex, which is `off` from its goal, within its limits.
template <class T>
BILLOW_FORMULA Vec3<T> back_to_goal(Vec3<T> off, Vec3<T> normal, T backstop, T distance) {
  const Vec3<T> push = normal * max(-backstop - dot(off, normal), T(0.0F));
  const Vec3<T> stopped = off + push;
  const T excess = min(mul_add(distance, inverse_sqrt(safe_square(stopped)), T(-1.0F)), T(0.0F));
  return mul_add(stopped, excess, push);
}

template <class T>
BILLOW_FORMULA Vec3<T> goal_normal(Goal<T> goal, T share) {
  return normalize(mix_points(goal.tip_from - goal.from, goal.tip_to - goal.to, share));
}

// Keeps a vertex in front of its backstop and within its distance. `end` is the share of the frame
// that is over after this substep, and `offset` takes the vertex to contact space.
// A vertex that starts beyond them, as when they were just tightened, goes no farther, and is
// rescued as from a collider: snapping back would fling the cloth. That also undoes how far the
// colliders have `carried` it out of them.
template <class T>
BILLOW_FORMULA Moving<T> keep_near_goal(Moving<T> vertex, Goal<T> goal, Vec3<T> offset, T end,
                                        T rescuing, Vec3<T> carried, const ClothStep<T>& step) {
  const T begin = mul_add(step.h, -step.frame_rate, end);
  const Vec3<T> p = vertex.position + offset;
  const Vec3<T> normal = goal_normal(goal, begin);
  const Vec3<T> found = p - mix_points(goal.from, goal.to, begin);
  const Vec3<T> way = back_to_goal(found, normal, step.member.backstop, goal.distance);
  const T most =
      mul_add(step.h, T(rescue_speed), safe_square(carried) * inverse_sqrt(safe_square(carried)));
  const T share = min(most * inverse_sqrt(safe_square(way)), T(1.0F));
  const Vec3<T> rescue = way * (share * rescuing);
  const Vec3<T> start = found + rescue;
  const T squared = safe_square(start);
  const Vec3<T> off = (p - mix_points(goal.from, goal.to, end)) +
                      mul_add(vertex.velocity, step.h, vertex.shift + rescue);
  return {vertex.position + rescue, vertex.velocity,
          vertex.shift + back_to_goal(off, goal_normal(goal, end),
                                      max(step.member.backstop, -dot(start, normal)),
                                      max(goal.distance, squared * inverse_sqrt(squared)))};
}
