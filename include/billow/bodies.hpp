// What can be simulated. Each parameter is declared here and nowhere else: the lists below expand
// to the members of the definition structs and to the table in parameters.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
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

struct Rig;

// A triangle mesh as an artist made it. Seams, duplicates and faces without area are fine.
struct Mesh {
  std::vector<float> positions;          // x, y, z of each vertex
  std::vector<std::uint32_t> triangles;  // three vertex indices each
  // u, v of each vertex, or of each corner of each triangle, or empty. The warp runs along u. Where
  // both sizes are equal, they are taken to be the corners'.
  std::vector<float> uvs{};
  // A skin: four of the rig's joints for each vertex and their weights, or all three empty.
  std::vector<std::uint16_t> joints{};
  std::vector<float> weights{};
  std::shared_ptr<const Rig> rig{};
};

// Cloths made from one pointer share what is prepared from it, and step together.
using SharedMesh = std::shared_ptr<const Mesh>;

// Along the warp and along the weft. One number serves for both.
struct WarpWeft {
  WarpWeft(float both = 0) : warp(both), weft(both) {}
  WarpWeft(float warp, float weft) : warp(warp), weft(weft) {}
  bool operator==(const WarpWeft&) const = default;

  float warp;
  float weft;
};

enum class FabricPreset : std::uint8_t { silk, cotton, jersey, wool, denim, leather, flag_nylon };

enum class Shape : std::uint8_t { plane, sphere, capsule, box, mesh };

// The lowest x, y, z, then the highest.
using Region = std::array<float, 6>;
using Indices = std::vector<int>;
using Int2 = std::array<int, 2>;

// The most vertices and triangles in a cloth's mesh, and the most colliders in a world.
inline constexpr int max_mesh_vertices = 20'000'000;
inline constexpr int max_mesh_triangles = 40'000'000;
inline constexpr int max_colliders = 1024;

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

// Applied in this order: scale, rotate about x, then y, then z, translate.
#define BILLOW_PLACEMENT_PARAMETERS(P, restarting)                                                 \
  P(float, scale, 1, .range = {1e-6, 1e6}, .restarts = restarting,                                 \
    .help = "Metres in a unit of the model: 0.01 for centimetres")                                 \
  P(Float3, rotate, {}, .unit = "°", .range = {-1e6, 1e6}, .restarts = restarting,                 \
    .help = "Turns about x, then y, then z, after scaling")                                        \
  P(Float3, translate, {}, .unit = "m", .range = {-1e6, 1e6}, .restarts = restarting,              \
    .help = "Moves the model, after scaling and turning")

// Each that is left as none comes from the preset.
#define BILLOW_FABRIC_PARAMETERS(P)                                                                \
  P(std::optional<float>, density, std::nullopt, .unit = "kg/m²", .range = {1e-4, 1e3},            \
    .panel = {0.02, 2}, .logarithmic = true, .switched_on = 0.2, .help = "Mass of a square metre") \
  P(std::optional<WarpWeft>, stretch, std::nullopt, .unit = "N/m", .range = {1e-3, 1e9},           \
    .panel = {10, 1e5}, .logarithmic = true, .switched_on = 1000,                                  \
    .help = "Tension for each unit of strain: one number, or warp and weft")                       \
  P(std::optional<float>, shear, std::nullopt, .unit = "N/m", .range = {0, 1e9},                   \
    .panel = {1, 1e4}, .logarithmic = true, .switched_on = 100,                                    \
    .help = "Force for each radian by which warp and weft leave their right angle")                \
  P(std::optional<float>, bend, std::nullopt, .unit = "N·m", .range = {0, 1e6},                    \
    .panel = {1e-7, 1e-3}, .logarithmic = true, .switched_on = 1e-5,                               \
    .help = "Bending rigidity for each metre of width")                                            \
  P(std::optional<float>, thickness, std::nullopt, .unit = "m", .range = {0, 10},                  \
    .panel = {0, 0.02}, .switched_on = 0.002, .help = "Colliders are kept half of this away")      \
  P(std::optional<float>, friction, std::nullopt, .range = {0, 100}, .panel = {0, 1.5},            \
    .switched_on = 0.5, .help = "Coefficient of friction")                                         \
  P(std::optional<float>, damping, std::nullopt, .unit = "1/s", .range = {0, 1e6},                 \
    .panel = {0, 10}, .switched_on = 0.3,                                                          \
    .help = "Decay of motion relative to the pins or, without pins, to the cloth as a whole")      \
  P(std::optional<float>, air, std::nullopt, .range = {0, 100}, .panel = {0, 3},                   \
    .switched_on = 1, .help = "Drag coefficient facing the air, which gives lift too; 0 is a vacuum")

