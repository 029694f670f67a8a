// Raw frames, piped to ffmpeg.
#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <format>
#include <reproc++/reproc.hpp>
#include <string>

#include "billow/io/atomic_file.hpp"
#include "render/filming_sink.hpp"

namespace billow::render {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr double usual_gif_rate = 30;  // frames a second
// A GIF counts time in hundredths of a second, and browsers slow a delay of one down to ten.
constexpr double fastest_gif_rate = 50;

// Makes a write to a dead process fail, instead of ending this one.
class NoPipeSignal {
 public:
  NoPipeSignal() {
    sigemptyset(&pipe_);
    sigaddset(&pipe_, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &pipe_, &before_);
  }
  ~NoPipeSignal() {
    sigset_t pending;
    sigpending(&pending);
    int taken = 0;
    if (sigismember(&pending, SIGPIPE) == 1) sigwait(&pipe_, &taken);
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }
  NoPipeSignal(const NoPipeSignal&) = delete;
  NoPipeSignal& operator=(const NoPipeSignal&) = delete;

 private:
  sigset_t pipe_{};
  sigset_t before_{};
};

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

class VideoSink final : public FilmingSink {
 public:
  VideoSink(const fs::path& file, const io::Scene& scene, const PictureOptions& picture,
            const Arguments& encoding)
      : FilmingSink(scene, picture), name_(file.string()), file_(file) {
    if (!log_) fail("there is no room for a temporary file");
    // clang-format off
    Arguments command{"ffmpeg", "-v", "error", "-xerror", "-y",
                      "-f", "rawvideo", "-pixel_format", "rgb0",
                      "-video_size", std::format("{}x{}", size().width, size().height),
                      "-framerate", std::format("{}", scene.fps / picture.every.value_or(1)),
                      "-i", "pipe:0"};
    // clang-format on
    command.insert(command.end(), encoding.begin(), encoding.end());
    // Given no name, ffmpeg can neither misread one nor bring back a file that was discarded.
    command.emplace_back("/dev/stdout");

    reproc::options options;
    options.redirect.out.path = file_.temporary_path().c_str();
    options.redirect.err.file = log_.get();
    options.stop.first = {reproc::stop::kill, reproc::infinite};
    if (const std::error_code error = ffmpeg_.start(command, options)) {
      fail("video needs ffmpeg on PATH (" + error.message() + "); install it, or write .png");
    }
  }

  void commit() override {
    if (ffmpeg_.close(reproc::stream::in) || ffmpeg_.wait(reproc::infinite).first != 0) {
      explain_failure();
    }
    file_.commit();
  }

  // The encoder's state lives and dies with ffmpeg.
  [[nodiscard]] bool resumable() const override { return false; }

 private:
  void record(std::span<const std::uint8_t> rgba, int /*frame*/) override {
    const NoPipeSignal guard;
    while (!rgba.empty()) {
      const auto [written, error] = ffmpeg_.write(rgba.data(), rgba.size());
      if (error == std::errc::interrupted) continue;
      if (error) explain_failure();
      rgba = rgba.subspan(written);
    }
  }

  [[noreturn]] void explain_failure() {
    const int status = ffmpeg_.wait(reproc::milliseconds(5'000)).first;
    std::array<char, 300> line{};
    if (std::fseek(log_.get(), 0, SEEK_SET) != 0 ||
        std::fgets(line.data(), line.size(), log_.get()) == nullptr) {
      fail(std::format("ffmpeg ended with status {}; is the disk full?", status));
    }
    const std::string_view first(line.data());
    fail("ffmpeg failed: " + std::string(first.substr(0, first.find('\n'))));
  }

  [[noreturn]] void fail(const std::string& reason) const {
    throw Error(ErrorKind::io, "cannot write " + name_ + ": " + reason);
  }

  std::string name_;
  io::AtomicFile file_;
  std::unique_ptr<std::FILE, CloseFile> log_{std::tmpfile()};
  reproc::process ffmpeg_;
};

}  // namespace

std::unique_ptr<io::Sink> open_mp4_sink(const fs::path& file, const io::Scene& scene,
                                        const PictureOptions& options) {
  const Size size = options.size.value_or(Size{1280, 720});
  if (size.width % 2 != 0 || size.height % 2 != 0) {
    throw Error(ErrorKind::bad_input,
                std::format("the size of an .mp4 must be even both ways, not {}x{}", size.width,
                            size.height),
                "size");
  }
  // 4:2:0 with its colours named is what every player shows, and shows alike.
  const std::string filter =
      "scale=out_color_matrix=bt709,format=yuv420p,"
      "setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
  return std::make_unique<VideoSink>(
      file, scene,
      PictureOptions{size, options.style, options.every.value_or(1), options.viewpoint},
      Arguments{"-vf", filter, "-crf", "18", "-movflags", "+faststart", "-f", "mp4"});
}

std::unique_ptr<io::Sink> open_gif_sink(const fs::path& file, const io::Scene& scene,
                                        const PictureOptions& options) {
  const int every = options.every.value_or(static_cast<int>(std::ceil(scene.fps / usual_gif_rate)));
  // One palette for the whole film would make ffmpeg hold every frame in memory.
  const std::string filter =
      (scene.fps / every > fastest_gif_rate ? std::format("fps={},", fastest_gif_rate) : "") +
      "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none";
  const PictureOptions chosen{options.size.value_or(Size{640, 360}), options.style, every,
                              options.viewpoint};
  return std::make_unique<VideoSink>(file, scene, chosen, Arguments{"-vf", filter, "-f", "gif"});
}

}  // namespace billow::render
