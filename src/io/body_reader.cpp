#include "body_reader.hpp"

#include <algorithm>

#include "accents.hpp"
#include "billow/shapes.hpp"
#include "input_file.hpp"
#include "keys.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* painted = "a painted channel, a .npy file or \"none\"";

bool is_none(const Entry& entry) {
  return entry.value == Value(std::string("none"));
}

// "Flag nylon" and "flag_nylon" are "flag-nylon".
Value as_choice(const Parameter& parameter, const Value& value) {
  const auto* given = std::get_if<std::string>(&value);
  if (given == nullptr) return value;
  std::string word = lower_case(*given);
  std::ranges::replace_if(word, [](char letter) { return letter == ' ' || letter == '_'; }, '-');
  return std::ranges::count(parameter.choices, word) > 0 ? Value(word) : value;
}

class BodyReader {
 public:
  BodyReader(const DraftBody& given, const fs::path& folder, SceneFiles& files)
      : given_(given), folder_(folder), files_(files), body_{.def = *given.defaults} {
    body_.places[""] = given.place;
  }

  SceneBody read(std::span<const Entry> shared) && {
    // The other keys' defaults and lengths follow this one, wherever it stands.
    const auto first = std::ranges::find(given_.entries, "dimensions", &Entry::key);
    if (first != given_.entries.end()) at(first->place, [&] { read_entry(*first); });
    for (const Entry& entry : shared) set(entry.key, entry);
    for (const Entry& entry : given_.entries) {
      if (entry.key != "dimensions") at(entry.place, [&] { read_entry(entry); });
    }
    try {
      if (auto* cloth = std::get_if<ClothDef>(&body_.def)) finish_cloth(*cloth);
      if (is_collider()) finish_collider();
      if (auto* emitter = std::get_if<EmitterDef>(&body_.def)) finish_emitter(*emitter);
    } catch (const Error& error) {
      throw located(body_, error);
    }
    return std::move(body_);
  }

 private:
  [[nodiscard]] bool is_cloth() const { return std::holds_alternative<ClothDef>(body_.def); }
  [[nodiscard]] bool is_collider() const { return std::holds_alternative<ColliderDef>(body_.def); }

  // The entry that gave a parameter or an extra, or null.
  [[nodiscard]] const Entry* entry_for(std::string_view target) const {
    const auto found = entries_.find(target);
    return found == entries_.end() ? nullptr : found->second;
  }

  void read_entry(const Entry& entry) {
    if (is_collider()) note_shape(entry);
    if (entry.unusable == empty_table && is_table_name(body_.def, entry.key)) return;
    const Key* key = find_key(body_.def, entry.key);
    if (key == nullptr) reject_unknown(entry);

    // Another spelling of the key can replace it, but only from the command line.
    const bool replaced =
        std::any_of(&entry + 1, std::to_address(given_.entries.end()), [&](const Entry& later) {
          const Key* other = later.overridden ? find_key(body_.def, later.key) : nullptr;
          return other != nullptr && other->target == key->target;
        });
    if (replaced) return;
    if (const Entry* earlier = entry_for(key->target)) {
      reject(entry.key, entry.key + " repeats " + earlier->key + " (" + earlier->place + ')');
    }
    entries_[key->target] = &entry;
    set(key->target, entry);
  }

  [[noreturn]] void reject_unknown(const Entry& entry) const {
    if (std::ranges::count(scene_parameters(), entry.key, &Parameter::name) > 0) {
      reject(entry.key, entry.key + " is a key of the whole scene; " +
                            (entry.overridden ? "write " + entry.key + "=VALUE"
                                              : "move it above the first table"));
    }
    if (is_table_name(body_.def, entry.key)) {
      reject(entry.key, entry.key + " must be a table, as in " + entry.key + " = { KEY = VALUE }");
    }
    reject(entry.key, unknown_key_message(body_.def, entry.key));
  }

