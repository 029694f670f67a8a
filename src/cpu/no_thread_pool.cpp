// Builds without oneTBB run on the calling thread, unless the host supplies a task system.
#include "cpu/engine.hpp"

namespace billow::cpu {
namespace {

class CallingThread final : public TaskSystem {
 public:
  [[nodiscard]] int concurrency() const override { return 1; }

  void parallel_for(int count, Task task, void* context) override {
    for (int index = 0; index < count; ++index) task(context, index);
  }
};

}  // namespace

std::shared_ptr<TaskSystem> make_thread_pool(int /*threads*/) {
  return std::make_shared<CallingThread>();
}

}  // namespace billow::cpu
