// The spring lattice. Springs past the border are computed like any other with a weight of zero,
// so schedules need no separate path for edges.

// 1 when nodes `index` and `index + offset` both lie on a line of `size` nodes, else 0.
template <class T>
BILLOW_FORMULA T spring_weight(T index, T offset, T size) {
  const T other = index + offset;
  return select((min(index, other) > T(-0.5F)) & (max(index, other) < size), T(1.0F), T(0.0F));
}

// How many nodes of a line lie one step from `index`, and how many two steps.
template <class T>
BILLOW_FORMULA Vec2<T> neighbours_along(T index, T size) {
  return {spring_weight(index, T(-1.0F), size) + spring_weight(index, T(1.0F), size),
          spring_weight(index, T(-2.0F), size) + spring_weight(index, T(2.0F), size)};
}

// One over the number of springs at a node, from its neighbours along its row and its column.
template <class T>
BILLOW_FORMULA T inverse_springs(Vec2<T> across, Vec2<T> down) {
  return T(1.0F) / max(mul_add(across.x, down.x, across.x + across.y) + (down.x + down.y), T(1.0F));
}

// A spring that spans `d` pulls its start by `d` times this, and its end by the negative.
template <class T>
BILLOW_FORMULA T spring_tension(Vec3<T> d, T rest, T weight) {
  return mul_add(weight * -rest, inverse_sqrt(max(dot(d, d), T(1e-8F))), weight);
}

// The pull on `p` of its spring to `q`.
template <class T>
BILLOW_FORMULA Vec3<T> spring_pull(Vec3<T> p, Vec3<T> q, T rest, T weight) {
  return (q - p) * spring_tension(q - p, rest, weight);
}

// sum + sign * spring_pull(p, q), fused.
template <class T>
BILLOW_FORMULA Vec3<T> add_pull(Vec3<T> sum, Vec3<T> p, Vec3<T> q, T rest, T weight, T sign) {
  const Vec3<T> d = q - p;
  return mul_add(d * sign, spring_tension(d, rest, weight), sum);
}

// What the wind adds to the z velocity of a column's nodes in a substep.
template <class T>
BILLOW_FORMULA T wind_kick(T column, const LatticeStep<T>& step) {
  // The wave advances 0.35 rad a column. That is split into 57/1024 of a turn, whose multiples are
  // exact in float32, and a small rest, so that far columns keep their phase.
  const T coarse = column * T(57.0F / 1024.0F);
  const T turns = mul_add(column, T(4.0167582e-5F), coarse - floor(coarse)) + step.wind_turns;
  // WGSL promises an accurate sine only between -π and π.
  return step.gust * sin((turns - floor(turns + T(0.5F))) * T(6.2831853F));
}

template <class T>
BILLOW_FORMULA Vec3<T> move_node(Vec3<T> from, Vec3<T> to, Mask<T> locked,
                                 const LatticeStep<T>& step) {
  return select(locked, from, Vec3<T>{to.x, max(to.y, step.floor), to.z});
}

// Opens a substep: the position that the node's velocity leads to.
template <class T>
BILLOW_FORMULA Vec3<T> predict_node(Vec3<T> p, Vec3<T> v, T kick, Mask<T> locked,
                                    const LatticeStep<T>& step) {
  const Vec3<T> velocity{v.x, v.y - step.fall, v.z + kick};
  return move_node(p, mul_add(velocity, step.h, p), locked, step);
}

// Ends a Jacobi sweep, given the sum of the pulls on the node.
template <class T>
BILLOW_FORMULA Vec3<T> relax_node(Vec3<T> p, Vec3<T> pull, T share, Mask<T> locked,
                                  const LatticeStep<T>& step) {
  return move_node(p, mul_add(pull, step.stiffness * share, p), locked, step);
}

// Closes a substep. A locked node has not moved, so it gets no velocity.
template <class T>
BILLOW_FORMULA Vec3<T> node_velocity(Vec3<T> p, Vec3<T> previous, const LatticeStep<T>& step) {
  return (p - previous) * step.damping_rate;
}
