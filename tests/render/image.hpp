// Pixels, and what the tests ask about them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "billow/bodies.hpp"

namespace billow::test {

struct Image {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> rgba{};

  // From 0 to 255.
  [[nodiscard]] Float3 at(Float2 pixel) const {
    const std::size_t first = 4 * (static_cast<int>(pixel[1]) * width + static_cast<int>(pixel[0]));
    return {1.0F * rgba.at(first), 1.0F * rgba.at(first + 1), 1.0F * rgba.at(first + 2)};
  }

  // Of any channel, from `colour`.
  [[nodiscard]] float error_at(Float2 pixel, Float3 colour) const {
    const Float3 seen = at(pixel);
    return std::max({std::abs(seen[0] - colour[0]), std::abs(seen[1] - colour[1]),
                     std::abs(seen[2] - colour[2])});
  }

  // Pixels with a channel above `level`.
  [[nodiscard]] int brighter_than(int level) const {
    int count = 0;
    const std::uint8_t* const end = rgba.data() + rgba.size();
    for (const std::uint8_t* pixel = rgba.data(); pixel != end; pixel += 4) {
      count += pixel[0] > level || pixel[1] > level || pixel[2] > level;
    }
    return count;
  }
};

// The particles' colour formula, written out apart from the renderer's.
inline Float3 particle_colour(float t) {
  const float level = 255 * (0.5F + 0.5F * t);
  return {0.9F * t * level, (1 - 0.7F * t) * level, level};
}

}  // namespace billow::test
