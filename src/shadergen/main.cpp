// billow-shadergen FOLDER: writes the formulas and the shared structs as WGSL files.
#include <exception>
#include <fstream>
#include <iostream>
#include <string>

#include "backend/jobs.hpp"
#include "physics/types.hpp"
#include "shadergen/printer.hpp"
#include "shadergen/tracer.hpp"

namespace billow::shadergen {
namespace {

#include "physics/formulas.inl"

#define PRINT_FORMULA(name, ...) print_function(#name, name<Number>, #__VA_ARGS__)

std::string particle_formulas() {
  return print_struct<Particle<float>>() + print_struct<ParticleStep<float>>() +
         print_struct<backend::ParticleJob>() + PRINT_FORMULA(step_particle, particle, c);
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
  save(folder + "/lattice_formulas.wgsl", lattice_formulas());
  return 0;
} catch (const std::exception& error) {
  std::cerr << "billow-shadergen: " << error.what() << '\n';
  return 1;
}
