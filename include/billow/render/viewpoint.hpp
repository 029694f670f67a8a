// How a user chooses the camera and the style of a picture.
#pragma once

#include <algorithm>
#include <array>
#include <numbers>
#include <optional>
#include <string>
#include <string_view>

#include "billow/error.hpp"
#include "billow/render/renderer.hpp"

namespace billow::render {

inline constexpr float degree = std::numbers::pi_v<float> / 180;  // rad

// What is left open is the camera's usual.
struct Viewpoint {
  std::optional<float> yaw{};      // ° about y; at 0 it looks along -z, at a character's face
  std::optional<float> pitch{};    // ° above the bodies, from -90 to 90
  float zoom = 1;                  // 2 is twice as near as framing puts it
  std::optional<Bounds> bounds{};  // m; framed in place of the bodies, so it stands still

  // Throws ErrorKind::bad_input, with a member's name as the key.
  void validate() const;
  void turn(OrbitCamera& camera) const;
  // Keeps the camera's direction.
  void frame(OrbitCamera& camera, const Bounds& bodies, Size size) const;
};

// In the order of Style.
inline constexpr std::array<std::string_view, 3> style_names{"springs", "surface", "strain"};

// An Error calls the name `key`.
inline Style style_named(std::string_view name, const std::string& key) {
  const auto* const found = std::ranges::find(style_names, name);
  if (found != style_names.end()) return static_cast<Style>(found - style_names.begin());
  throw Error(ErrorKind::bad_input,
              key + " must be springs, surface or strain, not \"" + std::string(name) + '"', key);
}

}  // namespace billow::render
