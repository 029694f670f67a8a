// All that is worked out once for a mesh, its scale and its pins, and shared by every cloth made of
// them, whatever its fabric.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "billow/tasks.hpp"
#include "prepare/surface.hpp"

namespace billow::prepare {

// Two triangles that share an edge, (0, 1, 2) and (3, 2, 1), so that four loads serve both. A lone
// triangle has an empty second weave, and repeats vertex 0.
struct Element {
  std::array<std::uint32_t, 4> vertices;
  std::array<Weave<float>, 2> weaves;
};

struct Weaving {
  std::vector<Element> elements;
  // Elements of one colour share no vertex. A substep solves the colours in order.
  std::vector<std::uint32_t> colours;
  std::uint32_t colour_count = 0;
  // One over a typical triangle's size squared, as stretch sees it, 1/m².
  double fineness = 0;
  double spacing = 0;  // between neighbours where the mesh is coarse, diagonals aside, m
};

struct Bending {
  std::vector<Hinges<float>> hinges;
  std::vector<Vec3<float>> rest_offsets;
  // No ripple's squared frequency exceeds this times bend / density, 1/m⁴.
  double sharpness = 0;
};

// To the nearest pin, and to the nearest of another cluster of pins. One that is not needed leads
// to the vertex itself.
struct Tethers {
  std::array<std::uint32_t, 2> anchors;
  std::array<float, 2> lengths;  // m
};

struct Tethering {
  std::vector<Tethers> tethers;  // by vertex; empty if none is needed
  double reach = 0;              // the farthest that a vertex is from all pins, m
};

struct Cloth {
  Surface surface;
  std::vector<float> weights;       // one over each vertex's area, 1/m²
  std::vector<std::uint32_t> pins;  // vertices, in ascending order
  Weaving weaving;
  Bending bending;
  Tethering tethering;

  // 0 for the pins, and for vertices that nothing is attached to.
  [[nodiscard]] float start_weight(std::uint32_t vertex) const;
};

// `pins` are vertices of the mesh.
Cloth prepare_cloth(const Mesh& mesh, double scale, Point up, std::span<const std::uint32_t> pins,
                    TaskSystem& tasks);

Weaving weave(const Surface& surface, std::span<const float> weights);

// Unpairs the edges that must not resist bending.
Bending hinge(Surface& surface, std::span<const float> weights, const std::vector<bool>& pinned);

Tethering tether(const Surface& surface, const std::vector<bool>& pinned);

Vec3<double> cotangents_of(const Corners<double>& x);

// The value that a `share` of `values` do not exceed.
double percentile(std::vector<float> values, double share);

}  // namespace billow::prepare
