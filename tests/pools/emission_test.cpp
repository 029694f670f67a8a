// Where, when and how particles are born.
#include <set>

#include "pools/rows.hpp"

namespace billow::test {
namespace {

// The largest departure of the gaps along x from `spacing`.
double unevenness(std::vector<Row> rows, double spacing) {
  std::ranges::sort(rows, {}, [](const Row& row) { return row.p.x; });
  double worst = 0;
  for (std::size_t i = 1; i < rows.size(); ++i)
    worst = std::max(worst, std::abs(rows[i].p.x - rows[i - 1].p.x - spacing));
  return worst;
}

TEST_CASE("fast particles and fast emitters leave even spacing at any frame rate") {
  const EmitterDef still{.speed = 0};
  const EmitterDef moving{.velocity = {50, 0, 0}, .speed = 0};
  const EmitterDef firing{.direction = {1, 0, 0}, .speed = 50};
  const EmitterDef carrying{.velocity = {-100, 0, 0}, .inherit = 0.5F, .speed = 0};
  for (const TestBackend& backend : backends()) {
    for (const int rate : frame_rates) {
      for (const EmitterDef& emitter : {still, moving, firing, carrying}) {
        INFO(backend.name, ", ", rate, " Hz");
        World world = world_on(backend, {weightless(2000), emitter});
        for (int frame = 1; frame <= rate; ++frame) {
          if (emitter == still)
            world.set(world.bodies()[1], "position", std::vector{50.0 * frame / rate, 0.0, 0.0});
          world.step(1.0 / rate);
        }
        const std::vector<Row> rows = living(world);
        CHECK(rows.size() == 1000);
        CHECK(unevenness(rows, 0.05) < 5e-4);
      }
    }
  }
}

TEST_CASE("a teleport leaves no streak, and a turn sweeps evenly") {
  for (const TestBackend& backend : backends()) {
    World world =
        world_on(backend, {weightless(1000), EmitterDef{.rate = 600, .direction = {1, 0, 0}}});
    const Body emitter = world.bodies()[1];
    world.step(frame_time);
    world.set(emitter, "position", std::vector{0.0, 100.0, 0.0});
    world.teleport(emitter);
    world.step(frame_time);
    world.set(emitter, "rotate", std::vector{0.0, 90.0, 0.0});
    world.step(frame_time);
    const std::vector<Row> rows = living(world);
    REQUIRE(rows.size() == 30);
    for (int i = 0; i < 30; ++i) {
      CHECK(std::abs(rows[i].p.y - (i < 10 ? 0 : 100)) < 1e-4);
      const double angle = i < 20 ? 0 : (i - 19.5) * 9 * degrees;
      CHECK(norm(rows[i].v - Triple{std::cos(angle), 0, -std::sin(angle)}) < 1e-3);
    }
  }
}

TEST_CASE("no burst is lost, and in a full pool the newest replace the oldest") {
  for (const TestBackend& backend : backends()) {
    for (const int capacity : {5000, 3000}) {
      World world = world_on(backend, {weightless(capacity), EmitterDef{.rate = 0, .speed = 0}});
      const auto places = [&] {
        std::multiset<double> all;
        for (const Row& row : living(world)) all.insert(row.p.x);
        return all;
      };
      std::multiset<double> wanted;
      const auto burst_at = [&](int place) {
        world.burst(world.bodies()[1], 50, Float3{static_cast<float>(place), 0, 0});
        for (int i = 0; i < 50; ++i) wanted.insert(place);
        while (std::ssize(wanted) > capacity) wanted.erase(wanted.begin());
      };
      for (int place = 0; place < 100; ++place) burst_at(place);
      world.step(frame_time);
      CHECK(places() == wanted);
      burst_at(100);
      world.step(frame_time);
      CHECK(places() == wanted);
      const ParticleReport report = world.census(world.bodies()[0]);
      CHECK(report.alive == capacity);
      CHECK(report.born == 5050);
      CHECK(report.replaced == 5050 - capacity);
    }
  }
}

TEST_CASE("births leave the starting particles alone") {
  ParticlesDef def = one_particle({7, 0, 0});
  def.gravity = {0, 0, 0};
  def.capacity = 20;
  for (const TestBackend& backend : backends()) {
    World world = world_on(backend, {def, EmitterDef{}});
    run_for(world, 0.1);
    CHECK(pool_rows(world)[0].p.x == 7);
    CHECK(living(world).size() == 20);
  }
}

TEST_CASE("delay, duration, repeated bursts and lifetimes keep time, in a pool that just fits") {
  std::vector<BodyDef> defs{ParticlesDef{.dimensions = 3}, EmitterDef{.rate = 100,
                                                                      .burst = 7,
                                                                      .burst_interval = 0.25F,
                                                                      .delay = 0.5F,
                                                                      .duration = 2.0F,
                                                                      .lifetime = 0.6F}};
  fit_capacities(defs);
  CHECK(element_count(defs[0]) < 100);
  for (const TestBackend& backend : backends()) {
    for (const int rate : frame_rates) {
      World world = world_on(backend, defs);
      const Body pool = world.bodies()[0];
      run_for(world, 0.5, rate);
      CHECK(world.census(pool).born == 0);
      run_for(world, 1, rate);
      CHECK(world.census(pool).born == 100 + 4 * 7);
      CHECK(world.census(pool).alive == 60 + 2 * 7);
      run_for(world, 2, rate);
      const ParticleReport report = world.census(pool);
      CHECK(report.born == 200 + 8 * 7);
      CHECK(report.alive == 0);
      CHECK(report.replaced == 0);
      // Each lies where its life ended.
      CHECK(most(pool_rows(world),
                 [](const Row& row) { return std::abs(row.p.y - (0.6 - g / 2 * 0.36)); }) < 1e-4);
    }
  }
}

std::vector<Row> emitted(const TestBackend& backend, EmitterDef emitter,
                         const ParticlesDef& pool = weightless(20'000)) {
  emitter.rate = 0;
  emitter.burst = 20'000;
  World world = world_on(backend, {pool, emitter});
  world.step(2e-5);
  return living(world);
}

// The share of the rows of which `holds` is true.
template <class Holds>
bool share_is(double wanted, const std::vector<Row>& rows, Holds holds) {
  return std::abs(mean(rows, [&](const Row& row) { return holds(row) ? 1.0 : 0.0; }) - wanted) <
         0.012;
}

TEST_CASE("shapes, cones and ranges are filled evenly") {
  for (const TestBackend& backend : backends()) {
    INFO(backend.name);
    const auto ball = emitted(backend, {.shape = EmitterShape::sphere,
                                        .radius = 2,
                                        .outward = true,
                                        .speed = {1, 3},
                                        .lifetime = {4, 8}});
    CHECK(most(ball, [](const Row& row) { return norm(row.p); }) < 2.001);
    CHECK(share_is(0.125, ball, [](const Row& row) { return norm(row.p) < 1; }));
    CHECK(share_is(0.15625, ball, [](const Row& row) { return row.p.x > 1; }));
    CHECK(share_is(0.15625, ball, [](const Row& row) { return row.p.y < -1; }));
    CHECK(most(ball, [](const Row& row) {
            return 1 - dot(row.p, row.v) / norm(row.p) / norm(row.v);
          }) < 1e-4);
    CHECK(share_is(0.25 * 0.75, ball,
                   [](const Row& row) { return norm(row.v) < 1.5 && row.lifetime > 5; }));

    const auto box = emitted(backend, {.shape = EmitterShape::box,
                                       .position = {5, 0, 0},
                                       .size = {2, 4, 0},
                                       .rotate = {0, 0, 90},
                                       .direction = {0, 3, 4},
                                       .cone = 60});
    CHECK(most(box, [](const Row& row) {
            return std::max(std::abs(row.p.x - 5) - 2, std::abs(row.p.y) - 1);
          }) < 1e-3);
    CHECK(share_is(0.125, box, [](const Row& row) { return row.p.x > 6 && row.p.y > 0; }));
    const Triple axis{-0.6, 0, 0.8};
    CHECK(most(box, [&](const Row& row) { return 0.5 - dot(row.v, axis); }) < 1e-3);
    CHECK(share_is(0.25, box,
                   [&](const Row& row) { return dot(row.v, axis) > 0.75 && row.v.y > 0; }));

    // One triangle faces z, and one of three times the area faces -x.
    const auto mesh = std::make_shared<Mesh>(
        Mesh{{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 3}, {0, 1, 2, 0, 0, 1, 0, 3, 2}});
    const auto skin =
        emitted(backend, {.shape = EmitterShape::mesh, .mesh = mesh, .scale = 2, .outward = true});
    CHECK(share_is(0.25, skin,
                   [](const Row& row) { return row.v.z > 0.999 && std::abs(row.p.z) < 1e-4; }));
    CHECK(share_is(0.75, skin,
                   [](const Row& row) { return row.v.x < -0.999 && std::abs(row.p.x) < 1e-4; }));
    CHECK(share_is(0.25, skin, [](const Row& row) { return row.p.y > 1; }));

    const auto disc = emitted(backend,
                              {.shape = EmitterShape::sphere,
                               .position = {50, 50, 9},
                               .radius = 20,
                               .direction = {1, 0, 0},
                               .cone = 40},
                              {.count = 0, .gravity = {0, 0}, .capacity = 20'000});
    CHECK(share_is(0.25, disc, [](const Row& row) { return norm(row.p - Triple{50, 50}) < 10; }));
    CHECK(share_is(0.25, disc, [](const Row& row) { return row.v.y > std::sin(20 * degrees); }));
    CHECK(most(disc, [](const Row& row) { return std::abs(norm(row.v) - 1); }) < 1e-3);
  }
}

TEST_CASE("a seed gives the same particles on every back end and at every frame rate") {
  const SharedMesh hills = terrain(9, [](double x, double z) { return x * z; });
  for (const EmitterShape shape :
       {EmitterShape::point, EmitterShape::sphere, EmitterShape::box, EmitterShape::mesh}) {
    const auto run = [&](const TestBackend& backend, int rate, std::uint32_t seed) {
      World world = world_on(
          backend, {ParticlesDef{.dimensions = 3, .seed = seed, .capacity = 700, .drag = 1},
                    EmitterDef{.shape = shape,
                               .mesh = hills,
                               .velocity = {1, 0, 0},
                               .burst = 90,
                               .outward = true,
                               .cone = 30,
                               .speed = {1, 4},
                               .lifetime = {0.2F, 1}}});
      run_for(world, 1, rate);
      return table_of(world, world.bodies()[0]);
    };
    const std::vector<float> wanted = run(backends()[0], 60, 5);
    CHECK(largest_difference(run(backends()[0], 60, 6), wanted) > 1);
    for (const TestBackend& backend : backends()) {
      for (const int rate : frame_rates)
        CHECK(largest_difference(run(backend, rate, 5), wanted) < 1e-3);
    }
  }
}

TEST_CASE("emitters and forces find their pool by name, and a reset repeats the run") {
  for (const TestBackend& backend : backends()) {
    ParticlesDef named = weightless(100);
    named.name = "snow";
    World world = world_on(backend, {weightless(100), named, EmitterDef{.rate = 60, .speed = 0},
                                     EmitterDef{.particles = "snow", .rate = 120, .cone = 90},
                                     ForceDef{.particles = "snow", .position = {1, 0, 0}}});
    run_for(world, 0.5);
    CHECK(world.census(world.bodies()[0]).alive == 30);
    CHECK(world.census(world.bodies()[1]).alive == 60);
    CHECK(most(living(world), [](const Row& row) { return norm(row.v); }) == 0);
    const std::vector<float> first = table_of(world, world.bodies()[1]);
    run_for(world, 0.5);
    world.reset();
    for (int frame = 0; frame < 30; ++frame) world.step(frame_time);
    CHECK(table_of(world, world.bodies()[1]) == first);
    // What fed a pool may outlive it.
    world.remove(world.bodies()[1]);
    CHECK_NOTHROW(world.step(frame_time));
  }
}

}  // namespace
}  // namespace billow::test
