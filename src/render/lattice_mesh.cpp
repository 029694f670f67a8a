#include "render/lattice_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "render/shaders.hpp"
#include "render/source.hpp"

namespace billow::render {
namespace {

struct Detail {
  float finest_cell;  // px
  std::uint64_t most_nodes;
};

// Closer springs would merge into moiré, and smaller triangles would miss every sample.
constexpr Detail spring_detail{5, 1 << 18};
constexpr Detail surface_detail{0.4F, 1 << 20};

// Cells in a strip of the index buffer, few enough for the row above to be in the vertex cache.
constexpr std::uint32_t strip_cells = 7;

struct Gather {
  std::uint32_t cols;
  std::uint32_t rows;
  std::uint32_t drawn_cols;
  std::uint32_t drawn_rows;
  std::uint32_t stride;
  std::uint32_t first_row;
  std::uint32_t end_row;
  std::uint32_t stored_row;
  float spacing;
  float lead;
  float floor;
  float padding = 0;
};

// Every `stride`th node, and the last.
std::uint32_t drawn(int nodes, std::uint32_t stride) {
  return groups_for(nodes - 1, stride) + 1;
}

std::uint32_t choose_stride(const LatticeDef& def, const View& view, Size size) {
  const Detail detail = view.style == Style::springs ? spring_detail : surface_detail;
  const float cell = def.spacing * focal_length(view.camera, size) / view.camera.distance;
  std::uint32_t stride = 1;
  for (;; stride *= 2) {
    const std::uint64_t nodes = std::uint64_t{drawn(def.cols, stride)} * drawn(def.rows, stride);
    // A small lattice is drawn whole from any distance.
    const bool too_fine = static_cast<float>(stride) * cell < detail.finest_cell && nodes > 80 * 80;
    if (nodes <= detail.most_nodes && !too_fine) return stride;
  }
}

}  // namespace

LatticeKernels::LatticeKernels(NativeDevice& device)
    : gather(make_compute(device, shaders::gather, "main")),
      normals(make_compute(device, shaders::grid_normals, "main")) {}

void LatticeMesh::update(Recorder& recorder, const LatticeKernels& kernels, const LatticeDef& def,
                         std::span<const DevicePart> parts, const View& view, Size size) {
  NativeDevice& device = recorder.device();
  const std::uint32_t stride = choose_stride(def, view, size);
  const std::uint32_t cols = drawn(def.cols, stride);
  const std::uint32_t rows = drawn(def.rows, stride);
  for (Storage* vectors : {&positions_, &normals_, &strains_}) {
    vectors->resize(device, sizeof(Float4) * cols * rows);
  }
  spacing_ = def.spacing * static_cast<float>(stride);
  if (cols != cols_ || rows != rows_) {
    cols_ = cols;
    rows_ = rows;
    triangulate(device);
  }

  const auto row_of = [&](std::size_t node) { return static_cast<std::uint32_t>(node / def.cols); };
  for (const DevicePart& part : parts) {
    const Gather gather{.cols = static_cast<std::uint32_t>(def.cols),
                        .rows = static_cast<std::uint32_t>(def.rows),
                        .drawn_cols = cols,
                        .drawn_rows = rows,
                        .stride = stride,
                        .first_row = row_of(part.first),
                        .end_row = row_of(part.first + part.count),
                        .stored_row = row_of(part.first - part.offset),
                        .spacing = def.spacing,
                        .lead = static_cast<float>(view.lead),
                        .floor = def.floor.value_or(-1e30F)};
    recorder.dispatch(kernels.gather,
                      {recorder.uniform(gather), whole(device, part.head), whole(device, part.tail),
                       positions_, strains_},
                      groups_for(cols, 16), groups_for(rows, 16));
  }
  if (view.style == Style::springs) return;
  recorder.dispatch(
      kernels.normals,
      {recorder.uniform(std::array{cols, rows, 0U, 0U}), positions_, strains_, normals_},
      groups_for(cols, 16), groups_for(rows, 16));
}

void LatticeMesh::triangulate(NativeDevice& device) {
  std::vector<std::uint32_t> indices;
  indices.reserve(std::size_t{6} * cols_ * rows_);
  for (std::uint32_t left = 0; left + 1 < cols_; left += strip_cells) {
    for (std::uint32_t y = 0; y + 1 < rows_; ++y) {
      for (std::uint32_t x = left; x < std::min(left + strip_cells, cols_ - 1); ++x) {
        const std::uint32_t top = y * cols_ + x;
        const std::uint32_t bottom = top + cols_;
        indices.insert(indices.end(), {top, bottom, top + 1, top + 1, bottom, bottom + 1});
      }
    }
  }
  triangles_ = Triangles(device, indices);
}

Surface LatticeMesh::mesh() const {
  return {.positions = positions_.handle(), .normals = normals_.handle(), .triangles = &triangles_};
}

Wires LatticeMesh::wires() const {
  return {positions_.handle(), strains_.handle(), cols_, rows_, spacing_};
}

}  // namespace billow::render
