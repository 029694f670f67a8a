#include <algorithm>

#include "world/simulation.hpp"

namespace billow::world {
namespace {

constexpr double longest_step = 0.05;  // s
constexpr float start_speed = 2;       // px/s, the most along each axis

class Particles final : public Simulation {
 public:
  Particles(backend::Engine& engine, const ParticlesDef& def)
      : Simulation(def), solver_(engine.make_particles()) {
    solver_->resize(element_count(def_));
    reset();
  }

  [[nodiscard]] backend::Solver& solver() const override { return *solver_; }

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
    const Float2 pointer = p.pointer.value_or(Float2{});
    solver_->step({.fall = {p.gravity[0] * dt, p.gravity[1] * dt},
                   .pointer = {pointer[0], pointer[1]},
                   .box = {p.box[0], p.box[1]},
                   .reach_squared = p.pointer ? p.repulsion_radius * p.repulsion_radius : 0,
                   .push = p.repulsion_strength * dt,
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

  std::unique_ptr<backend::ParticleSolver> solver_;
};

}  // namespace

std::unique_ptr<Simulation> simulate(backend::Engine& engine, const ParticlesDef& def) {
  return std::make_unique<Particles>(engine, def);
}

}  // namespace billow::world
