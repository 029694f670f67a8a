// Errors that say which definition, and which of its keys, is at fault.
#pragma once

#include <new>
#include <span>
#include <string>

#include "billow/bodies.hpp"
#include "billow/devices.hpp"
#include "billow/error.hpp"

namespace billow::world {

inline std::string size_key(const BodyDef& def) {
  if (const auto* particles = std::get_if<ParticlesDef>(&def))
    return particles->capacity ? "capacity" : particles->start ? "start" : "count";
  if (const auto* cloth = std::get_if<ClothDef>(&def))
    return cloth->detail ? "detail" : cloth->mesh ? "mesh" : "sheet_vertices";
  return "cols";
}

// Runs `allocate`, and words a failure by the key that sets the body's size.
template <class Allocate>
auto blaming_size(const BodyDef& def, Allocate allocate) {
  std::string reason;
  try {
    return allocate();
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::out_of_memory || error.key() == "max_hits") throw;
    reason = error.what();
  } catch (const std::bad_alloc&) {
    reason = "it does not fit in memory";
  }
  const std::string key = size_key(def);
  throw Error(ErrorKind::out_of_memory,
              key + (key == "cols" ? " x rows" : "") + " gives " +
                  std::to_string(element_count(def)) + " elements, which is too many: " + reason,
              key);
}

// Runs `action(def)` for each definition, and marks an error with the one at fault.
template <class Action>
void for_each_definition(std::span<const BodyDef> defs, Action action) {
  for (std::size_t i = 0; i < defs.size(); ++i) {
    try {
      action(defs[i]);
    } catch (const Error& error) {
      throw Error(error.kind(), error.what(), error.key(), static_cast<int>(i));
    }
  }
}

// Bodies that each fit may not fit together. The size of their state tables, which is the least
// they need, shows that before the machine's memory has been filled.
inline void require_memory_for_all(std::span<const BodyDef> defs) {
  std::uint64_t bytes = 0;
  for_each_definition(defs, [&](const BodyDef& def) {
    const bool alone = bytes == 0;
    bytes += std::uint64_t{element_count(def)} * 2 * dimensions(def) * sizeof(float);
    blaming_size(def, [&] {
      try {
        require_host_memory(bytes);
      } catch (const Error& error) {
        if (alone) throw;
        throw Error(error.kind(), std::string("with the bodies before it, ") + error.what());
      }
    });
  });
}

}  // namespace billow::world
