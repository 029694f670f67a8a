// Smooth surfaces for mesh colliders.
#include <algorithm>
#include <cmath>

#include "billow/view.hpp"
#include "prepare/surface.hpp"
#include "world/placement.hpp"

namespace billow {
namespace {

using namespace world;
using prepare::none;

// The cosine of the sharpest fold that is shaded as a curve.
constexpr double crease = 0.6;

// Twice the area, along the normal.
Point face_of(std::span<const float> positions, const std::uint32_t* corners) {
  const Point a = point_at(positions, corners[0]);
  return prepare::cross(point_at(positions, corners[1]) - a, point_at(positions, corners[2]) - a);
}

Point unit(Point p) {
  return p * (1 / std::max(prepare::length(p), 1e-300));
}

std::vector<std::uint32_t> places_of(std::span<const float> positions) {
  std::vector<Point> points(positions.size() / 3);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = point_at(positions, i);
  const auto [low, high] = bounds_of(positions);
  return prepare::weld(points, 1e-6 * prepare::length(to_point(high) - to_point(low)) + 1e-30);
}

}  // namespace

SmoothMesh::SmoothMesh(SharedMesh mesh) : mesh_(std::move(mesh)) {
  const std::vector<std::uint32_t> places = places_of(mesh_->positions);
  // The fans of a place, and the copies of a vertex, are lists that the crease keeps short.
  struct Fan {
    Point normal;  // of its first face
    std::uint32_t next;
  };
  std::vector<Fan> fans;
  std::vector<std::uint32_t> first_fan(places.size(), none);
  std::vector<std::uint32_t> first_copy(places.size(), none);
  std::vector<std::uint32_t> next_copy;
  for (std::size_t i = 0; i < mesh_->triangles.size(); i += 3) {
    const Point face = face_of(mesh_->positions, &mesh_->triangles[i]);
    if (prepare::length(face) == 0) continue;
    const Point normal = unit(face);
    for (const std::uint32_t vertex : std::span(mesh_->triangles).subspan(i, 3)) {
      std::uint32_t fan = first_fan[places[vertex]];
      while (fan != none && std::abs(prepare::dot(fans[fan].normal, normal)) < crease)
        fan = fans[fan].next;
      if (fan == none) {
        fan = fans.size();
        fans.push_back({normal, std::exchange(first_fan[places[vertex]], fan)});
      }
      const Copy wanted{vertex, fan, prepare::dot(fans[fan].normal, normal) > 0 ? 1.0F : -1.0F};
      std::uint32_t copy = first_copy[vertex];
      while (copy != none && copies_[copy] != wanted) copy = next_copy[copy];
      if (copy == none) {
        copy = copies_.size();
        copies_.push_back(wanted);
        next_copy.push_back(std::exchange(first_copy[vertex], copy));
      }
      surface_.triangles.push_back(copy);
    }
  }
  sums_.resize(fans.size());
  surface_.positions.resize(3 * copies_.size());
  surface_.normals.resize(3 * copies_.size());
  place(mesh_->positions);
}

bool SmoothMesh::pose(std::span<const Matrix> matrices) {
  if (mesh_->joints.empty() || std::ranges::equal(matrices, pose_)) return false;
  place(skinned_positions(*mesh_, matrices));
  pose_.assign(matrices.begin(), matrices.end());
  return true;
}

void SmoothMesh::place(std::span<const float> positions) {
  for (std::size_t i = 0; i < copies_.size(); ++i)
    std::ranges::copy(positions.subspan(std::size_t{3} * copies_[i].vertex, 3),
                      &surface_.positions[3 * i]);
  std::ranges::fill(sums_, Float3{});
  for (std::size_t i = 0; i < surface_.triangles.size(); i += 3) {
    const Point face = face_of(surface_.positions, &surface_.triangles[i]);
    for (const std::uint32_t index : std::span(surface_.triangles).subspan(i, 3)) {
      const Copy& copy = copies_[index];
      sums_[copy.fan] = to_float3(to_point(sums_[copy.fan]) + face * double{copy.side});
    }
  }
  for (std::size_t i = 0; i < copies_.size(); ++i) {
    const Point normal = unit(to_point(sums_[copies_[i].fan])) * double{copies_[i].side};
    std::ranges::copy(to_float3(normal), &surface_.normals[3 * i]);
  }
}

}  // namespace billow
