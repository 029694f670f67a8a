// A pool's sprites as three vertex streams: position and size, trail and speed, colour and opacity.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "billow/sprites.hpp"
#include "billow/world.hpp"
#include "streams.hpp"
#include "world/view_sprites.hpp"

namespace billow::web {

class SpriteStreams {
 public:
  // The pool as it was `lead` seconds ago.
  Streams fill(World& world, Body pool, float lead);

 private:
  Streams fill_on_cpu(World& world, Body pool, float lead);

  std::unique_ptr<StreamPass<world::SpriteJob>> pass_;
  std::vector<float> rows_;
  std::vector<Sprite> sprites_;
  std::array<std::vector<Vertex>, 3> streams_;
};

}  // namespace billow::web
