#include "support/crossings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace billow::test {
namespace {

using Vector = std::array<double, 3>;
using Triangle = std::array<Vector, 3>;

Vector minus(const Vector& a, const Vector& b) {
  return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

double inner(const Vector& a, const Vector& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// Six times the volume of a tetrahedron, with its sign. It is 0 where rounding would decide the
// sign, as it would between the triangles of a flat sheet.
double volume(const Vector& apex, const Vector& p, const Vector& q, const Vector& r) {
  const Vector a = minus(p, apex);
  const Vector b = minus(q, apex);
  const Vector c = minus(r, apex);
  const double six = a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
                     a[2] * (b[0] * c[1] - b[1] * c[0]);
  return six * six > 1e-30 * inner(a, a) * inner(b, b) * inner(c, c) ? six : 0;
}

bool pierces(const Vector& p, const Vector& q, const Triangle& t) {
  if (std::ranges::find(t, p) != t.end() || std::ranges::find(t, q) != t.end()) return false;
  if (volume(p, t[0], t[1], t[2]) * volume(q, t[0], t[1], t[2]) >= 0) return false;
  const auto [least, most] =
      std::minmax({volume(p, q, t[0], t[1]), volume(p, q, t[1], t[2]), volume(p, q, t[2], t[0])});
  return least > 0 || most < 0;
}

struct Boxed {
  Triangle corners;
  Vector low, high;
  int side;
};

void add_boxes(const Soup& soup, int side, std::vector<Boxed>& boxes) {
  for (std::size_t first = 0; first < soup.triangles.size(); first += 3) {
    Boxed& box = boxes.emplace_back(Boxed{.side = side});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < 3; ++i)
        box.corners[i][axis] = soup.positions[3 * std::size_t{soup.triangles[first + i]} + axis];
      std::tie(box.low[axis], box.high[axis]) =
          std::minmax({box.corners[0][axis], box.corners[1][axis], box.corners[2][axis]});
    }
  }
}

std::size_t count_between(const Boxed& a, const Boxed& b) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    count += pierces(a.corners[i], a.corners[(i + 1) % 3], b.corners) ? 1 : 0;
    count += pierces(b.corners[i], b.corners[(i + 1) % 3], a.corners) ? 1 : 0;
  }
  return count;
}

// Halves space until few boxes are left. Two boxes meet in the one region that holds the lowest
// corner of their overlap. An edge counts once for each of its triangles.
std::size_t count_within(const std::vector<const Boxed*>& boxes, Vector low, Vector high,
                         bool within_sides) {
  Vector least = high;
  Vector most = low;
  for (const Boxed* box : boxes) {
    for (int k = 0; k < 3; ++k) {
      least[k] = std::min(least[k], std::max(box->low[k], low[k]));
      most[k] = std::max(most[k], box->low[k]);
    }
  }
  const int axis = std::ranges::max({0, 1, 2}, {}, [&](int k) { return most[k] - least[k]; });
  const double middle = (least[axis] + most[axis]) / 2;
  std::vector<const Boxed*> below;
  std::vector<const Boxed*> above;
  for (const Boxed* box : boxes) {
    if (box->low[axis] < middle) below.push_back(box);
    if (box->high[axis] >= middle) above.push_back(box);
  }
  if (boxes.size() > 32 && 2 * (below.size() + above.size()) < 3 * boxes.size() && !below.empty()) {
    Vector split_high = high;
    Vector split_low = low;
    split_high[axis] = split_low[axis] = middle;
    return count_within(below, low, split_high, within_sides) +
           count_within(above, split_low, high, within_sides);
  }
  std::size_t count = 0;
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    for (const Boxed* other : std::span(boxes).first(i)) {
      const Boxed& own = *boxes[i];
      bool meet = within_sides || own.side != other->side;
      for (int k = 0; k < 3 && meet; ++k) {
        const double corner = std::max(own.low[k], other->low[k]);
        meet =
            corner <= std::min(own.high[k], other->high[k]) && corner >= low[k] && corner < high[k];
      }
      if (meet) count += count_between(own, *other);
    }
  }
  return count;
}

std::size_t count_among(const std::vector<Boxed>& boxes, bool within_sides) {
  std::vector<const Boxed*> all(boxes.size());
  std::ranges::transform(boxes, all.begin(), [](const Boxed& box) { return &box; });
  return count_within(all, {-1e30, -1e30, -1e30}, {1e30, 1e30, 1e30}, within_sides);
}

}  // namespace

void Soup::add(std::span<const float> xyz, std::span<const std::uint32_t> corners) {
  const auto first = static_cast<std::uint32_t>(positions.size() / 3);
  positions.insert(positions.end(), xyz.begin(), xyz.end());
  for (const std::uint32_t corner : corners) triangles.push_back(first + corner);
}

Soup cloths_of(World& world) {
  Soup soup;
  for (const Body body : world.bodies()) {
    if (const auto* cloth = std::get_if<ClothDef>(&world.definition(body)))
      soup.add(world.positions(body), mesh_of(*cloth)->triangles);
  }
  return soup;
}

Soup meshes_of(const World& world) {
  Soup soup;
  for (const Body body : world.bodies()) {
    const auto* collider = std::get_if<ColliderDef>(&world.definition(body));
    if (collider == nullptr || collider->shape != Shape::mesh) continue;
    soup.add(skinned_positions(*collider->mesh, world.matrices(body)), collider->mesh->triangles);
  }
  return soup;
}

std::size_t count_crossings(const Soup& soup) {
  std::vector<Boxed> boxes;
  add_boxes(soup, 0, boxes);
  return count_among(boxes, true);
}

std::size_t count_crossings(const Soup& first, const Soup& second) {
  std::vector<Boxed> boxes;
  add_boxes(first, 0, boxes);
  add_boxes(second, 1, boxes);
  return count_among(boxes, false);
}

// Sums the solid angles of the faces, by the formula of Van Oosterom and Strackee.
std::size_t count_inside(std::span<const float> xyz, const Soup& solid) {
  std::vector<Boxed> faces;
  add_boxes(solid, 0, faces);
  std::size_t count = 0;
  for (std::size_t first = 0; first < xyz.size(); first += 3) {
    const Vector p{xyz[first], xyz[first + 1], xyz[first + 2]};
    double angle = 0;
    for (const Boxed& face : faces) {
      const Vector a = minus(face.corners[0], p);
      const Vector b = minus(face.corners[1], p);
      const Vector c = minus(face.corners[2], p);
      const Vector lengths{std::sqrt(inner(a, a)), std::sqrt(inner(b, b)), std::sqrt(inner(c, c))};
      angle += 2 * std::atan2(volume({}, a, b, c),
                              lengths[0] * lengths[1] * lengths[2] + inner(a, b) * lengths[2] +
                                  inner(b, c) * lengths[0] + inner(c, a) * lengths[1]);
    }
    count += std::abs(angle) > 2 * std::numbers::pi ? 1 : 0;
  }
  return count;
}

}  // namespace billow::test
