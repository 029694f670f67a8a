// The bounds that cameras frame.
#include <algorithm>
#include <cmath>

#include "billow/view.hpp"
#include "billow/world.hpp"
#include "world/cloth_stage.hpp"
#include "world/placement.hpp"

namespace billow {
namespace {

using namespace world;

// Colliders and floors further than this many of the bodies' longest sides are left out.
constexpr float near_sides = 2;

float longest_side(const Bounds& bounds) {
  const auto& [low, high] = bounds;
  return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2]});
}

Bounds solid_bounds(const Solid& solid) {
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    float reach = solid.radius;
    for (int own = 0; own < 3; ++own)
      reach += std::abs(solid.axes[own][axis]) * solid.half_size[own];
    bounds.low[axis] = solid.center[axis] - reach;
    bounds.high[axis] = solid.center[axis] + reach;
  }
  return bounds;
}

template <class Action>
void for_each_collider(const World& world, Action action) {
  for (const Body body : world.bodies()) {
    if (const auto* def = std::get_if<ColliderDef>(&world.definition(body))) action(body, *def);
  }
}

bool has_skin(const ColliderDef& def) {
  return def.shape == Shape::mesh && !def.mesh->joints.empty();
}

template <class Measure>
std::optional<Bounds> of_characters(const World& world, Measure measure) {
  std::vector<std::string_view> wearers;
  for (const Body body : world.bodies()) {
    const auto* cloth = std::get_if<ClothDef>(&world.definition(body));
    if (cloth != nullptr && !cloth->worn_by.empty()) wearers.emplace_back(cloth->worn_by);
  }
  std::ranges::sort(wearers);
  std::optional<Bounds> all;
  for_each_collider(world, [&](Body body, const ColliderDef& def) {
    if (!has_skin(def) && !std::ranges::binary_search(wearers, std::string_view(def.name))) return;
    const Bounds more = measure(body, def);
    all = all ? merge(*all, more) : more;
  });
  return all;
}

std::optional<float> collider_floor(const World& world) {
  std::optional<float> floor;
  for_each_collider(world, [&](Body body, const ColliderDef& def) {
    if (def.shape != Shape::plane) return;
    const Solid solid = world.solid(body);
    if (is_floor(solid)) floor = std::max(solid.center[1], floor.value_or(solid.center[1]));
  });
  return floor;
}

// The way that cloth trails from its pins, of length 1 or 0.
Point trailing(const ClothDef& def) {
  // kg/m³: half the air's density, times the tenth of full drag that a fluttering flag feels.
  constexpr double flutter = 0.06;
  const Fabric fabric = fabric_of(def);
  const Point wind = to_point(def.wind);
  const Point pull = to_point(def.gravity) +
                     wind * (flutter * fabric.air * prepare::length(wind) / fabric.density);
  return pull * (1 / std::max(prepare::length(pull), 1e-30));
}

}  // namespace

Bounds merge(const Bounds& a, const Bounds& b) {
  Bounds both;
  for (int axis = 0; axis < 3; ++axis) {
    both.low[axis] = std::min(a.low[axis], b.low[axis]);
    both.high[axis] = std::max(a.high[axis], b.high[axis]);
  }
  return both;
}

Bounds moved(Bounds bounds, Float3 by) {
  return {to_float3(to_point(bounds.low) + to_point(by)),
          to_float3(to_point(bounds.high) + to_point(by))};
}

Bounds bounds_of(std::span<const float> positions) {
  const Float3 first{positions[0], positions[1], positions[2]};
  Bounds bounds{first, first};
  for (std::size_t i = 3; i + 2 < positions.size(); i += 3) {
    const Float3 point{positions[i], positions[i + 1], positions[i + 2]};
    bounds = merge(bounds, {point, point});
  }
  return bounds;
}

Bounds lattice_bounds(const LatticeDef& def) {
  const Float3 half{static_cast<float>(def.cols) * def.spacing / 2,
                    static_cast<float>(def.rows) * def.spacing / 2, def.spacing};
  Bounds bounds =
      def.start ? bounds_of(def.start.values()) : Bounds{{-half[0], -half[1], -half[2]}, half};
  const float longest = std::max(longest_side(bounds), def.spacing);
  const float sagged = bounds.high[1] - 1.25F * longest;
  const bool floor_near = def.floor && *def.floor > sagged - longest;
  bounds.low[1] = floor_near ? *def.floor : sagged;
  bounds.high[1] = std::max(bounds.high[1], bounds.low[1]);
  return bounds;
}

Bounds cloth_bounds(ClothDef def) {
  // Pins are vertices of the mesh that is simulated.
  def.detail = nullptr;
  const std::vector<float> start = start_positions(def);
  Bounds bounds = bounds_of(start);
  const Point way = trailing(def);
  const auto include = [&](Point point) {
    bounds = merge(bounds, {to_float3(point), to_float3(point)});
  };
  std::vector<float> pins;
  for (const std::size_t pin : pins_of(def))
    pins.insert(pins.end(), {start[3 * pin], start[3 * pin + 1], start[3 * pin + 2]});
  if (pins.empty()) {
    const Point fall = way * (longest_side(bounds) / 2.0);
    for (const Float3 corner : {bounds.low, bounds.high}) include(to_point(corner) + fall);
    return bounds;
  }
  // Each vertex swings as if on a string from the nearest point of the box around the pins.
  const Bounds held = bounds_of(pins);
  for (std::size_t i = 0; i < start.size(); i += 3) {
    const Point vertex{start[i], start[i + 1], start[i + 2]};
    const Point pivot{std::clamp(start[i], held.low[0], held.high[0]),
                      std::clamp(start[i + 1], held.low[1], held.high[1]),
                      std::clamp(start[i + 2], held.low[2], held.high[2])};
    include(pivot + to_point(def.pin_offset) + way * prepare::length(vertex - pivot));
  }
  return bounds;
}

