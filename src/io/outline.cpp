#include "outline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "billow/cloth.hpp"

namespace billow::io {
namespace {

using Edge = std::pair<std::uint32_t, std::uint32_t>;

// For each vertex, the lowest of those that share its key.
template <class Key>
std::vector<std::uint32_t> representatives(std::size_t count, Key key) {
  std::vector<std::uint32_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  std::vector<std::uint32_t> result(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool repeats = i > 0 && key(order[i]) == key(order[i - 1]);
    result[order[i]] = repeats ? result[order[i - 1]] : order[i];
  }
  return result;
}

// Both ways round, sorted. A face and its reversed copy count once.
std::vector<Edge> open_edges(const Mesh& mesh, std::span<const std::uint32_t> welded) {
  std::vector<std::array<std::uint32_t, 3>> faces;
  for (std::size_t i = 0; i < mesh.triangles.size(); i += 3) {
    std::array face{welded[mesh.triangles[i]], welded[mesh.triangles[i + 1]],
                    welded[mesh.triangles[i + 2]]};
    std::ranges::sort(face);
    if (face[0] != face[1] && face[1] != face[2]) faces.push_back(face);
  }
  std::ranges::sort(faces);
  faces.erase(std::ranges::unique(faces).begin(), faces.end());

  std::vector<Edge> all;
  for (const auto& [a, b, c] : faces) all.insert(all.end(), {{a, b}, {b, c}, {a, c}});
  std::ranges::sort(all);
  std::vector<Edge> open;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if ((i > 0 && all[i - 1] == all[i]) || (i + 1 < all.size() && all[i + 1] == all[i])) continue;
    open.insert(open.end(), {all[i], {all[i].second, all[i].first}});
  }
  std::ranges::sort(open);
  return open;
}

class Outliner {
 public:
  explicit Outliner(const ClothDef& def) : mesh_(mesh_of(def)) {
    points_ = start_positions({.mesh = mesh_, .rotate = def.rotate});
    Float3 low{HUGE_VALF, HUGE_VALF, HUGE_VALF};
    Float3 high{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    for (const std::size_t vertex : mesh_->triangles) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], points_[3 * vertex + axis]);
        high[axis] = std::max(high[axis], points_[3 * vertex + axis]);
      }
    }
    top_ = high[1];
    height_ = high[1] - low[1];
    size_ = std::hypot(high[0] - low[0], height_, high[2] - low[2]);
    // The two sides of a seam may differ by rounding.
    const double cell = std::max(1e-5 * size_, 1e-30);
    welded_ = representatives(points_.size() / 3, [&](std::size_t vertex) {
      const float* p = &points_[3 * vertex];
      return std::array{std::round(p[0] / cell), std::round(p[1] / cell), std::round(p[2] / cell)};
    });
    edges_ = open_edges(*mesh_, welded_);
  }

  Outline outline() {
    Outline result;
    std::vector<bool> seen(welded_.size());
    Run highest;
    for (const auto& [start, next] : edges_) {
      if (seen[start]) continue;
      Run loop = follow(start, seen, HUGE_VAL);
      if (loop.length < 0.1 * size_) continue;
      ++result.openings;
      if (highest.vertices.empty() || y(loop.top) > y(highest.top)) highest = std::move(loop);
    }
    if (height_ <= 0.02 * size_) return result;

    std::vector<bool> held(welded_.size());
    if (highest.vertices.empty() || y(highest.top) < top_ - 0.25 * height_) {
      // Closed on top, as a cape with thickness is.
      for (const std::uint32_t vertex : mesh_->triangles) {
        held[welded_[vertex]] = y(welded_[vertex]) >= top_ - 0.05 * height_;
      }
    } else if (result.openings > 1 && y(highest.top) - y(highest.bottom) < 0.5 * height_) {
      for (const std::uint32_t vertex : highest.vertices) held[vertex] = true;
    } else {
      // Up to 25° from level.
      follow(highest.top, held, 0.42);
    }
    for (std::size_t vertex = 0; vertex < welded_.size(); ++vertex) {
      if (held[welded_[vertex]]) result.top_edge.push_back(static_cast<int>(vertex));
    }
    return result;
  }

 private:
  struct Run {
    std::vector<std::uint32_t> vertices;
    std::uint32_t top = 0;
    std::uint32_t bottom = 0;
    double length = 0;
  };

  [[nodiscard]] double y(std::size_t vertex) const { return points_[3 * vertex + 1]; }

  // Marks what open edges reach from `start`, where they rise by at most `slope` of their length.
  Run follow(std::uint32_t start, std::vector<bool>& seen, double slope) const {
    Run run{{start}, start, start};
    seen[start] = true;
    for (std::size_t i = 0; i < run.vertices.size(); ++i) {
      for (const auto& [from, to] :
           std::ranges::equal_range(edges_, run.vertices[i], {}, &Edge::first)) {
        const float* a = &points_[std::size_t{3} * from];
        const float* b = &points_[std::size_t{3} * to];
        const double length = std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
        if (seen[to] || std::abs(a[1] - b[1]) > slope * length) continue;
        seen[to] = true;
        run.vertices.push_back(to);
        run.length += length;
        if (y(to) > y(run.top)) run.top = to;
        if (y(to) < y(run.bottom)) run.bottom = to;
      }
    }
    return run;
  }

  SharedMesh mesh_;
  std::vector<float> points_;
  std::vector<std::uint32_t> welded_;
  std::vector<Edge> edges_;
  double top_ = 0;
  double height_ = 0;
  double size_ = 0;
};

}  // namespace

Outline outline_of(const ClothDef& def) {
  return Outliner(def).outline();
}

}  // namespace billow::io
