#include "world/shapes/cage.hpp"

#include <algorithm>

namespace billow::world::shapes {
namespace {

constexpr std::uint32_t absent = UINT32_MAX;

template <class Vertex>
void accumulate(Vertex& sum, const Vertex& term, double weight) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * term[i];
}

// One side of a quad, listed under the vertex where it starts.
struct Side {
  std::uint32_t to;
  std::uint32_t quad;
  std::uint32_t middle = absent;  // its new vertex
};

Side* find_side(std::vector<Side>& sides, std::uint32_t to) {
  const auto found = std::ranges::find(sides, to, &Side::to);
  return found == sides.end() ? nullptr : &*found;
}

// The four largest weights, scaled to add up to 1.
void add_skin(Mesh& mesh, std::span<double> weights) {
  std::array<double, 4> kept{};
  for (double& weight : kept) {
    const auto largest = std::ranges::max_element(weights);
    weight = std::exchange(*largest, 0);
    mesh.joints.push_back(static_cast<std::uint16_t>(largest - weights.begin()));
  }
  const double sum = kept[0] + kept[1] + kept[2] + kept[3];
  for (const double weight : kept) mesh.weights.push_back(static_cast<float>(weight / sum));
}

}  // namespace

std::uint32_t Cage::add(Point position, Skin skin, Float2 uv) {
  Vertex vertex{position.x, position.y, position.z, uv[0], uv[1]};
  vertex[5 + skin.joint] += 1 - skin.share;
  vertex[5 + skin.other] += skin.share;
  vertices_.push_back(vertex);
  return static_cast<std::uint32_t>(vertices_.size() - 1);
}

Ring Cage::add_ring(int count, Point center, Point first, Point second, Skin skin) {
  Ring ring;
  for (int i = 0; i < count; ++i) {
    const double angle = 360 * degree * i / count;
    ring.push_back(add(center + first * std::cos(angle) + second * std::sin(angle), skin));
  }
  return ring;
}

void Cage::add_quad(std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  quads_.push_back({a, b, c, d});
}

void Cage::join(const Ring& from, const Ring& to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    const std::size_t next = (i + 1) % from.size();
    add_quad(from[i], from[next], to[next], to[i]);
  }
}

void Cage::cap(const Ring& ring, std::uint32_t tip) {
  for (std::size_t i = 0; i < ring.size(); i += 2) {
    add_quad(ring[i], ring[i + 1], ring[(i + 2) % ring.size()], tip);
  }
}

void Cage::turn_over(std::size_t first) {
  for (std::size_t i = first; i < quads_.size(); ++i) std::swap(quads_[i][1], quads_[i][3]);
}

void Cage::subdivide() {
  const auto count = static_cast<std::uint32_t>(vertices_.size());
  std::vector<std::vector<Side>> sides(count);
  // The old vertices, one in each quad, and then one on each edge.
  std::vector<Vertex> fine(count + quads_.size());
  for (std::uint32_t quad = 0; quad < quads_.size(); ++quad) {
    for (int i = 0; i < 4; ++i) {
      sides[quads_[quad][i]].push_back({quads_[quad][(i + 1) % 4], quad});
      accumulate(fine[count + quad], vertices_[quads_[quad][i]], 0.25);
    }
  }

  std::vector<Vertex> open_neighbours(count);
  std::vector<bool> open(count);
  for (std::uint32_t from = 0; from < count; ++from) {
    for (Side& side : sides[from]) {
      if (side.middle != absent) continue;
      side.middle = static_cast<std::uint32_t>(fine.size());
      Side* twin = find_side(sides[side.to], from);
      Vertex middle{};
      for (const std::uint32_t end : {from, side.to}) {
        accumulate(middle, vertices_[end], twin == nullptr ? 0.5 : 0.25);
        if (twin != nullptr) continue;
        open[end] = true;
        accumulate(open_neighbours[end], vertices_[from + side.to - end], 1);
      }
      if (twin != nullptr) {
        twin->middle = side.middle;
        accumulate(middle, fine[count + side.quad], 0.25);
        accumulate(middle, fine[count + twin->quad], 0.25);
      }
      fine.push_back(middle);
    }
  }

  for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
    const auto n = static_cast<double>(sides[vertex].size());
    if (n < 2) {
      fine[vertex] = vertices_[vertex];
    } else if (open[vertex]) {
      accumulate(fine[vertex], vertices_[vertex], 0.75);
      accumulate(fine[vertex], open_neighbours[vertex], 0.125);
    } else {
      accumulate(fine[vertex], vertices_[vertex], (n - 2) / n);
      for (const Side& side : sides[vertex]) {
        accumulate(fine[vertex], vertices_[side.to], 1 / (n * n));
        accumulate(fine[vertex], fine[count + side.quad], 1 / (n * n));
      }
    }
  }

  const auto coarse = std::exchange(quads_, {});
  for (std::uint32_t quad = 0; quad < coarse.size(); ++quad) {
    const auto middle = [&](int i) {
      return find_side(sides[coarse[quad][i % 4]], coarse[quad][(i + 1) % 4])->middle;
    };
    for (int i = 0; i < 4; ++i) add_quad(coarse[quad][i], middle(i), count + quad, middle(i + 3));
  }
  vertices_ = std::move(fine);
}

Mesh Cage::mesh(bool with_uvs, std::shared_ptr<const Rig> rig) const {
  Mesh mesh;
  // In the order of the quads, which keeps neighbours near each other in memory.
  std::vector<std::uint32_t> index(vertices_.size(), absent);
  for (const auto& quad : quads_) {
    // Each quad starts at a vertex of the level before, so the diagonals alternate.
    for (const int corner : {0, 1, 2, 0, 2, 3}) {
      std::uint32_t& place = index[quad[corner]];
      if (place == absent) {
        place = static_cast<std::uint32_t>(mesh.positions.size() / 3);
        Vertex vertex = vertices_[quad[corner]];
        for (int i = 0; i < (with_uvs ? 5 : 3); ++i) {
          (i < 3 ? mesh.positions : mesh.uvs).push_back(static_cast<float>(vertex[i]));
        }
        if (rig) add_skin(mesh, std::span(vertex).subspan(5));
      }
      mesh.triangles.push_back(place);
    }
  }
  mesh.rig = std::move(rig);
  return mesh;
}

}  // namespace billow::world::shapes
