// There is one thread: a page opened from disk may not share memory with another.
#include "support/platform/threads.h"

#include <cstdlib>

namespace tare {

int usable_cores() { return 1; }

void lower_thread_priority() {}

// Nobody else could be ending the process.
void wait_for_ever() { std::abort(); }

}  // namespace tare
