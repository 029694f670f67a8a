// Faces with more than three corners, cut into triangles that stay inside them.
#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <unordered_map>

#include "mesh/model.hpp"

namespace billow::io {
namespace {

struct Corner {
  std::uint32_t vertex = 0;
  Float2 uv{};
  double x = 0;  // in a plane in which the polygon winds anticlockwise
  double y = 0;
  std::size_t before = 0;
  std::size_t after = 0;
  bool ear = false;
};

// Twice the signed area.
double turn(const Corner& a, const Corner& b, const Corner& c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

class Cutter {
 public:
  explicit Cutter(Model& model) : mesh_(model.mesh), corner_uvs_(model.corner_uvs) {}

  void cut(Polygon polygon) {
    out_ = std::size_t{3} * polygon.first;
    gather(polygon.corners);
    start_as_twin_did();
    if (flatten() && !fan_fits()) clip_ears();
  }

 private:
  void gather(std::size_t count) {
    corners_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = out_ + (i < 2 ? i : 3 * (i - 2) + 2);
      corners_[i] = {.vertex = mesh_.triangles[at],
                     .before = (i == 0 ? count : i) - 1,
                     .after = i + 1 == count ? 0 : i + 1};
      if (corner_uvs_) corners_[i].uv = {mesh_.uvs[2 * at], mesh_.uvs[2 * at + 1]};
    }
  }

  [[nodiscard]] std::size_t hash_of_place(const Corner& corner) const {
    const float* position = &mesh_.positions[std::size_t{3} * corner.vertex];
    // Adding zero turns -0 into 0.
    const Float3 place{position[0] + 0.0F, position[1] + 0.0F, position[2] + 0.0F};
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(place.data()), sizeof(place)});
  }

  // The back of a two-sided face must be cut along the same diagonals as its front, or the two are
  // not seen to be one. So a polygon with the corners of an earlier one starts where that did.
  void start_as_twin_did() {
    std::size_t shape = 0;
    for (const Corner& corner : corners_) shape += hash_of_place(corner);
    const auto [twin, is_new] = first_corners_.emplace(shape, hash_of_place(corners_[0]));
    if (is_new) return;
    const auto start = std::ranges::find(corners_, twin->second,
                                         [&](const Corner& c) { return hash_of_place(c); });
    if (start == corners_.end()) return;
    std::ranges::rotate(corners_, start);
    const std::size_t first = out_;
    for (std::size_t i = 2; i < corners_.size(); ++i) {
      for (const std::size_t corner : {std::size_t{0}, i - 1, i}) write(corners_[corner]);
    }
    out_ = first;
    gather(corners_.size());
  }

  // From the first corner, so that a polygon far from the origin keeps its digits.
  [[nodiscard]] double coordinate(const Corner& corner, std::size_t axis) const {
    return double{mesh_.positions[std::size_t{3} * corner.vertex + axis % 3]} -
           mesh_.positions[std::size_t{3} * corners_[0].vertex + axis % 3];
  }

  // Looks along the axis that shows the largest area. False if there is none.
  bool flatten() {
    std::array<double, 3> area{};
    for (const Corner& a : corners_) {
      const Corner& b = corners_[a.after];
      for (std::size_t k = 0; k < 3; ++k) {
        area[k] += coordinate(a, k + 1) * coordinate(b, k + 2) -
                   coordinate(a, k + 2) * coordinate(b, k + 1);
      }
    }
    const auto largest = std::ranges::max_element(area, {}, [](double a) { return std::abs(a); });
    const std::size_t axis = largest - area.begin();
    for (Corner& corner : corners_) {
      corner.x = coordinate(corner, axis + 1) * std::copysign(1, *largest);
      corner.y = coordinate(corner, axis + 2);
    }
    // A corner on a straight side is rounded a little to one side of it.
    flat_ = 1e-5 * std::abs(*largest) / static_cast<double>(corners_.size());
    return *largest != 0;
  }

  [[nodiscard]] bool fan_fits() const {
    for (std::size_t i = 2; i < corners_.size(); ++i) {
      if (turn(corners_[0], corners_[i - 1], corners_[i]) <= flat_) return false;
    }
    return true;
  }

  [[nodiscard]] bool is_ear(const Corner& b) const {
    const Corner& a = corners_[b.before];
    const Corner& c = corners_[b.after];
    if (turn(a, b, c) <= flat_) return false;
    for (const Corner* p = &corners_[c.after]; p != &a; p = &corners_[p->after]) {
      if (turn(c, a, *p) < -flat_ || turn(a, b, *p) < 0 || turn(b, c, *p) < 0) continue;
      // The bridge to a hole visits its two ends twice.
      const auto is_at = [&](const Corner& q) { return p->x == q.x && p->y == q.y; };
      if (!is_at(a) && !is_at(b) && !is_at(c)) return false;
    }
    return true;
  }

  void clip_ears() {
    for (Corner& corner : corners_) corner.ear = is_ear(corner);
    Corner* corner = corners_.data();
    for (std::size_t left = corners_.size(); left >= 3; --left) {
      // A polygon that crosses itself can run out of ears. Any corner then serves.
      for (std::size_t tried = 0; tried < left && !corner->ear; ++tried) {
        corner = &corners_[corner->after];
      }
      Corner& before = corners_[corner->before];
      Corner& after = corners_[corner->after];
      for (const Corner* each : {&before, corner, &after}) write(*each);
      before.after = corner->after;
      after.before = corner->before;
      if (left == 3) break;
      before.ear = is_ear(before);
      after.ear = is_ear(after);
      // Skipping one spreads the cuts round the polygon, which avoids a fan of slivers.
      corner = &corners_[after.after];
    }
  }

  void write(const Corner& corner) {
    if (corner_uvs_) std::ranges::copy(corner.uv, &mesh_.uvs[2 * out_]);
    mesh_.triangles[out_++] = corner.vertex;
  }

  Mesh& mesh_;
  bool corner_uvs_;
  std::vector<Corner> corners_;
  std::unordered_map<std::size_t, std::size_t> first_corners_;  // hashes, by polygon
  std::size_t out_ = 0;                                         // among the mesh's corners
  double flat_ = 0;  // a turn no larger than this is none
};

}  // namespace

void triangulate_polygons(Model& model) {
  Cutter cutter(model);
  for (const Polygon polygon : model.polygons) cutter.cut(polygon);
  model.polygons = std::vector<Polygon>();
}

}  // namespace billow::io