bool is_floor(const Solid& solid) {
  return solid.shape == Shape::plane && solid.axes[1][1] > 1 - 1e-6F;
}

std::optional<float> floor_height(const World& world) {
  std::optional<float> floor = collider_floor(world);
  if (floor) return floor;
  for (const Body body : world.bodies()) {
    const auto* lattice = std::get_if<LatticeDef>(&world.definition(body));
    if (lattice != nullptr && lattice->floor)
      floor = std::min(*lattice->floor, floor.value_or(*lattice->floor));
  }
  return floor;
}

std::optional<Bounds> character_bounds(const World& world) {
  return of_characters(world, [&](Body body, const ColliderDef& def) {
    // A skin's Solid is loose, and would leave its feet above the ground.
    return has_skin(def) ? bounds_of(skinned_positions(*def.mesh, world.matrices(body)))
                         : solid_bounds(world.solid(body));
  });
}

Float3 Tracker::advance(const World& world, double elapsed) {
  constexpr double lag = 0.25;  // s
  const std::optional<Bounds> bounds = of_characters(
      world,
      [&](Body body, const ColliderDef& /*def*/) { return solid_bounds(world.solid(body)); });
  if (!bounds) return {};
  const Point now{(bounds->low[0] + bounds->high[0]) / 2, 0,
                  (bounds->low[2] + bounds->high[2]) / 2};
  const Point before = middle_ ? to_point(*middle_) : now;
  // Limbs that swing on the spot stay within this.
  const double slack = longest_side(*bounds) / 10;
  const double beyond = 1 - slack / std::max({prepare::length(now - before), slack, 1e-30});
  const Point step = (now - before) * (beyond * (1 - std::exp(-std::max(elapsed, 0.0) / lag)));
  middle_ = to_float3(before + step);
  return to_float3(step);
}

bool has_moving_mesh(const World& world) {
  bool moves = false;
  for_each_collider(world, [&](Body /*body*/, const ColliderDef& def) {
    moves |= def.shape == Shape::mesh &&
             (!def.clip.empty() || def.velocity != Float3{} || def.spin != Float3{});
  });
  return moves;
}

Bounds with_colliders(std::optional<Bounds> bodies, const World& world) {
  const std::optional<Bounds> characters = character_bounds(world);
  if (characters) bodies = merge(*characters, bodies.value_or(*characters));
  std::optional<Bounds> all = bodies;
  for_each_collider(world, [&](Body body, const ColliderDef& def) {
    if (def.shape == Shape::plane) return;
    const Bounds more = solid_bounds(world.solid(body));
    if (bodies && longest_side(merge(*bodies, more)) > (1 + near_sides) * longest_side(*bodies))
      return;
    all = all ? merge(*all, more) : more;
  });
  Bounds bounds = all.value_or(Bounds{{-1, -1, -1}, {1, 1, 1}});
  const std::optional<float> floor = collider_floor(world);
  if (floor && *floor <= bounds.high[1] &&
      *floor >= bounds.low[1] - near_sides * longest_side(bounds)) {
    bounds.low[1] = *floor;
  } else if (characters && characters->low[1] < bounds.low[1] + longest_side(bounds) / 8) {
    bounds.low[1] = characters->low[1];
  }
  return bounds;
}

std::optional<Bounds> scenery_bounds(std::optional<Bounds> bodies, const World& world) {
  for_each_collider(world, [&](Body body, const ColliderDef& def) {
    if (def.shape == Shape::plane) return;
    const Bounds more = solid_bounds(world.solid(body));
    bodies = merge(more, bodies.value_or(more));
  });
  return bodies;
}

Bounds starting_bounds(const World& world) {
  std::optional<Bounds> all;
  const auto include = [&](const Bounds& more) { all = all ? merge(*all, more) : more; };
  for (const Body body : world.bodies()) {
    const BodyDef& def = world.definition(body);
    if (const auto* lattice = std::get_if<LatticeDef>(&def)) include(lattice_bounds(*lattice));
    const auto* cloth = std::get_if<ClothDef>(&def);
    if (cloth != nullptr && cloth->worn_by.empty()) include(cloth_bounds(*cloth));
  }
  // Room for limbs and clothes to swing.
  if (const std::optional<Bounds> characters = character_bounds(world)) {
    const float room = longest_side(*characters) / 8;
    include(
        merge(moved(*characters, {-room, 0, -room}), moved(*characters, {room, room / 3, room})));
  }
  if (const auto particles = expected_particle_bounds(world, scenery_bounds(all, world)))
    include(*particles);
  return with_colliders(all, world);
}

}  // namespace billow
