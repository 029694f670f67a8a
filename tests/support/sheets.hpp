// Level sheets for the cloth tests and benchmarks, on grids or on irregular triangles.
#pragma once

#include <vector>

#include "billow/billow.hpp"

namespace billow::test {

enum class Meshing : std::uint8_t { regular, irregular };

inline const char* name_of(Meshing meshing) {
  return meshing == Meshing::regular ? "regular" : "irregular";
}

// Vertices are numbered as a sheet's. An irregular one keeps the grid's border and its first
// `kept_rows` rows; inside, its vertices are scattered, its triangles are Delaunay's, and its faces
// come in random order.
ClothDef make_sheet(Meshing meshing, Float2 size, Int2 vertices, int kept_rows = 1);

// The vertices of `count` whole rows.
Indices rows_of(Int2 vertices, int first, int count);

// The mean of each coordinate.
std::array<double, 3> centroid(const std::vector<float>& positions);

// Measures the strain of the edges that lie within 30° of the warp or weft: on a grid, its rows and
// columns. The mesh has UVs by vertex, or is level.
class StrainGauge {
 public:
  explicit StrainGauge(const ClothDef& sheet);

  void measure(const std::vector<float>& positions);
  // Of the absolute strains in all that was measured.
  [[nodiscard]] double mean() const;
  [[nodiscard]] double percentile(double share) const;

 private:
  struct Edge {
    std::uint32_t from, to;
    double length;
  };

  std::vector<Edge> edges_;
  std::vector<std::uint64_t> histogram_;
  std::uint64_t samples_ = 0;
  double sum_ = 0;
};

// The scenes of docs/benchmarks.md, with `side` vertices along each side.
std::vector<BodyDef> hang_scene(Meshing meshing, int side);
std::vector<BodyDef> drape_scene(Meshing meshing, int side);
std::vector<BodyDef> pile_scene(Meshing meshing, int side);

}  // namespace billow::test
