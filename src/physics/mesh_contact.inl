// Contact with mesh colliders. A few times a frame, each vertex of a cloth takes the tangent plane
// at the collider's nearest point and that of the first face in its way, and each triangle takes
// the bump that is nearest beneath it. Substeps see only those.
//
// `solid` is 1 for a face of a closed mesh whose normal points outwards, -1 if it points inwards,
// and 0 for an open one, which has two outsides.

// The squared distance. Of faces that share the nearest edge or corner, the one that faces the
// point most squarely wins, since only that one tells inside from outside.
template <class T>
BILLOW_FORMULA T nearness(Vec3<T> p, Corners<T> face) {
  const Four<T> x{p, face.a, face.b, face.c};
  const Vec3<T> span = across(x, nearest_on_face(x));
  const Vec3<T> area = cross(face.b - face.a, face.c - face.a);
  const T height = dot(span, area);
  return mul_add(dot(span, span), T(1.004F),
                 T(-0.004F) * height * height * rough_inverse(safe_square(area)));
}

// Where a solid passes through itself or another, as thighs do, the nearest face may be buried, and
// its front is no outside. So a vertex that may be inside counts the faces on the vertical line
// through it. This is what one adds to the winding number: x as seen upwards, and y downwards.
template <class T>
BILLOW_FORMULA Vec2<T> winding_share(Vec3<T> p, Corners<T> face, T solid) {
  const Vec3<T> a = face.a - p;
  const Vec3<T> b = face.b - p;
  const Vec3<T> c = face.c - p;
  // Not fused, so that the two faces at an edge agree on which of them the line meets.
  const Vec3<T> areas{b.z * c.x - b.x * c.z, c.z * a.x - c.x * a.z, a.z * b.x - a.x * b.z};
  const T upwards = sign_of(areas.x + areas.y + areas.z);
  const Vec3<T> shares = areas * upwards;
  const T turn = select(min(shares.x, min(shares.y, shares.z)) > T(0.0F), upwards * solid, T(0.0F));
  const Mask<T> above = dot(shares, Vec3<T>{a.y, b.y, c.y}) > T(0.0F);
  return {select(above, turn, T(0.0F)), select(above, T(0.0F), -turn)};
}

template <class T>
BILLOW_FORMULA Mask<T> meets_vertical(Vec3<T> p, Sweep<T> bounds) {
  const Vec3<T> gaps = highest(bounds.low_from - p, p - bounds.high_from);
  return max(gaps.x, gaps.z) < T(1e-9F);
}

// Both ways must agree, since a solid may have holes.
template <class T>
BILLOW_FORMULA Mask<T> is_enclosed(Vec2<T> winding) {
  return min(winding.x, winding.y) > T(0.5F);
}

// A point lies behind a face if the way to it from there leans inwards by more than this sine.
inline constexpr float least_depth = 0.3F;

// The squared distance of a face that the point lies behind, or out_of_reach. On a face itself,
// rounding decides the winding number, so that counts as behind it.
template <class T>
BILLOW_FORMULA T nearness_behind(Vec3<T> p, Corners<T> face, T solid) {
  const Four<T> x{p, face.a, face.b, face.c};
  const Vec3<T> span = across(x, nearest_on_face(x));
  const T leaning = mul_add(dot(normalize(span), face_normal(face)), solid, T(least_depth));
  return select(min(leaning, dot(span, span) - T(1e-9F)) < T(0.0F), dot(span, span),
                T(physics::out_of_reach));
}

// In a crease the nearest face changes sides from one look to the next.
template <class T>
BILLOW_FORMULA Mask<T> may_be_in_crease(Tagged<T> probe, Vec3<T> last_normal, T had_second,
                                        T margin) {
  return max(probe.tag - margin * T(2.0F),
             dot(probe.vector, last_normal) - had_second * T(2.0F) - T(0.5F)) < T(0.0F);
}

// The square of how near a face across a crease must be.
template <class T>
BILLOW_FORMULA T crease_reach(T margin) {
  return T(4.0F) * margin * margin;
}

// The squared distance of a face across a crease from the one with this normal, or out_of_reach.
template <class T>
BILLOW_FORMULA T nearness_across(Vec3<T> p, Vec3<T> normal, Corners<T> face, T solid, T margin) {
  const Four<T> x{p, face.a, face.b, face.c};
  const Vec3<T> span = across(x, nearest_on_face(x));
  const Vec3<T> own = face_normal(face);
  const T side = select(differ(solid, T(0.0F)), solid, sign_of(dot(span, own)));
  const T height = dot(span, own) * side;
  const Mask<T> faces_it = (dot(own, normal) * side < T(0.5F)) & (height > margin * T(-0.5F)) &
                           (height * height > dot(span, span) * T(0.5F));
  return select(faces_it, dot(span, span), T(physics::out_of_reach));
}

