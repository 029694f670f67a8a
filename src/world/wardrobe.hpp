// Puts cloths on the colliders that they name.
#pragma once

#include <memory>
#include <span>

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
  // Dresses a new cloth if its wearer is among the bodies. Throws if it does not suit it.
  void put_on(Cloth& cloth, Simulations bodies);

  // Call it when a collider has come, gone, begun anew, jumped or changed its name. A cloth that
  // cannot be worn may only be waiting for the next change, so that is no error yet.
  void refresh(Simulations bodies);
  // Now it is.
  void require_worn(Simulations bodies);

 private:
  void dress(Simulations bodies, bool strict);

  bool waiting_ = false;
};

}  // namespace billow::world
