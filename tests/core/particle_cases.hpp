// Particles checked against the double-precision reference.
#pragma once

#include <doctest/doctest.h>

#include "support/checks.hpp"
#include "support/reference.hpp"

namespace billow::test {

// Steps once, and counts the particles that stray from the reference. The formula jumps at the
// walls and at the pointer's reach, where rounding decides, so a particle may instead match the
// reference for a box and a reach that are larger or smaller by a rounding error.
inline std::size_t count_strays(World& world, Body body, double time) {
  const auto& def = std::get<ParticlesDef>(world.definition(body));
  const std::vector<float> before = state_of(world, body);
  world.step(time);
  const std::vector<float> after = state_of(world, body);
  const auto matches = [](const reference::Particle<double>& p, const float* row) {
    return std::abs(p.x - row[0]) < 2e-3 && std::abs(p.y - row[1]) < 2e-3 &&
           std::abs(p.vx - row[2]) < 0.02 && std::abs(p.vy - row[3]) < 0.02;
  };
  auto expected = reference::particles_from<double>(before);
  reference::step_particles(expected, def, time);
  std::size_t strays = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (matches(expected[i], &after[4 * i])) continue;
    const auto matches_with = [&](float scale) {
      ParticlesDef nudged = def;
      nudged.box = {def.box[0] * scale, def.box[1] * scale};
      nudged.repulsion_radius *= scale;
      auto alone = reference::particles_from<double>(std::span(before).subspan(4 * i, 4));
      reference::step_particles(alone, nudged, time);
      return matches(alone[0], &after[4 * i]);
    };
    if (!matches_with(1 + 3e-7F) && !matches_with(1 - 3e-7F)) ++strays;
  }
  return strays;
}

inline void check_particle_count(const WorldOptions& options, int count) {
  INFO(count, " particles");
  World world(options);
  const Body body = world.add(ParticlesDef{.count = count, .pointer = Float2{960, 700}});
  CHECK(count_strays(world, body, frame_time) == 0);
}

}  // namespace billow::test
