// Cloth through the real program.
#pragma once

#include <nlohmann/json.hpp>

#include "cli/program.hpp"
#include "io/meshes.hpp"

namespace billow::test {

struct Recording {
  nlohmann::json figures;
  Names warnings;
  Floats first;  // x, y, z of each vertex
  Floats last;
};

// Runs the command, which must succeed and stay finite, and keeps its first and last frames.
inline Recording record_command(Names arguments, const std::string& backend = "cpu") {
  arguments.insert(arguments.begin() + 1,
                   {"--backend", backend, "--json", "--every", "100000", "--out", "out.npy"});
  const Outcome outcome = run_billow(arguments);
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  const nlohmann::json figures = nlohmann::json::parse(outcome.out);
  const Floats values = io::read_npy("out.npy").values;
  const auto frame = 3 * figures.at("elements").get<std::ptrdiff_t>();
  CHECK(std::ranges::all_of(values, [](float x) { return std::isfinite(x); }));
  return {figures,
          figures.at("warnings"),
          {values.begin(), values.begin() + frame},
          {values.end() - frame, values.end()}};
}

inline Recording record(const std::string& scene, const std::string& backend,
                        Names arguments = {}) {
  arguments.insert(arguments.begin(), {"run", scene});
  return record_command(arguments, backend);
}

// The largest y.
inline double top_of(const Floats& positions) {
  float most = -HUGE_VALF;
  for (std::size_t i = 1; i < positions.size(); i += 3) most = std::max(most, positions[i]);
  return most;
}

inline double distance(const Floats& a, std::size_t i, const Floats& b, std::size_t j) {
  return std::hypot(a[3 * i] - b[3 * j], a[3 * i + 1] - b[3 * j + 1], a[3 * i + 2] - b[3 * j + 2]);
}

// The farthest that a vertex is from its place in `b`.
inline double farthest(const Floats& a, const Floats& b) {
  REQUIRE(a.size() == b.size());
  double most = 0;
  for (std::size_t i = 0; i < a.size() / 3; ++i) most = std::max(most, distance(a, i, b, i));
  return most;
}

}  // namespace billow::test
