// Random lattices, checked against the double-precision reference.
#pragma once

#include <doctest/doctest.h>

#include "support/checks.hpp"
#include "support/reference.hpp"

namespace billow::test {

using Reference = reference::Lattice<double>;

// A tenth of what conformance allows.
inline constexpr double lattice_tolerance = 2e-4;

inline std::vector<double> flatten(const std::vector<Reference::Vector>& vectors) {
  std::vector<double> numbers;
  for (const Reference::Vector& vector : vectors) {
    numbers.insert(numbers.end(), vector.begin(), vector.end());
  }
  return numbers;
}

inline LatticeDef random_lattice(Random& random, int cols, int rows) {
  LatticeDef def{.cols = cols, .rows = rows};
  for (auto [name, member] : {std::pair{"gravity", &LatticeDef::gravity},
                              {"stiffness", &LatticeDef::stiffness},
                              {"damping", &LatticeDef::damping},
                              {"mass", &LatticeDef::mass},
                              {"wind", &LatticeDef::wind},
                              {"wind_frequency", &LatticeDef::wind_frequency}}) {
    def.*member = random.on_panel(def, name);
  }
  def.seed = random.whole(0, 1000);
  // Through the lowest rows, or just under them.
  if (random.flip())
    def.floor = -0.5F * def.spacing * static_cast<float>(rows - random.whole(0, 1));
  if (random.flip()) {
    def.pins = static_cast<PinPattern>(random.whole(0, 2));
  } else {
    std::vector<int> nodes(1 + cols * rows / 20);
    for (int& node : nodes) node = random.whole(0, cols * rows - 1);
    def.pins = nodes;
  }
  return def;
}

inline void step_both(World& world, Reference& reference, double time, int frames) {
  world.step(time, frames);
  while (frames-- > 0) reference.step(time);
}

inline void check_lattice(const WorldOptions& options, const LatticeDef& def, double time) {
  INFO(def.cols, " x ", def.rows, ", ", def.substeps, " x ", def.sweeps, " sweeps, dt ", time);
  World world(options);
  const Body body = world.add(def);
  Reference reference(def, world.positions(body));
  step_both(world, reference, time, 2);
  CHECK(largest_difference(world.positions(body), flatten(reference.p)) < lattice_tolerance);
  const double h = std::min(time, 1.0 / 30) / def.substeps;
  CHECK(largest_difference(world.velocities(body), flatten(reference.v)) < lattice_tolerance / h);
}

}  // namespace billow::test
