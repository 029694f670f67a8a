// The lattice and the particles on the CPU, beside plain scalar C++.
#include <format>

#include "harness.hpp"
#include "support/reference.hpp"

namespace billow::bench {
namespace {

World cpu_world(const BodyDef& def, int threads) {
  return World({&def, 1}, {.backend = Backend::cpu, .threads = threads});
}

void lattice() {
  print_heading("Lattice, " + cpu_info().vector_target,
                {"Nodes", "Plain", "One thread", "Speed-up", "Two threads", "Gain"});
  for (const auto& [cols, rows] : std::initializer_list<std::pair<int, int>>{
           {56, 56}, {97, 131}, {256, 256}, {701, 333}, {1024, 1024}, {2048, 2048}}) {
    const LatticeDef def{.cols = cols, .rows = rows};
    World one = cpu_world(def, 1);
    World two = cpu_world(def, 2);
    reference::Lattice<float> plain(def, one.positions(one.bodies()[0]));
    const std::vector<Timing> times = race({[&](int repeats) {
                                              while (repeats-- > 0) plain.step(frame_time);
                                            },
                                            stepping(one), stepping(two)});
    print_row({std::format("{} x {}", cols, rows), format_timing(times[0]), format_timing(times[1]),
               format_ratio(times[0].ms / times[1].ms, 16), format_timing(times[2]),
               format_ratio(times[1].ms / times[2].ms, cols >= 256 ? 1.8 : 0)});
  }
}

// The least that any step must do: read every number and write it back.
#ifdef __x86_64__
[[gnu::target_clones("avx512f", "avx2", "default")]]
#endif
void touch(float* numbers, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) numbers[i] = -numbers[i];
}

void particles() {
  print_heading("Particles, one thread, " + cpu_info().vector_target,
                {"Particles", "Plain", "Billow", "Speed-up", "Read and write", "Share of ceiling"});
  for (const int count : {1'000, 10'000, 50'001, 1'000'000, 30'000'000}) {
    const ParticlesDef def{.count = count, .pointer = Float2{960, 700}};
    World world = cpu_world(def, 1);
    // Into a mixed state, with bounces and the speed limit at work.
    world.step(frame_time, 100);
    std::vector<float> rows(std::size_t{4} * count);
    world.read(world.bodies()[0], {0, element_count(def), 0, 4}, rows);
    auto plain = reference::particles_from<float>(rows);
    const std::vector<Timing> times = race({[&](int repeats) {
                                              while (repeats-- > 0)
                                                reference::step_particles(plain, def, frame_time);
                                            },
                                            stepping(world),
                                            [&](int repeats) {
                                              while (repeats-- > 0) touch(rows.data(), rows.size());
                                            }});
    const bool in_cache = count < 100'000;
    print_row({std::to_string(count), format_timing(times[0]), format_timing(times[1]),
               format_ratio(times[0].ms / times[1].ms, in_cache ? 6 : 0), format_timing(times[2]),
               format_ratio(times[2].ms / times[1].ms, count > 10'000'000 ? 0.9 : 0)});
  }
}

const Suite lattice_suite("lattice-cpu", "The lattice beside plain C++", lattice);
const Suite particles_suite("particles-cpu", "Particles beside plain C++ and the memory ceiling",
                            particles);

}  // namespace
}  // namespace billow::bench
