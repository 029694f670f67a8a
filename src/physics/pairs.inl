// Contact between two pieces of cloth: a vertex and a triangle, or two edges. A search lists the
// pairs that may come near, and each substep aims them anew and solves them all at once.

// Overlaps and crossings that nothing presses on are undone at this speed.
inline constexpr float recovery_speed = 0.25F;  // m/s

template <class T>
BILLOW_FORMULA Vec3<T> middle_of(Corners<T> x) {
  return (x.a + x.b + x.c) * T(1.0F / 3);
}

template <class T>
BILLOW_FORMULA Lie<T> lie_of(SweptFace<T> x, Vec3<T> rest) {
  return {face_normal(x.from), face_normal(x.to), middle_of(x.to), rest};
}

// Neighbours on one cloth can only touch where it folds: they face each other or, in a pleat, lie
// much closer than at rest.
template <class T>
BILLOW_FORMULA Mask<T> is_folded(Lie<T> a, Lie<T> b) {
  const T facing = min(dot(a.normal_from, b.normal_from), dot(a.normal_to, b.normal_to)) - T(0.1F);
  const Vec3<T> now = a.middle - b.middle;
  const Vec3<T> rest = a.rest - b.rest;
  return min(facing, mul_add(dot(rest, rest), T(-0.55F), dot(now, now))) < T(0.0F);
}

// A cone of normals is an axis, tagged with how far any of them is from it. Adjoining pieces of a
// sheet cannot touch while all their normals are within 84° of each other.
template <class T>
BILLOW_FORMULA Mask<T> face_one_way(Tagged<T> a, Tagged<T> b) {
  const T room = max(T(1.34F) - a.tag - b.tag, T(0.0F));
  return dot(a.vector - b.vector, a.vector - b.vector) < room * room;
}

// The square of the width that a cone about `axis` needs for a triangle.
template <class T>
BILLOW_FORMULA T squared_lean(Vec3<T> normal_from, Vec3<T> normal_to, Vec3<T> axis) {
  return max(dot(normal_from - axis, normal_from - axis), dot(normal_to - axis, normal_to - axis));
}

// A search holds for as long as every vertex keeps within its slack of the course that it had.
template <class T>
BILLOW_FORMULA Mask<T> has_strayed(Vec3<T> p, Vec3<T> from, Vec3<T> to, T progress, T slack) {
  const Vec3<T> off = p - mix_points(from, to, min(progress, T(1.0F)));
  return dot(off, off) > slack * slack;
}

// How far a search looks ahead: to the next check, and farther the longer the last one held. A long
// course lists many pairs that the next search would replace.
template <class T>
BILLOW_FORMULA T next_horizon(T age, T between_checks) {
  return min(mul_add(age, T(0.3F), between_checks), T(0.03F));
}

// The gap between two triangles' shadows on an axis: if the first lies above, and if it lies below.
template <class T>
BILLOW_FORMULA Vec2<T> gaps_along(Vec3<T> axis, Corners<T> first, Corners<T> second) {
  const Vec3<T> own{dot(first.a, axis), dot(first.b, axis), dot(first.c, axis)};
  const Vec3<T> other{dot(second.a, axis), dot(second.b, axis), dot(second.c, axis)};
  return {min(own.x, min(own.y, own.z)) - max(other.x, max(other.y, other.z)),
          min(other.x, min(other.y, other.z)) - max(own.x, max(own.y, own.z))};
}

template <class T>
BILLOW_FORMULA T gap_along(Vec3<T> axis, SweptFace<T> first, SweptFace<T> second) {
  const Vec2<T> from = gaps_along(axis, first.from, second.from);
  const Vec2<T> to = gaps_along(axis, first.to, second.to);
  return max(min(from.x, to.x), min(from.y, to.y));
}

// False if either's normal, or the line between their middles, shows that they keep `distance`.
template <class T>
BILLOW_FORMULA Mask<T> faces_may_touch(SweptFace<T> first, SweptFace<T> second, T distance) {
  const Vec3<T> between = (first.from.a - second.from.a) + (first.from.b - second.from.b) +
                          (first.from.c - second.from.c);
  return max(gap_along(normalize(between), first, second),
             max(gap_along(face_normal(first.from), first, second),
                 gap_along(face_normal(second.from), first, second))) < distance;
}

