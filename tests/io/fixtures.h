// Short ways to declare a table, put a file in a scratch folder, and see what was read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/tables/delimited/read_delimited.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::test {

// The working folder while it lives.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

 private:
  std::filesystem::path before_;
  std::filesystem::path folder_;
};

void put_file(const std::string& path, std::string_view bytes);
// Overwrites its start but keeps its size and time, so that only reading it again would show.
void spoil_unseen(const std::string& path);
std::string file_text(const std::string& path);

// From "key id, hp: number?, tags: list of text". `choice` is one of "common" and "Épique".
TableSpec declare(std::string_view columns, FileOptions options = {});

// Each column as a JSON list, with a space between them.
std::string columns_of(const TableSpec& spec, const TableData& data);
// "place: message" for each diagnostic, a line each.
std::string messages_of(const Error& failure);

// The columns that `read` gives, or its messages.
template <class Read>
std::string outcome(const TableSpec& spec, Read read) {
  try {
    return columns_of(spec, read());
  } catch (const Error& failure) {
    return messages_of(failure);
  }
}

// The outcome for a file "t.csv" with these bytes.
std::string read_csv(const TableSpec& spec, std::string_view bytes, const RowFilter& filter = {});
// The first diagnostic for it.
Diagnostic first_error(const TableSpec& spec, std::string_view bytes);

}  // namespace tare::test
