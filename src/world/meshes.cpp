// A cloth's mesh as its definition gives it.
#include "world/meshes.hpp"

#include <algorithm>

#include "billow/cloth.hpp"
#include "world/cloth_stage.hpp"
#include "world/rigs.hpp"
#include "world/values.hpp"

namespace billow {
namespace world {
namespace {

std::vector<float> placed(const Mesh& mesh, const ClothDef& def) {
  std::vector<float> positions(mesh.positions.size());
  const Placement place(def);
  for (std::size_t vertex = 0; vertex < positions.size() / 3; ++vertex)
    std::ranges::copy(to_float3(place(position_of(mesh, vertex))), &positions[3 * vertex]);
  return positions;
}

}  // namespace

SharedMesh simulated_mesh(const ClothDef& def) {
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

std::size_t simulated_vertices(const ClothDef& def) {
  if (def.mesh) return def.mesh->positions.size() / 3;
  return static_cast<std::size_t>(std::min<std::int64_t>(
      std::int64_t{def.sheet_vertices[0]} * def.sheet_vertices[1], max_elements));
}

std::vector<std::uint32_t> pins_of(const ClothDef& def) {
  std::vector<std::uint32_t> pins(def.pins.begin(), def.pins.end());
  const std::span<const float> weights = def.pin_weights.values();
  for (std::uint32_t vertex = 0; vertex < weights.size(); ++vertex) {
    if (weights[vertex] >= 0.5F) pins.push_back(vertex);
  }
  if (def.max_distance) {
    const std::span<const float> shares = def.distance_weights.values();
    for (std::uint32_t vertex = 0; vertex < simulated_vertices(def); ++vertex) {
      if (*def.max_distance * (shares.empty() ? 1 : shares[vertex]) == 0) pins.push_back(vertex);
    }
  }
  if (def.pin_region) {
    const std::vector<float> positions = placed(*simulated_mesh(def), def);
    const std::size_t before = pins.size();
    for (std::uint32_t vertex = 0; vertex < positions.size() / 3; ++vertex) {
      bool inside = true;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        // A vertex that rounding has put just outside is meant to be in.
        const float x = positions[std::size_t{3} * vertex + axis];
        const float slack = 1e-6F * std::max(std::abs(x), 1.0F);
        inside &= x + slack >= (*def.pin_region)[axis] && x - slack <= (*def.pin_region)[3 + axis];
      }
      if (inside) pins.push_back(vertex);
    }
    if (pins.size() == before) reject("pin_region", "holds none of the cloth's vertices");
  }
  std::ranges::sort(pins);
  pins.erase(std::ranges::unique(pins).begin(), pins.end());
  return pins;
}

void validate(const Mesh& mesh, std::string_view key) {
  const auto reject = [&](const std::string& problem) { world::reject(key, problem); };
  const std::size_t vertices = mesh.positions.size() / 3;
  if (vertices > max_mesh_vertices || mesh.triangles.size() / 3 > max_mesh_triangles) {
    reject("has more than " + std::to_string(max_mesh_vertices) + " vertices or " +
           std::to_string(max_mesh_triangles) + " triangles");
  }
  check_rows(key, mesh.positions, 3);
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
  if (mesh.rig || !mesh.joints.empty() || !mesh.weights.empty()) validate_skin(mesh, key);
}

}  // namespace world

SharedMesh mesh_of(const ClothDef& def) {
  return def.detail ? def.detail : world::simulated_mesh(def);
}

std::vector<float> start_positions(const ClothDef& def) {
  return world::placed(*mesh_of(def), def);
}

void validate(const Mesh& mesh) {
  world::validate(mesh, "mesh");
}

}  // namespace billow
