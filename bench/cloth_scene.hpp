// The cloth scenes, and the one judge of "equal quality" that every engine faces.
#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <string>
#include <vector>

#include "support/sheets.hpp"

namespace billow::bench {

using test::Meshing;

enum class Motion : std::uint8_t { hang, drape, pile, walk };

struct Scene {
  Scene(Motion motion, Meshing meshing, int side);
  // A garment, and the character who walks in it.
  explicit Scene(std::vector<BodyDef> dressed);

  [[nodiscard]] const ClothDef& sheet() const { return std::get<ClothDef>(bodies[0]); }
  [[nodiscard]] const char* motion_name() const {
    return std::array{"hang", "drape", "pile", "walk"}[static_cast<int>(motion)];
  }
  // "hang 64, irregular"
  [[nodiscard]] std::string name() const;
  [[nodiscard]] int frames() const { return motion == Motion::hang ? 180 : 120; }

  Motion motion;
  Meshing meshing;
  int side;                     // vertices
  std::vector<BodyDef> bodies;  // the sheet, then what it meets
  test::StrainGauge empty_gauge;
};

struct Quality {
  double mean_strain = 0;
  double p99_strain = 0;
  double fall = 0;         // m, of the centroid by frame 15
  bool stays_on = true;    // the sphere
  int crossed_frames = 0;  // counted where the cloth collides with itself
  bool passes = false;
};

class Judge {
 public:
  Judge(const Scene& scene, const std::vector<float>& start);

  // Frames count from 1. Those that it does not want need not be shown.
  [[nodiscard]] bool wants(int frame) const;
  void see(int frame, const std::vector<float>& positions);
  // Whether the scene fails even if the frames to come are perfect.
  [[nodiscard]] bool has_failed() const;
  // Waits for the counts of crossings.
  [[nodiscard]] Quality quality();

 private:
  void collect_counts(std::size_t most_left);

  const Scene& scene_;
  test::StrainGauge gauge_;
  int unmeasured_frames_;  // at the start
  int frame_ = 0;
  double start_height_;  // m
  double fall_ = 0;      // m
  bool stays_on_ = true;
  std::deque<std::future<std::size_t>> counts_;  // of crossings, in the latest frames
  int crossed_frames_ = 0;
};

// "0.41%, 4.62%, falls 0.238 m", with "MISSED" when it does not pass.
std::string format_quality(const Scene& scene, const Quality& quality);
inline constexpr const char* quality_column = "Mean and 99th-percentile strain";

}  // namespace billow::bench
