// The command line. No other file includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include "billow/io/scene.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "outputs.hpp"

namespace billow::app {
namespace {

constexpr const char* examples = R"(Examples:
  billow                          the built-in demo: a window, or with no display a picture
  billow view scene.toml          see and touch a scene, which reloads when it is saved
  billow run scene.toml           simulate a scene
  billow drape shirt.obj --on body.glb --clip Walk --out shirt.glb
  billow run --help               options for size, back end and output
  billow info                     list the devices and the built-in scenes
  billow info body.glb            list a model's parts, joints and clips

Exit status: 0 done, 2 bad input, 1 anything else.)";

constexpr const char* run_examples = R"(Examples:
  billow run lattice --set lattice.cols=512 --set lattice.rows=512
  billow run particles --set particles.count=1e7 --backend gpu --json
  billow run scene.toml --frames 600 --every 10 --out positions.npy
  billow run scene.toml --out scene.glb --resume
  billow run banner --style surface --size 1920x1080 --out banner.mp4
  billow run walk --yaw 150 --zoom 1.5 --out behind.png
  billow run scene.toml --set lattice.1.pins=top-row --set lattice.floor=none

A .npy file holds float32 positions of shape (samples, elements, 2 or 3). A .png file holds
the last frame; with --every, or a name such as frame%04d.png, each frame gets a numbered file.
A .glb or .usda file is an animation of the cloth and the mesh colliders, with their materials.
A .pc2 file is a point cache of the cloth, and .obj gives a numbered file for each frame.
A .ply file holds the live particles of the last frame, or is numbered as a .png file is.)";

constexpr const char* drape_examples = R"(Examples:
  billow drape shirt.obj --on body.glb --clip Walk --out shirt.glb
  billow drape hero.glb --part Cape --without Sword --clip Run --out running.glb
  billow drape sheet.obj --on statue.obj --fabric silk --floor --out statue.png
  billow drape skirt --on figure --clip Run --view

The frames follow the clip's length, and the cloth settles before frame 0. A skirt, trousers or a
cape is held by its top edge; a shirt stays on by contact; a loose sheet falls.)";

constexpr const char* view_keys = R"(Keys:
  Space  pause      N  single step    R  reset            F  full screen
  S      style      C  frame bodies   H  hide the panel   Ctrl-Q  quit)";

// Checked as a scene's keys are, so that 1e3 is a whole number and 010 is ten.
double number_for(const Parameter& parameter, const std::string& text) {
  double number = 0;
  validate(parameter, CLI::detail::lexical_cast(text, number) ? Value(number) : Value(text));
  return number;
}

int whole_number(std::string_view option, const std::string& text, int low, int high) {
  const Range range{static_cast<double>(low), static_cast<double>(high)};
  return static_cast<int>(
      number_for({.name = option, .type = ParameterType::integer, .range = range}, text));
}

using Text = const std::string&;

CLI::Option* add_text(CLI::App& command, const char* option, const char* form, Text help,
                      const std::function<void(Text)>& read) {
  return command.add_option_function<std::string>(option, read, help)->type_name(form);
}

void add_number(CLI::App& command, const char* option, int low, int high,
                const std::function<void(int)>& store, Text help) {
  add_text(command, option, "N", help,
           [=](Text text) { store(whole_number(option, text, low, high)); });
}

Backend backend_named(const std::string& name) {
  for (const Backend backend : {Backend::automatic, Backend::cpu, Backend::gpu}) {
    if (backend_name(backend) == name) return backend;
  }
  throw Error(ErrorKind::bad_input, "--backend must be auto, cpu or gpu, not \"" + name + '"');
}

render::Size size_named(const std::string& text) {
  const std::size_t cross = text.find_first_of("xX");
  if (cross == std::string::npos) {
    throw Error(ErrorKind::bad_input, "--size must be WIDTHxHEIGHT, not \"" + text + '"');
  }
  return {whole_number("--size", text.substr(0, cross), 1, render::max_side),
          whole_number("--size", text.substr(cross + 1), 1, render::max_side)};
}

float any_number(const char* option, const std::string& text) {
  return static_cast<float>(
      number_for({.name = option, .range = {-max_magnitude, max_magnitude}}, text));
}

Bounds bounds_named(const std::string& text) {
  const std::vector<std::string> words = CLI::detail::split(text, ',');
  if (words.size() != 6)
    throw Error(ErrorKind::bad_input, "--bounds must be X,Y,Z,X,Y,Z, not \"" + text + '"');
  Bounds bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.low[axis] = any_number("--bounds", words[axis]);
    bounds.high[axis] = any_number("--bounds", words[3 + axis]);
  }
  return bounds;
}

