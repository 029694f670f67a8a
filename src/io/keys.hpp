// How a scene spells the keys of a body. The parameter tables are flat, and scenes nest some of
// their keys in tables, such as fabric.density and sphere.radius. Both spellings are read.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "billow/billow.hpp"

namespace billow::io {

// What a scene's cloths and colliders have beyond their parameters.
namespace extra {
inline constexpr std::string_view part = "part";
inline constexpr std::string_view without = "without";
inline constexpr std::string_view fineness = "fineness";
inline constexpr std::string_view detail_part = "detail_part";
inline constexpr std::string_view edge = "pins.edge";
inline constexpr std::string_view group = "pins.group";
inline constexpr std::string_view threshold = "pins.threshold";
inline constexpr std::string_view region_min = "pins.region.min";
inline constexpr std::string_view region_max = "pins.region.max";
}  // namespace extra

struct Key {
  std::string written;
  std::string_view target;  // a parameter, or one of the extras
};

// Null if the kind has no such key.
const Key* find_key(const BodyDef& def, std::string_view written);

// Whether keys are nested under this name.
bool is_table_name(const BodyDef& def, std::string_view written);

// "unknown KIND key ...; the nearest is ...".
std::string unknown_key_message(const BodyDef& def, std::string_view written);

// What comes before the first dot.
inline std::string_view head_of(std::string_view key) {
  return key.substr(0, key.find('.'));
}

// "plane", "sphere" and so on.
std::span<const std::string_view> shape_names();

bool is_shape_name(std::string_view name);

// Whether a collider's key means something only beside `mesh`.
bool needs_mesh(std::string_view key);

}  // namespace billow::io
