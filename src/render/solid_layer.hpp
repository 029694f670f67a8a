// Draws the colliders, other than the floor.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "render/stage.hpp"

namespace billow::render {

class SolidLayer final : public Layer {
 public:
  explicit SolidLayer(NativeDevice& device);

  // Call it before each picture. `colliders` must not be empty.
  void update(const World& world, std::span<const Body> colliders, const View& view);
  void cast_shadows(Recorder& recorder, const RenderPass& pass,
                    const Resource& scene) const override;
  void draw(Recorder& recorder, const RenderPass& pass,
            std::initializer_list<Resource> lights) const override;

 private:
  // What colliders of one shape and size, or of one mesh without a skin, share.
  struct Model {
    std::optional<SmoothMesh> skin;
    Storage positions;
    Storage normals;
    Triangles triangles;
    bool plane = false;
    bool used = false;
  };

  void upload(Model& model, const SolidMesh& mesh);
  const Model& model_of(const Solid& solid);
  const Model& model_of(const SharedMesh& mesh, Body body, std::span<const Matrix> matrices);
  void draw_each(const RenderPass& pass, bool planes) const;

  NativeDevice& device_;
  RenderPipeline shadow_;
  RenderPipeline solid_;
  RenderPipeline wall_;
  std::map<std::tuple<Shape, Float3, float>, Model> models_;
  std::map<std::pair<SharedMesh, std::uint64_t>, Model> meshes_;  // by the body too, for a skin
  std::vector<const Model*> solids_;
  std::vector<Matrix4> matrices_;
  Storage matrix_buffer_;
};

}  // namespace billow::render
