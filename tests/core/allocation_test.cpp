// A program of its own, because it replaces operator new.
#include <doctest/doctest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "characters/post.hpp"
#include "support/checks.hpp"

namespace {
std::atomic<int> allocations = 0;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
  operator delete(memory);
}

namespace billow::test {
namespace {

TEST_CASE("stepping allocates nothing") {
  World world({.backend = Backend::cpu, .threads = 2});
  world.add(ParticlesDef{.count = 100'000});
  const Body lattice = world.add(LatticeDef{.cols = 100, .rows = 100, .wind = 3});
  const Body cloth = world.add(ClothDef{.sheet_vertices = {70, 70},
                                        .pins = {0},
                                        .self_collision = false,
                                        .wind = {1, 0, 0},
                                        .substeps = 3});
  world.add(ColliderDef{.velocity = {0, 1, 0}});
  world.grab(cloth, 9, {0, 0, 0});
  world.grab(lattice, 50, {0, 6, 0});
  world.step(frame_time);
  const int before = allocations;
  for (int frame = 0; frame < 5; ++frame) {
    world.grab(lattice, 50, {0, 6, 0.01F * static_cast<float>(frame)});
    world.grab(cloth, 9, {0, 0, 0});
    world.step(frame_time);
  }
  const int after = allocations;
  CHECK(before > 0);
  CHECK(after == before);
}

TEST_CASE("characters allocate nothing, also where a clip wraps or fades") {
  World world({.backend = Backend::cpu, .threads = 2});
  for (const char* clip : {"stride", "bow"}) {
    ColliderDef wearer = post(clip);
    ClothDef cloth = cape();
    cloth.worn_by = wearer.name = clip;
    cloth.detail = mesh_of({.sheet_size = cloth.sheet_size});
    world.add(wearer);
    world.add(cloth);
  }
  world.step(frame_time);
  const int before = allocations;
  world.step(frame_time, 70);
  const int after = allocations;
  CHECK(after == before);
}

}  // namespace
}  // namespace billow::test
