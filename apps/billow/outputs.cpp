#include "outputs.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace billow::app {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view ending;
  std::unique_ptr<io::Sink> (*open)(const fs::path&, const io::Scene&, const RunArguments&);
};

std::unique_ptr<io::Sink> open_npy(const fs::path& file, const io::Scene& scene,
                                   const RunArguments& arguments) {
  return io::open_npy_sink(file, scene, {scene.frames, arguments.picture.every.value_or(1)});
}

std::unique_ptr<io::Sink> open_ply(const fs::path& file, const io::Scene& scene,
                                   const RunArguments& arguments) {
  return io::open_ply_sink(file, scene, arguments.picture.every);
}

template <auto open>
std::unique_ptr<io::Sink> open_bake(const fs::path& file, const io::Scene& scene,
                                    const RunArguments& arguments) {
  io::BakeOptions options = arguments.bake;
  options.every = arguments.picture.every.value_or(1);
  return open(file, scene, options);
}

template <auto open>
std::unique_ptr<io::Sink> open_picture(const fs::path& file, const io::Scene& scene,
                                       const RunArguments& arguments) {
  return open(file, scene, arguments.picture);
}

// Here and not in the file library, so that a format may need the renderer.
constexpr std::array formats{
    Format{".npy", open_npy},
    Format{".ply", open_ply},
    Format{".glb", open_bake<io::open_glb_sink>},
    Format{".usda", open_bake<io::open_usda_sink>},
    Format{".pc2", open_bake<io::open_pc2_sink>},
    Format{".obj", open_bake<io::open_obj_sink>},
#ifdef BILLOW_PICTURES
    Format{".png", open_picture<render::open_png_sink>},
    Format{".mp4", open_picture<render::open_mp4_sink>},
    Format{".gif", open_picture<render::open_gif_sink>},
#endif
};

}  // namespace

std::string output_endings() {
  std::string text;
  for (const Format& format : formats) {
    text += (text.empty() ? "" : ", ") + std::string(format.ending);
  }
  return text;
}

void protect_inputs(const std::string& option, const fs::path& file, const io::Scene& scene) {
  for (const fs::path& input : io::input_files(scene)) {
    std::error_code missing;
    if (!fs::equivalent(file, input, missing)) continue;
    throw Error(ErrorKind::bad_input,
                option + ' ' + file.string() + ": the scene reads this file; pick another");
  }
}

std::unique_ptr<io::Sink> open_output(const fs::path& file, const io::Scene& scene,
                                      const RunArguments& arguments) {
  const auto error = [&](const std::string& problem) {
    return Error(ErrorKind::bad_input, "--out " + file.string() + ": " + problem);
  };
  std::string ending = file.extension().string();
  for (char& letter : ending) {
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  const auto format = std::ranges::find(formats, ending, &Format::ending);
  if (format == formats.end()) throw error("the name must end in " + output_endings());
  protect_inputs("--out", file, scene);
  return format->open(file, scene, arguments);
}

}  // namespace billow::app
