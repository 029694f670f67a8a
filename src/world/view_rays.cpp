// Picking and dragging cloth.
#include <algorithm>
#include <limits>
#include <ranges>

#include "billow/view.hpp"
#include "billow/world.hpp"
#include "world/cloth_stage.hpp"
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
  const auto from_origin = [&](std::size_t vertex) { return point_at(positions, vertex) - origin; };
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

float clear_distance(const World& world, const Ray& ray) {
  float clear = std::numeric_limits<float>::infinity();
  for (const Body body : world.bodies()) {
    const auto* def = std::get_if<ColliderDef>(&world.definition(body));
    if (def == nullptr || def->shape == Shape::plane) continue;
    if (def->shape == Shape::mesh) {
      const std::vector<float> positions = skinned_positions(*def->mesh, world.matrices(body));
      if (const auto hit = cast_ray(ray, positions, def->mesh->triangles))
        clear = std::min(clear, hit->distance);
      continue;
    }
    const Solid solid = world.solid(body);
    Ray own;
    for (int axis = 0; axis < 3; ++axis) {
      for (int i = 0; i < 3; ++i) {
        own.origin[axis] += solid.axes[axis][i] * (ray.origin[i] - solid.center[i]);
        own.direction[axis] += solid.axes[axis][i] * ray.direction[i];
      }
    }
    const SolidMesh mesh = solid_mesh(solid);
    if (const auto hit = cast_ray(own, mesh.positions, mesh.triangles))
      clear = std::min(clear, hit->distance);
  }
  return clear;
}

Leash::Leash(const ClothDef& def, std::span<const float> positions, std::size_t vertex) {
  // Enough to pull the cloth taut.
  constexpr double stretch = 1.02;
  const std::vector<std::uint32_t> pins = pins_of(def);
  if (pins.empty() || def.pin_velocity != Float3{}) return;
  const std::vector<float> start = start_positions(def);
  ClothDef coarse = def;
  coarse.detail = nullptr;
  const std::vector<float> pinned = start_positions(coarse);
  const auto apart = [&](std::span<const float> places, std::size_t other) {
    return prepare::length(point_at(places, vertex) - point_at(places, other));
  };
  const Point anchor =
      point_at(pinned, std::ranges::min(pins, {}, [&](std::size_t each) {
                 return prepare::length(point_at(start, vertex) - point_at(pinned, each));
               }));
  // With `detail`, one of the vertices that are shown stands in for the pin.
  const std::size_t pin = std::ranges::min(
      std::views::iota(std::size_t{0}, start.size() / 3), {},
      [&](std::size_t each) { return prepare::length(point_at(start, each) - anchor); });
  pin_ = to_float3(point_at(positions, pin));
  length_ = std::max(stretch * apart(start, pin), apart(positions, pin));
}

Float3 Leash::limit(Float3 target) const {
  const Point out = to_point(target) - to_point(pin_);
  if (length_ == 0 || prepare::length(out) <= length_) return target;
  return to_float3(to_point(pin_) + out * (length_ / prepare::length(out)));
}

}  // namespace billow
