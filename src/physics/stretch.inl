// Stretch and shear of woven cloth, as position constraints solved once a substep (XPBD).

// The multiplier of a constraint for each unit of error. One sweep acts as a cloth whose compliance
// is this denominator less half the mobility, so XPBD's usual whole mobility would be too soft.
// It never overshoots: neighbours share edges, and would undo what was gained.
template <class T>
BILLOW_FORMULA T constraint_gain(T compliance, T mobility) {
  return rough_inverse(max(mul_add(mobility, T(0.5F), compliance), mobility));
}

// Corrects a triangle's warp length, weft length and the angle between them, in that order.
// `weights` are the corners' inverse masses.
template <class T>
BILLOW_FORMULA Corners<T> stretch_triangle(Corners<T> x, Vec3<T> weights, Weave<T> weave,
                                           Vec3<T> compliance) {
  const Vec3<T> of_warp{-(weave.warp.x + weave.warp.y), weave.warp.x, weave.warp.y};
  const Vec3<T> of_weft{-(weave.weft.x + weave.weft.y), weave.weft.x, weave.weft.y};
  const Vec3<T> by_warp = times(weights, of_warp);
  const Vec3<T> by_weft = times(weights, of_weft);
  const T warp_mobility = dot(by_warp, of_warp);
  const T weft_mobility = dot(by_weft, of_weft);
  const T coupling = dot(by_warp, of_weft);
  // Half the inverse area. The 1e-15 keeps an empty triangle's gains finite.
  const T per_area =
      mul_add(weave.warp.x, weave.weft.y, mul_add(-weave.warp.y, weave.weft.x, T(1e-15F)));
  const T warp_gain = constraint_gain(compliance.x * per_area, warp_mobility);
  const T weft_gain = constraint_gain(compliance.y * per_area, weft_mobility);
  const T shear_gain = constraint_gain(compliance.z * per_area, warp_mobility + weft_mobility);

  const Vec3<T> first = x.b - x.a;
  const Vec3<T> second = x.c - x.a;
  const Vec3<T> u = mul_add(first, weave.warp.x, second * weave.warp.y);
  const T uu = safe_square(u);
  const T per_u = inverse_sqrt(uu);
  const T warp_step = mul_add(per_u, warp_gain, -warp_gain);

  const Vec3<T> v =
      mul_add(u, coupling * warp_step, mul_add(first, weave.weft.x, second * weave.weft.y));
  const T vv = safe_square(v);
  const T per_v = inverse_sqrt(vv);
  const T weft_step = mul_add(per_v, weft_gain, -weft_gain);

  // The angle's gradient grows as a thread is crushed, so there shear fades instead of
  // overshooting.
  const T per_uv = per_u * per_v;
  const T cosine = dot(u, v) * per_uv;
  const T shear = mul_add(coupling, weft_step, cosine) * shear_gain * min(min(uu, vv), T(1.0F));
  const T across = -shear * per_uv;
  const T along = shear * cosine;
  const Vec3<T> warp_pull = mul_add(u, mul_add(along * per_u, per_u, warp_step), v * across);
  const Vec3<T> weft_pull = mul_add(v, mul_add(along * per_v, per_v, weft_step), u * across);

  return {mul_add(warp_pull, by_warp.x, mul_add(weft_pull, by_weft.x, x.a)),
          mul_add(warp_pull, by_warp.y, mul_add(weft_pull, by_weft.y, x.b)),
          mul_add(warp_pull, by_warp.z, mul_add(weft_pull, by_weft.z, x.c))};
}

// Keeps a vertex as near to a pin as the cloth between them allows, which one sweep cannot do over
// many triangles. `length` is measured along the cloth at rest, and gives as the fabric would under
// its own weight.
template <class T>
BILLOW_FORMULA Moving<T> pull_tether(Moving<T> vertex, Vec3<T> anchor, T length,
                                     const ClothStep<T>& step) {
  const Vec3<T> span = (vertex.position - anchor) + mul_add(vertex.velocity, step.h, vertex.shift);
  const T per_span = inverse_sqrt(safe_square(span));
  const T hanging_below = mul_add(min(length, step.tether_reach), T(-0.5F), step.tether_reach);
  // The more nearly level a span is, the more tension it takes to carry the same weight.
  const T steepness = max(dot(span, step.down) * per_span, T(0.02F));
  const T allowed =
      mul_add(length * step.tether_give * hanging_below, rough_inverse(steepness), length);
  const T excess = min(mul_add(allowed, per_span, T(-1.0F)), T(0.0F));
  return {vertex.position, vertex.velocity, mul_add(span, excess, vertex.shift)};
}
