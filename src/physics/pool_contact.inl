// Particles against solids and triangles. Include it after pool_motion.inl.
//
// Each is convex, so it lies behind the plane that touches it nearest to the particle. The search
// moves the particle up to that plane and probes again, until it is on the surface or the rest of
// its flight clears a plane. It can neither tunnel nor be stopped by a plane where nothing is.
//
// In skins: a particle rests at a gap of 1, and a flight touches if it comes within 1/4.

using physics::Approach;
using physics::Chord;
using physics::Obstacle;
using physics::Touch;

template <class T>
BILLOW_FORMULA T time_at(Flight<T> flight, T share) {
  return mul_add(flight.end - flight.start, share, flight.start);
}

// A flight that keeps this gap touches nothing.
template <class T>
BILLOW_FORMULA T reach_of(Flight<T> flight, const PoolStep<T>& step) {
  return flight.skin * mul_add(step.sticky, T(2.75F), T(0.25F));
}

// One step of the search. `probe` holds the gap at search.share, and `end_gap` is that of the
// flight's end from the same plane. `restful` is 0 on a triangle's rim, where a particle that rests
// on the next triangle must not catch.
template <class T>
BILLOW_FORMULA Approach<T> close_in(Approach<T> search, Tagged<T> probe, T end_gap, T restful,
                                    Flight<T> flight, const PoolStep<T>& step) {
  const T gap = probe.tag;
  const T reach = reach_of(flight, step);
  const T slack = select(search.share > T(0.0F), T(0.25F), restful + T(0.25F));
  const Mask<T> near = gap < mul_add(flight.skin, slack, reach);
  const Mask<T> meets = select(flight.clinging > T(0.0F), min(gap, end_gap), end_gap) < reach;
  const T ahead =
      min(mul_add(flight.skin, T(-0.25F), gap) / max(gap - end_gap, T(1e-20F)), T(1.0F));
  // A search that runs out of steps counts as a touch, which must then lift nothing.
  return {probe.vector, select(near, gap, flight.skin),
          select(near, search.share, mul_add(T(1.0F) - search.share, ahead, search.share)),
          select(meets, select(near, T(1.0F), T(0.0F)), T(-1.0F))};
}

// The least comes first: the earliest touch or, of those at the very start, the deepest.
template <class T>
BILLOW_FORMULA T order_of(Approach<T> search) {
  return select(search.outcome < T(0.0F), T(physics::out_of_reach),
                select(search.share > T(0.0F), search.share,
                       T(-1.0F) / mul_add(max(search.gap, T(0.0F)), T(1e4F), T(1.0F)) +
                           min(search.gap, T(0.0F))));
}

// Where a point that moves with the obstacle is after `time`, which may be negative.
template <class T>
BILLOW_FORMULA Vec3<T> swung(Vec3<T> p, const Obstacle<T>& obstacle, T time) {
  return obstacle.solid.center +
         spun(p - obstacle.solid.center, obstacle.swing_axis, obstacle.swing_rate * time);
}

// The flight as a moving obstacle sees it, from where it stood at the start of the frame.
template <class T>
BILLOW_FORMULA Chord<T> chord_seen_by(Flight<T> flight, const Obstacle<T>& obstacle) {
  const Vec3<T> velocity = obstacle.solid.velocity;
  const Vec3<T> first =
      swung(mul_add(velocity, -flight.start, flight.position), obstacle, -flight.start);
  const Vec3<T> last =
      swung(mul_add(velocity, -flight.end, flight.position + flight.travel), obstacle, -flight.end);
  return {first, last - first};
}

template <class T>
BILLOW_FORMULA Vec3<T> point_on(Chord<T> chord, Approach<T> search) {
  return mul_add(chord.travel, search.share, chord.position);
}

// `probe` is the solid's, at point_on(chord, search).
template <class T>
BILLOW_FORMULA Approach<T> approach_solid(Approach<T> search, Tagged<T> probe, Chord<T> chord,
                                          Flight<T> flight, const PoolStep<T>& step) {
  const T gap = probe.tag - step.radius;
  return close_in(search, Tagged<T>{probe.vector, gap},
                  mul_add(dot(probe.vector, chord.travel), T(1.0F) - search.share, gap), T(1.0F),
                  flight, step);
}

template <class T>
BILLOW_FORMULA Touch<T> touch_still(Approach<T> search, Flight<T> flight, T root_friction) {
  return {point_on(Chord<T>{flight.position, flight.travel}, search),
          search.normal,
          no_vector<T>(),
          no_vector<T>(),
          search.normal,
          search.gap,
          search.share,
          root_friction};
}

