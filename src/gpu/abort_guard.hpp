#pragma once

namespace billow::gpu {

// Runs `call(context)`, and gives false if it ended in abort().
//
// wgpu-native 27 has no way to return an error from wgpuQueueSubmit, wgpuDevicePoll or the surface
// functions, which is where a lost device shows first: it panics, and the panic aborts the process.
// By then it has left wgpu-core and holds no locks, so jumping back out is sound. `call` must own
// nothing that needs a destructor. An abort anywhere else goes to the handler that the host had.
bool survives(void (*call)(void*), void* context);

template <class Call>
bool survives(Call call) {
  return survives([](void* context) { (*static_cast<Call*>(context))(); }, &call);
}

}  // namespace billow::gpu
