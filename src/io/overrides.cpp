// KEY=VALUE from the command line, applied to a draft.
#include <algorithm>
#include <charconv>

#include "billow/io/scene.hpp"
#include "draft.hpp"
#include "keys.hpp"

namespace billow::io {
namespace {

std::string trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return std::string(text.substr(0, text.find_last_not_of(" \t") + 1));
}

// The number, if that is the whole text.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
  Number number{};
  const auto [end, error] =
      std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number);
  if (error != std::errc() || end != std::to_address(text.end())) return std::nullopt;
  return number;
}

// A shell eats quotes, so text that is no TOML value is a string. TOML has no numbers like ".5".
std::vector<Entry> entries_of(const std::string& key, const std::string& text,
                              const std::string& place) {
  std::vector<Entry> entries = parse_entries(key, text, place);
  if (entries.empty()) entries.push_back({key, typed_value(text), place});
  for (Entry& entry : entries) entry.overridden = true;
  return entries;
}

// Replaces the key, and any keys nested in it.
void replace(std::vector<Entry>& entries, const std::string& key, const std::vector<Entry>& given) {
  // Naming a preset leaves the numbers that the same command line gave.
  const bool preset = key == "fabric" && given.front().key == key;
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.key == key || (entry.key.starts_with(key + '.') && !(preset && entry.overridden));
  });
  entries.insert(entries.end(), given.begin(), given.end());
}

bool has_shape(const DraftBody& collider, std::string_view shape) {
  return std::ranges::any_of(collider.entries, [&](const Entry& entry) {
    return head_of(entry.key) == shape ||
           (entry.key == "shape" && entry.value == Value(std::string(shape)));
  });
}

void drop_shape(DraftBody& collider, std::string_view next) {
  std::erase_if(collider.entries, [&](const Entry& entry) {
    return entry.key == "shape" || is_shape_name(head_of(entry.key)) ||
           (needs_mesh(entry.key) && next != "mesh") ||
           scene_keys(*collider.defaults, entry.key).front() != entry.key;
  });
}

// Removes "INDEX." or "INDEX]." from the start of `key`, if it is there.
std::optional<std::size_t> take_index(std::string& key) {
  const std::size_t dot = key.find('.');
  if (dot == std::string::npos) return std::nullopt;
  std::string_view digits = std::string_view(key).substr(0, dot);
  if (digits.ends_with(']')) digits.remove_suffix(1);
  const std::optional<std::size_t> index = number_in<std::size_t>(digits);
  if (index) key.erase(0, dot + 1);
  return index;
}

}  // namespace

Value typed_value(const std::string& text) {
  const std::optional<double> number = number_in<double>(text);
  return number ? Value(*number) : Value(text);
}

void apply_override(Draft& draft, const std::string& assignment) {
  const std::string place = assignment.substr(0, 80);
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) {
    refuse(place, "an override must be KEY=VALUE, such as lattice.cols=512");
  }
  std::string key = trimmed(assignment.substr(0, equals));
  const std::string text = trimmed(assignment.substr(equals + 1));

  const std::size_t end_of_kind = key.find_first_of(".[");
  const std::string kind = key.substr(0, end_of_kind);
  const BodyDef* defaults = find_kind(kind);
  if (defaults == nullptr) {
    replace(draft.entries, key, entries_of(key, text, place));
    return;
  }
  if (end_of_kind == std::string::npos) {
    refuse(place, "name one of the body's keys, as in " + kind + ".KEY=VALUE", kind);
  }
  key.erase(0, end_of_kind + 1);
  const std::optional<std::size_t> index = take_index(key);

  const std::vector<Entry> given = entries_of(key, text, place);
  // sphere.radius is for the spheres, while a whole sphere for one collider replaces its shape.
  const std::string_view head = needs_mesh(key) ? "mesh" : head_of(key);
  const std::string shape(kind == "collider" && is_shape_name(head) ? head : "");
  const bool reshapes = index && !shape.empty() && key == shape;
  std::size_t count = 0;
  bool applied = false;
  for (DraftBody& body : draft.bodies) {
    if (body.defaults != defaults) continue;
    const bool chosen = !index || *index == count;
    ++count;
    if (!chosen || !(shape.empty() || reshapes || has_shape(body, shape))) continue;
    if (reshapes) drop_shape(body, shape);
    replace(body.entries, key, given);
    applied = true;
  }
  if (count == 0) refuse(place, "the scene has no [[" + kind + "]]", kind);
  if (index && *index >= count) {
    refuse(place,
           "the scene's last [[" + kind + "]] has index " + std::to_string(count - 1) +
               ", counting from 0",
           kind);
  }
  if (!applied) refuse(place, (index ? "that collider is no " : "no collider is a ") + shape, kind);
}

}  // namespace billow::io
