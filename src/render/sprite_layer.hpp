// The particles of pools, as soft sprites and streaks whose light adds up. Drawn by compute passes.
#pragma once

#include <optional>
#include <span>

#include "render/particle_layer.hpp"

namespace billow::render {

// What lies behind the sprites, and can hide them. Without a picture it is black and hides nothing.
struct Scenery {
  WGPUTextureView picture = nullptr;
  WGPUTextureView depth = nullptr;  // with several samples
  std::optional<float> floor{};     // its height, since it leaves no depth
};

class SpriteLayer {
 public:
  explicit SpriteLayer(NativeDevice& device);

  // Writes `picture`.
  void draw(Recorder& recorder, std::span<const ParticleBody> pools, const View& view, Size size,
            const Scenery& scenery, WGPUTextureView picture);

 private:
  ComputePipeline paint_;
  ComputePipeline glow_;
  Texture black_;
  Texture no_depth_;
  Storage light_;  // see the shaders
};

}  // namespace billow::render
