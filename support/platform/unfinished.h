// What to tidy and to say if the process must end at once, with no destructor run.
#pragma once

#include <memory>
#include <string>

namespace tare {

// Listed for as long as it lives. It removes nothing itself.
class Unfinished {
 public:
  struct Work {
    std::string leftover;  // a file or a folder to remove, if any
    std::string remark;    // for standard error, with its line end
  };

  explicit Unfinished(Work work);
  // Never returns once the work has been abandoned, so that what was said stays true.
  ~Unfinished();
  Unfinished(const Unfinished&) = delete;
  Unfinished& operator=(const Unfinished&) = delete;

 private:
  std::unique_ptr<const Work> work_;
  size_t slot_ = 0;
};

// It neither locks nor allocates. The caller must then end the process.
void abandon_unfinished() noexcept;

}  // namespace tare
