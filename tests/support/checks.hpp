// Seeded inputs and comparisons for the tests.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "billow/billow.hpp"

namespace billow::test {

inline constexpr double frame_time = 1.0 / 60;  // s

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  float between(double low, double high) {
    return static_cast<float>(low + (high - low) * static_cast<double>(engine_()) * 0x1p-32);
  }
  int whole(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  bool flip() { return whole(0, 1) == 1; }

  // A value from the parameter's slider: one of its ends half of the time.
  float on_panel(const BodyDef& def, std::string_view name) {
    const auto [low, high] = find_parameter(def, name).panel;
    if (flip()) return static_cast<float>(flip() ? low : high);
    return between(low, high);
  }

 private:
  std::mt19937 engine_;
};

// The body's whole state table.
inline std::vector<float> state_of(World& world, Body body) {
  const std::size_t count = element_count(world.definition(body));
  const int columns = 2 * dimensions(world.definition(body));
  std::vector<float> state(count * columns);
  world.read(body, {0, count, 0, columns}, state);
  return state;
}

// Infinite if the sizes differ or anything is NaN.
template <class A, class B>
double largest_difference(const std::vector<A>& a, const std::vector<B>& b) {
  constexpr double infinite = std::numeric_limits<double>::infinity();
  double largest = a.size() == b.size() ? 0 : infinite;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    const double difference = std::abs(static_cast<double>(a[i]) - static_cast<double>(b[i]));
    largest = std::isnan(difference) ? infinite : std::max(largest, difference);
  }
  return largest;
}

inline bool all_finite(std::span<const float> numbers) {
  return std::ranges::all_of(numbers, [](float number) { return std::isfinite(number); });
}

// The Error that `action` throws, if any.
template <class Action>
std::optional<Error> error_of(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  return std::nullopt;
}

// The key of the bad_input that `action` throws.
template <class Action>
std::string rejected_key(Action action) {
  const std::optional<Error> error = error_of(action);
  return error && error->kind() == ErrorKind::bad_input ? error->key() : "(not rejected)";
}

template <class Action>
bool fails_with(ErrorKind kind, Action action) {
  const std::optional<Error> error = error_of(action);
  return error && error->kind() == kind;
}

}  // namespace billow::test