// While the colliders stand still, a look holds until a vertex has moved. Cloth could never come to
// rest on planes that kept changing.
template <class T>
BILLOW_FORMULA Mask<T> has_moved_on(Vec3<T> p, Vec3<T> velocity, Vec3<T> seen_at, T time,
                                    T margin) {
  const Vec3<T> off = mul_add(velocity, time, p - seen_at);
  return dot(off, off) > margin * margin * T(1.0F);
}

// The share of its motion after which a point runs into a face, or out_of_reach.
template <class T>
BILLOW_FORMULA T time_of_impact(Vec3<T> from, Vec3<T> to, SweptFace<T> face, T solid) {
  const Vec3<T> first = face.from.b - face.from.a;
  const Vec3<T> second = face.from.c - face.from.a;
  const Vec3<T> area = cross(first, second);
  const Vec3<T> p = from - face.from.a;
  const T start = dot(p, area);
  const T end = dot(to - face.to.a, cross(face.to.b - face.to.a, face.to.c - face.to.a));
  const T time = abs(start) / (abs(start) + abs(end) + T(1e-30F));
  const Vec3<T> hit = mix_points(p, to - face.to.a, time);
  const T v = dot(cross(hit, second), area);
  const T w = dot(cross(first, hit), area);
  const T whole = dot(area, area);
  const Mask<T> hits = (sign_of(start) * end < T(0.0F)) & (start * solid > T(-1e-30F)) &
                       (min(whole - v - w, min(v, w)) > whole * T(-0.05F));
  return select(hits, time, T(physics::out_of_reach));
}

template <class T>
BILLOW_FORMULA Tangent<T> moving_plane(Vec3<T> p, Tagged<T> probe, Vec3<T> travel, T root_friction,
                                       Look<T> look) {
  const Vec3<T> velocity = travel * (T(1.0F) / look.length);
  return {probe.vector, probe.tag - dot(probe.vector, mul_add(velocity, -look.time, p)), velocity,
          root_friction};
}

// The plane at the face's nearest point or, if `flat` is 1, the face's own.
template <class T>
BILLOW_FORMULA Tangent<T> tangent_to(Vec3<T> p, SweptFace<T> face, T solid, T flat, T root_friction,
                                     Look<T> look) {
  const Four<T> x{p, face.from.a, face.from.b, face.from.c};
  const Shares<T> shares = nearest_on_face(x);
  const Vec3<T> normal = face_normal(face.from);
  const Vec3<T> span = across(x, shares);
  const T height = dot(span, normal);
  const T squared = safe_square(span);
  const T per_length = inverse_sqrt(squared);
  const T inside = select(height * solid * per_length < T(-least_depth), T(-1.0F), T(1.0F));
  const Vec3<T> outwards = normal * (inside * sign_of(height));
  // Very near the face, the span's direction is mostly rounding.
  const Mask<T> own_plane = squared * (T(1.0F) - flat) < T(1e-10F);
  const Tagged<T> probe{select(own_plane, outwards, span * (inside * per_length)),
                        inside * select(own_plane, abs(height), squared * per_length)};
  const Vec3<T> travel =
      mul_add(face.from.a - face.to.a, shares.b,
              mul_add(face.from.b - face.to.b, shares.c, (face.from.c - face.to.c) * shares.d));
  return moving_plane(p, probe, travel, root_friction, look);
}

template <class T>
BILLOW_FORMULA Tagged<T> probe_tangent(Vec3<T> p, Tangent<T> tangent, T time) {
  return {tangent.normal, dot(tangent.normal, mul_add(tangent.velocity, -time, p)) + tangent.level};
}

// Two planes that face each other hardly slow a vertex that is driven into their wedge, if it meets
// one after the other. So it first meets this one, which closes the wedge where it is too narrow.
template <class T>
BILLOW_FORMULA Tagged<T> probe_wedge(Tagged<T> first, Tagged<T> second, T margin) {
  const Vec3<T> sum = first.vector + second.vector;
  const T per_length = inverse_sqrt(dot(sum, sum) + T(1e-5F));
  const T room = max(mul_add(margin, T(-2.0F), first.tag + second.tag), T(0.0F));
  return {sum * per_length, select(dot(first.vector, second.vector) < T(-0.7F),
                                   mul_add(room, per_length, margin), T(physics::out_of_reach))};
}

// How far a vertex looks for its nearest point. One that was inside must find the surface again.
template <class T>
BILLOW_FORMULA T squared_reach(T reach, T last_distance, T depth) {
  const T radius = max(reach - min(last_distance, T(0.0F)), depth);
  return radius * radius;
}

