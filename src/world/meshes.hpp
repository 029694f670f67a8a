// Reading meshes and their skins.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "world/affine.hpp"

namespace billow::world {

// The mesh that the solver sees. With `detail`, mesh_of() and element_count() speak of another.
SharedMesh simulated_mesh(const ClothDef& def);
std::size_t simulated_vertices(const ClothDef& def);

// As the public one, but blames `key`.
void validate(const Mesh& mesh, std::string_view key);

inline Point position_of(const Mesh& mesh, std::size_t vertex) {
  return point_at(mesh.positions, vertex);
}

// The joints that move a vertex. The weights add up to 1.
struct Influences {
  std::array<std::uint16_t, 4> joints{};
  std::array<float, 4> weights{1, 0, 0, 0};
};

// A vertex without any weight follows its first joint, as in three.js.
inline Influences influences_of(const Mesh& mesh, std::size_t vertex) {
  Influences skin;
  if (mesh.joints.empty()) return skin;
  std::copy_n(&mesh.joints[4 * vertex], 4, skin.joints.begin());
  const float* weights = &mesh.weights[4 * vertex];
  const float sum = weights[0] + weights[1] + weights[2] + weights[3];
  if (sum > 0) {
    for (std::size_t i = 0; i < 4; ++i) skin.weights[i] = weights[i] / sum;
  }
  return skin;
}

inline Point skinned(Point p, const Influences& skin, std::span<const Matrix> matrices) {
  Point sum{};
  double left = 1;
  for (std::size_t i = 0; i < 4; ++i) {
    const double weight = skin.weights[i];
    if (weight == 0) continue;
    sum = prepare::add_joint(sum, rows_of<double>(matrices[skin.joints[i]]), p, weight);
    left -= weight;
  }
  // Weights that miss 1 by a rounding must not scale the position.
  return sum + p * left;
}

}  // namespace billow::world
