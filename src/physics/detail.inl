// Carries a fine mesh on a coarse cloth. Include physics/detail_types.hpp first, and then this file
// after formulas.inl.

using physics::ClothRow;
using physics::Footing;
using physics::Stitch;

template <class T>
BILLOW_FORMULA Vec3<T> blend(Vec3<T> a, Vec3<T> b, Vec3<T> c, Vec3<T> shares) {
  return mul_add(a, shares.x, mul_add(b, shares.y, c * shares.z));
}

// The triangle is curved as in Boubekeur and Alexa's Phong tessellation. Going half way to the
// corners' tangent planes reproduces any quadratic surface, so no facets show.
template <class T>
BILLOW_FORMULA Footing<T> find_footing(Corners<T> x, Corners<T> normals, Stitch<T> stitch) {
  const Vec3<T> first = x.b - x.a;
  const Vec3<T> second = x.c - x.a;
  const Vec3<T> level = mul_add(first, stitch.shares.y, second * stitch.shares.z);
  const Vec3<T> leans = times(stitch.shares, stitch.sides);
  const Vec3<T> heights{dot(level, normals.a), dot(level - first, normals.b),
                        dot(level - second, normals.c)};
  const Vec3<T> sag =
      blend(normals.a, normals.b, normals.c, times(times(leans, stitch.sides), heights));
  const Vec3<T> out = normalize(
      mul_add(cross(first, second), stitch.flat, blend(normals.a, normals.b, normals.c, leans)));
  const Vec3<T> across = normalize(cross(out, first));
  return {mul_add(sag, T(-0.5F), level), cross(across, out), across, out};
}

template <class T>
BILLOW_FORMULA ClothRow<T> follow_cloth(ClothRow<T> a, ClothRow<T> b, ClothRow<T> c,
                                        Stitch<T> stitch) {
  const Footing<T> at = find_footing(Corners<T>{a.position, b.position, c.position},
                                     Corners<T>{a.normal, b.normal, c.normal}, stitch);
  return {a.position + (at.shift + blend(at.along, at.across, at.out, stitch.offset)),
          blend(a.velocity, b.velocity, c.velocity, stitch.shares),
          blend(at.along, at.across, at.out, stitch.normal),
          dot(Vec3<T>{a.strain, b.strain, c.strain}, stitch.shares)};
}
