#include "garment_fit.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "billow/garment.hpp"

namespace billow::io {
namespace {

template <class Def>
std::vector<float> placed(const SharedMesh& mesh, const Def& def) {
  return start_positions(
      {.mesh = mesh, .scale = def.scale, .rotate = def.rotate, .translate = def.translate});
}

}  // namespace

Extent::Extent(std::span<const float> positions)
    : low{HUGE_VALF, HUGE_VALF, HUGE_VALF}, high{-HUGE_VALF, -HUGE_VALF, -HUGE_VALF} {
  for (std::size_t i = 0; i < positions.size(); ++i) {
    low[i % 3] = std::min(low[i % 3], positions[i]);
    high[i % 3] = std::max(high[i % 3], positions[i]);
  }
}

double Extent::size() const {
  return std::hypot(high[0] - low[0], high[1] - low[1], high[2] - low[2]);
}

GarmentFit::GarmentFit(const ColliderDef& body)
    : scale_(body.scale),
      placed_{placed(body.mesh, body), body.mesh->triangles},
      extent_(placed_.positions) {}

std::vector<float> GarmentFit::gaps(std::span<const float> points) const {
  constexpr std::size_t most = 1000;
  const std::size_t count = points.size() / 3;
  std::vector<float> some;
  for (std::size_t i = 0; i < count; i += 1 + count / most) {
    some.insert(some.end(), {points[3 * i], points[3 * i + 1], points[3 * i + 2]});
  }
  std::vector<float> distances = distances_to(placed_, some);
  std::ranges::sort(distances, {}, [](float distance) { return std::abs(distance); });
  return distances;
}

double GarmentFit::gap(std::span<const float> points, double share) const {
  const std::vector<float> all = gaps(points);
  return std::abs(all[static_cast<std::size_t>(share * static_cast<double>(all.size()))]);
}

// The body may be wound either way, so what counts is having near points on both of its sides.
bool GarmentFit::cuts_through(const ClothDef& cloth) const {
  std::vector<float> near = gaps(placed_positions(cloth));
  near.resize(near.size() / 2);
  const std::size_t behind = std::ranges::count_if(near, [](float gap) { return gap < 0; });
  return 5 * std::min(behind, near.size() - behind) > near.size();
}

bool GarmentFit::hugs(const ClothDef& cloth) const {
  const std::vector<float> points = placed_positions(cloth);
  const double size = Extent(points).size();
  // From a glove to a gown with a train.
  if (size < 0.05 * extent_.size() || size > 2 * extent_.size()) return false;
  return gap(points, 0.1) < std::min(0.06 * size, 0.025 * extent_.size());
}

bool GarmentFit::touches(const ClothDef& cloth, const Indices& vertices) const {
  const std::vector<float> all = placed_positions(cloth);
  std::vector<float> points;
  for (const std::size_t vertex : vertices) {
    points.insert(points.end(), {all[3 * vertex], all[3 * vertex + 1], all[3 * vertex + 2]});
  }
  return !points.empty() && Extent(points).low[1] < extent_.high[1] &&
         gap(points, 0.5) < 0.03 * extent_.size();
}

std::optional<float> GarmentFit::fitting_scale(const ClothDef& cloth) const {
  std::optional<float> found;
  ClothDef scaled = cloth;
  for (const float scale : std::set{0.001F, 0.01F, 0.0254F, 0.1F, 1.0F, 100.0F, scale_}) {
    scaled.scale = scale;
    // A scrap is near some part of the body by chance.
    if (Extent(placed_positions(scaled)).size() < 0.12 * extent_.size()) continue;
    if (!hugs(scaled) || cuts_through(scaled)) continue;
    if (found) return std::nullopt;
    found = scale;
  }
  return found;
}

std::vector<float> placed_positions(const ClothDef& cloth) {
  ClothDef simulated = cloth;
  simulated.detail = {};
  return start_positions(simulated);
}

float lowest_point(const ColliderDef& body) {
  float lowest = Extent(placed(body.mesh, body)).low[1];
  if (body.clip.empty()) return lowest;
  const Rig& rig = *body.mesh->rig;
  const Clip& clip = *std::ranges::find(rig.clips, body.clip, &Clip::name);
  constexpr int poses = 32;
  for (int i = 0; i <= poses; ++i) {
    const std::vector<Matrix> pose = skin_matrices(rig, &clip, duration(clip) * i / poses);
    const auto posed = std::make_shared<const Mesh>(Mesh{skinned_positions(*body.mesh, pose), {}});
    lowest = std::min(lowest, Extent(placed(posed, body)).low[1]);
  }
  return lowest;
}

}  // namespace billow::io
