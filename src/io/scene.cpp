// A draft's keys, understood through the parameter tables.
#include "billow/io/scene.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <type_traits>

#include "billow/io/npy.hpp"
#include "draft.hpp"
#include "input_file.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;

template <class Number>
constexpr Parameter described(Parameter parameter) {
  parameter.type = std::is_integral_v<Number> ? ParameterType::integer : ParameterType::number;
  return parameter;
}

#define AS_PARAMETER(type, key, initial, ...) described<type>({.name = #key, __VA_ARGS__}),
constexpr std::array scene_table{BILLOW_SCENE_PARAMETERS(AS_PARAMETER)};

// Calls `action` with the scene's member of that name.
template <class AnyScene, class Action>
void with_member(AnyScene& scene, std::string_view name, Action action) {
#define VISIT(type, key, ...) \
  if (name == #key) action(scene.key);
  BILLOW_SCENE_PARAMETERS(VISIT)
}

const Parameter* find_in(std::span<const Parameter> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Parameter::name);
  return found == table.end() ? nullptr : &*found;
}

Error located(const std::string& place, const Error& error) {
  return {error.kind(), place + ": " + error.what(), error.key(), error.body()};
}

// A key that was left at its default is blamed on the table's header.
Error located(const SceneBody& body, const Error& error) {
  auto found = body.places.find(error.key());
  if (found == body.places.end()) found = body.places.find("");
  return found == body.places.end() ? error : located(found->second, error);
}

[[noreturn]] void reject(const std::string& key, const std::string& message) {
  throw Error(ErrorKind::bad_input, message, key);
}

const Value& usable_value(const Entry& entry) {
  if (entry.unusable.empty()) return entry.value;
  reject(entry.key, entry.key + " cannot be " + std::string(entry.unusable));
}

[[noreturn]] void reject_unknown(const Entry& entry, const Draft& draft) {
  const std::string unknown = "unknown scene key " + in_quotes(entry.key);
  for (const DraftBody& body : draft.bodies) {
    if (find_in(parameters(*body.defaults), entry.key) == nullptr) continue;
    const std::string kind(kind_name(*body.defaults));
    reject(entry.key,
           unknown + (entry.overridden ? "; the nearest is \"" + kind + '.' + entry.key + '"'
                                       : "; it belongs under [[" + kind + "]]"));
  }
  std::vector<std::string_view> known;
  known.reserve(scene_table.size() + default_definitions().size());
  for (const Parameter& parameter : scene_table) known.push_back(parameter.name);
  for (const BodyDef& def : default_definitions()) known.push_back(kind_name(def));
  const std::string_view head = std::string_view(entry.key).substr(0, entry.key.find('.'));
  reject(entry.key, unknown + "; the nearest is " + in_quotes(nearest_name(head, known)));
}

class Reader {
 public:
  explicit Reader(fs::path folder) : folder_(std::move(folder)) {}

  Scene read(const Draft& draft) && {
    for_each(draft.entries, [&](const Entry& entry) { set_scene_key(entry, draft); });
    for (const DraftBody& given : draft.bodies) {
      SceneBody body{.def = *given.defaults, .places = {{"", given.place}}};
      for_each(given.entries, [&](const Entry& entry) { set_body_key(body, entry); });
      try {
        validate(body.def);
      } catch (const Error& error) {
        throw located(body, error);
      }
      warn_about(body);
      scene_.bodies.push_back(std::move(body));
    }
    return std::move(scene_);
  }

 private:
  template <class Action>
  static void for_each(const std::vector<Entry>& entries, Action action) {
    for (const Entry& entry : entries) {
      try {
        action(entry);
      } catch (const Error& error) {
        throw located(entry.place, error);
      }
    }
  }

  void set_scene_key(const Entry& entry, const Draft& draft) {
    const Parameter* parameter = find_in(scene_table, entry.key);
    if (parameter == nullptr) reject_unknown(entry, draft);
    validate(*parameter, usable_value(entry));
    with_member(scene_, entry.key, [&]<class Number>(Number& member) {
      member = static_cast<Number>(std::get<double>(entry.value));
    });
  }

  void set_body_key(SceneBody& body, const Entry& entry) {
    if (find_in(scene_table, entry.key) != nullptr &&
        find_in(parameters(body.def), entry.key) == nullptr) {
      reject(entry.key, entry.key + " is a key of the whole scene; " +
                            (entry.overridden ? "write " + entry.key + "=VALUE"
                                              : "move it above the first table"));
    }
    const Parameter& parameter = find_parameter(body.def, entry.key);
    Value value = usable_value(entry);
    if (parameter.type == ParameterType::array && value != Value(std::string("none"))) {
      const ArrayFile& file = read_array(parameter, entry);
      body.files[entry.key] = file;
      value = file.array;
    }
    set_parameter(body.def, entry.key, value);
    body.places[entry.key] = entry.place;
  }

