// A program of its own, because it replaces operator new.
#include <doctest/doctest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "characters/post.hpp"
#include "support/checks.hpp"

namespace {
std::atomic<int> allocations = 0;
std::atomic<int> releases = 0;
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  if (memory != nullptr) ++releases;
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

TEST_CASE("pools allocate nothing, with emitters, hits, meshes and cloth") {
  World world({.backend = Backend::cpu, .threads = 2});
  const Body pool = world.add(ParticlesDef{.dimensions = 3, .capacity = 20'000, .max_hits = 1000});
  const Body emitter = world.add(EmitterDef{.position = {0, 0.1F, 0}, .rate = 50'000, .cone = 180});
  world.add(ForceDef{.type = ForceType::turbulence});
  world.add(ColliderDef{.shape = Shape::mesh, .mesh = post_mesh(), .clip = "bow"});
  world.add(ColliderDef{.point = {0, -0.1F, 0}});
  world.add(ClothDef{.sheet_vertices = {4, 4}, .translate = {0.7F, 0, 0}});
  world.burst(emitter, 10);
  world.step(frame_time, 2);
  const int before = allocations;
  std::size_t hits = 0;
  for (int frame = 0; frame < 20; ++frame) {
    world.burst(emitter, 10);
    world.step(frame_time);
    hits += world.hits(pool).size();
  }
  const int after = allocations;
  CHECK(hits > 1000);
  CHECK(after == before);
}

TEST_CASE("10,000 emitters and 1,000 cloths that come and go leave the heap level") {
  World world({.backend = Backend::cpu, .threads = 1});
  world.add(ParticlesDef{.dimensions = 3, .capacity = 100});
  const EmitterDef emitter{.shape = EmitterShape::mesh, .mesh = post_mesh(), .rate = 60};
  int level = 0;
  for (int round = 0; round < 1000; ++round) {
    for (int i = 0; i < 10; ++i) world.add(emitter);
    world.add(ClothDef{.sheet_vertices = {2, 2}, .self_collision = false});
    world.step(frame_time);
    while (world.bodies().size() > 1) world.remove(world.bodies().back());
    if (round == 1) level = allocations - releases;
  }
  const int held = allocations - releases;
  CHECK(held == level);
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
