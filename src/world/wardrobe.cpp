#include "world/wardrobe.hpp"

#include "billow/error.hpp"
#include "world/values.hpp"

namespace billow::world {

void Wardrobe::put_on(Cloth& cloth) {
  const auto outfit = outfits_.find(cloth.def().worn_by);
  if (outfit != outfits_.end()) cloth.wear(outfit->second.sole_wearer());
}

void Wardrobe::join(Simulation& body) {
  if (Cloth* cloth = as_cloth(body); cloth != nullptr && !cloth->def().worn_by.empty()) {
    outfits_[cloth->def().worn_by].cloths.push_back(cloth);
    waiting_ = true;
  }
  if (const Collider* collider = as_collider(body)) rename(*collider, {});
}

void Wardrobe::leave(Simulation& body) {
  if (const Cloth* cloth = as_cloth(body)) remove(cloth->def().worn_by, body);
  if (const Collider* collider = as_collider(body)) remove(collider->def().name, body);
}

void Wardrobe::rename(const Collider& collider, const std::string& old_name) {
  remove(old_name, collider);
  if (!collider.def().name.empty()) outfits_[collider.def().name].wearers.push_back(&collider);
}

void Wardrobe::remove(const std::string& name, const Simulation& body) {
  const auto found = outfits_.find(name);
  if (found == outfits_.end()) return;
  auto& [wearers, cloths] = found->second;
  std::erase(wearers, &body);
  std::erase(cloths, &body);
  if (wearers.empty() && cloths.empty()) outfits_.erase(found);
}

void Wardrobe::refresh(const std::string& name) {
  const auto found = outfits_.find(name);
  if (found == outfits_.end()) return;
  const Outfit& outfit = found->second;
  waiting_ |= outfit.sole_wearer() == nullptr;
  for (Cloth* cloth : outfit.cloths) {
    try {
      cloth->wear(outfit.sole_wearer());
    } catch (const Error&) {
      waiting_ = true;
    }
  }
}

std::span<Cloth* const> Wardrobe::cloths_of(const std::string& name) const {
  const auto found = outfits_.find(name);
  return found != outfits_.end() ? found->second.cloths : std::span<Cloth* const>();
}

void Wardrobe::refresh_all() {
  for (const auto& [name, outfit] : outfits_) refresh(name);
}

void Wardrobe::require_worn(Simulations bodies) {
  for (std::size_t i = 0; waiting_ && i < bodies.size(); ++i) {
    Cloth* cloth = as_cloth(*bodies[i]);
    if (cloth == nullptr || cloth->def().worn_by.empty()) continue;
    try {
      wear_or_refuse(*cloth);
    } catch (const Error& error) {
      throw Error(error.kind(), error.what(), error.key(), static_cast<int>(i));
    }
  }
  waiting_ = false;
}

void Wardrobe::wear_or_refuse(Cloth& cloth) const {
  const std::string& name = cloth.def().worn_by;
  const Outfit& outfit = outfits_.at(name);
  cloth.wear(outfit.sole_wearer());
  if (outfit.wearers.size() > 1) {
    reject("worn_by", '"' + name.substr(0, 80) + "\" is the name of " +
                          std::to_string(outfit.wearers.size()) + " colliders; give each its own");
  }
  if (!outfit.wearers.empty() || cloth.was_ever_worn()) return;
  std::vector<std::string_view> names;
  for (const auto& [known, other] : outfits_) {
    if (!other.wearers.empty()) names.emplace_back(known);
  }
  reject_name("worn_by", name, "the colliders' names", names);
}

}  // namespace billow::world