  const ArrayFile& read_array(const Parameter& parameter, const Entry& entry) {
    const auto* name = std::get_if<std::string>(&entry.value);
    if (name == nullptr || name->empty() || name->find('\0') != std::string::npos) {
      reject(entry.key, entry.key + " must be the path of a .npy file or \"none\"");
    }
    const fs::path path = entry.overridden ? fs::path(*name) : folder_ / *name;
    ArrayFile& file = arrays_[{path, parameter.columns}];
    try {
      if (!file.array) file = {fs::absolute(path), read_npy(path, parameter.columns).values};
    } catch (const Error& error) {
      throw Error(error.kind(), entry.key + ": " + error.what(), entry.key);
    }
    return file;
  }

  void warn_about(const SceneBody& body) {
    const auto* particles = std::get_if<ParticlesDef>(&body.def);
    const auto count = body.places.find("count");
    if (particles == nullptr || !particles->start || count == body.places.end()) return;
    const std::size_t rows = billow::element_count(body.def);
    if (particles->count == Count(static_cast<int>(rows))) return;
    scene_.warnings.push_back(count->second + ": count has no effect, because start gives " +
                              std::to_string(rows) + " particles");
  }

  fs::path folder_;
  Scene scene_;
  // By path and columns, so that bodies that name one file share its numbers.
  std::map<std::pair<fs::path, int>, ArrayFile> arrays_;
};

// Reads just enough past the limit for parse_scene() to notice.
std::string read_text(const fs::path& file) {
  std::ifstream stream = open_input(file);
  std::string text;
  std::array<char, 65'536> piece{};
  while (stream && text.size() <= max_scene_bytes) {
    stream.read(piece.data(), piece.size());
    text.append(piece.data(), stream.gcount());
  }
  if (stream.bad()) refuse(file.string(), "it could not be read to its end");
  return text;
}

}  // namespace

std::span<const Parameter> scene_parameters() {
  return scene_table;
}

Value get_parameter(const Scene& scene, std::string_view name) {
  Value value;
  with_member(scene, name, [&](double member) { value = member; });
  return value;
}

Scene load_scene(const std::string& name_or_path, std::span<const std::string> overrides) {
  std::string names;
  for (const BuiltinScene& builtin : builtin_scenes()) {
    if (builtin.name == name_or_path) return parse_scene(builtin.text, name_or_path, {}, overrides);
    names += (names.empty() ? "" : ", ") + std::string(builtin.name);
  }
  const fs::path file = name_or_path;
  std::error_code ignored;
  if (!file.has_extension() && !file.has_parent_path() && !fs::exists(file, ignored)) {
    throw Error(
        ErrorKind::bad_input,
        in_quotes(name_or_path) + " is neither a file nor a built-in scene (" + names + ')');
  }
  Scene scene = parse_scene(read_text(file), name_or_path, file.parent_path(), overrides);
  scene.file = fs::absolute(file);
  return scene;
}

Scene parse_scene(std::string_view text, const std::string& name, const fs::path& folder,
                  std::span<const std::string> overrides) {
  if (text.size() > max_scene_bytes) {
    refuse(name, "a scene may be at most " + std::to_string(max_scene_bytes / 1'000'000) +
                     " MB; large arrays belong in .npy files");
  }
  Draft draft = parse_draft(text, name);
  for (const std::string& assignment : overrides) apply_override(draft, assignment);
  Scene scene = Reader(folder).read(draft);
  if (scene.bodies.empty())
    refuse(name, "the scene has no bodies; add a table such as [[lattice]]");
  return scene;
}

std::vector<fs::path> input_files(const Scene& scene) {
  std::vector<fs::path> files;
  if (!scene.file.empty()) files.push_back(scene.file);
  for (const SceneBody& body : scene.bodies) {
    for (const auto& [key, file] : body.files) files.push_back(file.path);
  }
  return files;
}

std::size_t element_count(const Scene& scene) {
  std::size_t count = 0;
  for (const SceneBody& body : scene.bodies) count += billow::element_count(body.def);
  return count;
}

World make_world(const Scene& scene, WorldOptions options) {
  std::vector<BodyDef> defs;
  defs.reserve(scene.bodies.size());
  for (const SceneBody& body : scene.bodies) defs.push_back(body.def);
  try {
    return World(defs, std::move(options));
  } catch (const Error& error) {
    if (error.body() < 0) throw;
    throw located(scene.bodies.at(error.body()), error);
  }
}

}  // namespace billow::io