  void set(std::string_view target, const Entry& entry) {
    const std::string name(target);
    body_.places[name] = entry.place;
    body_.spellings.erase(name);
    if (entry.key != name) body_.spellings[name] = entry.key;
    if (target == extra::without) return read_without(entry);
    const Value& value = usable_value(entry);
    if (read_mesh_key(target, entry)) return;
    if (is_cloth() && read_cloth_key(target, entry)) return;

    Parameter parameter = find_parameter(body_.def, name);
    parameter.name = entry.key;
    if (parameter.type == ParameterType::array && !is_none(entry)) {
      const fs::path path = path_in(entry, "the path of a .npy file or \"none\"");
      about(entry.key, [&] { body_.files[name] = files_.array(path, parameter.columns); });
      set_parameter(body_.def, name, body_.files[name].array);
    } else {
      Value given = parameter.choices.empty() ? value : as_choice(parameter, value);
      // As a model's clips and joints are.
      if (auto* text = std::get_if<std::string>(&given)) *text = composed(*text);
      // Here too, so that a message has the key as it was written.
      validate(parameter, given);
      set_parameter(body_.def, name, given);
    }
  }

  static const std::string& text_in(const Entry& entry, const std::string& expected) {
    const auto* text = std::get_if<std::string>(&entry.value);
    if (text == nullptr || text->find('\0') != std::string::npos) {
      reject(entry.key, entry.key + " must be " + expected);
    }
    return *text;
  }

  [[nodiscard]] fs::path path_in(const Entry& entry, const std::string& expected) const {
    if (text_in(entry, expected).empty()) reject(entry.key, entry.key + " must be " + expected);
    return path_of(entry, folder_);
  }

  void read_without(const Entry& entry) {
    without_ = entry.names;
    if (!entry.names.empty() || is_empty_list(entry)) return;
    without_ = {text_in(entry, "a name in quotes, or a list of them")};
  }

  // This and the next are false for the keys that the parameter table reads. Files wait until all
  // keys are known.
  bool read_mesh_key(std::string_view target, const Entry& entry) {
    if (target == "mesh" || target == "detail") {
      if (is_none(entry)) return true;
      (target == "mesh" ? mesh_ : detail_) = path_in(entry, "the path of a mesh file or \"none\"");
    } else if (target == extra::part || target == extra::detail_part) {
      (target == extra::part ? part_ : detail_part_) = text_in(entry, "a name in quotes");
    } else if (target == extra::fineness) {
      validate({.name = entry.key, .type = ParameterType::integer, .range = {0, max_fineness}},
               entry.value);
      fineness_ = static_cast<int>(std::get<double>(entry.value));
    } else {
      return false;
    }
    return true;
  }

  bool read_cloth_key(std::string_view target, const Entry& entry) {
    PinSource& pins = body_.pins;
    if (target == extra::edge) {
      static constexpr std::array<std::string_view, 2> edges{"top", "none"};
      validate({.name = entry.key, .type = ParameterType::choice, .choices = edges}, entry.value);
      pins.top_edge = !is_none(entry);
    } else if (target == "distance_weights" && !is_none(entry)) {
      if (ending_of(path_in(entry, painted)) == ".npy") return false;
      body_.distances.name = std::get<std::string>(entry.value);
    } else if (target == extra::group) {
      pins.group = text_in(entry, "a name in quotes");
    } else if (target == extra::threshold) {
      validate({.name = entry.key, .type = ParameterType::number}, entry.value);
      pins.threshold = std::get<double>(entry.value);
    } else if (target == extra::region_min || target == extra::region_max) {
      validate({.name = entry.key, .type = ParameterType::numbers, .columns = 3}, entry.value);
    } else if (target == "pin_weights" && !is_none(entry)) {
      const fs::path path = path_in(entry, painted);
      if (ending_of(path) == ".npy") {
        pins.file = path;
      } else {
        pins.channel = std::get<std::string>(entry.value);
      }
    } else {
      return target == "pins" && is_none(entry);
    }
    return true;
  }

