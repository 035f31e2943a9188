// Threads on pthreads, with Linux's affinity and its priority for each thread.
#include "support/platform/threads.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <bit>

namespace tare {
namespace {

constexpr int kNiceness = 5;

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void lower_thread_priority() {
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + kNiceness);
}

std::optional<SizedThread> SizedThread::start(size_t stack_bytes, void* (*work)(void*),
                                              void* argument) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, work, argument) == 0;
  pthread_attr_destroy(&attributes);
  if (!started) return {};
  return SizedThread(std::bit_cast<uintptr_t>(thread));
}

void SizedThread::join() const { pthread_join(std::bit_cast<pthread_t>(handle_), nullptr); }

void SizedThread::detach() const { pthread_detach(std::bit_cast<pthread_t>(handle_)); }

void wait_for_ever() {
  while (true) pause();
}

}  // namespace tare
