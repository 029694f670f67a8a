// Picking cloth.
#include <algorithm>

#include "billow/view.hpp"
#include "world/placement.hpp"

namespace billow {

using namespace world;

// Möller and Trumbore's test, in double precision and with a little slack, so that no ray slips
// between two triangles.
std::optional<Hit> cast_ray(const Ray& ray, std::span<const float> positions,
                            std::span<const std::uint32_t> triangles) {
  constexpr double slack = 1e-6;
  const Point origin = to_point(ray.origin);
  const Point direction = to_point(ray.direction);
  const auto from_origin = [&](std::size_t vertex) {
    const float* at = &positions[3 * vertex];
    return Point{at[0], at[1], at[2]} - origin;
  };
  std::optional<Hit> first;
  for (std::size_t i = 0; i + 2 < triangles.size(); i += 3) {
    const Point a = from_origin(triangles[i]);
    const Point ab = from_origin(triangles[i + 1]) - a;
    const Point ac = from_origin(triangles[i + 2]) - a;
    const Point across_ac = prepare::cross(direction, ac);
    const Point across_ab = prepare::cross(ab, a);
    const double volume = prepare::dot(ab, across_ac);
    if (volume == 0) continue;
    const double u = -prepare::dot(a, across_ac) / volume;
    const double v = prepare::dot(direction, across_ab) / volume;
    const double distance = prepare::dot(ac, across_ab) / volume;
    const bool inside = u >= -slack && v >= -slack && u + v <= 1 + slack;
    if (!inside || distance <= 0 || (first && distance >= first->distance)) continue;
    const Point met = direction * distance;
    const std::uint32_t nearest = std::ranges::min(
        triangles.subspan(i, 3), {},
        [&](std::uint32_t vertex) { return prepare::length(from_origin(vertex) - met); });
    first = Hit{nearest, to_float3(origin + met), static_cast<float>(distance)};
  }
  return first;
}

}  // namespace billow
