// A cloth as a world sees it: its pins and grabs, and how it follows its wearer.
#pragma once

#include <map>
#include <optional>

#include "world/details.hpp"
#include "world/harness.hpp"

namespace billow::world {

class Cloth final : public ClothSimulation {
 public:
  Cloth(ClothStage& stage, Fittings& fittings, Details& details, const ClothDef& def);

  void reset() override;
  void update(const BodyDef& changed) override;
  void keep(Ledger& ledger) override;
  void keep_exactly(backend::Archive& archive) override;
  void grab(std::size_t element, Float3 target) override;
  void release(std::size_t element) override;
  bool begin_frame(double dt) override;
  void write(std::size_t first, std::span<const float> rows) override;
  void read(const Slice& slice, float* out) override;
  [[nodiscard]] std::span<const DevicePart> parts() const override;
  [[nodiscard]] ClothReport report(double frame_time) const override;
  [[nodiscard]] std::shared_ptr<const prepare::Guide> guide() const override;
  [[nodiscard]] SkinMotion guide_motion() const override { return harness_.guide_motion(); }
  [[nodiscard]] const physics::ClothStep<float>& constants() const override { return constants_; }
  [[nodiscard]] Pace own_pace(double dt) const override;

  [[nodiscard]] const ClothDef& def() const { return std::get<ClothDef>(def_); }
  [[nodiscard]] const ClothStage::Seat& seat() const { return seat_; }

  // Catches up with a collider that is new, has begun anew or has jumped. With null, the pins stay
  // where they are. Call it before the next frame whenever the wearer may have gone.
  void wear(const Collider* wearer);
  [[nodiscard]] bool was_ever_worn() const { return seen_.dressing != 0; }
  void teleport();
  // Stops the clocks, and damps motion to a halt over that long. 0 ends it.
  void set_settling(double seconds);
  // Brings the state table up to date. Call it after any change to the state.
  void publish();
  // Leaves its start as skinning gives it, however torn.
  void forgo_dressing() { torn_ = false; }

 private:
  using Vector = backend::ClothSolver::Vector;

  // Gives a cloth's slot back, also when its constructor throws.
  struct OwnedSeat : ClothStage::Seat {
    OwnedSeat(ClothStage& stage, const Seat& seat) : Seat(seat), stage(stage) {}
    OwnedSeat(const OwnedSeat&) = delete;
    OwnedSeat& operator=(const OwnedSeat&) = delete;
    ~OwnedSeat() { stage.leave(*this); }

    ClothStage& stage;
  };

  [[nodiscard]] std::uint32_t vertex_of(std::size_t element) const;
  [[nodiscard]] std::uint32_t vertex_in(std::size_t row) const {
    return prepared_.surface.vertex_in(row);
  }
  [[nodiscard]] bool is_pin(std::uint32_t vertex) const;
  [[nodiscard]] Point target_of(std::uint32_t vertex) const;
  void suffer(Upset more);
  void put(std::uint32_t vertex, const float* row, Point shift);
  void start();
  void start_from(std::span<const Vector> positions);
  void start_dressed();
  void keep_grabs(Ledger& ledger);
  void keep_rows(Ledger& ledger);
  void jump(const Collider::Stance& stance);
  void carry(const Affine& old_frame);
  bool move_pins();
  void regrip(std::uint32_t vertex);
  void drop_repeats();
  std::optional<Point> send_targets();
  [[nodiscard]] std::optional<Point> held_middle() const;
  [[nodiscard]] Point find_kick(std::optional<Point> middle, double dt);
  void configure(double dt, Point kick = {});

  OwnedSeat seat_;
  const prepare::Cloth& prepared_;
  backend::ClothSolver& solver_;
  ClothStage::Watch& watch_;
  Fittings& fittings_;
  Harness harness_;
  std::shared_ptr<Detail> detail_;
  std::unique_ptr<backend::DetailTable> detail_table_;
  bool changed_ = false;  // since the detail was published
  bool torn_ = false;     // by skinning, and so to be dressed before its first frame
  const Collider* wearer_ = nullptr;
  Collider::Stamps seen_;
  Point base_{};  // near the cloth's middle when it started; the solver counts from there
  Point pins_travelled_{};
  bool pins_moved_ = false;               // since the solver last heard of them
  std::map<std::uint32_t, Point> grabs_;  // from base_
  std::vector<std::uint32_t> regripped_;  // other vertices whose hold the solver has not heard of
  // The mean of the pins or else the grabs, from base_. None where the set of them has changed.
  std::optional<Point> held_middle_;
  std::optional<Point> held_velocity_;  // m/s
  physics::ClothStep<float> constants_{};
  double planned_for_ = 0;    // the frame time behind constants_, s
  double settling_time_ = 0;  // s
  double settled_ = 0;        // the share of it that has passed
  Pace planned_pace_;
  mutable Pace own_pace_;
  mutable double paced_for_ = 0;  // the frame time behind own_pace_, s
};

}  // namespace billow::world
