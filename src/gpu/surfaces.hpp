// The mesh colliders and cloths that particles meet, on the GPU.
#pragma once

#include <map>
#include <vector>

#include "backend/pool_solver.hpp"
#include "gpu/storage.hpp"

namespace billow::gpu {

class Surfaces final : public backend::SurfaceSolver {
 public:
  // Of the structs in surface_state.wgsl.
  static constexpr std::uint64_t face_bytes = 96;
  static constexpr std::uint64_t node_bytes = 32;

  Surfaces(Queue& queue, const backend::SurfaceScene& scene);

  void pose() override;

  [[nodiscard]] Binding faces() const { return faces_.binding(); }
  [[nodiscard]] Binding nodes() const { return nodes_.binding(); }

 private:
  // What the instances of one hull share.
  struct Shape {
    Storage triangles, skin;
  };

  // Instances of one hull that read one buffer, which are placed by one dispatch.
  struct Batch {
    std::vector<std::size_t> parts;
    Table<backend::SurfaceJob> jobs;
    Bindings bindings;
  };

  struct Level {
    Uniform<std::uint32_t> size;
    Bindings bindings;
  };

  const Shape& shape_of(std::size_t part);
  void add_batch(std::vector<std::size_t> parts);
  [[nodiscard]] backend::SurfaceJob job_of(std::size_t part) const;

  Queue& queue_;
  const backend::SurfaceScene& scene_;
  Storage faces_, nodes_;
  Table<physics::Affine<float>> joints_;
  PipelineId place_, bound_;
  std::map<const prepare::Hull*, Shape> shapes_;
  std::vector<Batch> batches_;
  std::vector<Level> levels_;
};

}  // namespace billow::gpu
