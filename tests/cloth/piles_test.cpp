// Long scenes of cloth against cloth, with crossings counted by other code than the solver's.
#include "cloth/contacts.hpp"

namespace billow::test {
namespace {

TEST_CASE("three sheets on a sphere never cross, and keep their order") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    const int side = is_slow(backend) ? 13 : 25;
    std::vector<BodyDef> defs;
    for (const float layer : {0.0F, 1.0F, 2.0F}) {
      defs.emplace_back(ClothDef{.sheet_vertices = {side, side},
                                 .rotate = {0, 30 * layer, 0},
                                 .translate = {0, 0.3F + 0.05F * layer, 0}});
    }
    defs.emplace_back(ColliderDef{.shape = Shape::sphere});
    World world(defs, backend.options);
    CHECK(frames_with_crossings(world, is_slow(backend) ? 60 : 120) == 0);
    double below = 0.25;
    for (const Body sheet : world.bodies().first(3)) {
      const double middle = world.positions(sheet)[3 * (side * side / 2) + 1];
      CHECK(middle > below);
      CHECK(middle < below + 0.02);
      below = middle;
    }
    CHECK(world.contacts().pairs > 0);
    CHECK(world.contacts().warnings.empty());
  }
}

TEST_CASE("a sheet dropped edge first never crosses, and comes to rest") {
  for (const TestBackend& backend : backends()) {
    for (const float thickness : {0.001F, 0.003F, 0.01F}) {
      INFO(backend.name, ", ", thickness, " m thick");
      World world(std::vector<BodyDef>{ClothDef{.sheet_vertices = {25, 25},
                                                .rotate = {85, 0, 0},
                                                .translate = {0, 0.55F, 0},
                                                .thickness = thickness},
                                       ColliderDef{}},
                  backend.options);
      CHECK(frames_with_crossings(world, is_slow(backend) ? 45 : 300) == 0);
      if (!is_slow(backend)) CHECK(top_speed(world) < 1e-3);
    }
  }
}

TEST_CASE("layers rest their thickness apart, and friction holds the upper on a slope") {
  for (const TestBackend& backend : backends()) {
    for (const float friction : {0.1F, 0.6F}) {
      INFO(backend.name, ", friction ", friction);
      // Gravity leans by 0.3 of its pull.
      ClothDef lower{.sheet_vertices = {9, 9},
                     .pin_region = Region{-1, -1, -1, 1, 1, 1},
                     .thickness = 0.01F,
                     .friction = friction,
                     .damping = 0.0F,
                     .air = 0.0F,
                     .gravity = {3, -10, 0}};
      ClothDef upper = lower;
      upper.pin_region.reset();
      upper.sheet_size = {0.3F, 0.3F};
      upper.sheet_vertices = {4, 4};
      upper.translate = {-0.3F, 0.007F, 0.01F};
      upper.thickness = 0.004F;
      World world(std::vector<BodyDef>{upper, lower}, backend.options);
      world.step(frame_time, 30);
      const auto [x, y, z] = centroid(world.positions(world.bodies()[0]));
      CHECK(y == doctest::Approx(0.007).epsilon(0.05).scale(0));
      const double slide = std::max(3 - 10.0 * friction, 0.0) * 0.5 * 0.5 / 2;
      CHECK(std::abs(x + 0.3 - slide) < 0.05 * slide + 0.001);
    }
  }
}

TEST_CASE("layers of one cloth that face the same way stay apart") {
  // Two sheets in one mesh, so that every small group of triangles has some of each.
  constexpr std::size_t count = 81;
  Mesh mesh = *mesh_of(ClothDef{.sheet_vertices = {9, 9}});
  const Mesh lower = mesh;
  for (std::size_t i = 0; i < 3 * count; ++i)
    mesh.positions.push_back(i % 3 == 1 ? 0.02F : 0.9F * lower.positions[i]);
  for (const std::uint32_t vertex : lower.triangles) mesh.triangles.push_back(vertex + count);
  mesh.uvs.clear();
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(backend.options);
    const Body cloth = world.add(ClothDef{.mesh = std::make_shared<Mesh>(mesh),
                                          .pin_region = Region{-1, -1, -1, 1, 0.01F, 1},
                                          .thickness = 0.01F});
    CHECK(frames_with_crossings(world, 20) == 0);
    const std::vector<float> positions = world.positions(cloth);
    for (std::size_t i = count; i < 2 * count; ++i) CHECK(positions[3 * i + 1] > 0.008);
  }
}