// The normal and distance between the nearest points. A pair remembers its side by its last normal,
// so the distance is negative once it has passed through. On a rim it may have gone round instead.
template <class T>
BILLOW_FORMULA Tagged<T> separation(Four<T> x, Shares<T> shares, Vec3<T> last_normal, T thickness) {
  const Vec3<T> span = mul_add(last_normal, T(1e-8F), across(x, shares));
  const T squared = safe_square(span);
  const Mask<T> through = (dot(span, last_normal) < T(0.0F)) &
                          (select(differ(shares.a * shares.b * (shares.c * shares.d), T(0.0F)),
                                  T(0.0F), squared) < thickness * thickness);
  const T per_length = select(through, T(-1.0F), T(1.0F)) * inverse_sqrt(squared);
  return {span * per_length, squared * per_length};
}

// The least distance between the sides until they are at `to`, as far as the plane that now lies
// between them shows. `edges` is 1 for two edges, else 0.
template <class T>
BILLOW_FORMULA T least_distance(Tagged<T> apart, Four<T> to, T edges) {
  const T b = dot(to.b - to.a, apart.vector);
  const T second = max(dot(to.c - to.a, apart.vector), dot(to.d - to.a, apart.vector));
  return min(apart.tag, select(edges > T(0.0F), min(b, T(0.0F)) - second, -max(b, second)));
}

// Points of one cloth that are closer at rest than its thickness must not push each other apart.
template <class T>
BILLOW_FORMULA T own_thickness(Four<T> rest, Shares<T> shares, T thickness) {
  const T squared = safe_square(across(rest, shares));
  return min(thickness, T(0.6F) * squared * inverse_sqrt(squared));
}

// A pair between tangled vertices may be on the wrong side. With no thickness it only resists being
// pressed farther, and lets them be worked apart. `knots` are 1 for the tangled ones.
template <class T>
BILLOW_FORMULA T tangled_thickness(T thickness, Shares<T> knots, T edges) {
  const T first = mul_add(knots.b, edges, knots.a);
  const T second = mul_add(knots.b, T(1.0F) - edges, knots.c + knots.d);
  return select(first * second > T(0.0F), T(0.0F), thickness);
}

// How far two sides may approach in this substep; where they overlap, how far they must part.
// Taking only half the gap spreads a blow over substeps, so that a pile can pass it on. `pressing`
// is how far they would approach if left alone.
template <class T>
BILLOW_FORMULA T allowed_approach(T gap, T pressing, T h) {
  return max(gap * T(0.5F), -mul_add(h, T(recovery_speed), max(pressing, T(0.0F)) * T(6.0F)));
}

// In a knot, not every pair can have its thickness. So the nearer a pair is the more urgent it is,
// it parts by at most its own distance, and it loses its friction, which would keep it wedged.
template <class T>
BILLOW_FORMULA Contact<T> pair_contact(Shares<T> shares, Tagged<T> apart, Vec3<T> travel,
                                       T thickness, T friction, T h) {
  const T little = thickness * T(0.02F);
  const T allowed = max(allowed_approach(apart.tag - thickness, -dot(travel, apart.vector), h),
                        -(max(apart.tag, apart.tag * T(-1.5F)) + little));
  const T closeness = (thickness + T(1e-9F)) / (max(apart.tag, T(0.0F)) + little + T(1e-9F));
  return {shares, apart.vector, friction * between_0_and_1(T(3.0F) - closeness * T(1.5F)),
          apart.vector * allowed, max(closeness, T(0.5F))};
}

// Those that nearly touch take part too, as other contacts may close them. One that is mostly held
// does not, or its free vertices would be flung as by a lever.
template <class T>
BILLOW_FORMULA Mask<T> takes_part(Contact<T> contact, Shares<T> weights, Vec3<T> travel,
                                  T thickness) {
  const Shares<T> s = contact.shares;
  const T free = (select(is_free(weights.a), abs(s.a), T(0.0F)) +
                  select(is_free(weights.b), abs(s.b), T(0.0F))) +
                 (select(is_free(weights.c), abs(s.c), T(0.0F)) +
                  select(is_free(weights.d), abs(s.d), T(0.0F)));
  return (dot(travel + contact.leeway, contact.normal) < thickness * T(0.05F)) & (free > T(0.4F));
}

