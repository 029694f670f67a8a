// Counts crossings in double precision, with no code of the solver's.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "billow/billow.hpp"

namespace billow::test {

// Triangles in the world.
struct Soup {
  std::vector<float> positions;
  std::vector<std::uint32_t> triangles;

  void add(std::span<const float> xyz, std::span<const std::uint32_t> corners);
};

// Every cloth of the world, or every mesh collider, as it is now.
Soup cloths_of(World& world);
Soup meshes_of(const World& world);

// Pairs of an edge and a triangle that it passes through, and with which it shares no point.
std::size_t count_crossings(const Soup& soup);
// Pairs of an edge of either and a triangle of the other.
std::size_t count_crossings(const Soup& first, const Soup& second);

// Vertices around which a closed mesh winds.
std::size_t count_inside(std::span<const float> xyz, const Soup& solid);

}  // namespace billow::test
