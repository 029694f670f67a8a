// The 3D picture: a backdrop and a ground, lit and shadowed surfaces, and springs and nodes.
#pragma once

#include <cmath>
#include <optional>
#include <span>

#include "render/webgpu.hpp"

namespace billow::render {

inline constexpr std::uint32_t stage_samples = 4;  // of a pixel

// Triangles that are lit and shadowed on both sides. The front is anticlockwise.
struct Surface {
  WGPUBuffer positions = nullptr;  // vec4f; w is not used
  WGPUBuffer normals = nullptr;    // vec4f, out of the front; w is the strain
  const Triangles* triangles = nullptr;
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

// The centre and the radius.
Float4 sphere_around(const Bounds& bounds);

// Opaque bodies that bring their own shaders, which start with with_light().
class Layer {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  virtual void cast_shadows(Recorder& recorder, const RenderPass& pass,
                            const Resource& scene) const = 0;
  // `lights` are the bindings of stage.wgsl and light.wgsl.
  virtual void draw(Recorder& recorder, const RenderPass& pass,
                    std::initializer_list<Resource> lights) const = 0;
};

// Pipelines for those two passes. The first starts at "shadow_vertex".
RenderPipeline make_shadow(NativeDevice& device, std::string_view wgsl,
                           std::span<const WGPUVertexBufferLayout> buffers);
RenderPipeline make_opaque(NativeDevice& device, std::string_view wgsl, std::string_view vertex,
                           std::string_view fragment,
                           std::span<const WGPUVertexBufferLayout> buffers);

class Stage {
 public:
  explicit Stage(NativeDevice& device);

  // Without a `floor`, a plain ground below the stage catches the shadows.
  void draw(Recorder& recorder, std::span<const Surface> meshes, std::span<const Wires> wires,
            std::span<const Layer* const> layers, std::optional<float> floor, const View& view,
            Size size, WGPUTextureView picture, bool keep_depth);
  // What the last draw() kept, with stage_samples.
  [[nodiscard]] WGPUTextureView depth() const { return depth_.view.get(); }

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
