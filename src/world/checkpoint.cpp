// World::save and World::restore. docs/checkpoints.md has the format.
//
// After the portable part comes an exact one: the solvers' own memory, in no lasting layout. It is
// used only by the release and back end that wrote it, and passed over if anything in it is amiss.
#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include "world/blame.hpp"
#include "world/checksum.hpp"
#include "world/ledger.hpp"
#include "world/meshes.hpp"
#include "world/parameters.hpp"
#include "world/world_impl.hpp"

namespace billow {
namespace {

using backend::Archive;
using world::Checksum;
using world::Ledger;

// The high bit and the line end show a transfer that took it for text.
constexpr std::array<char, 8> magic{'\x89', 'B', 'I', 'L', 'L', 'O', 'W', '\n'};
constexpr std::uint32_t format_version = 1;
constexpr std::size_t header_bytes = sizeof(magic) + sizeof(format_version);

// Sizes come last, so that a checkpoint can be written in one pass.
struct Trailer {
  std::uint64_t exact_begin, exact_end, size;
  std::uint64_t checksum;
};

struct Parts {
  std::span<const std::byte> portable, exact;
};

[[noreturn]] void refuse(const std::string& problem) {
  throw Error(ErrorKind::bad_input, "the checkpoint " + problem, "checkpoint");
}

Parts parts_of(std::span<const std::byte> bytes) {
  const std::size_t begun = std::min(bytes.size(), magic.size());
  if (begun == 0) refuse("is empty");
  if (std::memcmp(bytes.data(), magic.data(), begun) != 0)
    throw Error(ErrorKind::bad_input, "this is not a Billow checkpoint", "checkpoint");
  if (bytes.size() < header_bytes + sizeof(Trailer)) refuse("is damaged: it was cut short");
  std::uint32_t version = 0;
  std::memcpy(&version, &bytes[magic.size()], sizeof(version));
  if (version > format_version) {
    refuse("is from a newer Billow: its format has version " + std::to_string(version) +
           ", and this release reads up to " + std::to_string(format_version));
  }
  Trailer trailer{};
  std::memcpy(&trailer, bytes.last(sizeof(trailer)).data(), sizeof(trailer));
  if (trailer.size != bytes.size()) refuse("is damaged: it was cut short, or its end was changed");
  Checksum checksum;
  if (checksum.add(bytes) + sizeof(trailer.checksum) != bytes.size() ||
      checksum.value() != trailer.checksum) {
    refuse("is damaged: its checksum does not match");
  }
  if (version == 0 || trailer.exact_begin < header_bytes ||
      trailer.exact_begin > trailer.exact_end ||
      trailer.exact_end > bytes.size() - sizeof(trailer)) {
    refuse("is damaged: its parts are out of place");
  }
  return {bytes.first(trailer.exact_begin).subspan(header_bytes),
          bytes.first(trailer.exact_end).subspan(trailer.exact_begin)};
}

// What starts the exact part.
struct Author {
  Author() = default;
  Author(Backend chosen, const backend::Engine* engine)
      : backend(backend_name(chosen)),
        layout(std::string(version()) + " " + std::to_string(backend::solver_revision) + " " +
               (engine != nullptr ? engine->layout() : "")) {}

  bool operator==(const Author&) const = default;

  std::string backend, layout;
};

// The order in which the stage has its bodies, which sets that of its sums. Bodies are numbered by
// their places in the world.
struct Seating {
  struct Group {
    std::vector<std::uint32_t> cloths;
    std::vector<int> slots;  // the cloths take them from the back, and leave the empty ones
  };

