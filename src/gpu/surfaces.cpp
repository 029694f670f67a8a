#include "gpu/surfaces.hpp"

#include <bit>

#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "prepare/hull.hpp"

namespace billow::gpu {
namespace {

constexpr int workgroup_size = 256;
constexpr const char* what = "the triangles that particles meet";

PipelineId pipeline_of(Device& device, std::string_view schedule) {
  return device.pipeline(wgsl_constant("WORKGROUP_SIZE", workgroup_size)
                             .append(shaders::pool_formulas)
                             .append(shaders::surface_state)
                             .append(unrolled(schedule, 4)));
}

}  // namespace

Surfaces::Surfaces(Queue& queue, const backend::SurfaceScene& scene)
    : queue_(queue),
      scene_(scene),
      faces_(queue,
             face_bytes *
                 (scene.layout.parts.back().first_triangle + scene.layout.parts.back().triangles),
             what, "mesh"),
      nodes_(queue, 2 * node_bytes * std::bit_ceil(scene.layout.job.mesh_triangles), what, "mesh"),
      joints_(queue.device(), std::max<std::size_t>(scene.layout.joints.size(), 1)),
      place_(pipeline_of(queue.device(), shaders::surface_place)),
      bound_(pipeline_of(queue.device(), shaders::surface_tree)) {
  Device& device = queue.device();
  for (std::size_t i = 0; i < scene.layout.parts.size(); ++i) {
    const Shape& shape = shape_of(i);
    Binding records = joints_.binding();
    if (const backend::ContactBody& body = scene.layout.bodies[i]; body.solver != nullptr) {
      const DevicePart& rows = body.solver->parts(body.slot).front();
      records = {rows.head, (rows.offset + rows.count) * head_bytes};
    }
    Part& part = parts_.emplace_back(Part{Uniform<backend::SurfaceJob>(device), {}});
    part.bindings = make_bindings(device, place_,
                                  {part.job.binding(), faces_.binding(), shape.triangles.binding(),
                                   records, shape.skin.binding()});
  }
  for (std::uint32_t size = std::bit_ceil(scene.layout.job.mesh_triangles); size > 1;
       size /= workgroup_size) {
    Level& level = levels_.emplace_back(Level{Uniform<std::uint32_t>(device), {}});
    level.size.set(queue, size);
    level.bindings =
        make_bindings(device, bound_, {level.size.binding(), faces_.binding(), nodes_.binding()});
  }
}

const Surfaces::Shape& Surfaces::shape_of(std::size_t part) {
  const prepare::Hull* hull = scene_.layout.bodies[part].hull;
  if (const auto known = shapes_.find(hull); known != shapes_.end()) return known->second;
  std::vector<prepare::HullTriangle> triangles = hull->triangles;
  if (const std::vector<std::uint32_t>& rows = scene_.rows[part]; !rows.empty()) {
    for (prepare::HullTriangle& triangle : triangles) {
      for (std::uint32_t& vertex : triangle.vertices) vertex = rows[vertex];
    }
  }
  Shape shape{{queue_, triangles, what, "mesh"},
              hull->skin.empty() ? Storage(queue_, sizeof(prepare::SkinVertex), what)
                                 : Storage(queue_, hull->skin, what, "mesh")};
  return shapes_.emplace(hull, std::move(shape)).first->second;
}

void Surfaces::pose() {
  const backend::ContactScene& layout = scene_.layout;
  for (std::size_t i = 0; i < layout.joints.size(); ++i) joints_.set(i, layout.joints[i]);
  joints_.upload(queue_);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const backend::ContactPart& part = layout.parts[i];
    if (part.moved == 0) continue;
    const backend::ContactBody& body = layout.bodies[i];
    const bool is_cloth = body.solver != nullptr;
    parts_[i].job.set(queue_,
                      {.first_face = part.first_triangle,
                       .first_record = is_cloth ? static_cast<std::uint32_t>(
                                                      body.solver->parts(body.slot).front().offset)
                                                : part.first_joint,
                       .is_cloth = is_cloth ? 1U : 0U,
                       .body = scene_.ids[i],
                       .margin = part.margin,
                       .root_friction = part.root_friction});
    queue_.record(dispatch_over(queue_.limits(), place_, parts_[i].bindings.id(), part.triangles,
                                workgroup_size));
    parts_[i].job.used(queue_);
  }
  joints_.used(queue_);
  for (const Level& level : levels_) {
    queue_.record(
        dispatch_over(queue_.limits(), bound_, level.bindings.id(), level.size[0], workgroup_size));
  }
}

std::unique_ptr<backend::SurfaceSolver> make_surfaces(Queue& queue,
                                                      const backend::SurfaceScene& scene) {
  return std::make_unique<Surfaces>(queue, scene);
}

}  // namespace billow::gpu
