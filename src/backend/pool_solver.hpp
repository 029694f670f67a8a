// What a back end provides for pools of particles. The structs with fields are also printed as
// WGSL.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "backend/solver.hpp"
#include "physics/pool_types.hpp"

namespace billow::backend {

// A run of births from one emitter.
struct Births {
  physics::Spout<float> spout;
  std::uint32_t first, count;    // among the frame's births
  std::uint32_t stream, number;  // the first particle's place in a random stream
  std::uint32_t first_face, faces;
  std::uint32_t unused, padding;
  BILLOW_FIELDS(Births, spout, first, count, stream, number, first_face, faces, unused, padding)
};

// A triangle of a mesh emitter. A particle takes the first whose `last_key` is not below its key.
struct EmitterFace {
  physics::Vec3<float> a;
  std::uint32_t last_key;
  physics::Vec3<float> b;
  std::uint32_t unused;
  physics::Vec3<float> c;
  std::uint32_t padding;
  BILLOW_FIELDS(EmitterFace, a, last_key, b, unused, c, padding)
};

// Values of PoolForce::kind.
enum ForceKind : std::uint8_t { attractor, vortex, turbulence, flat_turbulence };

struct PoolForce {
  physics::Force<float> force;
  std::uint32_t kind;
  std::uint32_t unused, spare, padding;
  BILLOW_FIELDS(PoolForce, force, kind, unused, spare, padding)
};

struct PoolSolid {
  physics::Obstacle<float> obstacle;
  std::uint32_t kind;   // Collider::shape
  std::uint32_t moves;  // 0 or 1
  std::uint32_t body;
  // If any, a flight that misses the bounds also misses this solid and as many after it.
  std::uint32_t followers;
  physics::Vec3<float> low;
  std::uint32_t unused;
  physics::Vec3<float> high;
  std::uint32_t padding;
  BILLOW_FIELDS(PoolSolid, obstacle, kind, moves, body, followers, low, unused, high, padding)
};

struct HitRecord {
  physics::Vec3<float> position;
  float speed;
  physics::Vec3<float> normal;
  std::uint32_t particle;
  float seconds, fraction;  // their sum is the time, which one float would blur within the hour
  std::uint32_t body;
  std::uint32_t padding;
  BILLOW_FIELDS(HitRecord, position, speed, normal, particle, seconds, fraction, body, padding)
};

struct PoolJob {
  std::uint32_t ring_start, ring_size;  // the rows that births take turns at
  std::uint32_t used;                   // the rows after these have never held a particle
  std::uint32_t cursor, births;         // they take the ring's rows from the cursor on
  std::uint32_t runs, forces, solids;
  std::uint32_t still;  // 1 if nothing that particles meet moves
  std::uint32_t max_hits;
  float seconds, fraction;  // the frame's start, as in HitRecord
  BILLOW_FIELDS(PoolJob, ring_start, ring_size, used, cursor, births, runs, forces, solids, still,
                max_hits, seconds, fraction)
};

// The parts of a step that a pool needs. Back ends leave the others out.
struct PoolFeatures {
  bool drag, strong_drag, gusts, pointer, limited, boxed, sticks, dies;
  bool operator==(const PoolFeatures&) const = default;
};

// Triangles. The widest vector of them must not span two parts.
inline constexpr std::uint32_t least_surface_room = 16;

// The mesh colliders and cloths that particles meet. Each part's triangles start on a multiple of
// their number, rounded up to a power of two, so that one tree without links holds them all.
struct SurfaceScene {
  // A cloth's vertices have places among the skinned ones. No part has points.
  ContactScene layout;
  std::vector<std::uint32_t> ids;  // of the bodies
  // For each cloth, a row of its state table for each vertex of its hull. Empty for a collider.
  std::vector<std::vector<std::uint32_t>> rows;
};

// One of them, for the GPU.
struct SurfaceJob {
  std::uint32_t first_face;
  std::uint32_t first_record;  // a cloth's first row, or a collider's first joint
  std::uint32_t is_cloth;
  std::uint32_t moved;
  std::uint32_t body;
  float margin, root_friction;
  std::uint32_t padding;
  BILLOW_FIELDS(SurfaceJob, first_face, first_record, is_cloth, moved, body, margin, root_friction,
                padding)
};

class SurfaceSolver {
 public:
  virtual ~SurfaceSolver() = default;

  // Takes the cloths as they were last published for the end of a frame, and the end of the frame
  // before for its start. Colliders follow their joints, if they have moved.
  virtual void pose() = 0;
};

struct PoolFrame {
  physics::PoolStep<float> constants;
  PoolJob job;
  PoolFeatures features;
  std::span<const Births> births;
  std::span<const PoolForce> forces;
  std::span<const PoolSolid> solids;
  SurfaceSolver* surfaces;  // null for none
};

// What has reached the host. Reads that are under way share it, so it may outlive its pool.
struct PoolTally {
  // `kept` are the first of `count` new hits.
  void add_hits(std::span<const HitRecord> kept, std::uint64_t count) {
    kept = kept.first(std::min(kept.size(), max_hits - hits.size()));
    hits.insert(hits.end(), kept.begin(), kept.end());
    lost_hits += count - kept.size();
  }

  std::size_t max_hits = 0;
  std::vector<HitRecord> hits{};
  std::uint64_t lost_hits = 0;
  std::uint64_t replaced = 0;
  std::size_t alive = 0;
  int reads = 0;  // of hits, under way
};

// Rows are written with their age and lifetime.
class PoolSolver : public Solver {
 public:
  // Zeroes the first `used` rows, and reports to a new tally from now on. Call it first.
  virtual void restart(std::size_t used, std::shared_ptr<PoolTally> tally) = 0;
  virtual void set_faces(std::span<const EmitterFace> faces) = 0;
  // Does now what the first such frame would otherwise stop for, such as compiling shaders.
  virtual void prepare(const PoolFrame& /*frame*/, bool /*emits*/) {}
  virtual void step(const PoolFrame& frame) = 0;
  // Starts the hits on their way to the tally, and takes in those that have come. Unless `all`, it
  // may leave some for a later call.
  virtual void fetch_hits(bool /*all*/) {}
  // The tally has `alive` and `replaced` by the time Engine::finish returns.
  virtual void count(std::size_t used) = 0;
  // The count of replaced particles, in eight bytes.
  virtual void keep_replaced(Archive& archive) = 0;
  // What else the bits of a step depend on, beside the rows and the frame.
  virtual void keep(Archive& /*archive*/) {}
};

}  // namespace billow::backend
