#include "prepare/hull.hpp"

#include <bit>
#include <numeric>

#include "prepare/cloth.hpp"
#include "prepare/halving.hpp"

namespace billow::prepare {
namespace {

// The first part of each split is a power of two.
void order_for_tree(std::span<Placed> triangles) {
  if (triangles.size() < 2) return;
  const std::size_t first = std::bit_floor(triangles.size() - 1);
  split_across(triangles, first);
  order_for_tree(triangles.first(first));
  order_for_tree(triangles.subspan(first));
}

// Gives each of the surface's triangles' place in the hull.
std::vector<std::uint32_t> list_triangles(const Surface& surface, Hull& hull) {
  std::vector<Placed> placed(surface.triangle_count());
  std::vector<float> sizes(placed.size());
  for (std::uint32_t t = 0; t < placed.size(); ++t) {
    const auto [a, b, c] = surface.triangle(t);
    placed[t] = {to_floats((lowest(a, lowest(b, c)) + highest(a, highest(b, c))) * 0.5), t};
    sizes[t] = static_cast<float>(std::sqrt(length(cross(b - a, c - a))));
  }
  hull.spacing = percentile(std::move(sizes), 0.5);
  order_for_tree(placed);
  std::vector<std::uint32_t> places(placed.size());
  hull.triangles.resize(placed.size());
  for (std::uint32_t place = 0; place < placed.size(); ++place) {
    const std::uint32_t t = placed[place].index;
    places[t] = place;
    HullTriangle& triangle = hull.triangles[place];
    for (std::uint32_t i = 0; i < 3; ++i) {
      const std::uint32_t corner = 3 * t + i;
      const std::uint32_t opposite = previous_corner(corner);
      triangle.vertices[i] = surface.corners[corner];
      if (surface.corners_at[triangle.vertices[i]][0] == corner) triangle.flags |= owns_corner << i;
      if (surface.twins[opposite] > opposite) triangle.flags |= owns_edge << i;
    }
  }
  return places;
}

// Runs of 16 triangles as in Neighbours, while they are collected.
class Runs {
 public:
  void add(std::uint32_t run, std::uint32_t bits) {
    const std::span used = std::span(runs_).first(count_);
    if (const auto found = std::ranges::find(used, run, &Run::first); found != used.end()) {
      found->second |= bits;
    } else if (count_ < runs_.size()) {
      runs_[count_++] = {run, bits};
    }
  }

  void add(const Runs& other, std::uint32_t least_run) {
    for (const auto& [run, bits] : std::span(other.runs_).first(other.count_)) {
      if (run >= least_run) add(run, bits);
    }
  }

  // The fullest. A neighbour that is left out costs only time.
  Neighbours words() {
    std::ranges::sort(runs_, {},
                      [](Run run) { return std::pair(-std::popcount(run.second), run); });
    Neighbours words{};
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = (runs_[i].first & 0xffffU) | runs_[i].second << 16;
    }
    return words;
  }

