// A fine mesh, stitched to the triangles of a coarse cloth.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "physics/detail_types.hpp"
#include "prepare/surface.hpp"

namespace billow::prepare {

// Rows are those of the coarse mesh's state table.
struct Detail {
  std::size_t coarse_rows = 0;
  // For each fine vertex: its triangle's three rows, and the nearest of them again.
  std::vector<std::array<std::uint32_t, 4>> rows;
  std::vector<physics::Stitch<float>> stitches;
  double farthest = 0;  // that a fine vertex is from the cloth, m
};

// `scale` is the one that the coarse surface was made with.
Detail stitch(const Mesh& fine, double scale, const Surface& coarse);

}  // namespace billow::prepare
