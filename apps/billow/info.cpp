// billow info
#include <format>
#include <nlohmann/json.hpp>

#include "billow/io/scene.hpp"
#include "cloths.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "outputs.hpp"

namespace billow::app {
namespace {

Json gpu_json(const GpuInfo& gpu) {
  return {{"name", gpu.name},
          {"driver", gpu.driver},
          {"software", gpu.software},
          {"limits",
           {{"binding_bytes", gpu.limits.binding_bytes},
            {"workgroup_bytes", gpu.limits.workgroup_bytes},
            {"workgroup_invocations", gpu.limits.workgroup_invocations},
            {"workgroups_per_dimension", gpu.limits.workgroups_per_dimension}}}};
}

Json info_json(const CpuInfo& cpu, const GpuInfo* gpu) {
  Json scenes = Json::array();
  for (const io::BuiltinScene& scene : io::builtin_scenes()) {
    scenes.push_back({{"name", scene.name}, {"summary", scene.summary}});
  }
  return {{"version", version()},
          {"cpu",
           {{"vector_target", cpu.vector_target}, {"lanes", cpu.lanes}, {"threads", cpu.threads}}},
          {"gpu", gpu != nullptr ? gpu_json(*gpu) : Json()},
          {"limits",
           {{"elements", max_elements},
            {"bodies", io::max_bodies},
            {"frames", io::max_frames},
            {"scene_bytes", io::max_scene_bytes}}},
          {"scenes", scenes},
          {"fabrics", fabrics_json()}};
}

std::string gpu_text(const GpuInfo& gpu) {
  const GpuLimits& limits = gpu.limits;
  return std::format(
      "GPU      {}\n"
      "         {}{}\n"
      "         {} MiB a binding, {} workgroups a dimension\n"
      "         {} KiB and {} invocations a workgroup\n",
      gpu.name, gpu.driver, gpu.software ? "; software, so only --backend gpu uses it" : "",
      limits.binding_bytes >> 20, limits.workgroups_per_dimension, limits.workgroup_bytes >> 10,
      limits.workgroup_invocations);
}

std::string info_text(const CpuInfo& cpu, const GpuInfo* gpu) {
  std::string text = std::format(
      "Billow   {}\n"
      "CPU      {}, {} floats a vector, {} threads\n"
      "{}"
      "Limits   {} elements a body, {} bodies, {} frames\n"
      "Outputs  {}\n",
      version(), cpu.vector_target, cpu.lanes, cpu.threads,
      gpu != nullptr ? gpu_text(*gpu) : "GPU      none\n", max_elements, io::max_bodies,
      io::max_frames, output_endings());
  std::string_view heading = "Scenes";
  for (const io::BuiltinScene& scene : io::builtin_scenes()) {
    text += std::format("{:8} {:12} {}\n", heading, scene.name, scene.summary);
    heading = "";
  }
  return text + fabrics_text();
}

}  // namespace

void info(bool json) {
  const std::shared_ptr<gpu::Device> device = open_gpu();
  const GpuInfo* gpu = device ? &gpu_info(*device) : nullptr;
  if (json) {
    print_json(info_json(cpu_info(), gpu));
  } else {
    print_result(info_text(cpu_info(), gpu));
  }
}

}  // namespace billow::app
