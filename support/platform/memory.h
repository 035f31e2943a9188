// Memory for stacks, and how much the process has used.
#pragma once

#include <cstddef>
#include <optional>

namespace tare {

// Only the pages that are touched take memory, and an overflow faults. Throws `std::bad_alloc`.
void* reserve_stack(size_t bytes);
void release_stack(void* stack, size_t bytes) noexcept;

// The most in use at any time so far, if the system says. Needs no memory.
std::optional<double> peak_memory_bytes();

}  // namespace tare
