// The formats that --out can write.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "commands.hpp"

namespace billow::app {

// For help and messages, such as ".npy, .png".
std::string output_endings();

// Throws if the scene reads the file that `option` names.
void protect_inputs(const std::string& option, const std::filesystem::path& file,
                    const io::Scene& scene);

// Picks the format by the file's ending, in any case. Refuses to replace one of the scene's inputs.
std::unique_ptr<io::Sink> open_output(const std::filesystem::path& file, const io::Scene& scene,
                                      const RunArguments& arguments);

}  // namespace billow::app
