// What every C function goes through: the catching of exceptions, and the checks of pointers and
// handles.
#pragma once

#include <any>
#include <atomic>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "billow/billow.h"
#include "billow/billow.hpp"

namespace billow::c {

// Turns the exception that is being handled into a status and a message.
billow_status fail() noexcept;

template <class Call>
billow_status guarded(Call call) noexcept {
  try {
    call();
    return BILLOW_OK;
  } catch (...) {
    return fail();
  }
}

[[noreturn]] void reject(std::string_view key, const std::string& problem);

template <class Type>
Type* required(Type* pointer, std::string_view key) {
  if (pointer == nullptr) reject(key, "must not be null");
  return pointer;
}

// A pointer and a count from the caller. The pointer may be null if the count is 0.
template <class Type>
std::span<const Type> span_of(const Type* first, std::size_t count, std::string_view key) {
  if (count > PTRDIFF_MAX / sizeof(Type)) reject(key, "has a count that no memory holds");
  return {count == 0 ? first : required(first, key), count};
}

// A world, with the storage that its calls reuse and that their results point into.
struct WorldEntry {
  explicit WorldEntry(World world) : world(std::move(world)) {}

  // Keeps sentences as lines of `text`.
  const char* keep(std::span<const std::string> sentences);

  World world;
  std::atomic_flag busy;
  std::vector<float> floats;
  std::vector<std::uint32_t> elements;
  std::vector<Body> bodies;
  std::vector<Matrix> matrices;
  std::vector<billow_part> parts;
  Indices edge;
  Value value;
  std::string text;
};

struct MeshEntry {
  SharedMesh mesh;
  std::any file{};  // what files.cpp keeps of a loaded mesh
};

billow_world adopt(World world);
billow_mesh adopt(MeshEntry mesh);
billow_device adopt(std::shared_ptr<gpu::Device> device);

// These throw ErrorKind::stale_handle.
std::shared_ptr<WorldEntry> find(billow_world world);
std::shared_ptr<MeshEntry> find(billow_mesh mesh);
std::shared_ptr<gpu::Device> find(billow_device device);

// The use of a world for one call. It stays alive even if another thread destroys it.
class Turn {
 public:
  explicit Turn(billow_world world);
  ~Turn() { entry_->busy.clear(std::memory_order_release); }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  [[nodiscard]] WorldEntry& entry() const { return *entry_; }

 private:
  std::shared_ptr<WorldEntry> entry_;
};

// Calls `call(World&, WorldEntry&)`, or `call(World&)`.
template <class Call>
billow_status with(billow_world world, Call call) noexcept {
  return guarded([&] {
    const Turn turn(world);
    if constexpr (std::is_invocable_v<Call, World&>) {
      call(turn.entry().world);
    } else {
      call(turn.entry().world, turn.entry());
    }
  });
}

WorldOptions options_of(const billow_options* options);
BodyDef definition_of(const billow_definition& definition);

}  // namespace billow::c
