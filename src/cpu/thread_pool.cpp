// The built-in task system, on oneTBB.
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "cpu/engine.hpp"

namespace billow::cpu {
namespace {

class ThreadPool final : public TaskSystem {
 public:
  // oneTBB prints a warning when asked for more threads than there are cores.
  explicit ThreadPool(int threads)
      : threads_(threads), arena_(std::min(threads, tbb::info::default_concurrency())) {}

  [[nodiscard]] int concurrency() const override { return threads_; }

  void parallel_for(int count, Task task, void* context) override {
    arena_.execute([&] {
      // The static partitioner sends an index to the same thread each time.
      tbb::parallel_for(
          0, count, [&](int index) { task(context, index); }, tbb::static_partitioner());
    });
  }

 private:
  int threads_;
  tbb::task_arena arena_;
};

}  // namespace

std::shared_ptr<TaskSystem> make_thread_pool(int threads) {
  return std::make_shared<ThreadPool>(threads > 0 ? threads : tbb::info::default_concurrency());
}

}  // namespace billow::cpu
