// The scene of `billow drape`: one cloth on one body. See docs/command-line.md.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "billow/io/scene.hpp"

namespace billow::io {

// Each member is the option of that name, as it was typed. What is left open is worked out from the
// meshes.
struct DrapeRequest {
  std::string cloth;  // a mesh file or a built-in mesh
  std::optional<std::string> on{};
  std::optional<std::string> part{};
  std::vector<std::string> without{};
  std::optional<std::string> clip{};
  std::optional<std::string> fabric{};
  std::optional<std::string> scale{};
  std::optional<std::string> body_scale{};
  std::optional<std::string> pins{};
  std::optional<std::string> joint{};
  std::optional<std::string> settle{};
  bool floor = false;
  bool endless = false;  // for a window: the clip repeats whatever the frames are
};

// The overrides are load_scene()'s, and win over the request. Scene::notes says what was chosen. An
// Error starts with the option at fault.
Scene drape_scene(const DrapeRequest& request, std::span<const std::string> overrides = {});

}  // namespace billow::io