void add_look_options(CLI::App& command, render::PictureOptions& picture,
                      const std::string& size_help) {
  render::Viewpoint& camera = picture.viewpoint;
  add_text(command, "--size", "WxH", size_help,
           [&](Text text) { picture.size = size_named(text); });
  add_text(command, "--style", "springs|surface|strain",
           "A lattice as springs (the default) or a surface, or cloth as a heat map of its strain",
           [&](Text name) { picture.style = render::style_named(name, "--style"); });
  add_text(command, "--yaw", "DEGREES", "Of the camera about y: 0 faces a character, 180 is behind",
           [&](Text text) { camera.yaw = any_number("--yaw", text); });
  add_text(command, "--pitch", "DEGREES", "Of the camera above the bodies, from -90 to 90",
           [&](Text text) { camera.pitch = any_number("--pitch", text); });
  add_text(command, "--zoom", "F", "2 brings the camera twice as near",
           [&](Text text) { camera.zoom = any_number("--zoom", text); });
  add_text(command, "--bounds", "X,Y,Z,X,Y,Z",
           "The lowest and highest corner of a box for a camera that stands still to frame",
           [&](Text text) { camera.bounds = bounds_named(text); });
}

void add_scene_name(CLI::App& command, SceneArguments& scene) {
  command.add_option("SCENE", scene.name, "A .toml file, or a built-in scene from `billow info`")
      ->required()
      ->type_name("");
}

void add_scene_options(CLI::App& command, SceneArguments& scene) {
  add_text(command, "--backend", "auto|cpu|gpu",
           "auto (the default) takes whichever is faster, and never a software GPU",
           [&](Text name) { scene.world.backend = backend_named(name); });
  add_number(
      command, "--threads", 0, max_threads, [&](int threads) { scene.world.threads = threads; },
      "Threads of the CPU back end; by default one for each core");
  // One at a time, because CLI11 would split a value such as [0,600] that it read into a list.
  add_text(command, "--set", "KEY=VALUE",
           "Change a key: fps=30, lattice.cols=512 for every lattice, lattice.0.cols=512 for the "
           "first. May be repeated",
           [&](Text text) { scene.overrides.push_back(text); })
      ->trigger_on_parse();
}

void add_checkpoint_options(CLI::App& command, RunArguments& run) {
  command.add_flag("--resume", run.resume, "Go on with the same command's run that was stopped")
      ->needs("--out");
  constexpr const char* interval = "--checkpoint-seconds";
  add_text(command, interval, "S",
           "How often progress is saved for --resume; by default 30, and 0 is never",
           [&](Text text) {
             run.checkpoint_seconds = number_for({.name = interval, .range = {0, 1e6}}, text);
           })
      ->needs("--out");
  add_text(command, "--save-state", "FILE", "Write a checkpoint of the last frame",
           [&](Text file) { run.save_state = file; });
  add_text(command, "--load-state", "FILE", "Start from a checkpoint of the scene's bodies",
           [&](Text file) { run.load_state = file; });
}

void add_run_options(CLI::App& command, RunArguments& run) {
  add_scene_options(command, run.scene);
  add_number(
      command, "--frames", 0, io::max_frames,
      [&](int frames) { run.scene.overrides.push_back("frames=" + std::to_string(frames)); },
      "Frames to simulate, in place of the scene's");
  add_number(
      command, "--every", 1, INT_MAX, [&](int every) { run.picture.every = every; },
      "Record frame 0, every Nth frame and the last");
  add_text(command, "--out", "FILE",
           "Where to record; the ending picks the format: " + output_endings(),
           [&](Text file) { run.out = file; });
  command.add_flag_callback(
      "--cloth-only", [&] { run.bake.colliders = false; },
      "Leave the mesh colliders, such as the character, out of a .glb or .usda");
  add_number(
      command, "--morph-targets", 1, io::max_morph_targets,
      [&](int targets) { run.bake.morph_targets = targets; },
      "The most in one mesh of a .glb; by default 240. A longer bake shows several in turn");
  add_look_options(command, run.picture,
                   "Pixels; by default 1920x1080 for .png, 1280x720 for .mp4, 640x360 for .gif");
  add_checkpoint_options(command, run);
  command.add_flag("--json", run.json, "Print the figures as one JSON object");
}

