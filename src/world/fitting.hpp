// How a cloth is skinned to its wearer, which like cloths on like wearers share.
#pragma once

#include <memory>
#include <string>

#include "prepare/cloth.hpp"
#include "prepare/guide.hpp"
#include "world/affine.hpp"
#include "world/registry.hpp"

namespace billow::world {

struct Fitting {
  // Its positions are in the wearer's own axes or, without one, the prepared surface's.
  std::shared_ptr<const prepare::Guide> guide;
  // The one with the most weight at the pins, or on the whole cloth if there are none.
  std::size_t main_joint = 0;
  double gap = 0;  // from the cloth to the wearer's mesh where they are nearest, in its units

  // The rest is what it was made for.
  const prepare::Cloth* cloth = nullptr;
  SharedMesh body;
  std::optional<Shape> shape;
  Affine onto;
  std::string joint;
  std::optional<float> max_distance;
  SharedArray distance_weights;
};

class Fittings {
 public:
  // `onto` takes the prepared surface to the wearer's own axes. `wearer` may be null. Throws if the
  // definition's joint is unknown.
  std::shared_ptr<const Fitting> fit(const ClothDef& def, const prepare::Cloth& cloth,
                                     const ColliderDef* wearer, const Affine& onto);

 private:
  Registry<const prepare::Cloth*, const Fitting> made_;
};

}  // namespace billow::world