// The square of how far its threads move a vertex in a substep. Where a wearer's parts sweep
// through the pins, as hair does at a collar, bumps would hook the cloth and keep it stretched. So
// they leave alone a face of worn cloth with a corner that is pulled too hard.
template <class T>
BILLOW_FORMULA T squared_pull(Vec3<T> tug, T h) {
  return dot(tug, tug) * (h * h);
}

// `outwards` is the sum of the corners' tangents' normals.
template <class T>
BILLOW_FORMULA FaceFrame<T> face_frame(SweptFace<T> face, Vec3<T> outwards) {
  const Vec3<T> first = face.from.b - face.from.a;
  const Vec3<T> second = face.from.c - face.from.a;
  const Vec3<T> area = cross(first, second);
  const T per_area = inverse_sqrt(safe_square(area));
  const Vec3<T> own = area * per_area;
  const Vec3<T> normal = own * sign_of(dot(own, outwards));
  return {face.from.a,
          normal,
          cross(second, own) * per_area,
          cross(own, first) * per_area,
          {dot(face.to.a - face.from.a, normal), dot(face.to.b - face.from.b, normal),
           dot(face.to.c - face.from.c, normal)},
          inverse_sqrt(per_area)};
}

template <class T>
BILLOW_FORMULA Bump<T> bump_at(Vec3<T> from, Vec3<T> to, const FaceFrame<T>& frame) {
  const Vec3<T> p = from - frame.origin;
  const Vec2<T> shares{dot(p, frame.to_b), dot(p, frame.to_c)};
  const T height = -dot(p, frame.normal);
  const T rise = mul_add(frame.rises.y - frame.rises.x, shares.x,
                         mul_add(frame.rises.z - frame.rises.x, shares.y, frame.rises.x));
  return {mul_add(rise - dot(to - from, frame.normal), T(0.5F), height), height, shares, to - from};
}

// Narrows the part of an edge, from span.x to span.y, to where a linear function is not negative.
template <class T>
BILLOW_FORMULA Vec2<T> clip_edge(Vec2<T> span, T start, T end) {
  const T zero = start / (sign_of(start - end) * max(abs(start - end), T(1e-12F)));
  return {select(start < end, max(span.x, zero), span.x),
          select(start < end, span.y, min(span.y, zero))};
}

// The part of a collider's edge that lies under the cloth's triangle, or pokes through it by at
// most `depth`.
template <class T>
BILLOW_FORMULA Vec2<T> part_beneath(Bump<T> a, Bump<T> b, T depth) {
  Vec2<T> span{T(0.0F), T(1.0F)};
  span = clip_edge(span, a.shares.x, b.shares.x);
  span = clip_edge(span, a.shares.y, b.shares.y);
  span = clip_edge(span, T(1.0F) - a.shares.x - a.shares.y, T(1.0F) - b.shares.x - b.shares.y);
  return clip_edge(span, a.height + depth, b.height + depth);
}

template <class T>
BILLOW_FORMULA Bump<T> bump_between(Bump<T> a, Bump<T> b, Vec2<T> lean, T depth) {
  const Vec2<T> span = part_beneath(a, b, depth);
  const T start = a.score + dot(a.shares, lean);
  const T end = b.score + dot(b.shares, lean);
  const T t = between_0_and_1(select(start < end, span.x, span.y));
  return {select(span.x > span.y, T(physics::out_of_reach), mul_add(end - start, t, start)),
          mul_add(b.height - a.height, t, a.height), mul_add(b.shares - a.shares, t, a.shares),
          mix_points(a.travel, b.travel, t)};
}

template <class T>
BILLOW_FORMULA Bump<T> more_urgent(Bump<T> a, Bump<T> b) {
  const Mask<T> first = a.score < b.score;
  return {min(a.score, b.score),
          select(first, a.height, b.height),
          {select(first, a.shares.x, b.shares.x), select(first, a.shares.y, b.shares.y)},
          select(first, a.travel, b.travel)};
}

// On one bump a triangle would rock, so it takes three: those that it would meet if it leant a
// little towards each corner.
template <class T>
BILLOW_FORMULA Vec2<T> lean_towards(T corner, T margin) {
  const T lean = margin * T(2.0F);
  return {lean * select(corner < T(0.5F), T(1.0F), corner - T(2.0F)),
          lean * select(corner < T(0.5F), T(1.0F), T(1.0F) - corner)};
}

// What lies above the cloth may have poked through, or may be another limb. Only an outside that
// faces the same way as the cloth has surely poked through.
template <class T>
BILLOW_FORMULA Bump<T> find_bump(const FaceFrame<T>& frame, SweptFace<T> face, T solid,
                                 Vec2<T> lean) {
  const T facing = dot(face_normal(face.from), frame.normal) * solid;
  const T depth =
      frame.size * select(facing > T(0.3F), T(0.5F), select(facing > T(-0.3F), T(0.08F), T(0.0F)));
  const Bump<T> a = bump_at(face.from.a, face.to.a, frame);
  const Bump<T> b = bump_at(face.from.b, face.to.b, frame);
  const Bump<T> c = bump_at(face.from.c, face.to.c, frame);
  return more_urgent(bump_between(a, b, lean, depth),
                     more_urgent(bump_between(b, c, lean, depth), bump_between(c, a, lean, depth)));
}