  void finish_cloth(ClothDef& cloth) {
    if (!mesh_.empty()) check_no_sheet();
    const MeshFile* file = read_mesh(cloth.mesh);
    read_detail(cloth);
    read_distances(cloth, file);
    join_region(cloth);

    PinSource& pins = body_.pins;
    const bool weighted = !pins.channel.empty() || !pins.file.empty();
    if (entry_for(extra::threshold) != nullptr && entry_for("pin_weights") == nullptr) {
      reject(extra::threshold, "pins.threshold needs pins.weights");
    }
    if (file == nullptr && !pins.group.empty()) {
      reject(extra::group, "pins.group names something in a mesh file, but there is no such file");
    }
    if (file == nullptr && !pins.channel.empty()) {
      reject("pin_weights", "pin_weights must be a .npy file, because the cloth has no mesh file");
    }
    if (!weighted && pins.group.empty() && !pins.top_edge) return;
    pins.weights = files_.pin_weights(pins, file, cloth);
    if (!pins.file.empty()) pins.file = fs::absolute(pins.file);
    cloth.pin_weights = pins.weights;
  }

  void check_no_sheet() const {
    for (const std::string_view key : {"sheet_size", "sheet_vertices"}) {
      const Entry* sheet = entry_for(key);
      // A mesh from the command line takes the place of the scene's sheet.
      if (sheet == nullptr || (entry_for("mesh")->overridden && !sheet->overridden)) continue;
      reject(key, std::string(key) + " is for a sheet, but the cloth has a mesh");
    }
  }

  // Null unless the key names a built-in mesh.
  SharedMesh read_builtin(const std::string& key, int fineness) {
    const Entry* entry = entry_for(key);
    if (entry == nullptr || is_none(*entry)) return {};
    const auto& name = std::get<std::string>(entry->value);
    if (std::ranges::count(builtin_mesh_names(), name) == 0) {
      if (name.find_first_of("./") != std::string::npos) return {};
      reject(key, key + ": " + in_quotes(name) + " is neither a mesh file nor a built-in mesh (" +
                      either(builtin_mesh_names()) + ')');
    }
    return (body_.builtins[key] = files_.builtin(name, fineness)).mesh;
  }

  // The file that gave `mesh`, or null.
  const MeshFile* read_mesh(SharedMesh& mesh) {
    mesh = read_builtin("mesh", fineness_);
    if (!mesh && entry_for(extra::fineness) != nullptr) {
      reject(extra::fineness, "fineness is for a built-in mesh");
    }
    if (mesh || mesh_.empty()) {
      const bool dropped = !mesh && entry_for("mesh") != nullptr;
      if (dropped || (part_.empty() && without_.empty())) return nullptr;
      const std::string key(part_.empty() ? extra::without : extra::part);
      reject(key, key + " names something in a mesh file, but there is no such file");
    }
    try {
      const MeshFile& file = files_.mesh(mesh_, part_, without_);
      body_.mesh = file;
      mesh = file.mesh();
      return &file;
    } catch (const Error& error) {
      const bool named = error.key() == extra::part || error.key() == extra::without;
      const std::string key = named ? error.key() : "mesh";
      throw Error(error.kind(), key + ": " + error.what(), key);
    }
  }

  void read_detail(ClothDef& cloth) {
    cloth.detail = read_builtin("detail", std::min(fineness_ + 1, max_fineness));
    if (cloth.detail && detail_part_.empty()) return;
    // A part alone is one of the cloth's own file.
    const bool own_file = entry_for("detail") == nullptr && !detail_part_.empty();
    const fs::path& path = own_file ? mesh_ : detail_;
    if (own_file && path.empty()) reject(extra::detail_part, "detail_part needs detail or mesh");
    if (path.empty()) return;
    about(own_file ? extra::detail_part : "detail",
          [&] { body_.detail = files_.mesh(path, detail_part_, {}); });
    cloth.detail = body_.detail->mesh();
  }

  void read_distances(ClothDef& cloth, const MeshFile* file) {
    PaintedChannel& distances = body_.distances;
    if (distances.name.empty()) return;
    if (file == nullptr) {
      reject("distance_weights",
             "distance_weights must be a .npy file, because the cloth has no mesh file");
    }
    about("distance_weights", [&] { distances.weights = files_.channel(*file, distances.name); });
    cloth.distance_weights = distances.weights;
  }

