// Pairs triangles into elements, and colours those.
#include <bit>
#include <numeric>

#include "prepare/cloth.hpp"

namespace billow::prepare {
namespace {

// For each triangle, the corner opposite the edge that it shares with its partner, or none.
std::vector<std::uint32_t> match_triangles(const Surface& surface) {
  const std::uint32_t triangles = surface.triangle_count();
  std::vector<std::uint32_t> longest(triangles);
  for (std::uint32_t t = 0; t < triangles; ++t) {
    const Vec3<double> c = cotangents_of(surface.triangle(t));
    longest[t] = 3 * t + (c.x <= min(c.y, c.z) ? 0 : c.y <= c.z ? 1 : 2);
  }
  std::vector<std::uint32_t> match(triangles, none);
  const auto join = [&](std::uint32_t corner) {
    match[corner / 3] = corner;
    match[surface.twins[corner] / 3] = surface.twins[corner];
  };
  // The diagonals of what were quads come first.
  for (std::uint32_t t = 0; t < triangles; ++t) {
    const std::uint32_t twin = surface.twins[longest[t]];
    if (twin != none && longest[twin / 3] == twin) join(longest[t]);
  }
  // Then a lone triangle takes a neighbour, if need be one whose partner can find another.
  const auto find_partner = [&](const auto& self, std::uint32_t t, int depth) -> bool {
    for (const bool displace : {false, true}) {
      for (std::uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
        const std::uint32_t twin = surface.twins[corner];
        if (twin == none || (match[twin / 3] != none) != displace) continue;
        const std::uint32_t held = match[twin / 3];
        if (displace && depth == 0) return false;
        join(corner);
        if (!displace) return true;
        const std::uint32_t left = surface.twins[held] / 3;
        match[left] = none;
        if (self(self, left, depth - 1)) return true;
        match[t] = none;
        join(held);
      }
    }
    return false;
  };
  for (std::uint32_t t = 0; t < triangles; ++t) {
    if (match[t] == none) find_partner(find_partner, t, 2);
  }
  return match;
}

// With the triangle's corners counted from `corner`.
Weave<float> weave_at(const Surface& surface, std::uint32_t corner) {
  const Point first = surface.at(next_corner(corner)) - surface.at(corner);
  const Point second = surface.at(previous_corner(corner)) - surface.at(corner);
  const Point normal = normalize(cross(first, second));
  const Point weft = normalize(cross(normal, surface.warps[corner / 3]));
  const Point warp = cross(weft, normal);
  const double per_area = 1 / length(cross(first, second));
  const auto part = [&](Point edge, Point axis) {
    return static_cast<float>(dot(edge, axis) * per_area);
  };
  return {{part(second, weft), -part(first, weft)}, {-part(second, warp), part(first, warp)}};
}

double spacing_of(const Surface& surface) {
  std::vector<float> middle_edges;
  for (std::uint32_t t = 0; t < surface.triangle_count();
       t += 1 + surface.triangle_count() / 10'000) {
    const auto [a, b, c] = surface.triangle(t);
    std::array edges{length(b - a), length(c - b), length(a - c)};
    std::ranges::sort(edges);
    middle_edges.push_back(static_cast<float>(edges[1]));
  }
  return percentile(middle_edges, 0.9);
}

// Gives each element in turn the first colour that its vertices have free.
std::uint32_t colour_in_order(std::span<const std::uint32_t> order, std::size_t vertices,
                              Weaving& weaving) {
  std::vector<std::uint64_t> taken(vertices);
  // Past 64 colours, as in a large fan, each vertex just counts on.
  std::vector<std::uint32_t> overflow(vertices, 64);
  std::uint32_t count = 0;
  for (const std::uint32_t index : order) {
    const std::array<std::uint32_t, 4>& v = weaving.elements[index].vertices;
    std::uint32_t colour = std::countr_one(taken[v[0]] | taken[v[1]] | taken[v[2]] | taken[v[3]]);
    if (colour < 64) {
      for (const std::uint32_t vertex : v) taken[vertex] |= std::uint64_t{1} << colour;
    } else {
      for (const std::uint32_t vertex : v) colour = std::max(colour, overflow[vertex]);
      for (const std::uint32_t vertex : v) overflow[vertex] = colour + 1;
    }
    weaving.colours[index] = colour;
    count = std::max(count, colour + 1);
  }
  return count;
}

}  // namespace

Weaving weave(const Surface& surface, std::span<const float> weights) {
  Weaving weaving;
  const std::vector<std::uint32_t> match = match_triangles(surface);
  std::vector<std::uint32_t> faces;
  for (std::uint32_t t = 0; t < match.size(); ++t) {
    const std::uint32_t corner = match[t] == none ? 3 * t : match[t];
    const std::uint32_t twin = match[t] == none ? corner : surface.twins[corner];
    if (twin < corner) continue;
    weaving.elements.push_back(
        {{surface.corners[corner], surface.corners[next_corner(corner)],
          surface.corners[previous_corner(corner)], surface.corners[twin]},
         {weave_at(surface, corner), twin == corner ? Weave<float>{} : weave_at(surface, twin)}});
    faces.push_back(surface.faces[t]);
  }

  // In the file's order a grid takes the four colours that it needs.
  weaving.colours.resize(faces.size());
  weaving.colour_count = colour_in_order(Occurrences(faces, std::ranges::max(faces) + 1).places,
                                         surface.vertex_count(), weaving);
  // Colouring again, class by class from the last, never takes more colours and often fewer.
  for (int pass = 0; pass < 4 && weaving.colour_count > 4; ++pass) {
    std::vector<std::uint32_t> order = Occurrences(weaving.colours, weaving.colour_count).places;
    std::ranges::reverse(order);
    weaving.colour_count = colour_in_order(order, surface.vertex_count(), weaving);
  }

  // Two elements that share an edge both correct it, which is wasted if one follows the other. In
  // this order a grid's rows alternate, so cloth that hangs from a row is twice as stiff.
  if (weaving.colour_count == 4) {
    for (std::uint32_t& colour : weaving.colours) colour = std::array{0, 2, 3, 1}[colour];
  }

  // The cloth's give is the sum of its triangles', so their mean counts; but a few slivers give
  // little in all, however soft each is.
  std::vector<float> finenesses;
  std::vector<float> areas;
  for (const Element& element : weaving.elements) {
    const auto [warp, weft] = element.weaves[0];
    const auto mobility = [&](Vec2<float> of) {
      return weights[element.vertices[0]] * (of.x + of.y) * (of.x + of.y) +
             weights[element.vertices[1]] * of.x * of.x +
             weights[element.vertices[2]] * of.y * of.y;
    };
    areas.push_back(0.5F / (warp.x * weft.y - warp.y * weft.x));
    finenesses.push_back(areas.back() * (mobility(warp) + mobility(weft)) / 2);
  }
  const double cap = 2 * percentile(finenesses, 0.9);
  for (std::size_t i = 0; i < areas.size(); ++i)
    weaving.fineness += areas[i] * min<double>(finenesses[i], cap);
  weaving.fineness /= std::accumulate(areas.begin(), areas.end(), 0.0);
  weaving.spacing = spacing_of(surface);
  return weaving;
}

}  // namespace billow::prepare
