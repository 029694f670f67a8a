// A body as a bake shows it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "bake/materials.hpp"
#include "billow/io/scene.hpp"

namespace billow::io {

struct Subject {
  std::size_t body = 0;  // in the scene
  bool collider = false;
  std::string name{};  // printable, and no other subject's
  SharedMesh mesh{};
  const MeshFile* file = nullptr;  // that the mesh came from, if any
  std::vector<int> materials{};    // of each triangle, in Materials::list
  // The triangles that face away from their vertices' normals, such as the back of a two-sided
  // sheet; or empty.
  std::vector<bool> reversed{};
  bool two_sided = true;  // whatever its materials say
  bool painted = false;   // its vertex colours are weights, and not its look

  // At the present sample. A collider's stay those of its mesh, and only its matrices change.
  std::vector<float> positions{};
  std::vector<float> normals{};  // of length 1
  std::span<const Matrix> matrices{};

  [[nodiscard]] std::size_t vertex_count() const { return mesh->positions.size() / 3; }
  [[nodiscard]] bool has_corner_uvs() const {
    return mesh->uvs.size() == 2 * mesh->triangles.size();
  }
  // The mesh's UVs, with v running the way that a format wants.
  [[nodiscard]] std::vector<float> uvs(bool v_down) const;
  // The triangles of each material.
  [[nodiscard]] std::map<int, std::vector<std::uint32_t>> triangles_by_material() const;
};

// Cloths and lattices in the scene's order, and then the mesh colliders if they are wanted. They
// have no materials yet, and point into the scene.
std::vector<Subject> subjects_of(const Scene& scene, bool colliders);

// It depends on the first sample, which `subject` must hold.
void find_reversed_triangles(Subject& subject);

void choose_materials(Subject& subject, const SceneBody& body, MaterialReader& reader);

// Weighted by area, and not yet of length 1.
std::vector<float> smooth_normals(std::span<const float> positions,
                                  std::span<const std::uint32_t> triangles);
// A normal that has no direction points up.
void normalize(std::span<float> normals);

// The mesh's own vertices, in order, and after them a copy of each for every further normal or UV
// that its corners have.
class SplitVertices {
 public:
  SplitVertices(const Subject& subject, bool by_uv);

  [[nodiscard]] std::size_t size() const { return copies_.size(); }
  // In place of Mesh::triangles.
  [[nodiscard]] const std::vector<std::uint32_t>& corners() const { return corners_; }

  // From rows for the mesh's vertices.
  template <class Number>
  [[nodiscard]] std::vector<Number> gather(const std::vector<Number>& rows,
                                           std::size_t columns) const {
    std::vector<Number> result(copies_.size() * columns);
    for (std::size_t i = 0; i < copies_.size(); ++i) {
      std::copy_n(&rows[copies_[i].vertex * columns], columns, &result[i * columns]);
    }
    return result;
  }
  // Of a subject that has UVs, and was split by them.
  [[nodiscard]] std::vector<float> uvs(const Subject& subject, bool v_down) const;
  // From the positions and normals of the mesh's vertices.
  [[nodiscard]] std::vector<float> normals(std::span<const float> positions,
                                           const std::vector<float>& normals) const;

 private:
  static constexpr int smooth = -1;
  static constexpr int reversed = -2;

  struct Copy {
    std::uint32_t vertex = 0;
    int normal = smooth;  // one of those two, or the triangle whose own normal it takes
    Float2 uv{};

    auto operator<=>(const Copy&) const = default;
  };

  SharedMesh mesh_;
  std::vector<Copy> copies_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace billow::io
