// The cloths of one mesh on the GPU, as the contact solver drives those that are members.
#pragma once

#include <string>

#include "backend/cloth_solver.hpp"
#include "gpu/queue.hpp"

namespace billow::gpu {

struct Kernel {
  PipelineId pipeline = 0;
  Bindings bindings;
  std::uint32_t workgroup_size = 0;
};

// The contact solver's buffers that members use, as in shaders/contact_points.wgsl and
// contact_sums.wgsl.
struct Meetings {
  Binding job, points, sums;
};

inline constexpr std::uint32_t bare_planes = 6;
inline constexpr std::uint32_t mesh_planes = 12;
inline constexpr std::uint32_t sums_header = 36;  // words
inline constexpr int guard_passes = 10;

struct MemberKernels {
  Kernel begin, substep, push, end;
};

class ClothGroup : public backend::ClothSolver {
 public:
  virtual MemberKernels enlist(const Meetings& meetings) = 0;

  virtual void begin_members(std::span<const physics::Collider<float>> colliders,
                             std::uint32_t stage) = 0;
  // Finds the forces of a round.
  virtual void drive() = 0;
  virtual void for_vertices(const Kernel& kernel) = 0;
  virtual void for_patches(const Kernel& kernel) = 0;
};

// WGSL constants for the sizes above.
std::string meeting_constants();

}  // namespace billow::gpu
