// The colours that every viewer draws with. They are display (sRGB) values from 0 to 1, and are
// mixed as they stand.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>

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

// The front of a cloth. Its back is the same, times cloth_back. That is near 1 because many
// garments have panels that wind the other way.
constexpr Float3 fabric_colour(FabricPreset fabric) {
  constexpr std::array<Float3, 7> colours{{
      {0.93F, 0.42F, 0.62F},  // silk
      {0.86F, 0.81F, 0.71F},  // cotton
      {0.20F, 0.70F, 0.62F},  // jersey
      {0.88F, 0.65F, 0.22F},  // wool
      {0.24F, 0.41F, 0.68F},  // denim
      {0.58F, 0.34F, 0.20F},  // leather
      {0.90F, 0.22F, 0.24F},  // flag nylon
  }};
  return colours[static_cast<std::size_t>(fabric)];
}
inline constexpr float cloth_back = 0.95F;

inline constexpr Float3 collider{0.36F, 0.40F, 0.50F};

// A cloth's heat map. Strains span decades, so its scale is logarithmic: the colours are evenly
// spaced from t = 0 to 1, where t = log(strain / least) / log(full / least). Cloth that is slack or
// strained less than the least has the first colour. The middle one is at 0.7%.
inline constexpr float cloth_least_strain = 0.001F;
inline constexpr float cloth_full_strain = 0.05F;
inline constexpr std::array<Float3, 5> cloth_heat{{{0.20F, 0.30F, 0.78F},
                                                   {0.13F, 0.72F, 0.88F},
                                                   {0.50F, 0.86F, 0.42F},
                                                   {0.99F, 0.80F, 0.22F},
                                                   {0.98F, 0.22F, 0.30F}}};

// The share of a trail's brightness that is left after `seconds`. An 8-bit picture that is
// multiplied by it never reaches black, so keep trails in floats.
inline float trail_fade(double seconds) {
  return static_cast<float>(std::pow(0.95, seconds * 60));
}

}  // namespace billow::look
