// Long work beside a server: on a thread of its own, or by turns where there is only one.
#pragma once

#include <chrono>
#include <functional>

namespace tare {

#ifdef __EMSCRIPTEN__
inline constexpr bool kHasThreads = false;
#else
inline constexpr bool kHasThreads = true;
#endif

// Nothing waits for it. Without threads, it starts in the next `lend_thread` or `give_way`.
void start_in_background(std::function<void()> work);

// Without threads, runs the work that has been started, and then `own_work` if there is any.
// Meanwhile `give_way` calls `attend`, which must not wait.
void lend_thread(const std::function<void()>& attend, const std::function<void()>& own_work = {});

// Long work calls this often.
void give_way();

// Takes no processor time.
void rest_for(std::chrono::milliseconds time);

}  // namespace tare
