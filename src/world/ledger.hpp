// The portable part of a checkpoint, which every later release must read. What is written to it is
// the format of docs/checkpoints.md: a change needs a new version, and a way to read the old.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "backend/archive.hpp"
#include "backend/solver.hpp"
#include "billow/world.hpp"

namespace billow::world {

class Ledger : public backend::Archive {
 public:
  using Archive::Archive;

  // One that is restored has values that are each in range, and must still be validated.
  void definition(BodyDef& def);
  // Each is stored where it first occurs, and is shared again when it is restored.
  void share(SharedMesh& mesh);
  // A collider's stamp, or 0. Those that were equal are equal again, but new.
  void stamp(std::uint64_t& stamp, std::uint64_t (*make)());
  // The low word of a Body::id, as its place among `bodies`. One that has gone becomes 0.
  void body(std::uint32_t& id);

  // Values that are all doubles, which must be finite.
  template <class... Values>
  void reals(Values&... values) {
    (keep_reals(&values, sizeof(values)), ...);
  }
  // s
  void clock(double& time);

  // The first columns of a state table's first rows, a piece at a time.
  using Read = std::function<void(const Slice&, float*)>;
  using Write = std::function<void(std::size_t first, std::span<const float>)>;
  void table(std::size_t rows, int columns, const Read& read, const Write& write);
  void table(std::size_t rows, int columns, backend::Solver& solver);

  std::span<const Body> bodies;

 private:
  // Numbers things from 1 in the order in which they first occur. 0 is none.
  template <class Thing>
  struct Shelf {
    std::map<std::uint64_t, std::size_t> numbers;  // for saving
    std::vector<Thing> things{Thing{}};            // for restoring
  };

  // Calls `keep_first()`, which must keep the thing itself, only where it first occurs.
  template <class Thing, class Keep>
  void once(Shelf<Thing>& shelf, Thing& thing, std::uint64_t identity, Keep keep_first);
  void share(std::shared_ptr<const Rig>& rig);
  void share(SharedArray& array);
  void value(Value& value);
  void keep_reals(void* values, std::size_t size);

  Shelf<SharedMesh> meshes_;
  Shelf<std::shared_ptr<const Rig>> rigs_;
  Shelf<SharedArray> arrays_;
  Shelf<std::uint64_t> stamps_;
};

}  // namespace billow::world
