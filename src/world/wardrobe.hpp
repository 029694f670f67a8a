// Puts cloths on the colliders that they name.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "world/cloth.hpp"

namespace billow::world {

using Simulations = std::span<const std::unique_ptr<Simulation>>;

// Null for a body of another kind.
inline Cloth* as_cloth(Simulation& body) {
  return std::holds_alternative<ClothDef>(body.definition()) ? static_cast<Cloth*>(&body) : nullptr;
}

inline Collider* as_collider(Simulation& body) {
  return std::holds_alternative<ColliderDef>(body.definition()) ? static_cast<Collider*>(&body)
                                                                : nullptr;
}

class Wardrobe {
 public:
  // Dresses a new cloth if its wearer has joined. Throws if it does not suit it.
  void put_on(Cloth& cloth);

  // These take bodies of any kind. Refresh a collider's name after either.
  void join(Simulation& body);
  void leave(Simulation& body);
  // Once the collider has its new name. Refresh both after it.
  void rename(const Collider& collider, const std::string& old_name);

  // Call it when a collider of this name has come, gone, begun anew or jumped. A cloth that cannot
  // be worn may only be waiting for the next change, so that is no error yet.
  void refresh(const std::string& name);
  void refresh_all();
  // Now it is. `bodies` are all that have joined.
  void require_worn(Simulations bodies);

  // Those whose worn_by is this.
  [[nodiscard]] std::span<Cloth* const> cloths_of(const std::string& name) const;

 private:
  // The bodies that use one name.
  struct Outfit {
    std::vector<const Collider*> wearers;
    std::vector<Cloth*> cloths;

    [[nodiscard]] const Collider* sole_wearer() const {
      return wearers.size() == 1 ? wearers[0] : nullptr;
    }
  };

  void remove(const std::string& name, const Simulation& body);
  void wear_or_refuse(Cloth& cloth) const;

  std::map<std::string, Outfit> outfits_;
  bool waiting_ = false;  // a cloth may be unworn
};

}  // namespace billow::world