template <class T>
BILLOW_FORMULA Touch<T> touch_moving(Approach<T> search, Flight<T> flight,
                                     const Obstacle<T>& obstacle, const PoolStep<T>& step) {
  const Collider<T>& solid = obstacle.solid;
  const T time = time_at(flight, search.share);
  const T left = flight.end - time;
  const Vec3<T> p = swung(point_on(chord_seen_by(flight, obstacle), search), obstacle, time);
  const Vec3<T> end_normal =
      spun(search.normal, obstacle.swing_axis, obstacle.swing_rate * flight.end);
  const Vec3<T> arm = p - solid.center;
  const Vec3<T> turned_arm = spun(arm, solid.spin_axis, solid.spin_rate * left);
  // A spinning ball drags a particle along its tangent, unless it is stuck.
  const T rise =
      dot(spun(arm, obstacle.swing_axis, obstacle.swing_rate * left) - turned_arm, end_normal) *
      (T(1.0F) - step.sticky);
  return {mul_add(solid.velocity, time, p),
          spun(search.normal, obstacle.swing_axis, obstacle.swing_rate * time),
          surface_velocity(p, solid),
          mul_add(solid.velocity, left, mul_add(end_normal, rise, turned_arm - arm)),
          end_normal,
          search.gap,
          search.share,
          solid.root_friction};
}

// False where the flight stays clear of a box. Bounds that hold nothing have low above high.
template <class T>
BILLOW_FORMULA Mask<T> may_cross(Flight<T> flight, Vec3<T> low, Vec3<T> high,
                                 const PoolStep<T>& step) {
  // All lengths are doubled. The separating axes are the box's own, and those across the flight.
  const T pad = mul_add(flight.skin, T(10.0F), T(2.0F) * step.radius);
  const Vec3<T> size = (high - low) + Vec3<T>{pad, pad, pad};
  const Vec3<T> off = mul_add(flight.position, T(2.0F), flight.travel) - (high + low);
  const Vec3<T> run{abs(flight.travel.x), abs(flight.travel.y), abs(flight.travel.z)};
  const Vec3<T> moment = cross(off, flight.travel);
  const T beyond = max(abs(off.x) - run.x - size.x,
                       max(abs(off.y) - run.y - size.y, abs(off.z) - run.z - size.z));
  const T aside = max(abs(moment.x) - mul_add(size.y, run.z, size.z * run.y),
                      max(abs(moment.y) - mul_add(size.z, run.x, size.x * run.z),
                          abs(moment.z) - mul_add(size.x, run.y, size.y * run.x)));
  return max(beyond, aside) < T(1e-20F);
}

// The low and the high corner of all that a triangle sweeps in the frame, as a and b.
template <class T>
BILLOW_FORMULA Corners<T> swept_bounds(Corners<T> before, Corners<T> after, T margin) {
  const auto [low_from, high_from, low_to, high_to] = sweep_of(SweptFace<T>{before, after}, margin);
  return {lowest(low_from, low_to), highest(high_from, high_to), no_vector<T>()};
}

// A triangle moves from `before` to `after` over the frame. This is its motion during a flight,
// counted from the particle, which keeps the last bits of small gaps.
template <class T>
BILLOW_FORMULA SweptFace<T> face_ahead(Corners<T> before, Corners<T> after, Flight<T> flight,
                                       const PoolStep<T>& step) {
  const Vec3<T> p = flight.position;
  return during(SweptFace<T>{{before.a - p, before.b - p, before.c - p},
                             {after.a - p, after.b - p, after.c - p}},
                flight.start / step.dt, flight.end / step.dt);
}

// The change in a vector that is fixed to a triangle, as that goes from `x` to `y`.
template <class T>
BILLOW_FORMULA Vec3<T> change_with(Vec3<T> v, Corners<T> x, Corners<T> y) {
  const Vec3<T> first = x.b - x.a;
  const Vec3<T> second = x.c - x.a;
  const Vec3<T> area = cross(first, second);
  const T per_area = inverse_sqrt(safe_square(area));
  const Vec3<T> normal = area * per_area;
  return mul_add((y.b - y.a) - first, dot(v, cross(second, normal)) * per_area,
                 mul_add((y.c - y.a) - second, dot(v, cross(normal, first)) * per_area,
                         (face_normal(y) - normal) * dot(v, normal)));
}

// The flight as a triangle sees it, from where that was at the flight's start: a is its travel, and
// b, c and d are the corners. All faces of a rigid mesh see the same chord, so no seam opens.
template <class T>
BILLOW_FORMULA Four<T> seen_by_face(Corners<T> before, Corners<T> after, Flight<T> flight,
                                    const PoolStep<T>& step) {
  const auto [now, last] = face_ahead(before, after, flight, step);
  return {flight.travel + ((now.a - last.a) + change_with(flight.travel - last.a, last, now)),
          now.a, now.b, now.c};
}

