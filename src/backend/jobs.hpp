// Uniforms that tell GPU schedules what to work on. The shader generator prints their WGSL twins.
#pragma once

#include <cstdint>

#include "physics/types.hpp"

namespace billow::backend {

struct ParticleJob {
  std::uint32_t steps;
  BILLOW_FIELDS(ParticleJob, steps)
};

// The rows of a lattice that one pair of buffers holds.
struct LatticeBand {
  std::int32_t cols, rows;                // of the whole lattice
  std::int32_t stored_begin, stored_end;  // rows in the buffers
  std::int32_t begin, end;                // rows to compute; the others belong to neighbours
  std::int32_t strip_rows;                // rows that one workgroup of the strip schedule computes
  BILLOW_FIELDS(LatticeBand, cols, rows, stored_begin, stored_end, begin, end, strip_rows)
};

// The sizes of a prepared cloth, and where its lists start in the buffer that holds them all.
struct ClothJob {
  std::uint32_t slots, vertices, woven_vertices, triangles, patches, outputs;
  std::uint32_t twins_at, corner_starts_at, corner_places_at, outputs_at;
  std::uint32_t tethered;  // 0 or 1
  std::uint32_t colliders;
  std::uint32_t stage;  // as in ClothStep, of the cloths that step now
  std::uint32_t edits;
  std::uint32_t stale_begin, stale_end;  // the slots to publish
  BILLOW_FIELDS(ClothJob, slots, vertices, woven_vertices, triangles, patches, outputs, twins_at,
                corner_starts_at, corner_places_at, outputs_at, tethered, colliders, stage, edits,
                stale_begin, stale_end)
};

struct ClothPatch {
  std::uint32_t begin, end;            // the vertices that it owns
  std::uint32_t halo_begin, halo_end;  // in the lists
  std::uint32_t halo_start;            // in workgroup memory
  std::uint32_t colours_begin,
      colours_end;  // in the lists: each colour's first element, and a last
  BILLOW_FIELDS(ClothPatch, begin, end, halo_begin, halo_end, halo_start, colours_begin,
                colours_end)
};

// Holds or frees a vertex or, with a negative weight, places it.
struct ClothEdit {
  physics::Vec3<float> position;  // or the target
  float weight;
  physics::Vec3<float> velocity;
  std::uint32_t vertex;  // counting through all slots
  BILLOW_FIELDS(ClothEdit, position, weight, velocity, vertex)
};

// Where the axes of one cloth go.
struct ClothTurn {
  physics::Vec3<float> x_axis;
  std::uint32_t slot;
  physics::Vec3<float> y_axis;
  std::uint32_t unused;
  physics::Vec3<float> z_axis;
  std::uint32_t padding;
  BILLOW_FIELDS(ClothTurn, x_axis, slot, y_axis, unused, z_axis, padding)
};

// Where a cloth or a mesh collider lies in the arrays of all of them, and how it meets others.
struct ContactPart {
  std::uint32_t first_point, points;        // of a cloth, padded to whole blocks
  std::uint32_t first_triangle, triangles;  // cloths and colliders count separately
  std::uint32_t space_end;                  // it meets no triangle of cloth from this one on
  std::uint32_t first_skinned, skinned;
  std::uint32_t first_joint;
  std::uint32_t moved;                      // 0 if its joints are as in the frame before
  std::uint32_t hull_at, rest_at, skin_at;  // in the GPU's tables
  float half_thickness;                     // between cloths; 0 if it passes through them, m
  float margin;                             // from colliders, m
  float slack;                              // as in Member, m
  float root_friction;
  float most_pull;  // a face with a greater squared_pull takes no bumps, m²
  float facing;     // -1 for a collider that is mirrored, else 1
  BILLOW_FIELDS(ContactPart, first_point, points, first_triangle, triangles, space_end,
                first_skinned, skinned, first_joint, moved, hull_at, rest_at, skin_at,
                half_thickness, margin, slack, root_friction, most_pull, facing)
};

struct ContactJob {
  std::uint32_t stage;  // as in ClothStep
  std::uint32_t cloths, meshes;
  std::uint32_t points, skinned, cloth_triangles, mesh_triangles;  // with their padding
  std::uint32_t substeps, round;
  std::uint32_t passes;       // over all contacts in a substep
  std::uint32_t check_every;  // substeps between the checks of whether the search still holds
  std::uint32_t look_every;   // substeps between looks at the mesh colliders
  std::uint32_t meeting;      // 1 if any cloth meets cloth
  std::uint32_t moved;        // 1 if any part has
  std::uint32_t restarted;    // 1 in the first frame since a cloth was added or reset
  std::uint32_t drowsy;       // 1 if nothing outside has changed for sleep_time
  float h;                    // s
  float depth;  // after any jump, how deep inside a collider a vertex may be; else -1, m
  BILLOW_FIELDS(ContactJob, stage, cloths, meshes, points, skinned, cloth_triangles, mesh_triangles,
                substeps, round, passes, check_every, look_every, meeting, moved, restarted, drowsy,
                h, depth)
};

struct ContactTree {
  std::uint32_t first;  // record of the bounds
  std::uint32_t leaves, depth, padding;
  BILLOW_FIELDS(ContactTree, first, leaves, depth, padding)
};

// Where things lie in the GPU's buffers, and how many contacts they hold.
struct ContactRoom {
  ContactTree cloths, meshes;
  std::uint32_t cloth_chunks_at, mesh_chunks_at, point_blocks_at, skinned_blocks_at;
  std::uint32_t lies_at;
  std::uint32_t pairs, bumps;
  BILLOW_FIELDS(ContactRoom, cloths, meshes, cloth_chunks_at, mesh_chunks_at, point_blocks_at,
                skinned_blocks_at, lies_at, pairs, bumps)
};

// As in billow::ContactReport.
struct ContactCounts {
  std::uint32_t pairs, crossings, sunken, start_crossings, start_sunken, overflows;
};

}  // namespace billow::backend