TEST_CASE("a sheet that is crumpled in free flight keeps its momentum") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    constexpr int side = 14;
    World world(backend.options);
    const Body sheet = world.add(ClothDef{.sheet_vertices = {side, side},
                                          .bend = 1e-6F,
                                          .thickness = 0.02F,
                                          .air = 0.0F,
                                          .gravity = {}});
    std::vector<float> state = state_of(world, sheet);
    Random random(1);
    for (std::size_t i = 0; i < state.size(); i += 6) {
      state[i + 3] = 2 - 5 * state[i];
      state[i + 4] = random.between(-1, 1);
      state[i + 5] = -5 * state[i + 2];
    }
    world.write(sheet, 0, state);
    // The border's vertices weigh half, and the corners a quarter.
    const auto mean_velocity = [&] {
      const std::vector<float> v = world.velocities(sheet);
      std::vector<double> mean(3);
      const auto weight = [](std::size_t k) {
        return (k % (side - 1) == 0 ? 0.5 : 1) / (side - 1);
      };
      for (std::size_t i = 0; i < v.size(); ++i)
        mean[i % 3] += v[i] * weight(i / 3 % side) * weight(i / 3 / side);
      return mean;
    };
    const std::vector<double> before = mean_velocity();
    world.set(sheet, "damping", 0.0);
    std::size_t most_pairs = 0;
    for (int frame = 0; frame < 40; ++frame) {
      CHECK(frames_with_crossings(world, 1) == 0);
      most_pairs = std::max(most_pairs, world.contacts().pairs);
    }
    CHECK(most_pairs > 100);
    CHECK(largest_difference(mean_velocity(), before) < 0.005);
    CHECK(world.contacts().overflows == 0);
  }
}

TEST_CASE("a sheet that has folded over a sphere goes on falling") {
  for (const TestBackend& backend : backends()) {
    if (is_slow(backend)) continue;
    INFO(backend.name);
    World world(std::vector<BodyDef>{ClothDef{.sheet_size = {1.6F, 1.6F},
                                              .translate = {0.5F, 0.4F, 0.1F},
                                              .fabric = FabricPreset::denim},
                                     ColliderDef{.shape = Shape::sphere}},
                backend.options);
    const auto height = [&] { return centroid(world.positions(world.bodies()[0]))[1]; };
    world.step(frame_time, 180);
    const double before = height();
    world.step(frame_time, 60);
    // Even spread flat, denim sinks through the air at 2.3 m/s.
    CHECK(before - height() > 2.3);
  }
}

TEST_CASE("a twisted towel gives the same bits every time, and does not cross") {
  ClothDef towel{.sheet_size = {0.44F, 1},
                 .sheet_vertices = {9, 19},
                 .rotate = {0, 90, 0},
                 .pins = rows_of({9, 19}, 0, 1),
                 .worn_by = "bars",
                 .stretch = 300.0F,
                 .thickness = 0.008F,
                 .damping = 2.0F};
  std::ranges::copy(rows_of({9, 19}, 18, 1), std::back_inserter(towel.pins));
  const std::vector<BodyDef> defs{towel, ColliderDef{.shape = Shape::mesh,
                                                     .mesh = builtin_mesh("wringer", 0),
                                                     .name = "bars",
                                                     .clip = "Twist",
                                                     .clip_speed = 6}};
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    std::vector<float> first;
    for (int run = 0; run < (is_slow(backend) ? 2 : 10); ++run) {
      World world(defs, backend.options);
      CHECK(frames_with_crossings(world, 40) == 0);
      CHECK(world.contacts().pairs > 100);
      if (run == 0) first = state_of(world, world.bodies()[0]);
      CHECK(state_of(world, world.bodies()[0]) == first);
      // A reset forgets every contact.
      if (run > 0) continue;
      world.reset();
      world.step(frame_time, 40);
      CHECK(state_of(world, world.bodies()[0]) == first);
    }
  }
}

TEST_CASE("two boxes pinch a hem and lift it, and it drops when they open") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(backend.options);
    const Body cloth = world.add(ClothDef{.sheet_size = {0.4F, 0.4F},
                                          .sheet_vertices = {9, 9},
                                          .rotate = {90, 0, 0},
                                          .friction = 1.0F});
    std::vector<Body> jaws;
    for (const float side : {-1.0F, 1.0F}) {
      jaws.push_back(world.add(ColliderDef{.shape = Shape::box,
                                           .center = {0, 0.2F, side * 0.0505F},
                                           .size = {0.2F, 0.12F, 0.1F},
                                           .velocity = {0, 0.3F, 0},
                                           .friction = 1}));
    }
    const auto hem = [&] { return world.positions(cloth)[3 * 4 + 1]; };
    world.step(frame_time, 60);
    for (const Body jaw : jaws) world.set(jaw, "velocity", std::vector{0.0, 0.0, 0.0});
    world.step(frame_time, is_slow(backend) ? 30 : 240);
    CHECK(std::abs(hem() - 0.5) < 0.002);
    world.set(jaws[0], "translate", std::vector{0.0, 0.0, -0.01});
    world.set(jaws[1], "translate", std::vector{0.0, 0.0, 0.01});
    world.step(frame_time, 20);
    CHECK(hem() < 0.2);
  }
}

TEST_CASE("a walking figure does not poke through its clothes") {
  const SharedMesh skirt = builtin_mesh("skirt", 1);
  const std::vector<BodyDef> defs{
      ClothDef{.mesh = skirt, .pin_region = Region{-1, 1.059F, -1, 1, 2, 1}, .worn_by = "figure"},
      ColliderDef{.shape = Shape::mesh,
                  .mesh = builtin_mesh("figure", 1),
                  .name = "figure",
                  .clip = "Walk"}};
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    World world(defs, backend.options);
    world.settle(0.5);
    for (int sample = 0; sample < (is_slow(backend) ? 4 : 24); ++sample) {
      CHECK(frames_with_crossings(world, 5) == 0);
      CHECK(count_crossings(cloths_of(world), meshes_of(world)) == 0);
    }
  }
}

}  // namespace
}  // namespace billow::test
