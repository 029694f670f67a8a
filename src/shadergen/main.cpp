// billow-shadergen FOLDER: writes the formulas and the shared structs as WGSL files.
#include <cmath>
#include <exception>
#include <fstream>
#include <iostream>
#include <string>

#include "backend/jobs.hpp"
#include "backend/pool_solver.hpp"
#include "physics/contact_types.hpp"
#include "physics/detail_types.hpp"
#include "physics/sprite_types.hpp"
#include "shadergen/printer.hpp"
#include "shadergen/tracer.hpp"

// Tracing gains nothing from forced inlining, which would take minutes to compile.
#undef BILLOW_FORMULA
#define BILLOW_FORMULA inline

namespace billow::shadergen {
namespace {

#include "physics/formulas.inl"

#include "physics/detail.inl"
#include "physics/sprite.inl"

#include "physics/pool_motion.inl"

#include "physics/emission.inl"
#include "physics/pool_contact.inl"

#define PRINT_FORMULA(name, ...) print_function(#name, name<Number>, #__VA_ARGS__)

std::string particle_formulas() {
  return print_struct<Particle<float>>() + print_struct<ParticleStep<float>>() +
         print_struct<backend::ParticleJob>() + PRINT_FORMULA(step_particle, particle, c);
}

std::string detail_formulas() {
  return print_struct<Stitch<float>>() + print_struct<ClothRow<float>, Layout::free>() +
         PRINT_FORMULA(follow_cloth, a, b, c, stitch);
}

std::string sprite_formulas() {
  return print_struct<SpriteLook<float>>() + print_struct<Sprite<float>>() +
         PRINT_FORMULA(sprite_of, position, velocity, age, lifetime, look);
}

std::string lattice_formulas() {
  return print_struct<LatticeStep<float>>() + print_struct<backend::LatticeBand>() +
         PRINT_FORMULA(spring_weight, index, offset, size) +
         PRINT_FORMULA(inverse_springs, across, down) +
         PRINT_FORMULA(spring_pull, p, q, rest, weight) +
         PRINT_FORMULA(add_pull, sum, p, q, rest, weight, sign) +
         PRINT_FORMULA(wind_kick, column, c) + PRINT_FORMULA(predict_node, p, v, kick, locked, c) +
         PRINT_FORMULA(relax_node, p, pull, share, locked, c) +
         PRINT_FORMULA(node_velocity, p, previous, c);
}

template <template <class> class... Structs>
std::string print_values() {
  return (print_struct<Structs<float>, Layout::free>() + ...);
}

template <class... Structs>
std::string print_structs() {
  return (print_struct<Structs>() + ...);
}

std::string cloth_formulas() {
  return fill("const PLANE = {}f;\nconst CAPSULE = {}f;\n\n", physics::plane_shape,
              physics::capsule_shape) +
         print_struct<physics::Member<float>>() + print_struct<ClothStep<float>>() +
         print_struct<Collider<float>>() + print_struct<Weave<float>>() +
         print_struct<Hinges<float>>() + print_struct<backend::ClothJob>() +
         print_struct<backend::ClothPatch>() + print_struct<backend::ClothEdit>() +
         print_struct<backend::ClothTurn>() + PRINT_FORMULA(turned, v, axes) +
         print_values<Facet, Relaxed, Moving, Moments, RigidMotion, Goal>() +
         PRINT_FORMULA(stretch_triangle, x, weights, weave, compliance) +
         PRINT_FORMULA(pull_tether, point, anchor, distance, c) +
         PRINT_FORMULA(bend_triangle, x, tips, hinges, offsets) +
         PRINT_FORMULA(relax_hinges, own, beyond, hinges, offsets) +

         PRINT_FORMULA(air_acceleration, p, velocity, normal_sum, c) +
         PRINT_FORMULA(body_acceleration, bending, weight, c) +
         PRINT_FORMULA(add_push, sum, normal, push) +
         PRINT_FORMULA(accelerate, velocity, acceleration, tug, weight, c) +
         PRINT_FORMULA(next_tug, tug, shift, c) + PRINT_FORMULA(tug_for_frame, tug, last_h, c) +

         PRINT_FORMULA(take_shift, point, start, weight, c) +
         PRINT_FORMULA(vertex_moments, p, v, weight, counted, c) +
         PRINT_FORMULA(add_moments, a, b) + PRINT_FORMULA(fit_motion, sums, heaped, c) +
         PRINT_FORMULA(begin_frame, p, v, weight, goal, motion, c) +
         PRINT_FORMULA(describe_triangle, x, hinges) + PRINT_FORMULA(add_corner, sum, corner) +
         PRINT_FORMULA(smooth_normal, sum) + PRINT_FORMULA(collider_at, collider, time, drift, c) +
         PRINT_FORMULA(probe_plane, p, plane) + PRINT_FORMULA(probe_capsule, p, capsule) +
         PRINT_FORMULA(probe_box, p, solid) + PRINT_FORMULA(surface_velocity, p, collider) +
         PRINT_FORMULA(relative_travel, point, surface, c) +
         PRINT_FORMULA(may_touch, travel, probe, c) +
         PRINT_FORMULA(resolve_contact, point, travel, probe, root_friction, rescuing, c) +
         PRINT_FORMULA(contact_offset, drift, c) +
         PRINT_FORMULA(keep_near_goal, point, goal, offset, end, rescuing, carried, c) +
         PRINT_FORMULA(guard_rank, point, unconfined, weight) +
         PRINT_FORMULA(follow_leader, point, own, leader) +
         PRINT_FORMULA(keep_momentum, joining, following, pool, leader_rank, c) +
         PRINT_FORMULA(untangle, p, escapes, weight, h) + PRINT_FORMULA(squared_pull, tug, h) +
         PRINT_FORMULA(has_strayed, p, start, end, progress, slack) +
         PRINT_FORMULA(has_moved_on, p, velocity, seen_at, time, margin);
}

// What both cloths and the contact solver use.
std::string member_formulas() {
  return print_struct<backend::ContactJob>() + print_struct<Tagged<float>>() +
         print_values<Corners, Tangent>() + PRINT_FORMULA(is_free, weight) +
         PRINT_FORMULA(position_after, p, velocity, time) +
         PRINT_FORMULA(probe_wedge, first, second, margin) +
         PRINT_FORMULA(probe_tangent, p, tangent, time);
}

std::string contact_formulas() {
  return fill("const OUT_OF_REACH = {}f;\n\n", physics::out_of_reach) +
         print_struct<backend::ContactPart>() + print_struct<backend::ContactTree>() +
         print_struct<backend::ContactRoom>() + print_struct<Affine<float>>() +
         print_values<Four, Shares, Sweep, SweptFace, Lie, Contact, Crossing, FaceFrame, Bump,
                      Look>() +
         PRINT_FORMULA(add_joint, sum, joint, p, weight) + PRINT_FORMULA(during, x, begin, end) +
         PRINT_FORMULA(sweep_of, x, padding) + PRINT_FORMULA(merge_sweeps, a, b) +
         PRINT_FORMULA(sweeps_overlap, a, b) + PRINT_FORMULA(squared_clearance, start, end, sweep) +
         PRINT_FORMULA(nearest_on_face, x) + PRINT_FORMULA(nearest_on_edges, x) +
         PRINT_FORMULA(weigh, x, shares) + PRINT_FORMULA(middle_of, x) +
         PRINT_FORMULA(lie_of, x, rest) + PRINT_FORMULA(face_one_way, a, b) +
         PRINT_FORMULA(squared_lean, normal_from, normal_to, axis) +
         PRINT_FORMULA(is_folded, a, b) + PRINT_FORMULA(next_horizon, age, between_checks) +
         PRINT_FORMULA(faces_may_touch, first, second, gap) +
         PRINT_FORMULA(separation, x, shares, last_normal, thickness) +
         PRINT_FORMULA(least_distance, apart, end, edges) +
         PRINT_FORMULA(own_thickness, rest, shares, thickness) +
         PRINT_FORMULA(tangled_thickness, thickness, knots, edges) +
         PRINT_FORMULA(cross_face, own, face) + PRINT_FORMULA(was_modelled, crossing, own, face) +
         PRINT_FORMULA(pair_contact, shares, apart, travel, thickness, friction, h) +
         PRINT_FORMULA(takes_part, contact, weights, travel, thickness) +
         PRINT_FORMULA(contact_mobility, contact, weights, loads) +
         PRINT_FORMULA(contact_impulse, contact, travel, mobility, impulse) +
         PRINT_FORMULA(may_come_too_near, gap, travels, thickness) +
         PRINT_FORMULA(after_travels, x, travels) + PRINT_FORMULA(pool_share, own, leader) +
         PRINT_FORMULA(comes_too_near, before, after, thickness) +
         PRINT_FORMULA(squared_reach, reach, last_distance, depth) +
         PRINT_FORMULA(nearness, p, face) + PRINT_FORMULA(winding_share, p, face, solid) +
         PRINT_FORMULA(meets_vertical, p, sweep) + PRINT_FORMULA(is_enclosed, winding) +
         PRINT_FORMULA(nearness_behind, p, face, solid) +
         PRINT_FORMULA(may_be_in_crease, probe, last_normal, had_second, margin) +
         PRINT_FORMULA(crease_reach, margin) +
         PRINT_FORMULA(nearness_across, p, normal, face, solid, margin) +
         PRINT_FORMULA(time_of_impact, start, end, face, solid) +
         PRINT_FORMULA(tangent_to, p, face, solid, flat, root_friction, look) +
         PRINT_FORMULA(face_frame, face, outwards) +
         PRINT_FORMULA(may_lie_beneath, frame, sweep, score, margin) +
         PRINT_FORMULA(bump_scores, frame, face, solid, margin) +
         PRINT_FORMULA(lean_towards, corner, margin) +
         PRINT_FORMULA(find_bump, frame, face, solid, lean) +
         PRINT_FORMULA(bump_tangent, x, normal, bump, root_friction, look) +
         PRINT_FORMULA(bump_contact, x, shares, weights, travel, tangent, margin, time, h);
}

std::string pool_formulas() {
  using namespace backend;
  return fill(
             "const PLANE = {}u;\nconst CAPSULE = {}u;\nconst ATTRACTOR = {}u;\nconst VORTEX = "
             "{}u;\n"
             "const MOST_APPROACHES = {};\nconst MOST_TOUCHES = {};\nconst OUT_OF_REACH = {}f;\n\n",
             physics::plane_shape, physics::capsule_shape, int{attractor}, int{vortex},
             physics::most_approaches, physics::most_touches, physics::out_of_reach) +
         print_structs<PoolStep<float>, Force<float>, Collider<float>, Obstacle<float>,
                       Spout<float>, Births, EmitterFace, PoolForce, PoolSolid, HitRecord, PoolJob,
                       SurfaceJob>() +
         print_values<Tagged, Corners, Four, Affine, PoolRow, Flight, Chord, Approach, Touch,
                      Draws>() +
         print_function("add_turbulence", add_turbulence<Number, false>, "pull, p, force") +
         print_function("add_flat_turbulence", add_turbulence<Number, true>, "pull, p, force") +
         print_function("particle_key", particle_key<Word>, "stream, number") +
         print_function("draws_of", draws_of<Number, Word>, "key") +
         PRINT_FORMULA(begin_flight, row, c) + PRINT_FORMULA(halfway, flight) +
         PRINT_FORMULA(add_wind, pull, c) + PRINT_FORMULA(add_gusty_wind, pull, p, c) +
         PRINT_FORMULA(add_pointer, pull, p, c) + PRINT_FORMULA(add_attractor, pull, p, force) +
         PRINT_FORMULA(add_vortex, pull, p, force) + PRINT_FORMULA(free_lags, flight) +
         PRINT_FORMULA(mild_lags, flight, c) + PRINT_FORMULA(strong_lags, flight, c) +
         PRINT_FORMULA(fly, flight, lags, c) + PRINT_FORMULA(limit_flight, flight, c) +
         PRINT_FORMULA(end_flight, row, flight, c) + PRINT_FORMULA(keep_in_box, row, c) +
         PRINT_FORMULA(probe_plane, p, plane) + PRINT_FORMULA(probe_capsule, p, capsule) +
         PRINT_FORMULA(probe_box, p, solid) + PRINT_FORMULA(time_at, flight, share) +
         PRINT_FORMULA(order_of, search) + PRINT_FORMULA(chord_seen_by, flight, obstacle) +
         PRINT_FORMULA(point_on, chord, search) +
         PRINT_FORMULA(approach_solid, search, probe, chord, flight, c) +
         PRINT_FORMULA(touch_still, search, flight, root_friction) +
         PRINT_FORMULA(touch_moving, search, flight, obstacle, c) +
         PRINT_FORMULA(add_joint, sum, joint, p, weight) +
         PRINT_FORMULA(swept_bounds, before, after, margin) +
         PRINT_FORMULA(may_cross, flight, low, high, c) +
         PRINT_FORMULA(seen_by_face, before, after, flight, c) +
         PRINT_FORMULA(may_reach_face, seen, margin, flight, c) +
         PRINT_FORMULA(approach_face, search, seen, margin, flight, c) +
         PRINT_FORMULA(touch_face, search, before, after, root_friction, flight, c) +
         PRINT_FORMULA(impact_speed, flight, touch) + PRINT_FORMULA(is_hit, flight, touch, c) +
         PRINT_FORMULA(strike, flight, touch, c) + PRINT_FORMULA(perish, row, flight, touch) +
         PRINT_FORMULA(may_slide, flight, touch) + PRINT_FORMULA(slide, flight, touch, c) +
         PRINT_FORMULA(newborn, spout, index, draws, face, c) +
         PRINT_FORMULA(is_replaced, age, lifetime, next);
}

void save(const std::string& path, const std::string& text) {
  std::ofstream file;
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.open(path);
  file << text;
  file.close();
}

}  // namespace
}  // namespace billow::shadergen

int main(int argc, char** argv) try {
  using namespace billow::shadergen;
  const std::string folder = argc > 1 ? argv[1] : ".";
  save(folder + "/particle_formulas.wgsl", particle_formulas());
  save(folder + "/pool_formulas.wgsl", pool_formulas());
  save(folder + "/detail_formulas.wgsl", detail_formulas());
  save(folder + "/sprite_formulas.wgsl", sprite_formulas());
  save(folder + "/lattice_formulas.wgsl", lattice_formulas());
  save(folder + "/member_formulas.wgsl", member_formulas());
  save(folder + "/contact_formulas.wgsl", contact_formulas());
  save(folder + "/cloth_formulas.wgsl", cloth_formulas());
  return 0;
} catch (const std::exception& error) {
  std::cerr << "billow-shadergen: " << error.what() << '\n';
  return 1;
}
