#pragma once

#include <cstdint>

namespace billow::backend {

// Throws ErrorKind::out_of_memory unless the machine has `bytes` to spare. Asking the allocator is
// not enough: it overcommits, and the process is killed when the pages are first touched.
void require_host_memory(std::uint64_t bytes);

}  // namespace billow::backend
