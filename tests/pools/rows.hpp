// Pools of particles for the tests, and their rows in double precision.
#pragma once

#include <doctest/doctest.h>

#include <numbers>

#include "support/backends.hpp"
#include "support/checks.hpp"

namespace billow::test {

inline constexpr double g = 9.81;  // m/s²
inline constexpr double degrees = std::numbers::pi / 180;
inline constexpr std::array frame_rates{30, 60, 144};

struct Triple {
  double x = 0, y = 0, z = 0;

  friend Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Triple operator*(Triple a, double k) { return {a.x * k, a.y * k, a.z * k}; }
  friend double dot(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend double norm(Triple a) { return std::hypot(a.x, a.y, a.z); }
};

inline Triple triple(const Float3& v) {
  return {v[0], v[1], v[2]};
}

struct Row {
  Triple p, v;
  double age = 0, lifetime = 0;

  [[nodiscard]] bool alive() const { return age < lifetime; }
};

inline std::vector<float> table_of(World& world, Body pool) {
  const std::size_t count = element_count(world.definition(pool));
  const int columns = column_count(world.definition(pool));
  std::vector<float> table(count * columns);
  world.read(pool, {0, count, 0, columns}, table);
  return table;
}

// Of the world's first body.
inline std::vector<Row> pool_rows(World& world) {
  const std::vector<float> table = table_of(world, world.bodies()[0]);
  const bool flat = dimensions(world.definition(world.bodies()[0])) == 2;
  std::vector<Row> rows;
  for (std::size_t at = 0; at < table.size(); at += flat ? 6 : 8) {
    const float* n = &table[at];
    rows.push_back(flat ? Row{{n[0], n[1]}, {n[2], n[3]}, n[4], n[5]}
                        : Row{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, n[6], n[7]});
  }
  return rows;
}

inline std::vector<Row> living(World& world) {
  std::vector<Row> rows = pool_rows(world);
  std::erase_if(rows, [](const Row& row) { return !row.alive(); });
  return rows;
}

// Particles in 3D that start as `row(i)` says.
template <class Make>
ParticlesDef starting(int count, Make row) {
  std::vector<float> numbers;
  for (int i = 0; i < count; ++i) {
    const Row made = row(i);
    for (const double n : {made.p.x, made.p.y, made.p.z, made.v.x, made.v.y, made.v.z})
      numbers.push_back(static_cast<float>(n));
  }
  return {.dimensions = 3, .start = std::move(numbers)};
}

inline ParticlesDef one_particle(Triple p, Triple v = {}) {
  return starting(1, [&](int) { return Row{p, v}; });
}

inline ParticlesDef weightless(int capacity) {
  return {.dimensions = 3, .gravity = {0, 0, 0}, .capacity = capacity};
}

inline World world_on(const TestBackend& backend, const std::vector<BodyDef>& defs) {
  return World(defs, backend.options);
}

inline void run_for(World& world, double seconds, int rate = 60) {
  world.step(1.0 / rate, static_cast<int>(std::lround(seconds * rate)));
}

// Infinite if anything is NaN.
template <class Items, class Measure>
double most(const Items& items, Measure measure) {
  double largest = -HUGE_VAL;
  for (const auto& item : items) {
    const double value = measure(item);
    largest = std::isnan(value) ? HUGE_VAL : std::max(largest, value);
  }
  return largest;
}

template <class Items, class Measure>
double mean(const Items& items, Measure measure) {
  double sum = 0;
  for (const auto& item : items) sum += measure(item);
  return sum / static_cast<double>(items.size());
}

inline std::vector<ParticleHit> all_hits(World& world) {
  world.finish();
  const std::span<const ParticleHit> hits = world.hits(world.bodies()[0]);
  return {hits.begin(), hits.end()};
}

// A square of 2 x 2 m about the origin, at the heights `height(x, z)`.
template <class Height>
SharedMesh terrain(int side, Height height) {
  Mesh mesh = *mesh_of({.sheet_size = {2, 2}, .sheet_vertices = {side, side}});
  for (std::size_t at = 0; at < mesh.positions.size(); at += 3)
    mesh.positions[at + 1] = static_cast<float>(height(mesh.positions[at], mesh.positions[at + 2]));
  return std::make_shared<Mesh>(std::move(mesh));
}

}  // namespace billow::test