// How readily the sides give way. A vertex's load is the sum of its shares in all contacts, times
// their urgencies. Splitting its mass between them by those lets all be solved at once without
// overshooting, and keeps momentum.
template <class T>
BILLOW_FORMULA T contact_mobility(Contact<T> contact, Shares<T> weights, Shares<T> loads) {
  const Shares<T> s = contact.shares;
  return mul_add(abs(s.a) * weights.a, loads.a,
                 mul_add(abs(s.b) * weights.b, loads.b,
                         mul_add(abs(s.c) * weights.c, loads.c, abs(s.d) * weights.d * loads.d))) /
         contact.urgency;
}

// The contact's whole impulse times h, with Coulomb's friction. `travel` includes `impulse`.
template <class T>
BILLOW_FORMULA Vec3<T> contact_impulse(Contact<T> contact, Vec3<T> travel, T mobility,
                                       Vec3<T> impulse) {
  const T mass = select(mobility > T(0.0F), T(-1.0F) / max(mobility, T(1e-20F)), T(0.0F));
  const Vec3<T> sticking = mul_add(travel + contact.leeway, mass, impulse);
  const T along = dot(sticking, contact.normal);
  const Vec3<T> grip = mul_add(contact.normal, -along, sticking);
  const T push = max(along, T(0.0F));
  return mul_add(contact.normal, push,
                 grip * min(contact.friction * push * inverse_sqrt(safe_square(grip)), T(1.0F)));
}

// Whether edge a, b of a triangle passes through another triangle, and the way out by the
// intersection contour minimisation of Volino and Magnenat-Thalmann (2006), which needs no history.
// The edge's two triangles each give their part of the escape.
template <class T>
BILLOW_FORMULA Crossing<T> cross_face(Corners<T> own, Corners<T> face) {
  const Vec3<T> first = face.b - face.a;
  const Vec3<T> second = face.c - face.a;
  const Vec3<T> area = cross(first, second);
  const T per_area = inverse_sqrt(safe_square(area));
  const Vec3<T> normal = area * per_area;
  const Vec3<T> edge = own.b - own.a;
  const T start = dot(own.a - face.a, normal);
  const T end = dot(own.b - face.a, normal);
  const T along = abs(start) / (abs(start) + abs(end) + T(1e-20F));
  const Vec3<T> p = mul_add(edge, along, own.a - face.a);
  const T v = dot(cross(p, second), normal) * per_area;
  const T w = dot(cross(first, p), normal) * per_area;
  const T u = T(1.0F) - v - w;
  // Rounding alone puts the triangles of a flat cloth on both sides of each other.
  const Mask<T> found =
      (min(start, end) < T(-1e-6F)) & (max(start, end) > T(1e-6F)) & (min(u, min(v, w)) > T(0.0F));

  const Vec3<T> own_normal = cross(edge, own.c - own.a);
  const Vec3<T> line = normalize(cross(normal, own_normal));
  const Vec3<T> inwards = line * sign_of(dot(line, cross(own_normal, edge)));
  const T rise = end - start;
  const Vec3<T> escape =
      mul_add(inwards, abs(rise), normal * (-sign_of(rise) * dot(edge, inwards))) *
      inverse_sqrt(safe_square(edge));
  return {select(found, T(1.0F), T(0.0F)), along, {u, v, w}, escape};
}

// Where a cloth's rest shape has the same crossing, it was modelled so, and must be able to rest.
template <class T>
BILLOW_FORMULA Mask<T> was_modelled(Crossing<T> crossing, Corners<T> own_rest,
                                    Corners<T> face_rest) {
  const Vec3<T> edge = own_rest.b - own_rest.a;
  const Vec3<T> apart =
      mul_add(edge, crossing.along, own_rest.a - turned(crossing.shares, face_rest));
  return dot(apart, apart) < dot(edge, edge) * T(0.01F);
}

