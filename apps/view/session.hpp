// The scene that a window shows, and the world that runs it. A change that fails throws, and leaves
// both as they were.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../billow/commands.hpp"
#include "billow/io/scene.hpp"
#include "billow/quality.hpp"

namespace billow::app {

class Session {
 public:
  // `arguments.world` comes from for_drawing(). `canvas` becomes the box of all 2D particles.
  Session(SceneArguments arguments, io::Scene scene, Float2 canvas);

  // As the user set it. The world's definitions also follow the canvas, pointer and frame time.
  [[nodiscard]] const io::Scene& scene() const { return scene_; }
  [[nodiscard]] World& world() { return world_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  // The scene that the command line named.
  [[nodiscard]] const std::string& first_name() const { return arguments_.name; }
  // None unless a count is "auto".
  [[nodiscard]] std::optional<QualityTier> tier() const;
  // Changes whenever the scene or the world is changed or replaced. It is never zero.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  // The same, but only when all bodies have returned to their start.
  [[nodiscard]] std::uint64_t starts() const { return starts_; }
  // The world's definition of a body, with the numbers in use where a cloth leaves them open.
  [[nodiscard]] BodyDef in_effect(std::size_t body) const;

  void open(const std::string& name);
  // Returns every body to its start, and lets cloth settle.
  void reset();
  void change(std::size_t body, BodyDef def);
  // The motion goes on from where it was, unless colliders or pins travel or there is a pool.
  void use_backend(Backend backend);
  // True if one of the scene's files has changed since the last call.
  bool files_changed();
  // Bodies go on moving unless their kinds change, or a key that restarts them. A scene that
  // settles then starts again as a whole.
  void reload();

  // Call these once a frame.
  void follow(Float2 canvas, std::optional<Float2> pointer);
  void steer_count(double frame_time, double work_time, double display_rate);

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

  [[nodiscard]] io::Scene load(const std::string& name) const;
  [[nodiscard]] BodyDef as_shown(BodyDef def) const;
  [[nodiscard]] World make_world(io::Scene scene, const WorldOptions& options) const;
  [[nodiscard]] std::vector<Stamp> stamps() const;
  void start(io::Scene scene);
  void adjust(io::Scene scene);
  void fit_pools();
  void update_body(std::size_t body);
  void update_world();

  SceneArguments arguments_;
  std::string name_;
  io::Scene scene_;
  Float2 canvas_;
  std::optional<Float2> pointer_;
  QualityController quality_;
  int most_that_fit_ = max_elements;
  World world_;
  std::vector<std::optional<int>> capacities_;  // in the world, by body
  std::uint64_t revision_ = 0;
  std::uint64_t starts_ = 0;
  std::vector<Stamp> stamps_;
};

}  // namespace billow::app
