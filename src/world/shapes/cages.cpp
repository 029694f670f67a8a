#include "world/shapes/cages.hpp"

#include <algorithm>

namespace billow::world::shapes {
namespace {

// An ellipse across a limb or the trunk.
struct Section {
  float at;     // the height, or the distance down an arm
  float width;  // half of it
  float depth;  // half of it, along z
  float z = 0;
  Skin skin{};
};

// clang-format off
constexpr std::array<Section, 14> trunk{{
    {0.860F, 0.180F, 0.110F, -0.008F, {hips}},
    {0.950F, 0.178F, 0.120F, -0.014F, {hips}},
    {1.055F, 0.130F, 0.090F,  0.000F, {hips, spine, 0.3F}},
    {1.150F, 0.138F, 0.100F,  0.003F, {spine}},
    {1.270F, 0.162F, 0.122F,  0.012F, {chest}},  // the armholes span this and the next two
    {1.350F, 0.175F, 0.112F,  0.005F, {chest}},
    {1.425F, 0.175F, 0.080F, -0.005F, {chest}},
    {1.465F, 0.062F, 0.058F, -0.008F, {chest}},
    {1.510F, 0.044F, 0.046F, -0.003F, {chest, head, 0.5F}},
    {1.530F, 0.064F, 0.085F,  0.018F, {head}},
    {1.585F, 0.080F, 0.099F,  0.014F, {head}},
    {1.645F, 0.087F, 0.106F,  0.007F, {head}},
    {1.695F, 0.078F, 0.096F,  0.004F, {head}},
    {1.730F, 0.044F, 0.056F,  0.003F, {head}},
}};
constexpr std::array<Section, 7> arm{{
    {0.065F, 0.058F, 0.058F, 0, {upper_arm, chest, 0.15F}},
    {0.170F, 0.050F, 0.052F, 0, {upper_arm}},
    {0.280F, 0.038F, 0.039F, 0, {upper_arm, forearm, 0.5F}},
    {0.350F, 0.044F, 0.045F, 0, {forearm}},
    {0.510F, 0.021F, 0.025F, 0, {forearm}},
    {0.565F, 0.024F, 0.050F, 0, {forearm}},
    {0.660F, 0.014F, 0.036F, 0, {forearm}},
}};
constexpr std::array<Section, 10> leg{{
    {0.750F, 0.085F, 0.094F,  0.000F, {thigh, hips, 0.1F}},
    {0.660F, 0.076F, 0.084F,  0.004F, {thigh}},
    {0.570F, 0.061F, 0.066F,  0.006F, {thigh}},
    {0.490F, 0.053F, 0.056F,  0.006F, {thigh, shin, 0.5F}},
    {0.370F, 0.062F, 0.068F, -0.012F, {shin}},
    {0.220F, 0.042F, 0.045F, -0.010F, {shin}},
    {0.115F, 0.032F, 0.036F, -0.008F, {shin, foot, 0.3F}},
    {0.065F, 0.042F, 0.075F,  0.020F, {foot}},
    {0.035F, 0.050F, 0.140F,  0.060F, {foot}},
    {0.000F, 0.050F, 0.140F,  0.060F, {foot}},
}};

constexpr std::array<Section, 7> shirt{{
    {0.990F, 0.222F, 0.172F, -0.004F},
    {1.070F, 0.205F, 0.156F,  0.000F},
    {1.150F, 0.190F, 0.146F,  0.004F},
    {1.230F, 0.182F, 0.144F,  0.010F},
    {1.345F, 0.190F, 0.138F,  0.006F},
    {1.446F, 0.185F, 0.102F, -0.005F},
    {1.468F, 0.092F, 0.082F, -0.004F},
}};
constexpr std::array<Section, 2> sleeve{{{0.095F, 0.080F, 0.074F}, {0.190F, 0.066F, 0.066F}}};

constexpr std::array<Section, 7> skirt{{
    {1.060F, 0.143F, 0.103F, -0.001F},
    {0.980F, 0.190F, 0.136F, -0.008F},
    {0.895F, 0.216F, 0.166F, -0.008F},
    {0.810F, 0.241F, 0.197F, -0.006F},
    {0.725F, 0.266F, 0.228F, -0.004F},
    {0.640F, 0.291F, 0.259F, -0.002F},
    {0.555F, 0.316F, 0.290F,  0.000F},
}};

// Each row, and how far it reaches round from the middle of the back, in degrees.
constexpr std::array<std::pair<Section, float>, 10> cape{{
    {{1.485F, 0.086F, 0.088F, -0.008F}, 80},
    {{1.462F, 0.180F, 0.130F, -0.008F}, 66},
    {{1.390F, 0.250F, 0.165F, -0.008F}, 56},
    {{1.295F, 0.285F, 0.185F, -0.008F}, 54},
    {{1.200F, 0.310F, 0.205F, -0.008F}, 54},
    {{1.105F, 0.335F, 0.225F, -0.008F}, 54},
    {{1.010F, 0.360F, 0.245F, -0.008F}, 54},
    {{0.915F, 0.385F, 0.270F, -0.008F}, 54},
    {{0.820F, 0.410F, 0.295F, -0.008F}, 54},
    {{0.725F, 0.435F, 0.320F, -0.008F}, 54},
}};
// clang-format on

// `side` is 1 for the figure's left, which is +x, and -1 for its right.
Skin on_side(Skin skin, double side) {
  for (int* joint : {&skin.joint, &skin.other}) {
    if (side < 0 && *joint >= thigh) *joint += side_joints;
  }
  return skin;
}

Point on_side(Point point, double side) {
  return {point.x * side, point.y, point.z};
}

// A trunk's ring has twelve vertices, from the front round by the left.
std::uint32_t on_side(const Ring& ring, int index, double side) {
  return ring[side > 0 ? index : (12 - index) % 12];
}

// Leaves a hole of two quads by two on each side, from ring `armpit` up.
std::vector<Ring> add_trunk(Cage& cage, std::span<const Section> sections, std::size_t armpit) {
  std::vector<Ring> rings;
  for (const Section& section : sections) {
    rings.push_back(cage.add_ring(12, {0, section.at, section.z}, {0, 0, section.depth},
                                  {section.width, 0, 0}, section.skin));
  }
  for (std::size_t row = 0; row + 1 < rings.size(); ++row) {
    for (int i = 0; i < 12; ++i) {
      if ((row == armpit || row == armpit + 1) && (i % 6 == 2 || i % 6 == 3)) continue;
      const int next = (i + 1) % 12;
      cage.add_quad(rings[row][i], rings[row][next], rings[row + 1][next], rings[row + 1][i]);
    }
  }
  return rings;
}

// `hole` is the three rings round the armhole.
void add_arm(Cage& cage, std::span<const Ring> hole, std::span<const Section> sections, double side,
             bool closed) {
  const std::size_t first = cage.quad_count();
  Ring ring;
  for (const auto& [row, index] : std::array<std::array<int, 2>, 8>{
           {{0, 3}, {0, 4}, {1, 4}, {2, 4}, {2, 3}, {2, 2}, {1, 2}, {0, 2}}}) {
    ring.push_back(on_side(hole[row], index, side));
  }
  for (const Section& section : sections) {
    // The first ring leans towards the hole, so that the armpit does not fold.
    const double angle = arm_angle + (&section == sections.data() ? 14 * degree : 0);
    const Point under = Point{-std::cos(angle), -std::sin(angle), 0} * double{section.width};
    const Ring next = cage.add_ring(8, on_side(along_arm(section.at), side), on_side(under, side),
                                    {0, 0, -section.depth}, on_side(section.skin, side));
    cage.join(std::exchange(ring, next), next);
  }
  if (closed) {
    const Section& last = sections.back();
    cage.cap(ring, cage.add(on_side(along_arm(last.at + 0.015), side), on_side(last.skin, side)));
  }
  if (side < 0) cage.turn_over(first);
}

void add_leg(Cage& cage, const Ring& pelvis, std::uint32_t crotch, double side) {
  const std::size_t first = cage.quad_count();
  // From the inside, round by the back.
  Ring ring{crotch};
  for (int index = 6; index >= 0; --index) ring.push_back(on_side(pelvis, index, side));
  for (const Section& section : leg) {
    const Ring next =
        cage.add_ring(8, {0.1 * side, section.at, section.z}, {-section.width * side, 0, 0},
                      {0, 0, -section.depth}, on_side(section.skin, side));
    cage.join(std::exchange(ring, next), next);
  }
  cage.cap(ring, cage.add({0.1 * side, 0, leg.back().z}, on_side(leg.back().skin, side)));
  if (side < 0) cage.turn_over(first);
}

Point round_section(const Section& section, double angle, double swell = 1) {
  return {section.width * swell * std::sin(angle), section.at,
          section.z + section.depth * swell * std::cos(angle)};
}

}  // namespace

Cage figure_cage() {
  constexpr std::size_t armpit = 4;
  Cage cage;
  const std::vector<Ring> rings = add_trunk(cage, trunk, armpit);
  cage.cap(rings.back(), cage.add({0, 1.74, trunk.back().z}, {head}));
  const std::uint32_t crotch = cage.add({0, 0.815, -0.005}, {hips});
  for (const double side : {1, -1}) {
    add_arm(cage, std::span(rings).subspan(armpit), arm, side, true);
    add_leg(cage, rings.front(), crotch, side);
  }
  return cage;
}

Cage shirt_cage() {
  constexpr std::size_t armpit = 3;
  Cage cage;
  const std::vector<Ring> rings = add_trunk(cage, shirt, armpit);
  for (const double side : {1, -1})
    add_arm(cage, std::span(rings).subspan(armpit), sleeve, side, false);
  return cage;
}

Cage skirt_cage() {
  constexpr int around = 20;
  Cage cage;
  Ring above;
  for (std::size_t row = 0; row < skirt.size(); ++row) {
    const double down = static_cast<double>(row) / (skirt.size() - 1);
    Ring ring;
    for (int i = 0; i < around; ++i) {
      const double angle = 360 * degree * i / around;
      // Cut from a disc, as a circle skirt is.
      const double radius = 0.15 + 0.35 * down;
      const Float2 uv{static_cast<float>(0.5 + radius * std::sin(angle)),
                      static_cast<float>(0.5 + radius * std::cos(angle))};
      // Shallow flutes tell the folds where to form.
      const double swell = 1 + (i % 2 == 0 ? 0.12 : -0.12) * down * down;
      ring.push_back(cage.add(round_section(skirt[row], angle, swell), {}, uv));
    }
    if (row > 0) cage.join(ring, above);
    above = std::move(ring);
  }
  return cage;
}

Cage cape_cage() {
  constexpr int across = 7;
  Cage cage;
  for (std::size_t row = 0; row < cape.size(); ++row) {
    const auto& [section, reach] = cape[row];
    for (int i = 0; i < across; ++i) {
      const Float2 uv{static_cast<float>(i) / (across - 1),
                      static_cast<float>(row) / (cape.size() - 1)};
      const double angle = (180 + (2 * uv[0] - 1) * reach) * degree;
      const std::uint32_t vertex = cage.add(round_section(section, angle), {}, uv);
      if (row > 0 && i > 0) cage.add_quad(vertex - 1, vertex, vertex - across, vertex - across - 1);
    }
  }
  return cage;
}

Cage wringer_cage() {
  constexpr double radius = 0.018;
  Cage cage;
  for (const int bar : {0, 1}) {
    const double x = bar == 0 ? wringer_reach : -wringer_reach;
    Ring ring;
    for (const double z : {-0.27, -0.25, 0.25, 0.27}) {
      const Ring next = cage.add_ring(6, {x, 0, z}, {radius, 0, 0}, {0, radius, 0}, {bar});
      if (ring.empty()) {
        cage.cap(Ring(next.rbegin(), next.rend()), cage.add({x, 0, z}, {bar}));
      } else {
        cage.join(ring, next);
      }
      ring = next;
    }
    cage.cap(ring, cage.add({x, 0, 0.27}, {bar}));
  }
  return cage;
}

}  // namespace billow::world::shapes
