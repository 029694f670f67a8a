// Pictures and video of a run, from a camera that frames the scene.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "billow/io/sink.hpp"
#include "billow/render/viewpoint.hpp"

namespace billow::render {

struct PictureOptions {
  std::optional<Size> size{};  // by default 1920x1080 for .png, 1280x720 for .mp4, 640x360 for .gif
  Style style = Style::springs;
  // Records frame 0, each multiple of this and the last. By default .mp4 takes every frame, .gif
  // takes up to 30 a second, and .png only the last, unless its name has a place for a number.
  std::optional<int> every{};
  Viewpoint viewpoint{};
};

// The bytes of a PNG file of what Renderer::read() gave. `quickly` is several times as fast, for a
// somewhat larger file.
std::vector<std::byte> encode_png(std::span<const std::uint8_t> rgba, Size size,
                                  bool quickly = false);

// In a sequence, the frame's number replaces "%d" or "%04d" in the file's name, or else is added to
// it. Each file appears whole as soon as it is drawn.
std::unique_ptr<io::Sink> open_png_sink(const std::filesystem::path& file, const io::Scene& scene,
                                        const PictureOptions& options);

// These start the ffmpeg that is on PATH. The video plays at the speed of the simulation.
std::unique_ptr<io::Sink> open_mp4_sink(const std::filesystem::path& file, const io::Scene& scene,
                                        const PictureOptions& options);
std::unique_ptr<io::Sink> open_gif_sink(const std::filesystem::path& file, const io::Scene& scene,
                                        const PictureOptions& options);

}  // namespace billow::render
