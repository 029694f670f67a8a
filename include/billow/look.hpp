// The colours that every viewer draws with. They are display (sRGB) values from 0 to 1, and are
// mixed as they stand.
#pragma once

#include <cmath>

#include "billow/bodies.hpp"

namespace billow::look {

// With t = min(speed / max_speed, 1), a particle is mix(slow, fast, t) * mix(dimmest, 1, t).
inline constexpr Float3 particle_slow{0, 1, 1};
inline constexpr Float3 particle_fast{0.9F, 0.3F, 1};
inline constexpr float particle_dimmest = 0.5F;

// A node is mix(slow, fast, min(speed / full_speed, 1)).
inline constexpr Float3 node_slow{0.13F, 0.83F, 0.93F};
inline constexpr Float3 node_fast{1, 0.42F, 0.78F};
inline constexpr float node_full_speed = 4;  // units/s

// A spring is mix(rest, stretched or compressed, min(|strain| / full_strain, 1)).
inline constexpr Float3 spring_rest{0.13F, 0.83F, 0.93F};
inline constexpr Float3 spring_stretched{0.98F, 0.27F, 0.42F};
inline constexpr Float3 spring_compressed{0.2F, 0.36F, 1};
inline constexpr float spring_full_strain = 0.18F;

// The share of a trail's brightness that is left after `seconds`. An 8-bit picture that is
// multiplied by it never reaches black, so keep trails in floats.
inline float trail_fade(double seconds) {
  return static_cast<float>(std::pow(0.95, seconds * 60));
}

}  // namespace billow::look
