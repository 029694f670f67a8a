#pragma once

#include "prepare/scalar.hpp"

namespace billow::prepare {

// An axis-aligned box, which starts empty.
struct Box {
  void add(Point p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }

  void include(const Box& other) {
    low = lowest(low, other.low);
    high = highest(high, other.high);
  }

  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] Point middle() const { return (low + high) * 0.5; }
  [[nodiscard]] double diagonal() const { return length(high - low); }
  // No point is farther from the origin.
  [[nodiscard]] double reach() const { return length(middle()) + diagonal() / 2; }
  // From 0 to 7.
  [[nodiscard]] Point corner(int i) const {
    return {(i & 1) != 0 ? high.x : low.x, (i & 2) != 0 ? high.y : low.y,
            (i & 4) != 0 ? high.z : low.z};
  }

  Point low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
  Point high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};
};

}  // namespace billow::prepare
