// Scenes, mesh files, checkpoint files, bakes and pictures.
#include <nanobind/stl/map.h>

#include <algorithm>

#include "billow/io/atomic_file.hpp"
#include "billow/io/checkpoint.hpp"
#include "billow/io/drape.hpp"
#include "billow/io/scene_cache.hpp"
#include "billow/render/formats.hpp"
#include "binding.hpp"
#include "session.hpp"

namespace billow::python {
namespace {

namespace fs = std::filesystem;
using io::Scene;
using Overrides = std::vector<std::string>;

Scene make_scene(const std::vector<Definition>& bodies, double frames, double fps, double settle) {
  const std::array values{frames, fps, settle};
  for (std::size_t i = 0; i < values.size(); ++i) validate(io::scene_parameters()[i], values[i]);
  Scene scene{.frames = static_cast<int>(frames), .fps = fps, .settle = settle};
  for (const Definition& body : bodies) scene.bodies.push_back(io::scene_body(body.def));
  return scene;
}

std::vector<Definition> definitions(const Scene& scene) {
  std::vector<Definition> all;
  for (BodyDef& def : io::definitions(scene)) all.push_back({std::move(def)});
  return all;
}

nb::bytes format(Scene scene, const fs::path& folder, bool cloths) {
  std::erase_if(scene.bodies, [&](const io::SceneBody& body) {
    return !cloths && std::holds_alternative<ClothDef>(body.def);
  });
  const std::string text = io::format_scene(scene, folder);
  return nb::bytes(text.data(), text.size());
}

// The settling is kept from io::make_world(), in which it could not be interrupted.
std::unique_ptr<Session> start(Unlocked& python, Scene scene, const WorldOptions& options) {
  const double seconds = std::exchange(scene.settle, 0);
  auto session = std::make_unique<Session>(io::make_world(scene, options));
  session->settle(python, seconds, 1 / scene.fps);
  return session;
}

using Text = std::optional<std::string>;

Scene drape(const std::string& cloth, const std::map<std::string, Text>& options,
            const std::vector<std::string>& without, bool floor, const Overrides& overrides) {
  const Unlocked python;
  return io::drape_scene({cloth, options.at("on"), options.at("part"), without, options.at("clip"),
                          options.at("fabric"), options.at("scale"), options.at("body_scale"),
                          options.at("pins"), options.at("joint"), options.at("settle"), floor},
                         overrides);
}

render::PictureOptions picture_options(std::optional<Int2> size, std::string_view style,
                                       std::optional<float> yaw, std::optional<float> pitch,
                                       float zoom, std::optional<std::array<Float3, 2>> bounds) {
  render::PictureOptions picture{.style = render::style_named(style, "style"),
                                 .viewpoint = {yaw, pitch, zoom}};
  if (size) picture.size = {(*size)[0], (*size)[1]};
  if (bounds) picture.viewpoint.bounds = {(*bounds)[0], (*bounds)[1]};
  picture.viewpoint.validate();
  return picture;
}

// Gives the warnings.
std::vector<std::string> bake(const Scene& scene, const fs::path& file, std::optional<int> every,
                              render::PictureOptions picture, bool colliders,
                              std::string_view backend, int threads) {
  Unlocked python;
  picture.every = every;
  const std::unique_ptr<io::Sink> sink =
      io::open_sink(render::all_formats(picture, {.colliders = colliders}), file, scene);
  const auto session = start(python, scene, sink->prepare(to_options(backend, threads)));
  World& world = session->world();
  sink->add(world, 0);
  for (int frame = 0; frame < scene.frames;) {
    const int next = sink->after(frame);
    session->step(python, 1 / scene.fps, next - frame);
    sink->add(world, frame = next);
    python.check_signals();
  }
  sink->commit();

  std::vector<std::string> warnings = sink->warnings();
  const auto add = [&](const std::vector<std::string>& more) {
    warnings.insert(warnings.end(), more.begin(), more.end());
  };
  for (const Body body : world.bodies()) {
    if (std::holds_alternative<ClothDef>(world.definition(body)))
      add(io::report_cloth(world, body, 1 / scene.fps).warnings);
  }
  add(world.contacts().warnings);
  return warnings;
}

// Of shape (height, width, 4).
Array<std::uint8_t> draw(Session& session, const render::PictureOptions& picture) {
  const render::Size size = picture.size.value_or(render::Size{});
  const auto rgba = std::make_shared<std::vector<std::uint8_t>>();
  session.use([&](World& world) {
    render::Renderer& renderer = session.renderer(size);
    render::View view{.stage = render::current_bounds(world), .style = picture.style};
    picture.viewpoint.turn(view.camera);
    picture.viewpoint.frame(view.camera, view.stage, size);
    renderer.clear_trails();
    renderer.draw(world, view);
    rgba->resize(std::size_t{4} * size.width * size.height);
    renderer.read(*rgba);
  });
  return share(rgba->data(),
               {static_cast<std::size_t>(size.height), static_cast<std::size_t>(size.width), 4},
               rgba);
}

nb::bytes encode_png(const Input<std::uint8_t>& rgba) {
  const std::vector<std::byte> encoded = render::encode_png(
      numbers_of(rgba), {static_cast<int>(rgba.shape(1)), static_cast<int>(rgba.shape(0))});
  return nb::bytes(encoded.data(), encoded.size());
}

void bind_scenes(nb::module_& module) {
  nb::class_<Scene>(module, "Scene")
      .def_ro("frames", &Scene::frames)
      .def_ro("fps", &Scene::fps)
      .def_ro("settle", &Scene::settle)
      .def_ro("warnings", &Scene::warnings)
      .def("definitions", definitions)
      .def("input_files", io::input_files)
      .def("format", format)
      .def("save", io::save_scene)
      .def("start", [](const Scene& scene, std::string_view backend, int threads) {
        Unlocked python;
        return start(python, scene, to_options(backend, threads)).release();
      });
  module.def("make_scene", make_scene);
  module.def("drape", drape);
  module.def("load_scene", [](const fs::path& name, const Overrides& overrides) {
    const Unlocked python;
    return io::load_scene(name.string(), overrides);
  });
  // It keeps the interpreter's lock, which guards the cache.
  nb::class_<io::SceneCache>(module, "SceneCache")
      .def(nb::init<>())
      .def("parse", [](io::SceneCache& cache, const nb::bytes& text, const fs::path& name,
                       const fs::path& folder, const Overrides& overrides) {
        return cache.parse({text.c_str(), text.size()}, name.string(), folder, overrides);
      });
  module.def("builtin_scenes", [] {
    std::vector<std::pair<std::string_view, std::string_view>> texts;
    for (const io::BuiltinScene& scene : io::builtin_scenes())
      texts.emplace_back(scene.name, scene.text);
    return texts;
  });
  module.attr("max_scene_bytes") = io::max_scene_bytes;
}

io::MeshFile file_of(const MeshHandle& handle) {
  std::optional<io::MeshFile> file = io::MeshFile::of(handle.mesh);
  if (!file) reject("only a mesh that was read from a file has parts and channels");
  return std::move(*file);
}

void bind_mesh_files(nb::module_& module) {
  module.def("parts_of", [](const MeshHandle& mesh) { return file_of(mesh).parts(); });
  module.def("group_of", [](const MeshHandle& mesh, const std::string& name) {
    return file_of(mesh).group(name);
  });
  module.def("channel_of", [](const MeshHandle& mesh, const std::string& name) {
    const SharedArray numbers = file_of(mesh).channel(name);
    return rows_of(std::vector(numbers.values().begin(), numbers.values().end()), 1);
  });
  module.def("select_parts", [](const MeshHandle& mesh, const std::string& part,
                                const std::vector<std::string>& without) {
    return MeshHandle{file_of(mesh).select(part, without).mesh()};
  });
  module.def("load_mesh", [](const fs::path& path, const std::string& part) {
    const Unlocked python;
    return MeshHandle{io::MeshFile(path, part).mesh()};
  });
}

}  // namespace

void bind_files(nb::module_& module) {
  using namespace nb::literals;
  bind_scenes(module);
  bind_mesh_files(module);
  nb::class_<render::PictureOptions>(module, "PictureOptions").def(nb::init<>());
  module.def("picture_options", picture_options, "size"_a.none(), "style"_a, "yaw"_a.none(),
             "pitch"_a.none(), "zoom"_a, "bounds"_a.none());
  module.def("bake", bake, "scene"_a, "file"_a, "every"_a.none(), "picture"_a, "colliders"_a,
             "backend"_a, "threads"_a);
  module.def("draw", draw);
  module.def("save_checkpoint", [](Session& session, const fs::path& file) {
    session.use([&](World& world) { io::save_checkpoint(world, file); });
  });
  module.def("restore_checkpoint", [](Session& session, const fs::path& file) {
    session.change([&](World& world) { io::restore_checkpoint(world, file); });
  });
  module.def("encode_png", encode_png);
  nb::class_<io::AtomicFile>(module, "AtomicFile")
      .def(nb::init<const fs::path&>())
      .def("temporary_path", &io::AtomicFile::temporary_path)
      .def("commit", [](io::AtomicFile& file) {
        const Unlocked python;
        file.commit();
      });
}

}  // namespace billow::python
