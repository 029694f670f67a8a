// What a shader needs to make the sprites of billow/sprites.hpp on the GPU.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "billow/bodies.hpp"
#include "billow/state.hpp"
#include "physics/sprite_types.hpp"

namespace billow::world {

// As in gpu/shaders/sprite_state.wgsl.
struct SpriteJob {
  physics::SpriteLook<float> look;
  std::uint32_t offset;
  std::uint32_t count;
  std::uint32_t dimensions;
  std::uint32_t padding = 0;
  bool operator==(const SpriteJob&) const = default;
};

SpriteJob sprite_job(const ParticlesDef& pool, const DevicePart& part, float lead);

// `source` after sprite_at(), which takes bindings 0 to 3: the job, head, tail and life.
std::string with_sprites(std::string_view source);

}  // namespace billow::world
