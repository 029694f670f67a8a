// The formats that --out can write.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "billow/render/sinks.hpp"

namespace billow::app {

// For help and messages, such as ".npy, .png".
std::string output_endings();

// Picks the format by the file's ending, in any case. Refuses to replace one of the scene's inputs.
std::unique_ptr<io::Sink> open_output(const std::filesystem::path& file, const io::Scene& scene,
                                      const render::PictureOptions& options);

}  // namespace billow::app
