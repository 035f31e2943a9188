// The files that an edit changes, from their bytes as they are to those that they will have.
#pragma once

#include <map>

#include "runtime/analysis/apply/apply.h"
#include "runtime/tables/edit/cell_edit.h"
#include "support/platform/file_bytes.h"

namespace tare::apply {

struct Draft {
  // Its `answer.contents` are its bytes as they are.
  io::DataFile file;
  std::string location;
  io::FileVersion version;
  io::Splices splices;
  // A workbook's, which are made at once.
  std::vector<io::CellEdit> workbook_cells;
};

class Drafts {
 public:
  explicit Drafts(FileAccess files) : files_(std::move(files)) {}

  // One for each file, however its path is spelled. Throws `Error` if it may not be written.
  Draft& of(const std::string& path);
  std::vector<NewFile> finish();

 private:
  FileAccess files_;
  std::map<std::string, Draft> drafts_;
  std::map<std::string, Draft*> by_path_;
};

// Answers as `files` does, but with the new bytes of those files.
FileAccess with_new_files(const FileAccess& files, std::span<const NewFile> edited);

Error changed_since_read(const std::string& path);

}  // namespace tare::apply
