// The renderer's pixels.
#include "billow/render/renderer.hpp"

#include <doctest/doctest.h>

#include "billow/look.hpp"
#include "gpu/native_device.hpp"
#include "render/drawing.hpp"
#include "support/backends.hpp"

using namespace billow;
using namespace billow::test;

namespace {

constexpr Float2 box{200, 120};

ParticlesDef particles(std::vector<float> rows) {
  return {.box = box, .gravity = {0, 0}, .start = std::move(rows)};
}

Float3 scaled(Float3 colour, float factor) {
  return {colour[0] * factor, colour[1] * factor, colour[2] * factor};
}

}  // namespace

TEST_CASE("a particle has the formula's colour, on black") {
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    std::vector<float> rows;
    for (const float i : {0, 1, 2, 3, 4, 5}) {
      rows.insert(rows.end(), {20.5F + 30 * i, 40.5F, 120 * i, -160 * i});
    }
    World world = world_of({particles(rows)}, backend);
    const Image image = picture(world);
    for (const float i : {0, 1, 2, 3, 4, 5}) {
      CHECK(image.error_at({20 + 30 * i, 40}, particle_colour(std::min(i / 4, 1.0F))) <= 1);
    }
    CHECK(image.brighter_than(0) <= 6 * 9);
  }
}

TEST_CASE("trails lose 5% in a sixtieth of a second at any rate, and reach black") {
  for (const int rate : {30, 60, 144}) {
    CAPTURE(rate);
    World world = world_of({particles({50.5F, 50.5F, 800, 0})});
    renderer().draw(world, {});
    world.update(world.bodies()[0], ParticlesDef{.count = 0, .box = box});
    const auto wait = [&](int frames) {
      for (int i = 1; i < frames; ++i) renderer().draw_trails(world, {.elapsed = 1.0 / rate});
      return picture(world, {.elapsed = 1.0 / rate});
    };
    const Image faded = wait(rate / 6);
    CHECK(faded.error_at({50, 50}, scaled(particle_colour(1), std::pow(0.95F, 10.0F))) <= 1);
    CHECK(picture(world).rgba == faded.rgba);
    CHECK(wait(2 * rate).brighter_than(0) == 0);
  }
}

TEST_CASE("a fast particle's trail is unbroken, and is drawn back by the lead") {
  World world = world_of({particles({100.5F, 50.5F, 600, 0})});
  const Image image = picture(world, {.elapsed = 2 * frame_time, .lead = frame_time});
  for (int x = 70; x <= 90; ++x) CHECK(image.error_at({1.0F * x, 50}, particle_colour(0.75F)) <= 1);
  CHECK(image.error_at({94, 50}, {}) == 0);
  CHECK(image.error_at({66, 50}, {}) == 0);
}

TEST_CASE("a streak is whole in every direction") {
  for (int turn = 0; turn < 16; ++turn) {
    const float angle = 0.3927F * turn;
    const Float2 along{std::cos(angle), std::sin(angle)};
    World world = world_of({particles({100, 60, 800 * along[0], 800 * along[1]})});
    const Image image = picture(world, {.elapsed = 0.05});
    for (int back = 0; back <= 40; ++back) {
      CHECK(image.at({100 - back * along[0], 60 - back * along[1]})[2] > 200);
    }
    CHECK(image.brighter_than(0) < 4 * 44);
  }
}

TEST_CASE("a heap keeps its mean speed's colour, however many share a pixel") {
  // As streaks and as points; with sums that just wrap, and that wrap many times.
  for (const int count : {256, 1024, 4096, 8192, 600'000}) {
    CAPTURE(count);
    std::vector<float> rows;
    for (int i = 0; i < count; ++i) rows.insert(rows.end(), {200, 120, 0, i % 2 ? 400.0F : 800.0F});
    World world = world_of({particles(rows)});
    CHECK(picture(world).error_at({199, 119}, particle_colour(0.75F)) <= 5);
  }
}

TEST_CASE("a dense cloud shows its density") {
  std::vector<float> rows;
  for (int y = 0; y < 120; ++y) {
    for (int x = 0; x < 180; ++x) {
      for (int i = 0; i < 1 << 2 * (x / 45); ++i)
        rows.insert(rows.end(), {x + 0.5F, y + 0.5F, 800, 0});
    }
  }
  World world = world_of({particles(rows)});
  const Image image = picture(world);
  float before = 10;
  for (const float x : {20, 65, 110, 155}) {
    CHECK(image.at({x, 60})[2] > 1.4F * before);
    before = image.at({x, 60})[2];
  }
  CHECK(image.error_at({190, 60}, {}) == 0);
}

TEST_CASE("a box of another shape is fitted to the picture") {
  World world = world_of({ParticlesDef{.box = {10, 10}, .start = {{0, 0, 0, 0, 10, 10, 0, 0}}}});
  const Image image = picture(world);
  CHECK(image.at({40, 0})[2] > 100);
  CHECK(image.at({159, 119})[2] > 100);
  CHECK(image.brighter_than(0) <= 8);
}

TEST_CASE("nodes are coloured by speed, and springs by strain") {
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    World world = world_of({LatticeDef{.cols = 4, .rows = 1, .spacing = 1}}, backend);
    renderer().resize({1400, 1000});
    // At rest, stretched by half of 18%, and compressed by more than it.
    world.write(world.bodies()[0], 0,
                std::vector<float>{-1.5F, 0, 0, 0, 0, 0, -0.5F, 0, 0, 0, 2, 0,
                                   0.59F, 0, 0, 0, 0, 9, 1.3F,  0, 0, 0, 0, 0});
    const View view = front_view(2);
    const Image image = picture(world, view);
    const auto error = [&](float x, Float3 from, Float3 to, float share, float opacity) {
      Float3 colour{};
      for (int i = 0; i < 3; ++i) colour[i] = 255 * opacity * std::lerp(from[i], to[i], share);
      return image.error_at(pixel_of(view, {x, 0, 0}), colour);
    };
    using namespace look;
    CHECK(error(-1.5F, node_slow, node_fast, 0, 1) <= 1);
    CHECK(error(-0.5F, node_slow, node_fast, 0.5F, 1) <= 1);
    CHECK(error(0.59F, node_slow, node_fast, 1, 1) <= 1);
    // A tenth of the dark backdrop shows through a spring.
    CHECK(error(-1, spring_rest, spring_stretched, 0, 0.9F) <= 5);
    CHECK(error(0, spring_rest, spring_stretched, 0.5F, 0.9F) <= 5);
    CHECK(error(1, spring_rest, spring_compressed, 1, 0.9F) <= 5);
  }
}

