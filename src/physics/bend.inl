// Bending, as Morley's plate element: a triangle's curvature is constant, and follows from how the
// normals at the middles of its edges lean against it. Unlike springs on the folds alone, this has
// the fabric's rigidity on any triangulation and in any direction.
//
// A triangle's lean at an edge is its share of the fold there, less an offset. The offsets hold the
// rest shape, and flow between neighbours until their moments agree. Leans and offsets are angles
// divided by the edge's length; moments are multiplied by it, and are those of a rigidity of 1.

// Squared edge lengths over twice the area.
template <class T>
BILLOW_FORMULA Vec3<T> edge_ratios(Hinges<T> hinges) {
  const Vec3<T> c = hinges.cotangents;
  return {c.y + c.z, c.z + c.x, c.x + c.y};
}

// Multiplies by the symmetric matrix that has `diagonal`, and `opposite.x` between y and z, etc.
template <class T>
BILLOW_FORMULA Vec3<T> symmetric_times(Vec3<T> diagonal, Vec3<T> opposite, Vec3<T> v) {
  return {mul_add(diagonal.x, v.x, mul_add(opposite.z, v.y, opposite.y * v.z)),
          mul_add(diagonal.y, v.y, mul_add(opposite.x, v.z, opposite.z * v.x)),
          mul_add(diagonal.z, v.z, mul_add(opposite.y, v.x, opposite.x * v.y))};
}

// The angle between a triangle and its neighbour over the edge `from`-`to`, positive when the
// neighbour's tip is on the normal's side. It is 2% short at a right angle.
template <class T>
BILLOW_FORMULA T fold_angle(Vec3<T> normal, Vec3<T> from, Vec3<T> to, Vec3<T> tip) {
  const Vec3<T> out = tip - from;
  const Vec3<T> other = cross(out, to - from);
  const T chord_squared = safe_square(mul_add(other, -inverse_sqrt(safe_square(other)), normal));
  const T angle =
      chord_squared * inverse_sqrt(chord_squared) * mul_add(chord_squared, T(1.0F / 24), T(1.0F));
  return select(dot(normal, out) < T(0.0F), -angle, angle);
}

// The triangle's normal and its leans before the offsets. `tips` are the neighbours' far corners.
template <class T>
BILLOW_FORMULA Facet<T> measure_leans(Corners<T> x, Corners<T> tips, Hinges<T> hinges) {
  const Vec3<T> normal = normalize(cross(x.b - x.a, x.c - x.a));
  const Vec3<T> squares = edge_ratios(hinges) * hinges.double_area;
  const Vec3<T> folds{fold_angle(normal, x.b, x.c, tips.a) * inverse_sqrt(squares.x),
                      fold_angle(normal, x.c, x.a, tips.b) * inverse_sqrt(squares.y),
                      fold_angle(normal, x.a, x.b, tips.c) * inverse_sqrt(squares.z)};
  return {normal, times(folds, hinges.shares)};
}

template <class T>
BILLOW_FORMULA Vec3<T> moments_of(Vec3<T> leans, Hinges<T> hinges) {
  const Vec3<T> ratios = edge_ratios(hinges);
  return symmetric_times(times(ratios, ratios), times(hinges.cotangents, hinges.cotangents),
                         leans) *
         hinges.stiffness;
}

// The triangle's normal and the moments at its edges.
template <class T>
BILLOW_FORMULA Facet<T> bend_triangle(Corners<T> x, Corners<T> tips, Hinges<T> hinges,
                                      Vec3<T> offsets) {
  const Facet<T> leans = measure_leans(x, tips, hinges);
  return {leans.normal, moments_of(leans.values - offsets, hinges)};
}

// The forces on the corners, along the normal, from moments at the edges.
template <class T>
BILLOW_FORMULA Vec3<T> pushes_of(Vec3<T> moments, Hinges<T> hinges) {
  const Vec3<T> ratios = edge_ratios(hinges);
  const Vec3<T> squares = ratios * hinges.double_area;
  return symmetric_times(ratios * T(-1.0F), hinges.cotangents,
                         {moments.x / squares.x, moments.y / squares.y, moments.z / squares.z});
}

// Lets the offsets flow, given the moments on both sides of each edge (0 beyond a border). The flow
// only ever loses energy, and damps the shortest ripples.
template <class T>
BILLOW_FORMULA Relaxed<T> relax_hinges(Vec3<T> own, Vec3<T> beyond, Hinges<T> hinges,
                                       Vec3<T> offsets) {
  const Vec3<T> ratios = edge_ratios(hinges);
  const Vec3<T> resistance = times(ratios, ratios) * hinges.stiffness;
  const Vec3<T> excess = own - beyond;
  const Vec3<T> taken = times(excess, hinges.shares);
  const Vec3<T> flow = (excess - taken) * T(0.4F);
  return {offsets + Vec3<T>{flow.x / resistance.x, flow.y / resistance.y, flow.z / resistance.z},
          pushes_of(beyond + taken, hinges)};
}
