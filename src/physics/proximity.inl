// Bounds and nearest points of triangles and edges.

template <class T>
BILLOW_FORMULA T between_0_and_1(T a) {
  return min(max(a, T(0.0F)), T(1.0F));
}

template <class T>
BILLOW_FORMULA T sign_of(T a) {
  return select(a < T(0.0F), T(-1.0F), T(1.0F));
}

template <class T>
BILLOW_FORMULA Vec3<T> lowest(Vec3<T> a, Vec3<T> b) {
  return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}

template <class T>
BILLOW_FORMULA Vec3<T> highest(Vec3<T> a, Vec3<T> b) {
  return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}

template <class T>
BILLOW_FORMULA Vec3<T> mix_points(Vec3<T> from, Vec3<T> to, T share) {
  return mul_add(to - from, share, from);
}

template <class T>
BILLOW_FORMULA Vec3<T> face_normal(Corners<T> x) {
  return normalize(cross(x.b - x.a, x.c - x.a));
}

// The part of a motion between two shares of it.
template <class T>
BILLOW_FORMULA SweptFace<T> during(SweptFace<T> x, T begin, T end) {
  return {{mix_points(x.from.a, x.to.a, begin), mix_points(x.from.b, x.to.b, begin),
           mix_points(x.from.c, x.to.c, begin)},
          {mix_points(x.from.a, x.to.a, end), mix_points(x.from.b, x.to.b, end),
           mix_points(x.from.c, x.to.c, end)}};
}

// A padding of -out_of_reach gives bounds that hold nothing.
template <class T>
BILLOW_FORMULA Sweep<T> sweep_of(SweptFace<T> x, T padding) {
  const Vec3<T> pad{padding, padding, padding};
  return {lowest(x.from.a, lowest(x.from.b, x.from.c)) - pad,
          highest(x.from.a, highest(x.from.b, x.from.c)) + pad,
          lowest(x.to.a, lowest(x.to.b, x.to.c)) - pad,
          highest(x.to.a, highest(x.to.b, x.to.c)) + pad};
}

template <class T>
BILLOW_FORMULA Sweep<T> merge_sweeps(Sweep<T> a, Sweep<T> b) {
  return {lowest(a.low_from, b.low_from), highest(a.high_from, b.high_from),
          lowest(a.low_to, b.low_to), highest(a.high_to, b.high_to)};
}

// On each axis, a gap that the two keep throughout their motions. It is negative if there is none.
template <class T>
BILLOW_FORMULA Vec3<T> sweep_gaps(Sweep<T> a, Sweep<T> b) {
  return highest(lowest(a.low_from - b.high_from, a.low_to - b.high_to),
                 lowest(b.low_from - a.high_from, b.low_to - a.high_to));
}

template <class T>
BILLOW_FORMULA Mask<T> sweeps_overlap(Sweep<T> a, Sweep<T> b) {
  const Vec3<T> gaps = sweep_gaps(a, b);
  return max(gaps.x, max(gaps.y, gaps.z)) < T(0.0F);
}

// The square of a distance that a moving point keeps from the bounds.
template <class T>
BILLOW_FORMULA T squared_clearance(Vec3<T> from, Vec3<T> to, Sweep<T> bounds) {
  const Vec3<T> gaps =
      highest(sweep_gaps(Sweep<T>{from, from, to, to}, bounds), Vec3<T>{T(0.0F), T(0.0F), T(0.0F)});
  return dot(gaps, gaps);
}

// The vector from the second side to the first. Counting from one vertex keeps its last bits.
template <class T>
BILLOW_FORMULA Vec3<T> across(Four<T> x, Shares<T> shares) {
  return mul_add(x.b - x.a, shares.b, mul_add(x.c - x.a, shares.c, (x.d - x.a) * shares.d));
}

// The same of small vectors, whose shares need not add up to 0.
template <class T>
BILLOW_FORMULA Vec3<T> weigh(Four<T> x, Shares<T> shares) {
  return mul_add(x.a, shares.a, mul_add(x.b, shares.b, mul_add(x.c, shares.c, x.d * shares.d)));
}

// The nearest points of vertex a and triangle b, c, d. On the triangle's rim, a share is exactly 0.
template <class T>
BILLOW_FORMULA Shares<T> nearest_on_face(Four<T> x) {
  const Vec3<T> first = x.c - x.b;
  const Vec3<T> second = x.d - x.b;
  const Vec3<T> p = x.a - x.b;
  const T ff = safe_square(first);
  const T ss = safe_square(second);
  const T fs = dot(first, second);
  const T pf = dot(p, first);
  const T ps = dot(p, second);
  const T third_squared = max((ff - fs) + (ss - fs), T(1e-30F));
  const T p_third = (ps - pf) + (ff - fs);
  // Each edge's nearest point, and its squared distance less that of corner b.
  const T on_first = between_0_and_1(pf / ff);
  const T on_second = between_0_and_1(ps / ss);
  const T on_third = between_0_and_1(p_third / third_squared);
  const T by_first = on_first * mul_add(on_first, ff, T(-2.0F) * pf);
  const T by_second = on_second * mul_add(on_second, ss, T(-2.0F) * ps);
  const T by_third = mul_add(on_third, mul_add(on_third, third_squared, T(-2.0F) * p_third),
                             mul_add(T(-2.0F), pf, ff));
  const Mask<T> first_wins = by_first < by_second;
  const Vec3<T> at_b = select(first_wins, Vec3<T>{T(1.0F) - on_first, on_first, T(0.0F)},
                              Vec3<T>{T(1.0F) - on_second, T(0.0F), on_second});
  const Vec3<T> rim = select(by_third < min(by_first, by_second),
                             Vec3<T>{T(0.0F), T(1.0F) - on_third, on_third}, at_b);
  const T per_area =
      T(1.0F) / max(mul_add(ff, ss, -(fs * fs)), mul_add(ff * ss, T(1e-7F), T(1e-30F)));
  const T v = mul_add(ss, pf, -(fs * ps)) * per_area;
  const T w = mul_add(ff, ps, -(fs * pf)) * per_area;
  const T u = T(1.0F) - v - w;
  const Vec3<T> nearest = select(min(u, min(v, w)) > T(0.0F), Vec3<T>{u, v, w}, rim);
  return {T(1.0F), -nearest.x, -nearest.y, -nearest.z};
}

// The nearest points of edges a, b and c, d.
template <class T>
BILLOW_FORMULA Shares<T> nearest_on_edges(Four<T> x) {
  const Vec3<T> first = x.b - x.a;
  const Vec3<T> second = x.d - x.c;
  const Vec3<T> offset = x.a - x.c;
  const T ff = safe_square(first);
  const T ss = safe_square(second);
  const T fs = dot(first, second);
  const T of = dot(offset, first);
  const T os = dot(offset, second);
  // Parallel edges are equally near all along. This draws the choice to the middle of the first.
  const T middling = mul_add(ff * ss, T(1e-5F), T(1e-30F));
  const T guess = between_0_and_1(mul_add(middling, T(0.5F), mul_add(fs, os, -(of * ss))) /
                                  (max(mul_add(ff, ss, -(fs * fs)), T(0.0F)) + middling));
  const T t = between_0_and_1(mul_add(fs, guess, os) / ss);
  const T s = between_0_and_1(mul_add(fs, t, -of) / ff);
  return {T(1.0F) - s, s, t - T(1.0F), -t};
}
