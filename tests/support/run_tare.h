// Runs the `tare` command in this process and catches what it prints.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tare::test {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

struct Plumbing {
  std::string input;
  // Standard error joins `out`, in the order that a terminal would show.
  bool merged = false;
  // Standard output goes here and is not caught.
  std::FILE* out = nullptr;
};

Outcome run_tare(const std::vector<std::string>& words, const Plumbing& plumbing = {});
// `line` leaves out the program's name.
Outcome run_line(std::string_view line, const Plumbing& plumbing = {});

// As a shell would, with single and double quotes. Throws on anything else that a shell would act
// on.
std::vector<std::string> split_words(std::string_view line);

}  // namespace tare::test
