// The pixels of cloths and colliders.
#include <doctest/doctest.h>

#include <memory>
#include <numbers>

#include "billow/look.hpp"
#include "render/drawing.hpp"

using namespace billow;
using namespace billow::test;

namespace {

// A square that faces the front view, and stays where it is put.
ClothDef upright(Float3 place = {}, FabricPreset fabric = FabricPreset::flag_nylon) {
  return {.sheet_vertices = {3, 3},
          .rotate = {90, 0, 0},
          .translate = place,
          .fabric = fabric,
          .gravity = {}};
}

// The colour with its brightest channel at 1, which shading leaves nearly alone.
Float3 hue(Float3 colour) {
  const float most = std::ranges::max(colour);
  return {colour[0] / most, colour[1] / most, colour[2] / most};
}

bool has_hue(const Image& image, Float2 pixel, Float3 colour, float tolerance = 0.12F) {
  const Float3 seen = hue(image.at(pixel));
  for (int channel = 0; channel < 3; ++channel) {
    if (std::abs(seen[channel] - hue(colour)[channel]) > tolerance) return false;
  }
  return std::ranges::max(image.at(pixel)) > 50;
}

int largest_difference(const Image& a, const Image& b) {
  int largest = 0;
  for (std::size_t i = 0; i < a.rgba.size(); ++i)
    largest = std::max(largest, std::abs(a.rgba[i] - b.rgba[i]));
  return largest;
}

constexpr Float3 red = look::fabric_colour(FabricPreset::flag_nylon);

}  // namespace

TEST_CASE("each cloth is drawn in its place and colour, from both sides and either back end") {
  // Those of one sheet share the solver's buffers, and the middle one is another.
  std::vector<BodyDef> cloths;
  for (int i = 0; i < 7; ++i) {
    ClothDef def =
        upright({1.5F * (i % 4) - 2.25F, i < 4 ? 0.75F : -0.75F, 0}, static_cast<FabricPreset>(i));
    if (i == 3) def.sheet_vertices = {5, 2};
    cloths.emplace_back(def);
  }
  std::vector<Image> images;
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    World world = world_of(cloths, backend);
    View view = front_view(1.7F);
    for (const float yaw : {std::numbers::pi_v<float>, 0.0F}) {
      view.camera.yaw = yaw;
      const Image image = picture(world, view);
      for (const BodyDef& body : cloths) {
        const auto& cloth = std::get<ClothDef>(body);
        CAPTURE(cloth.fabric);
        CHECK(has_hue(image, pixel_of(view, cloth.translate), look::fabric_colour(cloth.fabric),
                      0.16F));
      }
      CHECK(std::ranges::max(image.at(pixel_of(view, {0, 0.75F, 0}))) < 60);
    }
    world.remove(world.bodies()[0]);
    world.set(world.bodies()[0], "sheet_vertices", std::vector{4.0, 4.0});
    images.push_back(picture(world, view));
    CHECK(std::ranges::max(images.back().at(pixel_of(view, {-2.25F, 0.75F, 0}))) < 60);
  }
  CHECK(largest_difference(images[0], images[1]) <= 2);
}

TEST_CASE("the heat map has the colour of a known strain") {
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    World world = world_of({upright()}, backend);
    const std::vector<float> start = world.positions(world.bodies()[0]);
    // Slack, then 0.1% times powers of the fourth root of 50, then beyond the end.
    for (const auto& [strain, stop] :
         {std::pair{-0.1F, 0}, {0.00266F, 1}, {0.00707F, 2}, {0.0188F, 3}, {0.3F, 4}}) {
      std::vector<float> rows;
      for (std::size_t i = 0; i < start.size(); i += 3)
        rows.insert(rows.end(), {start[i] * (1 + strain), start[i + 1] * (1 + strain), 0, 0, 0, 0});
      world.write(world.bodies()[0], 0, rows);
      CAPTURE(strain);
      CHECK(has_hue(picture(world, front_view(1, Style::strain)), {100, 60},
                    look::cloth_heat.at(stop), 0.02F));
    }
  }
}

TEST_CASE("faces that wind the other way are shaded like the rest") {
  ClothDef def = upright();
  Mesh mesh = *mesh_of(def);
  World clean = world_of({def});
  for (std::size_t i = 0; i < 12; i += 3) std::swap(mesh.triangles[i], mesh.triangles[i + 1]);
  def.mesh = std::make_shared<Mesh>(mesh);
  World mixed = world_of({def});
  CHECK(largest_difference(picture(clean, front_view(1)), picture(mixed, front_view(1))) <= 10);
}

