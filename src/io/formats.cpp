#include "billow/io/formats.hpp"

#include <algorithm>

#include "input_file.hpp"

namespace billow::io {
namespace {

[[noreturn]] void refuse_output(std::string_view option, const std::filesystem::path& file,
                                const std::string& problem) {
  const std::string start = option.empty() ? "" : std::string(option) + ' ';
  throw Error(ErrorKind::bad_input, start + file.string() + ": " + problem);
}

}  // namespace

std::vector<Format> data_formats(std::optional<int> every, BakeOptions bake) {
  bake.every = every.value_or(1);
  const auto with = [](auto open, auto options) {
    return [=](const std::filesystem::path& file, const Scene& scene) {
      return open(file, scene, options);
    };
  };
  const auto open_npy = [](const std::filesystem::path& file, const Scene& scene, int step) {
    return open_npy_sink(file, scene, {scene.frames, step});
  };
  return {{".npy", with(open_npy, bake.every)}, {".ply", with(open_ply_sink, every)},
          {".glb", with(open_glb_sink, bake)},  {".usda", with(open_usda_sink, bake)},
          {".pc2", with(open_pc2_sink, bake)},  {".obj", with(open_obj_sink, bake)}};
}

std::string list_endings(const std::vector<Format>& formats) {
  std::string text;
  for (const Format& format : formats) {
    text += (text.empty() ? "" : ", ") + std::string(format.ending);
  }
  return text;
}

void protect_inputs(const std::filesystem::path& file, const Scene& scene,
                    std::string_view option) {
  for (const std::filesystem::path& input : input_files(scene)) {
    std::error_code missing;
    if (std::filesystem::equivalent(file, input, missing))
      refuse_output(option, file, "the scene reads this file; pick another");
  }
}

std::unique_ptr<Sink> open_sink(const std::vector<Format>& formats,
                                const std::filesystem::path& file, const Scene& scene,
                                std::string_view option) {
  const auto format = std::ranges::find(formats, ending_of(file), &Format::ending);
  if (format == formats.end())
    refuse_output(option, file, "the name must end in " + list_endings(formats));
  protect_inputs(file, scene, option);
  return format->open(file, scene);
}

}  // namespace billow::io
