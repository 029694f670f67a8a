// What viewers share: framing, the camera, picking, the colliders' meshes and the frame clock.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "billow/bodies.hpp"
#include "billow/character.hpp"
#include "billow/cloth.hpp"

namespace billow {

class World;

struct Bounds {
  Float3 low{};
  Float3 high{};
};

Bounds merge(const Bounds& a, const Bounds& b);

// Of one or more points: x, y, z of each.
Bounds bounds_of(std::span<const float> positions);

// Where a lattice starts, with room for it to sag and the floor if that is near.
Bounds lattice_bounds(const LatticeDef& def);

// Where a cloth starts, with room for it to hang from its pins or, without any, to begin to fall.
Bounds cloth_bounds(ClothDef def);

// True for a plane that faces straight up.
bool is_floor(const Solid& solid);

// The height of the highest collider that is a floor or, without one, of the lowest lattice floor.
std::optional<float> floor_height(const World& world);

// Where the characters are now: the colliders that have a skin or wear cloth.
std::optional<Bounds> character_bounds(const World& world);

// Adds the characters and the colliders that are near `bodies`, and ends at a floor collider, or
// else at the characters' feet, if that is near. Without `bodies` it takes in every collider, and
// an empty world gets a cube about the origin.
Bounds with_colliders(std::optional<Bounds> bodies, const World& world);

// Around `bodies` and every collider but the planes.
std::optional<Bounds> scenery_bounds(std::optional<Bounds> bodies, const World& world);

// Where nearly all the live 3D particles are now, judged by a sample. Weather is left out: that is
// particles from a box that is wider and deeper than the scenery.
std::optional<Bounds> particle_bounds(World& world, const std::optional<Bounds>& scenery);

// The same for where they will go in their first seconds.
std::optional<Bounds> expected_particle_bounds(const World& world,
                                               const std::optional<Bounds>& scenery);

// What a camera should frame at the start: all the lattices, cloths and 3D particles,
// with_colliders().
Bounds starting_bounds(const World& world);

// Keeps a camera with characters that travel.
class Tracker {
 public:
  // How far to move the camera and its stage, `elapsed` seconds after the last call. It is level,
  // and evens out the sway of a gait.
  Float3 advance(const World& world, double elapsed);

 private:
  std::optional<Float3> middle_;
};

Bounds moved(Bounds bounds, Float3 by);

// True if a mesh collider moves. It has no velocities to be drawn back by, so viewers then draw
// everything with no FrameClock::lead, or it would show through its clothes.
bool has_moving_mesh(const World& world);

struct Ray {
  Float3 origin{};
  Float3 direction{};  // of length 1
};

// Column after column, as WGSL and GLSL store it.
using Matrix4 = std::array<float, 16>;

struct Hit {
  std::size_t vertex = 0;  // the corner of the triangle that is nearest to `point`
  Float3 point{};
  float distance = 0;  // along the ray
};

// Where a ray first meets either side of a triangle. `positions` holds x, y, z of each vertex, and
// `triangles` is the cloth's mesh_of().triangles. To drag without a jump, grab the vertex at
// OrbitCamera::drag(point, ...) plus the vertex's offset from `point`.
std::optional<Hit> cast_ray(const Ray& ray, std::span<const float> positions,
                            std::span<const std::uint32_t> triangles);

// How far the ray gets before a collider hides the rest. Planes hide nothing.
float clear_distance(const World& world, const Ray& ray);

// Keeps a drag within the cloth's reach. A vertex that is held further from its pin than the fabric
// between them allows is drawn out of the cloth as a spike.
class Leash {
 public:
  // Limits nothing.
  Leash() = default;
  // `positions` are the cloth's now. A pin is free, and so is cloth whose pins travel or are none.
  Leash(const ClothDef& def, std::span<const float> positions, std::size_t vertex);

  // The nearest point within reach.
  [[nodiscard]] Float3 limit(Float3 target) const;

