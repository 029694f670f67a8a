// Framing, picking and dragging cloth, and the colliders' meshes.
#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "billow/view.hpp"
#include "billow/world.hpp"

using namespace billow;
using doctest::Approx;

namespace {

// By the divergence theorem, so it is right only if the mesh is closed and winds outwards.
double volume_of(const SolidMesh& mesh) {
  double sum = 0;
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) {
    const auto at = [&](int corner, int axis) {
      return mesh.positions[3 * mesh.triangles[i + corner] + axis % 3];
    };
    for (int k = 0; k < 3; ++k)
      sum += at(0, k) * (at(1, k + 1) * at(2, k + 2) - at(1, k + 2) * at(2, k + 1));
  }
  return sum / 6;
}

Bounds bounds_for(const std::vector<BodyDef>& bodies) {
  return starting_bounds(World(bodies, {.backend = Backend::cpu, .threads = 1}));
}

}  // namespace

TEST_CASE("a ray meets the nearest layer, from either side, and gives the nearest vertex") {
  Mesh mesh = *mesh_of({.sheet_vertices = {5, 5}});
  for (std::size_t i = 0; i < 75; ++i) mesh.positions.push_back(i % 3 == 1 ? 1 : mesh.positions[i]);
  for (std::size_t i = 0; i < 96; ++i) mesh.triangles.push_back(mesh.triangles[i] + 25);
  std::mt19937 random(5);
  std::uniform_real_distribution<float> any(-0.5F, 0.5F);
  for (int trial = 0; trial < 200; ++trial) {
    // Every tenth goes through a vertex or along an edge.
    const float x = trial % 10 == 0 ? 0.25F : any(random);
    const float z = trial % 20 == 0 ? 0 : any(random);
    const long under = 5 * std::lround(4 * z + 2) + std::lround(4 * x + 2);
    const Hit down =
        cast_ray({{x, 3, z}, {0, -1, 0}}, mesh.positions, mesh.triangles).value_or(Hit{});
    const Hit up =
        cast_ray({{x, -4, z}, {0, 1, 0}}, mesh.positions, mesh.triangles).value_or(Hit{});
    CHECK(down.vertex == under + 25);
    CHECK(down.point == Float3{x, 1, z});
    CHECK(up.vertex == under);
    CHECK(up.distance == Approx(4));
  }
  CHECK_FALSE(cast_ray({{0, 3, 0}, {0, 1, 0}}, mesh.positions, mesh.triangles));
  CHECK_FALSE(cast_ray({{0.51F, 3, 0}, {0, -1, 0}}, mesh.positions, mesh.triangles));
}

TEST_CASE("a leash keeps a vertex within reach of its nearest pin") {
  ClothDef def{.sheet_vertices = {2, 2}, .pins = {0, 1}};
  const std::vector<float> positions = start_positions(def);
  const Leash leash(def, positions, 3);
  CHECK(leash.limit({0.5F, -0.9F, -0.5F}) == Float3{0.5F, -0.9F, -0.5F});
  CHECK(leash.limit({0.5F, -9, -0.5F})[1] == Approx(-1.02));
  CHECK(Leash(def, positions, 1).limit({9, 9, 9}) == Float3{9, 9, 9});
  def.pins = {};
  CHECK(Leash(def, positions, 3).limit({9, 9, 9}) == Float3{9, 9, 9});
}

TEST_CASE("a collider's mesh has its volume") {
  constexpr double pi = std::numbers::pi;
  const auto volume = [](const ColliderDef& def) { return volume_of(solid_mesh(solid_of(def))); };
  CHECK(volume({.shape = Shape::box, .size = {1, 2, 3}}) == Approx(6));
  CHECK(volume({.shape = Shape::sphere, .radius = 2}) == Approx(32 * pi / 3).epsilon(0.005));
  CHECK(volume({.shape = Shape::capsule, .to = {3, 4, 0}, .radius = 1}) ==
        Approx(5 * pi + 4 * pi / 3).epsilon(0.005));
}

TEST_CASE("the starting bounds have room to hang or fall, and take in what is near") {
  const ClothDef hung{.sheet_vertices = {3, 3}, .pins = {0, 1, 2}};
  const ClothDef loose{.sheet_vertices = {3, 3}};
  CHECK(bounds_for({hung}).low == Float3{-0.5F, -1, -0.5F});
  CHECK(bounds_for({hung, ColliderDef{.point = {0, -0.3F, 0}}}).low[1] == -0.3F);
  CHECK(bounds_for({loose, ColliderDef{.point = {0, -2, 0}}}).low[1] == -2);
  CHECK(bounds_for({loose, ColliderDef{.point = {0, -50, 0}}}).low[1] == -0.5F);
  const ColliderDef ball{.shape = Shape::sphere, .center = {1, 0, 0}};
  CHECK(bounds_for({loose, ball, ColliderDef{.shape = Shape::box, .center = {90, 0, 0}}}).high[0] ==
        1.25F);
  CHECK(bounds_for({ball}).low == Float3{0.75F, -0.25F, -0.25F});
}