// False where the flight starts and ends clear of the face's plane, on one side of it.
template <class T>
BILLOW_FORMULA Mask<T> may_reach_face(Four<T> seen, T margin, Flight<T> flight,
                                      const PoolStep<T>& step) {
  const Vec3<T> normal = face_normal(Corners<T>{seen.b, seen.c, seen.d});
  const T start = -dot(seen.b, normal);
  const T end = dot(seen.a - seen.b, normal) * sign_of(start);
  return min(abs(start), end) < margin + step.radius + reach_of(flight, step);
}

template <class T>
BILLOW_FORMULA Vec3<T> nearest_point(Corners<T> x, Shares<T> nearest) {
  return mul_add(x.a - x.b, nearest.c, mul_add(x.a - x.c, nearest.d, x.a));
}

// nearest_on_face() counts from corner b, and near another corner its rounding exceeds a skin.
template <class T>
BILLOW_FORMULA Four<T> nearest_corner_first(Four<T> x) {
  const T to_b = safe_square(x.b - x.a);
  const T to_c = safe_square(x.c - x.a);
  const T to_d = safe_square(x.d - x.a);
  const Mask<T> b_wins = to_b < min(to_c, to_d);
  const Mask<T> c_wins = to_c < to_d;
  return {x.a, select(b_wins, x.b, select(c_wins, x.c, x.d)),
          select(b_wins, x.c, select(c_wins, x.d, x.b)),
          select(b_wins, x.d, select(c_wins, x.b, x.c))};
}

// A triangle has two sides, and is `margin` thick on each, which also closes the seams.
template <class T>
BILLOW_FORMULA Approach<T> approach_face(Approach<T> search, Four<T> seen, T margin,
                                         Flight<T> flight, const PoolStep<T>& step) {
  const Four<T> x = nearest_corner_first(Four<T>{seen.a * search.share, seen.b, seen.c, seen.d});
  const Shares<T> nearest = nearest_on_face(x);
  const Vec3<T> span = x.a - nearest_point(Corners<T>{x.b, x.c, x.d}, nearest);
  const Vec3<T> own = face_normal(Corners<T>{x.b, x.c, x.d});
  const Mask<T> over = max(nearest.b, max(nearest.c, nearest.d)) < T(0.0F);
  const Vec3<T> normal = select(over, own * sign_of(dot(span, own)), normalize(span));
  const T gap = dot(span, normal) - margin - step.radius;
  return close_in(search, Tagged<T>{normal, gap}, gap + dot(seen.a - x.a, normal),
                  select(over, T(1.0F), T(0.0F)), flight, step);
}

template <class T>
BILLOW_FORMULA Touch<T> touch_face(Approach<T> search, Corners<T> before, Corners<T> after,
                                   T root_friction, Flight<T> flight, const PoolStep<T>& step) {
  const auto [now, last] = face_ahead(before, after, flight, step);
  const Vec3<T> p = seen_by_face(before, after, flight, step).a * search.share;
  const Vec3<T> carried = (last.a - now.a) + change_with(p - now.a, now, last);
  const Vec3<T> turn = change_with(search.normal, now, last);
  // Over the whole frame, since what is left of it may be too short to divide by.
  const Vec3<T> moved =
      nearest_point(Corners<T>{after.a - before.a, after.b - before.b, after.c - before.c},
                    nearest_on_face(Four<T>{p, now.a, now.b, now.c}));
  return {flight.position + mul_add(carried, search.share, p),
          normalize(mul_add(turn, search.share, search.normal)),
          moved * (T(1.0F) / step.dt),
          carried * (T(1.0F) - search.share),
          normalize(search.normal + turn),
          search.gap,
          search.share,
          root_friction};
}

// What a surface adds to a motion that points into it, with Coulomb's friction. It serves for
// travel and for velocity.
template <class T>
BILLOW_FORMULA Vec3<T> resisted(Vec3<T> motion, Vec3<T> into, Vec3<T> normal, Touch<T> touch,
                                const PoolStep<T>& step) {
  ClothStep<T> touching{};
  touching.h = T(0.0F);
  touching.margin = T(0.0F);
  touching.root_friction = step.root_friction;
  return resolve_contact(Moving<T>{no_vector<T>(), no_vector<T>(), motion}, into,
                         Tagged<T>{normal, T(0.0F)}, touch.root_friction, T(0.0F), touching)
      .shift;
}

template <class T>
BILLOW_FORMULA Vec3<T> arrival(Flight<T> flight, Touch<T> touch) {
  return mix_points(flight.velocity, flight.end_velocity, touch.share) - touch.velocity;
}

