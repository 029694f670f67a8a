#pragma once

namespace billow {

// The threads that the CPU back end runs on. Implement it to use a host's own job system.
class TaskSystem {
 public:
  using Task = void (*)(void* context, int index);

  virtual ~TaskSystem() = default;

  // How many tasks can run at once. It must not change while a world uses this object.
  [[nodiscard]] virtual int concurrency() const = 0;

  // Calls `task(context, i)` for each i in [0, count), in any order and on any threads, and returns
  // when all have. Tasks never throw or wait for each other. Giving an index to the same thread on
  // each call keeps its data in that core's cache.
  virtual void parallel_for(int count, Task task, void* context) = 0;
};

// Calls `work(i)` for each i in [0, count).
template <class Work>
void run_tasks(TaskSystem& tasks, int count, Work work) {
  if (count == 1) {
    work(0);
    return;
  }
  tasks.parallel_for(
      count, [](void* context, int index) { (*static_cast<Work*>(context))(index); }, &work);
}

}  // namespace billow
