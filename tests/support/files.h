// Files, folders and environment variables for tests.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tare::test {

namespace fs = std::filesystem;

fs::path project_root();
std::string read_file(const fs::path& path);
// Makes the folders that lead to it.
void write_file(const fs::path& path, std::string_view text);
// Without their line ends.
std::vector<std::string> lines_of(std::string_view text);
// At any depth, in name order.
std::vector<fs::path> files_under(const fs::path& folder, std::string_view extension);

// Whether TARE_UPDATE=1 asks for expected output to be rewritten.
bool updating();
// Whether the path holds TARE_ONLY, if that is set.
bool selected(const fs::path& path);

// The working directory for as long as it lives.
class WorkingFolder {
 public:
  explicit WorkingFolder(const fs::path& folder);
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder();

 private:
  fs::path previous_;
};

// An empty working directory that is removed afterwards.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();

  // Copies what a folder holds to `place` in this one.
  void copy_in(const fs::path& folder, const fs::path& place = ".") const;

 private:
  fs::path path_;
  WorkingFolder inside_;
};

// Sets an environment variable for as long as it lives.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

 private:
  const char* name_;
  std::optional<std::string> previous_;
};

}  // namespace tare::test
