// Orders the solids that particles meet, so that a flight can pass over those that are far from it.
#pragma once

#include <span>
#include <vector>

#include "backend/pool_solver.hpp"
#include "prepare/halving.hpp"

namespace billow::world {

class SolidTree {
 public:
  // The same solids with their followers and bounds, for a frame of `dt` seconds. They are valid
  // until the next call.
  std::span<const backend::PoolSolid> arrange(std::span<const backend::PoolSolid> solids,
                                              double dt);

 private:
  prepare::Box append(std::span<prepare::Placed> run, std::span<const backend::PoolSolid> solids,
                      double dt);

  std::vector<prepare::Placed> bounded_;
  std::vector<backend::PoolSolid> arranged_;
};

}  // namespace billow::world