// How far a box reaches along the triangle's normal.
template <class T>
BILLOW_FORMULA T top_of(Vec3<T> low, Vec3<T> high, const FaceFrame<T>& frame) {
  const Vec3<T> reach =
      highest(times(low - frame.origin, frame.normal), times(high - frame.origin, frame.normal));
  return reach.x + reach.y + reach.z;
}

// False if all within the bounds lies too far beneath the triangle to have a lower score.
template <class T>
BILLOW_FORMULA Mask<T> may_lie_beneath(const FaceFrame<T>& frame, Sweep<T> bounds, T score,
                                       T margin) {
  const T sinking = min(frame.rises.x, min(frame.rises.y, frame.rises.z));
  return min(-top_of(bounds.low_from, bounds.high_from, frame),
             sinking - top_of(bounds.low_to, bounds.high_to, frame)) <
         mul_add(margin, T(2.0F), score);
}

// False if the face lies wholly beside the triangle, or too far beneath it to have a lower score.
template <class T>
BILLOW_FORMULA Mask<T> may_be_bump(const FaceFrame<T>& frame, SweptFace<T> face, T score,
                                   T margin) {
  const Bump<T> a = bump_at(face.from.a, face.to.a, frame);
  const Bump<T> b = bump_at(face.from.b, face.to.b, frame);
  const Bump<T> c = bump_at(face.from.c, face.to.c, frame);
  const T most_b = max(a.shares.x, max(b.shares.x, c.shares.x));
  const T most_c = max(a.shares.y, max(b.shares.y, c.shares.y));
  const T most_a =
      T(1.0F) - min(a.shares.x + a.shares.y, min(b.shares.x + b.shares.y, c.shares.x + c.shares.y));
  return (min(most_a, min(most_b, most_c)) > T(-1e-4F)) &
         (min(a.score, min(b.score, c.score)) < mul_add(margin, T(2.0F), score));
}

// The scores of the bumps towards all three corners.
template <class T>
BILLOW_FORMULA Vec3<T> bump_scores(const FaceFrame<T>& frame, SweptFace<T> face, T solid,
                                   T margin) {
  const T lean = margin * T(2.0F);
  return {find_bump(frame, face, solid, Vec2<T>{lean, lean}).score - lean,
          find_bump(frame, face, solid, Vec2<T>{-lean, T(0.0F)}).score,
          find_bump(frame, face, solid, Vec2<T>{T(0.0F), -lean}).score};
}

// The fourth vertex is none of the cloth's, and has no share.
template <class T>
BILLOW_FORMULA Shares<T> bump_shares(Bump<T> bump) {
  return {T(1.0F) - bump.shares.x - bump.shares.y, bump.shares.x, bump.shares.y, T(0.0F)};
}

template <class T>
BILLOW_FORMULA Vec3<T> shared_point(Corners<T> x, Shares<T> shares) {
  return mul_add(x.b - x.a, shares.b, mul_add(x.c - x.a, shares.c, x.a));
}

template <class T>
BILLOW_FORMULA Tangent<T> bump_tangent(Corners<T> x, Vec3<T> normal, Bump<T> bump, T root_friction,
                                       Look<T> look) {
  return moving_plane(shared_point(x, bump_shares(bump)), Tagged<T>{normal, bump.height},
                      bump.travel, root_friction, look);
}

// Faces come a little nearer than vertices, so that a flat collider needs none of these. One with a
// held corner that is deep inside may have no way out, so it is only kept from going deeper.
template <class T>
BILLOW_FORMULA Contact<T> bump_contact(Corners<T> x, Shares<T> shares, Shares<T> weights,
                                       Vec3<T> travel, Tangent<T> tangent, T margin, T time, T h) {
  const T gap =
      mul_add(margin, T(-0.75F), probe_tangent(shared_point(x, shares), tangent, time).tag);
  const Vec3<T> surface = tangent.velocity * h;
  const T parting =
      mul_add(h, T(recovery_speed), max(dot(surface - travel, tangent.normal), T(0.0F)) * T(0.4F));
  const T held_parting = select(gap > margin * T(-5.0F), h * T(recovery_speed), T(0.0F));
  const Mask<T> free = is_free(min(weights.a, min(weights.b, weights.c)));
  const T allowed = max(gap * T(0.5F), -select(free, parting, held_parting));
  return {shares, tangent.normal, tangent.root_friction * tangent.root_friction,
          tangent.normal * allowed - surface, T(4.0F)};
}
