// The live page's requests about its files: to edit the rules, to save, and to draft a patch note.
//
//   POST sources  the rule files, each with its saved text and any draft
//   POST edit     {"name": PATH, "text": ..., "base": ...} makes a draft, which all results follow
//   POST assist   {"name": PATH, "text": ..., "offset": BYTES}
//   POST preview  {"set": {...}} says what `save` would write
//   POST save     {"set": {...}} writes the drafts and the what-ifs, all or none
//   POST note     {"set": {...}}
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/analysis/diff/diff.h"
#include "runtime/analysis/diff/margins.h"
#include "tools/page/drafts.h"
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

 private:
  std::vector<std::string> rule_files() const;
  void admit_typing(const Request& asked, LivePage* page);
  Record sources() const;
  Record assist(const Request& asked) const;
  Record save(const Request& asked, LivePage* page, bool is_preview);
  Record note(const Request& asked, LivePage* page) const;

  std::string rule_path_;
  Drafts drafts_;
  NoteWriter note_writer_;
  bool may_write_;
};

}  // namespace tare::page