TEST_CASE("a surface has two lit sides, smooth edges and a shadow on the floor") {
  World world = world_of({LatticeDef{.cols = 2,
                                     .rows = 2,
                                     .spacing = 2,
                                     .floor = -1,
                                     .start = {{-1, 0, -1, 1, 0, -1, -1, 0, 1, 1, 0, 1}}}});
  View view{.camera = {.distance = 9, .yaw = 0.3F, .pitch = 1.2F},
            .stage = {{-3, -1, -3}, {3, 0, 3}},
            .style = Style::surface};
  const Image above = picture(world, view);
  const Float3 top = above.at(pixel_of(view, {}));
  CHECK(top[1] > 150);
  CHECK(top[0] < top[1] / 2);
  // The light comes from -x and +z.
  CHECK(above.at(pixel_of(view, {1.4F, -1, -1}))[2] <
        0.7F * above.at(pixel_of(view, {-1.4F, -1, 1}))[2]);
  const int partly_covered = above.brighter_than(95) - above.brighter_than(170);
  CHECK(partly_covered > 40);

  view.camera.pitch = -1.2F;
  const Float3 underside = picture(world, view).at(pixel_of(view, {}));
  CHECK(underside[2] > 100);
  CHECK(underside[0] > underside[1]);
}

TEST_CASE("a body in several parts looks the same as in one") {
  // Uploads are split at a million elements, the solver's buffers at the binding limit.
  for (const BodyDef& def : {BodyDef(ParticlesDef{.count = 1'100'000}),
                             BodyDef(LatticeDef{.cols = 1100, .rows = 1000})}) {
    std::vector<Image> images;
    for (const Backend backend : {Backend::cpu, Backend::gpu}) {
      World world = world_of({def}, backend);
      View view{.stage = starting_bounds(world), .style = Style::surface};
      view.camera.frame(view.stage, size.floats());
      images.push_back(picture(world, view));
    }
    CHECK(images[0].brighter_than(60) > 3000);
    CHECK(images[0].rgba == images[1].rgba);
  }
}

TEST_CASE("every body of a scene is drawn") {
  const auto node_at = [](float x) {
    return LatticeDef{.cols = 1, .rows = 1, .spacing = 1, .start = {{x, 0, 0}}};
  };
  World world = world_of({particles({10.5F, 10.5F, 0, 0}), node_at(-1), node_at(1),
                          particles({190.5F, 10.5F, 800, 0})});
  const View view = front_view(2);
  const Image image = picture(world, view);
  CHECK(image.error_at({10, 10}, particle_colour(0)) <= 1);
  CHECK(image.error_at({190, 10}, particle_colour(1)) <= 1);
  for (const float x : {-1, 1}) CHECK(image.at(pixel_of(view, {x, 0, 0}))[1] > 100);

  while (!world.bodies().empty()) world.remove(world.bodies()[0]);
  CHECK(picture(world).brighter_than(0) == 0);
}

TEST_CASE("thin lattices and odd sizes draw, and frames leave nothing behind") {
  const auto& device = dynamic_cast<const gpu::NativeDevice&>(*plain_gpu());
  for (const auto& [cols, rows] : {std::pair{1, 1}, {1, 9}, {9, 1}, {2, 2}, {65'536, 2}}) {
    World world = world_of({LatticeDef{.cols = cols, .rows = rows}}, Backend::cpu);
    renderer().resize({67, 33});
    View view{.stage = render::current_bounds(world)};
    view.camera.frame(view.stage, {67, 33});
    CHECK(picture(world, view).brighter_than(80) > 0);
    const std::uint64_t bytes = device.allocated_bytes();
    picture(world, view);
    CHECK(device.allocated_bytes() == bytes);
    view.style = Style::surface;
    CHECK_NOTHROW(picture(world, view));
  }
  CHECK_THROWS_AS(renderer().resize({0, 5}), Error);
  CHECK_THROWS_AS(renderer().resize({5, 8193}), Error);
}
