// A lattice frame is a chain of substeps * sweeps Jacobi sweeps. Both back ends cut the chain into
// passes of a few sweeps, and carry each node through a whole pass while it is in fast memory.
//
// Beside its position a node carries one more vector: its velocity between substeps, and its
// previous position inside one. A pass can therefore end anywhere in a substep.
#pragma once

#include <compare>
#include <cstdint>

namespace billow::backend {

// The rows or columns around a node that one sweep reads.
inline constexpr int sweep_reach = 2;

struct Pass {
  int sweeps = 0;
  bool opens = false;        // its first sweep begins a substep
  std::uint32_t closes = 0;  // bit k: sweep k ends a substep

  auto operator<=>(const Pass&) const = default;
};

class SweepPlan {
 public:
  // Passes hold at most `depth` sweeps, and their number is a multiple of `multiple`.
  SweepPlan(int substeps, int sweeps, int depth, int multiple = 1)
      : sweeps_(sweeps), total_(std::int64_t{substeps} * sweeps) {
    const std::int64_t group = std::int64_t{depth} * multiple;
    passes_ = (total_ + group - 1) / group * multiple;
  }

  [[nodiscard]] std::int64_t passes() const { return passes_; }

  [[nodiscard]] Pass pass(std::int64_t index) const {
    const std::int64_t first = index * total_ / passes_;
    const std::int64_t end = (index + 1) * total_ / passes_;
    Pass result{.sweeps = static_cast<int>(end - first),
                .opens = end > first && first % sweeps_ == 0};
    for (int k = 0; k < result.sweeps; ++k) {
      if ((first + k + 1) % sweeps_ == 0) result.closes |= 1U << k;
    }
    return result;
  }

 private:
  int sweeps_;
  std::int64_t total_;
  std::int64_t passes_;
};

}  // namespace billow::backend
