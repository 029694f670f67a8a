// How a cloth lies on a mesh collider as both start, which tells its units and whether it is worn.
#pragma once

#include <optional>

#include "billow/billow.hpp"

namespace billow::io {

struct Extent {
  explicit Extent(std::span<const float> positions);
  // The diagonal.
  [[nodiscard]] double size() const;

  Float3 low;
  Float3 high;
};

class GarmentFit {
 public:
  explicit GarmentFit(const ColliderDef& body);

  [[nodiscard]] const Extent& body() const { return extent_; }
  // Whether a tenth of the cloth follows the body's surface.
  [[nodiscard]] bool hugs(const ClothDef& cloth) const;
  // Whether these of its vertices are near enough to be fastened to the body.
  [[nodiscard]] bool touches(const ClothDef& cloth, const Indices& vertices) const;
  // Of the usual units and the body's own, the only one in which the cloth hugs the body
  // without cutting through it.
  [[nodiscard]] std::optional<float> fitting_scale(const ClothDef& cloth) const;

 private:
  // Signed distances from the body of a sample of the points, nearest first.
  [[nodiscard]] std::vector<float> gaps(std::span<const float> points) const;
  // The distance from the body within which that share of the points lie.
  [[nodiscard]] double gap(std::span<const float> points, double share) const;
  [[nodiscard]] bool cuts_through(const ClothDef& cloth) const;

  float scale_;
  Mesh placed_;
  Extent extent_;
};

// x, y, z of the simulated mesh, in the world.
std::vector<float> placed_positions(const ClothDef& cloth);

// The lowest that a mesh collider gets, at rest or in its clip, m.
float lowest_point(const ColliderDef& body);

}  // namespace billow::io
