// A cloth's mesh as its definition gives it.
#include <algorithm>

#include "billow/cloth.hpp"
#include "world/placement.hpp"
#include "world/values.hpp"

namespace billow {

SharedMesh mesh_of(const ClothDef& def) {
  if (def.mesh) return def.mesh;
  const std::uint32_t across = def.sheet_vertices[0];
  const std::uint32_t down = def.sheet_vertices[1];
  const auto sheet = std::make_shared<Mesh>();
  for (std::uint32_t j = 0; j < down; ++j) {
    for (std::uint32_t i = 0; i < across; ++i) {
      const double u = i / (across - 1.0);
      const double v = j / (down - 1.0);
      sheet->positions.insert(sheet->positions.end(),
                              {static_cast<float>((u - 0.5) * def.sheet_size[0]), 0,
                               static_cast<float>((v - 0.5) * def.sheet_size[1])});
      sheet->uvs.insert(sheet->uvs.end(), {static_cast<float>(u), static_cast<float>(v)});
      if (i == 0 || j == 0) continue;
      const std::uint32_t a = (j - 1) * across + i - 1;
      const std::uint32_t c = a + across;
      // Diagonals alternate, so that the sheet favours neither.
      if ((i + j) % 2 == 0) {
        sheet->triangles.insert(sheet->triangles.end(), {a, c, a + 1, a + 1, c, c + 1});
      } else {
        sheet->triangles.insert(sheet->triangles.end(), {a, c, c + 1, a, c + 1, a + 1});
      }
    }
  }
  return sheet;
}

std::vector<float> start_positions(const ClothDef& def) {
  std::vector<float> positions = mesh_of(def)->positions;
  const world::Placement place(def);
  for (std::size_t i = 0; i < positions.size(); i += 3) {
    std::ranges::copy(world::to_float3(place({positions[i], positions[i + 1], positions[i + 2]})),
                      &positions[i]);
  }
  return positions;
}

void validate(const Mesh& mesh) {
  const auto reject = [](const std::string& problem) { world::reject("mesh", problem); };
  const std::size_t vertices = mesh.positions.size() / 3;
  if (vertices > max_mesh_vertices || mesh.triangles.size() / 3 > max_mesh_triangles) {
    reject("has more than " + std::to_string(max_mesh_vertices) + " vertices or " +
           std::to_string(max_mesh_triangles) + " triangles");
  }
  world::check_rows("mesh", mesh.positions, 3);
  if (mesh.triangles.empty()) reject("has no triangles");
  if (mesh.triangles.size() % 3 != 0) reject("must have three indices for each triangle");
  const auto outside =
      std::ranges::find_if(mesh.triangles, [&](std::uint32_t index) { return index >= vertices; });
  if (outside != mesh.triangles.end()) {
    reject("has index " + std::to_string(*outside) + " in triangle " +
           std::to_string((outside - mesh.triangles.begin()) / 3) + ", but only " +
           std::to_string(vertices) + " vertices");
  }
  const std::size_t uvs = mesh.uvs.size();
  if (uvs != 0 && uvs != 2 * vertices && uvs != 2 * mesh.triangles.size()) {
    reject("must have a u and a v for each vertex, or for each corner, or none");
  }
}

}  // namespace billow
