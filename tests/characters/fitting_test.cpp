// What is worked out once between a cloth and its wearer.
#include "world/fitting.hpp"

#include <doctest/doctest.h>

#include "characters/post.hpp"
#include "cpu/engine.hpp"
#include "prepare/nearest.hpp"

namespace billow::test {
namespace {

using prepare::Point;

TEST_CASE("the nearest point is as near as any sample of a triangle soup") {
  Random random(5);
  const auto anywhere = [&](double reach) {
    return Point{random.between(-reach, reach), random.between(-reach, reach),
                 random.between(-reach, reach)};
  };
  std::vector<Point> points;
  std::vector<std::uint32_t> corners;
  for (std::uint32_t first = 0; first < 3 * 101; first += 3) {
    const Point middle = anywhere(1);
    for (int i = 0; i < 3; ++i) points.push_back(prepare::operator+(middle, anywhere(0.2)));
    // Some have no area.
    corners.insert(corners.end(), {first, first + 1, first + (first % 7 == 0 ? 1 : 2)});
  }
  const auto at = [&](std::size_t triangle, const Double3& shares) {
    Double3 sum{};
    for (std::size_t i = 0; i < 3; ++i) {
      const Point corner = points[corners[3 * triangle + i]];
      sum = {sum[0] + shares[i] * corner.x, sum[1] + shares[i] * corner.y,
             sum[2] + shares[i] * corner.z};
    }
    return sum;
  };
  const prepare::NearestFinder nearest(points, corners);
  for (int query = 0; query < 100; ++query) {
    const Point p = anywhere(1.2);
    double sampled = HUGE_VAL;
    for (std::size_t triangle = 0; triangle < corners.size() / 3; ++triangle) {
      for (int i = 0; i <= 8; ++i) {
        for (int j = 0; i + j <= 8; ++j) {
          const Double3 shares{i / 8.0, j / 8.0, (8 - i - j) / 8.0};
          sampled = std::min(sampled, distance(at(triangle, shares), {p.x, p.y, p.z}));
        }
      }
    }
    const prepare::NearestFinder::Hit hit = nearest(p);
    CHECK(std::ranges::min(hit.shares) >= 0);
    CHECK(hit.shares[0] + hit.shares[1] + hit.shares[2] == doctest::Approx(1));
    CHECK(distance(at(hit.triangle, hit.shares), {p.x, p.y, p.z}) <= sampled + 1e-12);
  }
}

TEST_CASE("a guide faces away from the wearer, and like cloths share it") {
  ClothDef def = cape();
  def.max_distance = 0.25F;
  const prepare::Cloth cloth =
      prepare::prepare_cloth(*mesh_of(def), 1, {0, 1, 0}, {}, *cpu::make_thread_pool(1));
  const ColliderDef wearer = post("");
  world::Fittings fittings;
  const auto fit = [&](double z) {
    return fittings.fit(def, cloth, &wearer,
                        world::Affine::of(world::Rotation::from_degrees(def.rotate), {0, 1.2, z}));
  };
  for (const double side : {-1, 1}) {
    const auto fitting = fit(0.15 * side);
    CHECK(fitting->gap == doctest::Approx(0.05));
    for (const prepare::GuidePoint& point : *fitting->guide) {
      CHECK(point.normal.z == doctest::Approx(side));
      CHECK(point.distance == 0.25F);
    }
    CHECK(fit(0.15 * side + 1e-6) == fitting);
    CHECK(fit(0.16 * side) != fitting);
  }
}

}  // namespace
}  // namespace billow::test
