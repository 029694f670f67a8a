#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>

#include "billow/io/atomic_file.hpp"
#include "billow/io/scene.hpp"
#include "draft.hpp"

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

std::string path_of(const SharedArray& array, const SceneBody& body, const std::string& key,
                    const fs::path& folder) {
  const auto found = body.files.find(key);
  if (found == body.files.end() || found->second.array != array) {
    throw Error(ErrorKind::bad_input, key + " did not come from a file, so it cannot be saved",
                key);
  }
  // Links among the folders are resolved, because ".." follows them. The file's own name is kept.
  const fs::path& file = found->second.path;
  const fs::path route = fs::proximate(file.parent_path(), fs::absolute(folder / "."));
  const std::string path = (route / file.filename()).lexically_normal().generic_string();
  return path == "none" ? "./none" : path;
}

std::string format_body(const SceneBody& body, const fs::path& folder) {
  validate(body.def);
  const BodyDef& defaults = default_definitions()[body.def.index()];
  std::string text = "\n[[" + std::string(kind_name(body.def)) + "]]\n";
  for (const Parameter& parameter : parameters(body.def)) {
    const std::string key(parameter.name);
    Value value = get_parameter(body.def, key);
    if (value == get_parameter(defaults, key) && !body.places.contains(key)) continue;
    if (const auto* array = std::get_if<SharedArray>(&value)) {
      value = path_of(*array, body, key, folder);
    }
    text += key + " = " + format_value(value, true) + '\n';
  }
  return text;
}

}  // namespace

std::string format_scene(const Scene& scene, const fs::path& folder) {
  std::string text;
  for (const Parameter& parameter : scene_parameters()) {
    const Value value = get_parameter(scene, parameter.name);
    validate(parameter, value);
    text += std::string(parameter.name) + " = " + format_value(value, false) + '\n';
  }
  for (const SceneBody& body : scene.bodies) text += format_body(body, folder);
  return text;
}

void save_scene(const Scene& scene, const fs::path& file) {
  AtomicFile out(file);
  const std::string text = format_scene(scene, file.parent_path());
  out.write(std::as_bytes(std::span(text)));
  out.commit();
}

}  // namespace billow::io
