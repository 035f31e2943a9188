// Files, folders and environment variables for tests.
#include "tests/support/files.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>

namespace tare::test {
namespace {

std::optional<std::string> variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) return std::nullopt;
  return value;
}

fs::path make_temporary_folder() {
  std::string pattern = fs::temp_directory_path() / "tare-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  return pattern;
}

}  // namespace

fs::path project_root() { return TARE_PROJECT_ROOT; }

std::string read_file(const fs::path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw std::runtime_error("cannot read " + path.string());
  return {std::istreambuf_iterator<char>(stream), {}};
}

void write_file(const fs::path& path, std::string_view text) {
  fs::create_directories(fs::absolute(path).parent_path());
  std::ofstream stream(path, std::ios::binary);
  if (!(stream << text).flush()) throw std::runtime_error("cannot write " + path.string());
}

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

std::vector<fs::path> files_under(const fs::path& folder, std::string_view extension) {
  std::vector<fs::path> files;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == extension) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

bool updating() { return variable("TARE_UPDATE") == "1"; }

bool selected(const fs::path& path) {
  const std::string name = path.lexically_relative(project_root());
  return name.find(variable("TARE_ONLY").value_or("")) != std::string::npos;
}

WorkingFolder::WorkingFolder(const fs::path& folder) : previous_(fs::current_path()) {
  fs::current_path(folder);
}

WorkingFolder::~WorkingFolder() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
}

ScratchFolder::ScratchFolder() : path_(make_temporary_folder()), inside_(path_) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void ScratchFolder::copy_in(const fs::path& folder, const fs::path& place) const {
  fs::copy(folder, path_ / place, fs::copy_options::recursive);
}

ScopedVariable::ScopedVariable(const char* name, const char* value)
    : name_(name), previous_(variable(name)) {
  setenv(name, value, 1);
}

ScopedVariable::~ScopedVariable() {
  if (previous_) {
    setenv(name_, previous_->c_str(), 1);
  } else {
    unsetenv(name_);
  }
}

}  // namespace tare::test
