// The live particles as a binary point cloud: one file, or one for each sample.
#include <algorithm>
#include <bit>
#include <cmath>
#include <format>

#include "billow/io/numbering.hpp"
#include "billow/io/sink.hpp"
#include "billow/sprites.hpp"
#include "draft.hpp"
#include "file_set.hpp"

namespace billow::io {
namespace {

namespace fs = std::filesystem;

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view first_words =
    "ply\nformat binary_little_endian 1.0\ncomment Made by Billow";
constexpr std::size_t points_at_once = std::size_t{1} << 16;  // rows read at a time

struct Point {
  Float3 position;
  Float3 velocity;
  std::array<std::uint8_t, 4> colour;
  float size;
  std::uint32_t id;
};

// Its length does not depend on `points`, so it can be written again once they are counted.
std::string header(int frame, std::size_t points) {
  const std::string count = std::to_string(points);
  std::string text = std::format("{}, frame {}{}\nelement vertex {}\n", first_words, frame,
                                 std::string(20 - count.size(), ' '), count);
  for (const std::string_view property :
       {"float x", "float y", "float z", "float vx", "float vy", "float vz", "uchar red",
        "uchar green", "uchar blue", "uchar alpha", "float size", "uint id"}) {
    text += std::format("property {}\n", property);
  }
  return text + "end_header\n";
}

std::uint8_t to_byte(float share) {
  return static_cast<std::uint8_t>(std::lround(255 * share));
}

class PlySink final : public Sink {
 public:
  PlySink(const fs::path& file, const Scene& scene, std::optional<Numbering> numbering, int every)
      : plan_{scene.frames, numbering ? every : std::max(scene.frames, 1)},
        numbering_(std::move(numbering)),
        file_(numbering_ ? file.parent_path() / numbering_->name(0) : file) {
    if (!numbering_) return;
    if (plan_.count() > max_sequence_files) {
      reject("every", std::format("a PLY sequence may have at most {} files; record fewer frames",
                                  max_sequence_files));
    }
    files_.emplace(file.parent_path(), input_files(scene));
    for (int frame = 0; frame < plan_.frames; frame = plan_.after(frame))
      files_->check(numbering_->name(frame));
    files_->check(numbering_->name(plan_.frames));
  }

  [[nodiscard]] int samples() const override { return numbering_ ? plan_.count() : 1; }
  [[nodiscard]] int after(int frame) const override { return plan_.after(frame); }

  void add(World& world, int frame) override {
    if (files_ && numbering_) {
      std::string bytes = header(frame, 0);
      const std::size_t count = read_points(world, [&](std::span<const Point> points) {
        bytes.append(reinterpret_cast<const char*>(points.data()), points.size_bytes());
      });
      std::ranges::copy(header(frame, count), bytes.begin());
      files_->add(numbering_->name(frame), bytes);
    } else if (frame == plan_.frames) {
      const std::string blank = header(frame, 0);
      file_.write(std::as_bytes(std::span(blank)));
      const std::size_t count = read_points(
          world, [&](std::span<const Point> points) { file_.write(std::as_bytes(points)); });
      const std::string counted = header(frame, count);
      file_.write_at(0, std::as_bytes(std::span(counted)));
    }
    complete_ = frame == plan_.frames;
  }

  void commit() override {
    if (!complete_) throw Error(ErrorKind::io, "the point cloud lacks the last frame");
    if (files_ && numbering_) {
      files_->retire_sequence(*numbering_, first_words);
      files_->commit();
    } else {
      file_.commit();
    }
  }

  void keep(Bookmark& bookmark) override {
    file_.keep(bookmark);
    if (files_) files_->keep(bookmark);
  }

 private:
  // Hands the live particles to `take`, a piece at a time, and counts them.
  template <class Take>
  std::size_t read_points(World& world, Take take) {
    std::size_t live = 0;
    std::size_t before = 0;  // elements of earlier bodies
    for (const Body body : world.bodies()) {
      const BodyDef& def = world.definition(body);
      const std::size_t elements = billow::element_count(def);
      const auto* particles = std::get_if<ParticlesDef>(&def);
      const int columns = column_count(def);
      for (std::size_t first = 0; particles != nullptr && first < elements;
           first += points_at_once) {
        sprites_.resize(std::min(points_at_once, elements - first));
        rows_.resize(sprites_.size() * columns);
        world.read(body, {first, sprites_.size(), 0, columns}, rows_);
        make_points(*particles, columns, before + first);
        take(points_);
        live += points_.size();
      }
      before += elements;
    }
    return live;
  }

  void make_points(const ParticlesDef& def, std::size_t columns, std::size_t first_id) {
    make_sprites(def, rows_, sprites_);
    const bool mortal = is_pool(def);
    points_.clear();
    for (std::size_t i = 0; i < sprites_.size(); ++i) {
      const float* row = &rows_[i * columns];
      if (mortal && row[columns - 2] >= row[columns - 1]) continue;
      const Sprite& sprite = sprites_[i];
      const auto [red, green, blue] = sprite.colour;
      Point point{.position = sprite.position,
                  .velocity = {},
                  .colour = {to_byte(red), to_byte(green), to_byte(blue), to_byte(sprite.opacity)},
                  .size = sprite.size,
                  .id = static_cast<std::uint32_t>(first_id + i)};
      std::copy_n(row + def.dimensions, def.dimensions, point.velocity.begin());
      points_.push_back(point);
    }
  }

  Samples plan_;
  std::optional<Numbering> numbering_;
  AtomicFile file_;  // for a sequence it only checks the path
  std::optional<FileSet> files_;
  bool complete_ = false;
  std::vector<float> rows_;
  std::vector<Sprite> sprites_;
  std::vector<Point> points_;
};

}  // namespace

std::unique_ptr<Sink> open_ply_sink(const fs::path& file, const Scene& scene,
                                    std::optional<int> every) {
  if (every && *every < 1) reject("every", "every must be at least 1");
  if (std::ranges::none_of(scene.bodies, [](const SceneBody& body) {
        return std::holds_alternative<ParticlesDef>(body.def);
      })) {
    reject("", "the scene has no [[particles]] for a .ply file; bake cloth as .obj, .glb or .usda");
  }
  return std::make_unique<PlySink>(file, scene,
                                   every ? numbering_of(file, scene.frames) : find_numbering(file),
                                   every.value_or(1));
}

}  // namespace billow::io
