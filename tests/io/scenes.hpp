// What the tests of scenes share.
#pragma once

#include "billow/io/scene.hpp"
#include "io/scratch.hpp"

namespace billow::test {

using Defs = std::vector<BodyDef>;

inline io::Scene parse(const std::string& text, const Names& overrides = {}) {
  return io::parse_scene(text, "s.toml", {}, overrides);
}

// The message with which it is refused.
inline doctest::String parsing(const std::string& text, const Names& overrides = {}) {
  return refusal([&] { parse(text, overrides); });
}

inline Defs defs(const io::Scene& scene) {
  Defs found;
  for (const io::SceneBody& body : scene.bodies) found.push_back(body.def);
  return found;
}

}  // namespace billow::test
