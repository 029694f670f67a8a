#include <png.h>

#include <format>
#include <string>
#include <utility>

#include "billow/io/atomic_file.hpp"
#include "render/filming_sink.hpp"

namespace billow::render {
namespace {

namespace fs = std::filesystem;

// A file's name, split where the frame's number goes.
struct Numbering {
  std::string before;
  std::string after;
  int digits = 0;
};

// Looks for "%d", or "%0Nd" with one digit N.
std::optional<Numbering> find_numbering(const std::string& name) {
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::string_view rest = std::string_view(name).substr(at + 1);
    if (rest.starts_with('d')) return Numbering{name.substr(0, at), name.substr(at + 2), 1};
    if (rest.size() > 2 && rest[0] == '0' && rest[1] > '0' && rest[1] <= '9' && rest[2] == 'd') {
      return Numbering{name.substr(0, at), name.substr(at + 4), rest[1] - '0'};
    }
  }
  return std::nullopt;
}

class PngSink final : public FilmingSink {
 public:
  PngSink(fs::path file, std::optional<Numbering> numbering, const io::Scene& scene,
          const PictureOptions& options)
      : FilmingSink(scene, numbering ? std::optional(options.every.value_or(1)) : std::nullopt,
                    options.size.value_or(Size{}), options.style),
        path_(std::move(file)),
        numbering_(std::move(numbering)),
        file_(std::make_unique<io::AtomicFile>(path_of(0))) {}

  void commit() override {
    if (!numbering_) file_->commit();
  }

 private:
  [[nodiscard]] fs::path path_of(int frame) const {
    if (!numbering_) return path_;
    return path_.parent_path() / std::format("{}{:0{}}{}", numbering_->before, frame,
                                             numbering_->digits, numbering_->after);
  }

  void keep(std::span<const std::uint8_t> rgba, int frame) override {
    if (numbering_ && frame > 0) file_ = std::make_unique<io::AtomicFile>(path_of(frame));
    rgb_.resize(rgba.size() / 4 * 3);
    for (std::size_t pixel = 0; pixel < rgba.size() / 4; ++pixel) {
      std::copy_n(&rgba[4 * pixel], 3, &rgb_[3 * pixel]);
    }
    png_image image{.version = PNG_IMAGE_VERSION,
                    .width = static_cast<png_uint_32>(size().width),
                    .height = static_cast<png_uint_32>(size().height),
                    .format = PNG_FORMAT_RGB,
                    // Several times as fast, for somewhat larger files.
                    .flags = numbering_ ? PNG_IMAGE_FLAG_FAST : 0U};
    png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
    encoded_.resize(bytes);
    if (png_image_write_to_memory(&image, encoded_.data(), &bytes, 0, rgb_.data(), 0, nullptr) ==
        0) {
      throw Error(ErrorKind::io, "cannot write " + path_of(frame).string() + ": " + image.message);
    }
    file_->write(std::span(encoded_).first(bytes));
    if (numbering_) file_->commit();
  }

  fs::path path_;
  std::optional<Numbering> numbering_;
  std::unique_ptr<io::AtomicFile> file_;
  std::vector<std::uint8_t> rgb_;
  std::vector<std::byte> encoded_;
};

}  // namespace

std::unique_ptr<io::Sink> open_png_sink(const fs::path& file, const io::Scene& scene,
                                        const PictureOptions& options) {
  std::optional<Numbering> numbering = find_numbering(file.filename().string());
  if (!numbering && options.every) {
    // Of one length, so that the names sort.
    const auto digits = static_cast<int>(std::to_string(scene.frames).size());
    numbering = {file.stem().string() + '-', file.extension().string(), std::max(digits, 4)};
  }
  return std::make_unique<PngSink>(file, std::move(numbering), scene, options);
}

}  // namespace billow::render
