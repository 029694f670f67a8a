#include "world/details.hpp"

#include "billow/devices.hpp"
#include "prepare/nearest.hpp"
#include "world/meshes.hpp"

namespace billow::world {
namespace {

// What stitching needs at its peak, for each fine vertex.
constexpr std::uint64_t stitching_bytes = 450;

}  // namespace

Detail::Detail(backend::Engine& engine, const ClothDef& def, const prepare::Surface& coarse)
    : mesh_(def.detail), scale_(def.scale), coarse_(coarse) {
  require_host_memory(stitching_bytes * (mesh_->positions.size() / 3));
  const prepare::Detail stitched = prepare::stitch(*mesh_, scale_, coarse);
  solver_ = engine.make_details(stitched);
  farthest_ = stitched.farthest;
  nearest_.reserve(stitched.rows.size());
  for (const auto& rows : stitched.rows) nearest_.push_back(rows[3]);
}

const std::vector<Detail::Source>& Detail::sources() {
  if (!sources_.empty()) return sources_;
  std::vector<Point> points(nearest_.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = position_of(*mesh_, i) * scale_ - coarse_.center;
  const prepare::NearestFinder nearest(points, mesh_->triangles);
  sources_.reserve(coarse_.vertex_count());
  for (const Point p : coarse_.positions) {
    const auto [triangle, shares, point] = nearest(p);
    const std::size_t corner = std::ranges::max_element(shares) - shares.begin();
    const std::uint32_t element = mesh_->triangles[std::size_t{3} * triangle + corner];
    sources_.push_back({element, p - points[element]});
  }
  return sources_;
}

std::shared_ptr<Detail> Details::of(const ClothDef& def, const prepare::Surface& coarse) {
  if (!def.detail) return nullptr;
  const std::pair key(def.detail.get(), &coarse);
  if (auto detail = made_.find(key, [](const Detail&) { return true; })) return detail;
  return made_.add(key, std::make_unique<Detail>(engine_, def, coarse));
}

}  // namespace billow::world
