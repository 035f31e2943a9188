// A text file as its readers see it, and the way back from there to its own bytes.
#pragma once

#include "runtime/tables/edit/cell_edit.h"

namespace tare::io {

class TextFile {
 public:
  // `encoding` is as the option names it.
  TextFile(const FileToEdit& from, const std::optional<std::string>& encoding);

  // In UTF-8, without a byte-order mark.
  const std::shared_ptr<const std::string>& text() const { return text_; }

  // The same changes to the file's bytes. Throws `Error` if its encoding lacks a letter.
  Splices in_own_bytes(Splices splices) const;

 private:
  // How many of the bytes decode to that text.
  size_t bytes_of(std::string_view bytes, std::string_view text) const;

  std::string name_;
  std::shared_ptr<const std::string> bytes_;
  std::shared_ptr<const std::string> text_;
  size_t mark_bytes_ = 0;
  // Empty for UTF-8.
  std::string encoding_;
};

}  // namespace tare::io
