// The flight of a pool's particles. Forces are taken at the middle of the frame's path and held,
// and the motion under them and drag is exact, so the frame rate matters only in the second order.
// Include physics/pool_types.hpp first, and this file after formulas.inl.

using physics::Flight;
using physics::Force;
using physics::PoolRow;
using physics::PoolStep;

template <class T>
BILLOW_FORMULA Vec3<T> no_vector() {
  return {T(0.0F), T(0.0F), T(0.0F)};
}

template <class T>
BILLOW_FORMULA T square_root(T a) {
  return a * inverse_sqrt(max(a, T(1e-36F)));
}

template <class T>
BILLOW_FORMULA T rounding_at(Vec3<T> p) {
  return max(abs(p.x), max(abs(p.y), abs(p.z))) * T(1e-6F);
}

// A dead particle's flight takes no time.
template <class T>
BILLOW_FORMULA Flight<T> begin_flight(PoolRow<T> row, const PoolStep<T>& step) {
  const T start = max(-row.age, T(0.0F));
  const T end = max(min(step.dt, row.lifetime - row.age), start);
  const Vec3<T> travel = row.velocity * (end - start);
  return {row.position,
          row.velocity,
          travel,
          row.velocity,
          step.gravity,
          start,
          end,
          step.skin + max(rounding_at(row.position), rounding_at(travel)),
          select(row.age > T(0.0F), step.sticky, T(0.0F)),
          {no_vector<T>(), T(0.0F)}};
}

template <class T>
BILLOW_FORMULA Vec3<T> halfway(Flight<T> flight) {
  return mul_add(flight.travel, T(0.5F), flight.position);
}

// Each force adds to `pull`, the acceleration at `p`.

template <class T>
BILLOW_FORMULA Vec3<T> add_wind(Vec3<T> pull, const PoolStep<T>& step) {
  return mul_add(step.wind, step.drag, pull);
}

// In 2D, gusts take 100 px for a metre.
template <class T>
BILLOW_FORMULA Vec3<T> add_gusty_wind(Vec3<T> pull, Vec3<T> p, const PoolStep<T>& step) {
  ClothStep<T> air{};
  air.wind = step.wind;
  air.gust_speed = step.gust_speed;
  air.gust_turns = step.gust_turns;
  const Vec3<T> wind = wind_at(p * mul_add(step.flat, T(-0.99F), T(1.0F)), air);
  return mul_add(Vec3<T>{wind.x, wind.y, wind.z * (T(1.0F) - step.flat)}, step.drag, pull);
}

template <class T>
BILLOW_FORMULA Vec3<T> add_pointer(Vec3<T> pull, Vec3<T> p, const PoolStep<T>& step) {
  ParticleStep<T> pointer{};
  pointer.reach_squared = step.reach_squared;
  pointer.push = step.push;
  pointer.softening = step.softening;
  const Vec2<T> sum = repel(Vec2<T>{pull.x, pull.y}, Vec2<T>{p.x, p.y} - step.pointer, pointer);
  return {sum.x, sum.y, pull.z};
}

// Plummer's law: the inverse square, with a soft core.
template <class T>
BILLOW_FORMULA Vec3<T> add_attractor(Vec3<T> pull, Vec3<T> p, const Force<T>& force) {
  const Vec3<T> inwards = force.position - p;
  const T core = force.radius * force.radius;
  const T per_length = inverse_sqrt(dot(inwards, inwards) + core);
  return mul_add(inwards,
                 T(2.8284271F) * force.strength * (core * per_length * per_length) * per_length,
                 pull);
}

// Scully's profile: like a wheel in the core, and falling as 1 / r beyond it.
template <class T>
BILLOW_FORMULA Vec3<T> add_vortex(Vec3<T> pull, Vec3<T> p, const Force<T>& force) {
  const Vec3<T> offset = p - force.position;
  const Vec3<T> out = mul_add(force.axis, -dot(offset, force.axis), offset);
  const T falloff = T(2.0F) * force.radius / mul_add(force.radius, force.radius, dot(out, out));
  return mul_add(mul_add(cross(force.axis, out), force.strength,
                         mul_add(out, -force.pull, force.axis * (force.lift * force.radius))),
                 falloff, pull);
}

