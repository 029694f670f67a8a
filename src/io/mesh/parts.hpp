// The named parts of a model. Taking one costs time and memory for its own size, not the model's,
// since a scene may take thousands from one file.
#pragma once

#include <map>
#include <set>

#include "mesh/model.hpp"

namespace billow::io {

// Places in Model::runs, ascending.
using Runs = std::vector<std::size_t>;

class PartIndex {
 public:
  PartIndex() = default;
  explicit PartIndex(const Model& model);

  // Those of the labels with this name, and of the labels under them.
  [[nodiscard]] Runs runs_under(const std::string& name) const;

 private:
  std::map<std::string, std::vector<int>> named_;  // ascending
  std::vector<std::vector<int>> children_;
  std::vector<Runs> runs_;  // each label's own
};

// The names of the labels over these runs.
std::set<std::string_view> names_over(const Model& model, const Runs& runs);

// Adds the vertices of its triangles to each run that has a label.
void list_vertices_of_runs(Model& model);

// The faces of these runs, with the vertices that they use. It has no labels, and its materials
// count among the whole's. `origins` gets the whole's index of each vertex, ascending.
Model subset(const Model& whole, const Runs& runs, std::vector<std::uint32_t>& origins);

}  // namespace billow::io
