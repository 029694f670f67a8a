// Cloth on a wearer: pins on bones, starts, jumps and sudden stops.
#include <doctest/doctest.h>

#include "billow/shapes.hpp"
#include "characters/post.hpp"
#include "support/backends.hpp"
#include "support/crossings.hpp"
#include "support/sheets.hpp"

namespace billow::test {
namespace {

// How far the first `count` vertices are from `expected(start)`.
template <class Expected>
double miss(World& world, Body cloth, std::size_t count, Expected expected) {
  const std::vector<float> start = start_positions(std::get<ClothDef>(world.definition(cloth)));
  const std::vector<float> now = world.positions(cloth);
  double most = 0;
  for (std::size_t i = 0; i < count; ++i)
    most = std::max(most, distance(row_of(now, i), expected(row_of(start, i))));
  return most;
}

// Of any edge, the diagonals too.
double largest_stretch(World& world, Body cloth) {
  const auto& def = std::get<ClothDef>(world.definition(cloth));
  const SharedMesh mesh = mesh_of(def);
  const std::vector<float> now = world.positions(cloth);
  double most = 0;
  for (std::size_t corner = 0; corner < mesh->triangles.size(); ++corner) {
    const std::size_t a = mesh->triangles[corner];
    const std::size_t b = mesh->triangles[corner % 3 == 2 ? corner - 2 : corner + 1];
    const double rest = distance(row_of(mesh->positions, a), row_of(mesh->positions, b));
    most = std::max(most, distance(row_of(now, a), row_of(now, b)) / rest - 1);
  }
  return most;
}

TEST_CASE("A1: pins are on the same frame's bone") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(std::vector<BodyDef>{cape(), post("stride")}, backend.options);
    for (int frame = 1; frame <= 100; ++frame) {
      world.step(frame_time);
      const double time = (1 + (frame - 1) % 60) * frame_time;
      CHECK(miss(world, world.bodies()[0], cape_pins, [&](const Double3& start) {
              Double3 p = bowed(start, sway_at(time));
              p[2] += stride_length * time;
              return p;
            }) < 1e-5);
    }
  }
}

TEST_CASE("the skin comes from the joint, the cloth's own weights or the nearest surface") {
  ClothDef nearest = cape();
  nearest.pins = {};
  nearest.max_distance = 0;
  ClothDef on_hips = nearest;
  on_hips.joint = "hips";
  // Its own rig has the chest in another place.
  ClothDef own = nearest;
  Mesh skinned = *mesh_of(own);
  const std::size_t count = skinned.positions.size() / 3;
  skinned.rig = std::make_shared<Rig>(Rig{{{.name = "chest"}, {.name = "unused"}}, {}});
  skinned.joints.assign(4 * count, 0);
  skinned.weights.assign(4 * count, 1);
  own.mesh = std::make_shared<Mesh>(skinned);
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(std::vector<BodyDef>{post("bow"), nearest, on_hips, own}, backend.options);
    world.step(frame_time, 15);
    const auto blended = [](Double3 p) {
      const Double3 turned = bowed(p, 0.3);
      const double chest = std::clamp(2 * p[1] - 1.5, 0.0, 1.0);
      for (int k = 0; k < 3; ++k) p[k] += chest * (turned[k] - p[k]);
      return p;
    };
    CHECK(miss(world, world.bodies()[1], count, blended) < 1e-5);
    CHECK(miss(world, world.bodies()[2], count, [](Double3 p) { return p; }) < 1e-5);
    CHECK(miss(world, world.bodies()[3], count, [](Double3 p) { return bowed(p, 0.3); }) < 1e-5);
  }
}

TEST_CASE("a worn cloth starts skinned, settles with the clocks stopped, and resets") {
  const auto on_chest = [](Double3 p) { return bowed(p, 1.2); };
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    ClothDef def = cape();
    def.joint = "chest";
    def.pin_velocity = {1, 0, 0};
    ColliderDef wearer = post("bowed");
    wearer.velocity = {0, 0, 1};
    World world(std::vector<BodyDef>{def, wearer, ParticlesDef{.count = 4}}, backend.options);
    const Body cloth = world.bodies()[0];
    const std::size_t count = element_count(def);
    const std::vector<float> particles = world.positions(world.bodies()[2]);
    CHECK(miss(world, cloth, count, on_chest) < 1e-5);
    world.settle(4);
    CHECK(miss(world, cloth, cape_pins, on_chest) < 1e-5);
    CHECK(miss(world, cloth, count, on_chest) > 0.5);
    CHECK(fastest(world, cloth) < 0.15);
    CHECK(world.positions(world.bodies()[2]) == particles);
    world.step(frame_time, 5);
    world.reset(world.bodies()[1]);
    CHECK(miss(world, cloth, count, on_chest) < 1e-5);
    CHECK(rejected_key([&] { world.settle(-1); }) == "seconds");
  }
}

