#include "billow/garment.hpp"

#include <algorithm>

#include "billow/parameters.hpp"
#include "prepare/nearest.hpp"
#include "prepare/surface.hpp"
#include "world/meshes.hpp"
#include "world/placement.hpp"

namespace billow {
namespace {

using prepare::Point;
using namespace world;

class Outliner {
 public:
  explicit Outliner(const ClothDef& def)
      : up_(Rotation::from_degrees(def.rotate).inverse()({0, 1, 0})),
        surface_(prepare::repair(*simulated_mesh(def), 1, up_)) {
    double bottom = HUGE_VAL;
    for (std::uint32_t vertex = 0; vertex < surface_.woven_vertices; ++vertex) {
      top_ = std::max(top_, y(vertex));
      bottom = std::min(bottom, y(vertex));
    }
    height_ = top_ - bottom;
    for (std::uint32_t corner = 0; corner < surface_.corners.size(); ++corner) {
      if (surface_.twins[corner] != prepare::none) continue;
      const std::uint32_t a = surface_.corners[prepare::next_corner(corner)];
      const std::uint32_t b = surface_.corners[prepare::previous_corner(corner)];
      open_edges_.insert(open_edges_.end(), {{a, b}, {b, a}});
    }
    std::ranges::sort(open_edges_);
  }

  [[nodiscard]] Outline outline() const {
    if (height_ <= 0.02 * surface_.size) return {};
    int openings = 0;
    Run highest;
    std::vector<bool> seen(surface_.vertex_count());
    for (const auto& [start, next] : open_edges_) {
      if (seen[start]) continue;
      Run loop = follow(start, seen, 2);
      // A buttonhole or a missing face is no opening.
      if (loop.length < 0.1 * surface_.size) continue;
      if (openings++ == 0 || y(loop.top) > y(highest.top)) highest = std::move(loop);
    }

    std::vector<bool> held(surface_.vertex_count());
    if (openings == 0 || y(highest.top) < top_ - 0.25 * height_) {
      // It is closed on top, as a cape with thickness is.
      for (std::uint32_t vertex = 0; vertex < surface_.woven_vertices; ++vertex) {
        held[vertex] = y(vertex) >= top_ - 0.05 * height_;
      }
    } else if (openings > 1 && y(highest.top) - y(highest.bottom) < 0.5 * height_) {
      for (const std::uint32_t vertex : highest.vertices) held[vertex] = true;
    } else {
      follow(highest.top, held, std::sin(25 * degree));
    }
    Outline result{.shoulders = openings >= 4 && level_share_on_top() > 0.005};
    for (std::size_t vertex = 0; vertex < surface_.outputs.size(); ++vertex) {
      if (held[surface_.vertex_in(vertex)]) result.top_edge.push_back(static_cast<int>(vertex));
    }
    return result;
  }

 private:
  using Edge = std::pair<std::uint32_t, std::uint32_t>;

  struct Run {
    std::vector<std::uint32_t> vertices;
    std::uint32_t top = 0;
    std::uint32_t bottom = 0;
    double length = 0;
  };

  [[nodiscard]] double y(std::uint32_t vertex) const {
    return prepare::dot(surface_.positions[vertex], up_);
  }

  // Marks what open edges reach from `start`, where they rise by at most `slope` of their length.
  Run follow(std::uint32_t start, std::vector<bool>& seen, double slope) const {
    Run run{{start}, start, start};
    seen[start] = true;
    for (std::size_t i = 0; i < run.vertices.size(); ++i) {
      for (const auto& [from, to] :
           std::ranges::equal_range(open_edges_, run.vertices[i], {}, &Edge::first)) {
        const double length = prepare::length(surface_.positions[to] - surface_.positions[from]);
        if (seen[to] || std::abs(y(to) - y(from)) > slope * length) continue;
        seen[to] = true;
        run.vertices.push_back(to);
        run.length += length;
        if (y(to) > y(run.top)) run.top = to;
        if (y(to) < y(run.bottom)) run.bottom = to;
      }
    }
    return run;
  }

  // Of the area, what lies in the highest fifth and within 37° of level.
  [[nodiscard]] double level_share_on_top() const {
    double level = 0;
    double all = 0;
    for (std::uint32_t t = 0; t < surface_.triangle_count(); ++t) {
      const auto [a, b, c] = surface_.triangle(t);
      const Point normal = prepare::cross(b - a, c - a);
      const double area = prepare::length(normal);
      all += area;
      if (prepare::dot(a, up_) > top_ - 0.2 * height_ &&
          std::abs(prepare::dot(normal, up_)) > 0.8 * area) {
        level += area;
      }
    }
    return level / all;
  }

  Point up_;  // in the mesh's own axes
  prepare::Surface surface_;
  std::vector<Edge> open_edges_;  // both ways round, sorted
  double top_ = -HUGE_VAL;
  double height_ = 0;
};

}  // namespace

Outline outline_of(const ClothDef& def) {
  validate(ClothDef{.mesh = def.mesh,
                    .sheet_size = def.sheet_size,
                    .sheet_vertices = def.sheet_vertices,
                    .rotate = def.rotate});
  return Outliner(def).outline();
}

std::vector<float> distances_to(const Mesh& mesh, std::span<const float> points) {
  validate(mesh);
  std::vector<Point> vertices(mesh.positions.size() / 3);
  for (std::size_t i = 0; i < vertices.size(); ++i) vertices[i] = position_of(mesh, i);
  const prepare::NearestFinder nearest(vertices, mesh.triangles);
  std::vector<float> distances(points.size() / 3);
  for (std::size_t i = 0; i < distances.size(); ++i) {
    const Point p{points[3 * i], points[3 * i + 1], points[3 * i + 2]};
    const prepare::NearestFinder::Hit hit = nearest(p);
    const auto corner = [&](int k) {
      return vertices[mesh.triangles[std::size_t{3} * hit.triangle + k]];
    };
    const Point normal = prepare::cross(corner(1) - corner(0), corner(2) - corner(0));
    const Point away = p - hit.point;
    distances[i] =
        static_cast<float>(std::copysign(prepare::length(away), prepare::dot(away, normal)));
  }
  return distances;
}

}  // namespace billow
