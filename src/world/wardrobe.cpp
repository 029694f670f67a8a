#include "world/wardrobe.hpp"

#include <map>

#include "billow/error.hpp"
#include "world/values.hpp"

namespace billow::world {
namespace {

using Wearers = std::multimap<std::string_view, const Collider*>;

Wearers wearers_among(Simulations bodies) {
  Wearers wearers;
  for (const auto& body : bodies) {
    const Collider* collider = as_collider(*body);
    if (collider != nullptr && !collider->def().name.empty())
      wearers.emplace(collider->def().name, collider);
  }
  return wearers;
}

void wear(Cloth& cloth, const Wearers& wearers) {
  const std::string& name = cloth.def().worn_by;
  const std::size_t count = wearers.count(name);
  cloth.wear(count == 1 ? wearers.find(name)->second : nullptr);
  if (count > 1) {
    reject("worn_by", '"' + name.substr(0, 80) + "\" is the name of " + std::to_string(count) +
                          " colliders; give each its own");
  }
  if (count == 1 || cloth.was_ever_worn()) return;
  std::vector<std::string_view> names;
  for (const auto& [known, collider] : wearers) names.push_back(known);
  reject_name("worn_by", name, "the colliders' names", names);
}

}  // namespace

void Wardrobe::put_on(Cloth& cloth, Simulations bodies) {
  if (cloth.def().worn_by.empty()) return;
  waiting_ = true;
  for (const auto& body : bodies) {
    const Collider* collider = as_collider(*body);
    if (collider != nullptr && collider->def().name == cloth.def().worn_by) {
      cloth.wear(collider);
      return;
    }
  }
}

void Wardrobe::refresh(Simulations bodies) {
  dress(bodies, false);
}

void Wardrobe::require_worn(Simulations bodies) {
  if (waiting_) dress(bodies, true);
}

void Wardrobe::dress(Simulations bodies, bool strict) {
  std::optional<Wearers> wearers;
  waiting_ = true;  // in case of an exception
  bool waiting = false;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    Cloth* cloth = as_cloth(*bodies[i]);
    if (cloth == nullptr || cloth->def().worn_by.empty()) continue;
    try {
      if (!wearers) wearers = wearers_among(bodies);
      // Wording an error for each of a crowd's cloths, each time a body is added, would be slow.
      if (!strict && !wearers->contains(cloth->def().worn_by)) {
        cloth->wear(nullptr);
        waiting = true;
      } else {
        wear(*cloth, *wearers);
      }
    } catch (const Error& error) {
      if (strict) throw Error(error.kind(), error.what(), error.key(), static_cast<int>(i));
      waiting = true;
    }
  }
  waiting_ = waiting;
}

}  // namespace billow::world
