// What the window says about the running world.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "meter.hpp"
#include "session.hpp"

namespace billow::app {

class Readout {
 public:
  // Call it once a frame. It also prints the warnings that are new.
  void follow(Session& session);
  void show(Session& session, const Figures& figures, bool strain) const;
  // The scene's, and those of its cloths.
  [[nodiscard]] std::span<const std::string> warnings() const { return warnings_; }

 private:
  std::uint64_t revision_ = 0;
  std::vector<std::pair<const char*, std::string>> cloth_lines_;
  std::vector<std::string> warnings_;
};

}  // namespace billow::app