// A vertex's step towards the sum of its escapes. It gains no speed from it.
template <class T>
BILLOW_FORMULA Vec3<T> untangle(Vec3<T> p, Vec3<T> escapes, T weight, T h) {
  const T length = select(is_free(weight), h * T(recovery_speed), T(0.0F));
  const Vec3<T> way = escapes * inverse_sqrt(dot(escapes, escapes) + T(0.01F));
  // The clamp also stops what overflows in a cloth that is kilometres wide.
  return mul_add(clamp(way, T(1.0F)), length, p);
}

// The guard. A few passes over the contacts cannot stop every blow, so the vertices of a pair that
// would still come too near all take the travel of one of them, their leader, until no such pair is
// left.

inline constexpr float first_free_rank = 64;

// The lowest rank, of 128, leads: held vertices, then those that a collider presses on, then the
// slowest.
template <class T>
BILLOW_FORMULA T guard_rank(Moving<T> vertex, Moving<T> unconfined, T weight) {
  const T squared = safe_square(vertex.velocity);
  const T speed = squared * inverse_sqrt(squared);
  const Vec3<T> pressed = vertex.velocity - unconfined.velocity;
  const T rank = floor(T(62.0F) * speed / (speed + T(0.5F))) +
                 select(dot(pressed, pressed) > T(0.0F), T(1.0F), T(first_free_rank));
  return select(is_free(weight), rank, T(0.0F));
}

// The same vertices after their travels, from where the first will be. Equal travels cancel
// exactly.
template <class T>
BILLOW_FORMULA Four<T> after_travels(Four<T> x, Four<T> travels) {
  return {{T(0.0F), T(0.0F), T(0.0F)},
          (x.b - x.a) + (travels.b - travels.a),
          (x.c - x.a) + (travels.c - travels.a),
          (x.d - x.a) + (travels.d - travels.a)};
}

// The share of its thickness that a pair is left with at least, unless it was nearer already.
inline constexpr float guarded_share = 0.1F;

template <class T>
BILLOW_FORMULA Mask<T> comes_too_near(T before, T after, T thickness) {
  return after < min(before - T(1e-8F), thickness * T(guarded_share));
}

// False where comes_too_near would be, and far cheaper.
template <class T>
BILLOW_FORMULA Mask<T> may_come_too_near(T distance, Four<T> travels, T thickness) {
  const T room = max(mul_add(thickness, T(-guarded_share), distance), T(0.0F));
  const Vec3<T> b = travels.b - travels.a;
  const Vec3<T> c = travels.c - travels.a;
  const Vec3<T> d = travels.d - travels.a;
  return max(dot(b, b), max(dot(c, c), dot(d, d))) * T(4.0F) > room * room;
}

template <class T>
BILLOW_FORMULA Moving<T> follow_leader(Moving<T> vertex, Vec3<T> own_travel,
                                       Vec3<T> leader_travel) {
  return {vertex.position, vertex.velocity, leader_travel - own_travel};
}

// What a vertex adds to its leader's pool: its momentum relative to the leader, and its mass as a
// share of the leader's. Tags are inverse masses.
template <class T>
BILLOW_FORMULA Tagged<T> pool_share(Tagged<T> own_travel, Tagged<T> leader_travel) {
  const T mass = min(max(leader_travel.tag / max(own_travel.tag, T(1e-20F)), T(0.01F)), T(100.0F));
  return {(own_travel.vector - leader_travel.vector) * mass, mass};
}

// Only a leader that is held or supported can take up its followers' momentum, or a knot would
// anchor falling cloth in the air. Behind a free one they travel alike, but go on with their mean
// velocity. `joining` is follow_leader's result, and `following` the same after the colliders and
// take_shift.
template <class T>
BILLOW_FORMULA Moving<T> keep_momentum(Moving<T> joining, Moving<T> following, Tagged<T> pool,
                                       T leader_rank, const ClothStep<T>& step) {
  const Vec3<T> change = mul_add(pool.vector, T(1.0F) / max(pool.tag, T(0.001F)), joining.shift);
  const Vec3<T> velocity =
      select(leader_rank < T(first_free_rank), following.velocity,
             joining.velocity + clamp(change * step.inverse_h, T(fastest_vertex)));
  return {mul_add(following.velocity - velocity, step.h, following.position), velocity,
          following.shift};
}
