#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "billow/io/atomic_file.hpp"
#include "billow/io/scene.hpp"
#include "billow/shapes.hpp"
#include "draft.hpp"
#include "keys.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;

// The fewest digits that read back as the same number. Most values come from float members, and
// 0.12F would otherwise be written as 0.11999999731779099.
std::string format_number(double number, bool from_float) {
  if (number == std::floor(number) && std::abs(number) < 1e15) {
    return std::to_string(static_cast<std::int64_t>(number));
  }
  std::array<char, 32> text{};
  char* const end = text.data() + text.size();
  return {text.data(), from_float ? std::to_chars(text.data(), end, static_cast<float>(number)).ptr
                                  : std::to_chars(text.data(), end, number).ptr};
}

std::string format_value(const Value& value, bool from_float) {
  if (const auto* number = std::get_if<double>(&value)) return format_number(*number, from_float);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* word = std::get_if<std::string>(&value)) return toml_string(*word);
  const auto* list = std::get_if<std::vector<double>>(&value);
  if (list == nullptr) return toml_string("none");
  std::string items;
  for (const double item : *list) {
    items += (items.empty() ? "" : ", ") + format_number(item, from_float);
  }
  return '[' + items + ']';
}

std::string format_path(const fs::path& file, const fs::path& folder) {
  // Links among the folders are resolved, because ".." follows them. The file's own name is kept.
  const fs::path route = fs::proximate(file.parent_path(), fs::absolute(folder / "."));
  const std::string path = (route / file.filename()).lexically_normal().generic_string();
  return toml_string(path == "none" ? "./none" : path);
}

[[noreturn]] void reject_unsaved(const std::string& key) {
  reject(key, key + " did not come from a file, so it cannot be saved");
}

class BodyWriter {
 public:
  BodyWriter(const SceneBody& body, const fs::path& folder) : body_(body), folder_(folder) {}

  std::string write() && {
    validate(body_.def);
    const auto* particles = std::get_if<ParticlesDef>(&body_.def);
    const BodyDef defaults = particles != nullptr
                                 ? ParticlesDef{.dimensions = particles->dimensions}
                                 : default_definitions()[body_.def.index()];
    for (const Parameter& parameter : parameters(body_.def)) {
      const std::string name(parameter.name);
      const Value value = get_parameter(body_.def, name);
      if (const auto* cloth = std::get_if<ClothDef>(&body_.def)) {
        if (add_cloth_key(*cloth, name, value)) continue;
      } else if (std::holds_alternative<ColliderDef>(body_.def) && add_shape_key(name, value)) {
        continue;
      } else if (const auto* emitter = std::get_if<EmitterDef>(&body_.def)) {
        if (add_emitter_key(*emitter, name, value)) continue;
      }
      const bool changed = value != get_parameter(defaults, name) ||
                           (name == "dimensions" && dimensions(body_.def) == 3);
      if (changed || body_.places.contains(name)) add_parameter(name, value);
    }

    std::string text = "\n[[" + std::string(kind_name(body_.def)) + "]]\n";
    for (const auto& [head, items] : lines_) text += head + " = " + format_line(items) + '\n';
    return text;
  }

 private:
  // What follows a key's first dot, and its value.
  using Items = std::vector<std::pair<std::string, std::string>>;

  static std::string format_line(const Items& items) {
    const std::string& first = items.front().first;
    if (items.size() == 1 && (first.empty() || first == "like" || first == "indices")) {
      return items.front().second;
    }
    std::string text;
    for (const auto& [key, value] : items)
      text += (text.empty() ? "{ " : ", ") + key + " = " + value;
    return text + " }";
  }

  void add(std::string_view key, const std::string& value) {
    const std::string_view head = head_of(key);
    auto line = std::ranges::find_if(lines_, [&](const auto& each) { return each.first == head; });
    if (line == lines_.end()) line = lines_.emplace(line, head, Items());
    line->second.emplace_back(key.substr(std::min(head.size() + 1, key.size())), value);
  }

  void add_parameter(const std::string& name, const Value& value) {
    const std::string key = scene_keys(body_.def, name).front();
    const auto* array = std::get_if<SharedArray>(&value);
    if (array == nullptr) {
      add(key, format_value(value, true));
      return;
    }
    const auto found = body_.files.find(name);
    if (found == body_.files.end() || found->second.array != *array) reject_unsaved(name);
    add(key, format_path(found->second.path, folder_));
  }

