#include "body_reader.hpp"

#include <algorithm>

#include "input_file.hpp"
#include "keys.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;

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
    for (const Entry& entry : shared) set(entry.key, entry);
    for (const Entry& entry : given_.entries) {
      at(entry.place, [&] { read_entry(entry); });
    }
    try {
      if (auto* cloth = std::get_if<ClothDef>(&body_.def)) finish_cloth(*cloth);
      if (is_collider()) finish_collider();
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
    const Value& value = usable_value(entry);
    if (is_cloth() && read_cloth_key(target, entry)) return;

    Parameter parameter = find_parameter(body_.def, name);
    parameter.name = entry.key;
    if (parameter.type == ParameterType::array && !is_none(entry)) {
      const fs::path path = path_in(entry, "the path of a .npy file or \"none\"");
      about(entry.key, [&] { body_.files[name] = files_.array(path, parameter.columns); });
      set_parameter(body_.def, name, body_.files[name].array);
    } else {
      const Value given = parameter.choices.empty() ? value : as_choice(parameter, value);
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
    const std::string& name = text_in(entry, expected);
    if (name.empty()) reject(entry.key, entry.key + " must be " + expected);
    return entry.overridden ? fs::path(name) : folder_ / name;
  }

  // False for the keys that the parameter table reads. Files wait until all keys are known.
  bool read_cloth_key(std::string_view target, const Entry& entry) {
    PinSource& pins = body_.pins;
    if (target == "mesh") {
      if (!is_none(entry)) mesh_ = path_in(entry, "the path of a mesh file or \"none\"");
    } else if (target == extra::part) {
      part_ = text_in(entry, "a name in quotes");
    } else if (target == extra::self_collision) {
      const bool* flag = std::get_if<bool>(&entry.value);
      if (flag == nullptr) reject(entry.key, entry.key + " must be true or false");
      body_.self_collision = *flag;
    } else if (target == extra::group) {
      pins.group = text_in(entry, "a name in quotes");
    } else if (target == extra::threshold) {
      validate({.name = entry.key, .type = ParameterType::number}, entry.value);
      pins.threshold = std::get<double>(entry.value);
    } else if (target == extra::region_min || target == extra::region_max) {
      validate({.name = entry.key, .type = ParameterType::numbers, .columns = 3}, entry.value);
    } else if (target == "pin_weights" && !is_none(entry)) {
      const fs::path path = path_in(entry, "a painted channel, a .npy file or \"none\"");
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
    const MeshFile* file = mesh_.empty() ? nullptr : &read_mesh();
    if (file != nullptr) {
      body_.mesh = *file;
      cloth.mesh = file->mesh();
    } else if (!part_.empty() && entry_for("mesh") == nullptr) {
      reject("part", "part names something in a mesh file, but the cloth has no mesh");
    }
    join_region(cloth);

    PinSource& pins = body_.pins;
    const bool painted = !pins.channel.empty() || !pins.file.empty();
    if (entry_for(extra::threshold) != nullptr && entry_for("pin_weights") == nullptr) {
      reject(extra::threshold, "pins.threshold needs pins.weights");
    }
    if (file == nullptr && !pins.group.empty()) {
      reject(extra::group, "pins.group names something in a mesh file, but the cloth has no mesh");
    }
    if (file == nullptr && !pins.channel.empty()) {
      reject("pin_weights", "pin_weights must be a .npy file, because a sheet is not painted");
    }
    if (!painted && pins.group.empty()) return;
    pins.weights = files_.pin_weights(pins, file, billow::element_count(body_.def));
    if (!pins.file.empty()) pins.file = fs::absolute(pins.file);
    cloth.pin_weights = pins.weights;
  }

  const MeshFile& read_mesh() {
    for (const std::string_view key : {"sheet_size", "sheet_vertices"}) {
      const Entry* sheet = entry_for(key);
      // A mesh from the command line takes the place of the scene's sheet.
      if (sheet == nullptr || (entry_for("mesh")->overridden && !sheet->overridden)) continue;
      reject(key, std::string(key) + " is for a sheet, but the cloth has a mesh");
    }
    try {
      return files_.mesh(mesh_, part_);
    } catch (const Error& error) {
      const std::string key = error.key() == extra::part ? error.key() : "mesh";
      throw Error(error.kind(), key + ": " + error.what(), key);
    }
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
    if (head == "mesh" || head == "clip") {
      reject(entry.key,
             entry.key + ": this version has no mesh colliders; use " + shape_list() + " instead");
    }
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
    if (shape_.empty()) reject("", "a collider needs a shape: " + shape_list());
    set_parameter(body_.def, "shape", shape_);
    for (const auto& [target, entry] : entries_) {
      const std::string name(target);
      const bool general = scene_keys(body_.def, name).front() == name;
      if (general || find_key(body_.def, shape_ + '.' + name) != nullptr) continue;
      reject(name, name + " is not a key of a " + shape_);
    }
  }

  static std::string shape_list() {
    std::string text;
    for (const std::string_view& name : shape_names()) {
      text += text.empty() ? "" : &name == &shape_names().back() ? " or " : ", ";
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
