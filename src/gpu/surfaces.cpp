#include "gpu/surfaces.hpp"

#include <algorithm>
#include <bit>

#include "gpu/engine.hpp"
#include "gpu/shaders.hpp"
#include "prepare/hull.hpp"

namespace billow::gpu {
namespace {

constexpr int surface_workgroup = 256;
constexpr const char* what = "the triangles that particles meet";

PipelineId pipeline_of(Device& device, std::string_view schedule) {
  return device.pipeline(wgsl_constant("WORKGROUP_SIZE", surface_workgroup)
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
  std::map<std::pair<const prepare::Hull*, const backend::ClothSolver*>, std::vector<std::size_t>>
      alike;
  for (std::size_t i = 0; i < scene.layout.parts.size(); ++i)
    alike[{scene.layout.bodies[i].hull, scene.layout.bodies[i].solver}].push_back(i);
  for (auto& [key, parts] : alike) add_batch(std::move(parts));
  for (std::uint32_t size = std::bit_ceil(scene.layout.job.mesh_triangles); size > 1;
       size /= surface_workgroup) {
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

void Surfaces::add_batch(std::vector<std::size_t> parts) {
  const Shape& shape = shape_of(parts[0]);
  Binding records = joints_.binding();
  if (const backend::ClothSolver* solver = scene_.layout.bodies[parts[0]].solver) {
    const DevicePart& last = solver->parts(solver->slots() - 1).front();
    records = {last.head, (last.offset + last.count) * head_bytes};
  }
  Table<backend::SurfaceJob> jobs(queue_.device(), parts.size());
  Bindings bindings = make_bindings(
      queue_.device(), place_,
      {jobs.binding(), faces_.binding(), shape.triangles.binding(), records, shape.skin.binding()});
  batches_.push_back({std::move(parts), std::move(jobs), std::move(bindings)});
}

backend::SurfaceJob Surfaces::job_of(std::size_t part) const {
  const backend::ContactPart& own = scene_.layout.parts[part];
  const backend::ContactBody& body = scene_.layout.bodies[part];
  const bool is_cloth = body.solver != nullptr;
  return {.first_face = own.first_triangle,
          .first_record =
              is_cloth ? static_cast<std::uint32_t>(body.solver->parts(body.slot).front().offset)
                       : own.first_joint,
          .is_cloth = is_cloth ? 1U : 0U,
          .moved = own.moved,
          .body = scene_.ids[part],
          .margin = own.margin,
          .root_friction = own.root_friction};
}

void Surfaces::pose() {
  const backend::ContactScene& layout = scene_.layout;
  for (std::size_t i = 0; i < layout.joints.size(); ++i) joints_.set(i, layout.joints[i]);
  joints_.upload(queue_);
  for (Batch& batch : batches_) {
    for (std::size_t i = 0; i < batch.parts.size(); ++i) batch.jobs.set(i, job_of(batch.parts[i]));
    if (std::ranges::none_of(batch.parts,
                             [&](std::size_t i) { return layout.parts[i].moved != 0; }))
      continue;
    batch.jobs.upload(queue_);
    queue_.record(dispatch_over(queue_.limits(), place_, batch.bindings.id(),
                                batch.parts.size() * layout.parts[batch.parts[0]].triangles,
                                surface_workgroup));
    batch.jobs.used(queue_);
  }
  joints_.used(queue_);
  for (const Level& level : levels_) {
    queue_.record(dispatch_over(queue_.limits(), bound_, level.bindings.id(), level.size[0],
                                surface_workgroup));
  }
}

std::unique_ptr<backend::SurfaceSolver> make_surfaces(Queue& queue,
                                                      const backend::SurfaceScene& scene) {
  return std::make_unique<Surfaces>(queue, scene);
}

}  // namespace billow::gpu
