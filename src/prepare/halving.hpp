// The step that every tree over space is built by.
#pragma once

#include <cstdint>
#include <span>

#include "prepare/box.hpp"

namespace billow::prepare {

// A vertex or a triangle.
struct Placed {
  Vec3<float> position;
  std::uint32_t index;
};

// Brings the `count` lowest along the longest extent to the front. The two parts are the same with
// any standard library, but the order within them is not.
inline void split_across(std::span<Placed> things, std::size_t count) {
  Box box;
  for (const auto& [p, index] : things) box.add({p.x, p.y, p.z});
  const Point extent = box.high - box.low;
  const auto axis = extent.x >= max(extent.y, extent.z) ? &Vec3<float>::x
                    : extent.y >= extent.z              ? &Vec3<float>::y
                                                        : &Vec3<float>::z;
  std::ranges::nth_element(
      things, things.begin() + static_cast<std::ptrdiff_t>(count), {},
      [axis](const Placed& thing) { return std::pair(thing.position.*axis, thing.index); });
}

}  // namespace billow::prepare
