// What all particles have in common, in a pool or not.
#pragma once

#include <algorithm>

#include "world/simulation.hpp"

namespace billow::world {

inline constexpr double longest_particle_frame = 0.05;  // s

// The least that keeps push / r² and the square of the resulting speed within float32. By default
// it changes nothing further than 1e-27 px from the pointer: nearer, the push fades to zero.
inline float softening_for(float push) {
  return std::max(push * push * 1e-37F, 1e-36F);
}

// The position and velocity of one of `count` particles.
inline void scatter(const ParticlesDef& def, std::uint64_t particle, float* row) {
  constexpr float start_speed = 2;  // the most along each axis
  const int axes = def.dimensions;
  const std::uint64_t first = particle * 2 * axes;
  for (int axis = 0; axis < axes; ++axis) {
    row[axis] = uniform_random(def.seed, first + axis) * def.box[axis];
    row[axes + axis] = (2 * uniform_random(def.seed, first + axes + axis) - 1) * start_speed;
  }
}

}  // namespace billow::world
