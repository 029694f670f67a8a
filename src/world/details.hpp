// The fine meshes of a world's cloths, which like cloths share.
#pragma once

#include <memory>
#include <vector>

#include "backend/solver.hpp"
#include "prepare/cloth.hpp"
#include "prepare/detail.hpp"
#include "world/registry.hpp"

namespace billow::world {

class Detail {
 public:
  Detail(backend::Engine& engine, const ClothDef& def, const prepare::Surface& coarse);

  // A fine vertex, and the way from it to a coarse one, on the prepared surface.
  struct Source {
    std::uint32_t element;
    prepare::Point way;
  };

  [[nodiscard]] backend::DetailSolver& solver() const { return *solver_; }
  [[nodiscard]] double farthest() const { return farthest_; }
  // The nearest vertex of the coarse mesh.
  [[nodiscard]] std::uint32_t coarse_row(std::size_t element) const { return nearest_[element]; }
  // What sets each vertex of the coarse surface when the fine mesh is written.
  [[nodiscard]] const std::vector<Source>& sources();

 private:
  SharedMesh mesh_;
  double scale_;
  const prepare::Surface& coarse_;
  std::unique_ptr<backend::DetailSolver> solver_;
  double farthest_ = 0;  // that a fine vertex is from the cloth, m
  std::vector<std::uint32_t> nearest_;
  std::vector<Source> sources_;  // found when first needed
};

class Details {
 public:
  explicit Details(backend::Engine& engine) : engine_(engine) {}

  // Null if the definition has none. `coarse` outlives it.
  std::shared_ptr<Detail> of(const ClothDef& def, const prepare::Surface& coarse);

 private:
  backend::Engine& engine_;
  Registry<std::pair<const Mesh*, const prepare::Surface*>, Detail> made_;
};

}  // namespace billow::world
