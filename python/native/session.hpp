// A world as Python uses it: from any thread, with long calls that can be interrupted, and with
// arrays that follow its state.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <thread>
#include <vector>

#include "billow/billow.hpp"
#include "billow/render/renderer.hpp"
#include "interpreter.hpp"

namespace billow::python {

// Columns of the state table, for all elements of one body or of several alike.
struct Selection {
  std::vector<Body> bodies;
  std::size_t elements = 0;
  int first_column = 0;
  int columns = 0;

  [[nodiscard]] std::size_t size() const { return bodies.size() * elements * columns; }
  bool operator==(const Selection&) const = default;
};

// `field` is such as "positions". There must be a body.
Selection select(const World& world, std::vector<Body> bodies, std::string_view field);

using Buffer = std::shared_ptr<float[]>;
Buffer make_buffer(std::size_t size);

class Session {
 public:
  explicit Session(World world) : world_(std::move(world)) {}

  // Gives `work(world)`, which runs alone on this world and must touch no Python object.
  template <class Work>
  auto use(Work work) {
    Unlocked python;
    const Turn turn(*this, python);
    return work(world_);
  }

  // The same for work that may move or replace bodies.
  template <class Work>
  void change(Work work) {
    use([&](World& world) {
      stride_ = 1;
      work(world);
      refresh_views();
    });
  }

  // The same for work on one body, which `work` may set. Only its views and those of what it wears
  // are filled again, or a call for each of many bodies would fill all views each time.
  template <class Work>
  void change(const Body& body, Work work) {
    use([&](World& world) {
      stride_ = 1;
      work(world);
      refresh_views_of(body);
    });
  }

  void step(double frame_time, int frames);
  void settle(double seconds, double frame_time);

  // These are for within use().

  // Numbers that follow the state for as long as somebody holds them. They belong to no solver, so
  // they outlive their bodies and the world, and then keep their last values.
  Buffer view(const Selection& selection);
  void fill(const Selection& selection, float* out);
  void step(Unlocked& python, double frame_time, int frames);
  void settle(Unlocked& python, double seconds, double frame_time);
  render::Renderer& renderer(render::Size size);
  World& world() { return world_; }

 private:
  // Holds the world for one call.
  class Turn {
   public:
    Turn(Session& session, Unlocked& python);
    ~Turn();
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

   private:
    Session& session_;
  };

  struct View {
    Selection selection;
    std::size_t kind;  // of the bodies, with the next
    int table_columns;
    std::weak_ptr<float[]> numbers;
    std::string worn_by{};  // of the first body
  };

  [[nodiscard]] bool still_fits(const View& view) const;
  void refresh(View& view);
  void refresh_views();
  void refresh_views_of(Body body);

  World world_;
  std::unique_ptr<render::Renderer> renderer_;
  std::vector<View> views_;
  int stride_ = 1;  // frames that take about as long as `patience`
  std::timed_mutex mutex_;
  std::atomic<std::thread::id> user_;
};

}  // namespace billow::python