// Curl noise. The potential is a sum of plane waves whose lengths never fall into step. The curl of
// each is across its own direction, so the field has no sinks in which particles could gather.
template <class T, bool flat>
BILLOW_FORMULA Vec3<T> add_turbulence(Vec3<T> pull, Vec3<T> p, const Force<T>& force) {
  const Vec3<T> q = (p - force.position) * (T(0.5F) / force.radius);
  Vec3<T> sum = no_vector<T>();
  float power = 0;
#define BILLOW_ADD_WAVE(kx, ky, kz, px, py, pz, phase)                                          \
  {                                                                                             \
    constexpr Vec3<float> k{kx, ky, flat ? 0 : (kz)};                                           \
    constexpr Vec3<float> s = flat ? Vec3<float>{0, 0, 1} : Vec3<float>{px, py, pz};            \
    constexpr float weight = 1 / (0.3F + k.x * k.x + k.y * k.y + k.z * k.z);                    \
    constexpr Vec3<float> c{(k.y * s.z - k.z * s.y) * weight, (k.z * s.x - k.x * s.z) * weight, \
                            (k.x * s.y - k.y * s.x) * weight};                                  \
    power += c.x * c.x + c.y * c.y + c.z * c.z;                                                 \
    sum = mul_add(Vec3<T>{T(c.x), T(c.y), T(c.z)},                                              \
                  wave(dot(q, Vec3<T>{T(k.x), T(k.y), T(k.z)}) + (phase)), sum);                \
  }
  const Vec3<T> t = force.turns;
  BILLOW_ADD_WAVE(0.83F, 0.21F, 0.37F, 0, 1, 0, t.x)
  BILLOW_ADD_WAVE(-0.29F, 0.97F, 0.41F, 0, 0, 1, t.y + T(0.37F))
  BILLOW_ADD_WAVE(0.43F, -0.47F, 0.89F, 1, 0, 0, t.z + T(0.71F))
  BILLOW_ADD_WAVE(0.67F, 0.79F, -0.59F, 0.7F, -0.7F, 0, T(0.13F) - t.y)
  BILLOW_ADD_WAVE(-1.13F, 0.53F, 0.61F, 0, 0.7F, -0.7F, T(0.59F) - t.z)
  BILLOW_ADD_WAVE(1.91F, -0.31F, -1.07F, 0.5F, 0, 0.9F, t.x + t.y)
  BILLOW_ADD_WAVE(0.23F, 2.11F, 1.01F, 1, 0, 0, t.z - t.x + T(0.83F))
  BILLOW_ADD_WAVE(1.27F, 1.09F, 1.93F, -0.6F, 0.8F, 0, t.y + t.z + T(0.29F))
#undef BILLOW_ADD_WAVE
  // The mean square of wave() is 8 / 15.
  return mul_add(sum, force.strength * T(1 / std::sqrt(power * 8 / 15)), pull);
}

// The lags of a flight are the first and second integrals of exp(-drag t) over its time.
template <class T>
BILLOW_FORMULA Vec2<T> free_lags(Flight<T> flight) {
  const T time = flight.end - flight.start;
  return {time, T(0.5F) * time * time};
}

// (exp(-x) - 1 + x) / x², for x up to 1/2.
template <class T>
BILLOW_FORMULA T decay_series(T x) {
  T sum = mul_add(x, T(-1.0F / 5040), T(1.0F / 720));
  sum = mul_add(x, sum, T(-1.0F / 120));
  sum = mul_add(x, sum, T(1.0F / 24));
  sum = mul_add(x, sum, T(-1.0F / 6));
  return mul_add(x, sum, T(0.5F));
}

// For drag * dt up to 1/2, which is nearly always.
template <class T>
BILLOW_FORMULA Vec2<T> mild_lags(Flight<T> flight, const PoolStep<T>& step) {
  const T time = flight.end - flight.start;
  const T second = decay_series(step.drag * time) * time * time;
  return {mul_add(-step.drag, second, time), second};
}

template <class T>
BILLOW_FORMULA Vec2<T> strong_lags(Flight<T> flight, const PoolStep<T>& step) {
  const T time = flight.end - flight.start;
  const T x = min(step.drag * time * T(1.0F / 32), T(0.5F));
  // 1 - exp(-x), and then the same of twice x, five times over.
  T lost = mul_add(-(x * x), decay_series(x), x);
  for (int i = 0; i < 5; ++i) lost = lost * (T(2.0F) - lost);
  const T first = lost / step.drag;
  return {first, (time - first) / step.drag};
}

template <class T>
BILLOW_FORMULA Flight<T> fly(Flight<T> flight, Vec2<T> lags, const PoolStep<T>& step) {
  flight.travel = mul_add(flight.velocity, lags.x, flight.pull * lags.y);
  flight.end_velocity =
      mul_add(mul_add(flight.velocity, -step.drag, flight.pull), lags.x, flight.velocity);
  return flight;
}

template <class T>
BILLOW_FORMULA Vec3<T> at_most(Vec3<T> v, T length) {
  return v * min(length * inverse_sqrt(safe_square(v)), T(1.0F));
}

template <class T>
BILLOW_FORMULA Flight<T> limit_flight(Flight<T> flight, const PoolStep<T>& step) {
  flight.travel = at_most(flight.travel, step.max_speed * (flight.end - flight.start));
  flight.end_velocity = at_most(flight.end_velocity, step.max_speed);
  return flight;
}

template <class T>
BILLOW_FORMULA PoolRow<T> end_flight(PoolRow<T> row, Flight<T> flight, const PoolStep<T>& step) {
  return {flight.position + flight.travel, flight.end_velocity,
          min(max(row.age + step.dt, T(0.0F)), row.lifetime), row.lifetime};
}

template <class T>
BILLOW_FORMULA PoolRow<T> keep_in_box(PoolRow<T> row, const PoolStep<T>& step) {
  bounce(row.position.x, row.velocity.x, step.box.x, step.rebound);
  bounce(row.position.y, row.velocity.y, step.box.y, step.rebound);
  bounce(row.position.z, row.velocity.z, step.box.z, step.rebound);
  return row;
}
