#include "support/sheets.hpp"

#include <numbers>
#include <numeric>
#include <unordered_map>

#include "support/checks.hpp"

namespace billow::test {
namespace {

constexpr double strain_step = 1e-4;

class Scrambler {
 public:
  Scrambler(Mesh& mesh, std::vector<bool> fixed) : mesh_(mesh), fixed_(std::move(fixed)) {}

  // Moves each vertex to near the middle of its neighbours, unless that would crush a triangle.
  void scatter(Random& random, float reach) {
    std::vector<std::vector<std::array<std::uint32_t, 2>>> rings(fixed_.size());
    for (std::size_t corner = 0; corner < mesh_.triangles.size(); ++corner) {
      rings[vertex(corner, 0)].push_back({vertex(corner, 1), vertex(corner, 2)});
    }
    for (std::size_t v = 0; v < rings.size(); ++v) {
      Float2 p{random.between(-reach, reach), random.between(-reach, reach)};
      for (const auto& [a, b] : rings[v]) {
        for (const int axis : {0, 1}) p[axis] += at(a)[axis] / static_cast<float>(rings[v].size());
      }
      const auto roomy = [&](const auto& edge) {
        return turn(p, at(edge[0]), at(edge[1])) > 2 * reach * reach;
      };
      if (fixed_[v] || !std::ranges::all_of(rings[v], roomy)) continue;
      mesh_.positions[3 * v] = p[0];
      mesh_.positions[3 * v + 2] = p[1];
    }
  }

  // One pass of Delaunay's flips.
  void flip() {
    std::unordered_map<std::uint64_t, std::size_t> opposite;
    const auto key = [&](std::uint64_t a, std::uint64_t b) { return a << 32 | b; };
    std::vector<bool> flipped(mesh_.triangles.size() / 3);
    for (std::size_t corner = 0; corner < mesh_.triangles.size(); ++corner) {
      if (flipped[corner / 3]) continue;
      const std::uint32_t tip = vertex(corner, 0);
      const std::uint32_t a = vertex(corner, 1);
      const std::uint32_t b = vertex(corner, 2);
      opposite[key(a, b)] = corner;
      const auto twin = opposite.find(key(b, a));
      if (twin == opposite.end() || flipped[twin->second / 3] || (fixed_[a] && fixed_[b])) continue;
      const std::uint32_t far = vertex(twin->second, 0);
      if (cotangent(at(tip), at(a), at(b)) + cotangent(at(far), at(b), at(a)) > -1e-3) continue;
      vertex(corner, 2) = far;
      vertex(twin->second, 2) = tip;
      flipped[corner / 3] = flipped[twin->second / 3] = true;
    }
  }

 private:
  std::uint32_t& vertex(std::size_t corner, std::size_t on) {
    return mesh_.triangles[corner / 3 * 3 + (corner + on) % 3];
  }
  [[nodiscard]] Float2 at(std::size_t v) const {
    return {mesh_.positions[3 * v], mesh_.positions[3 * v + 2]};
  }
  // Twice the area, positive when the triangle faces up.
  static float turn(Float2 a, Float2 b, Float2 c) {
    return (b[1] - a[1]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[1] - a[1]);
  }
  static float cotangent(Float2 a, Float2 b, Float2 c) {
    return ((b[0] - a[0]) * (c[0] - a[0]) + (b[1] - a[1]) * (c[1] - a[1])) / turn(a, b, c);
  }

