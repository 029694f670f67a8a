// The panel, the keys and the notice.
#pragma once

#include <optional>
#include <string>

#include "billow/render/renderer.hpp"
#include "meter.hpp"
#include "readout.hpp"
#include "session.hpp"

namespace billow::app {

// What the user has asked of the window itself.
struct Controls {
  render::Style style{};
  bool paused = false;
  // Each of these is done once, and cleared.
  bool step = false;
  bool reset = false;
  bool frame = false;
  bool new_scene = false;
  bool toggle_full_screen = false;
  bool escape = false;
  bool quit = false;
};

class Panel {
 public:
  void show(Session& session, Controls& controls, const Figures& figures,
            const OrbitCamera& camera);
  // How much of the window's right side it covers.
  [[nodiscard]] float width() const;
  // Reloads the scene if its files have changed.
  void watch_files(Session& session);

 private:
  struct Draft {
    std::size_t body;
    BodyDef def;
  };

  // Runs `action`, and shows why if it is refused.
  template <class Action>
  bool attempt(Action action);
  void read_keys(const io::Scene& scene, Controls& controls);
  void show_switches(Session& session, Controls& controls);
  // `number` counts the bodies of its kind.
  void show_body(Session& session, std::size_t index, int number);
  void show_saving(const Session& session);
  void show_notice();

  Readout readout_;
  bool visible_ = true;
  std::optional<Draft> draft_;  // an edit that is costly, and so waits for its slider's release
  std::string file_ = "scene.toml";
  bool may_replace_ = false;
  std::string error_;  // stays until something succeeds
  std::string news_;
  double news_until_ = 0;  // s on ImGui's clock
};

}  // namespace billow::app
