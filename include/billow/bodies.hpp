// What can be simulated. Each parameter is declared here and nowhere else: the lists below expand
// to the members of the definition structs and to the table in parameters.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

namespace billow {

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;

// Immutable numbers that copies share, so that copying a definition is cheap at any size.
class SharedArray {
 public:
  SharedArray() = default;
  SharedArray(std::vector<float> values)
      : values_(std::make_shared<const std::vector<float>>(std::move(values))) {}

  [[nodiscard]] std::span<const float> values() const {
    return values_ ? std::span<const float>(*values_) : std::span<const float>();
  }
  explicit operator bool() const { return values_ != nullptr; }
  // True for copies of one array; the numbers are not compared.
  bool operator==(const SharedArray&) const = default;

 private:
  std::shared_ptr<const std::vector<float>> values_;
};

// A particle count. With `automatic` ("auto" in a scene), viewers steer `value` by frame time.
struct Count {
  Count(int value = 0, bool automatic = false) : value(value), automatic(automatic) {}
  bool operator==(const Count&) const = default;

  int value;
  bool automatic;
};

enum class PinPattern : std::uint8_t { top_corners, top_row, none };

// A pattern, or a list of node indices.
using Pins = std::variant<PinPattern, std::vector<int>>;

// The most particles or nodes in one body.
inline constexpr int max_elements = 2'000'000'000;

// The largest magnitude of a coordinate, speed or force. Squares of such numbers stay far below
// the end of float32.
inline constexpr double max_magnitude = 1e9;

// P(type, name, default, members of billow::Parameter...)
// clang-format off
#define BILLOW_PARTICLES_PARAMETERS(P)                                                             \
  P(Count, count, 10'000, .range = {0, max_elements}, .panel = {2'500, 1e8}, .logarithmic = true,  \
    .help = "Number of particles, placed evenly at random; \"auto\" follows the frame time")       \
  P(int, max_count, 1'000'000, .range = {2'500, max_elements}, .panel = {2'500, 1e8},              \
    .logarithmic = true, .help = "The most particles that count = \"auto\" may reach")             \
  P(Float2, box, (Float2{1920, 1080}), .unit = "px", .range = {1e-3, max_magnitude},               \
    .help = "Width and height of the box, with y down; follows the canvas when shown")             \
  P(Float2, gravity, (Float2{0, 600}), .unit = "px/s²", .panel = {-2000, 2000},                    \
    .help = "Acceleration of every particle")                                                      \
  P(std::optional<Float2>, pointer, std::nullopt, .unit = "px",                                    \
    .help = "The point that pushes particles away")                                                \
  P(float, repulsion_radius, 200, .unit = "px", .range = {0, max_magnitude}, .panel = {0, 800},    \
    .help = "How far the pointer reaches")                                                         \
  P(float, repulsion_strength, 3000, .unit = "px²/s²", .panel = {0, 500'000}, .logarithmic = true, \
    .help = "The pointer's push: acceleration times distance")                                     \
  P(float, max_speed, 800, .unit = "px/s", .range = {0, max_magnitude}, .panel = {50, 3000},       \
    .help = "Speed limit")                                                                         \
  P(float, damping, 0.9F, .range = {0, 1}, .panel = {0, 1},                                        \
    .help = "Share of speed kept in a bounce")                                                     \
  P(std::uint32_t, seed, 1, .range = {0, UINT32_MAX}, .restarts = true,                            \
    .help = "Seed of the starting positions and velocities")                                       \
  P(SharedArray, start, {}, .restarts = true, .columns = 4,                                        \
    .help = "Starting x, y, vx, vy of each particle; replaces count")

#define BILLOW_LATTICE_PARAMETERS(P)                                                               \
  P(int, cols, 56, .range = {1, 65'536}, .panel = {12, 4096}, .logarithmic = true,                 \
    .restarts = true, .help = "Nodes across")                                                      \
  P(int, rows, 56, .range = {1, 65'536}, .panel = {12, 4096}, .logarithmic = true,                 \
    .restarts = true, .help = "Nodes down")                                                        \
  P(float, spacing, 0.12F, .unit = "units", .range = {1e-6, 1e4}, .panel = {0.002, 0.5},           \
    .logarithmic = true, .restarts = true, .help = "Rest distance between neighbours")             \
  P(Pins, pins, PinPattern::top_corners, .range = {0, max_elements},                               \
    .help = "Nodes that keep their place; node (x, y) has index y * cols + x")                     \
  P(float, gravity, 9.8F, .unit = "units/s²", .range = {-1e6, 1e6}, .panel = {0, 25},              \
    .help = "Downward acceleration")                                                               \
  P(float, stiffness, 0.9F, .range = {0, 1}, .panel = {0, 1},                                      \
    .help = "Share of the springs' mean pull that one sweep applies")                              \
  P(float, damping, 0.99F, .range = {0, 1}, .panel = {0.9, 1},                                     \
    .help = "Share of velocity kept in a substep")                                                 \
  P(float, mass, 1, .range = {1e-3, 1e6}, .panel = {0.2, 4},                                       \
    .help = "Mass of a node; heavier nodes feel less wind")                                        \
  P(float, wind, 0, .range = {-1e6, 1e6}, .panel = {0, 40},                                        \
    .help = "Peak force of the wave of wind along z")                                              \
  P(float, wind_frequency, 2, .unit = "rad/s", .range = {-1e6, 1e6}, .panel = {0.2, 8},            \
    .help = "How fast the wind swings")                                                            \
  P(std::optional<float>, floor, std::nullopt, .unit = "units", .panel = {-10, 0},                 \
    .switched_on = -2.6, .help = "Height of the floor")                                            \
  P(int, substeps, 8, .range = {1, 10'000}, .panel = {1, 32}, .help = "Substeps a frame")          \
  P(int, sweeps, 2, .range = {1, 10'000}, .panel = {1, 16}, .help = "Jacobi sweeps a substep")     \
  P(std::uint32_t, seed, 1, .range = {0, UINT32_MAX}, .restarts = true,                            \
    .help = "Seed of the starting offsets along z, which let the lattice buckle")                  \
  P(SharedArray, start, {}, .restarts = true, .columns = 3,                                        \
    .help = "Starting x, y, z of each node, at rest")
// clang-format on

#define BILLOW_DECLARE_MEMBER(type, name, initial, ...) type name = initial;

// Particles in a 2D box, pushed by a pointer.
struct ParticlesDef {
  BILLOW_PARTICLES_PARAMETERS(BILLOW_DECLARE_MEMBER)
  bool operator==(const ParticlesDef&) const = default;
};

// A grid of nodes joined by structural, shear and bend springs, with y up.
struct LatticeDef {
  BILLOW_LATTICE_PARAMETERS(BILLOW_DECLARE_MEMBER)
  bool operator==(const LatticeDef&) const = default;
};

#undef BILLOW_DECLARE_MEMBER

using BodyDef = std::variant<ParticlesDef, LatticeDef>;

// Particles or nodes in the body.
std::size_t element_count(const BodyDef& def);

// Coordinates in a position: 2 for particles, 3 for a lattice.
int dimensions(const BodyDef& def);

std::uint64_t spring_count(const LatticeDef& def);

}  // namespace billow
