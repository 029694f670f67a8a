#include "backend/memory.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <string>
#include <utility>

#include "billow/devices.hpp"
#include "billow/error.hpp"

#ifdef __linux__
#include <sys/resource.h>

#include <fstream>
#endif

namespace billow {
namespace {

std::atomic<std::uint64_t> claimed_bytes = 0;

std::uint64_t spare_bytes() {
  std::uint64_t spare = std::numeric_limits<std::size_t>::max() / 2;
#ifdef __linux__
  std::ifstream machine("/proc/meminfo");
  std::uint64_t amount = 0;
  for (std::string word; machine >> word;) {
    if (word == "MemAvailable:" && machine >> amount) spare = std::min(spare, amount * 1024);
  }
  // A container's limit. The file says "max" when there is none.
  if (std::ifstream("/sys/fs/cgroup/memory.max") >> amount) spare = std::min(spare, amount);
  // Batch systems set this one, as `ulimit -v` does.
  if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0)
    spare = std::min<std::uint64_t>(spare, cap.rlim_cur);
#endif
  return spare - std::min(spare, claimed_bytes.load());
}

std::string megabytes(std::uint64_t bytes) {
  return std::to_string(bytes / 1'000'000) + " MB";
}

}  // namespace

void require_host_memory(std::uint64_t bytes) {
  // Small bodies are made by the thousand, and reading /proc would dominate that.
  if (bytes < (std::uint64_t{32} << 20)) return;
  const std::uint64_t spare = spare_bytes();
  if (bytes > spare) {
    throw Error(ErrorKind::out_of_memory, "it needs " + megabytes(bytes) + " of memory, and " +
                                              megabytes(spare) + " are free");
  }
}

backend::MemoryClaim::MemoryClaim(std::uint64_t bytes) : bytes_(bytes) {
  require_host_memory(bytes);
  claimed_bytes += bytes;
}

void backend::MemoryClaim::reduce_to(std::uint64_t bytes) noexcept {
  if (bytes < bytes_) claimed_bytes -= std::exchange(bytes_, bytes) - bytes;
}

}  // namespace billow
