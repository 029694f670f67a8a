#include "prepare/surface.hpp"

#include <limits>
#include <numeric>

#include "billow/error.hpp"
#include "prepare/halving.hpp"

namespace billow::prepare {
namespace {

using Triangle = std::array<std::uint32_t, 3>;

[[noreturn]] void reject(const std::string& problem) {
  throw Error(ErrorKind::bad_input, "mesh " + problem, "mesh");
}

// A thousandth of a typical edge: more than exporters' rounding, and less than any real detail.
double weld_tolerance(const Mesh& mesh, std::span<const Point> points) {
  std::vector<double> edges;
  const std::size_t faces = mesh.triangles.size() / 3;
  for (std::size_t face = 0; face < faces; face += 1 + faces / 1000) {
    const std::uint32_t* v = &mesh.triangles[3 * face];
    const Point a = points[v[0]];
    const double shortest = std::min(
        {length(points[v[1]] - a), length(points[v[2]] - a), length(points[v[2]] - points[v[1]])});
    if (shortest > 0) edges.push_back(shortest);
  }
  if (edges.empty()) return 1e-9;
  const auto middle = edges.begin() + std::ssize(edges) / 2;
  std::ranges::nth_element(edges, middle);
  return std::max(1e-3 * *middle, 1e-9);
}

bool has_area(Point a, Point b, Point c) {
  const double longest_squared =
      std::max({dot(b - a, b - a), dot(c - a, c - a), dot(c - b, c - b)});
  // Thinner than this, float32 positions no longer tell which way a triangle faces.
  return length(cross(b - a, c - a)) > std::max(1e-4 * longest_squared, 2e-14);
}

// The faces that have area and repeat no earlier one. `corners` are those of the welded mesh.
std::vector<std::uint32_t> sound_faces(std::span<const std::uint32_t> corners,
                                       std::span<const Point> points, Repairs& repairs) {
  const Occurrences corners_at(corners, points.size());
  const auto sorted = [&](std::uint32_t face) {
    const std::uint32_t* v = &corners[std::size_t{3} * face];
    const auto [low, high] = std::minmax({v[0], v[1], v[2]});
    return Triangle{low, v[0] ^ v[1] ^ v[2] ^ low ^ high, high};
  };
  std::vector<std::uint32_t> faces;
  for (std::uint32_t face = 0; face < corners.size() / 3; ++face) {
    const Triangle v = sorted(face);
    if (!has_area(points[v[0]], points[v[1]], points[v[2]])) {
      ++repairs.empty_faces;
      continue;
    }
    // Searching at the least busy vertex keeps a fan of a million faces linear.
    const std::uint32_t quiet =
        std::ranges::min(v, {}, [&](std::uint32_t i) { return corners_at[i].size(); });
    const std::uint32_t first = *std::ranges::find_if(
        corners_at[quiet], [&](std::uint32_t corner) { return sorted(corner / 3) == v; });
    if (first / 3 == face) {
      faces.push_back(face);
    } else {
      ++repairs.duplicate_faces;
    }
  }
  return faces;
}

// Halves the vertices again and again.
void order_compactly(std::span<Placed> vertices) {
  if (vertices.size() <= vertex_block) {
    std::ranges::sort(vertices, {}, &Placed::index);
    return;
  }
  const std::uint32_t middle = middle_of(0, vertices.size());
  split_across(vertices, middle);
  order_compactly(vertices.first(middle));
  order_compactly(vertices.subspan(middle));
}

// Numbers the welded vertices, and gives the number for each of the mesh's.
std::vector<std::uint32_t> number_vertices(Surface& surface, std::span<const Point> points,
                                           std::span<const std::uint32_t> welded,
                                           std::span<const std::uint32_t> corners) {
  std::vector<std::uint32_t> numbers(points.size(), none);
  std::vector<Placed> woven;
  Box box;
  for (const std::size_t face : surface.faces) {
    for (const std::uint32_t vertex : corners.subspan(3 * face, 3)) {
      if (std::exchange(numbers[vertex], 0) != none) continue;
      woven.push_back({to_floats(points[vertex]), vertex});
      box.add(points[vertex]);
    }
  }
  surface.center = (box.low + box.high) * 0.5;
  surface.size = length(box.high - box.low);
  surface.woven_vertices = woven.size();
  order_compactly(woven);

  const auto number = [&](std::uint32_t vertex) {
    numbers[vertex] = surface.positions.size();
    surface.positions.push_back(points[vertex] - surface.center);
  };
  for (const Placed& placed : woven) number(placed.index);
  for (std::uint32_t vertex = 0; vertex < points.size(); ++vertex) {
    if (welded[vertex] != vertex) {
      numbers[vertex] = numbers[welded[vertex]];
      ++surface.repairs.welded_vertices;
    } else if (numbers[vertex] == none) {
      number(vertex);
    }
  }
  return numbers;
}

void find_leaders(Surface& surface, const Mesh& mesh) {
  surface.leaders.assign(surface.vertex_count() - surface.woven_vertices, none);
  if (surface.leaders.empty()) return;
  for (std::uint32_t corner = 0; corner < mesh.triangles.size(); ++corner) {
    const std::uint32_t vertex = surface.outputs[mesh.triangles[corner]];
    const std::uint32_t other = std::min(surface.outputs[mesh.triangles[next_corner(corner)]],
                                         surface.outputs[mesh.triangles[previous_corner(corner)]]);
    if (vertex >= surface.woven_vertices && other < surface.woven_vertices) {
      surface.leaders[vertex - surface.woven_vertices] = other;
    }
  }
  surface.repairs.unused_vertices = std::ranges::count(surface.leaders, none);
}

// Puts the triangles in the order of their vertices, so that neighbours are near in memory too.
void list_triangles(Surface& surface, const Mesh& mesh) {
  const auto vertex = [&](std::size_t face, int i) {
    return surface.outputs[mesh.triangles[3 * face + i]];
  };
  std::vector<std::uint32_t> lowest(mesh.triangles.size() / 3, none);
  for (const std::uint32_t face : surface.faces) {
    lowest[face] = std::min({vertex(face, 0), vertex(face, 1), vertex(face, 2)});
  }
  surface.faces = Occurrences(lowest, surface.woven_vertices).places;
  for (const std::uint32_t face : surface.faces) {
    surface.corners.insert(surface.corners.end(),
                           {vertex(face, 0), vertex(face, 1), vertex(face, 2)});
  }
}

// Pairs the first two triangles at each edge, whichever way they wind.
void pair_edges(Surface& surface) {
  const std::vector<std::uint32_t>& corners = surface.corners;
  surface.corners_at = Occurrences(corners, surface.vertex_count());
  surface.twins.assign(corners.size(), none);
  surface.repairs.branching_edges = 0;
  std::vector<bool> branches(corners.size());
  for (std::uint32_t corner = 0; corner < corners.size(); ++corner) {
    std::uint32_t quiet = corners[next_corner(corner)];
    std::uint32_t busy = corners[previous_corner(corner)];
    if (surface.corners_at[quiet].size() > surface.corners_at[busy].size()) std::swap(quiet, busy);
    for (const std::uint32_t at : surface.corners_at[quiet]) {
      const bool ahead = corners[next_corner(at)] == busy;
      if (!ahead && corners[previous_corner(at)] != busy) continue;
      const std::uint32_t first = ahead ? previous_corner(at) : next_corner(at);
      if (first == corner) break;
      if (surface.twins[first] == none) {
        surface.twins[first] = corner;
        surface.twins[corner] = first;
      } else if (!branches[first]) {
        branches[first] = true;
        ++surface.repairs.branching_edges;
      }
      break;
    }
  }
}

bool winds_alike(const Surface& surface, std::uint32_t corner) {
  return surface.corners[next_corner(corner)] ==
         surface.corners[previous_corner(surface.twins[corner])];
}

// Turns over the fewer of each connected piece's triangles, where they disagree.
void wind_alike(Surface& surface) {
  std::vector<std::int8_t> side(surface.triangle_count(), 0);
  std::vector<std::uint32_t> piece;
  for (std::uint32_t seed = 0; seed < side.size(); ++seed) {
    if (side[seed] != 0) continue;
    side[seed] = 1;
    piece.assign(1, seed);
    std::int64_t balance = 0;
    for (std::size_t i = 0; i < piece.size(); ++i) {
      const std::uint32_t t = piece[i];
      balance += side[t];
      for (std::uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
        const std::uint32_t twin = surface.twins[corner];
        if (twin == none || side[twin / 3] != 0) continue;
        side[twin / 3] =
            static_cast<std::int8_t>(winds_alike(surface, corner) ? side[t] : -side[t]);
        piece.push_back(twin / 3);
      }
    }
    for (const std::size_t t : piece) {
      if ((side[t] < 0) == (balance < 0)) continue;
      std::swap(surface.corners[3 * t + 1], surface.corners[3 * t + 2]);
      ++surface.repairs.reversed_faces;
    }
  }
  if (surface.repairs.reversed_faces > 0) pair_edges(surface);
  // A one-sided surface keeps a line of edges that cannot agree, and those do not resist bending.
  for (std::uint32_t corner = 0; corner < surface.twins.size(); ++corner) {
    if (surface.twins[corner] != none && !winds_alike(surface, corner))
      surface.twins[corner] = none;
  }
}

// Along u where the face's UVs have an area. Otherwise level, or along x on a face that is level.
Point warp_of(const Mesh& mesh, std::span<const Point> points, std::size_t face, Point up) {
  const std::uint32_t* v = &mesh.triangles[3 * face];
  const Point first = points[v[1]] - points[v[0]];
  const Point second = points[v[2]] - points[v[0]];
  if (!mesh.uvs.empty()) {
    const bool by_corner = mesh.uvs.size() == 2 * mesh.triangles.size();
    const auto uv = [&](int i) {
      const float* pair = &mesh.uvs[2 * (by_corner ? 3 * face + i : v[i])];
      return Vec2<double>{pair[0], pair[1]};
    };
    const Vec2<double> p = uv(1) - uv(0);
    const Vec2<double> q = uv(2) - uv(0);
    const double area = abs(p.x * q.y - p.y * q.x);
    if (std::isfinite(area) && area > 1e-6 * (dot(p, p) + dot(q, q)))
      return first * q.y - second * p.y;
  }
  const Point normal = normalize(cross(first, second));
  if (abs(dot(normal, up)) < 0.99) return cross(up, normal);
  return abs(up.x) < 0.9 ? Point{1, 0, 0} : Point{0, 1, 0};
}

// So that each side of a two-sided mesh keeps normals of its own.
void mark_reversed_outputs(Surface& surface, const Mesh& mesh) {
  const std::vector<Point> ours = normal_sums(surface);
  std::vector<double> agreement(surface.outputs.size());
  for (std::size_t first = 0; first < mesh.triangles.size(); first += 3) {
    const std::span<const std::uint32_t> v = std::span(mesh.triangles).subspan(first, 3);
    const auto at = [&](int i) { return surface.positions[surface.outputs[v[i]]]; };
    const Point theirs = cross(at(1) - at(0), at(2) - at(0));
    for (const std::uint32_t vertex : v)
      agreement[vertex] += dot(theirs, ours[surface.outputs[vertex]]);
  }
  for (std::size_t vertex = 0; vertex < agreement.size(); ++vertex) {
    const Point normal = ours[surface.outputs[vertex]];
    if (agreement[vertex] < -1e-3 * dot(normal, normal)) surface.outputs[vertex] |= reversed_bit;
  }
}

}  // namespace

Occurrences::Occurrences(std::span<const std::uint32_t> keys, std::size_t key_count)
    : starts(key_count + 2) {
  for (const std::uint32_t key : keys) {
    if (key != none) ++starts[key + 2];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  places.resize(starts.back());
  for (std::uint32_t place = 0; place < keys.size(); ++place) {
    if (keys[place] != none) places[starts[keys[place] + 1]++] = place;
  }
  starts.pop_back();
}

std::vector<Point> normal_sums(const Surface& surface) {
  std::vector<Point> sums(surface.vertex_count());
  for (std::uint32_t t = 0; t < surface.triangle_count(); ++t) {
    const auto [a, b, c] = surface.triangle(t);
    for (std::uint32_t corner = 3 * t; corner < 3 * t + 3; ++corner) {
      sums[surface.corners[corner]] = sums[surface.corners[corner]] + cross(b - a, c - a);
    }
  }
  return sums;
}

Surface repair(const Mesh& mesh, double scale, Point up) {
  std::vector<Point> points(mesh.positions.size() / 3);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] =
        Point{mesh.positions[3 * i], mesh.positions[3 * i + 1], mesh.positions[3 * i + 2]} * scale;
  }
  const std::vector<std::uint32_t> welded = weld(points, weld_tolerance(mesh, points));
  std::vector<std::uint32_t> corners(mesh.triangles.size());
  std::ranges::transform(mesh.triangles, corners.begin(),
                         [&](std::uint32_t v) { return welded[v]; });

  Surface surface;
  surface.faces = sound_faces(corners, points, surface.repairs);
  if (surface.faces.empty()) reject("has no triangles with any area; check its scale");
  surface.outputs = number_vertices(surface, points, welded, corners);
  if (surface.size > 1e6) reject("is more than 1000 km across; check its scale");
  find_leaders(surface, mesh);
  list_triangles(surface, mesh);
  pair_edges(surface);
  wind_alike(surface);
  surface.warps.reserve(surface.faces.size());
  for (const std::uint32_t face : surface.faces)
    surface.warps.push_back(warp_of(mesh, points, face, up));
  if (surface.repairs.reversed_faces + surface.repairs.duplicate_faces > 0) {
    mark_reversed_outputs(surface, mesh);
  }
  return surface;
}

}  // namespace billow::prepare
