// billow view
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "../billow/commands.hpp"
#include "overlay.hpp"
#include "panel.hpp"
#include "pointer.hpp"

namespace billow::app {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr render::Size usual_size{1280, 800};
constexpr Seconds between_checks{0.25};    // of the scene's files and the monitor
constexpr double longest_step = 1.0 / 30;  // s
constexpr double hidden_wait = 0.05;       // s

// A window across several monitors can outgrow a picture, which is then stretched over it.
render::Size picture_size(render::Size window) {
  const int shrink = 1 + (std::max(window.width, window.height) - 1) / render::max_side;
  return {std::max(window.width / shrink, 1), std::max(window.height / shrink, 1)};
}

class Viewer {
 public:
  Viewer(const Display& display, const ViewArguments& arguments, io::Scene scene)
      : device_(dynamic_cast<gpu::NativeDevice&>(*arguments.scene.world.device)),
        window_(display, device_, arguments.picture.size.value_or(usual_size)),
        overlay_(device_, window_),
        renderer_(arguments.scene.world.device, {1, 1}),
        meter_(device_),
        session_(arguments.scene, std::move(scene), canvas()),
        controls_{.style = arguments.picture.style},
        viewpoint_(arguments.picture.viewpoint) {
    viewpoint_.turn(view_.camera);
  }

  void run() {
    Clock::time_point last = Clock::now();
    while (glfwWindowShouldClose(window_.handle()) == 0 && !controls_.quit) {
      // Some displays do not make a frame wait for their refresh.
      std::this_thread::sleep_until(last + Seconds(0.97 / rate_));
      glfwPollEvents();
      WGPUTextureView frame = window_.acquire();
      if (frame == nullptr) {
        glfwWaitEventsTimeout(hidden_wait);
        last = Clock::now();
        continue;
      }
      const Clock::time_point now = Clock::now();
      show_frame(frame, Seconds(now - std::exchange(last, now)).count());
      window_.present();
      if (std::exchange(controls_.toggle_full_screen, false)) window_.toggle_full_screen();
    }
  }

 private:
  // The window's size on a monitor with no scaling, so that particles move alike on any.
  [[nodiscard]] Float2 canvas() const {
    render::Size size;
    Float2 scale{1, 1};
    glfwGetFramebufferSize(window_.handle(), &size.width, &size.height);
    glfwGetWindowContentScale(window_.handle(), scale.data(), &scale[1]);
    return {std::max(size.floats()[0] / scale[0], 1.0F),
            std::max(size.floats()[1] / scale[1], 1.0F)};
  }

  void show_frame(WGPUTextureView frame, double frame_time) {
    overlay_.begin();
    if (Clock::now() - checked_ > between_checks) {
      checked_ = Clock::now();
      rate_ = window_.refresh_rate();
      panel_.watch_files(session_);
      glfwSetWindowTitle(window_.handle(), (session_.name() + " - Billow").c_str());
    }
    panel_.show(session_, controls_, meter_.figures(), view_.camera);
    obey();
    follow_pointer();
    if (!controls_.paused) session_.steer_count(frame_time, meter_.work_time(), rate_);

    World& world = session_.world();
    meter_.begin(frame_time);
    const int steps = advance(frame_time);
    world.step(clock_.step(), steps);
    meter_.stepped(steps, world.backend());
    travel(tracker_.advance(world, steps * clock_.step()));
    renderer_.resize(picture_size(window_.size()));
    renderer_.draw(world, view_);
    overlay_.end(renderer_.picture(), frame);
    meter_.drawn();
  }