  Mesh& mesh_;
  std::vector<bool> fixed_;
};

ClothDef benchmark_sheet(Meshing meshing, int side) {
  ClothDef def = make_sheet(meshing, {1, 1}, {side, side});
  def.density = 0.2F;
  def.stretch = 1e5F;
  def.shear = 1e4F;
  def.bend = 1e-6F;
  def.friction = 0.5F;
  def.damping = 0.3F;
  def.air = 0;
  def.self_collision = false;
  return def;
}

}  // namespace

ClothDef make_sheet(Meshing meshing, Float2 size, Int2 vertices, int kept_rows) {
  ClothDef def{.sheet_size = size, .sheet_vertices = vertices};
  if (meshing == Meshing::regular) return def;
  Mesh mesh = *mesh_of(def);
  mesh.uvs.clear();
  const auto [across, down] = vertices;
  std::vector<bool> fixed(element_count(def));
  for (int i = 0; i < across * down; ++i) {
    fixed[i] = i % across == 0 || i % across == across - 1 || i / across < kept_rows ||
               i / across == down - 1;
  }
  Random random(across);
  Scrambler scrambler(mesh, fixed);
  for (int round = 0; round < 6; ++round) {
    scrambler.scatter(random, 0.3F * size[0] / static_cast<float>(across - 1));
    scrambler.flip();
    scrambler.flip();
  }
  const auto face = [&](std::ptrdiff_t index) { return mesh.triangles.begin() + 3 * index; };
  for (auto i = static_cast<int>(mesh.triangles.size() / 3) - 1; i > 0; --i) {
    std::swap_ranges(face(i), face(i + 1), face(random.whole(0, i - 1)));
  }
  def.mesh = std::make_shared<Mesh>(std::move(mesh));
  return def;
}

Indices rows_of(Int2 vertices, int first, int count) {
  Indices indices(static_cast<std::size_t>(count) * vertices[0]);
  std::iota(indices.begin(), indices.end(), first * vertices[0]);
  return indices;
}

std::array<double, 3> centroid(const std::vector<float>& positions) {
  std::array<double, 3> mean{};
  for (std::size_t i = 0; i < positions.size(); ++i)
    mean[i % 3] += 3.0 * positions[i] / static_cast<double>(positions.size());
  return mean;
}

StrainGauge::StrainGauge(const ClothDef& sheet) : histogram_(10'000) {
  const SharedMesh mesh = mesh_of(sheet);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
  pairs.reserve(mesh->triangles.size());
  for (std::size_t corner = 0; corner < mesh->triangles.size(); ++corner) {
    pairs.emplace_back(
        std::minmax(mesh->triangles[corner], mesh->triangles[corner / 3 * 3 + (corner + 1) % 3]));
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  for (const auto& [from, to] : pairs) {
    const auto span = [&](const std::vector<float>& rows, std::size_t width, std::size_t column) {
      return std::abs(rows[width * from + column] - rows[width * to + column]);
    };
    const std::vector<float>& xyz = mesh->positions;
    const double along = mesh->uvs.empty() ? span(xyz, 3, 0) : span(mesh->uvs, 2, 0);
    const double across = mesh->uvs.empty() ? span(xyz, 3, 2) : span(mesh->uvs, 2, 1);
    if (std::min(along, across) <= std::hypot(along, across) / 2)
      edges_.push_back({from, to, std::hypot(span(xyz, 3, 0), span(xyz, 3, 1), span(xyz, 3, 2))});
  }
}

void StrainGauge::measure(const std::vector<float>& positions) {
  for (const auto& [from, to, length] : edges_) {
    double squared = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double d = positions[3 * from + axis] - positions[3 * to + axis];
      squared += d * d;
    }
    const double strain = std::abs(std::sqrt(squared) / length - 1);
    sum_ += strain;
    ++histogram_[strain < 1 ? static_cast<std::size_t>(strain / strain_step)
                            : histogram_.size() - 1];
  }
  samples_ += edges_.size();
}

double StrainGauge::mean() const {
  return sum_ / static_cast<double>(samples_);
}

double StrainGauge::percentile(double share) const {
  std::size_t bins = 0;
  for (std::uint64_t below = 0;
       static_cast<double>(below) < share * static_cast<double>(samples_);) {
    below += histogram_[bins++];
  }
  return static_cast<double>(bins) * strain_step;
}

std::vector<BodyDef> hang_scene(Meshing meshing, int side) {
  ClothDef def = benchmark_sheet(meshing, side);
  def.pins = {0, side - 1};
  return {def};
}

std::vector<BodyDef> drape_scene(Meshing meshing, int side) {
  ClothDef def = benchmark_sheet(meshing, side);
  def.translate = {0, 0.3F, 0};
  return {def, ColliderDef{.shape = Shape::sphere, .radius = 0.25F, .friction = 0.5F}};
}

std::vector<BodyDef> pile_scene(Meshing meshing, int side) {
  ClothDef def = benchmark_sheet(meshing, side);
  def.self_collision = true;
  def.stretch = 1e3F;
  def.bend = 1e-4F;
  def.friction = 0.2F;
  def.thickness = 0.2F / static_cast<float>(side - 1);
  def.rotate = {85, 0, 0};
  def.translate = {0, 0.05F + 0.5F * std::sin(85 * std::numbers::pi_v<float> / 180), 0};
  return {def, ColliderDef{.friction = 0.2F}};
}

}  // namespace billow::test
