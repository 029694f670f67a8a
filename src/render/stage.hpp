// The 3D picture: a backdrop and a ground, lit and shadowed surfaces, and springs and nodes.
#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "render/webgpu.hpp"

namespace billow::render {

// Triangles that are lit and shadowed on both sides. The front is anticlockwise.
struct Mesh {
  WGPUBuffer positions = nullptr;  // vec4f; w is not used
  WGPUBuffer normals = nullptr;    // vec4f, out of the front; w is the strain
  WGPUBuffer indices = nullptr;    // u32
  std::uint32_t index_count = 0;
  Float3 front{0.08F, 0.72F, 0.88F};  // sRGB
  Float3 back{0.56F, 0.36F, 0.98F};
  bool only_shadow = false;
};

// A grid of nodes with springs to the right, down and along both diagonals.
struct Wires {
  WGPUBuffer positions = nullptr;  // vec4f; w is the speed
  WGPUBuffer strains = nullptr;    // vec4f, of the springs right, down, down-right and down-left
  std::uint32_t cols = 0;
  std::uint32_t rows = 0;
  float spacing = 0;
};

// The pixels that a unit covers at a depth of one unit.
inline float focal_length(const OrbitCamera& camera, Size size) {
  return size.floats()[1] / 2 / std::tan(camera.field_of_view / 2);
}

class Stage {
 public:
  explicit Stage(NativeDevice& device);

  // Without a `floor`, a plain ground below the stage catches the shadows.
  void draw(Recorder& recorder, std::span<const Mesh> meshes, std::span<const Wires> wires,
            std::optional<float> floor, const View& view, Size size, WGPUTextureView picture);

 private:
  void draw_wires(Recorder& recorder, const RenderPass& pass, const Resource& scene,
                  const Wires& wires);

  RenderPipeline shadow_;
  RenderPipeline backdrop_;
  RenderPipeline surface_;
  RenderPipeline springs_;
  RenderPipeline nodes_;
  BILLOW_WGPU(Sampler) shadow_test_;
  Texture shadow_map_;
  Texture colour_;
  Texture depth_;
  Size size_{0, 0};
};

}  // namespace billow::render
