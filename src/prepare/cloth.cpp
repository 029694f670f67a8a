#include "prepare/cloth.hpp"

#include <exception>

namespace billow::prepare {
namespace {

// Each vertex gets the part of a triangle that is nearest to it, so that a grid has equal masses
// whichever way its diagonals run.
std::vector<float> find_weights(const Surface& surface) {
  std::vector<double> areas(surface.vertex_count());
  for (std::uint32_t t = 0; t < surface.triangle_count(); ++t) {
    const Corners<double> x = surface.triangle(t);
    const double area = length(cross(x.b - x.a, x.c - x.a)) / 2;
    const Vec3<double> c = cotangents_of(x);
    const std::array cotangents{c.x, c.y, c.z};
    const bool obtuse = std::ranges::min(cotangents) < 0;
    for (int i = 0; i < 3; ++i) {
      const double nearest = (1 + cotangents[(i + 1) % 3] * cotangents[(i + 2) % 3]) / 4;
      areas[surface.corners[3 * t + i]] += area * (!obtuse             ? nearest
                                                   : cotangents[i] < 0 ? 0.5
                                                                       : 0.25);
    }
  }
  std::vector<float> weights(areas.size());
  std::ranges::transform(areas, weights.begin(), [](double area) {
    return area > 0 ? static_cast<float>(1 / area) : 1.0F;
  });
  return weights;
}

}  // namespace

Vec3<double> cotangents_of(const Corners<double>& x) {
  return Point{dot(x.b - x.a, x.c - x.a), dot(x.c - x.b, x.a - x.b), dot(x.a - x.c, x.b - x.c)} *
         (1 / length(cross(x.b - x.a, x.c - x.a)));
}

double percentile(std::vector<float> values, double share) {
  const auto at =
      values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

float Cloth::start_weight(std::uint32_t vertex) const {
  const bool loose =
      vertex >= surface.woven_vertices && surface.leaders[vertex - surface.woven_vertices] == none;
  return loose || std::ranges::binary_search(pins, vertex) ? 0 : weights[vertex];
}

Cloth prepare_cloth(const Mesh& mesh, double scale, Point up, std::span<const std::uint32_t> pins,
                    TaskSystem& tasks) {
  Cloth cloth{.surface = repair(mesh, scale, up)};
  Surface& surface = cloth.surface;
  std::vector<bool> pinned(surface.vertex_count());
  for (const std::uint32_t pin : pins) pinned[surface.vertex_in(pin)] = true;
  for (std::uint32_t vertex = 0; vertex < pinned.size(); ++vertex) {
    if (pinned[vertex]) cloth.pins.push_back(vertex);
  }
  // The tethers take as long as the rest, and read nothing that it changes.
  std::array<std::exception_ptr, 2> failures;
  run_tasks(tasks, 2, [&](int task) {
    try {
      if (task == 0) {
        cloth.weights = find_weights(surface);
        cloth.weaving = weave(surface, cloth.weights);
        cloth.bending = hinge(surface, cloth.weights, pinned);
      } else {
        cloth.tethering = tether(surface, pinned);
      }
    } catch (...) {
      failures[task] = std::current_exception();
    }
  });
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  surface.warps = {};
  surface.faces = {};
  return cloth;
}

}  // namespace billow::prepare