TEST_CASE("settling starts from the dressing pose, also under the host's matrices") {
  const ColliderDef wearer = post("");
  World world(std::vector<BodyDef>{cape(), wearer}, {.backend = Backend::cpu});
  const Body cloth = world.bodies()[0];
  world.set(cloth, "joint", std::string("chest"));
  world.set(cloth, "gravity", std::vector<double>{0, 0, 0});
  world.pose(world.bodies()[1], skin_matrices(*wearer.mesh->rig, &wearer.mesh->rig->clips[3]));
  const auto on_chest = [](Double3 p) { return bowed(p, 1.2); };
  CHECK(miss(world, cloth, element_count(cape()), on_chest) < 1e-5);
  world.settle(frame_time);
  CHECK(miss(world, cloth, cape_pins, on_chest) < 1e-5);
  // In one frame the hem cannot have come all the way from the bind pose.
  CHECK(miss(world, cloth, element_count(cape()), on_chest) > 0.1);
}

TEST_CASE("A2: a teleport changes neither shape nor velocity") {
  for (const TestBackend& backend : backends()) {
    for (const bool worn : {true, false}) {
      INFO(backend.name, worn ? ", worn" : ", by its pins");
      ClothDef def = cape();
      def.wind = {0, 3, 0};
      def.gusts = 0;
      if (!worn) def.worn_by = "";
      const std::vector<BodyDef> defs{def, post("sway")};
      World world(defs, backend.options);
      World twin(defs, backend.options);
      const Body cloth = world.bodies()[0];
      const Body moved = world.bodies()[worn ? 1 : 0];
      for (World* each : {&world, &twin}) each->step(frame_time, 20);
      world.set(moved, worn ? "translate" : "pin_offset", std::vector<double>{100, 0, 0});
      world.set(moved, worn ? "rotate" : "pin_rotation", std::vector<double>{0, 90, 0});
      world.teleport(moved);
      const float axis = worn ? 0 : def.translate[2];
      for (const double tolerance : {2e-5, 2e-3}) {
        std::vector<float> expected = state_of(twin, twin.bodies()[0]);
        for (float* row = expected.data(); row != expected.data() + expected.size(); row += 6) {
          std::tie(row[0], row[2]) = std::pair(100 + (row[2] - axis), axis - row[0]);
          std::tie(row[3], row[5]) = std::pair(+row[5], -row[3]);
        }
        CHECK(largest_difference(state_of(world, cloth), expected) < tolerance);
        for (World* each : {&world, &twin}) each->step(frame_time, 2);
      }
    }
  }
}

TEST_CASE("a clip that wraps with root motion is as if the wearer had walked on") {
  ColliderDef walking = post("sway");
  walking.velocity = {0, 0, stride_length};
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    // Damped, so that buckling does not take the two apart.
    ClothDef def = cape();
    def.damping = 20;
    def.translate[0] = 0.5F;
    World world(std::vector<BodyDef>{def, post("stride")}, backend.options);
    World twin(std::vector<BodyDef>{def, walking}, backend.options);
    for (World* each : {&world, &twin}) each->step(frame_time, 65);
    std::vector<float> expected = twin.positions(twin.bodies()[0]);
    for (std::size_t i = 2; i < expected.size(); i += 3) expected[i] -= stride_length;
    CHECK(largest_difference(world.positions(world.bodies()[0]), expected) < 0.02);
  }
}

TEST_CASE("A2: pins that fall at 20 m/s and stop dead stretch no edge by 5%") {
  for (const TestBackend& backend : backends()) {
    for (const Indices& pins : {rows_of({16, 16}, 0, 1), Indices{0, 15}}) {
      INFO(backend.name, ", pins: ", pins.size());
      World world(backend.options);
      const Body cloth = world.add(ClothDef{.sheet_vertices = {16, 16},
                                            .rotate = {90, 0, 0},
                                            .pins = pins,
                                            .pin_velocity = {0, -20, 0}});
      double most = 0;
      for (int frame = 0; frame < 90; ++frame) {
        if (frame == 30) world.set(cloth, "pin_velocity", std::vector<double>{0, 0, 0});
        world.step(frame_time);
        most = std::max(most, largest_stretch(world, cloth));
      }
      CHECK(most < 0.05);
    }
  }
}

TEST_CASE("a walking start leaves the hem its inertia") {
  ClothDef def = cape();
  def.worn_by = "";
  def.pin_velocity = {0, 0, 2};
  def.damping = 0;
  World world({.backend = Backend::cpu});
  const Body cloth = world.add(def);
  world.step(frame_time, 2);
  CHECK(std::abs(world.velocities(cloth).back()) < 0.01);
}

TEST_CASE("a limit that is tightened draws the cloth in calmly") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    ClothDef def = cape();
    def.gravity = {0, -9.81F, -2};
    def.damping = 5.0F;
    World world(std::vector<BodyDef>{def, post("")}, backend.options);
    const Body cloth = world.bodies()[0];
    const auto farthest = [&] { return miss(world, cloth, 13 * cape_pins, std::identity()); };
    world.step(frame_time, 45);
    REQUIRE(farthest() > 0.15);
    world.set(cloth, "max_distance", 0.02);
    for (int frame = 0; frame < 45; ++frame) {
      world.step(frame_time);
      CHECK(fastest(world, cloth) < 1);
    }
    CHECK(farthest() < 0.02 + 1e-5);
  }
}

