#include "cloth/experiments.hpp"

#include <numbers>

#include "support/checks.hpp"

namespace billow::test {
namespace {

constexpr int strip_width = 5;  // vertices
constexpr double degree = std::numbers::pi / 180;

// Along z, in square cells, with no air to wait for.
ClothDef make_strip(Meshing meshing, double length, int cells, int pinned_rows) {
  const Int2 vertices{strip_width, cells + 1};
  ClothDef def = make_sheet(
      meshing, {static_cast<float>(length / cells * (strip_width - 1)), static_cast<float>(length)},
      vertices, pinned_rows);
  def.pins = rows_of(vertices, 0, pinned_rows);
  def.density = 0.2F;
  def.air = 0;
  return def;
}

// The mean of the strip's two edges, from row `first` on, relative to that row.
Profile profile_of(const std::vector<float>& positions, std::size_t first, double unit) {
  const auto mean = [&](std::size_t row, int axis) {
    return (positions[3 * row * strip_width + axis] +
            positions[3 * (row + 1) * strip_width - 3 + axis]) /
           2.0;
  };
  Profile profile;
  for (std::size_t row = first; row < positions.size() / 3 / strip_width; ++row) {
    profile.push_back(
        {(mean(row, 2) - mean(first, 2)) / unit, (mean(row, 1) - mean(first, 1)) / unit});
  }
  return profile;
}

// The x in [low, high] at which the rising function `f` is zero.
template <class Function>
double find_root(double low, double high, Function f) {
  for (int i = 0; i < 60; ++i) (f((low + high) / 2) < 0 ? low : high) = (low + high) / 2;
  return low;
}

// Rings of 6, 12, 18... vertices, each turned a little at random if the meshing is irregular.
Mesh make_disc(Meshing meshing, double radius, int rings) {
  Mesh disc{.positions = {0, 0, 0}};
  Random random(rings);
  for (std::uint32_t ring = 1; ring <= static_cast<std::uint32_t>(rings); ++ring) {
    const std::uint32_t first = 1 + 3 * ring * (ring - 1);
    const auto inner = [&](std::uint32_t i) {
      return ring == 1 ? 0 : first - 6 * (ring - 1) + i % (6 * (ring - 1));
    };
    for (std::uint32_t i = 0; i < 6 * ring; ++i) {
      const double angle = (i + (meshing == Meshing::regular ? 0 : random.between(-0.25, 0.25))) *
                           60 * degree / ring;
      const double r = radius * ring / rings;
      disc.positions.insert(disc.positions.end(), {static_cast<float>(r * std::cos(angle)), 0,
                                                   static_cast<float>(-r * std::sin(angle))});
      const std::uint32_t below = i - i / ring;
      disc.triangles.insert(disc.triangles.end(),
                            {first + i, first + (i + 1) % (6 * ring), inner(below)});
      if (i % ring != 0)
        disc.triangles.insert(disc.triangles.end(), {first + i, inner(below), inner(below - 1)});
    }
  }
  return disc;
}

// Of the cloth seen from above, m².
double shadow_area(const Mesh& mesh, const std::vector<float>& positions) {
  constexpr double pixel = 0.001;
  constexpr int side = 400;
  std::vector<bool> shaded(std::size_t{side} * side);
  for (std::size_t first = 0; first < mesh.triangles.size(); first += 3) {
    std::array<double, 3> x{};
    std::array<double, 3> z{};
    for (int i = 0; i < 3; ++i) {
      x[i] = positions.at(3 * mesh.triangles[first + i]) / pixel + side / 2.0 + 0.013;
      z[i] = positions.at(3 * mesh.triangles[first + i] + 2) / pixel + side / 2.0 + 0.029;
    }
    for (auto v = static_cast<int>(std::ranges::min(z)); v < std::ranges::max(z); ++v) {
      for (auto u = static_cast<int>(std::ranges::min(x)); u < std::ranges::max(x); ++u) {
        const auto left_of = [&](int a, int b) {
          return (x[b] - x[a]) * (v - z[a]) > (z[b] - z[a]) * (u - x[a]);
        };
        if (left_of(0, 1) == left_of(1, 2) && left_of(1, 2) == left_of(2, 0))
          shaded.at(v * side + u) = true;
      }
    }
  }
  return static_cast<double>(std::count(shaded.begin(), shaded.end(), true)) * pixel * pixel;
}

}  // namespace

Profile cantilever(const Rig& rig, double load) {
  constexpr double length = 0.5;
  constexpr int cells = 16;
  ClothDef def = make_strip(rig.meshing, length * (cells + 1) / cells, cells + 1, 2);
  def.bend = static_cast<float>(*def.density * standard_gravity * length * length * length / load);
  def.damping = 14;
  World world(rig.options);
  const Body body = world.add(def);
  world.step(frame_time, load < 20 ? 70 : 150);
  return profile_of(world.positions(body), 1, length);
}

double hanging_strip(const Rig& rig, WarpWeft stretch, bool along_warp) {
  ClothDef def = make_strip(rig.meshing, 1, 20, 1);
  if (along_warp) {
    Mesh mesh = *mesh_of(def);
    mesh.uvs.clear();
    for (std::size_t i = 0; i < mesh.positions.size(); i += 3) {
      mesh.uvs.insert(mesh.uvs.end(), {3 * mesh.positions[i + 2], mesh.positions[i]});
    }
    def.mesh = std::make_shared<Mesh>(mesh);
  }
  def.rotate = {90, 0, 0};
  def.stretch = stretch;
  def.shear = std::min(stretch.warp, stretch.weft) / 10;
  def.damping = 25;
  World world(rig.options);
  const Body body = world.add(def);
  world.step(frame_time, 60);
  return -profile_of(world.positions(body), 0, 1).back()[1] - 1;
}

Profile catenary(const Rig& rig, double length) {
  constexpr int cells = 30;
  ClothDef def = make_strip(rig.meshing, length, cells, 1);
  const Indices far_end = rows_of({strip_width, cells + 1}, cells, 1);
  def.pins.insert(def.pins.end(), far_end.begin(), far_end.end());
  def.bend = 1e-6F;
  def.damping = 8;
  World world(rig.options);
  const Body body = world.add(def);
  const std::vector<float> start = world.positions(body);
  for (int frame = 1; frame <= 30; ++frame) {
    const auto closer = static_cast<float>((length - 1) * frame / 30);
    for (const std::size_t pin : far_end)
      world.grab(body, pin, {start[3 * pin], 0, start[3 * pin + 2] - closer});
    world.step(frame_time);
  }
  world.step(frame_time, 70);
  return profile_of(world.positions(body), 0, 1);
}

double incline(const Rig& rig, double degrees) {
  ClothDef def = make_sheet(rig.meshing, {0.5F, 0.5F}, {8, 8});
  def.rotate = {static_cast<float>(degrees), 0, 0};
  def.friction = 0.25F;
  def.thickness = 0;
  def.air = 0;
  World world(rig.options);
  const Body body = world.add(def);
  world.add(ColliderDef{.rotate = def.rotate, .friction = 1});
  const auto start = centroid(world.positions(body));
  world.step(frame_time, 60);
  const auto end = centroid(world.positions(body));
  return 2 * std::hypot(end[1] - start[1], end[2] - start[2]);
}

double drape_coefficient(const Rig& rig, FabricPreset fabric) {
  constexpr int rings = 15;
  constexpr int supported = 9;
  ClothDef def{.mesh = std::make_shared<Mesh>(make_disc(rig.meshing, 0.15, rings)),
               .pins = rows_of({1 + 3 * supported * (supported + 1), 1}, 0, 1),
               .fabric = fabric,
               .damping = 15.0F};
  World world(rig.options);
  const Body body = world.add(def);
  const double whole = shadow_area(*def.mesh, world.positions(body));
  world.step(frame_time, 90);
  const double support = whole * supported * supported / (rings * rings);
  return (shadow_area(*def.mesh, world.positions(body)) - support) / (whole - support);
}

Profile elastica(double load) {
  // From the free tip, where the curvature is zero, back to the clamp, where the angle must be.
  constexpr int steps = 2000;
  Profile points;
  const auto angle_at_clamp = [&](double angle) {
    points = {{0, 0}};
    double curvature = 0;
    for (int i = 0; i < steps && angle > -1; ++i) {
      curvature += load * i / steps * std::cos(angle) / steps;
      points.push_back(
          {points.back()[0] - std::cos(angle) / steps, points.back()[1] + std::sin(angle) / steps});
      angle -= curvature / steps;
    }
    return angle;
  };
  angle_at_clamp(find_root(0, 90 * degree, angle_at_clamp));
  std::ranges::reverse(points);
  const std::array clamp = points.front();
  for (auto& [out, up] : points) {
    out -= clamp[0];
    up -= clamp[1];
  }
  return points;
}

Profile exact_catenary(double length) {
  const double a = find_root(
      0.05, 50, [&](double guess) { return length - 2 * guess * std::sinh(0.5 / guess); });
  Profile points;
  for (int i = 0; i <= 100; ++i) {
    points.push_back({i / 100.0, a * (std::cosh((i / 100.0 - 0.5) / a) - std::cosh(0.5 / a))});
  }
  return points;
}

double exact_incline(double degrees) {
  return std::max(
      standard_gravity * (std::sin(degrees * degree) - 0.5 * std::cos(degrees * degree)), 0.0);
}

double largest_speed(World& world, Body body) {
  const std::vector<float> v = world.velocities(body);
  double largest = all_finite(v) ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < v.size(); i += 3)
    largest = std::max<double>(largest, std::hypot(v[i], v[i + 1], v[i + 2]));
  return largest;
}

}  // namespace billow::test
