// Free flight, drag and forces against their closed forms.
#include "pools/rows.hpp"

namespace billow::test {
namespace {

TEST_CASE("flight with and without drag matches its closed form at any frame rate") {
  const Triple from{1, 2, 3};
  const Triple thrown{4, 9, -2};
  const Triple wind{3, 0, 1};
  for (const TestBackend& backend : backends()) {
    for (const float drag : {0.0F, 1e-4F, 1.5F, 9.0F, 40.0F, 5000.0F}) {
      for (const int rate : frame_rates) {
        INFO(backend.name, ", drag ", drag, ", ", rate, " Hz");
        ParticlesDef def = one_particle(from, thrown);
        def.drag = drag;
        def.wind = {3, 0, 1};
        def.gusts = 0;
        World world = world_on(backend, {def});
        constexpr double t = 1.5;
        run_for(world, t, rate);
        Row wanted{from + thrown * t + Triple{0, -g / 2 * t * t, 0}, thrown + Triple{0, -g * t, 0}};
        if (drag > 0) {
          const Triple terminal = wind + Triple{0, -g / drag, 0};
          const double lost = -std::expm1(-drag * t);
          wanted = {from + terminal * t + (thrown - terminal) * (lost / drag),
                    thrown + (terminal - thrown) * lost};
        }
        const Row row = pool_rows(world)[0];
        CHECK(norm(row.p - wanted.p) < 1e-4);
        CHECK(norm(row.v - wanted.v) < 1e-4);
        CHECK(row.age == doctest::Approx(t));
      }
    }
  }
}

TEST_CASE("a circular orbit keeps its radius and its period at any frame rate") {
  const double pull = 5 * std::sqrt(8.0) * 0.25 * 2 / std::pow(4 + 0.25, 1.5);
  const double speed = std::sqrt(2 * pull);
  for (const TestBackend& backend : backends()) {
    for (const int rate : frame_rates) {
      ParticlesDef def = one_particle({3, 1, 0}, {0, 0, speed});
      def.gravity = {0, 0, 0};
      // Ten halves of a repulsor and an attractor also take the loop for long lists.
      std::vector<BodyDef> defs{def};
      for (int i = 0; i < 10; ++i)
        defs.emplace_back(
            ForceDef{.strength = i % 2 == 0 ? 2.0F : -1.0F, .position = {1, 1, 0}, .radius = 0.5F});
      World world = world_on(backend, defs);
      run_for(world, 5, rate);
      const double angle = speed / 2 * 5;
      INFO(backend.name, ", ", rate, " Hz");
      CHECK(norm(pool_rows(world)[0].p - Triple{1 + 2 * std::cos(angle), 1, 2 * std::sin(angle)}) <
            1e-3);
    }
  }
}

// The acceleration of particles at rest at `points`.
std::vector<Triple> field_at(const TestBackend& backend, const ForceDef& force,
                             const std::vector<Triple>& points, int dimensions = 3) {
  ParticlesDef def =
      starting(static_cast<int>(points.size()), [&](int i) { return Row{points[i]}; });
  def.gravity = {0, 0, 0};
  if (dimensions == 2) {
    std::vector<float> rows;
    for (const Triple& p : points) rows.insert(rows.end(), {float(p.x), float(p.y), 0, 0});
    def = {.gravity = {0, 0}, .start = rows, .capacity = static_cast<int>(points.size())};
  }
  World world = world_on(backend, {def, force});
  world.step(1e-3);
  std::vector<Triple> field;
  for (const Row& row : pool_rows(world)) field.push_back(row.v * 1e3);
  return field;
}

TEST_CASE("a vortex has its strength, pull and lift at its radius, and falls off as 1 / r") {
  const ForceDef vortex{.type = ForceType::vortex,
                        .strength = 3,
                        .radius = 2,
                        .axis = {0, 5, 0},
                        .pull = 1,
                        .lift = 4};
  for (const TestBackend& backend : backends()) {
    const std::vector<Triple> field =
        field_at(backend, vortex, {{2, 7, 0}, {0, 0, 0}, {0, 0, 200}});
    CHECK(norm(field[0] - Triple{-1, 4, -3}) < 1e-4);
    CHECK(norm(field[1] - Triple{0, 8, 0}) < 1e-4);
    CHECK(norm(field[2] - Triple{0.06, 0.0008, -0.02}) < 1e-4);
  }
}

TEST_CASE("turbulence has its strength, and no divergence") {
  constexpr double h = 0.004;
  for (const TestBackend& backend : backends()) {
    for (const int dimensions : {2, 3}) {
      Random random(3);
      std::vector<Triple> points;
      for (int i = 0; i < 2000; ++i) {
        const Triple p{random.between(1, 30), random.between(1, 30), random.between(1, 30)};
        for (const Triple& step : {Triple{h, 0, 0}, Triple{0, h, 0}, Triple{0, 0, h}})
          points.insert(points.end(), {p - step, p + step});
      }
      const std::vector<Triple> field =
          field_at(backend, {.type = ForceType::turbulence, .strength = 2}, points, dimensions);
      CHECK(std::sqrt(mean(field, [](Triple a) { return dot(a, a); })) ==
            doctest::Approx(2).epsilon(0.05));
      double divergence = 0;
      double slope = 0;
      for (std::size_t i = 0; i < field.size(); i += 6) {
        const double along_x = field[i + 1].x - field[i].x;
        divergence +=
            std::abs(along_x + field[i + 3].y - field[i + 2].y + field[i + 5].z - field[i + 4].z);
        slope += std::abs(along_x);
      }
      CHECK(divergence < 0.01 * slope);
    }
  }
}

TEST_CASE("gusts vary the wind by their share, and the box and the speed limit hold in 3D") {
  for (const TestBackend& backend : backends()) {
    World windy = world_on(backend, {ParticlesDef{.dimensions = 3,
                                                  .count = 2000,
                                                  .box = {50, 50, 50},
                                                  .gravity = {0, 0, 0},
                                                  .drag = 1e4,
                                                  .wind = {4, 0, 0},
                                                  .gusts = 0.5F}});
    windy.step(1e-3, 3);
    const std::vector<Row> blown = living(windy);
    CHECK(mean(blown, [](const Row& row) { return row.v.x; }) == doctest::Approx(4).epsilon(0.03));
    CHECK(most(blown, [](const Row& row) { return row.v.z; }) == doctest::Approx(2).epsilon(0.01));

    World boxed = world_on(
        backend, {ParticlesDef{.dimensions = 3, .count = 500, .box = {1, 2, 3}, .max_speed = 3}});
    run_for(boxed, 2);
    const std::vector<Row> rows = living(boxed);
    CHECK(rows.size() == 500);
    CHECK(most(rows, [](const Row& row) { return norm(row.v); }) < 3.0001);
    CHECK(most(rows, [](const Row& row) {
            return std::max({std::abs(row.p.x - 0.5) - 0.5, std::abs(row.p.y - 1) - 1,
                             std::abs(row.p.z - 1.5) - 1.5});
          }) <= 0);
  }
}

TEST_CASE("a 2D pool feels the pointer as the plain field does") {
  ParticlesDef plain{.count = 200,
                     .pointer = Float2{900, 500},
                     .repulsion_radius = 2000,
                     .repulsion_strength = 1e5F};
  ParticlesDef pool = plain;
  pool.capacity = 200;
  for (const TestBackend& backend : backends()) {
    World world = world_on(backend, {pool, plain});
    CHECK(state_of(world, world.bodies()[0]) == state_of(world, world.bodies()[1]));
    world.step(1e-3, 5);
    CHECK(largest_difference(state_of(world, world.bodies()[0]),
                             state_of(world, world.bodies()[1])) < 0.01);
  }
}

}  // namespace
}  // namespace billow::test
