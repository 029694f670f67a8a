// The parameter tables, expanded from the lists in billow/bodies.hpp, and the rules between them.
#include "world/parameters.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "billow/cloth.hpp"
#include "billow/error.hpp"
#include "billow/particles.hpp"
#include "world/blame.hpp"
#include "world/meshes.hpp"
#include "world/rigs.hpp"
#include "world/values.hpp"

namespace billow {
namespace {

using world::reject;

// Reads and writes one member of a definition.
struct Access {
  Value (*get)(const BodyDef&);
  void (*set)(BodyDef&, const Value&);
  bool (*same)(const BodyDef&, const BodyDef&);
};

template <class Def, auto member>
constexpr Access access_to{
    [](const BodyDef& def) { return world::to_value(std::get<Def>(def).*member); },
    [](BodyDef& def, const Value& value) { world::assign(std::get<Def>(def).*member, value); },
    [](const BodyDef& a, const BodyDef& b) {
      return std::get<Def>(a).*member == std::get<Def>(b).*member;
    }};

template <class Type>
constexpr Parameter described(Parameter parameter) {
  world::describe(parameter, static_cast<const Type*>(nullptr));
  return parameter;
}

#define AS_PARAMETER(type, key, initial, ...) described<type>({.name = #key, __VA_ARGS__}),
#define AS_ACCESS(type, key, ...) access_to<Def, &Def::key>,

constexpr std::array particles_parameters{BILLOW_PARTICLES_PARAMETERS(AS_PARAMETER)};
constexpr std::array lattice_parameters{BILLOW_LATTICE_PARAMETERS(AS_PARAMETER)};
constexpr std::array cloth_parameters{BILLOW_CLOTH_PARAMETERS(AS_PARAMETER)};
constexpr std::array collider_parameters{BILLOW_COLLIDER_PARAMETERS(AS_PARAMETER)};
constexpr std::array emitter_parameters{BILLOW_EMITTER_PARAMETERS(AS_PARAMETER)};
constexpr std::array force_parameters{BILLOW_FORCE_PARAMETERS(AS_PARAMETER)};
template <class Def = EmitterDef>
constexpr std::array emitter_access{BILLOW_EMITTER_PARAMETERS(AS_ACCESS)};
template <class Def = ForceDef>
constexpr std::array force_access{BILLOW_FORCE_PARAMETERS(AS_ACCESS)};
template <class Def = ParticlesDef>
constexpr std::array particles_access{BILLOW_PARTICLES_PARAMETERS(AS_ACCESS)};
template <class Def = LatticeDef>
constexpr std::array lattice_access{BILLOW_LATTICE_PARAMETERS(AS_ACCESS)};
template <class Def = ClothDef>
constexpr std::array cloth_access{BILLOW_CLOTH_PARAMETERS(AS_ACCESS)};
template <class Def = ColliderDef>
constexpr std::array collider_access{BILLOW_COLLIDER_PARAMETERS(AS_ACCESS)};

// The same keys in 3D.
constexpr auto spatial_parameters = [] {
  auto table = particles_parameters;
  for (Parameter& parameter : table) {
    const std::string_view name = parameter.name;
    if (name == "pointer" || name.starts_with("repulsion")) {
      parameter.panel = {};
      continue;
    }
    if (parameter.unit == "px") parameter.unit = "m";
    if (parameter.unit == "px/s") parameter.unit = "m/s";
    if (parameter.unit == "px/s²") parameter.unit = "m/s²";
    if (name == "box" || name == "gravity") parameter.columns = 3;
    if (name == "box") parameter.optional = true;
    if (name == "gravity") parameter.panel = {-20, 20};
    if (name == "start") parameter.columns = 6;
    if (name.ends_with("size")) parameter.panel = {0, 0.2};
    if (name == "count" || name == "max_count" || name == "max_speed") parameter.panel = {};
  }
  return table;
}();

struct Kind {
  std::string_view name;
  std::span<const Parameter> parameters;
  std::span<const Access> access;
};

// In the order of BodyDef's alternatives.
constexpr std::array<Kind, std::variant_size_v<BodyDef>> kinds{{
    {"particles", particles_parameters, particles_access<>},
    {"lattice", lattice_parameters, lattice_access<>},
    {"cloth", cloth_parameters, cloth_access<>},
    {"collider", collider_parameters, collider_access<>},
    {"emitter", emitter_parameters, emitter_access<>},
    {"force", force_parameters, force_access<>},
}};

const Access& access(const BodyDef& def, const Parameter& parameter) {
  return kinds[def.index()].access[&parameter - parameters(def).data()];
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({row[j] + 1, row[j - 1] + 1, replaced});
    }
  }
  return row.back();
}

