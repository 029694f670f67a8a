// A storage buffer that knows its size.
#pragma once

#include <string>
#include <vector>

#include "billow/error.hpp"
#include "gpu/transfer.hpp"

namespace billow::gpu {

struct Storage {
  // `what` names it in the error for one that is too large.
  Storage(Queue& queue, std::uint64_t bytes, const char* what, const char* key = "")
      : bytes(bytes) {
    if (bytes > queue.limits().binding_bytes) {
      throw Error(ErrorKind::out_of_memory,
                  std::string(what) + " must fit in one storage binding of this GPU", key);
    }
    require_device_memory(queue.device(), bytes);
    buffer = make_buffer(queue.device(), bytes);
  }

  template <class T>
  Storage(Queue& queue, const std::vector<T>& rows, const char* what, const char* key = "")
      : Storage(queue, rows.size() * sizeof(T), what, key) {
    queue.device().write(buffer.id(), 0, std::as_bytes(std::span(rows)));
  }

  [[nodiscard]] Binding binding() const { return {buffer.id(), bytes}; }

  std::uint64_t bytes;
  Buffer buffer;
};

}  // namespace billow::gpu
