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
  void show(Session& session, const Figures& figures, const OrbitCamera& camera, bool strain) const;
  // The scene's, those of its cloths, and those of contact.
  [[nodiscard]] std::span<const std::string> warnings() const { return warnings_; }

 private:
  void follow_cloths(Session& session);
  void follow_contacts(World& world);
  void count_the_living(World& world);

  std::uint64_t revision_ = 0;
  double next_count_ = 0;    // s on ImGui's clock
  std::uint64_t alive_ = 0;  // in all pools
  ContactReport contacts_;   // its warnings are the last of warnings_
  std::vector<std::pair<const char*, std::string>> cloth_lines_;
  std::vector<std::string> warnings_;
};

}  // namespace billow::app
