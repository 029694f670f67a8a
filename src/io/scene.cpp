// A draft's keys, understood through the parameter tables.
#include "billow/io/scene.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <set>
#include <type_traits>
#include <utility>

#include "body_reader.hpp"
#include "draft.hpp"
#include "input_file.hpp"
#include "keys.hpp"
#include "mesh/model.hpp"
#include "own_parts.hpp"
#include "particle_warnings.hpp"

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

// Keys of cloth and 3D particles that the scene can give once for all.
constexpr std::array<std::string_view, 2> shared_keys{"gravity", "wind"};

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

[[noreturn]] void reject_unknown(const Entry& entry, const Draft& draft) {
  const std::string unknown = "unknown scene key " + in_quotes(entry.key);
  for (const DraftBody& body : draft.bodies) {
    if (find_key(*body.defaults, entry.key) == nullptr &&
        !is_table_name(*body.defaults, entry.key)) {
      continue;
    }
    const std::string kind(kind_name(*body.defaults));
    reject(entry.key,
           unknown + (entry.overridden ? "; the nearest is \"" + kind + '.' + entry.key + '"'
                                       : "; it belongs under [[" + kind + "]]"));
  }
  std::vector<std::string_view> known(shared_keys.begin(), shared_keys.end());
  for (const Parameter& parameter : scene_table) known.push_back(parameter.name);
  for (const BodyDef& def : default_definitions()) known.push_back(kind_name(def));
  reject(entry.key,
         unknown + "; the nearest is " + in_quotes(nearest_name(head_of(entry.key), known)));
}

// Skinning alone tears a skirt between the legs of a clip's first pose, so it must be led there.
bool dresses_a_clip(const Scene& scene) {
  std::set<std::string_view> playing;
  for (const SceneBody& body : scene.bodies) {
    const auto* collider = std::get_if<ColliderDef>(&body.def);
    if (collider != nullptr && !collider->clip.empty() && !collider->name.empty())
      playing.insert(collider->name);
  }
  return std::ranges::any_of(scene.bodies, [&](const SceneBody& body) {
    const auto* cloth = std::get_if<ClothDef>(&body.def);
    return cloth != nullptr && playing.contains(cloth->worn_by);
  });
}

// Whether the scene's gravity and wind are the body's defaults.
bool is_in_space(const DraftBody& body) {
  if (std::holds_alternative<ClothDef>(*body.defaults)) return true;
  const auto dimensions = std::ranges::find(body.entries, "dimensions", &Entry::key);
  return dimensions != body.entries.end() && dimensions->value == Value(3.0);
}

// Runs `action`, and gives any Error about one of the scene's bodies that body's place.
template <class Action>
auto with_places(const Scene& scene, Action action) {
  try {
    return action();
  } catch (const Error& error) {
    if (error.body() < 0) throw;
    throw located(scene.bodies.at(error.body()), error);
  }
}

class Reader {
 public:
  Reader(fs::path folder, SceneFiles& files) : folder_(std::move(folder)), files_(files) {}

  Scene read(const Draft& draft) && {
    for (const Entry& entry : draft.entries) at(entry.place, [&] { set_scene_key(entry, draft); });
    scene_.bodies.reserve(draft.bodies.size());
    for (const DraftBody& given : draft.bodies) {
      SceneBody body =
          read_body(given, is_in_space(given) ? shared_ : std::span<Entry>(), folder_, files_);
      check(body);
      doubt_up_axis(body);
      scene_.bodies.push_back(std::move(body));
    }
    check_particles_exist(scene_);
    warn_about_particles(scene_);
    if (std::ranges::count(draft.entries, "settle", &Entry::key) == 0 && dresses_a_clip(scene_))
      scene_.settle = character_settling;
    return std::move(scene_);
  }

 private:
  void set_scene_key(const Entry& entry, const Draft& draft) {
    if (std::ranges::count(shared_keys, entry.key) > 0) {
      share(entry, draft);
      return;
    }
    const Parameter* parameter = find_in(scene_table, entry.key);
    if (parameter == nullptr) reject_unknown(entry, draft);
    validate(*parameter, usable_value(entry));
    with_member(scene_, entry.key, [&]<class Number>(Number& member) {
      member = static_cast<Number>(std::get<double>(entry.value));
    });
  }

  void share(const Entry& entry, const Draft& draft) {
    const BodyDef* cloth = find_kind("cloth");
    const bool has_takers = std::ranges::any_of(draft.bodies, is_in_space);
    const auto* list = std::get_if<std::vector<double>>(&entry.value);
    const auto has_key = [&](const DraftBody& body) {
      return find_key(*body.defaults, entry.key) != nullptr;
    };
    // Lattices and particles have keys of these names, with fewer numbers.
    if (!has_takers && (list == nullptr || list->size() != 3) &&
        std::ranges::any_of(draft.bodies, has_key)) {
      reject_unknown(entry, draft);
    }
    validate(find_parameter(*cloth, entry.key), usable_value(entry));
    shared_.push_back(entry);
    const bool used = std::ranges::any_of(draft.bodies, [&](const DraftBody& body) {
      return is_in_space(body) && std::ranges::count(body.entries, entry.key, &Entry::key) == 0;
    });
    if (used) return;
    scene_.warnings.push_back(
        entry.place + ": " + entry.key + " has no effect, because " +
        (has_takers ? "each body has its own" : "the scene has no cloth and no 3D particles"));
  }

