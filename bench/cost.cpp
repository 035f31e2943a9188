// Runs a command, then prints a line with its seconds and its peak memory in megabytes.
// A child's peak counts what its parent held, so the parent must be as small as this.

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

int main(int argc, char** argv) {
  const auto start = std::chrono::steady_clock::now();
  pid_t child = 0;
  int status = 0;
  rusage usage{};
  if (argc < 2 || posix_spawn(&child, argv[1], nullptr, nullptr, argv + 1, environ) != 0 ||
      wait4(child, &status, 0, &usage) != child || status != 0)
    return 2;
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  std::printf("\n%g %g\n", taken.count(), static_cast<double>(usage.ru_maxrss) / 1024);
  return 0;
}
