// Triangles for the colliders.
#include <cmath>
#include <numbers>

#include "billow/view.hpp"

namespace billow {
namespace {

// A flat between two of these is 0.12% of the radius inside the true surface.
constexpr std::uint32_t segments = 64;
constexpr std::uint32_t rings = segments / 4 + 1;  // from a pole to the equator

// Returns its index.
std::uint32_t add_vertex(SolidMesh& mesh, Float3 position, Float3 normal) {
  mesh.positions.insert(mesh.positions.end(), position.begin(), position.end());
  mesh.normals.insert(mesh.normals.end(), normal.begin(), normal.end());
  return static_cast<std::uint32_t>(mesh.positions.size() / 3 - 1);
}

// The face of a box that looks along `axis`; `side` is 1 or -1.
void add_face(SolidMesh& mesh, Float3 half_size, int axis, float side) {
  Float3 normal{};
  normal[axis] = side;
  std::uint32_t last = 0;
  for (const Float2 corner : {Float2{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
    Float3 position = half_size;
    position[axis] *= side;
    position[(axis + 1) % 3] *= corner[0] * side;
    position[(axis + 2) % 3] *= corner[1];
    last = add_vertex(mesh, position, normal);
  }
  mesh.triangles.insert(mesh.triangles.end(),
                        {last - 3, last - 2, last - 1, last - 3, last - 1, last});
}

// Two half spheres from the top down, each with its own equator, and the tube between those.
void add_capsule(SolidMesh& mesh, float radius, float half_length) {
  constexpr float step = 2 * std::numbers::pi_v<float> / segments;
  for (std::uint32_t ring = 0; ring < 2 * rings; ++ring) {
    const bool upper = ring < rings;
    const float down = step * static_cast<float>(upper ? ring : ring - 1);
    for (std::uint32_t segment = 0; segment < segments; ++segment) {
      const float around = step * static_cast<float>(segment);
      const Float3 normal{std::sin(down) * std::sin(around), std::cos(down),
                          std::sin(down) * std::cos(around)};
      const float height = normal[1] * radius + (upper ? half_length : -half_length);
      const std::uint32_t here =
          add_vertex(mesh, {normal[0] * radius, height, normal[2] * radius}, normal);
      if (ring == 0) continue;
      const std::uint32_t next = ring * segments + (segment + 1) % segments;
      mesh.triangles.insert(mesh.triangles.end(),
                            {here - segments, here, next, here - segments, next, next - segments});
    }
  }
}

}  // namespace

SolidMesh solid_mesh(const Solid& solid, float plane_reach) {
  SolidMesh mesh;
  if (solid.shape == Shape::plane) {
    add_face(mesh, {plane_reach, 0, plane_reach}, 1, 1);
  } else if (solid.shape == Shape::box) {
    for (int face = 0; face < 6; ++face)
      add_face(mesh, solid.half_size, face / 2, face % 2 == 0 ? 1 : -1);
  } else {
    add_capsule(mesh, solid.radius, solid.half_size[1]);
  }
  return mesh;
}

Matrix4 solid_matrix(const Solid& solid) {
  const auto& [x, y, z] = solid.axes;
  const Float3& at = solid.center;
  return {x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, at[0], at[1], at[2], 1};
}

}  // namespace billow
