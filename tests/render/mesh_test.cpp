// Mesh colliders and characters: their surfaces, their pixels and their framing.
#include <doctest/doctest.h>

#include <cmath>
#include <memory>

#include "render/drawing.hpp"

using namespace billow;
using namespace billow::test;

namespace {

// Every corner has a vertex of its own, and every third face winds the other way.
Mesh scrambled(const Solid& solid) {
  SolidMesh whole = solid_mesh(solid);
  Mesh mesh;
  for (std::size_t i = 0; i < whole.triangles.size(); i += 9)
    std::swap(whole.triangles[i], whole.triangles[i + 1]);
  for (const std::size_t vertex : whole.triangles) {
    mesh.triangles.push_back(mesh.triangles.size());
    mesh.positions.insert(mesh.positions.end(), &whole.positions[3 * vertex],
                          &whole.positions[3 * vertex] + 3);
  }
  return mesh;
}

ColliderDef collider_of(Mesh mesh) {
  return {.shape = Shape::mesh, .mesh = std::make_shared<Mesh>(std::move(mesh))};
}

// A board 0.4 m wide and 1.6 m tall that stands on the origin. In the clip its top leans 1 m along
// x in a second.
ColliderDef leaning_board() {
  const Track lean{.joint = 1, .times = {0, 1}, .values = {0, 0, 0, 1, 0, 0}};
  ColliderDef def =
      collider_of({.positions = {-0.2F, 0, 0, 0.2F, 0, 0, -0.2F, 1.6F, 0, 0.2F, 1.6F, 0},
                   .triangles = {0, 1, 2, 2, 1, 3},
                   .joints = {0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
                   .weights = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0},
                   .rig = std::make_shared<Rig>(Rig{{{"foot"}, {"head", 0}}, {{"lean", {lean}}}})});
  def.name = "board";
  def.clip = "lean";
  return def;
}

bool is_solid(const Image& image, const View& view, Float3 point) {
  const Float3 colour = image.at(pixel_of(view, point));
  return colour[0] > 35 && colour[2] > colour[0];
}

}  // namespace

TEST_CASE("a mesh is smooth across seams and windings, and sharp at creases") {
  const SmoothMesh ball(std::make_shared<Mesh>(scrambled({.shape = Shape::sphere, .radius = 1})));
  const auto& [positions, normals, triangles] = ball.surface();
  float least = 1;
  for (std::size_t i = 0; i < positions.size(); i += 3) {
    least = std::min(least, std::abs(positions[i] * normals[i] + positions[i + 1] * normals[i + 1] +
                                     positions[i + 2] * normals[i + 2]));
  }
  // The faces' own normals are up to 0.07 rad from the radius.
  CHECK(least > std::cos(0.04F));

  const SmoothMesh box(
      std::make_shared<Mesh>(scrambled({.shape = Shape::box, .half_size = {1, 2, 3}})));
  CHECK(std::ranges::count(box.surface().normals, 0.0F) == 2 * 36);
}

TEST_CASE("a mesh of a sphere looks like the sphere, wherever it is moved") {
  ColliderDef mesh = collider_of(scrambled({.shape = Shape::sphere, .radius = 1}));
  ColliderDef sphere{.shape = Shape::sphere, .radius = 1};
  std::vector<Image> images;
  for (ColliderDef* def : {&mesh, &sphere}) {
    def->scale = 0.6F;
    def->rotate = {20, 50, 0};
    def->velocity = {30, 0, 0};
    World world = world_of({*def}, Backend::cpu);
    picture(world, front_view(1));
    world.step(frame_time);
    images.push_back(picture(world, front_view(1)));
  }
  CHECK(is_solid(images[0], front_view(1), {1, 0, 0}));
  int largest = 0;
  for (std::size_t i = 0; i < images[0].rgba.size(); ++i)
    largest = std::max(largest, std::abs(images[0].rgba[i] - images[1].rgba[i]));
  CHECK(largest <= 8);
}

TEST_CASE("an open skin is drawn in its pose from both sides, and stops rays there") {
  World world = world_of({leaning_board()}, Backend::cpu);
  View view = front_view(2);
  CHECK(is_solid(picture(world, view), view, {0, 1.4F, 0}));
  world.step(frame_time, 48);
  for (const float yaw : {0.0F, 3.14F}) {
    view.camera.yaw = yaw;
    const Image image = picture(world, view);
    CHECK(is_solid(image, view, {0.7F, 1.4F, 0}));
    CHECK_FALSE(is_solid(image, view, {0, 1.4F, 0}));
  }
  CHECK(clear_distance(world, {{0.7F, 1.4F, 3}, {0, 0, -1}}) == doctest::Approx(3));
  CHECK(std::isinf(clear_distance(world, {{0, 1.4F, 3}, {0, 0, -1}})));

  SmoothMesh skin(leaning_board().mesh);
  CHECK(skin.pose(world.matrices(world.bodies()[0])));
  CHECK_FALSE(skin.pose(world.matrices(world.bodies()[0])));
}

TEST_CASE("the camera takes in a whole character, stands it on the ground and travels with it") {
  ColliderDef board = leaning_board();
  board.clip = "";
  board.velocity = {0, 0, 2};
  const ClothDef badge{.sheet_size = {0.1F, 0.1F},
                       .sheet_vertices = {2, 2},
                       .translate = {0, 1.2F, 0.1F},
                       .pins = {0, 1},
                       .worn_by = "board"};
  World world = world_of({board, badge}, Backend::cpu);
  for (const Bounds& bounds : {starting_bounds(world), render::current_bounds(world)}) {
    CHECK(bounds.low[1] == doctest::Approx(0));
    CHECK(bounds.high[1] >= 1.6F);
    CHECK(bounds.high[1] < 1.8F);
  }
  Tracker tracker;
  float travelled = tracker.advance(world, 0)[2];
  for (int frame = 0; frame < 120; ++frame) {
    world.step(frame_time);
    travelled += tracker.advance(world, frame_time)[2];
  }
  // It lags by a quarter of a second, and a tenth of the height.
  CHECK(travelled == doctest::Approx(2 * 1.75 - 0.16).epsilon(0.02));
}

TEST_CASE("a cloth with detail is drawn, framed and leashed as the same cloth without") {
  ClothDef plain{.sheet_vertices = {3, 3}, .rotate = {90, 0, 0}, .pins = {2}, .gravity = {}};
  ClothDef detailed = plain;
  detailed.detail = mesh_of(ClothDef{.sheet_vertices = {9, 9}});
  for (const Backend backend : {Backend::cpu, Backend::gpu}) {
    plain.translate[0] = -1;
    detailed.translate[0] = 1;
    World world = world_of({plain, detailed}, backend);
    const Image image = picture(world, front_view(1));
    for (const float y : {-0.45F, 0.45F}) {
      for (const float x : {-1.45F, -0.55F, 0.55F, 1.45F})
        CHECK(image.at(pixel_of(front_view(1), {x, y, 0}))[0] > 100);
    }
  }
  plain.translate = detailed.translate;
  CHECK(cloth_bounds(detailed).low == cloth_bounds(plain).low);
  // Both hold the middle.
  const Float3 reach = Leash(plain, start_positions(plain), 4).limit({0, -9, 0});
  CHECK(Leash(detailed, start_positions(detailed), 40).limit({0, -9, 0}) == reach);
}
