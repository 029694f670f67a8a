// Births. Include it after pool_motion.inl.
//
// A particle's random numbers depend only on its emitter's stream and its number in that, so they
// are the same on every back end and at every frame rate. A word type U holds 32 unsigned bits, and
// has a constructor from them, + * ^, shifted_right<bits>, and to_number for words below 2^24.

using physics::Draws;
using physics::Spout;

// Chris Wellons's lowbias32, a bijection.
template <class U>
BILLOW_FORMULA U scramble(U word) {
  word = (word ^ shifted_right<16>(word)) * U(0x7feb352dU);
  word = (word ^ shifted_right<15>(word)) * U(0x846ca68bU);
  return word ^ shifted_right<16>(word);
}

// It also picks the triangle of a mesh.
template <class U>
BILLOW_FORMULA U particle_key(U stream, U number) {
  return scramble(scramble(number) ^ stream);
}

template <class T, class U>
BILLOW_FORMULA T draw(U key, std::uint32_t which) {
  return to_number(shifted_right<8>(scramble(key + U(which * 0x9e3779b9U)))) * T(0x1p-24F);
}

template <class T, class U>
BILLOW_FORMULA Draws<T> draws_of(U key) {
  return {{draw<T>(key, 1), draw<T>(key, 2), draw<T>(key, 3)},
          {draw<T>(key, 4), draw<T>(key, 5)},
          {draw<T>(key, 6), draw<T>(key, 7)},
          draw<T>(key, 8),
          draw<T>(key, 9)};
}

// The cosine and the sine of an angle within ±π.
template <class T>
BILLOW_FORMULA Vec2<T> on_circle(T angle) {
  return {sin(T(1.5707963F) - abs(angle)), sin(angle)};
}

// A direction within `cone` of a unit axis, evenly by area or, in 2D, by angle.
template <class T>
BILLOW_FORMULA Vec3<T> within_cone(Vec3<T> axis, T cone, Vec2<T> draws, T flat) {
  const T half_sine = sin(T(0.5F) * cone);
  const T drop = min(T(2.0F) * half_sine * half_sine * draws.x, T(2.0F));
  const Vec2<T> round =
      on_circle(mul_add(draws.y, T(2.0F), T(-1.0F)) * select(flat > T(0.0F), cone, T(3.1415926F)));
  // Duff and others' basis, with y as its pole. The seam lies away from the axes, where rounding
  // could put the two back ends on different sides of it.
  const T side = sign_of(axis.y + T(0.31F));
  const T a = T(-1.0F) / (side + axis.y);
  const T b = axis.x * axis.z * a;
  const Vec3<T> first{mul_add(side * axis.x, axis.x * a, T(1.0F)), -(side * axis.x), side * b};
  const Vec3<T> second{b, -axis.z, mul_add(axis.z, axis.z * a, side)};
  const Vec3<T> spatial = mul_add(mul_add(first, round.x, second * round.y),
                                  square_root(drop * (T(2.0F) - drop)), axis * (T(1.0F) - drop));
  const Vec3<T> level = normalize(Vec3<T>{axis.x, axis.y, T(0.0F)});
  return select(flat > T(0.0F),
                mul_add(Vec3<T>{-level.y, level.x, T(0.0F)}, round.y, level * round.x), spatial);
}

// Birth `index` of the run. `face` is the triangle that was picked, if the emitter is a mesh.
template <class T>
BILLOW_FORMULA PoolRow<T> newborn(const Spout<T>& spout, T index, Draws<T> draws, Corners<T> face,
                                  const PoolStep<T>& step) {
  const Vec3<T> u = draws.place;
  const Vec3<T> ones{T(1.0F), T(1.0F), T(1.0F)};
  const Vec3<T> kept{T(1.0F), T(1.0F), T(1.0F) - step.flat};
  // The largest of n even draws is distributed as the radius in a ball of n dimensions.
  const Vec3<T> bearing =
      within_cone(Vec3<T>{T(0.0F), T(1.0F), T(0.0F)}, T(3.1415926F), draws.bearing, step.flat);
  const Vec3<T> in_ball = bearing * max(max(u.x, u.y), u.z * kept.z);
  const Vec3<T> on_face = mul_add(face.b - face.a, min(u.x, u.y),
                                  mul_add(face.c - face.a, T(1.0F) - max(u.x, u.y), face.a));
  const Mask<T> is_mesh = spout.shape > T(physics::sphere_spout);
  const Mask<T> is_box = spout.shape < T(physics::sphere_spout);
  const Vec3<T> place =
      times(select(is_mesh, on_face, select(is_box, u * T(2.0F) - ones, in_ball)), spout.extent);
  const Vec3<T> normal = face_normal(face);
  // The bearing gives a point emitter its way out.
  const Vec3<T> away = normalize(mul_add(bearing, T(1e-12F), times(place, kept)));
  const Vec3<T> aim =
      within_cone(select(spout.outward > T(0.0F), select(is_mesh, normal, away), spout.direction),
                  spout.cone, draws.aim, step.flat);
  // If the mesh is a collider too, the particle must start on the side that it leaves by.
  const T lift = select(is_mesh, sign_of(dot(aim, normal)), T(0.0F)) *
                 (rounding_at(place) + rounding_at(spout.position) + T(contact_skin));

  const T time = min(mul_add(index, spout.interval, spout.first_time), step.dt);
  const Vec3<T> x_axis = spun(spout.x_axis, spout.turn_axis, spout.turn_rate * time);
  const Vec3<T> y_axis = spun(spout.y_axis, spout.turn_axis, spout.turn_rate * time);
  const Corners<T> axes{x_axis, y_axis, cross(x_axis, y_axis)};
  const Vec3<T> position =
      mul_add(spout.velocity, time, spout.position) + turned(mul_add(normal, lift, place), axes);
  const T speed = mul_add(spout.speed.y - spout.speed.x, draws.speed, spout.speed.x);
  return {times(position, kept),
          times(mul_add(turned(aim, axes), speed, spout.velocity * spout.inherit), kept), -time,
          mul_add(spout.lifetime.y - spout.lifetime.x, draws.lifetime, spout.lifetime.x)};
}

// Whether the row's last particle would still have been alive at the birth of the next.
template <class T>
BILLOW_FORMULA Mask<T> is_replaced(T age, T lifetime, PoolRow<T> next) {
  return age - next.age < lifetime;
}
