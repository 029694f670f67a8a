#include <array>

#include "billow/io/scene.hpp"
#include "scene_list.hpp"

namespace billow::io {

namespace embedded {
#define DECLARE(name, symbol) extern const std::string_view symbol;
BILLOW_SCENES(DECLARE)
}  // namespace embedded

namespace {

// A scene's first line is a comment that sums it up.
BuiltinScene builtin(std::string_view name, std::string_view text) {
  return {name, text.substr(0, text.find('\n')).substr(2), text};
}

}  // namespace

std::span<const BuiltinScene> builtin_scenes() {
#define LIST(name, symbol) builtin(name, embedded::symbol),
  static const std::array scenes{BILLOW_SCENES(LIST)};
  return scenes;
}

}  // namespace billow::io
