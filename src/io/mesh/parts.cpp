#include "mesh/parts.hpp"

#include <utility>

namespace billow::io {
namespace {

template <class Number>
std::vector<Number> gather_rows(const std::vector<Number>& rows, std::size_t columns,
                                std::span<const std::uint32_t> wanted) {
  if (rows.empty()) return {};
  std::vector<Number> kept(columns * wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i)
    std::copy_n(&rows[columns * wanted[i]], columns, &kept[columns * i]);
  return kept;
}

// Numbers the vertices that the triangles use from 0, in their order, and gives their old numbers.
std::vector<std::uint32_t> renumber(Model& part) {
  constexpr std::uint32_t unused = UINT32_MAX;
  const auto [low, high] = std::ranges::minmax(part.mesh.triangles);
  std::vector<std::uint32_t> index(high - low + 1, unused);
  for (const std::uint32_t vertex : part.mesh.triangles) index[vertex - low] = 0;
  std::vector<std::uint32_t> origins;
  for (std::uint32_t i = 0; i < index.size(); ++i) {
    if (index[i] == unused) continue;
    index[i] = origins.size();
    origins.push_back(low + i);
  }
  for (std::uint32_t& vertex : part.mesh.triangles) vertex = index[vertex - low];
  for (Run& run : part.runs) {
    for (std::uint32_t& vertex : run.vertices)
      vertex = vertex < low || vertex > high ? unused : index[vertex - low];
    std::erase(run.vertices, unused);
  }
  return origins;
}

}  // namespace

PartIndex::PartIndex(const Model& model)
    : children_(model.labels.size()), runs_(model.labels.size()) {
  for (int i = 0; i < std::ssize(model.labels); ++i) {
    const Label& label = model.labels[i];
    if (!label.name.empty()) named_[label.name].push_back(i);
    if (label.parent >= 0) children_[label.parent].push_back(i);
  }
  for (std::size_t i = 0; i < model.runs.size(); ++i) {
    if (model.runs[i].label >= 0) runs_[model.runs[i].label].push_back(i);
  }
}

Runs PartIndex::runs_under(const std::string& name) const {
  const auto found = named_.find(name);
  if (found == named_.end()) return {};
  Runs runs;
  for (std::vector<int> waiting = found->second; !waiting.empty();) {
    const int label = waiting.back();
    waiting.pop_back();
    runs.insert(runs.end(), runs_[label].begin(), runs_[label].end());
    for (const int child : children_[label]) {
      // One of the same name has its own turn.
      if (!std::ranges::binary_search(found->second, child)) waiting.push_back(child);
    }
  }
  std::ranges::sort(runs);
  return runs;
}

std::set<std::string_view> names_over(const Model& model, const Runs& runs) {
  std::set<std::string_view> names;
  std::vector<bool> seen(model.labels.size());
  for (const std::size_t run : runs) {
    for (int i = model.runs[run].label; i >= 0 && !seen[i]; i = model.labels[i].parent) {
      seen[i] = true;
      if (!model.labels[i].name.empty()) names.insert(model.labels[i].name);
    }
  }
  return names;
}

void list_vertices_of_runs(Model& model) {
  std::vector<const Run*> listed_in(model.labels.empty() ? 0 : model.vertex_count());
  for (Run& run : model.runs) {
    if (run.label < 0) continue;
    for (std::size_t i = 3 * run.first, end = 3 * model.end_of(run); i < end; ++i) {
      const std::uint32_t vertex = model.mesh.triangles[i];
      if (std::exchange(listed_in[vertex], &run) != &run) run.vertices.push_back(vertex);
    }
  }
}

Model subset(const Model& whole, const Runs& runs, std::vector<std::uint32_t>& origins) {
  Model part{.corner_uvs = whole.corner_uvs,
             .maybe_z_up = whole.maybe_z_up,
             .split_seams = whole.split_seams,
             .v_down = whole.v_down};
  const Mesh& from = whole.mesh;
  Mesh& mesh = part.mesh;
  for (const std::size_t i : runs) {
    const Run& run = whole.runs[i];
    const std::size_t end = whole.end_of(run);
    part.runs.push_back(run);
    part.runs.back().first = part.triangle_count();
    mesh.triangles.insert(mesh.triangles.end(), from.triangles.data() + 3 * run.first,
                          from.triangles.data() + 3 * end);
    if (!whole.corner_uvs) continue;
    mesh.uvs.insert(mesh.uvs.end(), from.uvs.data() + 6 * run.first, from.uvs.data() + 6 * end);
  }
  origins = renumber(part);
  mesh.positions = gather_rows(from.positions, 3, origins);
  if (!whole.corner_uvs) mesh.uvs = gather_rows(from.uvs, 2, origins);
  mesh.joints = gather_rows(from.joints, 4, origins);
  mesh.weights = gather_rows(from.weights, 4, origins);
  mesh.rig = from.rig;
  part.normals = gather_rows(whole.normals, 3, origins);
  for (const auto& [name, values] : whole.channels)
    part.channels[name] = gather_rows(values, 1, origins);
  return part;
}

}  // namespace billow::io
