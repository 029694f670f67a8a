#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <numeric>
#include <utility>

#include "world/ledger.hpp"
#include "world/simulation.hpp"

namespace billow::world {
namespace {

constexpr double longest_lattice_frame = 1.0 / 30;  // s
constexpr float start_ripple = 0.3F;                // of the spacing, the most along z

// Springs move a node as far in a short substep as in a long one, so each lengthening of the
// substep adds energy, and uneven frames would fling a lattice apart. So it may lengthen freely
// only on credit, which each frame multiplies by a little. That covers jitter and a lone hitch.
constexpr double credit_a_frame = 1.18;
constexpr double most_credit = 5;

// In ascending order.
std::vector<int> pinned_nodes(const LatticeDef& def) {
  std::vector<int> nodes;
  if (const auto* listed = std::get_if<std::vector<int>>(&def.pins)) {
    nodes = *listed;
    std::ranges::sort(nodes);
  } else if (def.pins == Pins(PinPattern::top_corners)) {
    nodes = {0, def.cols - 1};
  } else if (def.pins == Pins(PinPattern::top_row)) {
    nodes.resize(def.cols);
    std::iota(nodes.begin(), nodes.end(), 0);
  }
  return nodes;
}

class Lattice final : public Solved<GrabbableSimulation, backend::LatticeSolver> {
 public:
  Lattice(backend::Engine& engine, const LatticeDef& def)
      : Solved(def, engine.make_lattice(def.cols, def.rows)) {
    solver_->prepare(def.substeps, def.sweeps);
    apply_pins();
    reset();
  }

  void reset() override {
    clock_ = 0;
    last_h_ = longest_lattice_frame;
    credit_ = most_credit;
    while (!grabs_.empty()) release(grabs_.begin()->first);
    const LatticeDef& p = def();
    const std::span<const float> start = p.start.values();
    write_elements<backend::lattice_columns>(
        *solver_, 0, element_count(def_), [&](std::size_t node, float* row) {
          std::fill_n(row + 3, 3, 0.0F);
          if (p.start) {
            std::copy_n(&start[3 * node], 3, row);
            return;
          }
          const int x = static_cast<int>(node) % p.cols;
          const int y = static_cast<int>(node) / p.cols;
          row[0] = static_cast<float>(2 * x - (p.cols - 1)) * 0.5F * p.spacing;
          row[1] = static_cast<float>(p.rows - 1 - 2 * y) * 0.5F * p.spacing;
          row[2] = (2 * uniform_random(p.seed, node) - 1) * start_ripple * p.spacing;
        });
  }

  void update(const BodyDef& changed) override {
    const bool same_pins = std::get<LatticeDef>(changed).pins == def().pins;
    def_ = changed;
    if (!same_pins) apply_pins();
  }

  void grab(std::size_t node, Float3 target) override {
    if (grabs_.insert_or_assign(node, target).second) solver_->lock(node, true);
  }

  void release(std::size_t node) override {
    if (grabs_.erase(node) == 0) return;
    solver_->lock(node, std::ranges::binary_search(pinned_, static_cast<int>(node)));
  }

  void step(double frame_time, int frames) override {
    // A locked node keeps its place, so putting it there once serves every substep.
    for (const auto& [node, target] : grabs_) {
      solver_->write(node, std::array{target[0], target[1], target[2], 0.0F, 0.0F, 0.0F});
    }
    const double dt = std::min(frame_time, longest_lattice_frame);
    const double h = dt / def().substeps;
    for (int frame = 0; frame < frames; ++frame) {
      clock_ += dt;
      int left = def().substeps;
      const double lengthening = std::max(h / std::exchange(last_h_, h), 1.0);
      if (lengthening > credit_) {
        solver_->step(constants(h, credit_ / lengthening), 1, def().sweeps);
        --left;
      }
      credit_ = std::min(std::max(credit_ / lengthening, 1.0) * credit_a_frame, most_credit);
      if (left > 0) solver_->step(constants(h, 1), left, def().sweeps);
    }
  }

  void keep(Ledger& ledger) override {
    ledger.clock(clock_);
    std::vector<std::pair<std::size_t, Float3>> grabs(grabs_.begin(), grabs_.end());
    ledger.each(grabs, [&](auto& held) {
      ledger.at_most(held.first, element_count(def_) - 1);
      ledger(held.second);
      if (ledger.restoring()) grab(held.first, held.second);
    });
    ledger.table(element_count(def_), backend::lattice_columns, *solver_);
  }

  void keep_exactly(backend::Archive& archive) override {
    archive(last_h_, credit_);
    archive.require(last_h_ > 1e-14 && last_h_ <= longest_lattice_frame && credit_ >= 1 &&
                    credit_ <= most_credit);
  }

 private:
  [[nodiscard]] const LatticeDef& def() const { return std::get<LatticeDef>(def_); }

  void apply_pins() {
    for (const int node : pinned_) solver_->lock(node, grabs_.contains(node));
    pinned_ = pinned_nodes(def());
    for (const int node : pinned_) solver_->lock(node, true);
  }

  // The substep starts with the share `kept` of each velocity.
  [[nodiscard]] physics::LatticeStep<float> constants(double h, double kept) const {
    const LatticeDef& p = def();
    // Reduced in double precision, so that the wind stays smooth for days. Without wind it is held
    // at zero, so that the GPU's constants need no upload.
    const double turns = p.wind == 0 ? 0 : clock_ * p.wind_frequency / (2 * std::numbers::pi);
    return {.h = static_cast<float>(h * kept),
            .fall = static_cast<float>(p.gravity * h / kept),
            .gust = static_cast<float>(p.wind * h / p.mass / kept),
            .wind_turns = static_cast<float>(turns - std::floor(turns)),
            .floor = p.floor.value_or(std::numeric_limits<float>::lowest()),
            .stiffness = p.stiffness,
            .damping_rate = static_cast<float>(p.damping / h),
            .rest_structural = p.spacing,
            .rest_shear = p.spacing * std::numbers::sqrt2_v<float>,
            .rest_bend = p.spacing * 2};
  }

  std::vector<int> pinned_;
  std::map<std::size_t, Float3> grabs_;
  double clock_ = 0;   // s
  double last_h_ = 0;  // the last substep, s
  double credit_ = 0;  // by how much it may lengthen and keep the speeds
};

}  // namespace

std::unique_ptr<Simulation> simulate(backend::Engine& engine, const LatticeDef& def) {
  return std::make_unique<Lattice>(engine, def);
}

}  // namespace billow::world
