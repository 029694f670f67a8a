// Particles against mesh colliders and cloth.
#include "billow/shapes.hpp"
#include "characters/post.hpp"
#include "pools/rows.hpp"

namespace billow::test {
namespace {

ParticlesDef shower(int count, double width, double low, double high) {
  Random random(7);
  return starting(count, [&](int) {
    return Row{
        {random.between(-width, width), random.between(low, high), random.between(-width, width)}};
  });
}

TEST_CASE("rain from 20 m hits a mesh where it should, also on its edges and corners") {
  const SharedMesh roof =
      terrain(41, [](double x, double /*z*/) { return 0.5 - 0.5 * std::abs(x); });
  Random random(3);
  ParticlesDef rain = starting(5000, [&](int i) {
    // Every other drop is aimed at a vertex.
    const auto place = [&] {
      return i % 2 == 0 ? random.whole(-19, 19) * 0.05 : random.between(-1.2, 1.2);
    };
    return Row{{place(), random.between(20, 20.5), place()}};
  });
  rain.on_hit = OnHit::die;
  rain.max_hits = 5000;
  for (const TestBackend& backend : backends()) {
    World world = world_on(backend, {rain, ColliderDef{.shape = Shape::mesh, .mesh = roof}});
    run_for(world, 2.2, 30);
    CHECK(most(pool_rows(world), [](const Row& row) {
            const double outside = std::max(std::abs(row.p.x), std::abs(row.p.z)) - 1;
            return row.alive()
                       ? -outside
                       : std::max(outside, std::abs(row.p.y - 0.5 + 0.5 * std::abs(row.p.x)));
          }) < 3e-4);
    const std::vector<ParticleHit> hits = all_hits(world);
    CHECK(hits.size() == 5000 - living(world).size());
    CHECK(hits.back().body == world.bodies()[1].id);
  }
}

TEST_CASE("particles slide over seams without catching, and down a valley") {
  for (const TestBackend& backend : backends()) {
    for (const float radius : {0.0F, 0.02F}) {
      INFO(backend.name, ", radius ", radius);
      ParticlesDef pucks = starting(200, [&](int i) {
        return Row{{-0.9 + i * 1e-3, radius, -0.9 + i * 0.005}, {1.5, 0, 0.5}};
      });
      pucks.radius = radius;
      pucks.friction = 0;
      World flat = world_on(
          backend, {pucks, ColliderDef{.shape = Shape::mesh,
                                       .mesh = terrain(65, [](double, double) { return 0; })}});
      run_for(flat, 1);
      CHECK(most(pool_rows(flat),
                 [](const Row& row) { return norm(row.v - Triple{1.5, 0, 0.5}); }) < 0.01);

      ParticlesDef drops =
          starting(50, [&](int i) { return Row{{i * 1e-3, 0.1, -0.9}, {0, 0, 1}}; });
      drops.radius = radius;
      drops.friction = drops.bounce = 0;
      World valley = world_on(
          backend,
          {drops, ColliderDef{.shape = Shape::mesh,
                              .mesh = terrain(33, [](double x, double) { return std::abs(x); })}});
      run_for(valley, 1.5);
      CHECK(most(pool_rows(valley), [&](const Row& row) {
              return norm(row.p - Triple{0, radius * std::numbers::sqrt2, 0.6});
            }) < 0.02);
    }
  }
}

TEST_CASE("a bowl that is shaken keeps its particles") {
  const SharedMesh bowl = terrain(33, [](double x, double z) { return 2 * (x * x + z * z); });
  ParticlesDef grains = shower(1000, 0.2, 0.2, 0.4);
  for (const TestBackend& backend : backends()) {
    World world = world_on(
        backend, {grains, ColliderDef{.shape = Shape::mesh, .mesh = bowl, .spin = {0, 90, 0}}});
    Triple place;
    for (int frame = 1; frame <= 90; ++frame) {
      place = {0.05 * std::sin(frame * 0.3), 0.03 * std::sin(frame * 0.4), 0};
      world.set(world.bodies()[1], "translate", std::vector{place.x, place.y, place.z});
      world.step(frame_time);
    }
    INFO(backend.name);
    CHECK(most(pool_rows(world), [&](const Row& row) {
            const Triple p = row.p - place;
            return 2 * (p.x * p.x + p.z * p.z) - p.y;
          }) < 0);
  }
}

TEST_CASE("a tumbling box keeps its particles, also in its corners") {
  const auto cube = std::make_shared<Mesh>(
      Mesh{{-1, -1, -1, 1, -1, -1, 1, 1, -1, -1, 1, -1, -1, -1, 1, 1, -1, 1, 1, 1, 1, -1, 1, 1},
           {0, 1, 2, 0, 2, 3, 4, 6, 5, 4, 7, 6, 0, 4, 5, 0, 5, 1,
            3, 2, 6, 3, 6, 7, 0, 3, 7, 0, 7, 4, 1, 5, 6, 1, 6, 2}});
  for (const TestBackend& backend : backends()) {
    World world = world_on(
        backend, {shower(500, 0.9, -0.9, 0.9),
                  ColliderDef{.shape = Shape::mesh, .mesh = cube, .spin = {400, 300, 200}}});
    run_for(world, 2);
    CHECK(most(pool_rows(world), [](const Row& row) { return norm(row.p); }) < std::numbers::sqrt3);
  }
}

TEST_CASE("stuck particles ride on a skin as it bends, and a skin bats others away") {
  ColliderDef bowing = post("bow");
  bowing.solid = true;
  ParticlesDef burrs = starting(20, [](int i) {
    return Row{{i % 2 == 0 ? 0.1002 : -0.1002, 1.52 + i * 0.02, 0.03},
               {i % 2 == 0 ? -9.0 : 9.0, 0, 0}};
  });
  burrs.on_hit = OnHit::stick;
  ParticlesDef motes = starting(20, [](int i) { return Row{{-0.3, 1.5 + i * 0.02, 0}}; });
  motes.gravity = {0, 0, 0};
  for (const TestBackend& backend : backends()) {
    World world = world_on(backend, {burrs, motes, bowing});
    const std::vector<Row> before = pool_rows(world);
    run_for(world, 0.75);
    const std::vector<Row> after = pool_rows(world);
    const std::vector<float> velocities = world.velocities(world.bodies()[1]);
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Triple p = before[i].p;
      CHECK(distance(bowed({p.x, p.y, p.z}, 0.9), {after[i].p.x, after[i].p.y, after[i].p.z}) <
            1e-3);
      CHECK(velocities[3 * i] < -0.5);
    }
  }
}

TEST_CASE("rain runs off an awning, which does not feel it") {
  for (const TestBackend& backend : backends()) {
    for (const bool self_collision : {false, true}) {
      // The GPU's contact solver takes long to compile in software, and publishes the same rows.
      if (self_collision && backend.name == "gpu") continue;
      INFO(backend.name, ", self_collision ", self_collision);
      ClothDef awning{.sheet_size = {2, 2},
                      .sheet_vertices = {16, 16},
                      .rotate = {20, 0, 0},
                      .translate = {0, 2, 0},
                      .self_collision = self_collision,
                      .wind = {1, 2, 0}};
      for (int i = 0; i < 16; ++i) awning.pins.insert(awning.pins.end(), {i, 240 + i});
      ParticlesDef rain = shower(2000, 0.6, 2.5, 5);
      rain.friction = 0.01F;
      rain.bounce = 0.1F;
      World world = world_on(backend, {rain, awning});
      World dry = world_on(backend, {awning});
      double sheltered = HUGE_VAL;
      for (int look = 0; look < 35; ++look) {
        run_for(world, 0.1);
        sheltered = std::min(sheltered, -most(pool_rows(world), [](const Row& row) {
                               return row.p.y < 1.4 && row.p.y > 0.5
                                          ? -std::max(std::abs(row.p.x), std::abs(row.p.z))
                                          : -9.0;
                             }));
      }
      run_for(dry, 3.5);
      CHECK(sheltered > 0.85);
      CHECK(most(pool_rows(world), [](const Row& row) { return row.p.y; }) < 1.4);
      CHECK(world.positions(world.bodies()[1]) == dry.positions(dry.bodies()[0]));
    }
  }
}

TEST_CASE("surfaces may come, jump and go between steps") {
  const SharedMesh floor = terrain(3, [](double, double) { return 0; });
  for (const TestBackend& backend : backends()) {
    ParticlesDef still = one_particle({0.1, 1, 0.2});
    still.gravity = {0, 0, 0};
    World world = world_on(backend, {still, ColliderDef{.shape = Shape::mesh, .mesh = floor}});
    const Body mesh = world.bodies()[1];
    const Body cloth = world.add(
        ClothDef{.sheet_vertices = {3, 3}, .pins = {0, 2, 6, 8}, .self_collision = false});
    const auto height = [&] {
      world.step(frame_time, 2);
      return pool_rows(world)[0].p.y;
    };
    world.set(mesh, "solid", false);
    CHECK(height() == 1);
    world.set(cloth, "pin_offset", std::vector{0.0, 2.0, 0.0});
    world.teleport(cloth);
    CHECK(height() == 1);
    world.remove(cloth);
    world.set(mesh, "solid", true);
    world.set(mesh, "translate", std::vector{0.0, 2.0, 0.0});
    world.teleport(mesh);
    CHECK(height() == 1);
    world.set(mesh, "translate", std::vector{0.0, 0.5, 0.0});
    CHECK(height() < 0.5);
  }
}

TEST_CASE("particles born on a closed collider leave it") {
  const SharedMesh figure = builtin_mesh("figure", 0);
  for (const TestBackend& backend : backends()) {
    ParticlesDef pool = weightless(2000);
    pool.on_hit = OnHit::die;
    World world = world_on(backend, {pool, ColliderDef{.shape = Shape::mesh, .mesh = figure},
                                     EmitterDef{.shape = EmitterShape::mesh,
                                                .mesh = figure,
                                                .rate = 0,
                                                .burst = 2000,
                                                .outward = true,
                                                .speed = 0.1F}});
    world.step(frame_time);
    CHECK(living(world).size() > 1980);
  }
}

}  // namespace
}  // namespace billow::test
