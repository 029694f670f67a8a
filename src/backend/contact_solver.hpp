#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "backend/cloth_solver.hpp"
#include "backend/jobs.hpp"
#include "physics/contact_types.hpp"

namespace billow::prepare {
struct Hull;
struct SkinVertex;
}  // namespace billow::prepare

namespace billow::backend {

// Each part's triangles start on a multiple of this, so that no small node of a tree spans two.
inline constexpr std::uint32_t triangle_chunk = 256;

// Members that touch something go to sleep once every vertex has kept within its slack for this
// long, if the job is drowsy. They then keep their places and have no velocity. Solving all
// contacts at once lets friction creep a little, so a heap would never quite stop without this.
// Only places count: in a jammed knot, the guard leaves vertices velocities that move them nowhere.
inline constexpr float sleep_time = 0.6F;  // s

// A triangle that is near more than this many later ones is in a knot, or in a stack of cloths that
// were all put in one place. The rest are left out, which keeps the cost linear.
inline constexpr std::uint32_t most_candidates = 400;

// A cloth or a mesh collider. All that it points to outlives the solver.
struct ContactBody {
  const prepare::Hull* hull;
  const std::vector<prepare::SkinVertex>* skin;  // a collider's, a cloth's guide, or null
  ClothSolver* solver;                           // null for a collider
  int slot;
};

// The cloths, and then the colliders.
struct ContactScene {
  std::vector<ContactBody> bodies;
  std::vector<ContactPart> parts;
  ContactJob job;
  // For each joint of each part, its matrix at the start of the frame and at the end.
  std::vector<physics::Affine<float>> joints;
  bool side_by_side = false;  // other solvers have the other threads
};

// Steps the cloths that have a ClothStep::member, all with the same substeps.
class ContactSolver {
 public:
  virtual ~ContactSolver() = default;

  // One frame of the scene that it was made for, whose sizes never change.
  virtual void step(std::span<const physics::Collider<float>> colliders) = 0;
  // Waits for the device. A browser cannot, and gives what an earlier call asked for.
  virtual ContactCounts count() = 0;
  // All that it carries from frame to frame. After count(), it may take fewer bytes.
  virtual void keep(Archive& archive) = 0;
};

}  // namespace billow::backend
