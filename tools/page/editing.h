// The live page's requests about its files: to edit the rules, to save, and to draft a patch note.
//
//   POST sources  the rule files, each with its saved text and any draft
//   POST edit     {"name": PATH, "text": ..., "base": ...} makes a draft, which all results follow
//   POST assist   {"name": PATH, "text": ..., "offset": BYTES}
//   POST preview  {"set": {...}} says what `save` would write
//   POST save     {"set": {...}} writes the drafts and the what-ifs, all or none
//   POST note     {"set": {...}}
//
// Only `serve` needs these, since the workbench holds its own files:
//
//   POST upload?name=NAME&offset=BYTES  the next piece of a dropped file, as it is
//   POST drop     {"name": NAME} puts it in place of the file of that name, or gives rules for it
//   POST paste    {"name": NAME} is the same, but replaces nothing
//   POST forget   {"name": PATH} takes a dropped file back
//   POST shared   {"set": {...}} lists the files of a working copy on one line, and then gives
//   their bytes POST report   {"set": {...}} gives the page of `tare report`
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/analysis/diff/diff.h"
#include "runtime/analysis/diff/margins.h"
#include "tools/page/drafts.h"
#include "tools/page/dropped_files.h"
#include "tools/page/page.h"
#include "tools/page/request.h"

namespace tare::page {

// The command has the wording of a patch note.
using NoteWriter = std::string (*)(const diff::Diff& changes, std::span<const diff::Margin> margins,
                                   std::string_view why, size_t limit);

// One thread at a time.
class Editing {
 public:
  // Unless `may_write`, it saves nothing, and drafts read only the files that the saved rules do.
  Editing(std::string rule_path, FileAccess files, NoteWriter note_writer, bool may_write);

  // What the rules must be read through.
  FileAccess files() const { return drafts_.files(); }
  bool may_write() const { return may_write_; }

  static bool answers(std::string_view route);
  // Gives JSON, with "problem" in place of an `Error`. `page` is up to date, or is null if the
  // rules have never worked.
  std::string answer(std::string_view route, std::string_view request, LivePage* page);

  // These two throw `Error`.
  void receive(const std::string& name, uint64_t offset, std::string_view bytes) {
    dropped_.receive(name, offset, bytes);
  }
  std::string shared_files(std::string_view request, LivePage& page) const;
  // Safe from any thread.
  std::vector<std::string> dropped_paths() const { return dropped_.paths(); }

 private:
  std::vector<std::string> rule_files() const;
  void admit_typing(const Request& asked, LivePage* page);
  Record sources() const;
  Record assist(const Request& asked) const;
  Record save(const Request& asked, LivePage* page, bool is_preview);
  Record note(const Request& asked, LivePage* page) const;
  Record place(const std::string& name, LivePage* page, bool may_replace);

  std::string rule_path_;
  DroppedFiles dropped_;
  Drafts drafts_;
  NoteWriter note_writer_;
  bool may_write_;
  bool is_confined_ = false;
};

}  // namespace tare::page