void check_together(const ParticlesDef& def) {
  // "auto" hides the number from the table's check.
  world::check_value(particles_parameters[1], world::to_value(def.count.value));
  const std::size_t starting = starting_count(def);
  if (starting > max_elements) {
    reject("start", "has more than " + std::to_string(max_elements) + " rows");
  }
  if (def.dimensions == 3 && def.pointer) reject("pointer", "is for 2D; in 3D, add a force");
  if (def.capacity && starting > static_cast<std::size_t>(*def.capacity)) {
    reject("capacity", "must be at least the " + std::to_string(starting) + " particles of " +
                           (def.start ? "start" : "count") + ", not " +
                           std::to_string(*def.capacity));
  }
  if (is_pool(def) && def.count.automatic)
    reject("count", "cannot be \"auto\" in 3D or with a capacity");
  if (!is_pool(def) && def.drag > 0) reject("drag", "needs a capacity in 2D");
}

void check_together(const EmitterDef& def) {
  if (def.shape == EmitterShape::mesh && !def.mesh)
    reject("mesh", "is needed where shape is \"mesh\"");
  if (def.direction == Float3{}) reject("direction", "must not be zero");
  if (def.speed.low > def.speed.high) reject("speed", "must give the least first");
  if (def.lifetime.low > def.lifetime.high) reject("lifetime", "must give the least first");
}

void check_together(const ForceDef& def) {
  if (def.type == ForceType::vortex && def.axis == Float3{}) reject("axis", "must not be zero");
}

void set_dimensions(ParticlesDef& def, int dimensions) {
  if (def.dimensions == dimensions) return;
  const ParticlesDef fresh{.dimensions = dimensions};
  def.dimensions = dimensions;
  def.box = fresh.box;
  def.gravity = fresh.gravity;
  def.pointer = fresh.pointer;
  def.max_speed = fresh.max_speed;
  def.start = fresh.start;
  def.look_by = fresh.look_by;
  def.size = fresh.size;
}

void check_together(const LatticeDef& def) {
  const std::int64_t nodes = std::int64_t{def.cols} * def.rows;
  const auto size = [&] { return std::to_string(def.cols) + " x " + std::to_string(def.rows); };
  if (nodes > max_elements) {
    reject("cols", "x rows must be at most " + std::to_string(max_elements) + ", not " + size());
  }
  if (const auto* pins = std::get_if<std::vector<int>>(&def.pins)) {
    for (const int node : *pins) {
      if (node < nodes) continue;
      reject("pins", "names node " + std::to_string(node) + ", but a " + size() +
                         " lattice ends at node " + std::to_string(nodes - 1));
    }
  }
  const auto rows = static_cast<std::int64_t>(def.start.values().size() / 3);
  if (def.start && rows != nodes) {
    reject("start", "has " + std::to_string(rows) + " rows, but a " + size() + " lattice has " +
                        std::to_string(nodes) + " nodes");
  }
}

void check_together(const ClothDef& def) {
  const std::size_t vertices = world::simulated_vertices(def);
  if (vertices > max_mesh_vertices) {
    reject("sheet_vertices",
           "must give at most " + std::to_string(max_mesh_vertices) + " vertices");
  }
  for (const std::size_t pin : def.pins) {
    if (pin < vertices) continue;
    reject("pins", "names vertex " + std::to_string(pin) + ", but the cloth ends at vertex " +
                       std::to_string(vertices - 1));
  }
  const auto check_painting = [&](const char* key, const SharedArray& weights) {
    if (!weights || weights.values().size() == vertices) return;
    reject(key, "has " + std::to_string(weights.values().size()) + " numbers, but the cloth has " +
                    std::to_string(vertices) + " vertices");
  };
  check_painting("pin_weights", def.pin_weights);
  check_painting("distance_weights", def.distance_weights);
  if (def.distance_weights && !def.max_distance)
    reject("distance_weights", "are shares of max_distance, which is not set");
  if (!def.joint.empty() && def.worn_by.empty())
    reject("joint", "needs worn_by, the collider whose joint it is");
}

void check_together(const ColliderDef& def) {
  if (def.shape == Shape::plane && def.normal == Float3{}) reject("normal", "must not be zero");
  if (def.shape == Shape::mesh && !def.mesh) reject("mesh", "is needed where shape is \"mesh\"");
  static_cast<void>(world::clip_of(def));
}

// Checks the parameters that differ from `valid`, or all of them when it is null.
void validate_against(const BodyDef& def, const BodyDef* valid) {
  for (const Parameter& parameter : parameters(def)) {
    const Access& member = access(def, parameter);
    if (valid != nullptr && member.same(def, *valid)) continue;
    const Value value = member.get(def);
    world::check_value(parameter, value);
    if (const auto* array = std::get_if<SharedArray>(&value)) {
      world::check_rows(parameter.name, array->values(), parameter.columns);
      if (parameter.name == "distance_weights" &&
          std::ranges::any_of(array->values(), [](float share) { return share < 0; }))
        reject(parameter.name, "must not be negative");
    } else if (const auto* mesh = std::get_if<SharedMesh>(&value); mesh != nullptr && *mesh) {
      world::validate(**mesh, parameter.name);
    }
  }
  std::visit([](const auto& typed) { check_together(typed); }, def);
}

}  // namespace

