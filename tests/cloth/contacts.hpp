// What the tests of contact share.
#pragma once

#include <doctest/doctest.h>

#include "billow/shapes.hpp"
#include "support/backends.hpp"
#include "support/checks.hpp"
#include "support/crossings.hpp"
#include "support/sheets.hpp"

namespace billow::test {

// A software adapter takes 20 to 50 times as long, so there the long scenes are cut short.
inline bool is_slow(const TestBackend& backend) {
  return backend.options.device && gpu_info(*backend.options.device).software;
}

inline double top_speed(World& world) {
  double most = 0;
  for (const Body body : world.bodies()) {
    const std::vector<float> v = world.velocities(body);
    if (!all_finite(v)) return HUGE_VAL;
    for (std::size_t i = 0; i < v.size(); i += 3)
      most = std::max<double>(most, std::hypot(v[i], v[i + 1], v[i + 2]));
  }
  return most;
}

// Steps, and gives the frames in which cloth passes through cloth.
inline int frames_with_crossings(World& world, int frames) {
  int count = 0;
  for (int frame = 0; frame < frames; ++frame) {
    world.step(frame_time);
    count += count_crossings(cloths_of(world)) > 0 ? 1 : 0;
  }
  return count;
}

// A level square metre of `side` x `side` vertices, each moved to `bent(x, z)`.
template <class Bend>
SharedMesh bent_sheet(int side, Bend bent) {
  Mesh mesh = *mesh_of({.sheet_vertices = {side, side}});
  for (std::size_t i = 0; i < mesh.positions.size(); i += 3)
    std::ranges::copy(bent(mesh.positions[i], mesh.positions[i + 2]), &mesh.positions[i]);
  return std::make_shared<const Mesh>(std::move(mesh));
}

// Two pyramids, base to base, with these half sizes.
inline SharedMesh octahedron(Float3 half, bool inside_out = false) {
  const auto [x, y, z] = half;
  Mesh mesh{{x, 0, 0, -x, 0, 0, 0, y, 0, 0, -y, 0, 0, 0, z, 0, 0, -z},
            {0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5}};
  if (inside_out) std::ranges::reverse(mesh.triangles);
  return std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace billow::test
