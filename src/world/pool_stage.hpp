// Steps a world's pools of particles with their emitters and forces, after the colliders and
// cloths.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "billow/world.hpp"
#include "world/cloth_stage.hpp"
#include "world/pool.hpp"
#include "world/solid_tree.hpp"

namespace billow::world {

class Cloth;
class Collider;

class PoolStage {
 public:
  PoolStage(backend::Engine& engine, ClothStage& cloths) : engine_(engine), cloths_(cloths) {}

  // Finds what acts on each pool. After bodies have come, gone or changed, call it before the next
  // three.
  void link(std::span<const std::unique_ptr<Simulation>> simulations, std::span<const Body> bodies);
  // Throws if an emitter or a force has never had a pool.
  void require_pools() const;
  // Does now what the first frame would otherwise stop for.
  void prepare();
  // Steps the ClothStage too.
  void step(double frame_time, int frames);
  // Sends for all the hits that are still on the device.
  void fetch_hits();

  // Call it when cloth has moved other than by a step, so that it does not sweep there.
  void disturb() { disturbed_ = true; }
  // Call it before a body goes.
  void forget(const Simulation& leaving);

 private:
  struct Solid {
    const Collider* collider;
    std::uint32_t id;
  };

  // A mesh collider or a cloth.
  struct Surface {
    const Collider* collider;
    const Cloth* cloth;
    std::uint32_t id;
    bool operator==(const Surface&) const = default;
  };

  // A pool's name, and its place among the pools.
  using Name = std::pair<std::string_view, std::size_t>;

  void connect(Simulation& simulation);
  void lay_out();
  // False if none has moved.
  bool pose_surfaces();

  backend::Engine& engine_;
  ClothStage& cloths_;
  std::vector<Pool*> pools_;
  std::vector<Name> names_;           // in ascending order, while link() runs
  const Influence* stray_ = nullptr;  // one that has never had a pool
  std::vector<Solid> colliders_;
  std::vector<backend::PoolSolid> solids_;
  SolidTree tree_;
  std::vector<Surface> wanted_;
  std::vector<Surface> surfaces_;  // that the scene was laid out for
  std::vector<Surface> parts_;     // the same in its order
  std::vector<std::shared_ptr<const prepare::Hull>> hulls_;
  backend::SurfaceScene scene_;
  std::unique_ptr<backend::SurfaceSolver> solver_;
  bool disturbed_ = true;
  bool unfetched_ = false;  // hits may be on the device
};

}  // namespace billow::world
