#include "own_parts.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "keys.hpp"

namespace billow::io {
namespace {

// Empty unless the key is there and is text.
std::string text_of(DraftBody& body, std::string_view key) {
  const Entry* entry = find_entry(body, key);
  const auto* text = entry == nullptr ? nullptr : std::get_if<std::string>(&entry->value);
  return text == nullptr ? "" : *text;
}

void leave_out(DraftBody& collider, const Entry& part) {
  const auto* name = std::get_if<std::string>(&part.value);
  if (name == nullptr || name->empty()) return;
  Entry* list = find_entry(collider, extra::without);
  if (list == nullptr) {
    collider.entries.push_back({std::string(extra::without), *name, part.place});
    return;
  }
  if (list->names.empty()) {
    const auto* one = std::get_if<std::string>(&list->value);
    if (one == nullptr && !is_empty_list(*list)) return;
    if (one != nullptr) list->names = {*one};
  }
  if (std::ranges::count(list->names, *name) == 0) list->names.push_back(*name);
}

class Dresser {
 public:
  Dresser(Draft& draft, const std::filesystem::path& folder, SceneFiles& files)
      : folder_(folder), files_(files) {
    for (DraftBody& body : draft.bodies) {
      if (!std::holds_alternative<ColliderDef>(*body.defaults)) continue;
      names_.insert(text_of(body, "name"));
      const std::string file = file_of(body, "mesh");
      if (!file.empty()) colliders_[file].push_back(&body);
    }
  }

  void dress(DraftBody& cloth) {
    const std::string file = file_of(cloth, "mesh");
    const std::string part = text_of(cloth, extra::part);
    DraftBody* collider = part.empty() ? nullptr : wearer(cloth, file, part);
    if (collider == nullptr) return;

    const Entry cause = *find_entry(cloth, extra::part);
    leave_out(*collider, cause);
    const Entry* detail = find_entry(cloth, extra::detail_part);
    if (detail != nullptr &&
        (find_entry(cloth, "detail") == nullptr || file_of(cloth, "detail") == file)) {
      leave_out(*collider, *detail);
    }
    for (const std::string_view key : {"scale", "rotate", "translate"}) {
      const Entry* placing = find_entry(*collider, key);
      if (placing != nullptr && find_entry(cloth, key) == nullptr)
        cloth.entries.push_back(*placing);
    }
    if (find_entry(cloth, "worn_by") == nullptr)
      cloth.entries.push_back({"worn_by", name_of(*collider), cause.place});
    if (!says_what_is_held(cloth))
      cloth.entries.push_back({std::string(extra::edge), std::string("top"), cause.place});
  }

 private:
  std::string file_of(DraftBody& body, std::string_view key) {
    const std::string name = text_of(body, key);
    if (name.find('.') == std::string::npos || name.find('\0') != std::string::npos) return {};
    return files_.identity(path_of(*find_entry(body, key), folder_)).string();
  }

  // In a crowd from one file, the nth cloth of a part belongs to the nth collider.
  DraftBody* wearer(DraftBody& cloth, const std::string& file, const std::string& part) {
    const auto found = colliders_.find(file);
    if (found == colliders_.end()) return nullptr;
    const std::vector<DraftBody*>& colliders = found->second;
    const std::size_t earlier = seen_[{file, part}]++;
    const std::string name = text_of(cloth, "worn_by");
    if (name.empty()) return colliders[earlier % colliders.size()];
    const auto named = std::ranges::find_if(
        colliders, [&](DraftBody* collider) { return text_of(*collider, "name") == name; });
    return named == colliders.end() ? nullptr : *named;
  }

  std::string name_of(DraftBody& collider) {
    if (find_entry(collider, "name") != nullptr) return text_of(collider, "name");
    std::string name = "body";
    while (!names_.insert(name).second) name = "body" + std::to_string(++number_);
    collider.entries.push_back({"name", name, collider.place});
    return name;
  }

  const std::filesystem::path& folder_;
  SceneFiles& files_;
  std::map<std::string, std::vector<DraftBody*>> colliders_;  // by file
  std::map<std::pair<std::string, std::string>, std::size_t> seen_;
  std::set<std::string> names_;
  int number_ = 1;
};

}  // namespace

bool says_what_is_held(const DraftBody& cloth) {
  static constexpr std::array<std::string_view, 8> holding{
      "pins",      "pin_region", "pin_weights",     "distance_weights",
      extra::edge, extra::group, extra::region_min, extra::region_max};
  return std::ranges::any_of(cloth.entries, [&](const Entry& entry) {
    const Key* key = find_key(*cloth.defaults, entry.key);
    return key != nullptr && std::ranges::count(holding, key->target) > 0;
  });
}

void wear_own_parts(Draft& draft, const std::filesystem::path& folder, SceneFiles& files) {
  Dresser dresser(draft, folder, files);
  for (DraftBody& body : draft.bodies) {
    if (std::holds_alternative<ClothDef>(*body.defaults)) dresser.dress(body);
  }
}

}  // namespace billow::io
