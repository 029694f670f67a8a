// A surface as searches for contact see it. Worked out once for a mesh, and shared by its
// instances.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "prepare/guide.hpp"
#include "prepare/surface.hpp"

namespace billow::prepare {

// Bits of HullTriangle::flags. Each vertex and edge is owned by one of its triangles, so that a
// pair is found once.
inline constexpr std::uint32_t owns_corner = 1;  // shifted by the corner
inline constexpr std::uint32_t owns_edge = 8;    // shifted by the corner at which the edge starts
inline constexpr std::uint32_t of_solid = 64;    // its piece is closed, and its normal points out

struct HullTriangle {
  std::array<std::uint32_t, 3> vertices;
  std::uint32_t flags;
};

// Which of the triangles after one lie within two rings of it. Each word stands for a run of 16:
// the low 16 bits of its number, and above them a bit for each triangle.
using Neighbours = std::array<std::uint32_t, 4>;

// A run of 16 triangles that is one piece of sheet, and the later such runs that adjoin it, filled
// up with `none`. While two of these face one way, they cannot touch each other.
using Sheet = std::array<std::uint32_t, 8>;

struct SkinVertex {
  physics::Tagged<float> rest;  // the tag is passed on
  std::array<float, 4> weights;
  std::array<std::uint32_t, 4> joints;
};

using Skin = std::vector<SkinVertex>;

struct Hull {
  // Every aligned run of a power of two is compact, so a tree over them needs no links.
  std::vector<HullTriangle> triangles;
  double spacing = 0;  // a typical edge, in the mesh's units

  // Of a cloth.
  std::vector<Neighbours> neighbours;
  std::vector<Sheet> sheets;  // by run
  // Each vertex at rest, and how near a collider must be to matter to its triangles, m.
  std::vector<physics::Tagged<float>> rest;

  // Of a collider.
  Skin skin;
  double depth = 0;  // no point inside is farther from the surface, in the mesh's units
};

Hull cloth_hull(const Surface& surface);
Hull collider_hull(const Mesh& mesh);

// The guide's points, tagged with their distances, and then a point out along each normal. Both
// halves are padded to a multiple of vertex_block.
Skin guide_skin(const Guide& guide);

}  // namespace billow::prepare