 private:
  using Run = std::pair<std::uint32_t, std::uint32_t>;
  std::array<Run, 10> runs_{};
  std::size_t count_ = 0;
};

std::vector<Neighbours> find_neighbours(const Surface& surface,
                                        std::span<const std::uint32_t> places) {
  // Past this many faces at a vertex, the rings would grow with the square of the mesh.
  constexpr std::size_t most_faces = 16;
  const auto corners_at = [&](std::uint32_t vertex) {
    const std::span<const std::uint32_t> corners = surface.corners_at[vertex];
    return corners.first(std::min(corners.size(), most_faces));
  };
  std::vector<Runs> around(surface.woven_vertices);
  for (std::uint32_t vertex = 0; vertex < around.size(); ++vertex) {
    for (const std::uint32_t corner : corners_at(vertex)) {
      for (const std::uint32_t other : corners_at(surface.corners[next_corner(corner)])) {
        around[vertex].add(places[other / 3] / 16, 1U << places[other / 3] % 16);
      }
    }
  }
  std::vector<Neighbours> neighbours(places.size());
  for (std::size_t t = 0; t < places.size(); ++t) {
    Runs runs;
    for (int i = 0; i < 3; ++i) runs.add(around[surface.corners[3 * t + i]], places[t] / 16);
    neighbours[places[t]] = runs.words();
  }
  return neighbours;
}

// False where layers are sewn together, as at a pocket, or meet in a point.
bool has_one_fan(const Surface& surface, std::uint32_t vertex) {
  const std::span<const std::uint32_t> corners = surface.corners_at[vertex];
  const auto at_rim = std::ranges::find(
      corners, none, [&](std::uint32_t corner) { return surface.twins[previous_corner(corner)]; });
  const std::uint32_t first = at_rim == corners.end() ? corners[0] : *at_rim;
  std::size_t count = 1;
  for (std::uint32_t twin = surface.twins[next_corner(first)];
       twin != none && next_corner(twin) != first && count <= corners.size();
       twin = surface.twins[previous_corner(twin)]) {
    ++count;
  }
  return count == corners.size();
}

// Triangles with no vertex amid them may be a band that winds over itself, and still faces one way.
bool is_strip(std::span<const HullTriangle> run) {
  std::array<std::uint32_t, 48> vertices{};
  vertices.fill(run[0].vertices[0]);
  for (std::size_t i = 0; i < 3 * run.size(); ++i) vertices[i] = run[i / 3].vertices[i % 3];
  std::ranges::sort(vertices);
  return vertices.size() - std::ranges::unique(vertices).size() >= run.size() + 2;
}

std::vector<Sheet> find_sheets(const Surface& surface, std::span<const std::uint32_t> places,
                               std::span<const HullTriangle> triangles) {
  constexpr std::size_t most_faces = 16;
  std::vector<bool> joins(surface.woven_vertices);
  for (std::uint32_t vertex = 0; vertex < joins.size(); ++vertex)
    joins[vertex] = surface.corners_at[vertex].size() <= most_faces && has_one_fan(surface, vertex);
  const auto for_joined = [&](auto visit) {
    for (std::uint32_t vertex = 0; vertex < joins.size(); ++vertex) {
      if (!joins[vertex]) continue;
      const std::span<const std::uint32_t> corners = surface.corners_at[vertex];
      std::array<std::uint32_t, most_faces> around{};
      for (std::size_t i = 0; i < corners.size(); ++i) around[i] = places[corners[i] / 3];
      for (std::size_t i = 1; i < corners.size(); ++i) {
        for (std::size_t k = 0; k < i; ++k)
          visit(std::min(around[i], around[k]), std::max(around[i], around[k]));
      }
    }
  };
  std::vector<std::uint16_t> beside(places.size());  // within each triangle's own run
  for_joined([&](std::uint32_t a, std::uint32_t b) {
    if (a / 16 != b / 16) return;
    beside[a] |= 1U << b % 16;
    beside[b] |= 1U << a % 16;
  });
  std::vector<Sheet> sheets((places.size() + 15) / 16);
  for (std::uint32_t run = 0; run < sheets.size(); ++run) {
    const std::size_t size = std::min<std::size_t>(places.size() - std::size_t{16} * run, 16);
    std::uint32_t reached = 1;
    for (std::uint32_t left = 1; left != 0;) {
      const std::uint32_t found = beside[16 * run + std::countr_zero(left)] & ~reached;
      reached |= found;
      left = (left & (left - 1)) | found;
    }
    sheets[run].fill(none);
    if (reached == (1U << size) - 1 && !is_strip(triangles.subspan(std::size_t{16} * run, size)))
      sheets[run][0] = run;
  }
  for_joined([&](std::uint32_t a, std::uint32_t b) {
    if (a / 16 == b / 16) return;
    Sheet& sheet = sheets[a / 16];
    if (sheet[0] == none || sheets[b / 16][0] == none) return;
    const auto spot = std::ranges::find_if(
        sheet, [&](std::uint32_t run) { return run == b / 16 || run == none; });
    if (spot != sheet.end()) *spot = b / 16;
  });
  return sheets;
}

// Marks the connected pieces that enclose something, and turns their faces outwards. A piece may
// have small holes, and a character's limb may be open at its ends.
void find_solids(const Surface& surface, std::span<const std::uint32_t> places, bool character,
                 Hull& hull) {
  std::vector<bool> seen(places.size());
  std::vector<std::uint32_t> piece;
  for (std::uint32_t seed = 0; seed < seen.size(); ++seed) {
    if (seen[seed]) continue;
    seen[seed] = true;
    piece.assign(1, seed);
    double area = 0;
    double rim = 0;
    Point moment{};
    Point facing{};
    Box box;
    for (std::size_t i = 0; i < piece.size(); ++i) {
      const auto [a, b, c] = surface.triangle(piece[i]);
      const Point normal = cross(b - a, c - a) * 0.5;
      area += length(normal);
      moment = mul_add(a + b + c, length(normal) / 3, moment);
      facing = facing + normal;
      for (const Point corner : {a, b, c}) box.add(corner);
      for (std::uint32_t corner = 3 * piece[i]; corner < 3 * piece[i] + 3; ++corner) {
        const std::uint32_t twin = surface.twins[corner];
        if (twin == none) {
          rim += length(surface.at(next_corner(corner)) - surface.at(previous_corner(corner)));
        } else if (!seen[twin / 3]) {
          seen[twin / 3] = true;
          piece.push_back(twin / 3);
        }
      }
    }
    if (rim * rim > area * (character ? 5 : 0.25) || length(facing) > 0.2 * area) continue;
    double volume = 0;
    for (const std::uint32_t t : piece) {
      const auto [a, b, c] = surface.triangle(t);
      volume += dot(a - moment * (1 / area), cross(b - a, c - a));
    }
    for (const std::uint32_t t : piece) {
      HullTriangle& triangle = hull.triangles[places[t]];
      triangle.flags = of_solid;
      if (volume < 0) std::swap(triangle.vertices[1], triangle.vertices[2]);
    }
    const Point extent = box.high - box.low;
    hull.depth = std::max(hull.depth, std::min({extent.x, extent.y, extent.z}) / 2);
  }
}

}  // namespace