TEST_CASE("any collider wears, and may come late, go and return") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(backend.options);
    const Body cloth = world.add(cape());
    world.add(ColliderDef{.name = "floor"});
    CHECK(has(message_of([&] { world.step(frame_time); }), "names: \"floor\""));
    const ColliderDef ball{.shape = Shape::sphere,
                           .center = {0, 1, 0},
                           .radius = 0.1F,
                           .name = "post",
                           .spin = {0, 0, 60}};
    const Body wearer = world.add(ball);
    world.step(frame_time, 30);
    const auto turned = [](Double3 p) { return bowed(p, pi / 6); };
    CHECK(miss(world, cloth, cape_pins, turned) < 1e-5);
    world.remove(wearer);
    world.step(frame_time, 5);
    CHECK(miss(world, cloth, cape_pins, turned) < 1e-5);
    world.update(world.add(ball), post("bowed"));
    world.step(frame_time);
    CHECK(miss(world, cloth, cape_pins, [](Double3 p) { return bowed(p, 1.2); }) < 1e-5);

    ClothDef wrong = cape();
    wrong.joint = "neck";
    CHECK(has(message_of([&] { world.add(wrong); }), R"("hips", "chest")"));
    CHECK(world.bodies().size() == 3);
    world.add(ball);
    CHECK(rejected_key([&] { world.step(frame_time); }) == "worn_by");
  }
}

TEST_CASE("M6: a body in centimetres, or a shirt away from it, is named with the likely cause") {
  const auto warnings = [](const ClothDef& cloth, const ColliderDef& body) {
    World world(std::vector<BodyDef>{cloth, body}, {.backend = Backend::cpu});
    std::string all;
    for (const std::string& warning : world.report(world.bodies()[0]).warnings) all += warning;
    return all;
  };
  CHECK(warnings(cape(), post("bowed")).empty());
  ColliderDef giant = post("");
  Mesh mesh = *giant.mesh;
  for (float& coordinate : mesh.positions) coordinate *= 85;
  giant.mesh = std::make_shared<Mesh>(Mesh{mesh.positions, mesh.triangles});
  ClothDef loose = cape();
  loose.worn_by = "";
  for (const ClothDef& cloth : {cape(), loose})
    CHECK(has(warnings(cloth, giant), "\"post\" is 172 m across; if it was modelled in centim"));
  CHECK(has(warnings(cape(), giant), "scale = 0.01"));
  const ColliderDef ground{.shape = Shape::mesh, .mesh = mesh_of({.sheet_size = {200, 200}})};
  CHECK(warnings(loose, ground).empty());

  ClothDef away = cape();
  away.translate[0] = 3.4F;
  CHECK(has(warnings(away, post("")), "starts 3 m from the collider \"post\""));
  away.translate = {0, 120, 0};
  CHECK(has(warnings(away, post("")), "scale = 0.01"));
}

TEST_CASE("keys that cannot act are refused") {
  CHECK(rejected_key([] { validate(ClothDef{.joint = "hips"}); }) == "joint");
  const auto painted = [](std::optional<float> distance, std::vector<float> weights) {
    return rejected_key([&] {
      validate(ClothDef{
          .sheet_vertices = {2, 2}, .max_distance = distance, .distance_weights = weights});
    });
  };
  CHECK(painted(std::nullopt, {0, 1, 1, 1}) == "distance_weights");
  CHECK(painted(1, {0, 1, 1}) == "distance_weights");
  CHECK(painted(1, {0, 1, 1, -1}) == "distance_weights");
  CHECK(painted(1, {0, 1, 1, 2}) == "(not rejected)");
}

TEST_CASE("a skirt that is put on in mid-stride starts whole, and nothing else feels it") {
  const ColliderDef figure{.shape = Shape::mesh,
                           .mesh = builtin_mesh("figure", 1),
                           .name = "figure",
                           .clip = "Walk",
                           .scale = 2,
                           .rotate = {0, 50, 0},
                           .translate = {3, 0, 0}};
  const ClothDef skirt{.mesh = builtin_mesh("skirt", 1),
                       .scale = 2,
                       .rotate = figure.rotate,
                       .translate = figure.translate,
                       .pin_region = Region{-9, 2.118F, -9, 9, 9, 9},
                       .worn_by = "figure"};
  const std::vector<BodyDef> others{ClothDef{.sheet_vertices = {3, 3}, .space = 1}, figure};
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(others, backend.options);
    World without(others, backend.options);
    world.step(frame_time, 2);
    const Body cloth = world.add(skirt);
    const auto top_speed = [&] {
      return std::ranges::max(world.velocities(cloth), {}, [](float v) { return std::abs(v); });
    };
    REQUIRE(largest_stretch(world, cloth) > 4);  // its scale alone would give 1
    world.step(frame_time);
    CHECK(std::abs(top_speed()) < 3);
    CHECK(count_crossings(cloths_of(world)) == 0);
    without.step(frame_time, 3);
    CHECK(largest_difference(world.positions(world.bodies()[0]),
                             without.positions(without.bodies()[0])) < 1e-6);
  }
}

}  // namespace
}  // namespace billow::test