  Seating() = default;
  Seating(const world::ClothStage& stage, world::Simulations simulations) {
    std::map<const world::Simulation*, std::uint32_t> places;
    for (std::uint32_t i = 0; i < simulations.size(); ++i) places[simulations[i].get()] = i;
    for (const world::Simulation* collider : stage.colliders())
      colliders.push_back(places[collider]);
    for (const world::ClothStage::Group* seated : stage.groups()) {
      Group& group = groups.emplace_back(Group{{}, seated->empty_slots});
      for (int slot = 0; slot < std::ssize(seated->members); ++slot) {
        if (seated->members[slot] == nullptr) continue;
        group.cloths.push_back(places[seated->members[slot]]);
        group.slots.push_back(slot);
      }
      std::ranges::reverse(group.cloths);
    }
  }

  void keep(Archive& archive) {
    archive(colliders);
    archive.each(groups, [&](Group& group) {
      archive(group.cloths, group.slots);
      archive.require(!group.cloths.empty() && group.cloths.size() <= group.slots.size());
      std::vector<bool> taken(group.slots.size());
      for (const std::size_t slot : group.slots) {
        archive.require(slot < taken.size() && !taken[slot]);
        taken[slot] = true;
      }
    });
  }

  std::vector<std::uint32_t> colliders;
  std::vector<Group> groups;
};

// Without a pool's, whose rows need not be in use.
std::uint64_t table_bytes(const BodyDef& def) {
  const auto* particles = std::get_if<ParticlesDef>(&def);
  if (particles != nullptr && is_pool(*particles)) return 0;
  const auto* cloth = std::get_if<ClothDef>(&def);
  const std::uint64_t rows =
      cloth != nullptr ? world::simulated_vertices(*cloth) : element_count(def);
  return rows * 2 * dimensions(def) * sizeof(float);
}

}  // namespace

void World::Impl::keep_exactly(Archive& archive) const {
  for (const auto& simulation : simulations) simulation->keep_exactly(archive);
  stage->keep(archive);
}

void World::Impl::save(Ledger& ledger) const {
  Author author(backend, engine.get());
  std::array start = magic;
  std::uint32_t version = format_version;
  ledger(start, version);
  ledger.bodies = bodies;
  ledger.same(simulations.size());
  for (const auto& simulation : simulations)
    ledger.definition(const_cast<BodyDef&>(simulation->definition()));
  for (const auto& simulation : simulations) simulation->keep(ledger);

  Trailer trailer{.exact_begin = ledger.position()};
  ledger(author.backend, author.layout);
  if (stage) {
    Seating(*stage, simulations).keep(ledger);
    keep_exactly(ledger);
  }
  trailer.exact_end = ledger.position();
  // The checksum covers whole stripes, and all but itself.
  for (std::uint32_t zero = 0;
       ledger.position() % Checksum::stripe_bytes != sizeof(trailer.checksum);)
    ledger(zero);
  trailer.size = ledger.position() + sizeof(trailer);
  ledger(trailer);
}

void World::Impl::load(Ledger& ledger, Archive* exact, const Impl& old) {
  std::vector<BodyDef> defs;
  std::uint64_t least_bytes = 0;
  ledger.each(defs, [&](BodyDef& def) {
    ledger.definition(def);
    least_bytes += table_bytes(def);
    ledger.require(least_bytes <= ledger.left());
  });
  world::validate_all(defs);
  const bool same_kinds =
      std::ranges::equal(defs, old.simulations, [](const BodyDef& def, const auto& body) {
        return def.index() == body->definition().index();
      });
  for (std::size_t i = 0; i < defs.size(); ++i)
    bodies.push_back(same_kinds ? old.bodies[i] : new_body());
  ledger.bodies = bodies;
  if (!engine) {
    ledger.require(defs.empty() && ledger.left() == 0);
    return;
  }
  if (backend == Backend::cpu || gpu_info(*options.device).software)
    world::require_memory_for_all(defs);

  // They join the wardrobe last, so that no cloth is dressed before it knows how it was.
  std::vector<std::unique_ptr<world::Simulation>> made(defs.size());
  const auto make_body = [&](std::size_t place, const BodyDef& kind) {
    ledger.require(place < defs.size() && !made[place] && defs[place].index() == kind.index());
    made[place] = make(defs[place]);
  };
  Seating seating;
  if (exact != nullptr) seating.keep(*exact);
  for (const std::uint32_t collider : seating.colliders) make_body(collider, ColliderDef{});
  for (const Seating::Group& group : seating.groups) {
    stage->expect_group(group.slots, group.cloths.size());
    for (const std::uint32_t cloth : group.cloths) make_body(cloth, ClothDef{});
  }
  stage->expect(defs);
  for (std::size_t i = 0; i < defs.size(); ++i) {
    if (!made[i]) made[i] = make(defs[i]);
  }
  stage->expect({});
  simulations = std::move(made);

  for (const auto& simulation : simulations) simulation->keep(ledger);
  ledger.require(ledger.left() == 0);
  for (const auto& simulation : simulations) wardrobe.join(*simulation);
  catch_up_all(simulations);
  if (exact == nullptr) return;
  keep_exactly(*exact);
  exact->require(exact->left() == 0);
  catch_up_all(simulations);
}

std::vector<std::byte> World::save() {
  // These bring to the host what the size depends on.
  static_cast<void>(contacts());
  finish();
  Ledger counter;
  impl_->save(counter);
  require_host_memory(counter.position());
  std::vector<std::byte> bytes(counter.position());
  Ledger ledger(bytes, {});
  impl_->save(ledger);
  finish();
  world::seal(bytes);
  return bytes;
}

void World::save(const std::function<void(std::span<const std::byte>)>& write) {
  static_cast<void>(contacts());
  finish();
  constexpr std::size_t buffer_bytes = 2 * Archive::piece_bytes;
  const auto buffer = std::make_unique_for_overwrite<std::array<std::byte, buffer_bytes>>();
  Checksum checksum;
  Ledger ledger(*buffer, [&](std::span<const std::byte> bytes) {
    finish();
    bytes = bytes.first(checksum.add(bytes));
    write(bytes);
    return bytes.size();
  });
  impl_->save(ledger);
  // This leaves behind just the place of the checksum.
  ledger.flush();
  const std::uint64_t value = checksum.value();
  write(std::as_bytes(std::span(&value, 1)));
}

void World::restore(std::span<const std::byte> checkpoint) {
  const Parts parts = parts_of(checkpoint);
  // The old bodies stay until the new ones are whole. False if another try may do better.
  const auto attempt = [&](Backend chosen, const Author& author, Archive* exact) {
    auto fresh = std::make_unique<Impl>();
    fresh->options = impl_->options;
    if (chosen != Backend::automatic) fresh->use(chosen);
    if (exact != nullptr && author != Author(chosen, fresh->engine.get())) return false;
    Ledger ledger(parts.portable);
    try {
      fresh->load(ledger, exact, *impl_);
    } catch (const Error& error) {
      const bool may_move = error.kind() == ErrorKind::out_of_memory && chosen == Backend::gpu &&
                            impl_->backend == Backend::automatic;
      if (error.kind() == ErrorKind::device || (exact == nullptr && !may_move)) throw;
      return false;
    }
    impl_ = std::move(fresh);
    return true;
  };
  try {
    Archive exact(parts.exact);
    Author author;
    exact(author.backend, author.layout);
    Backend chosen = impl_->backend;
    // A world that has not chosen yet takes the back end on which the run goes on exactly.
    if (chosen == Backend::automatic && author.backend != backend_name(chosen)) {
      chosen = author.backend == backend_name(Backend::gpu) && impl_->has_real_gpu() ? Backend::gpu
                                                                                     : Backend::cpu;
    }
    if (!attempt(chosen, author, &exact) && !attempt(chosen, author, nullptr))
      attempt(Backend::cpu, author, nullptr);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::bad_input) throw;
    refuse(std::string("cannot be restored: ") + error.what());
  } catch (const std::bad_alloc&) {
    throw Error(ErrorKind::out_of_memory, "the checkpoint's bodies do not fit in memory");
  }
}

}  // namespace billow
