// How a frame of a cloth is divided, and what that delivers.
#pragma once

#include "billow/cloth.hpp"
#include "physics/cloth_types.hpp"
#include "prepare/cloth.hpp"

namespace billow::world {

// Longer frames are cut to the first. Shorter substeps would divide rounding errors into speeds.
inline constexpr double longest_cloth_frame = 0.1;  // s
inline constexpr double shortest_substep = 1e-5;    // s

struct ClothPlan {
  // All but `base`, `held` and `gust_turns`, which depend on more than the definition.
  physics::ClothStep<float> constants;
  WarpWeft stretch;  // delivered, N/m
  float bend;        // delivered, N·m
};

// How cloths that step together divide a frame. Zeros leave it to each.
struct Pace {
  double substeps = 0;
  double round = 0;  // substeps

  // One that is fine enough for both.
  [[nodiscard]] Pace with(const Pace& other) const;
  bool operator==(const Pace&) const = default;
};

ClothPlan plan_frame(const ClothDef& def, const prepare::Cloth& cloth, double dt, Pace pace = {});

}  // namespace billow::world
