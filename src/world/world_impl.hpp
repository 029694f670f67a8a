// What a World holds, for the files that share its calls between them.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "billow/error.hpp"
#include "billow/world.hpp"
#include "world/cloth_stage.hpp"
#include "world/pool_stage.hpp"
#include "world/simulation.hpp"
#include "world/values.hpp"
#include "world/wardrobe.hpp"

namespace billow {

struct World::Impl {
  WorldOptions options;
  Backend backend = Backend::automatic;
  std::unique_ptr<backend::Engine> engine;
  std::unique_ptr<world::ClothStage> stage;
  std::unique_ptr<world::Details> details;
  std::unique_ptr<world::PoolStage> pools;
  world::Fittings fittings;
  world::Wardrobe wardrobe;
  // Side by side, in ascending order of id.
  std::vector<Body> bodies;
  std::vector<std::unique_ptr<world::Simulation>> simulations;
  // What frames need to know of the bodies, so that they need not visit each.
  bool surveyed = false;
  std::vector<world::Simulation*> self_stepping;
  std::vector<world::Cloth*> detailed;
  // Kept between the calls for many cloths, so that those allocate nothing.
  std::vector<world::Cloth*> batch;
  std::vector<DevicePart> batch_parts;

  // Throws unless all are cloths that have these elements. Valid until the next call.
  std::span<world::Cloth* const> cloths_with(std::span<const Body> cloths,
                                             std::span<const std::uint32_t> elements);

  void use(Backend chosen);
  [[nodiscard]] static Body new_body();
  // Opens one if need be.
  [[nodiscard]] bool has_real_gpu();
  [[nodiscard]] bool prefers_gpu(std::span<const BodyDef> defs);
  // Adds definitions that have been validated.
  void add_all(std::span<const BodyDef> defs);
  [[nodiscard]] std::unique_ptr<world::Simulation> make(const BodyDef& def);
  // Before a body goes.
  void forget(world::Simulation& body);
  void survey();

  // After these bodies have come, begun anew or jumped. Only what they wear is visited besides.
  template <class Pointers>
  void catch_up_all(Pointers&& changed) {
    if (!engine) return;
    // Like cloths are published together, so all are put in place first.
    for (const auto& body : changed) {
      if (const world::Collider* collider = world::as_collider(*body))
        wardrobe.refresh(collider->def().name);
    }
    for (const auto& body : changed) publish(*body);
    pools->disturb();
    engine->flush();
  }
  void catch_up(world::Simulation& body) { catch_up_all(std::array{&body}); }
  // The same after a collider has given up this name, which may leave it to another.
  void catch_up_with_name(const std::string& name);
  // A cloth, or those that a collider wears.
  void publish(world::Simulation& body) const;

  void save(world::Ledger& ledger) const;
  // Into a world without bodies, which is to replace `old`. `exact` may be null.
  void load(world::Ledger& ledger, backend::Archive* exact, const Impl& old);
  void keep_exactly(backend::Archive& archive) const;

  // Runs `change()`, which hosts do to many colliders in every frame, and catches up if need be.
  template <class Change>
  void changing(world::Collider* collider, Change change) {
    const auto stamps = [&] { return collider ? collider->stamps() : world::Collider::Stamps{}; };
    const world::Collider::Stamps before = stamps();
    change();
    if (stamps() != before) catch_up(*collider);
  }

  [[nodiscard]] std::size_t index_of(Body body) const {
    const auto found = std::ranges::lower_bound(bodies, body.id, {}, &Body::id);
    if (found == bodies.end() || *found != body) {
      throw Error(ErrorKind::stale_handle, "the body was removed, or belongs to another world");
    }
    return found - bodies.begin();
  }

  [[nodiscard]] world::Simulation& at(Body body) const { return *simulations[index_of(body)]; }

  template <class Kind>
  [[nodiscard]] Kind& as(Body body, const char* kinds) const {
    auto* simulation = dynamic_cast<Kind*>(&at(body));
    if (simulation == nullptr) world::reject("body", std::string("must be ") + kinds);
    return *simulation;
  }

  [[nodiscard]] world::GrabbableSimulation& grabbable(Body body, std::size_t element) const {
    auto& simulation = as<world::GrabbableSimulation>(body, "a lattice or a cloth");
    const std::size_t count = element_count(simulation.definition());
    if (element >= count) {
      world::reject("element",
                    "must be below " + std::to_string(count) + ", not " + std::to_string(element));
    }
    return simulation;
  }
};

}  // namespace billow
