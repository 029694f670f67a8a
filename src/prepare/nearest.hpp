// Finds the nearest point of a triangle mesh, for what is bound to one on the host.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "prepare/halving.hpp"

namespace billow::prepare {

class NearestFinder {
 public:
  struct Hit {
    std::uint32_t triangle = 0;
    std::array<double, 3> shares{};  // of its corners
    Point point{};
  };

  // Both must outlive it. There is at least one triangle, and any may lack an area.
  NearestFinder(std::span<const Point> points, std::span<const std::uint32_t> corners);

  [[nodiscard]] Hit operator()(Point p) const;

 private:
  void build(std::size_t node, std::span<Placed> run);
  void search(std::size_t node, std::uint32_t begin, std::uint32_t end, Point p, Hit& best,
              double& best_square) const;
  [[nodiscard]] Point corner(std::size_t triangle, std::size_t i) const {
    return points_[corners_[3 * triangle + i]];
  }

  std::span<const Point> points_;
  std::span<const std::uint32_t> corners_;
  // A tree that halves runs of this list. The children of node n are 2n and 2n + 1.
  std::vector<Placed> order_;
  std::vector<Box> boxes_;
};

}  // namespace billow::prepare
