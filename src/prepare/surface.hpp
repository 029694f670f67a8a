// An artist's mesh, made fit to simulate.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "billow/cloth.hpp"
#include "prepare/scalar.hpp"

namespace billow::prepare {

inline constexpr std::uint32_t none = UINT32_MAX;

// Marks an entry of Surface::outputs whose faces in the mesh wind the other way.
inline constexpr std::uint32_t reversed_bit = 1U << 31;

// Runs of this many vertices are compact, and patches start on multiples of it.
inline constexpr std::uint32_t vertex_block = 16;

inline std::size_t padded(std::size_t count, std::size_t multiple = vertex_block) {
  return (count + multiple - 1) / multiple * multiple;
}

// For each key, the places in an array where it occurs, in ascending order.
class Occurrences {
 public:
  Occurrences() = default;
  // Entries that are `none` are left out.
  Occurrences(std::span<const std::uint32_t> keys, std::size_t key_count);

  std::span<const std::uint32_t> operator[](std::size_t key) const {
    return std::span(places).subspan(starts[key], starts[key + 1] - starts[key]);
  }

  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> places;
};

// Corner 3t + i is corner i of triangle t, and also stands for the edge opposite.
inline std::uint32_t next_corner(std::uint32_t corner) {
  return corner % 3 == 2 ? corner - 2 : corner + 1;
}

inline std::uint32_t previous_corner(std::uint32_t corner) {
  return corner % 3 == 0 ? corner + 2 : corner - 1;
}

struct Surface {
  Point center{};                // of the scaled mesh's bounds
  double size = 0;               // their diagonal, m
  std::vector<Point> positions;  // from the centre, m
  // The vertices of triangles come first, with those near each other in space near in order.
  std::uint32_t woven_vertices = 0;
  // For each of the others, a vertex that it shared a dropped face with, or none.
  std::vector<std::uint32_t> leaders;
  std::vector<std::uint32_t> corners;  // the vertex at each
  std::vector<std::uint32_t> twins;    // the corner across each one's edge, or none
  Occurrences corners_at;              // by vertex
  std::vector<Point> warps;            // a direction in each triangle's plane
  std::vector<std::uint32_t> faces;    // each triangle's place in the mesh
  std::vector<std::uint32_t> outputs;  // the vertex for each of the mesh's, and reversed_bit
  Repairs repairs;

  [[nodiscard]] std::uint32_t vertex_count() const { return positions.size(); }
  [[nodiscard]] std::uint32_t triangle_count() const { return corners.size() / 3; }
  // `row` is a vertex of the mesh.
  [[nodiscard]] std::uint32_t vertex_in(std::size_t row) const {
    return outputs[row] & ~reversed_bit;
  }
  [[nodiscard]] bool is_reversed(std::size_t row) const { return outputs[row] != vertex_in(row); }
  [[nodiscard]] Point at(std::uint32_t corner) const { return positions[corners[corner]]; }
  [[nodiscard]] Corners<double> triangle(std::uint32_t t) const {
    return {at(3 * t), at(3 * t + 1), at(3 * t + 2)};
  }
};

// Welds seams, drops faces that are empty or repeated, and winds neighbours alike. Throws if no
// face is left. Without UVs the warp runs level, which is across `up`.
Surface repair(const Mesh& mesh, double scale, Point up);

// At each vertex, the sum of its triangles' normals times twice their areas.
std::vector<Point> normal_sums(const Surface& surface);

// For each point, the first one that lies within `tolerance` of it on every axis.
std::vector<std::uint32_t> weld(std::span<const Point> points, double tolerance);

// Where the vertices [begin, end) of a surface divide into two compact halves.
inline std::uint32_t middle_of(std::uint32_t begin, std::uint32_t end) {
  return begin + (end - begin + 2 * vertex_block - 1) / (2 * vertex_block) * vertex_block;
}

}  // namespace billow::prepare