TEST_CASE("colliders have their outlines, hide cloth, and are drawn back in time with it") {
  World world = world_of(
      {upright({0, 0, -0.4F}),
       ColliderDef{.shape = Shape::sphere, .radius = 0.25F, .velocity = {6, 0, 0}},
       ColliderDef{.shape = Shape::box,
                   .size = {0.8F, 0.2F, 0.1F},
                   .rotate = {0, 0, 45},
                   .translate = {-1.2F, 0.3F, 0}},
       ColliderDef{
           .shape = Shape::capsule, .from = {1, 0, 0}, .to = {1.4F, 0.6F, 0}, .radius = 0.1F}},
      Backend::cpu);
  View view = front_view(1);
  Image image = picture(world, view);
  const auto solid_at = [&](Float3 point) {
    const Float3 colour = image.at(pixel_of(view, point));
    return colour[0] > 35 && colour[2] > colour[0];
  };
  for (const Float3 inside : {Float3{0, 0.21F, 0},
                              {-0.21F, 0, 0},
                              {-0.96F, 0.54F, 0},
                              {1.42F, 0.64F, 0},
                              {1.2F, 0.3F, 0}})
    CHECK(solid_at(inside));
  for (const Float3 outside : {Float3{0, 0.29F, 0},
                               {-0.29F, 0, 0},
                               {-1.44F, 0.54F, 0},
                               {1.5F, 0.75F, 0},
                               {1.05F, 0.4F, 0}})
    CHECK_FALSE(solid_at(outside));
  CHECK(has_hue(image, pixel_of(view, {-0.3F, 0.3F, 0}), red));

  // Both move 0.1 m in a frame, and are then drawn where they were.
  const Image before = image;
  std::vector<float> rows;
  const std::vector<float> start = world.positions(world.bodies()[0]);
  for (std::size_t i = 0; i < start.size(); i += 3)
    rows.insert(rows.end(), {start[i] + 0.1F, start[i + 1], start[i + 2], 6, 0, 0});
  world.step(frame_time);
  world.write(world.bodies()[0], 0, rows);
  image = picture(world, view);
  CHECK(solid_at({0.31F, 0, 0}));
  view.lead = frame_time;
  CHECK(largest_difference(picture(world, view), before) <= 2);
}

TEST_CASE("cloth shades the floor, which hides what is sunk in it") {
  const ColliderDef floor{.point = {0, -1, 0}};
  const ColliderDef sunk{.shape = Shape::sphere, .center = {-1, -1.4F, 0}};
  View view{.camera = {.distance = 7, .yaw = 0, .pitch = 0.6F}, .stage = {{-1, -1, -1}, {1, 1, 1}}};
  World bare = world_of({floor});
  World buried = world_of({floor, sunk});
  World covered = world_of({floor, ClothDef{.sheet_vertices = {2, 2}}});
  const Image lit = picture(bare, view);
  CHECK(largest_difference(picture(buried, view), lit) == 0);
  // The light comes from (-0.49, 0.75, 0.44).
  const Image shaded = picture(covered, view);
  const Float2 in_shadow = pixel_of(view, {0.9F, -1, -0.4F});
  const Float2 in_light = pixel_of(view, {-0.7F, -1, 0.6F});
  CHECK(shaded.at(in_shadow)[2] < 0.75F * lit.at(in_shadow)[2]);
  CHECK(shaded.error_at(in_light, lit.at(in_light)) == 0);
}

TEST_CASE("a lattice, a cloth, a collider and particles share a picture") {
  World world = world_of(
      {LatticeDef{.cols = 5, .rows = 5}, upright({1, 0, 0}), ColliderDef{.point = {0, -1, 0}},
       ParticlesDef{.box = size.floats(), .start = std::vector{10.5F, 10.5F, 0.0F, 0.0F}}});
  const View view = front_view(1, Style::surface);
  const Image image = picture(world, view);
  CHECK(has_hue(image, pixel_of(view, {1, 0, 0}), red));
  CHECK(image.at(pixel_of(view, {}))[2] > 120);
  CHECK(image.at({10, 10})[1] > 120);
}
