// The hinges of physics/bend.inl, and how fast they can make the cloth ripple.
#include "prepare/cloth.hpp"

namespace billow::prepare {
namespace {

// Thinner triangles, by this cotangent, cannot measure a fold in float32.
constexpr double thinnest = 300;
// Edges folded further than this at rest (160°) could fold through and pull the wrong way.
constexpr double sharpest_fold_cosine = -0.94;

template <class T>
T& member(Vec3<T>& vector, std::uint32_t corner) {
  return corner % 3 == 0 ? vector.x : corner % 3 == 1 ? vector.y : vector.z;
}

Hinges<double> widen(const Hinges<float>& h) {
  return {{h.cotangents.x, h.cotangents.y, h.cotangents.z},
          h.double_area,
          {h.shares.x, h.shares.y, h.shares.z},
          h.stiffness};
}

class Builder {
 public:
  Builder(Surface& surface, std::span<const float> weights, const std::vector<bool>& pinned)
      : surface_(surface), pinned_(pinned), hinges_(surface.triangle_count()) {
    for (const float weight : weights) roots_.push_back(std::sqrt(weight));
    std::vector<Vec3<float>> normals(hinges_.size());
    for (std::uint32_t t = 0; t < hinges_.size(); ++t) {
      const Corners<double> x = surface.triangle(t);
      const Point area = cross(x.b - x.a, x.c - x.a);
      const Point c = cotangents_of(x);
      const bool thin = std::max({c.x, c.y, c.z}) > thinnest;
      const auto double_area = static_cast<float>(length(area));
      hinges_[t] = {to_floats(c), double_area, {}, 2 * double_area};
      normals[t] = to_floats(normalize(area));
      for (std::uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
        const std::uint32_t twin = surface.twins[corner];
        if (twin == none) continue;
        const Vec3<float> n = normals[t];
        const Vec3<float> m = normals[twin / 3];
        if (thin || (twin < corner && n.x * m.x + n.y * m.y + n.z * m.z < sharpest_fold_cosine)) {
          surface.twins[corner] = surface.twins[twin] = none;
        }
      }
    }
  }

  Bending build() {
    share_folds();
    std::vector<float> rates = ripple_rates();
    // The fastest ripple sets the length of a round. Where a few slivers would make it far shorter
    // than the rest of the mesh needs, they are softened instead.
    const double limit = 4 * percentile(rates, 0.9);
    if (limit > 0 && std::ranges::max(rates) > limit) {
      for (std::uint32_t t = 0; t < hinges_.size(); ++t) {
        double fastest = limit;
        for (const std::uint32_t vertex : stencil(t)) fastest = max<double>(fastest, rates[vertex]);
        hinges_[t].stiffness *= static_cast<float>(max(limit / fastest, 1e-6));
      }
      share_folds();
      rates = ripple_rates();
    }
    std::vector<Vec3<float>> offsets(hinges_.size());
    for (std::uint32_t t = 0; t < hinges_.size(); ++t) {
      const std::array<std::uint32_t, 6> v = stencil(t);
      const std::vector<Point>& p = surface_.positions;
      offsets[t] = to_floats(
          measure_leans(surface_.triangle(t), {p[v[3]], p[v[4]], p[v[5]]}, widen(hinges_[t]))
              .values);
    }
    return {std::move(hinges_), std::move(offsets), std::ranges::max(rates)};
  }

 private:
  // The triangle's corners, then its neighbours' tips.
  [[nodiscard]] std::array<std::uint32_t, 6> stencil(std::uint32_t t) const {
    std::array<std::uint32_t, 6> vertices{};
    for (std::uint32_t i = 0; i < 3; ++i) {
      const std::uint32_t twin = surface_.twins[3 * t + i];
      vertices[i] = surface_.corners[3 * t + i];
      vertices[3 + i] = surface_.corners[twin == none ? 3 * t + i : twin];
    }
    return vertices;
  }

  [[nodiscard]] bool is_clamped(std::uint32_t t) const {
    const std::uint32_t* v = &surface_.corners[std::size_t{3} * t];
    return pinned_[v[0]] && pinned_[v[1]] && pinned_[v[2]];
  }

  [[nodiscard]] double resistance(std::uint32_t corner) const {
    Point ratios = edge_ratios(widen(hinges_[corner / 3]));
    return member(ratios, corner) * member(ratios, corner) * hinges_[corner / 3].stiffness;
  }

  // The softer side takes more of a fold. A triangle with three pins is a clamp, and takes none.
  void share_folds() {
    for (std::uint32_t corner = 0; corner < surface_.twins.size(); ++corner) {
      const std::uint32_t twin = surface_.twins[corner];
      if (twin == none || twin < corner) continue;
      double share = resistance(twin) / (resistance(corner) + resistance(twin));
      if (is_clamped(corner / 3) != is_clamped(twin / 3)) share = is_clamped(twin / 3) ? 1 : 0;
      member(hinges_[corner / 3].shares, corner) = static_cast<float>(share);
      member(hinges_[twin / 3].shares, twin) = static_cast<float>(1 - share);
    }
  }

  // How the lean at a corner's edge changes as that triangle's corners rise, before its share.
  [[nodiscard]] Point lean_gradient(std::uint32_t corner) const {
    Point unit{};
    member(unit, corner) = -1;
    return pushes_of(unit, widen(hinges_[corner / 3]));
  }

  // Gershgorin's bound on the squared frequencies at each vertex.
  [[nodiscard]] std::vector<float> ripple_rates() const {
    std::vector<float> rates(surface_.woven_vertices);
    for (std::uint32_t t = 0; t < hinges_.size(); ++t) {
      Hinges<double> hinges = widen(hinges_[t]);
      const std::array<std::uint32_t, 6> vertices = stencil(t);
      std::array<Point, 6> leans{};
      for (std::uint32_t i = 0; i < 3; ++i) {
        const std::uint32_t twin = surface_.twins[3 * t + i];
        if (twin == none) continue;
        const double share = member(hinges.shares, i);
        Point own = lean_gradient(3 * t + i) * share;
        Point other = lean_gradient(twin) * share;
        member(leans[i], i) = member(own, i);
        member(leans[3 + i], i) = member(other, twin);
        member(leans[(i + 1) % 3], i) = member(own, i + 1) + member(other, twin + 2);
        member(leans[(i + 2) % 3], i) = member(own, i + 2) + member(other, twin + 1);
      }
      for (std::size_t i = 0; i < 6; ++i) leans[i] = leans[i] * double{roots_[vertices[i]]};
      for (std::size_t i = 0; i < 6; ++i) {
        const Point moments = moments_of(leans[i], hinges);
        double rate = 0;
        for (const Point& lean : leans) rate += abs(dot(moments, lean));
        rates[vertices[i]] += static_cast<float>(min(rate, 1e36));
      }
    }
    return rates;
  }

  Surface& surface_;
  const std::vector<bool>& pinned_;
  std::vector<float> roots_;  // of the weights
  std::vector<Hinges<float>> hinges_;
};

}  // namespace

Bending hinge(Surface& surface, std::span<const float> weights, const std::vector<bool>& pinned) {
  return Builder(surface, weights, pinned).build();
}

}  // namespace billow::prepare
