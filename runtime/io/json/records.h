// The records that a `path:` picks out of a JSON file.
#pragma once

#include "grammar/diagnostic.h"
#include "runtime/io/json/paths.h"

namespace tare::io::json {

class RecordSet {
 public:
  // Throws `Error` if a step of the path could mean two fields.
  RecordSet(const Document& document, const std::string& path);
  RecordSet(const RecordSet&) = delete;
  RecordSet& operator=(const RecordSet&) = delete;

  const std::vector<const Spot*>& records() const { return records_; }
  // The mistake, if the path leads nowhere.
  std::optional<Diagnostic> dead_end() const;
  // The file's other tables, as the `path:` options that pick them.
  std::vector<std::string> other_paths(bool with_minor) const;

 private:
  const Document& document_;
  std::string path_;
  Spot top_;
  PathFinder finder_;
  bool leads_somewhere_ = false;
  std::vector<const Spot*> records_;
};

}  // namespace tare::io::json