 private:
  Float3 pin_{};
  double length_ = 0;  // m; zero is no limit
};

// A collider's surface about its own center and axes, so that it stays right while the collider
// moves. Triangles are anticlockwise from outside.
struct SolidMesh {
  std::vector<float> positions;  // x, y, z of each vertex
  std::vector<float> normals;
  std::vector<std::uint32_t> triangles;
};

// Of any shape but a mesh. A plane becomes a square that extends `plane_reach` from its center
// along each axis.
SolidMesh solid_mesh(const Solid& solid, float plane_reach = 1);

// From solid_mesh() to the world.
Matrix4 solid_matrix(const Solid& solid);

// A mesh collider's surface, smooth across seams and sharp at creases. Each normal is on the side
// from which its triangles are anticlockwise, so both sides can be lit however they wind.
class SmoothMesh {
 public:
  explicit SmoothMesh(SharedMesh mesh);

  // Takes World::matrices(), and is true if the surface has changed. A skin is then in the world. A
  // mesh without one never changes, and is drawn with its one matrix.
  bool pose(std::span<const Matrix> matrices);
  [[nodiscard]] const SolidMesh& surface() const { return surface_; }

 private:
  // A vertex of the surface. A fan is the faces around one place that no crease divides.
  struct Copy {
    std::uint32_t vertex;
    std::uint32_t fan;
    float side;  // -1 if its faces wind against the fan's first
    bool operator==(const Copy&) const = default;
  };

  void place(std::span<const float> positions);

  SharedMesh mesh_;
  std::vector<Copy> copies_;
  std::vector<Float3> sums_;  // of each fan's normals
  std::vector<Matrix> pose_;
  SolidMesh surface_;
};

// A camera that circles a target, with y up. A `pixel` counts from the top left corner of a picture
// of `size`, in any unit that the two share.
struct OrbitCamera {
  Float3 target{};
  float distance = 10;
  float yaw = 0.5F;            // rad about y; at zero the camera looks along -z
  float pitch = 0.2F;          // rad above the target
  float field_of_view = 0.6F;  // rad, from top to bottom
  float shift = 0;  // of the target to the right, as a share of the width, to clear a panel

  // Keeps the direction, and moves so that `bounds` just fit a picture of `size`.
  void frame(const Bounds& bounds, Float2 size);
  // The scene follows a pointer that has moved by `pixels`.
  void orbit(Float2 pixels, Float2 size);
  void pan(Float2 pixels, Float2 size);
  // Positive notches of a wheel move closer.
  void zoom(float notches);

  [[nodiscard]] Float3 eye() const;
  [[nodiscard]] Float3 forward() const;
  [[nodiscard]] Float3 right() const;
  [[nodiscard]] Float3 up() const;

  // World to clip space. Depth is reversed, for precision at any scale: it is 1 at a hundredth of
  // `distance` and falls to 0 at infinity, so clear it to 0 and keep the greater. WebGL takes the
  // same matrix.
  [[nodiscard]] Matrix4 view_projection(Float2 size) const;
  [[nodiscard]] Ray ray(Float2 pixel, Float2 size) const;
  // None for a point behind the camera.
  [[nodiscard]] std::optional<Float2> project(Float3 point, Float2 size) const;

  // The node drawn nearest to `pixel`, if one is within `reach` pixels. Of nodes that overlap there
  // it is the one in front. `positions` holds x, y, z of each node.
  [[nodiscard]] std::optional<std::size_t> pick(std::span<const float> positions, Float2 pixel,
                                                Float2 size, float reach) const;
  // Where a drag to `pixel` puts a node that was picked at `anchor`: in the plane through `anchor`
  // that faces the camera.
  [[nodiscard]] Float3 drag(Float3 anchor, Float2 pixel, Float2 size) const;

  bool operator==(const OrbitCamera&) const = default;
};

// Turns a display's frames into steps of one length. The lattice's stiffness and damping act once a
// substep, so steps that followed the display would make it another material on each.
class FrameClock {
 public:
  explicit FrameClock(double fps = 60) : step_(1 / fps), owed_(step_) {}

  // How many steps to take, `elapsed` seconds after the last call. Time beyond 0.1 s is dropped. So
  // is time that a solver which takes `step_cost` seconds a step could never make up.
  int advance(double elapsed, double step_cost = 0);

  // The seconds to give World::step.
  [[nodiscard]] double step() const { return step_; }
  // How far the world is ahead of the display, in seconds. Draw each element at
  // position - velocity * lead, and motion is smooth at any display rate.
  [[nodiscard]] double lead() const { return step_ - owed_; }

 private:
  double step_;
  double owed_;  // s that have passed and are not yet stepped
};

}  // namespace billow
