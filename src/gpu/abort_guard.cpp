#include "gpu/abort_guard.hpp"

#include <csetjmp>
#include <csignal>
#include <mutex>

namespace billow::gpu {
namespace {

thread_local sigjmp_buf* landing = nullptr;
struct sigaction host_action;

void on_abort(int signal) {
  if (landing != nullptr) siglongjmp(*landing, 1);
  sigaction(signal, &host_action, nullptr);
  static_cast<void>(raise(signal));
}

// Done before each call, because the host may have installed its own handler since the last.
void install_handler() {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  struct sigaction ours{};
  struct sigaction before{};
  ours.sa_handler = on_abort;
  // The signal stays unblocked, so the jump need not restore the signal mask.
  ours.sa_flags = SA_NODEFER;
  sigaction(SIGABRT, &ours, &before);
  if (before.sa_handler != on_abort) host_action = before;
}

}  // namespace

bool survives(void (*call)(void*), void* context) {
  install_handler();
  sigjmp_buf here;
  if (sigsetjmp(here, 0) != 0) {
    landing = nullptr;
    return false;
  }
  landing = &here;
  call(context);
  landing = nullptr;
  return true;
}

}  // namespace billow::gpu
