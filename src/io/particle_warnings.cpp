#include "particle_warnings.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>
#include <utility>

#include "draft.hpp"
#include "keys.hpp"

namespace billow::io {
namespace {

bool is_among(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::count(keys, key) > 0;
}

std::string cause_in(const ParticlesDef& def, std::string_view key) {
  if (key == "count" && def.start)
    return "start gives " + std::to_string(starting_count(def)) + " particles";
  if (def.dimensions == 3) {
    if (key == "pointer" || key == "max_count" || key.starts_with("repulsion"))
      return "it is for 2D particles";
    if (def.box.count == 0 && (key == "count" || key == "damping"))
      return "there is no box; capacity is the room for emitted particles";
  } else if (is_among(key, {"collide", "radius", "on_hit", "bounce", "friction", "max_hits"})) {
    return "only particles with dimensions = 3 meet colliders";
  }
  if (!is_pool(def)) {
    const bool drawn = key.ends_with("color") || key.ends_with("opacity") || key.ends_with("size");
    if (drawn || is_among(key, {"drag", "look_by", "full_speed", "streak"}))
      return "2D particles need a capacity for it";
  }
  if (key == "full_speed" && def.look_by == LookBy::life) return "look_by is \"life\"";
  if ((key == "wind" || key == "gusts") && def.drag == 0) return "the particles' drag is 0";
  return {};
}

// Why the key does nothing, or empty.
std::string cause_of(const BodyDef& def, std::string_view key) {
  const auto because_of = [&](const std::string& choice) {
    return choice + " is \"" + std::get<std::string>(get_parameter(def, choice)) + '"';
  };
  if (const auto* particles = std::get_if<ParticlesDef>(&def)) return cause_in(*particles, key);
  if (const auto* emitter = std::get_if<EmitterDef>(&def)) {
    using enum EmitterShape;
    if ((key == "radius" && emitter->shape != sphere) || (key == "size" && emitter->shape != box) ||
        (key == "mesh" && emitter->shape != mesh)) {
      return because_of("shape");
    }
  } else if (const auto* force = std::get_if<ForceDef>(&def)) {
    const bool turbulent = force->type == ForceType::turbulence;
    if ((is_among(key, {"axis", "pull", "lift"}) && force->type != ForceType::vortex) ||
        key == (turbulent ? "position" : "frequency")) {
      return because_of("type");
    }
  }
  return {};
}

// A wind that the scene gives for all is not wasted while one body feels it.
bool wind_is_felt(const Scene& scene, const std::string& place) {
  return std::ranges::any_of(scene.bodies, [&](const SceneBody& body) {
    const auto given = body.places.find("wind");
    return given != body.places.end() && given->second == place && has_effect(body.def, "wind");
  });
}

}  // namespace

bool has_effect(const BodyDef& def, std::string_view parameter) {
  return cause_of(def, parameter).empty();
}

void check_particles_exist(const Scene& scene) {
  std::set<std::string> names;
  for (const SceneBody& body : scene.bodies) {
    if (const auto* particles = std::get_if<ParticlesDef>(&body.def)) names.insert(particles->name);
  }
  for (const SceneBody& body : scene.bodies) {
    if (find_key(body.def, "particles") == nullptr) continue;
    if (names.empty()) {
      refuse(body.places.at(""),
             "the " + std::string(kind_name(body.def)) +
                 " has no [[particles]] to act on; add some with dimensions = 3");
    }
    const auto name = std::get<std::string>(get_parameter(body.def, "particles"));
    if (name.empty() || names.contains(name)) continue;
    refuse(body.places.at("particles"),
           "particles is " + in_quotes(name) + ", but no [[particles]] has that name", "particles");
  }
}

void warn_about_particles(Scene& scene) {
  const std::vector<BodyDef> defs = definitions(scene);
  bool wind_was_judged = false;
  for (std::size_t i = 0; i < defs.size(); ++i) {
    const auto* particles = std::get_if<ParticlesDef>(&defs[i]);
    for (const auto& [key, place] : scene.bodies[i].places) {
      const std::string cause = cause_of(defs[i], key);
      if (cause.empty()) continue;
      if (key == "count" && particles->start &&
          particles->count == Count(static_cast<int>(starting_count(*particles)))) {
        continue;
      }
      if (key == "wind" && (std::exchange(wind_was_judged, true) || wind_is_felt(scene, place)))
        continue;
      scene.warnings.push_back(place + ": " + key + " has no effect, because " + cause);
    }
  }
}

}  // namespace billow::io
