#include "render/solid_layer.hpp"

#include <algorithm>
#include <string>

#include "render/shaders.hpp"
#include "world/placement.hpp"

namespace billow::render {
namespace {

using namespace world;

constexpr float plane_reach = 1.2F;  // of the stage's radius

constexpr std::array<WGPUVertexAttribute, 6> solid_attributes{
    {{WGPUVertexFormat_Float32x3, 0, 0},
     {WGPUVertexFormat_Float32x3, 0, 1},
     {WGPUVertexFormat_Float32x4, 0, 2},
     {WGPUVertexFormat_Float32x4, 16, 3},
     {WGPUVertexFormat_Float32x4, 32, 4},
     {WGPUVertexFormat_Float32x4, 48, 5}}};
constexpr std::array<WGPUVertexBufferLayout, 3> solid_buffers{
    {{WGPUVertexStepMode_Vertex, sizeof(Float3), 1, solid_attributes.data()},
     {WGPUVertexStepMode_Vertex, sizeof(Float3), 1, &solid_attributes[1]},
     {WGPUVertexStepMode_Instance, sizeof(Matrix4), 4, &solid_attributes[2]}}};

// As far back in time as the cloth that it carries is drawn.
Solid drawn_back(Solid solid, const ColliderDef& def, double lead) {
  solid.center = to_float3(to_point(solid.center) - to_point(def.velocity) * lead);
  const Rotation back = Rotation::about(to_point(def.spin) * (-degree * lead));
  for (Float3& axis : solid.axes) axis = to_float3(back(to_point(axis)));
  return solid;
}

// The part of an endless plane that is beside the stage.
Solid cropped(Solid plane, const Bounds& stage) {
  const auto [x, y, z, radius] = sphere_around(stage);
  const Point middle{x, y, z};
  const Point normal = to_point(plane.axes[1]);
  plane.center = to_float3(middle + normal * prepare::dot(to_point(plane.center) - middle, normal));
  for (const int axis : {0, 2})
    plane.axes[axis] = to_float3(to_point(plane.axes[axis]) * double{plane_reach * radius});
  return plane;
}

}  // namespace

SolidLayer::SolidLayer(NativeDevice& device) : device_(device) {
  const std::string wgsl = with_light(shaders::solid);
  shadow_ = make_shadow(device, wgsl, solid_buffers);
  solid_ = make_opaque(device, wgsl, "solid_vertex", "solid_fragment", solid_buffers);
  wall_ = make_opaque(device, wgsl, "solid_vertex", "wall_fragment", solid_buffers);
}

void SolidLayer::upload(Model& model, const SolidMesh& mesh) {
  if (mesh.triangles.empty()) return;
  model.positions.assign(device_, mesh.positions);
  model.normals.assign(device_, mesh.normals);
  if (model.triangles.empty()) model.triangles = Triangles(device_, mesh.triangles);
}

const SolidLayer::Model& SolidLayer::model_of(const Solid& solid) {
  Model& model = models_[{solid.shape, solid.half_size, solid.radius}];
  if (model.triangles.empty()) upload(model, solid_mesh(solid));
  model.plane = solid.shape == Shape::plane;
  model.used = true;
  return model;
}

const SolidLayer::Model& SolidLayer::model_of(const SharedMesh& mesh, Body body,
                                              std::span<const Matrix> matrices) {
  const bool rigid = mesh->joints.empty();
  Model& model = meshes_[{mesh, rigid ? 0 : body.id}];
  if (rigid) {
    if (model.triangles.empty()) upload(model, SmoothMesh(mesh).surface());
  } else {
    if (!model.skin) model.skin.emplace(mesh);
    if (model.skin->pose(matrices)) upload(model, model.skin->surface());
  }
  model.used = true;
  return model;
}

void SolidLayer::update(const World& world, std::span<const Body> colliders, const View& view) {
  solids_.clear();
  matrices_.clear();
  for (auto& [key, model] : models_) model.used = false;
  for (auto& [key, model] : meshes_) model.used = false;
  for (const Body body : colliders) {
    const auto& def = std::get<ColliderDef>(world.definition(body));
    if (def.shape == Shape::mesh) {
      const std::span<const Matrix> matrices = world.matrices(body);
      solids_.push_back(&model_of(def.mesh, body, matrices));
      matrices_.push_back(def.mesh->joints.empty() ? matrices[0] : identity_matrix);
      continue;
    }
    const Solid solid = drawn_back(world.solid(body), def, view.lead);
    solids_.push_back(&model_of(solid));
    matrices_.push_back(
        solid_matrix(solid.shape == Shape::plane ? cropped(solid, view.stage) : solid));
  }
  const auto unused = [](const auto& entry) { return !entry.second.used; };
  std::erase_if(models_, unused);
  std::erase_if(meshes_, unused);
  matrix_buffer_.assign(device_, matrices_);
}

void SolidLayer::draw_each(const RenderPass& pass, bool planes) const {
  set_vertices(pass, 2, matrix_buffer_.handle());
  for (std::size_t i = 0; i < solids_.size(); ++i) {
    const Model& model = *solids_[i];
    if (model.plane != planes || model.triangles.empty()) continue;
    set_vertices(pass, 0, model.positions.handle());
    set_vertices(pass, 1, model.normals.handle());
    model.triangles.bind(pass);
    model.triangles.draw(pass, i);
  }
}

// A wall or a ceiling would put the whole stage in the dark.
void SolidLayer::cast_shadows(Recorder& recorder, const RenderPass& pass,
                              const Resource& scene) const {
  recorder.use(pass, shadow_, {scene});
  draw_each(pass, false);
}

void SolidLayer::draw(Recorder& recorder, const RenderPass& pass,
                      std::initializer_list<Resource> lights) const {
  recorder.use(pass, solid_, lights);
  draw_each(pass, false);
  if (std::ranges::none_of(solids_, &Model::plane)) return;
  recorder.use(pass, wall_, lights);
  draw_each(pass, true);
}

}  // namespace billow::render
