#include "billow/shapes.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "billow/billow.hpp"

namespace billow::test {
namespace {

using Vector = std::array<double, 3>;
using Triangle = std::array<Vector, 3>;

std::vector<Triangle> triangles_of(const Mesh& mesh, const std::vector<float>& positions) {
  std::vector<Triangle> all(mesh.triangles.size() / 3);
  for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
    std::copy_n(&positions[std::size_t{3} * mesh.triangles[i]], 3, all[i / 3][i % 3].begin());
  }
  return all;
}

// Six times the signed volume of the tetrahedron.
double volume(const Vector& a, const Vector& b, const Vector& c, const Vector& apex) {
  double sum = 0;
  for (int x = 0; x < 3; ++x) {
    const int y = (x + 1) % 3;
    const int z = (x + 2) % 3;
    sum += (a[x] - apex[x]) *
           ((b[y] - apex[y]) * (c[z] - apex[z]) - (b[z] - apex[z]) * (c[y] - apex[y]));
  }
  return sum;
}

bool pierces(const Triangle& edges, const Triangle& face) {
  for (int i = 0; i < 3; ++i) {
    const Vector& p = edges[i];
    const Vector& q = edges[(i + 1) % 3];
    if (std::ranges::count(face, p) + std::ranges::count(face, q) > 0) continue;
    if (volume(face[0], face[1], face[2], p) * volume(face[0], face[1], face[2], q) >= 0) continue;
    const auto turn = [&](int k) { return volume(face[k], face[(k + 1) % 3], p, q); };
    if (turn(0) * turn(1) > 0 && turn(1) * turn(2) > 0) return true;
  }
  return false;
}

// Pairs of triangles that cut each other, found in a sweep along y.
int cuts(std::vector<Triangle> all) {
  const auto low = [](const Triangle& t, int axis = 1) {
    return std::min({t[0][axis], t[1][axis], t[2][axis]});
  };
  const auto high = [](const Triangle& t, int axis = 1) {
    return std::max({t[0][axis], t[1][axis], t[2][axis]});
  };
  std::ranges::sort(all, {}, low);
  int count = 0;
  for (auto a = all.begin(); a != all.end(); ++a) {
    for (auto b = a + 1; b != all.end() && low(*b) <= high(*a); ++b) {
      if (low(*b, 0) > high(*a, 0) || low(*a, 0) > high(*b, 0)) continue;
      if (!pierces(*a, *b) && !pierces(*b, *a)) continue;
      if (++count <= 3) MESSAGE("a cut at ", (*a)[0][0], ", ", (*a)[0][1], ", ", (*a)[0][2]);
    }
  }
  return count;
}

TEST_CASE("built-in meshes have the sizes that the docs give") {
  CHECK(builtin_mesh("figure")->triangles.size() / 3 == 14'144);
  CHECK(builtin_mesh("figure", 1)->triangles.size() / 3 == 14'144 / 4);
  CHECK(builtin_mesh("skirt")->positions.size() / 3 == 2000);
  for (const std::string_view name : builtin_mesh_names()) {
    CHECK_NOTHROW(validate(*builtin_mesh(name, 0)));
  }
  CHECK_THROWS_WITH(builtin_mesh("hat"), doctest::Contains("\"skirt\""));
  CHECK_THROWS_WITH(builtin_mesh("skirt", 6), doctest::Contains("fineness must be"));
}

TEST_CASE("built-in colliders are closed and face outwards") {
  for (const auto& [name, litres] : {std::pair{"figure", 62.0}, {"wringer", 0.79}}) {
    const SharedMesh mesh = builtin_mesh(name, 1);
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    for (std::size_t i = 0; i < mesh->triangles.size(); ++i) {
      edges.emplace(mesh->triangles[i], mesh->triangles[i % 3 == 2 ? i - 2 : i + 1]);
    }
    CHECK(edges.size() == mesh->triangles.size());
    CHECK(std::ranges::all_of(edges, [&](auto e) { return edges.contains({e.second, e.first}); }));
    double enclosed = 0;
    for (const auto& [a, b, c] : triangles_of(*mesh, mesh->positions)) {
      enclosed += volume(a, b, c, {}) / 6;
    }
    CHECK(1000 * enclosed / litres == doctest::Approx(1).epsilon(0.1));
  }
}

TEST_CASE("built-in clothes start clear of the figure and of each other") {
  for (const int fineness : {0, 1, 2}) {
    CAPTURE(fineness);
    std::vector<Triangle> all;
    for (const char* name : {"figure", "skirt", "cape", "shirt"}) {
      const SharedMesh mesh = builtin_mesh(name, fineness);
      std::ranges::copy(triangles_of(*mesh, mesh->positions), std::back_inserter(all));
    }
    CHECK(cuts(all) == 0);
  }
}

TEST_CASE("built-in clips keep the figure out of itself and on the ground") {
  const SharedMesh mesh = builtin_mesh("figure", 1);
  for (const Clip& clip : mesh->rig->clips) {
    for (int step = 0; step < 8; ++step) {
      CAPTURE(clip.name);
      CAPTURE(step);
      const std::vector<float> posed =
          skinned_positions(*mesh, skin_matrices(*mesh->rig, &clip, duration(clip) * step / 16));
      CHECK(cuts(triangles_of(*mesh, posed)) == 0);
      float lowest = 1;
      for (std::size_t i = 1; i < posed.size(); i += 3) lowest = std::min(lowest, posed[i]);
      CHECK(lowest > -0.01);
      CHECK(lowest < (clip.name == "Walk" ? 0.015 : 0.12));
    }
  }
}

}  // namespace
}  // namespace billow::test