  void obey() {
    World& world = session_.world();
    if (std::exchange(controls_.escape, false) && window_.full_screen()) {
      controls_.toggle_full_screen = true;
    }
    if (std::exchange(controls_.reset, false)) {
      session_.reset();
      renderer_.clear_trails();
      view_.stage = moved(start_, travelled_);
    }
    if (std::exchange(controls_.new_scene, false)) {
      renderer_.clear_trails();
      view_.stage = start_ = starting_bounds(world);
      travelled_ = {};
      framed_span_ = 0;
      viewpoint_ = {};
    }
    if (std::exchange(starts_, session_.starts()) != session_.starts()) {
      travel({-travelled_[0], 0, -travelled_[2]});
      tracker_ = {};
      characters_placed_ = false;
      bounded_ = 0;
    }
    if (clock_.step() != 1 / session_.scene().fps) clock_ = FrameClock(session_.scene().fps);
    view_.style = controls_.style;
    view_.camera.shift = -std::min(panel_.width() / 2 / ImGui::GetIO().DisplaySize.x, 0.25F);

    // This visits every vertex, so it waits until a slider is let go.
    if (bounded_ != session_.revision() && !(ImGui::IsAnyItemActive() && ImGui::IsAnyMouseDown())) {
      bounded_ = session_.revision();
      // A character's bounds change as it moves, so they are taken only at its start.
      const Bounds start = characters_placed_ ? start_ : starting_bounds(world);
      if (start.low != start_.low || start.high != start_.high) view_.stage = start_ = start;
      characters_placed_ = character_bounds(world).has_value();
    }
    // The camera is the user's, until the bodies change size so much that it would lose them.
    const float span = std::max(start_.high[0] - start_.low[0], start_.high[1] - start_.low[1]);
    const bool lost = span > 1.4F * framed_span_ || span < framed_span_ / 1.6F;
    if (std::exchange(controls_.frame, false)) {
      view_.stage = render::current_bounds(world);
      viewpoint_ = {};
    } else if (!lost) {
      return;
    }
    viewpoint_.frame(view_.camera, view_.stage, window_.size());
    framed_span_ = span;
  }

  void travel(Float3 by) {
    view_.stage = moved(view_.stage, by);
    for (int axis = 0; axis < 3; ++axis) {
      if (!viewpoint_.bounds) view_.camera.target[axis] += by[axis];
      travelled_[axis] += by[axis];
    }
  }

  void follow_pointer() {
    const ImGuiIO& io = ImGui::GetIO();
    const Float2 box = canvas();
    std::optional<Float2> place;
    if (ImGui::IsMousePosValid() && !io.WantCaptureMouse &&
        glfwGetWindowAttrib(window_.handle(), GLFW_HOVERED) != 0) {
      place = {io.MousePos.x / io.DisplaySize.x * box[0],
               io.MousePos.y / io.DisplaySize.y * box[1]};
    }
    session_.follow(box, place);
    pointer_.update(session_.world(), view_.camera, overlay_.scale());
  }

  // Gives the steps to take, and sets the view's times.
  int advance(double frame_time) {
    const bool single = std::exchange(controls_.step, false);
    controls_.paused |= single;
    const double lead = clock_.lead();
    const int steps =
        controls_.paused ? int{single} : clock_.advance(frame_time, meter_.step_cost());
    view_.elapsed = steps * clock_.step() + (lead - clock_.lead());
    // Bodies move no further in a longer step than this, so they have no further to be drawn back.
    view_.lead = clock_.lead() * std::min(longest_step / clock_.step(), 1.0);
    return steps;
  }

  gpu::NativeDevice& device_;
  Window window_;
  Overlay overlay_;
  render::Renderer renderer_;
  Meter meter_;
  Session session_;
  Controls controls_;
  render::Viewpoint viewpoint_;
  Panel panel_;
  Pointer pointer_;
  FrameClock clock_;
  render::View view_;
  Bounds start_;
  std::uint64_t bounded_ = 0;  // the session's revision behind start_
  float framed_span_ = 0;
  Tracker tracker_;
  Float3 travelled_{};  // by the camera, with the characters
  std::uint64_t starts_ = 0;
  bool characters_placed_ = false;
  double rate_ = 60;  // Hz
  Clock::time_point checked_;
};

}  // namespace

void view(const ViewArguments& arguments) {
  // First, so that a mistake in them is reported the same with or without a display.
  arguments.picture.viewpoint.validate();
  io::Scene scene = load_scene(arguments.scene);
  save_scene(scene, arguments.scene);
  const Display display;
  ViewArguments opened = arguments;
  opened.scene.world = render::for_drawing(arguments.scene.world);
  Viewer(display, opened, std::move(scene)).run();
}

}  // namespace billow::app
