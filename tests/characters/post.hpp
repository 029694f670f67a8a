// A rigged post and a cape for it, with their motion in closed form.
#pragma once

#include <numbers>

#include "support/checks.hpp"

namespace billow::test {

using Double3 = std::array<double, 3>;

inline constexpr double pi = std::numbers::pi;
inline constexpr double post_height = 2;  // m
inline constexpr double post_width = 0.2;
inline constexpr double waist = 1;  // where the chest turns

inline Double3 row_of(const std::vector<float>& table, std::size_t row) {
  return {table[3 * row], table[3 * row + 1], table[3 * row + 2]};
}

inline double distance(const Double3& a, const Double3& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

// About an axis along z at the waist.
inline Double3 bowed(const Double3& p, double angle) {
  const double up = p[1] - waist;
  return {p[0] * std::cos(angle) - up * std::sin(angle),
          waist + p[0] * std::sin(angle) + up * std::cos(angle), p[2]};
}

// The chest's angles, evenly spread over a second.
inline Track bowing(const std::vector<double>& angles) {
  Track track{.joint = 1, .channel = Channel::rotation};
  for (const double angle : angles) {
    track.times.push_back(static_cast<float>(track.times.size()) /
                          static_cast<float>(angles.size() - 1));
    track.values.insert(track.values.end(), {0, 0, static_cast<float>(std::sin(angle / 2)),
                                             static_cast<float>(std::cos(angle / 2))});
  }
  return track;
}

// Of the clips "sway" and "stride".
inline double sway_at(double time) {
  return 0.8 * (0.5 - std::abs(time - std::floor(time) - 0.5));
}

inline constexpr double stride_length = 3;  // m along z, in a second

inline Rig post_rig() {
  Joint chest{.name = "chest", .parent = 0, .translation = {0, waist, 0}};
  chest.inverse_bind[13] = -waist;
  const Track forward{.times = {0, 1}, .values = {0, 0, 0, 0, 0, stride_length}};
  return {{{.name = "hips"}, chest},
          {{"sway", {bowing({0, 0.4, 0})}},
           {"stride", {bowing({0, 0.4, 0}), forward}},
           {"bow", {bowing({0, 1.2})}},
           {"bowed", {bowing({1.2, 1.2})}}}};
}

// A square tube. The chest's weight grows from 0 at 0.75 m to 1 at 1.25 m. The weights add up to 2.
inline SharedMesh post_mesh(std::uint32_t rings = 9) {
  Mesh mesh{.rig = std::make_shared<Rig>(post_rig())};
  constexpr float half = post_width / 2;
  for (std::uint32_t ring = 0; ring < rings; ++ring) {
    const auto y = static_cast<float>(post_height * ring / (rings - 1));
    const float chest = std::clamp(2 * y - 1.5F, 0.0F, 1.0F);
    for (std::uint32_t i = 0; i < 4; ++i) {
      mesh.positions.insert(mesh.positions.end(),
                            {i % 3 == 0 ? -half : half, y, i < 2 ? -half : half});
      mesh.joints.insert(mesh.joints.end(), {0, 1, 0, 0});
      mesh.weights.insert(mesh.weights.end(), {2 - 2 * chest, 2 * chest, 0, 0});
      if (ring == 0) continue;
      const std::uint32_t a = 4 * ring + i;
      const std::uint32_t b = 4 * ring + (i + 1) % 4;
      mesh.triangles.insert(mesh.triangles.end(), {a, b, a - 4, b, b - 4, a - 4});
    }
  }
  return std::make_shared<Mesh>(std::move(mesh));
}

// It is not solid, so that only pins and limits act on the cloth.
inline ColliderDef post(const std::string& clip) {
  return {.shape = Shape::mesh, .mesh = post_mesh(), .name = "post", .clip = clip, .solid = false};
}

inline constexpr std::size_t cape_pins = 7;

// It hangs behind the post from 1.8 m to 0.6 m, pinned along its top.
inline ClothDef cape() {
  return {.sheet_size = {0.6F, 1.2F},
          .sheet_vertices = {cape_pins, 13},
          .rotate = {90, 0, 0},
          .translate = {0, 1.2F, -0.15F},
          .pins = {0, 1, 2, 3, 4, 5, 6},
          .worn_by = "post",
          .self_collision = false};
}

inline double fastest(World& world, Body cloth) {
  const std::vector<float> velocities = world.velocities(cloth);
  double most = 0;
  for (std::size_t i = 0; i < velocities.size() / 3; ++i)
    most = std::max(most, distance(row_of(velocities, i), {}));
  return most;
}

// The message of the Error that `action` throws.
template <class Action>
std::string message_of(Action action) {
  const std::optional<Error> error = error_of(action);
  return error ? error->what() : "(no error)";
}

inline bool has(const std::string& text, const char* part) {
  return text.find(part) != std::string::npos;
}

}  // namespace billow::test
