// The values that formulas take and give, over any number type T: float for storage, a vector of
// lanes on the CPU, or the tracer that prints WGSL.
#pragma once

#include <tuple>

// Lists a struct's members in order, so that it can be spread over lanes and printed as WGSL.
#define BILLOW_FIELDS(name, ...)                           \
  static constexpr const char* type_name = #name;          \
  static constexpr const char* field_names = #__VA_ARGS__; \
  auto fields() {                                          \
    return std::tie(__VA_ARGS__);                          \
  }                                                        \
  auto fields() const {                                    \
    return std::tie(__VA_ARGS__);                          \
  }                                                        \
  bool operator==(const name&) const = default;

// Vectors of lanes must stay in registers, whatever the inliner makes of a formula's size.
#define BILLOW_FORMULA [[gnu::always_inline]] inline

namespace billow::physics {

template <class T>
struct Vec2 {
  T x, y;
  BILLOW_FIELDS(Vec2, x, y)
};

template <class T>
struct Vec3 {
  T x, y, z;
  BILLOW_FIELDS(Vec3, x, y, z)
};

template <class T>
struct Particle {
  Vec2<T> position;  // px
  Vec2<T> velocity;  // px/s
  BILLOW_FIELDS(Particle, position, velocity)
};

// What every particle shares during a step.
template <class T>
struct ParticleStep {
  Vec2<T> fall;     // gravity * dt, px/s
  Vec2<T> pointer;  // px
  Vec2<T> box;      // px
  T reach_squared;  // px²; 0 without a pointer
  T push;           // repulsion_strength * dt, px²/s
  T softening;      // px², added to r² so that the push never overflows
  T max_speed;      // px/s
  T rebound;        // -damping
  T dt;             // s
  BILLOW_FIELDS(ParticleStep, fall, pointer, box, reach_squared, push, softening, max_speed,
                rebound, dt)
};

// What every node shares during a frame's substeps.
template <class T>
struct LatticeStep {
  T h;           // length of a substep, s
  T fall;        // gravity * h
  T gust;        // wind / mass * h
  T wind_turns;  // t * wind_frequency, in turns from 0 to 1
  T floor;       // height; far below everything when there is none
  T stiffness;
  T damping_rate;  // damping / h
  T rest_structural;
  T rest_shear;
  T rest_bend;
  BILLOW_FIELDS(LatticeStep, h, fall, gust, wind_turns, floor, stiffness, damping_rate,
                rest_structural, rest_shear, rest_bend)
};

}  // namespace billow::physics
