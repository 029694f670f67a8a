// What is particular to the CPU back end: threads and vector targets.
#include <hwy/targets.h>

#include <set>
#include <thread>

#include "core/lattice_cases.hpp"
#include "core/particle_cases.hpp"

namespace billow::test {
namespace {

// A host's own task system, which starts a thread for each task, last one first.
class HostTasks final : public TaskSystem {
 public:
  explicit HostTasks(int threads) : threads_(threads) {}

  [[nodiscard]] int concurrency() const override { return threads_; }

  void parallel_for(int count, Task task, void* context) override {
    most_tasks = std::max(most_tasks, count);
    std::vector<std::jthread> running;
    for (int index = count - 1; index >= 0; --index) running.emplace_back(task, context, index);
  }

  int most_tasks = 0;

 private:
  int threads_;
};

std::vector<float> run(const BodyDef& def, const WorldOptions& options) {
  World world(options);
  const Body body = world.add(def);
  world.step(frame_time, 2);
  if (std::holds_alternative<LatticeDef>(def)) {
    // On the last row of the first of two bands.
    world.grab(body, element_count(def) / 2 - 100, {0, 0.1F, 0.3F});
  }
  world.step(frame_time, 2);
  return state_of(world, body);
}

TEST_CASE("results have the same bits at any thread count") {
  Random random(6);
  LatticeDef odd = random_lattice(random, 171, 149);
  odd.substeps = 3;
  odd.sweeps = 3;
  for (const BodyDef& def : {BodyDef(LatticeDef{.cols = 200, .rows = 128, .wind = 5}), BodyDef(odd),
                             BodyDef(ParticlesDef{.count = 100'003, .pointer = Float2{9, 9}})}) {
    const std::vector<float> alone = run(def, {.backend = Backend::cpu, .threads = 1});
    for (const int threads : {2, 3, 6}) {
      INFO(kind_name(def), ", ", threads, " threads");
      CHECK(run(def, {.backend = Backend::cpu, .threads = threads}) == alone);
      const auto tasks = std::make_shared<HostTasks>(threads);
      CHECK(run(def, {.backend = Backend::cpu, .tasks = tasks}) == alone);
      CHECK(tasks->most_tasks == threads);
    }
  }
}

TEST_CASE("every vector target that this processor has matches the reference") {
  std::set<std::string> tested;
  const std::int64_t supported = hwy::SupportedTargets();
  // Lower bits are better targets, so clearing them one by one walks down to the baseline.
  for (std::int64_t targets = supported; targets != 0; targets &= targets - 1) {
    hwy::SetSupportedTargetsForTest(targets);
    if (!tested.insert(cpu_info().vector_target).second) continue;
    INFO(cpu_info().vector_target);
    Random random(7);
    for (const int cols : {1, 2, 7, 8, 9, 16, 17, 33, 50}) {
      check_lattice({.backend = Backend::cpu}, random_lattice(random, cols, 11), frame_time);
    }
    check_particle_count({.backend = Backend::cpu}, 1001);
  }
  hwy::SetSupportedTargetsForTest(0);
  CHECK(tested.contains(cpu_info().vector_target));
}

}  // namespace
}  // namespace billow::test