#define BILLOW_CLOTH_PARAMETERS(P)                                                                 \
  P(SharedMesh, mesh, {}, .restarts = true, .help = "The cloth at rest; none makes a sheet")       \
  P(Float2, sheet_size, (Float2{1, 1}), .unit = "m", .range = {1e-4, 1e4}, .restarts = true,       \
    .help = "A level sheet's length along x, its warp, and along z; it is centred on the origin")  \
  P(Int2, sheet_vertices, (Int2{32, 32}), .range = {2, 65'536}, .panel = {2, 512},                 \
    .logarithmic = true, .restarts = true,                                                         \
    .help = "The sheet's vertices along x and z; vertex (i, j) has index j * across + i")          \
  BILLOW_PLACEMENT_PARAMETERS(P, true)                                                             \
  P(Indices, pins, {}, .range = {0, max_mesh_vertices}, .restarts = true,                          \
    .help = "Vertices that are held, by their index in the mesh")                                  \
  P(std::optional<Region>, pin_region, std::nullopt, .unit = "m", .restarts = true,                \
    .help = "Also pins what starts in this box: the lowest x, y, z, then the highest")             \
  P(SharedArray, pin_weights, {}, .restarts = true, .columns = 1,                                  \
    .help = "A painted weight for each vertex; also pins those of 0.5 or more")                    \
  P(Float3, pin_offset, {}, .unit = "m", .range = {-1e6, 1e6}, .panel = {-2, 2},                   \
    .help = "Moves the pins from where they started")                                              \
  P(Float3, pin_rotation, {}, .unit = "°", .range = {-1e6, 1e6}, .panel = {-180, 180},             \
    .help = "Turns the pins about their centre")                                                   \
  P(Float3, pin_velocity, {}, .unit = "m/s", .range = {-1e3, 1e3},                                 \
    .help = "Keeps the pins moving")                                                               \
  P(std::string, worn_by, {}, .restarts = true,                                                    \
    .help = "The name of the collider whose skeleton carries the pins")                            \
  P(std::string, joint, {}, .restarts = true,                                                      \
    .help = "One joint of that skeleton to follow, in place of the nearest skin")                  \
  P(std::optional<float>, max_distance, std::nullopt, .unit = "m", .range = {0, 1e6},              \
    .panel = {0, 1}, .switched_on = 0.1, .restarts = true,                                         \
    .help = "How far a vertex may be from where skinning puts it")                                 \
  P(SharedArray, distance_weights, {}, .restarts = true, .columns = 1,                             \
    .help = "A painted share of max_distance for each vertex; 0 is plain skinning")                \
  P(std::optional<float>, backstop, std::nullopt, .unit = "m", .range = {0, 1e6},                  \
    .panel = {0, 0.1}, .help = "How far a vertex may sink behind its skinned surface")             \
  P(SharedMesh, detail, {}, .restarts = true,                                                      \
    .help = "A finer mesh of the same shape, which follows the cloth and is shown in its place")   \
  P(bool, self_collision, true, .help = "Keeps it from passing through itself and other cloth")    \
  P(FabricPreset, fabric, FabricPreset::cotton, .help = "The preset behind the next eight keys")   \
  BILLOW_FABRIC_PARAMETERS(P)                                                                      \
  P(Float3, gravity, (Float3{0, -9.81F, 0}), .unit = "m/s²", .range = {-1e4, 1e4},                 \
    .panel = {-20, 20}, .help = "Acceleration of free fall")                                       \
  P(Float3, wind, {}, .unit = "m/s", .range = {-300, 300}, .panel = {-20, 20},                     \
    .help = "Mean velocity of the air")                                                            \
  P(float, gusts, 0.3F, .range = {0, 1}, .panel = {0, 1},                                          \
    .help = "How much the wind varies in place and time, as a share of its speed")                 \
  P(std::optional<int>, substeps, std::nullopt, .range = {1, 10'000}, .panel = {1, 200},           \
    .switched_on = 20, .help = "Substeps a frame; none picks what the mesh and fabric need")

#define BILLOW_COLLIDER_PARAMETERS(P)                                                              \
  P(Shape, shape, Shape::plane, .help = "Which of the next keys apply")                            \
  P(Float3, point, {}, .unit = "m", .range = {-1e6, 1e6}, .help = "A point of the plane")          \
  P(Float3, normal, (Float3{0, 1, 0}), .help = "The plane's open side")                            \
  P(Float3, center, {}, .unit = "m", .range = {-1e6, 1e6}, .panel = {-2, 2},                       \
    .help = "The middle of the sphere or box")                                                     \
  P(Float3, size, (Float3{1, 1, 1}), .unit = "m", .range = {0, 1e6}, .panel = {0, 3},              \
    .help = "The box's lengths")                                                                   \
  P(Float3, from, {}, .unit = "m", .range = {-1e6, 1e6}, .help = "One end of the capsule's axis")  \
  P(Float3, to, (Float3{0, 1, 0}), .unit = "m", .range = {-1e6, 1e6}, .help = "The other end")     \
  P(float, radius, 0.25F, .unit = "m", .range = {1e-6, 1e6}, .panel = {0.01, 1},                   \
    .help = "Of the sphere or capsule")                                                            \
  P(SharedMesh, mesh, {}, .restarts = true, .help = "Closed or open, and wound either way")        \
  P(std::string, name, {}, .help = "What a cloth's worn_by calls it")                              \
  P(std::string, clip, {}, .help = "The clip of the mesh's rig that plays; empty is the rest pose")\
  P(float, clip_start, 0, .unit = "s", .range = {0, 1e6}, .help = "Where in the clip it starts")   \
  P(float, clip_speed, 1, .range = {0, 100}, .panel = {0, 2}, .help = "How fast the clip plays")   \
  P(bool, loop, true, .help = "Repeats the clip; otherwise its last pose holds")                   \
  P(bool, solid, true, .help = "Stops cloth; otherwise it only carries what it wears")             \
  BILLOW_PLACEMENT_PARAMETERS(P, false)                                                            \
  P(Float3, velocity, {}, .unit = "m/s", .range = {-1e3, 1e3}, .panel = {-2, 2},                   \
    .help = "Keeps the collider moving")                                                           \
  P(Float3, spin, {}, .unit = "°/s", .range = {-1e5, 1e5}, .panel = {-360, 360},                   \
    .help = "Keeps it turning about its middle: the axis times the rate")                          \
  P(float, friction, 0.5F, .range = {0, 100}, .panel = {0, 1.5},                                   \
    .help = "A contact uses the geometric mean of this and the fabric's")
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

// Fabric in SI units on any triangle mesh, with y up.
struct ClothDef {
  BILLOW_CLOTH_PARAMETERS(BILLOW_DECLARE_MEMBER)
  bool operator==(const ClothDef&) const = default;
};

// A solid that every cloth in the world meets. When its place is changed between steps, it sweeps
// there during the next frame and pushes cloth along.
struct ColliderDef {
  BILLOW_COLLIDER_PARAMETERS(BILLOW_DECLARE_MEMBER)
  bool operator==(const ColliderDef&) const = default;
};

#undef BILLOW_DECLARE_MEMBER

using BodyDef = std::variant<ParticlesDef, LatticeDef, ClothDef, ColliderDef>;

// Particles, nodes or mesh vertices in the body. A collider has none.
std::size_t element_count(const BodyDef& def);

// Coordinates in a position: 2 for particles, 3 for the others.
int dimensions(const BodyDef& def);

std::uint64_t spring_count(const LatticeDef& def);

}  // namespace billow