Hull cloth_hull(const Surface& surface) {
  Hull hull;
  const std::vector<std::uint32_t> places = list_triangles(surface, hull);
  hull.neighbours = find_neighbours(surface, places);
  hull.sheets = find_sheets(surface, places, hull.triangles);
  hull.rest.resize(padded(surface.vertex_count()));
  for (std::uint32_t vertex = 0; vertex < surface.vertex_count(); ++vertex) {
    const Point p = surface.positions[vertex];
    double longest = 0;
    for (const std::uint32_t corner : surface.corners_at[vertex]) {
      longest = std::max({longest, length(surface.at(next_corner(corner)) - p),
                          length(surface.at(previous_corner(corner)) - p)});
    }
    // No point of a triangle is farther than this from all its corners.
    hull.rest[vertex] = {to_floats(p), static_cast<float>(0.58 * longest)};
  }
  return hull;
}

Hull collider_hull(const Mesh& mesh) {
  const Surface surface = repair(mesh, 1, {0, 1, 0});
  Hull hull;
  find_solids(surface, list_triangles(surface, hull), !mesh.joints.empty(), hull);
  hull.skin.resize(padded(surface.woven_vertices));
  // Backwards, so that the first of the vertices that were welded gives the skin.
  for (std::size_t i = surface.outputs.size(); i-- > 0;) {
    const std::uint32_t vertex = surface.vertex_in(i);
    if (vertex >= surface.woven_vertices) continue;
    SkinVertex& skin = hull.skin[vertex];
    skin = {{{mesh.positions[3 * i], mesh.positions[3 * i + 1], mesh.positions[3 * i + 2]}, 0},
            {1, 0, 0, 0}};
    if (mesh.joints.empty()) continue;
    const std::span<const float> weights = std::span(mesh.weights).subspan(4 * i, 4);
    const float sum = std::reduce(weights.begin(), weights.end());
    for (std::size_t k = 0; k < 4; ++k) {
      skin.joints[k] = mesh.joints[4 * i + k];
      if (sum > 0) skin.weights[k] = weights[k] / sum;
    }
  }
  return hull;
}

Skin guide_skin(const Guide& guide) {
  const std::size_t half = padded(guide.size());
  Skin skin(2 * half);
  for (std::size_t vertex = 0; vertex < guide.size(); ++vertex) {
    const auto& [p, distance, n, joints, weights] = guide[vertex];
    skin[vertex] = {{p, distance}, weights, {joints[0], joints[1], joints[2], joints[3]}};
    skin[half + vertex] = skin[vertex];
    skin[half + vertex].rest.vector =
        to_floats(Point{p.x, p.y, p.z} + normalize(Point{n.x, n.y, n.z}));
  }
  return skin;
}

}  // namespace billow::prepare
