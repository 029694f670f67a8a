#include "prepare/nearest.hpp"

#include <bit>
#include <numeric>

namespace billow::prepare {
namespace {

constexpr std::uint32_t leaf_triangles = 4;

double square_to(const Box& box, Point p) {
  const Point out{max(max(box.low.x - p.x, p.x - box.high.x), 0.0),
                  max(max(box.low.y - p.y, p.y - box.high.y), 0.0),
                  max(max(box.low.z - p.z, p.z - box.high.z), 0.0)};
  return dot(out, out);
}

// `x` counts from the point that is looked for.
std::array<double, 3> nearest_shares(const std::array<Point, 3>& x) {
  const Point normal = cross(x[1] - x[0], x[2] - x[0]);
  const std::array inside{dot(cross(x[1], x[2]), normal), dot(cross(x[2], x[0]), normal),
                          dot(cross(x[0], x[1]), normal)};
  const double sum = inside[0] + inside[1] + inside[2];
  if (std::ranges::min(inside) > 0) return {inside[0] / sum, inside[1] / sum, inside[2] / sum};
  std::array<double, 3> shares{};
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < 3; ++i) {
    const Point edge = x[(i + 1) % 3] - x[i];
    const double along = std::clamp(-dot(x[i], edge) / safe_square(edge), 0.0, 1.0);
    const Point p = x[i] + edge * along;
    if (dot(p, p) >= least) continue;
    least = dot(p, p);
    shares = {};
    shares[i] = 1 - along;
    shares[(i + 1) % 3] = along;
  }
  return shares;
}

}  // namespace

NearestFinder::NearestFinder(std::span<const Point> points, std::span<const std::uint32_t> corners)
    : points_(points),
      corners_(corners),
      order_(corners.size() / 3),
      boxes_(2 * std::bit_ceil((order_.size() + leaf_triangles - 1) / leaf_triangles)) {
  for (std::uint32_t t = 0; t < order_.size(); ++t)
    order_[t] = {to_floats(corner(t, 0) + corner(t, 1) + corner(t, 2)), t};
  build(1, order_);
}

void NearestFinder::build(std::size_t node, std::span<Placed> run) {
  if (run.size() <= leaf_triangles) {
    std::ranges::sort(run, {}, &Placed::index);
    for (const auto& [middle, t] : run) {
      for (std::size_t i = 0; i < 3; ++i) boxes_[node].add(corner(t, i));
    }
    return;
  }
  split_across(run, run.size() / 2);
  build(2 * node, run.first(run.size() / 2));
  build(2 * node + 1, run.subspan(run.size() / 2));
  boxes_[node] = boxes_[2 * node];
  boxes_[node].include(boxes_[2 * node + 1]);
}

NearestFinder::Hit NearestFinder::operator()(Point p) const {
  Hit best;
  double best_square = HUGE_VAL;
  search(1, 0, order_.size(), p, best, best_square);
  return best;
}

void NearestFinder::search(std::size_t node, std::uint32_t begin, std::uint32_t end, Point p,
                           Hit& best, double& best_square) const {
  if (end - begin <= leaf_triangles) {
    for (const auto& [middle, t] : std::span(order_).subspan(begin, end - begin)) {
      const std::array x{corner(t, 0) - p, corner(t, 1) - p, corner(t, 2) - p};
      const std::array<double, 3> shares = nearest_shares(x);
      const Point way = x[0] * shares[0] + x[1] * shares[1] + x[2] * shares[2];
      if (dot(way, way) >= best_square) continue;
      best_square = dot(way, way);
      best = {t, shares, p + way};
    }
    return;
  }
  const std::array<std::uint32_t, 3> ends{begin, std::midpoint(begin, end), end};
  const std::array squares{square_to(boxes_[2 * node], p), square_to(boxes_[2 * node + 1], p)};
  const std::size_t nearer = squares[1] < squares[0] ? 1 : 0;
  for (const std::size_t child : {nearer, 1 - nearer}) {
    if (squares[child] < best_square)
      search(2 * node + child, ends[child], ends[child + 1], p, best, best_square);
  }
}

}  // namespace billow::prepare
