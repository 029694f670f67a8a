#pragma once

#include <memory>
#include <span>

#include "backend/cloth_solver.hpp"

namespace billow::backend {

// The state table of one cloth's fine mesh.
class DetailTable {
 public:
  virtual ~DetailTable() = default;

  // Call it after ClothSolver::publish, if the cloth has changed.
  virtual void publish() = 0;
  virtual void read(const Slice& slice, float* out) = 0;
  [[nodiscard]] virtual std::span<const DevicePart> parts() const { return {}; }
};

// A prepare::Detail where the back end keeps it, for all the cloths that show it.
class DetailSolver {
 public:
  virtual ~DetailSolver() = default;

  // This and `cloth` outlive the table.
  virtual std::unique_ptr<DetailTable> follow(ClothSolver& cloth, int slot) = 0;
};

}  // namespace billow::backend