  // This and the next two are false for a key that needs no care.
  bool add_shape_key(const std::string& name, const Value& value) {
    const auto shape = std::get<std::string>(get_parameter(body_.def, "shape"));
    if (name == "mesh" && shape == "mesh") add_mesh(std::get<ColliderDef>(body_.def).mesh);
    if (name == "mesh" || (needs_mesh(name) && shape != "mesh")) return true;
    const std::string key = shape + '.' + name;
    if (find_key(body_.def, key) != nullptr) add(key, format_value(value, true));
    return name == "shape" || scene_keys(body_.def, name).front() != name;
  }

  bool add_emitter_key(const EmitterDef& emitter, const std::string& name, const Value& value) {
    // Always, or another key could be read back as naming it.
    if (name == "shape") add_parameter(name, value);
    if (name == "mesh" && emitter.shape == EmitterShape::mesh) add_mesh(emitter.mesh);
    return name == "shape" || name == "mesh" || !has_effect(emitter, name);
  }

  bool add_cloth_key(const ClothDef& cloth, const std::string& name, const Value& value) {
    if (name == "mesh") {
      if (cloth.mesh) add_mesh(cloth.mesh);
    } else if (name == "detail") {
      if (cloth.detail) add_source("detail", extra::detail_part, cloth.detail, body_.detail);
    } else if (name == "distance_weights" && cloth.distance_weights &&
               cloth.distance_weights == body_.distances.weights) {
      add(name, toml_string(body_.distances.name));
    } else if (name.starts_with("sheet_")) {
      if (!cloth.mesh) add_parameter(name, value);
    } else if (name == "pin_weights") {
      if (cloth.pin_weights) {
        add_pin_source(cloth);
      } else if (body_.places.contains(name) || body_.places.contains(extra::edge)) {
        // A character's own part would otherwise be read back with pins.
        add(extra::edge, toml_string("none"));
      }
    } else if (name == "pin_region" && cloth.pin_region) {
      const auto end = [&](std::size_t first) {
        const auto numbers = std::span(*cloth.pin_region).subspan(first, 3);
        return format_value(std::vector<double>(numbers.begin(), numbers.end()), true);
      };
      add("pins.region", "{ min = " + end(0) + ", max = " + end(3) + " }");
    } else {
      return false;
    }
    return true;
  }

  void add_source(const std::string& key, std::string_view part_key, const SharedMesh& mesh,
                  const std::optional<MeshFile>& file) {
    const auto builtin = body_.builtins.find(key);
    if (builtin != body_.builtins.end() && builtin->second.mesh == mesh) {
      add(key, toml_string(builtin->second.name));
      const int fineness = builtin->second.fineness;
      if (key == "mesh" && fineness != default_fineness)
        add(extra::fineness, std::to_string(fineness));
      return;
    }
    if (!file || file->mesh() != mesh) reject_unsaved(key);
    add(key, format_path(file->files().front(), folder_));
    if (!file->part().empty()) add(part_key, toml_string(file->part()));
  }

  void add_mesh(const SharedMesh& mesh) {
    add_source("mesh", extra::part, mesh, body_.mesh);
    if (!body_.mesh) return;
    std::string names;
    for (const std::string& name : body_.mesh->without()) {
      names += (names.empty() ? "" : ", ") + toml_string(name);
    }
    if (!names.empty()) add(extra::without, '[' + names + ']');
  }

  void add_pin_source(const ClothDef& cloth) {
    const PinSource& pins = body_.pins;
    if (pins.weights != cloth.pin_weights) reject_unsaved("pin_weights");
    if (pins.top_edge) add(extra::edge, toml_string("top"));
    if (!pins.group.empty()) add(extra::group, toml_string(pins.group));
    if (pins.file.empty() && pins.channel.empty()) return;
    add("pins.weights",
        pins.file.empty() ? toml_string(pins.channel) : format_path(pins.file, folder_));
    if (pins.threshold != PinSource{}.threshold) {
      add(extra::threshold, format_number(pins.threshold, false));
    }
  }

  const SceneBody& body_;
  const fs::path& folder_;
  std::vector<std::pair<std::string, Items>> lines_;
};

}  // namespace

std::string format_scene(const Scene& scene, const fs::path& folder) {
  std::string text;
  for (const Parameter& parameter : scene_parameters()) {
    const Value value = get_parameter(scene, parameter.name);
    validate(parameter, value);
    text += std::string(parameter.name) + " = " + format_value(value, false) + '\n';
  }
  for (const SceneBody& body : scene.bodies) text += BodyWriter(body, folder).write();
  return text;
}

void save_scene(const Scene& scene, const fs::path& file) {
  AtomicFile out(file);
  const std::string text = format_scene(scene, file.parent_path());
  out.write(std::as_bytes(std::span(text)));
  out.commit();
}

}  // namespace billow::io
