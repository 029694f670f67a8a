#include "prepare/detail.hpp"

#include "billow/error.hpp"
#include "prepare/nearest.hpp"

namespace billow::prepare {
namespace {

#include "physics/detail.inl"

// A corner's normal that leans more than this from its triangle's is of a crease, not a curve.
constexpr double least_cosine = 0.2;

// Welded, so that its seams stay closed and are shaded as any cloth's.
Surface repair_fine(const Mesh& fine, double scale) try {
  return repair(fine, scale, {0, 1, 0});
} catch (const Error& error) {
  throw Error(error.kind(), std::string("detail ") + error.what(), "detail");
}

std::vector<Point> normals_of(const Surface& surface) {
  std::vector<Point> normals = normal_sums(surface);
  for (Point& normal : normals) normal = smooth_normal(normal);
  return normals;
}

Point point_of(const std::array<double, 3>& numbers) {
  return {numbers[0], numbers[1], numbers[2]};
}

}  // namespace

Detail stitch(const Mesh& fine, double scale, const Surface& coarse) {
  const Surface surface = repair_fine(fine, scale);
  const std::vector<Point> fine_normals = normals_of(surface);
  const std::vector<Point> normals = normals_of(coarse);
  std::vector<std::uint32_t> row_of(coarse.vertex_count());
  for (std::size_t row = coarse.outputs.size(); row-- > 0;) row_of[coarse.vertex_in(row)] = row;
  const NearestFinder nearest(coarse.positions, coarse.corners);

  Detail detail{.coarse_rows = coarse.outputs.size()};
  detail.rows.reserve(surface.outputs.size());
  detail.stitches.reserve(surface.outputs.size());
  for (std::size_t row = 0; row < surface.outputs.size(); ++row) {
    const std::uint32_t vertex = surface.vertex_in(row);
    const Point p = surface.positions[vertex] + (surface.center - coarse.center);
    const NearestFinder::Hit hit = nearest(p);
    const Corners<double> x = coarse.triangle(hit.triangle);
    const Point face = cross(x.b - x.a, x.c - x.a);

    std::array<std::uint32_t, 4> rows{};
    std::array<Point, 3> shown{};  // the normals in those rows
    std::array<double, 3> sides{};
    double flat = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::uint32_t corner = coarse.corners[std::size_t{3} * hit.triangle + i];
      rows[i] = row_of[corner];
      const double side = coarse.is_reversed(rows[i]) ? -1 : 1;
      shown[i] = normals[corner] * side;
      const bool curved = dot(normals[corner], face) > least_cosine * length(face);
      sides[i] = curved ? side : 0;
      flat += curved ? 0 : hit.shares[i] / length(face);
    }
    rows[3] = rows[std::ranges::max_element(hit.shares) - hit.shares.begin()];

    const Footing<double> at =
        find_footing(x, {shown[0], shown[1], shown[2]},
                     {.shares = point_of(hit.shares), .flat = flat, .sides = point_of(sides)});
    const auto local = [&](Point v) {
      return to_floats({dot(v, at.along), dot(v, at.across), dot(v, at.out)});
    };
    detail.rows.push_back(rows);
    detail.stitches.push_back(
        {.shares = to_floats(point_of(hit.shares)),
         .flat = static_cast<float>(flat),
         .sides = to_floats(point_of(sides)),
         .offset = local(p - x.a - at.shift),
         .normal = local(fine_normals[vertex] * (surface.is_reversed(row) ? -1.0 : 1.0))});
    if (vertex < surface.woven_vertices)
      detail.farthest = max(detail.farthest, length(p - hit.point));
  }
  return detail;
}

}  // namespace billow::prepare
