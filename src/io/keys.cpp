#include "keys.hpp"

#include <algorithm>
#include <array>

#include "billow/io/scene.hpp"
#include "draft.hpp"

namespace billow::io {
namespace {

#define AS_NAME(type, name, ...) std::string_view(#name),
constexpr std::array fabric_keys{BILLOW_FABRIC_PARAMETERS(AS_NAME)};

constexpr std::array<std::pair<std::string_view, std::string_view>, 9> shape_keys{{
    {"plane", "point"},
    {"plane", "normal"},
    {"sphere", "center"},
    {"sphere", "radius"},
    {"capsule", "from"},
    {"capsule", "to"},
    {"capsule", "radius"},
    {"box", "center"},
    {"box", "size"},
}};

std::string cloth_key(std::string_view name) {
  if (name == "fabric") return "fabric.like";
  if (name == "pins") return "pins.indices";
  if (std::ranges::count(fabric_keys, name) > 0) return "fabric." + std::string(name);
  if (name.starts_with("sheet_")) return "sheet." + std::string(name.substr(6));
  if (name.starts_with("pin_")) return "pins." + std::string(name.substr(4));
  return std::string(name);
}

// The nested spellings come first, so that they win a tie for the nearest.
std::vector<Key> list_keys(const BodyDef& def) {
  std::vector<Key> keys;
  for (const Parameter& parameter : parameters(def)) {
    for (std::string& written : scene_keys(def, parameter.name)) {
      if (written != parameter.name) keys.push_back({std::move(written), parameter.name});
    }
  }
  if (std::holds_alternative<ClothDef>(def)) {
    for (const std::string_view name : {extra::detail_part, extra::edge, extra::group,
                                        extra::threshold, extra::region_min, extra::region_max}) {
      keys.push_back({std::string(name), name});
    }
  }
  if (std::ranges::count(parameters(def), "mesh", &Parameter::name) > 0) {
    for (const std::string_view name : {extra::part, extra::without, extra::fineness}) {
      keys.push_back({std::string(name), name});
    }
  }
  for (const Parameter& parameter : parameters(def)) {
    keys.push_back({std::string(parameter.name), parameter.name});
  }
  return keys;
}

const std::vector<Key>& keys_of(const BodyDef& def) {
  static const auto all = [] {
    std::array<std::vector<Key>, std::variant_size_v<BodyDef>> lists;
    std::ranges::transform(default_definitions(), lists.begin(), list_keys);
    return lists;
  }();
  return all[def.index()];
}

bool lies_under(std::string_view key, std::string_view table) {
  return key.size() > table.size() && key.starts_with(table) && key[table.size()] == '.';
}

}  // namespace

std::vector<std::string> scene_keys(const BodyDef& def, std::string_view parameter) {
  if (std::holds_alternative<ClothDef>(def)) return {cloth_key(parameter)};
  std::vector<std::string> keys;
  for (const auto& [shape, name] : shape_keys) {
    if (!std::holds_alternative<ColliderDef>(def) || name != parameter) continue;
    keys.push_back(std::string(shape) + '.' + std::string(name));
  }
  if (keys.empty()) keys.emplace_back(parameter);
  return keys;
}

const Key* find_key(const BodyDef& def, std::string_view written) {
  const std::vector<Key>& keys = keys_of(def);
  const auto found = std::ranges::find(keys, written, &Key::written);
  return found == keys.end() ? nullptr : &*found;
}

bool is_table_name(const BodyDef& def, std::string_view written) {
  return std::ranges::any_of(keys_of(def),
                             [&](const Key& key) { return lies_under(key.written, written); });
}

std::string unknown_key_message(const BodyDef& def, std::string_view written) {
  // Within a table that exists, only its own keys can be meant.
  const bool nested = is_table_name(def, head_of(written));
  std::vector<std::string_view> known;
  for (const Key& key : keys_of(def)) {
    if (nested && !lies_under(key.written, head_of(written))) continue;
    known.emplace_back(key.written);
    if (!nested) known.push_back(head_of(key.written));
  }
  return "unknown " + std::string(kind_name(def)) + " key " + in_quotes(written) +
         "; the nearest is " + in_quotes(nearest_name(written, known));
}

std::span<const std::string_view> shape_names() {
  return find_parameter(ColliderDef{}, "shape").choices;
}

bool is_shape_name(std::string_view name) {
  return std::ranges::count(shape_names(), name) > 0;
}

bool needs_mesh(std::string_view key) {
  return key.starts_with("clip") || key == "loop" || key == extra::part || key == extra::without ||
         key == extra::fineness;
}

}  // namespace billow::io
