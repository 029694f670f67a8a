#include <algorithm>
#include <map>
#include <optional>

#include "world/cloth_plan.hpp"
#include "world/cloth_stage.hpp"
#include "world/cloth_warnings.hpp"
#include "world/placement.hpp"

namespace billow::world {
namespace {

using prepare::to_floats;

// Gives a cloth's slot back, also when its constructor throws.
struct OwnedSeat : ClothStage::Seat {
  OwnedSeat(ClothStage& stage, const Seat& seat) : Seat(seat), stage(stage) {}
  OwnedSeat(const OwnedSeat&) = delete;
  OwnedSeat& operator=(const OwnedSeat&) = delete;
  ~OwnedSeat() { stage.leave(*this); }

  ClothStage& stage;
};

class Cloth final : public ClothSimulation {
 public:
  Cloth(ClothStage& stage, const ClothDef& def)
      : ClothSimulation(def),
        seat_(stage, stage.join(def, *this)),
        prepared_(seat_.family->second.prepared),
        solver_(*seat_.group->solver),
        rotation_(Rotation::from_degrees(def.rotate)) {
    const Point center = rotation_(prepared_.surface.center) + to_point(def.translate);
    base_ = to_point(to_float3(center));
    center_ = center - base_;
    for (const std::uint32_t pin : prepared_.pins) {
      pins_center_ =
          pins_center_ + start_of(pin) * (1.0 / static_cast<double>(prepared_.pins.size()));
    }
    configure(1.0 / 60);
    reset();
  }

  void reset() override {
    clock_ = 0;
    pins_travelled_ = {};
    pins_moved_ = def().pin_offset != Float3{} || def().pin_rotation != Float3{};
    grabs_.clear();
    regripped_.clear();
    std::vector<Vector> positions(prepared_.surface.vertex_count());
    for (std::uint32_t vertex = 0; vertex < positions.size(); ++vertex)
      positions[vertex] = to_floats(start_of(vertex));
    solver_.start(seat_.slot, positions);
  }

  void update(const BodyDef& changed) override {
    const auto& to = std::get<ClothDef>(changed);
    pins_moved_ |= to.pin_offset != def().pin_offset || to.pin_rotation != def().pin_rotation;
    def_ = changed;
    planned_for_ = 0;
  }

  void grab(std::size_t element, Float3 target) override {
    grabs_[vertex_of(element)] = to_point(target) - base_;
    regrip(vertex_of(element));
  }

  void release(std::size_t element) override {
    if (grabs_.erase(vertex_of(element)) > 0) regrip(vertex_of(element));
  }

  void begin_frame(double dt) override {
    clock_ += dt;
    if (def().pin_velocity != Float3{}) {
      pins_travelled_ = pins_travelled_ + to_point(def().pin_velocity) * dt;
      pins_moved_ = true;
    }
    if (std::exchange(pins_moved_, false))
      regripped_.insert(regripped_.end(), prepared_.pins.begin(), prepared_.pins.end());
    if (!regripped_.empty()) send_targets();
    configure(dt);
  }

  void write(std::size_t first, std::span<const float> rows) override {
    // Of the rows that were welded into one vertex, the last counts.
    std::vector<bool> placed(prepared_.surface.vertex_count());
    for (std::size_t i = rows.size() / 6; i-- > 0;) {
      const std::uint32_t vertex = vertex_of(first + i);
      if (placed[vertex]) continue;
      placed[vertex] = true;
      const float* row = &rows[6 * i];
      solver_.place(seat_.slot, vertex, to_floats(Point{row[0], row[1], row[2]} - base_),
                    {row[3], row[4], row[5]});
    }
  }

  void read(const Slice& slice, float* out) override { solver_.read(seat_.slot, slice, out); }

  [[nodiscard]] std::span<const DevicePart> parts() const override {
    return solver_.parts(seat_.slot);
  }

  [[nodiscard]] ClothReport report(double frame_time) const override {
    const ClothPlan plan =
        plan_frame(def(), prepared_, std::clamp(frame_time, shortest_substep, longest_cloth_frame));
    std::vector<Solid> solids;
    for (const ColliderSimulation* collider : seat_.stage.colliders()) {
      solids.push_back(solid_of(std::get<ColliderDef>(collider->definition())));
    }
    return {prepared_.surface.repairs, static_cast<int>(plan.constants.substeps), plan.stretch,
            plan.bend, cloth_warnings(def(), prepared_.surface, base_, solids)};
  }

 private:
  using Vector = backend::ClothSolver::Vector;

  [[nodiscard]] const ClothDef& def() const { return std::get<ClothDef>(def_); }

  [[nodiscard]] std::uint32_t vertex_of(std::size_t element) const {
    return prepared_.surface.outputs[element] & ~prepare::reversed_bit;
  }

  // From base_.
  [[nodiscard]] Point start_of(std::uint32_t vertex) const {
    return rotation_(prepared_.surface.positions[vertex]) + center_;
  }

  void regrip(std::uint32_t vertex) {
    // A host may grab many times between steps, even while paused.
    if (regripped_.size() > 2 * grabs_.size() + 64) drop_repeats();
    regripped_.push_back(vertex);
  }

  void drop_repeats() {
    std::ranges::sort(regripped_);
    regripped_.erase(std::ranges::unique(regripped_).begin(), regripped_.end());
  }

  // A pin that was grabbed returns to its place when it is released.
  void send_targets() {
    drop_repeats();
    const Rotation turn = Rotation::from_degrees(def().pin_rotation);
    const Point center = pins_center_ + to_point(def().pin_offset) + pins_travelled_;
    for (const std::uint32_t vertex : regripped_) {
      if (const auto grab = grabs_.find(vertex); grab != grabs_.end()) {
        solver_.hold(seat_.slot, vertex, 0, to_floats(grab->second));
      } else {
        solver_.hold(seat_.slot, vertex, prepared_.start_weight(vertex),
                     to_floats(turn(start_of(vertex) - pins_center_) + center));
      }
    }
    regripped_.clear();
  }

  void configure(double dt) {
    if (std::exchange(planned_for_, dt) != dt) {
      constants_ = plan_frame(def(), prepared_, dt).constants;
      constants_.base = to_floats(base_);
    }
    constants_.held = prepared_.pins.empty() && grabs_.empty() ? 0 : 1;
    if (constants_.gust_speed > 0) {
      // Frequencies in Hz that never fall into step. Without gusts nothing changes, or is uploaded.
      const auto turns = [&](double frequency) {
        return static_cast<float>(std::fmod(clock_ * frequency, 1.0));
      };
      constants_.gust_turns = {turns(0.37), turns(0.89), turns(1.31)};
    }
    solver_.configure(seat_.slot, constants_);
  }

  OwnedSeat seat_;
  const prepare::Cloth& prepared_;
  backend::ClothSolver& solver_;
  Rotation rotation_;
  Point base_{};    // a float32 point near the cloth's middle, from which the solver counts
  Point center_{};  // the middle, from there
  Point pins_center_{};
  Point pins_travelled_{};
  bool pins_moved_ = false;
  std::map<std::uint32_t, Point> grabs_;
  std::vector<std::uint32_t> regripped_;  // vertices whose hold the solver has not heard of
  physics::ClothStep<float> constants_{};
  double planned_for_ = 0;  // the frame time behind constants_, s
  double clock_ = 0;        // s
};

}  // namespace

std::unique_ptr<Simulation> simulate(ClothStage& stage, const ClothDef& def) {
  return std::make_unique<Cloth>(stage, def);
}

}  // namespace billow::world
