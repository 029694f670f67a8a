#pragma once

#include <cstdint>

namespace billow::backend {

// Memory that has been reserved and may still be touched. The system counts it as free, and
// require_host_memory() does not.
class MemoryClaim {
 public:
  // Throws as require_host_memory() does.
  explicit MemoryClaim(std::uint64_t bytes);
  MemoryClaim(const MemoryClaim&) = delete;
  MemoryClaim& operator=(const MemoryClaim&) = delete;
  ~MemoryClaim() { reduce_to(0); }

  void reduce_to(std::uint64_t bytes) noexcept;

 private:
  std::uint64_t bytes_;
};

}  // namespace billow::backend
