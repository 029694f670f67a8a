// Draws every cloth: straight from the solver's buffers, or from one upload for them all.
#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "render/stage.hpp"

namespace billow::render {

class ClothLayer final : public Layer {
 public:
  explicit ClothLayer(NativeDevice& device);

  // Call it before each picture. `cloths` must not be empty.
  void update(World& world, std::span<const Body> cloths, Style style);
  void cast_shadows(Recorder& recorder, const RenderPass& pass,
                    const Resource& scene) const override;
  void draw(Recorder& recorder, const RenderPass& pass,
            std::initializer_list<Resource> lights) const override;

 private:
  // What the cloths of one mesh, or of equal sheets, share.
  struct Pattern {
    Triangles triangles;
    Storage rest;
    bool used = false;
  };

  struct Cloth {
    const Pattern* pattern;
    DevicePart part;
  };

  // As in cloth.wgsl.
  struct Material {
    Float3 dye;
    float scale;
    Float3 finish;
  };

  const Pattern& pattern_of(const ClothDef& def);
  void upload(World& world, std::span<const Body> cloths);
  void draw_each(const RenderPass& pass) const;

  NativeDevice& device_;
  RenderPipeline shadow_;
  RenderPipeline fabric_;
  RenderPipeline strain_;
  Style style_{};
  std::map<std::tuple<SharedMesh, Float2, Int2>, Pattern> patterns_;
  std::vector<Cloth> cloths_;
  std::vector<Material> materials_;
  Storage material_buffer_;
  // The state of all cloths, end to end, when it is not on this device.
  Storage heads_;
  Storage tails_;
  Storage surfaces_;
  std::vector<float> staging_;
};

}  // namespace billow::render
