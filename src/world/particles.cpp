#include <algorithm>

#include "world/simulation.hpp"

namespace billow::world {
namespace {

constexpr double longest_step = 0.05;  // s
constexpr float start_speed = 2;       // px/s, the most along each axis

// The least that keeps push / r² and the square of the resulting speed within float32. By default
// it changes nothing further than 1e-27 px from the pointer: nearer, the push fades to zero.
float softening_for(float push) {
  return std::max(push * push * 1e-37F, 1e-36F);
}

class Particles final : public Solved<Simulation, backend::ParticleSolver> {
 public:
  Particles(backend::Engine& engine, const ParticlesDef& def)
      : Solved(def, engine.make_particles()) {
    solver_->resize(element_count(def_));
    reset();
  }

  void reset() override {
    if (def().start) {
      solver_->write(0, def().start.values());
    } else {
      scatter_from(0);
    }
  }

  void update(const BodyDef& changed) override {
    const std::size_t before = element_count(def_);
    if (element_count(changed) != before) solver_->resize(element_count(changed));
    def_ = changed;
    scatter_from(before);
  }

  void step(double frame_time, int frames) override {
    const ParticlesDef& p = def();
    const auto dt = static_cast<float>(std::min(frame_time, longest_step));
    const float push = p.repulsion_strength * dt;
    const Float2 pointer = p.pointer.value_or(Float2{});
    solver_->step({.fall = {p.gravity[0] * dt, p.gravity[1] * dt},
                   .pointer = {pointer[0], pointer[1]},
                   .box = {p.box[0], p.box[1]},
                   .reach_squared = p.pointer ? p.repulsion_radius * p.repulsion_radius : 0,
                   .push = push,
                   .softening = softening_for(push),
                   .max_speed = p.max_speed,
                   .rebound = -p.damping,
                   .dt = dt},
                  frames);
  }

 private:
  [[nodiscard]] const ParticlesDef& def() const { return std::get<ParticlesDef>(def_); }

  void scatter_from(std::size_t first) {
    write_elements<backend::particle_columns>(
        *solver_, first, element_count(def_),
        [seed = def().seed, box = def().box](std::uint64_t particle, float* row) {
          for (int axis = 0; axis < 2; ++axis) {
            row[axis] = uniform_random(seed, 4 * particle + axis) * box[axis];
            row[2 + axis] = (2 * uniform_random(seed, 4 * particle + 2 + axis) - 1) * start_speed;
          }
        });
  }
};

}  // namespace

std::unique_ptr<Simulation> simulate(backend::Engine& engine, const ParticlesDef& def) {
  return std::make_unique<Particles>(engine, def);
}

}  // namespace billow::world
