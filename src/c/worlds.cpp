// Worlds as a whole: their devices, threads and time.
#include "billow/webgpu.hpp"
#include "boundary.hpp"

namespace billow::c {
namespace {

static_assert(BILLOW_AUTO == static_cast<int>(Backend::automatic) &&
              BILLOW_CPU == static_cast<int>(Backend::cpu) &&
              BILLOW_GPU == static_cast<int>(Backend::gpu));

class HostTasks final : public TaskSystem {
 public:
  explicit HostTasks(const billow_tasks& tasks) : tasks_(tasks) {}

  [[nodiscard]] int concurrency() const override { return tasks_.concurrency; }
  void parallel_for(int count, Task task, void* context) override {
    tasks_.parallel_for(tasks_.host, count, task, context);
  }

 private:
  billow_tasks tasks_;
};

}  // namespace

WorldOptions options_of(const billow_options* options) {
  if (options == nullptr) return {};
  if (options->backend < BILLOW_AUTO || options->backend > BILLOW_GPU) {
    reject("backend", "must be BILLOW_AUTO, BILLOW_CPU or BILLOW_GPU, not " +
                          std::to_string(options->backend));
  }
  WorldOptions result{.backend = static_cast<Backend>(options->backend),
                      .threads = options->threads};
  const billow_tasks& tasks = options->tasks;
  if (tasks.parallel_for != nullptr || tasks.host != nullptr || tasks.concurrency != 0) {
    required(tasks.parallel_for, "parallel_for");
    result.tasks = std::make_shared<HostTasks>(tasks);
  }
  if (options->device.id != 0) result.device = find(options->device);
  return result;
}

}  // namespace billow::c

using namespace billow;
using namespace billow::c;

const char* billow_version() {
  return version();
}

billow_status billow_device_open(billow_device* device) {
  return guarded([&] {
    required(device, "device");
    std::shared_ptr<gpu::Device> opened = open_gpu();
    if (!opened) throw Error(ErrorKind::no_device, "no WebGPU adapter was found");
    *device = adopt(std::move(opened));
  });
}

billow_status billow_device_adopt(WGPUAdapterImpl* adapter, WGPUDeviceImpl* handle,
                                  billow_device* device) {
  return guarded([&] {
    required(device, "device");
    *device = adopt(adopt_gpu(adapter, handle));
  });
}

billow_status billow_world_create(const billow_options* options, billow_world* world) {
  return billow_world_create_with(options, nullptr, 0, world);
}

billow_status billow_world_create_with(const billow_options* options,
                                       const billow_definition* bodies, size_t count,
                                       billow_world* world) {
  return guarded([&] {
    required(world, "world");
    const WorldOptions chosen = options_of(options);
    std::vector<BodyDef> defs;
    const auto blame = [](const Error& error, std::ptrdiff_t body) {
      if (body < 0) return error;
      return Error(error.kind(), "body " + std::to_string(body) + ": " + error.what(), error.key());
    };
    for (const billow_definition& body : span_of(bodies, count, "bodies")) {
      try {
        defs.push_back(definition_of(body));
      } catch (const Error& error) {
        throw blame(error, &body - bodies);
      }
    }
    try {
      fit_capacities(defs);
      *world = adopt(World(defs, chosen));
    } catch (const Error& error) {
      throw blame(error, error.body());
    }
  });
}

billow_status billow_describe_world(billow_world world, billow_world_info* info) {
  return with(world, [&](World& self, WorldEntry& entry) {
    required(info, "info");
    entry.text = self.device_name();
    *info = {.backend = static_cast<int>(self.backend()),
             .device_name = entry.text.c_str(),
             .device = self.device() ? webgpu_device(*self.device()) : nullptr,
             .bodies = self.bodies().size()};
  });
}

billow_status billow_body_at(billow_world world, size_t index, billow_body* body) {
  return with(world, [&](World& self) {
    if (index >= self.bodies().size()) {
      reject("index", "must be less than the world's " + std::to_string(self.bodies().size()) +
                          " bodies, not " + std::to_string(index));
    }
    *required(body, "body") = {self.bodies()[index].id};
  });
}

billow_status billow_step(billow_world world, double frame_time, int frames) {
  return with(world, [&](World& self) { self.step(frame_time, frames); });
}

billow_status billow_finish(billow_world world) {
  return with(world, [](World& self) { self.finish(); });
}

billow_status billow_settle(billow_world world, double seconds, double frame_time) {
  return with(world, [&](World& self) { self.settle(seconds, frame_time); });
}

billow_status billow_device_parts(billow_world world, billow_body body, const billow_part** parts,
                                  size_t* count) {
  return with(world, [&](World& self, WorldEntry& entry) {
    required(parts, "parts");
    required(count, "count");
    const auto buffer = [&](BufferId id) { return webgpu_buffer(*self.device(), id); };
    entry.parts.clear();
    for (const DevicePart& part : self.device_parts({body.id})) {
      entry.parts.push_back({part.first, part.count, part.offset, buffer(part.head),
                             buffer(part.tail), buffer(part.surface), buffer(part.life)});
    }
    *parts = entry.parts.data();
    *count = entry.parts.size();
  });
}

billow_status billow_report_contacts(billow_world world, billow_contact_report* report) {
  return with(world, [&](World& self, WorldEntry& entry) {
    required(report, "report");
    const ContactReport found = self.contacts();
    *report = {found.pairs,
               found.crossings,
               found.sunken,
               found.start_crossings,
               found.start_sunken,
               found.overflows,
               entry.keep(found.warnings)};
  });
}
