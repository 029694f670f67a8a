// A fine mesh that follows a coarse cloth.
#include <doctest/doctest.h>

#include "characters/post.hpp"
#include "support/backends.hpp"

namespace billow::test {
namespace {

// A sheet of `side` x `side` vertices, `size` across, with each moved by `shape`.
template <class Shape>
SharedMesh shaped_sheet(int side, float size, Shape shape) {
  Mesh mesh = *mesh_of({.sheet_size = {size, size}, .sheet_vertices = {side, side}});
  for (std::size_t i = 0; i < mesh.positions.size() / 3; ++i) {
    const Double3 p = shape(row_of(mesh.positions, i));
    for (std::size_t k = 0; k < 3; ++k) mesh.positions[3 * i + k] = static_cast<float>(p[k]);
  }
  return std::make_shared<Mesh>(std::move(mesh));
}

std::vector<float> normals_of(World& world, Body cloth) {
  std::vector<float> normals(3 * element_count(world.definition(cloth)));
  world.read(cloth, {0, normals.size() / 3, 6, 3}, normals);
  return normals;
}

TEST_CASE("A4: a fine mesh reproduces its rest pose and a rigid motion") {
  const auto dome = [](Double3 p) { return Double3{p[0], 1.8 - p[0] * p[0] - p[2] * p[2], p[2]}; };
  // It is wrinkled, and overhangs the cloth.
  const SharedMesh fine = shaped_sheet(41, 1.1F, [&](Double3 p) {
    return Double3{p[0], dome(p)[1] + 0.01 * std::sin(40 * p[0]), p[2]};
  });
  const ClothDef def{.mesh = shaped_sheet(6, 1, dome),
                     .worn_by = "post",
                     .joint = "chest",
                     .max_distance = 0.0F,
                     .detail = fine};
  CHECK(mesh_of(def) == fine);
  CHECK(start_positions(def) == fine->positions);
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    ClothDef other = def;
    other.joint = "hips";
    World world(std::vector<BodyDef>{other, def, post("bow"), ClothDef{.mesh = fine}},
                backend.options);
    const Body cloth = world.bodies()[1];
    const std::vector<float> normals = normals_of(world, world.bodies()[3]);
    world.remove(world.bodies()[3]);
    CHECK(largest_difference(world.positions(cloth), fine->positions) < 1e-5);
    CHECK(largest_difference(normals_of(world, cloth), normals) < 1e-3);
    world.step(frame_time, 50);
    CHECK(largest_difference(world.positions(world.bodies()[0]), fine->positions) < 1e-5);
    const std::vector<float> now = world.positions(cloth);
    double most = 0;
    for (std::size_t i = 0; i < now.size() / 3; ++i)
      most = std::max(most, distance(row_of(now, i), bowed(row_of(fine->positions, i), 1)));
    CHECK(most < 1e-5);

    std::vector<float> some(6);
    world.read(cloth, {1001, 3, 1, 2}, some);
    CHECK(some == std::vector{now[3004], now[3005], now[3007], now[3008], now[3010], now[3011]});
    for (const DevicePart& part : world.device_parts(cloth)) CHECK(part.count == 41 * 41);
  }
}

TEST_CASE("a fine mesh on a rolled cloth is round, not faceted") {
  constexpr double radius = 0.4;
  const auto rolled = [](Double3 p) {
    return Double3{radius * std::sin(p[0] / radius), radius * std::cos(p[0] / radius), p[2]};
  };
  const SharedMesh fine = mesh_of({.sheet_vertices = {65, 65}});
  const std::vector<float> goal = shaped_sheet(65, 1, rolled)->positions;
  std::vector<float> rows;
  for (std::size_t i = 0; i < goal.size(); i += 3)
    rows.insert(rows.end(), {goal[i], goal[i + 1], goal[i + 2], 1, 2, 3});
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(backend.options);
    const Body cloth = world.add(ClothDef{.sheet_vertices = {9, 9}, .detail = fine});
    world.write(cloth, 0, rows);
    const std::vector<float> now = world.positions(cloth);
    const std::vector<float> normals = normals_of(world, cloth);
    double off_round = 0;
    double off_normal = 0;
    for (std::size_t i = 0; i < now.size() / 3; ++i) {
      // Normals at the border are one-sided.
      if (std::min({i % 65, i / 65, 64 - i % 65, 64 - i / 65}) < 8) continue;
      const Double3 p = row_of(now, i);
      off_round = std::max(off_round, std::abs(std::hypot(p[0], p[1]) - radius));
      off_normal =
          std::max(off_normal, distance(row_of(normals, i), {p[0] / radius, p[1] / radius, 0}));
    }
    // Flat facets would be 4.9 mm and 0.16 off.
    CHECK(off_round < 1e-4);
    CHECK(off_normal < 2e-3);
    CHECK(distance(row_of(world.velocities(cloth), 100), {1, 2, 3}) < 1e-5);
  }
}

TEST_CASE("pins index the coarse mesh, grabs the fine one, and the motion is the coarse one's") {
  const ClothDef coarse{.sheet_vertices = {5, 5}, .pins = {0, 4}, .self_collision = false};
  ClothDef def = coarse;
  def.detail = mesh_of({.sheet_vertices = {17, 17}});
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(std::vector<BodyDef>{coarse, def}, backend.options);
    const Body plain = world.bodies()[0];
    const Body detailed = world.bodies()[1];
    world.grab(plain, 24, {0.4F, 0.1F, 0.4F});
    world.grab(detailed, 17 * 17 - 1, {0.4F, 0.1F, 0.4F});
    world.step(frame_time, 20);
    const std::vector<float> few = world.positions(plain);
    const std::vector<float> many = world.positions(detailed);
    for (std::size_t i = 0; i < 25; ++i)
      CHECK(distance(row_of(few, i), row_of(many, 4 * (i / 5 * 17 + i % 5))) < 1e-6);
    CHECK(world.report(detailed).substeps == world.report(plain).substeps);
  }
  def.pins = {25};
  CHECK(rejected_key([&] { validate(def); }) == "pins");
}

TEST_CASE("a detail mesh that is broken is refused, and one that is elsewhere is reported") {
  World world({.backend = Backend::cpu});
  for (const Mesh& broken : {Mesh{}, Mesh{{0, 0, 0}, {0, 0, 0}}}) {
    CHECK(rejected_key([&] { world.add(ClothDef{.detail = std::make_shared<Mesh>(broken)}); }) ==
          "detail");
  }
  const Body cloth = world.add(ClothDef{.detail = mesh_of({.sheet_size = {100, 100}})});
  CHECK(has(world.report(cloth).warnings.at(0), "detail mesh reaches 70 m"));
}

}  // namespace
}  // namespace billow::test