  void join_region(ClothDef& cloth) {
    const std::array ends{entry_for(extra::region_min), entry_for(extra::region_max)};
    const Entry* const any = ends[0] != nullptr ? ends[0] : ends[1];
    if (any == nullptr) return;
    if (!cloth.pin_region && std::ranges::count(ends, nullptr) > 0) {
      reject(any->key, "pins.region needs both min and max");
    }
    Region region = cloth.pin_region.value_or(Region{});
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (ends[i] == nullptr) continue;
      std::ranges::copy(std::get<std::vector<double>>(ends[i]->value), &region[3 * i]);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (region[axis] <= region[axis + 3]) continue;
      reject(any->key, std::string("pins.region.min is above max along ") + "xyz"[axis]);
    }
    cloth.pin_region = region;
    body_.places["pin_region"] = any->place;
    body_.spellings["pin_region"] = "pins.region";
  }

  void note_shape(const Entry& entry) {
    const std::string_view head = head_of(entry.key);
    if (!is_shape_name(head)) return;
    if (!shape_.empty() && shape_ != head) {
      reject(entry.key, "a collider has one shape, but this one is a " + shape_ + " and a " +
                            std::string(head) + "; give each its own [[collider]]");
    }
    shape_ = head;
  }

  void finish_collider() {
    if (entry_for("shape") != nullptr) {
      const auto named = std::get<std::string>(get_parameter(body_.def, "shape"));
      if (!shape_.empty() && shape_ != named) {
        reject("shape", "shape is \"" + named + "\", but the collider has a " + shape_ + " table");
      }
      shape_ = named;
    }
    if (shape_.empty()) reject("", "a collider needs a shape: " + either(shape_names()));
    set_parameter(body_.def, "shape", shape_);
    for (const auto& [target, entry] : entries_) {
      const std::string name(target);
      const bool general =
          needs_mesh(name) ? shape_ == "mesh" : scene_keys(body_.def, name).front() == name;
      if (general || find_key(body_.def, shape_ + '.' + name) != nullptr) continue;
      reject(name, name + " is not a key of a " + shape_);
    }
    if (shape_ != "mesh") return;
    if (mesh_.empty()) reject("mesh", "mesh must be the path of a mesh file");
    read_mesh(std::get<ColliderDef>(body_.def).mesh);
  }

  // Without a shape, the key of one names it.
  void finish_emitter(EmitterDef& emitter) {
    read_mesh(emitter.mesh);
    if (entry_for("shape") != nullptr) return;
    if (entry_for("radius") != nullptr) emitter.shape = EmitterShape::sphere;
    if (entry_for("size") != nullptr) emitter.shape = EmitterShape::box;
    if (emitter.mesh) emitter.shape = EmitterShape::mesh;
  }

  static std::string either(std::span<const std::string_view> names) {
    std::string text;
    for (const std::string_view& name : names) {
      text += text.empty() ? "" : &name == &names.back() ? " or " : ", ";
      text += name;
    }
    return text;
  }

  const DraftBody& given_;
  const fs::path& folder_;
  SceneFiles& files_;
  SceneBody body_;
  std::map<std::string_view, const Entry*> entries_;  // by target
  fs::path mesh_;
  std::string part_;
  std::vector<std::string> without_;
  int fineness_ = default_fineness;
  fs::path detail_;
  std::string detail_part_;
  std::string shape_;
};

}  // namespace

SceneBody read_body(const DraftBody& given, std::span<const Entry> shared, const fs::path& folder,
                    SceneFiles& files) {
  return BodyReader(given, folder, files).read(shared);
}

Error located(const SceneBody& body, const Error& error) {
  std::string message = error.what();
  const auto spelling = body.spellings.find(error.key());
  if (spelling != body.spellings.end() && message.starts_with(error.key())) {
    message.replace(0, error.key().size(), spelling->second);
  }
  auto place = body.places.find(error.key());
  if (place == body.places.end()) place = body.places.find("");
  if (place != body.places.end()) message.insert(0, place->second + ": ");
  return {error.kind(), message, error.key(), error.body()};
}

}  // namespace billow::io
