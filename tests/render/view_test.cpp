// The camera and the frame clock.
#include "billow/view.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "billow/look.hpp"

using namespace billow;
using doctest::Approx;

namespace {

constexpr Float2 screen{800, 600};

Float2 pixel_of(const OrbitCamera& camera, Float3 point) {
  return camera.project(point, screen).value_or(Float2{NAN, NAN});
}

}  // namespace

TEST_CASE("the matrix, rays, projection, dragging and panning agree") {
  std::mt19937 random(3);
  std::uniform_real_distribution<float> any(-1, 1);
  for (int trial = 0; trial < 100; ++trial) {
    OrbitCamera camera{{any(random), any(random), any(random)}, 9, 3 * any(random), any(random)};
    camera.shift = any(random) / 4;
    const Float3 point{any(random), any(random), any(random)};
    const Float2 pixel = pixel_of(camera, point);

    const Matrix4 m = camera.view_projection(screen);
    const auto row = [&](int r) {
      return m[r] * point[0] + m[4 + r] * point[1] + m[8 + r] * point[2] + m[12 + r];
    };
    CHECK((1 + row(0) / row(3)) * 400 == Approx(pixel[0]).epsilon(1e-3));
    CHECK((1 - row(1) / row(3)) * 300 == Approx(pixel[1]).epsilon(1e-3));

    const Ray ray = camera.ray(pixel, screen);
    const float length =
        std::hypot(point[0] - ray.origin[0], point[1] - ray.origin[1], point[2] - ray.origin[2]);
    const Float3 dragged = camera.drag(point, {100, 500}, screen);
    float deeper = 0;
    for (int axis = 0; axis < 3; ++axis) {
      CHECK(ray.origin[axis] + length * ray.direction[axis] == Approx(point[axis]).epsilon(1e-3));
      deeper += (dragged[axis] - point[axis]) * camera.forward()[axis];
    }
    CHECK(std::abs(deeper) < 1e-4);
    CHECK(pixel_of(camera, dragged)[0] == Approx(100).epsilon(1e-3));

    const Float3 target = camera.target;
    camera.pan({30, -20}, screen);
    CHECK(pixel_of(camera, target)[0] == Approx(430 + 800 * camera.shift).epsilon(1e-3));
    CHECK(pixel_of(camera, target)[1] == Approx(280).epsilon(1e-3));
  }
}

TEST_CASE("framing fills the picture with the bounds, at any scale") {
  for (const float scale : {1e-3F, 1.0F, 1e4F}) {
    const Bounds bounds{{-3 * scale, scale, 0}, {9 * scale, 2 * scale, scale}};
    OrbitCamera camera;
    camera.frame(bounds, screen);
    float farthest = 0;
    for (int corner = 0; corner < 8; ++corner) {
      Float3 point{};
      for (int a = 0; a < 3; ++a)
        point[a] = (corner >> a & 1) != 0 ? bounds.low[a] : bounds.high[a];
      const Float2 pixel = pixel_of(camera, point);
      farthest = std::max({farthest, std::abs(pixel[0] / 400 - 1), std::abs(pixel[1] / 300 - 1)});
    }
    CHECK(farthest > 0.9);
    CHECK(farthest < 1);
  }
}

TEST_CASE("picking takes the nearest node in reach, and the front one of two layers") {
  const OrbitCamera camera{.yaw = 0, .pitch = 0};
  const std::vector<float> nodes{0, 0, -2, 0.02F, 0, 1, 1, 0, 1, 0, 0, 20};
  CHECK(camera.pick(nodes, {400, 300}, screen, 12) == 1);
  CHECK(camera.pick(nodes, pixel_of(camera, {1.05F, 0, 1}), screen, 12) == 2);
  CHECK_FALSE(camera.pick(nodes, {400, 350}, screen, 12));
}

TEST_CASE("every display rate takes the same steps and shows time evenly") {
  for (const double rate : {30.0, 59.94, 60.0, 75.0, 144.0}) {
    FrameClock clock(60);
    int steps = 0;
    for (int frame = 1; frame <= 10 * rate; ++frame) {
      steps += clock.advance(1 / rate);
      REQUIRE(steps * clock.step() - clock.lead() == Approx(frame / rate));
      REQUIRE(std::abs(clock.lead()) <= 1.25 / 60);
    }
    CHECK(std::abs(steps - 600) <= 1);
  }
}

TEST_CASE("jitter, stalls and slow solvers do not bunch steps") {
  FrameClock clock(60);
  for (int frame = 0; frame < 100; ++frame) CHECK(clock.advance(frame % 2 ? 0.0187 : 0.01463) == 1);
  CHECK(clock.advance(5) == 6);
  CHECK(clock.advance(0.08, 0.07) == 1);
}

TEST_CASE("trails lose 5% in a sixtieth of a second") {
  CHECK(look::trail_fade(1.0 / 60) == Approx(0.95));
  CHECK(std::pow(look::trail_fade(1.0 / 144), 144) == Approx(std::pow(0.95, 60)).epsilon(1e-3));
}
