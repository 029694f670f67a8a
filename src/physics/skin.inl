// Linear blend skinning, and the limits that keep cloth near its skinned shape.

template <class T>
BILLOW_FORMULA Vec3<T> add_joint(Vec3<T> sum, Affine<T> joint, Vec3<T> p, T weight) {
  return mul_add(Vec3<T>{dot(joint.x.vector, p) + joint.x.tag, dot(joint.y.vector, p) + joint.y.tag,
                         dot(joint.z.vector, p) + joint.z.tag},
                 weight, sum);
}

// Keeps a vertex in front of its backstop and within its distance. `end` is the share of the frame
// that is over after this substep, and `offset` takes the vertex to contact space.
template <class T>
BILLOW_FORMULA Moving<T> keep_near_goal(Moving<T> vertex, Goal<T> goal, Vec3<T> offset, T end,
                                        const ClothStep<T>& step) {
  const Vec3<T> place = mix_points(goal.from, goal.to, end);
  const Vec3<T> normal = normalize(mix_points(goal.tip_from, goal.tip_to, end) - place);
  const Vec3<T> off =
      (vertex.position + offset - place) + mul_add(vertex.velocity, step.h, vertex.shift);
  const Vec3<T> push = normal * max(-step.member.backstop - dot(off, normal), T(0.0F));
  const Vec3<T> stopped = off + push;
  const T excess =
      min(mul_add(goal.distance, inverse_sqrt(safe_square(stopped)), T(-1.0F)), T(0.0F));
  return {vertex.position, vertex.velocity, mul_add(stopped, excess, vertex.shift + push)};
}
