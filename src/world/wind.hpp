// The clock of the gusts that cloth and particles feel.
#pragma once

#include <cmath>

#include "physics/types.hpp"

namespace billow::world {

// Three phases in turns, at frequencies that never fall into step.
inline physics::Vec3<float> gust_turns_at(double seconds) {
  const auto turns = [&](double frequency) {
    return static_cast<float>(std::fmod(seconds * frequency, 1.0));
  };
  return {turns(0.37), turns(0.89), turns(1.31)};
}

}  // namespace billow::world
