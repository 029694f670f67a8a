// A pool's sprites as three vertex streams: position and size, trail and speed, colour and opacity.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "billow/sprites.hpp"
#include "billow/world.hpp"

namespace billow::web {

// Addresses, or buffers on the GPU.
using Streams = std::array<std::uintptr_t, 3>;

class SpriteStreams {
 public:
  SpriteStreams();
  ~SpriteStreams();
  SpriteStreams(const SpriteStreams&) = delete;
  SpriteStreams& operator=(const SpriteStreams&) = delete;

  // The pool as it was `lead` seconds ago.
  Streams fill(World& world, Body pool, float lead);

 private:
  class Pass;

  Streams fill_on_cpu(World& world, Body pool, float lead);

  std::unique_ptr<Pass> pass_;
  std::vector<float> rows_;
  std::vector<Sprite> sprites_;
  std::array<std::vector<std::array<float, 4>>, 3> streams_;
};

}  // namespace billow::web