std::size_t element_count(const BodyDef& def) {
  if (const auto* lattice = std::get_if<LatticeDef>(&def)) {
    return static_cast<std::size_t>(lattice->cols) * lattice->rows;
  }
  if (const auto* cloth = std::get_if<ClothDef>(&def)) {
    return cloth->detail ? cloth->detail->positions.size() / 3 : world::simulated_vertices(*cloth);
  }
  const auto* particles = std::get_if<ParticlesDef>(&def);
  if (particles == nullptr) return 0;
  if (particles->capacity) return *particles->capacity;
  const std::size_t starting = starting_count(*particles);
  return starting == 0 && is_pool(*particles) ? default_capacity : starting;
}

int dimensions(const BodyDef& def) {
  const auto* particles = std::get_if<ParticlesDef>(&def);
  return particles != nullptr ? particles->dimensions : 3;
}

std::uint64_t spring_count(const LatticeDef& def) {
  const auto springs = [&](int across, int down) {
    return static_cast<std::uint64_t>(std::max(def.cols - across, 0)) *
           std::max(def.rows - down, 0);
  };
  return springs(1, 0) + springs(0, 1) + 2 * springs(1, 1) + springs(2, 0) + springs(0, 2);
}

std::string_view kind_name(const BodyDef& def) {
  return kinds[def.index()].name;
}

std::span<const BodyDef> default_definitions() {
  static const std::array<BodyDef, kinds.size()> defaults{ParticlesDef{}, LatticeDef{}, ClothDef{},
                                                          ColliderDef{},  EmitterDef{}, ForceDef{}};
  return defaults;
}

std::span<const Parameter> parameters(const BodyDef& def) {
  if (std::holds_alternative<ParticlesDef>(def) && dimensions(def) == 3) return spatial_parameters;
  return kinds[def.index()].parameters;
}

const Parameter& find_parameter(const BodyDef& def, std::string_view name) {
  const std::span<const Parameter> table = parameters(def);
  const auto found = std::ranges::find(table, name, &Parameter::name);
  if (found != table.end()) return *found;
  std::vector<std::string_view> names;
  for (const Parameter& parameter : table) names.push_back(parameter.name);
  throw Error(ErrorKind::bad_input,
              "unknown " + std::string(kind_name(def)) + " key \"" +
                  std::string(name.substr(0, 80)) + "\"; the nearest is \"" +
                  std::string(nearest_name(name, names)) + '"',
              std::string(name));
}

Value get_parameter(const BodyDef& def, std::string_view name) {
  return access(def, find_parameter(def, name)).get(def);
}

void set_parameter(BodyDef& def, std::string_view name, const Value& value) {
  const Parameter& parameter = find_parameter(def, name);
  world::check_value(parameter, value);
  if (name == "dimensions") {
    set_dimensions(std::get<ParticlesDef>(def), static_cast<int>(std::get<double>(value)));
  } else {
    access(def, parameter).set(def, value);
  }
}

void validate(const BodyDef& def) {
  validate_against(def, nullptr);
}

void validate(const Parameter& parameter, const Value& value) {
  world::check_value(parameter, value);
}

std::string_view nearest_name(std::string_view name, std::span<const std::string_view> known) {
  const auto nearest = std::ranges::min_element(known, {}, [&](std::string_view candidate) {
    return edit_distance(name.substr(0, 80), candidate);
  });
  return nearest == known.end() ? std::string_view() : *nearest;
}

void validate_change(const BodyDef& from, const BodyDef& to) {
  validate_against(to, parameters(from).data() == parameters(to).data() ? &from : nullptr);
}

void world::validate_all(std::span<const BodyDef> defs) {
  std::array<const BodyDef*, kinds.size()> latest{};
  for_each_definition(defs, [&](const BodyDef& def) {
    const BodyDef* valid = std::exchange(latest[def.index()], &def);
    valid != nullptr ? validate_change(*valid, def) : billow::validate(def);
  });
}

bool world::needs_restart(const BodyDef& from, const BodyDef& to) {
  const auto is_mesh = [](const BodyDef& def) {
    const auto* collider = std::get_if<ColliderDef>(&def);
    return collider != nullptr && collider->shape == Shape::mesh;
  };
  const auto* particles = std::get_if<ParticlesDef>(&to);
  const bool resizes_pool =
      particles != nullptr && is_pool(*particles) && element_count(from) != element_count(to);
  return from.index() != to.index() || is_mesh(from) != is_mesh(to) || resizes_pool ||
         std::ranges::any_of(parameters(to), [&](const Parameter& parameter) {
           return parameter.restarts && !access(to, parameter).same(from, to);
         });
}

}  // namespace billow
