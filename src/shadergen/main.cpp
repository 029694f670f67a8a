// billow-shadergen FOLDER: writes the formulas and the shared structs as WGSL files.
#include <exception>
#include <fstream>
#include <iostream>
#include <string>

#include "backend/jobs.hpp"
#include "physics/contact_types.hpp"
#include "physics/detail_types.hpp"
#include "physics/sprite_types.hpp"
#include "shadergen/printer.hpp"
#include "shadergen/tracer.hpp"

namespace billow::shadergen {
namespace {

#include "physics/formulas.inl"

#include "physics/detail.inl"
#include "physics/sprite.inl"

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

std::string cloth_formulas() {
  return std::format("const PLANE = {}f;\nconst CAPSULE = {}f;\n\n", physics::plane_shape,
                     physics::capsule_shape) +
         print_struct<physics::Member<float>>() + print_struct<ClothStep<float>>() + print_struct<Collider<float>>() +
         print_struct<Weave<float>>() + print_struct<Hinges<float>>() +
         print_struct<backend::ClothJob>() + print_struct<backend::ClothPatch>() +
         print_struct<backend::ClothEdit>() + print_struct<backend::ClothTurn>() +
         PRINT_FORMULA(turned, v, axes) +
         print_values<Corners, Facet, Relaxed, Tagged, Moving, Moments, RigidMotion>() +
         PRINT_FORMULA(stretch_triangle, x, weights, weave, compliance) +
         PRINT_FORMULA(pull_tether, point, anchor, distance, c) +
         PRINT_FORMULA(bend_triangle, x, tips, hinges, offsets) +
         PRINT_FORMULA(relax_hinges, own, beyond, hinges, offsets) +
         PRINT_FORMULA(is_free, weight) +
         PRINT_FORMULA(air_acceleration, p, velocity, normal_sum, c) +
         PRINT_FORMULA(body_acceleration, bending, weight, c) +
         PRINT_FORMULA(add_push, sum, normal, push) +
         PRINT_FORMULA(accelerate, velocity, acceleration, weight, c) +
         PRINT_FORMULA(position_after, p, velocity, time) +
         PRINT_FORMULA(take_shift, point, start, weight, c) +
         PRINT_FORMULA(vertex_moments, p, v, weight, counted, c) +
         PRINT_FORMULA(add_moments, a, b) + PRINT_FORMULA(fit_motion, sums, c) +
         PRINT_FORMULA(begin_frame, p, v, weight, goal, motion, c) +
         PRINT_FORMULA(describe_triangle, x, hinges) + PRINT_FORMULA(add_corner, sum, corner) +
         PRINT_FORMULA(smooth_normal, sum) + PRINT_FORMULA(collider_at, collider, time, drift, c) +
         PRINT_FORMULA(probe_plane, p, plane) + PRINT_FORMULA(probe_capsule, p, capsule) +
         PRINT_FORMULA(probe_box, p, solid) + PRINT_FORMULA(surface_velocity, p, collider) + PRINT_FORMULA(relative_travel, point, surface, c) +
         PRINT_FORMULA(may_touch, travel, probe, c) +
         PRINT_FORMULA(resolve_contact, point, travel, probe, root_friction, rescuing, c);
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
  save(folder + "/detail_formulas.wgsl", detail_formulas());
  save(folder + "/sprite_formulas.wgsl", sprite_formulas());
  save(folder + "/lattice_formulas.wgsl", lattice_formulas());
  save(folder + "/cloth_formulas.wgsl", cloth_formulas());
  return 0;
} catch (const std::exception& error) {
  std::cerr << "billow-shadergen: " << error.what() << '\n';
  return 1;
}