// The search follows the chord of a curved path. The second term is the energy of the difference,
// without which the height of a bounce would depend on the frame rate.
template <class T>
BILLOW_FORMULA T impact_speed(Flight<T> flight, Touch<T> touch) {
  const T speed = -dot(arrival(flight, touch), touch.normal);
  const T gain = dot(flight.end_velocity - flight.velocity, touch.normal);
  const T squared = mul_add(speed, speed, gain * gain * touch.share * (T(1.0F) - touch.share));
  return select(speed > T(0.0F), square_root(squared), T(0.0F));
}

// A touch is a hit unless the particle was already stuck, or comes no faster than a frame of its
// own weight would bring it.
template <class T>
BILLOW_FORMULA Mask<T> is_hit(Flight<T> flight, Touch<T> touch, const PoolStep<T>& step) {
  constexpr float least_speed = 0.01F;  // m/s
  const T weight = abs(dot(mul_add(flight.velocity, -step.drag, flight.pull), touch.normal));
  const T stuck = select(touch.share > T(0.0F), T(0.0F),
                         select(touch.gap < T(2.5F) * flight.skin, flight.clinging, T(0.0F)));
  return select(step.sticky > T(0.0F), T(1.0F) - stuck,
                impact_speed(flight, touch) - mul_add(weight, step.dt, T(least_speed))) > T(0.0F);
}

// The flight from the touch on, as if the particle then rode on the surface. One that is inside is
// put on the surface, and gains no speed from that.
template <class T>
BILLOW_FORMULA Flight<T> strike(Flight<T> flight, Touch<T> touch, const PoolStep<T>& step) {
  const Vec3<T> arriving = arrival(flight, touch);
  const T along = dot(arriving, touch.normal);
  const Vec3<T> slip = mul_add(touch.normal, -along, arriving);
  const T speed = impact_speed(flight, touch);
  const Vec3<T> leaving = resisted(mul_add(touch.normal, max(along, T(0.0F)) - speed, slip),
                                   mul_add(touch.normal, -mul_add(speed, step.bounce, speed), slip),
                                   touch.normal, touch, step);
  // Lifting a resting particle by its rounding would make it creep.
  const T lift = flight.skin - touch.gap;
  const Vec3<T> position = mul_add(
      touch.normal, select(abs(lift) > T(0.4F) * flight.skin, lift, T(0.0F)), touch.position);
  flight.wall.tag = flight.wall.tag - dot(position - flight.position, flight.wall.vector);
  flight.start = min(time_at(flight, touch.share), flight.end);
  flight.position = position;
  flight.velocity = mul_add(leaving, T(1.0F) - step.sticky, touch.velocity);
  flight.travel = touch.carried;
  flight.end_velocity = flight.velocity;
  return flight;
}

// A row that dies at a touch.
template <class T>
BILLOW_FORMULA PoolRow<T> perish(PoolRow<T> row, Flight<T> flight, Touch<T> touch) {
  const T age = max(row.age + time_at(flight, touch.share), T(0.0F));
  return {touch.position, no_vector<T>(), age, age};
}

// False where slide() would change nothing.
template <class T>
BILLOW_FORMULA Mask<T> may_slide(Flight<T> flight, Touch<T> touch) {
  return min(dot(flight.travel - touch.carried, touch.end_normal),
             -dot(flight.wall.vector, flight.wall.vector)) < T(0.0F);
}

// Keeps the flight that follows strike() from sinking back into the surface. If that takes it into
// the one that it slid on before, it runs along their crease.
template <class T>
BILLOW_FORMULA Flight<T> slide(Flight<T> flight, Touch<T> touch, const PoolStep<T>& step) {
  const Vec3<T> normal = touch.end_normal;
  const Vec3<T> travel = flight.travel - touch.carried;
  const Vec3<T> velocity = flight.end_velocity - touch.velocity;
  const Mask<T> sinks = dot(travel, normal) < T(0.0F);
  const Vec3<T> slid = resisted(travel, travel, normal, touch, step) + touch.carried;
  const Vec3<T> slowed = select(sinks, resisted(velocity, velocity, normal, touch, step), velocity);
  const Vec3<T> wall = flight.wall.vector;
  const Vec3<T> out = mul_add(normal, -dot(normal, wall), wall);
  const T short_by = flight.wall.tag - dot(slid, wall);
  // Surfaces that face each other have no crease to run along.
  const T least = select(dot(normal, wall) < T(0.0F), T(1e-2F), T(1e-6F));
  const T per_out = select((short_by > T(0.0F)) & (dot(out, out) > least),
                           T(1.0F) / max(dot(out, out), least), T(0.0F));
  flight.travel = mul_add(out, short_by * per_out, slid);
  flight.end_velocity =
      mul_add(out, max(-dot(slowed, out), T(0.0F)) * per_out, slowed) + touch.velocity;
  flight.wall = {select(sinks, normal, no_vector<T>()),
                 select(sinks, dot(touch.carried, normal), T(0.0F))};
  return flight;
}
