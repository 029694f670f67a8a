// How particles are drawn, for renderers and files.
#pragma once

#include <span>

#include "billow/bodies.hpp"

namespace billow {

// Lengths are in metres, or in px for 2D particles. A dead particle has no size and no opacity, and
// is far away.
struct Sprite {
  Float3 position{};
  float size = 0;  // the diameter
  Float3 trail{};  // from the position to the streak's other end
  float speed = 0;
  Float3 colour{};  // display (sRGB) values from 0 to 1
  float opacity = 0;
};

// Fills `sprites` from as many whole rows of the particles' state table, as they were `lead`
// seconds ago. Particles that are no pool get the colours of billow/look.hpp.
void make_sprites(const ParticlesDef& def, std::span<const float> rows, std::span<Sprite> sprites,
                  float lead = 0);

}  // namespace billow
