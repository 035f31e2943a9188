// A file that is written whole or not at all.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace tare {

// Every failure is an `Error` that names the file and the cause.
class OutputFile {
 public:
  // "-" is standard output. Refuses a path that is one of `inputs`, under any name or link.
  OutputFile(const std::string& path, std::span<const std::string> inputs);
  // Without `commit`, whatever was at the path stays as it was, even if the process is killed.
  ~OutputFile();

  void write(std::string_view bytes);
  // Has the disk hold all that was written, so that `commit` is quick and can hardly fail.
  void save_draft();
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tare
