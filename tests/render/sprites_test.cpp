// The pixels and the framing of pools of particles.
#include <doctest/doctest.h>

#include <numbers>

#include "billow/sprites.hpp"
#include "render/drawing.hpp"

using namespace billow;
using namespace billow::test;

namespace {

constexpr Float3 pure_red{1, 0, 0};

ParticlesDef pool_of(std::vector<float> start, float diameter = 0.4F) {
  return {.dimensions = 3,
          .gravity = {0, 0, 0},
          .start = std::move(start),
          .color = pure_red,
          .size = diameter};
}

// What red sprites add at a pixel, from 0 to 1 for one that is opaque. The scenery is grey or blue.
double light_at(const Image& image, Float2 pixel) {
  const Float3 seen = image.at(pixel);
  return -std::log(std::max(255 - seen[0], 0.5F) / (255 - seen[1])) / 1.8;
}

}  // namespace

TEST_CASE("sprites have their place, size and soft edge, on either back end") {
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    // A workgroup paints the first, and a thread the second.
    for (const float diameter : {0.8F, 0.2F}) {
      World world = world_of({pool_of({0.5F, 0.25F, 0, 0, 0, 0}, diameter)}, backend);
      const View view = front_view(1);
      const Image image = picture(world, view);
      const auto light = [&](float radii) {
        return light_at(image, pixel_of(view, {0.5F + radii * diameter / 2, 0.25F, 0}));
      };
      CHECK(light(0) == doctest::Approx(1).epsilon(0.05));
      CHECK(light(-0.5F) == doctest::Approx(0.5625).epsilon(0.1));
      CHECK(light(1.2F) < 0.02);
    }
  }
}

TEST_CASE("a streak covers the path of its time, and the dead are not drawn") {
  ParticlesDef def{.dimensions = 3, .gravity = {0, 0, 0}, .capacity = 4, .color = pure_red};
  def.size = 0.1F;
  def.streak = 0.25F;
  World world = world_of({def, EmitterDef{.position = {-1, 0, 0},
                                          .rate = 0,
                                          .burst = 1,
                                          .direction = {1, 0, 0},
                                          .speed = 4,
                                          .lifetime = 0.6F}});
  const View view = front_view(1);
  world.step(frame_time, 30);
  const Image image = picture(world, view);
  CHECK(light_at(image, pixel_of(view, {0.5F, 0, 0})) == doctest::Approx(0.5).epsilon(0.06));
  CHECK(light_at(image, pixel_of(view, {-0.2F, 0, 0})) < 0.02);
  CHECK(light_at(image, pixel_of(view, {1.2F, 0, 0})) < 0.02);
  world.step(frame_time, 10);
  CHECK(picture(world, view).brighter_than(100) == 0);
}

TEST_CASE("solids and the floor hide sprites, which fade as they sink in") {
  const ColliderDef wall{.shape = Shape::box, .size = {3, 0.6F, 0.2F}};
  World world = world_of({wall, ColliderDef{.point = {0, -0.5F, 0}},
                          pool_of({-1, 0, 0.5F,  0, 0, 0, 0, 0,     0, 0, 0, 0,  //
                                   1,  0, -0.5F, 0, 0, 0, 0, -0.8F, 0, 0, 0, 0})});
  const View view = front_view(1);
  const Image image = picture(world, view);
  CHECK(light_at(image, pixel_of(view, {-1, 0, 0.5F})) > 0.85);
  CHECK(light_at(image, pixel_of(view, {0, 0, 0})) == doctest::Approx(0.5).epsilon(0.06));
  CHECK(light_at(image, pixel_of(view, {1, 0, -0.5F})) < 0.02);
  CHECK(light_at(image, pixel_of(view, {0, -0.8F, 0})) < 0.02);
}

TEST_CASE("a crowd gives the light of its sprites' areas, drawn as discs or as dots") {
  // The second has more particles than half the picture's pixels.
  for (const int side : {80, 200}) {
    std::vector<float> start;
    for (int i = 0; i < side * side; ++i) {
      const auto spread = [&](int step) { return (static_cast<float>(step) + 0.5F) / side - 0.5F; };
      start.insert(start.end(), {spread(i % side), spread(i / side), 0, 0, 0, 0});
    }
    const float diameter = 1.2F / static_cast<float>(side);
    World world = world_of({pool_of(start, diameter)});
    const View view = front_view(1);
    const Image image = picture(world, view);
    double sum = 0;
    for (int i = 0; i < 900; ++i) sum += light_at(image, {85.0F + i % 30, 45.0F + i / 30 % 30});
    // The falloff's mean over a disc is a third.
    CHECK(sum / 900 == doctest::Approx(std::numbers::pi * 0.36 / 3).epsilon(0.02));
  }
}

TEST_CASE("a 2D pool is drawn in its box") {
  World world = world_of({ParticlesDef{.box = {400, 240},
                                       .start = std::vector<float>{101, 61, 0, 0},
                                       .capacity = 3,
                                       .color = pure_red,
                                       .size = 20}});
  const Image image = picture(world);
  CHECK(light_at(image, {50, 30}) == doctest::Approx(1).epsilon(0.02));
  CHECK(image.brighter_than(0) < 80);
}

TEST_CASE("colour, opacity and size follow the speed when asked to") {
  ParticlesDef def{.dimensions = 3, .look_by = LookBy::speed, .full_speed = 20, .color = pure_red};
  def.end_color = {0, 1, 0};
  def.end_opacity = 0;
  def.size = 1;
  def.end_size = 5;
  std::array<Sprite, 2> sprites;
  make_sprites(def, std::array<float, 16>{1, 2, 3, 3, 0, 4, 1, 2, 0, 0, 0, 99, 0, 0, 1, 2}, sprites,
               0.5F);
  CHECK(sprites[0].position == Float3{-0.5F, 2, 1});
  CHECK(sprites[0].colour[1] == doctest::Approx(0.25));
  CHECK(sprites[0].opacity == doctest::Approx(0.75));
  CHECK(sprites[0].size == doctest::Approx(2));
  CHECK(sprites[1].size == 5);
}

TEST_CASE("the camera frames where particles will fly, but not the weather") {
  const ParticlesDef pool{.dimensions = 3, .capacity = 5000};
  // Straight up to 5.1 m, and back.
  World jet = world_of({pool, EmitterDef{.speed = 10, .lifetime = 2}}, Backend::cpu);
  CHECK(starting_bounds(jet).high[1] == doctest::Approx(5.1).epsilon(0.04));
  jet.step(frame_time, 30);
  CHECK(render::current_bounds(jet).high[1] == doctest::Approx(3.77).epsilon(0.04));

  const EmitterDef sky{.shape = EmitterShape::box, .position = {0, 9, 0}, .size = {20, 0, 20}};
  const World rain = world_of({pool, sky, ColliderDef{.shape = Shape::sphere}}, Backend::cpu);
  CHECK(starting_bounds(rain).high[1] < 1);
}