void add_drape_options(CLI::App& command, io::DrapeRequest& drape, SceneArguments& scene) {
  const auto add = [&](const char* option, const char* type, std::optional<std::string>& member,
                       const char* help) {
    add_text(command, option, type, help, [&member](Text text) { member = text; });
  };
  command.add_option("CLOTH", drape.cloth, "An .obj, .gltf, .glb or .ply file, or a built-in mesh")
      ->required()
      ->type_name("");
  add("--on", "BODY", drape.on, "The body, likewise; with --part it is CLOTH by default");
  add("--clip", "NAME", drape.clip, "The body's animation; `billow info BODY` lists them");
  add("--part", "NAME", drape.part, "The node, object or group of CLOTH that is the cloth");
  add_text(command, "--without", "NAME",
           "A part of BODY to leave out, such as a weapon. May be repeated",
           [&](Text name) { drape.without.push_back(name); })
      ->trigger_on_parse();
  add("--fabric", "NAME", drape.fabric, "One from `billow info`; cotton by default");
  add("--scale", "S", drape.scale, "Metres in a unit of CLOTH; by default 1, or what fits BODY");
  add("--body-scale", "S", drape.body_scale, "Metres in a unit of BODY: 0.01 for centimetres");
  add("--pins", "PINS", drape.pins, "auto, top, none, a group of CLOTH, or indices such as 0,63");
  add("--joint", "NAME", drape.joint, "One joint for the pins, in place of the nearest skin");
  add("--settle", "SECONDS", drape.settle, "Time to come to rest before frame 0");
  command.add_flag("--floor", drape.floor, "Put a floor under the body");
  add("--save", "FILE.toml", scene.save, "Write the scene, to edit it and run it later");
  command.add_flag("--view", drape.endless, "Watch it in a window, and record nothing");
}

// CLI11 would list a misspelled command or option among all the arguments that follow it.
void refuse_extras(const CLI::App& command) {
  const std::vector<std::string> extras = command.remaining();
  const auto extra = std::ranges::find_if(extras, [](const auto& word) { return word != "--"; });
  if (extra == extras.end()) return;
  const bool option = extra->starts_with('-');
  std::vector<std::string> names;
  if (option) {
    for (const CLI::Option* known : command.get_options()) {
      if (known->nonpositional()) names.push_back(known->get_name());
    }
  } else {
    for (const CLI::App* known : command.get_subcommands({})) names.push_back(known->get_name());
  }
  if (names.empty()) throw Error(ErrorKind::bad_input, "unexpected argument \"" + *extra + '"');
  const std::vector<std::string_view> known(names.begin(), names.end());
  throw Error(ErrorKind::bad_input,
              std::string(option ? "unknown option \"" : "unknown command \"") + *extra +
                  "\"; the nearest is \"" + std::string(nearest_name(*extra, known)) + '"');
}

}  // namespace

std::function<void()> parse_arguments(int argc, char** argv) {
  CLI::App app("Billow simulates cloth and particles in real time, on any GPU or CPU.", "billow");
  app.set_version_flag("--version", std::string("billow ") + version(), "Print the version");
  app.option_defaults()->take_last();
  app.require_subcommand(0, 1)->allow_extras()->footer(examples);
  app.get_formatter()->enable_footer_formatting(false);

  RunArguments run_arguments;
  CLI::App& run_command = *app.add_subcommand("run", "Simulate a scene with no window");
  add_scene_name(run_command, run_arguments.scene);
  add_run_options(*run_command.footer(run_examples), run_arguments);

  ViewArguments view_arguments{.command_line = argv};
  CLI::App& view_command = *app.add_subcommand("view", "Show a scene in a window");
  add_scene_name(view_command, view_arguments.scene);
  add_scene_options(*view_command.footer(view_keys), view_arguments.scene);
  add_look_options(view_command, view_arguments.picture, "Of the window; by default 1280x800");

  io::DrapeRequest drape;
  CLI::App& drape_command =
      *app.add_subcommand("drape", "Put a cloth on a body, with no scene file");
  add_drape_options(drape_command, drape, run_arguments.scene);
  add_run_options(*drape_command.footer(drape_examples), run_arguments);
  for (const char* recording : {"--out", "--every", "--json", "--save-state", "--load-state"}) {
    drape_command.get_option("--view")->excludes(recording);
  }

  bool info_json = false;
  std::string model;
  CLI::App& info_command =
      *app.add_subcommand("info", "List the devices, their limits and the built-in scenes");
  info_command.footer("")->add_flag("--json", info_json, "Print one JSON object");
  const CLI::Option* model_option =
      info_command
          .add_option("FILE", model, "A model, to list its parts, joints and clips instead")
          ->type_name("");

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& request) {
    return [text = std::string(request.what())] { print_result(text + '\n'); };
  } catch (const CLI::CallForHelp&) {
    return [text = app.help()] { print_result(text); };
  } catch (const CLI::ParseError& error) {
    throw Error(ErrorKind::bad_input, std::string(error.what()) + "; see --help");
  }
  refuse_extras(app);
  for (const CLI::App* command : app.get_subcommands()) refuse_extras(*command);

  if (drape_command) {
    run_arguments.scene.name = drape.cloth + (drape.on ? " on " + *drape.on : "");
    run_arguments.scene.drape = drape;
    if (!drape.endless) return [=] { run(run_arguments); };
    return [=] { view({run_arguments.scene, run_arguments.picture, argv}); };
  }
  if (*model_option) return [=] { model_info(model, info_json); };
  if (info_command) return [=] { info(info_json); };
  if (view_command) return [=] { view(view_arguments); };
  if (run_command) return [=] { run(run_arguments); };
  return [=] { demo(argv); };
}

}  // namespace billow::app
