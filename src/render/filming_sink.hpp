// The part of a sink that draws.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "billow/render/sinks.hpp"

namespace billow::render {

class FilmingSink : public io::Sink {
 public:
  // Without the options' `every`, only the last frame is kept.
  FilmingSink(const io::Scene& scene, const PictureOptions& options);

  WorldOptions prepare(WorldOptions options) final;
  [[nodiscard]] int samples() const final;
  [[nodiscard]] int after(int frame) const final;
  void add(World& world, int frame) final;
  void keep(io::Bookmark& bookmark) override;

 protected:
  [[nodiscard]] Size size() const { return size_; }
  virtual void record(std::span<const std::uint8_t> rgba, int frame) = 0;

 private:
  [[nodiscard]] int kept_from(int frame) const;
  void aim(World& world, int frame);

  int frames_;
  double fps_;
  std::optional<int> every_;
  Size size_;
  Viewpoint viewpoint_;
  int trail_frames_ = 0;  // before a picture, that leave a mark on it
  std::optional<Renderer> renderer_;
  View view_;
  Bounds visited_;
  Tracker tracker_;
  int aimed_at_ = 0;  // frame
  std::vector<std::uint8_t> rgba_;
};

}  // namespace billow::render
