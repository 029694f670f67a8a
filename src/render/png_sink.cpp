#include <png.h>

#include <string>
#include <utility>

#include "billow/io/atomic_file.hpp"
#include "billow/io/numbering.hpp"
#include "render/filming_sink.hpp"

namespace billow::render {
namespace {

namespace fs = std::filesystem;

using io::Numbering;

class PngSink final : public FilmingSink {
 public:
  PngSink(fs::path file, std::optional<Numbering> numbering, const io::Scene& scene,
          const PictureOptions& options)
      : FilmingSink(scene, options),
        path_(std::move(file)),
        numbering_(std::move(numbering)),
        file_(std::make_unique<io::AtomicFile>(path_of(0))) {}

  void commit() override {
    if (!numbering_) file_->commit();
  }

  void keep(io::Bookmark& bookmark) override {
    FilmingSink::keep(bookmark);
    if (!numbering_) file_->keep(bookmark);
  }

 private:
  [[nodiscard]] fs::path path_of(int frame) const {
    if (!numbering_) return path_;
    return path_.parent_path() / numbering_->name(frame);
  }

  void record(std::span<const std::uint8_t> rgba, int frame) override {
    if (numbering_ && frame > 0) file_ = std::make_unique<io::AtomicFile>(path_of(frame));
    file_->write(encode_png(rgba, size(), numbering_.has_value()));
    if (numbering_) file_->commit();
  }

  fs::path path_;
  std::optional<Numbering> numbering_;
  std::unique_ptr<io::AtomicFile> file_;
};

}  // namespace

std::vector<std::byte> encode_png(std::span<const std::uint8_t> rgba, Size size, bool quickly) {
  if (std::min(size.width, size.height) < 1 ||
      rgba.size() != std::size_t{4} * size.width * size.height)
    throw Error(ErrorKind::bad_input, "rgba must hold four bytes for each pixel", "rgba");
  std::vector<std::uint8_t> rgb(rgba.size() / 4 * 3);
  for (std::size_t pixel = 0; pixel < rgba.size() / 4; ++pixel)
    std::copy_n(&rgba[4 * pixel], 3, &rgb[3 * pixel]);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(size.width),
                  .height = static_cast<png_uint_32>(size.height),
                  .format = PNG_FORMAT_RGB,
                  .flags = quickly ? PNG_IMAGE_FLAG_FAST : 0U};
  png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<std::byte> encoded(bytes);
  if (png_image_write_to_memory(&image, encoded.data(), &bytes, 0, rgb.data(), 0, nullptr) == 0)
    throw Error(ErrorKind::io, std::string("cannot encode a PNG: ") + image.message);
  encoded.resize(bytes);
  return encoded;
}

std::unique_ptr<io::Sink> open_png_sink(const fs::path& file, const io::Scene& scene,
                                        const PictureOptions& options) {
  std::optional<Numbering> numbering =
      options.every ? io::numbering_of(file, scene.frames) : io::find_numbering(file);
  PictureOptions chosen = options;
  if (numbering) chosen.every = options.every.value_or(1);
  return std::make_unique<PngSink>(file, std::move(numbering), scene, chosen);
}

}  // namespace billow::render
