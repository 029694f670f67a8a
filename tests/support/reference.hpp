// The two founding simulations in plain scalar code that shares nothing with the engine. In double
// precision they are the tests' reference; in float they are the benchmarks' "plain" baseline.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "billow/bodies.hpp"

namespace billow::reference {

template <class Real>
struct Particle {
  Real x, y, vx, vy;
};

template <class Real>
std::vector<Particle<Real>> particles_from(std::span<const float> rows) {
  std::vector<Particle<Real>> particles;
  particles.reserve(rows.size() / 4);
  for (std::size_t i = 0; i < rows.size(); i += 4) {
    particles.push_back({rows[i], rows[i + 1], rows[i + 2], rows[i + 3]});
  }
  return particles;
}

template <class Real>
void step_particles(std::vector<Particle<Real>>& particles, const ParticlesDef& def,
                    double frame_time) {
  const auto dt = static_cast<Real>(std::min(frame_time, 0.05));
  const Real gravity_x = def.gravity[0];
  const Real gravity_y = def.gravity[1];
  const bool has_pointer = def.pointer.has_value();
  const Float2 pointer = def.pointer.value_or(Float2{});
  const Real radius = def.repulsion_radius;
  const Real strength = def.repulsion_strength;
  const Real max_speed = def.max_speed;
  const auto bounce = [damping = Real{def.damping}](Real& position, Real& velocity, Real wall) {
    if (position < 0 || position > wall) {
      position = position < 0 ? 0 : wall;
      velocity = -velocity * damping;
    }
  };
  const Real width = def.box[0];
  const Real height = def.box[1];
  for (Particle<Real>& stored : particles) {
    Particle<Real> p = stored;
    p.vx += gravity_x * dt;
    p.vy += gravity_y * dt;
    if (has_pointer) {
      const Real dx = p.x - pointer[0];
      const Real dy = p.y - pointer[1];
      const Real r = std::sqrt(dx * dx + dy * dy);
      if (r > 0 && r < radius) {
        p.vx += dx / r * (strength / r) * dt;
        p.vy += dy / r * (strength / r) * dt;
      }
    }
    const Real speed = std::sqrt(p.vx * p.vx + p.vy * p.vy);
    if (speed > max_speed) {
      p.vx *= max_speed / speed;
      p.vy *= max_speed / speed;
    }
    p.x += p.vx * dt;
    p.y += p.vy * dt;
    bounce(p.x, p.vx, width);
    bounce(p.y, p.vy, height);
    stored = p;
  }
}

template <class Real>
struct Lattice {
  using Vector = std::array<Real, 3>;

  // `positions` has x, y and z for each node.
  Lattice(const LatticeDef& def, std::span<const float> positions)
      : def(def), p(positions.size() / 3), v(p.size()), previous(p.size()), next(p.size()) {
    for (std::size_t i = 0; i < positions.size(); ++i) p[i / 3][i % 3] = positions[i];
    lock_pins();
  }

  void lock_pins() {
    locked.assign(p.size(), 0);
    if (const auto* nodes = std::get_if<std::vector<int>>(&def.pins)) {
      for (const int node : *nodes) locked[node] = 1;
    } else if (std::get<PinPattern>(def.pins) == PinPattern::top_row) {
      std::fill_n(locked.begin(), def.cols, 1);
    } else if (std::get<PinPattern>(def.pins) == PinPattern::top_corners) {
      locked[0] = locked[def.cols - 1] = 1;
    }
  }

  void step(double frame_time) {
    const double dt = std::min(frame_time, 1.0 / 30);
    clock += dt;
    const auto h = static_cast<Real>(dt / def.substeps);
    for (int substep = 0; substep < def.substeps; ++substep) {
      predict(h);
      for (int sweep = 0; sweep < def.sweeps; ++sweep) solve();
      for (std::size_t i = 0; i < p.size(); ++i) {
        for (int a = 0; a < 3; ++a) v[i][a] = (p[i][a] - previous[i][a]) / h * def.damping;
      }
    }
  }

  LatticeDef def;
  std::vector<Vector> p, v, previous, next;
  std::vector<char> locked;
  double clock = 0;

 private:
  void raise_to_floor(Vector& position) const {
    if (def.floor && position[1] < *def.floor) position[1] = *def.floor;
  }

  void predict(Real h) {
    const auto phase = static_cast<Real>(clock * def.wind_frequency);
    for (int y = 0, i = 0; y < def.rows; ++y) {
      for (int x = 0; x < def.cols; ++x, ++i) {
        previous[i] = p[i];
        if (locked[i] != 0) continue;
        v[i][1] -= def.gravity * h;
        v[i][2] += def.wind * std::sin(phase + Real(0.35) * static_cast<Real>(x)) / def.mass * h;
        for (int a = 0; a < 3; ++a) p[i][a] += v[i][a] * h;
        raise_to_floor(p[i]);
      }
    }
  }

  [[nodiscard]] Vector relaxed(int x, int y) const {
    struct Spring {
      int dx, dy;
      Real length;  // in spacings
    };
    constexpr auto diagonal = Real(1.4142135623730951);
    constexpr std::array<Spring, 12> springs{{{1, 0, 1},
                                              {-1, 0, 1},
                                              {0, 1, 1},
                                              {0, -1, 1},
                                              {1, 1, diagonal},
                                              {1, -1, diagonal},
                                              {-1, 1, diagonal},
                                              {-1, -1, diagonal},
                                              {2, 0, 2},
                                              {-2, 0, 2},
                                              {0, 2, 2},
                                              {0, -2, 2}}};
    Vector result = p[y * def.cols + x];
    Vector sum{};
    int n = 0;
    for (const Spring& spring : springs) {
      const int qx = x + spring.dx;
      const int qy = y + spring.dy;
      if (qx < 0 || qx >= def.cols || qy < 0 || qy >= def.rows) continue;
      const Vector& q = p[qy * def.cols + qx];
      const Vector d{q[0] - result[0], q[1] - result[1], q[2] - result[2]};
      const Real length = std::max(std::sqrt(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]), Real(1e-4));
      for (int a = 0; a < 3; ++a) sum[a] += d[a] / length * (length - spring.length * def.spacing);
      ++n;
    }
    for (int a = 0; a < 3; ++a) {
      result[a] += def.stiffness * sum[a] / static_cast<Real>(std::max(n, 1));
    }
    raise_to_floor(result);
    return result;
  }

  void solve() {
    for (int y = 0, i = 0; y < def.rows; ++y) {
      for (int x = 0; x < def.cols; ++x, ++i) next[i] = locked[i] != 0 ? p[i] : relaxed(x, y);
    }
    p.swap(next);
  }
};

}  // namespace billow::reference
