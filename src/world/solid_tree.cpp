#include "world/solid_tree.hpp"

#include "world/placement.hpp"

namespace billow::world {
namespace {

using prepare::Box;

// Bounds cost about as much to test as a solid, so these many are met one by one.
constexpr std::size_t most_unarranged = 8;
constexpr std::size_t most_in_leaf = 4;

// All that a sphere, a capsule or a box sweeps.
Box bounds_of(const physics::Collider<float>& solid, double dt) {
  const Point x = point_of(solid.x_axis);
  const Point y = point_of(solid.y_axis);
  const Point z = prepare::cross(x, y);
  const Point half = point_of(solid.half_size);
  const Point center = point_of(solid.center);
  const auto extent = [&](double Point::* axis) {
    const double core =
        solid.spin_rate != 0
            ? prepare::length(half)
            : std::abs(x.*axis) * half.x + std::abs(y.*axis) * half.y + std::abs(z.*axis) * half.z;
    // With room for float32's rounding.
    return (core + solid.radius) * (1 + 1e-6) + 1e-6 * std::abs(center.*axis);
  };
  const Point reach{extent(&Point::x), extent(&Point::y), extent(&Point::z)};
  Box box;
  for (const Point at : {center, center + point_of(solid.velocity) * dt}) {
    box.add(at - reach);
    box.add(at + reach);
  }
  return box;
}

}  // namespace

std::span<const backend::PoolSolid> SolidTree::arrange(std::span<const backend::PoolSolid> solids,
                                                       double dt) {
  if (solids.size() <= most_unarranged) return solids;
  bounded_.clear();
  arranged_.clear();
  for (std::uint32_t i = 0; i < solids.size(); ++i) {
    if (const physics::Collider<float>& solid = solids[i].obstacle.solid;
        solid.shape == physics::plane_shape) {
      arranged_.push_back(solids[i]);
    } else {
      bounded_.push_back({solid.center, i});
    }
  }
  append(bounded_, solids, dt);
  return arranged_;
}

Box SolidTree::append(std::span<prepare::Placed> run, std::span<const backend::PoolSolid> solids,
                      double dt) {
  const std::size_t first = arranged_.size();
  Box box;
  if (run.size() <= most_in_leaf) {
    std::ranges::sort(run, {}, &prepare::Placed::index);
    for (const prepare::Placed& placed : run)
      box.include(bounds_of(arranged_.emplace_back(solids[placed.index]).obstacle.solid, dt));
  } else {
    std::swap(run[0], *std::ranges::min_element(run, {}, &prepare::Placed::index));
    const std::span others = run.subspan(1);
    prepare::split_across(others, others.size() / 2);
    for (const std::span part :
         {run.first(1), others.first(others.size() / 2), others.subspan(others.size() / 2)})
      box.include(append(part, solids, dt));
  }
  if (run.size() > 1) {
    arranged_[first].followers = run.size() - 1;
    arranged_[first].low = prepare::to_floats(box.low);
    arranged_[first].high = prepare::to_floats(box.high);
  }
  return box;
}

}  // namespace billow::world
