// A few quads, lofted ring by ring, that subdivision turns into a smooth mesh.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "billow/character.hpp"
#include "world/placement.hpp"

namespace billow::world::shapes {

inline constexpr int most_joints = 14;

// How a vertex follows two joints.
struct Skin {
  int joint = 0;
  int other = 0;
  float share = 0;  // of `other`
};

// Vertices in order. Seen from outside, with the next ring above, they run from left to right.
using Ring = std::vector<std::uint32_t>;

class Cage {
 public:
  std::uint32_t add(Point position, Skin skin = {}, Float2 uv = {});
  // `count` vertices round an ellipse, from `center + first` towards `center + second`.
  Ring add_ring(int count, Point center, Point first, Point second, Skin skin = {});
  void add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d);
  // A band of quads between two closed rings.
  void join(const Ring& from, const Ring& to);
  // Closes the last ring of a loft. Its size must be even.
  void cap(const Ring& ring, std::uint32_t tip);
  // Reverses the quads from `first` on, which a loft in mirror image leaves inside out.
  void turn_over(std::size_t first);
  [[nodiscard]] std::size_t quad_count() const { return quads_.size(); }

  // One step of Catmull and Clark's rules, which smooth the skin and the UVs too. Open edges become
  // splines, and corners stay.
  void subdivide();
  // Without the vertices that are in no quad. It has a skin if there is a rig.
  [[nodiscard]] Mesh mesh(bool with_uvs, std::shared_ptr<const Rig> rig = {}) const;

 private:
  // x, y, z, u, v and a weight for each joint.
  using Vertex = std::array<double, 5 + most_joints>;

  std::vector<Vertex> vertices_;
  std::vector<std::array<std::uint32_t, 4>> quads_;
};

}  // namespace billow::world::shapes
