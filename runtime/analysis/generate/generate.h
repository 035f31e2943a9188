// A rule file as source code for a game.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

namespace tare {
class Evaluation;
}

namespace tare::generate {

class Program;
struct Case;

struct Target {
  std::string language;
  std::string name = "rules";  // of the class or the namespace
  // If set, tests are written too, which reach the code by this path.
  std::string path_from_tests;
};

struct Generated {
  std::string code;
  std::string tests;
  size_t cases = 0;
};

// All of it throws `Error`. The evaluation must outlive it, and stay as it is.
class Generator {
 public:
  // With no names, everything.
  Generator(Evaluation& evaluation, std::span<const std::string> only);
  ~Generator();

  Generated write(const Target& target);
  // The names of what only sims can use.
  const std::vector<std::string>& left_out() const;

 private:
  Evaluation& evaluation_;
  std::unique_ptr<Program> program_;
  std::unique_ptr<std::vector<Case>> cases_;
};

}  // namespace tare::generate
