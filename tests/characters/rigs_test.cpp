// Clips, skins and mesh colliders, without cloth.
#include <doctest/doctest.h>

#include "characters/post.hpp"

namespace billow::test {
namespace {

Matrix sampled(const Track& track, double time) {
  const Rig rig{{Joint{}}, {{"only", {track}}}};
  return skin_matrices(rig, rig.clips.data(), time)[0];
}

double angle_of(const Matrix& about_z) {
  return std::atan2(about_z[1], about_z[0]);
}

World cpu_world() {
  return World({.backend = Backend::cpu, .threads = 1});
}

TEST_CASE("step and linear tracks hold their ends, and change at their keys") {
  Track track{.times = {0.1F, 0.3F, 2}, .values = {1, 0, 0, 3, 0, 0, -14, 0, 0}};
  CHECK(sampled(track, -5)[12] == 1);
  CHECK(sampled(track, 0.25)[12] == doctest::Approx(2.5));
  CHECK(sampled(track, 1)[12] == doctest::Approx(-4));
  CHECK(sampled(track, 9)[12] == -14);
  track.interpolation = Interpolation::step;
  CHECK(sampled(track, 0.299)[12] == 1);
  CHECK(sampled(track, 0.3)[12] == 3);
  track.channel = Channel::scale;
  CHECK(sampled(track, 1)[0] == 3);
  CHECK(duration({"", {track}}) == 2);
}

TEST_CASE("rotations turn at a steady rate, the shorter way") {
  for (const double angle : {1e-4, 0.05, 0.6, 0.7, 3.0}) {
    Track track = bowing({0, angle});
    track.joint = 0;
    for (const bool negated : {false, true}) {
      for (std::size_t i = 4; negated && i < 8; ++i) track.values[i] *= -1;
      for (const double time : {0.1, 0.25, 0.8})
        CHECK(std::abs(angle_of(sampled(track, time)) - angle * time) < 1e-6);
    }
  }
}

TEST_CASE("cubic tracks reproduce a cubic over uneven keys, and normalise rotations") {
  const auto value = [](double t) { return t * t * t - 2 * t + 1; };
  const auto slope = [](double t) { return 3 * t * t - 2; };
  Track track{.interpolation = Interpolation::cubic, .times = {0, 0.25F, 2}};
  Track turning{
      .channel = Channel::rotation, .interpolation = Interpolation::cubic, .times = track.times};
  for (const float t : track.times) {
    // The first in-tangent and the last out-tangent must not count.
    const auto in = static_cast<float>(t == 0 ? 99 : slope(t));
    const auto at = static_cast<float>(value(t));
    const auto out = static_cast<float>(t == 2 ? 99 : slope(t));
    track.values.insert(track.values.end(), {in, 0, 0, at, 0, 0, out, 0, 0});
    turning.values.insert(turning.values.end(), {0, 0, in, 0, 0, 0, at, 1, 0, 0, out, 0});
  }
  for (const double time : {0.0, 0.1, 0.7, 1.9, 2.0}) {
    CHECK(sampled(track, time)[12] == doctest::Approx(value(time)));
    const Matrix turn = sampled(turning, time);
    CHECK(angle_of(turn) == doctest::Approx(2 * std::atan(value(time))));
    CHECK(std::hypot(turn[0], turn[1]) == doctest::Approx(1));
  }
}

TEST_CASE("a mesh collider is skinned, then placed, and moves as any other") {
  ColliderDef def = post("sway");
  def.clip_start = 0.1F;
  def.clip_speed = 2;
  def.scale = 0.5F;
  def.rotate = {0, 90, 0};
  def.translate = {3, 0, 0};
  def.velocity = {0, 1, 0};
  World world = cpu_world();
  const Body body = world.add(def);
  world.step(frame_time, 45);
  const std::vector<float> now = skinned_positions(*def.mesh, world.matrices(body));
  const Solid box = world.solid(body);
  for (std::size_t i = 0; i < now.size() / 3; ++i) {
    Double3 p = row_of(def.mesh->positions, i);
    const Double3 turned = bowed(p, sway_at(1.6));
    const double chest = def.mesh->weights[4 * i + 1] / 2;
    for (int k = 0; k < 3; ++k) p[k] += chest * (turned[k] - p[k]);
    CHECK(distance(row_of(now, i), {3 + p[2] / 2, 0.75 + p[1] / 2, -p[0] / 2}) < 1e-5);
    for (int axis = 0; axis < 3; ++axis) {
      double along = 0;
      for (int k = 0; k < 3; ++k) along += (now[3 * i + k] - box.center[k]) * box.axes[axis][k];
      CHECK(std::abs(along) < box.half_size[axis] + 1e-5);
    }
  }
  const Solid start = solid_of(post(""));
  CHECK(start.center == Float3{0, 1, 0});
  CHECK(start.half_size == Float3{0.1F, 1, 0.1F});
}

TEST_CASE("a clip holds, wraps exactly with root motion, or fades without shrinking") {
  World world = cpu_world();
  ColliderDef once = post("bow");
  once.loop = false;
  const Body holding = world.add(once);
  const Body striding = world.add(post("stride"));
  const Body bowing = world.add(post("bow"));
  const Body changing = world.add(post("bowed"));
  world.step(frame_time, 60);
  world.set(changing, "clip", std::string());
  std::array last{1.2, 1.2};
  for (int frame = 1; frame <= 30; ++frame) {
    world.step(frame_time);
    CHECK(world.matrices(striding)[0][14] == doctest::Approx(stride_length * frame * frame_time));
    for (const int i : {0, 1}) {
      const Matrix chest = world.matrices(i == 0 ? bowing : changing)[1];
      CHECK(std::abs(angle_of(chest) - std::exchange(last[i], angle_of(chest))) < 0.11);
      CHECK(std::hypot(chest[0], chest[1]) == doctest::Approx(1));
      // The waist stays joined.
      CHECK(std::hypot(chest[4] + chest[12], chest[5] + chest[13] - waist) < 1e-5);
    }
  }
  CHECK(angle_of(world.matrices(holding)[1]) == doctest::Approx(1.2));
  CHECK(last[0] == doctest::Approx(0.6));
  CHECK(last[1] == doctest::Approx(0));
}

TEST_CASE("a stride that does not quite close jumps back, and fades only its limbs") {
  Mesh mesh = *post_mesh();
  mesh.rig = std::make_shared<Rig>(
      Rig{mesh.rig->joints,
          {{"limp", {bowing({0, 0.2}), {.times = {0, 1}, .values = {0, 0, 0, 0, 0, 0.8F}}}}}});
  World world = cpu_world();
  const Body body = world.add(
      ColliderDef{.shape = Shape::mesh, .mesh = std::make_shared<Mesh>(mesh), .clip = "limp"});
  world.step(frame_time, 61);
  CHECK(world.matrices(body)[0][14] == doctest::Approx(0.8 * frame_time));
  CHECK(std::abs(angle_of(world.matrices(body)[1]) - 0.2) < 0.005);
}

TEST_CASE("the host's pose replaces the clip until a reset") {
  World world = cpu_world();
  ColliderDef def = post("sway");
  def.translate = {5, 0, 0};
  const Body body = world.add(def);
  world.step(frame_time);
  world.pose(body, skin_matrices(*def.mesh->rig, &def.mesh->rig->clips[2], 0.5));
  world.step(frame_time, 3);
  CHECK(angle_of(world.matrices(body)[1]) == doctest::Approx(0.6));
  CHECK(world.matrices(body)[0][12] == 5);
  world.reset(body);
  world.step(frame_time, 15);
  CHECK(angle_of(world.matrices(body)[1]) == doctest::Approx(sway_at(0.25)));

  CHECK(rejected_key([&] { world.pose(body, {&identity_matrix, 1}); }) == "matrices");
  CHECK(rejected_key([&] { world.pose(body, std::array{identity_matrix, Matrix{NAN}}); }) ==
        "matrices");
  world.set(body, "shape", std::string("box"));
  CHECK(world.solid(body).half_size == Float3{0.5F, 0.5F, 0.5F});
  CHECK(rejected_key([&] { world.pose(body, {}); }) == "body");
  CHECK(rejected_key([&] { static_cast<void>(world.matrices(body)); }) == "body");
}

TEST_CASE("broken skins and rigs, and unknown clips, are refused") {
  const auto refusal = [](auto spoil) {
    Mesh mesh = *post_mesh();
    Rig rig = post_rig();
    spoil(mesh, rig);
    if (mesh.rig) mesh.rig = std::make_shared<Rig>(rig);
    CHECK(rejected_key([&] { validate(mesh); }) == "mesh");
    return message_of([&] { validate(mesh); });
  };
  CHECK(has(refusal([](Mesh& m, Rig&) { m.rig = nullptr; }), "no rig"));
  CHECK(has(refusal([](Mesh& m, Rig&) { m.weights.pop_back(); }), "four weights"));
  CHECK(has(refusal([](Mesh& m, Rig&) { m.joints[9] = 2; }), "vertex 2"));
  CHECK(has(refusal([](Mesh& m, Rig&) { m.weights[0] = -1; }), "negative"));
  CHECK(has(refusal([](Mesh&, Rig& r) { r.joints[1].parent = 1; }), "parent"));
  CHECK(has(refusal([](Mesh&, Rig& r) { r.joints[1].inverse_bind[3] = NAN; }), "chest"));
  CHECK(has(refusal([](Mesh&, Rig& r) { r.clips[0].tracks[0].joint = 2; }), "no joint"));
  CHECK(has(refusal([](Mesh&, Rig& r) { r.clips[0].tracks[0].times[1] = 7; }), "ascend"));
  CHECK(has(refusal([](Mesh&, Rig& r) { r.clips[2].tracks[0].values.pop_back(); }), "\"bow\""));

  CHECK(rejected_key([] { validate(ColliderDef{.shape = Shape::mesh}); }) == "mesh");
  CHECK(has(message_of([] { validate(post("jog")); }), R"("sway", "stride", "bow", "bowed")"));
}

}  // namespace
}  // namespace billow::test