  // Any `rotate` shows that the user has looked.
  void doubt_up_axis(const SceneBody& body) {
    if (!body.mesh || !body.mesh->model().maybe_z_up || body.places.contains("rotate")) return;
    scene_.warnings.push_back(
        body.places.at("") + ": " + body.mesh->files()[0].filename().string() +
        " is from Blender, which writes PLY with z up unless told otherwise, and here y is up; "
        "export it with Up: Y and Forward: -Z, or give rotate = [-90, 0, 0], or [0, 0, 0] if it "
        "stands right");
  }

  // A mesh that an earlier body had is not gone over again.
  void check(const SceneBody& body) {
    const Mesh* mesh = nullptr;
    if (const auto* cloth = std::get_if<ClothDef>(&body.def)) mesh = cloth->mesh.get();
    if (const auto* collider = std::get_if<ColliderDef>(&body.def)) mesh = collider->mesh.get();
    if (const auto* emitter = std::get_if<EmitterDef>(&body.def)) mesh = emitter->mesh.get();
    const auto earlier = checked_.find(mesh);
    try {
      validate_change(earlier == checked_.end() ? default_definitions()[body.def.index()]
                                                : scene_.bodies[earlier->second].def,
                      body.def);
    } catch (const Error& error) {
      throw located(body, error);
    }
    if (mesh != nullptr) checked_[mesh] = scene_.bodies.size();
  }

  fs::path folder_;
  SceneFiles& files_;
  Scene scene_;
  std::vector<Entry> shared_;
  std::map<const Mesh*, std::size_t> checked_;  // the last body with each mesh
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

Scene read_scene(Draft draft, const fs::path& folder, SceneFiles& files) {
  wear_own_parts(draft, folder, files);
  return Reader(folder, files).read(draft);
}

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
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    refuse(name, "it is UTF-16; save it as UTF-8");
  Draft draft = parse_draft(text, name);
  for (const std::string& assignment : overrides) apply_override(draft, assignment);
  SceneFiles files;
  Scene scene = read_scene(std::move(draft), folder, files);
  if (scene.bodies.empty())
    refuse(name, "the scene has no bodies; add a table such as [[lattice]]");
  return scene;
}

std::vector<fs::path> input_files(const Scene& scene) {
  std::vector<fs::path> files;
  std::set<std::string_view> seen;
  const auto add = [&](const fs::path& file) {
    if (!file.empty() && seen.insert(file.native()).second) files.push_back(file);
  };
  add(scene.file);
  for (const SceneBody& body : scene.bodies) {
    for (const auto& [key, file] : body.files) add(file.path);
    for (const std::optional<MeshFile>& mesh : {body.mesh, body.detail}) {
      if (mesh) std::ranges::for_each(mesh->files(), add);
    }
    add(body.pins.file);
  }
  return files;
}

std::vector<BodyDef> definitions(const Scene& scene) {
  std::vector<BodyDef> defs;
  defs.reserve(scene.bodies.size());
  for (const SceneBody& body : scene.bodies) defs.push_back(body.def);
  with_places(scene, [&] { fit_capacities(defs); });
  return defs;
}

SceneBody scene_body(const BodyDef& def) {
  const auto file_of = [&](std::string_view key) -> std::optional<MeshFile> {
    if (find_in(parameters(def), key) == nullptr) return std::nullopt;
    const Value value = get_parameter(def, key);
    const auto* mesh = std::get_if<SharedMesh>(&value);
    return mesh == nullptr ? std::nullopt : MeshFile::of(*mesh);
  };
  SceneBody body{.def = def, .mesh = file_of("mesh"), .detail = file_of("detail")};
  if (body.mesh && !body.mesh->part().empty() && std::holds_alternative<ClothDef>(def)) {
    // They count as given, or the saved scene would take it for a character's own part to dress.
    for (const char* key : {"scale", "rotate", "translate", "worn_by", "pin_weights"})
      body.places[key] = body.mesh->part();
  }
  return body;
}

std::size_t element_count(const Scene& scene) {
  std::size_t count = 0;
  for (const BodyDef& def : definitions(scene)) count += billow::element_count(def);
  return count;
}

World make_world(const Scene& scene, WorldOptions options) {
  const std::vector<BodyDef> defs = definitions(scene);
  return with_places(scene, [&] {
    World world(defs, std::move(options));
    // Even for no time, since it finds a wearer or a joint that is missing.
    world.settle(scene.settle, 1 / scene.fps);
    return world;
  });
}

}  // namespace billow::io
