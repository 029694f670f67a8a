#include <bit>

#include "prepare/surface.hpp"

namespace billow::prepare {
namespace {

std::uint64_t mix(std::uint64_t hash, double cell) {
  // Adding zero turns -0 into 0.
  hash = (hash ^ std::bit_cast<std::uint64_t>(cell + 0.0)) * 0x9E3779B97F4A7C15U;
  return hash ^ hash >> 32;
}

}  // namespace

std::vector<std::uint32_t> weld(std::span<const Point> points, double tolerance) {
  // Cells are much larger than the tolerance, so that a search seldom needs more than one.
  const double per_cell = 1 / (32 * tolerance);
  const auto cell_of = [&](double coordinate) { return std::floor(coordinate * per_cell + 0.37); };
  std::vector<std::uint32_t> heads(std::bit_ceil(2 * points.size()), none);
  std::vector<std::uint32_t> links(points.size());
  const auto head_of = [&](double x, double y, double z) -> std::uint32_t& {
    return heads[mix(mix(mix(0, x), y), z) * 0x9E3779B97F4A7C15U >> 32 & (heads.size() - 1)];
  };

  std::vector<std::uint32_t> first(points.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const Point p = points[i];
    const Point low{cell_of(p.x - tolerance), cell_of(p.y - tolerance), cell_of(p.z - tolerance)};
    const Point high{cell_of(p.x + tolerance), cell_of(p.y + tolerance), cell_of(p.z + tolerance)};
    const int straddled =
        (low.x != high.x ? 1 : 0) | (low.y != high.y ? 2 : 0) | (low.z != high.z ? 4 : 0);
    first[i] = i;
    for (int side = 0; side < 8; ++side) {
      if ((side & ~straddled) != 0) continue;
      for (std::uint32_t other =
               head_of((side & 1) != 0 ? high.x : low.x, (side & 2) != 0 ? high.y : low.y,
                       (side & 4) != 0 ? high.z : low.z);
           other != none; other = links[other]) {
        const Point d = points[other] - p;
        if (std::max({abs(d.x), abs(d.y), abs(d.z)}) <= tolerance)
          first[i] = std::min(first[i], other);
      }
    }
    if (first[i] == i)
      links[i] = std::exchange(head_of(cell_of(p.x), cell_of(p.y), cell_of(p.z)), i);
  }
  return first;
}

}  // namespace billow::prepare
