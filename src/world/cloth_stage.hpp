// The cloths and colliders of a world, which step together frame by frame.
#pragma once

#include <compare>
#include <map>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "backend/solver.hpp"
#include "billow/character.hpp"
#include "prepare/cloth.hpp"
#include "world/cloth_plan.hpp"
#include "world/simulation.hpp"
#include "world/spaces.hpp"

namespace billow::world {

// How a cloth takes part in contact. For one that steps alone, it is as here.
struct ClothPlace {
  static constexpr int nowhere = -1;

  int first_space = nowhere;  // of its contact stage
  std::uint32_t stage = 0;    // that stage's number
  Pace pace;
  physics::Member<float> member{};
};

// What has happened to a cloth that its contact stage has not heard of. Each includes those before.
enum class Upset : std::uint8_t {
  none,
  woken,  // a key has changed, or a pin or a grab has a new target
  moved,  // it has been put somewhere new, from where it may be inside anything
  restarted,
};

class ClothSimulation : public GrabbableSimulation {
 public:
  using GrabbableSimulation::GrabbableSimulation;

  // Gives the solver this frame's constants and targets. True if more frames of this length would
  // only move its clock.
  virtual bool begin_frame(double dt) = 0;
  [[nodiscard]] virtual ClothReport report(double frame_time) const = 0;
  // Null without max_distance or backstop. It may change between frames; like cloths share one.
  [[nodiscard]] virtual std::shared_ptr<const prepare::Guide> guide() const { return nullptr; }
  // Of the guide's joints, over the frame that has begun.
  [[nodiscard]] virtual SkinMotion guide_motion() const { return {}; }
  // As the solver last heard them.
  [[nodiscard]] virtual const physics::ClothStep<float>& constants() const = 0;
  // What it would take if it were alone.
  [[nodiscard]] virtual Pace own_pace(double dt) const = 0;

  ClothPlace place;  // set before each frame
  Upset upset = Upset::none;
};

class ColliderSimulation : public Simulation {
 public:
  using Simulation::Simulation;

  // Gives the collider's motion over the next frame, and moves to that frame's end.
  virtual physics::Collider<float> advance(double dt) = 0;
  [[nodiscard]] virtual Solid solid() const = 0;
  // Of a mesh, over the frame that advance() began. One without joints has one matrix.
  [[nodiscard]] virtual SkinMotion skin_motion() const { return {}; }
};

class ClothStage {
 public:
  struct Family;

  // All that a frame touches of an idle cloth. They lie side by side, so that a crowd that is left
  // alone costs the host next to nothing.
  struct Watch {
    double clock = 0;     // s
    double idle_for = 0;  // the frame time for which the cloth has nothing new to tell, or 0, s
  };

  // Cloths of one prepared mesh in one solver.
  struct Group {
    std::unique_ptr<backend::ClothSolver> solver;
    std::vector<ClothSimulation*> members;  // by slot; null where it is empty
    std::vector<int> empty_slots;
    Family* family;
    std::vector<Watch> watches;  // by slot
    std::uint64_t number;        // ascends in the order of groups()
  };

  // All that a prepared mesh depends on.
  struct Recipe {
    SharedMesh mesh;
    Float2 sheet_size;  // zeros with a mesh, as are the sheet's vertices
    Int2 sheet_vertices;
    float scale;
    std::vector<std::uint32_t> pins;
    Float3 up;  // in the mesh's axes, which sets the warp of a mesh without UVs

    auto operator<=>(const Recipe&) const = default;
  };

  struct Family {
    prepare::Cloth prepared;
    std::vector<std::unique_ptr<Group>> groups;
    std::shared_ptr<const prepare::Hull> hull;  // once hull_of() has been asked
  };

  struct Seat {
    std::map<Recipe, Family>::iterator family;
    Group* group;
    int slot;
    int space;
  };

  ClothStage(backend::Engine& engine, TaskSystem& tasks)
      : engine_(engine), tasks_(tasks), spaces_(engine, tasks) {}

  // Announces definitions that are about to be added, so that like cloths get one group.
  void expect(std::span<const BodyDef> defs);
  // Gives the next `count` cloths a new group with these slots, which they take from the back.
  void expect_group(std::vector<int> slots, std::size_t count);

  Seat join(const ClothDef& def, ClothSimulation& cloth);
  void leave(const Seat& seat) noexcept;
  // Call it when a cloth's definition or guide has changed.
  void revise(const Seat& seat) noexcept;
  void join(ColliderSimulation& collider);
  void leave(ColliderSimulation& collider) noexcept;

  [[nodiscard]] std::span<ColliderSimulation* const> colliders() const { return colliders_; }
  [[nodiscard]] std::span<Group* const> groups() const { return groups_; }

  static const std::shared_ptr<const prepare::Hull>& hull_of(Family& family);
  TaskSystem& tasks() { return tasks_; }
  Spaces& spaces() { return spaces_; }
  // That of the members of its space, or zeros if the cloth is none.
  [[nodiscard]] Pace pace_of(const ClothSimulation& cloth, double dt);

  void step(double frame_time, int frames);
  // The solvers' own state. Before restoring, all bodies have their old seats and order.
  void keep(backend::Archive& archive);

 private:
  // A cloth's space, its group's number and its slot.
  using Rank = std::tuple<int, std::uint64_t, int>;

  struct KnownPace {
    double dt = 0;
    Pace pace;
  };

  Group& add_group(Family& family, int slots);
  Group& expected_group(Family& family);
  Group& group_with_room(const Recipe& rough, Family& family);
  [[nodiscard]] bool is_member(const ClothSimulation& cloth) const;
  void list_obstacles();
  void list_members();
  void begin_frame(Group& group, double dt);

  backend::Engine& engine_;
  TaskSystem& tasks_;
  std::map<Recipe, Family> families_;
  std::map<Recipe, int> expected_;
  std::vector<int> coming_slots_;  // of the group that is expected, until it has been made
  std::size_t coming_cloths_ = 0;
  // In the order of joining, which unlike the families' does not depend on addresses.
  std::vector<Group*> groups_;
  std::uint64_t groups_made_ = 0;
  std::map<Rank, Group*> ranks_;  // of all cloths
  std::map<int, KnownPace>
      paces_;  // by space, so that reports on a crowd do not each go through it
  std::vector<ColliderSimulation*> colliders_;
  std::vector<physics::Collider<float>> moving_;
  std::vector<ContactStage::Obstacle> meshes_;  // all the mesh colliders, and those that are solid
  std::vector<ContactStage::Obstacle> obstacles_;
  bool all_meet_ = false;  // there are obstacles
  std::vector<ContactStage::Member> members_;
  bool listed_ = false;  // members_ is up to date
  Spaces spaces_;
};

inline bool wants_guide(const ClothDef& def) {
  return def.max_distance || def.backstop;
}

// The mesh's vertices that any of the pin keys hold, in ascending order.
std::vector<std::uint32_t> pins_of(const ClothDef& def);

}  // namespace billow::world
