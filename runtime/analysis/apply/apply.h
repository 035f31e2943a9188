// Writes the values that are set into the files that they came from.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/session/evaluation.h"

namespace tare::apply {

struct Change {
  SetKnob knob;
  std::string place;  // "units.csv:14"
};

struct NewFile {
  std::string path;                           // as the rules name it
  std::string location;                       // on disk; empty if a host gave its bytes
  std::shared_ptr<const std::string> before;  // null if there is no such file yet
  std::shared_ptr<const std::string> after;
};

struct Edit {
  std::vector<Change> changes;
  std::vector<NewFile> files;
};

// The files as they would be with every knob's value in them. They have been read back, and give
// what the evaluation gives now. Nothing is written. Throws `Error` if a value cannot be written,
// or a file has changed since it was read.
Edit plan_edit(Evaluation& evaluation);

// Replaces all the files or none. Throws `Error`.
void replace_files(std::span<const NewFile> files);

// Both steps, or with `dry_run` the first: `changes`, `files` and `written`.
Record apply_settings(Evaluation& evaluation, bool dry_run = false);

}  // namespace tare::apply
