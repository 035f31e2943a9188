// Saves through `apply`, so the files are read back before any is replaced.
#include "tools/page/editing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/analysis/diff/snapshot.h"
#include "runtime/analysis/records/fields.h"
#include "support/json/json.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/page/assistance.h"

namespace tare::page {
namespace {

constexpr size_t kMostNoteLines = 200;

bool is_same_file(const std::string& one, const std::string& other) {
  return assist::identity_of(one) == assist::identity_of(other);
}

std::string text_through(const FileAccess& files, const std::string& path, const Drafts& drafts) {
  const FileAnswer answer = files(path);
  return answer.contents ? *answer.contents : drafts.saved_text(path);
}

// With the patterns that its tables are read from.
std::vector<std::string> files_named_by(Evaluation& evaluation) {
  std::vector<std::string> paths = evaluation.input_files();
  for (const Table& table : evaluation.model().tables) {
    if (table.origin == Origin::File) paths.push_back(table.path);
  }
  for (const auto& [table, path] : evaluation.options().data) paths.push_back(path);
  return paths;
}

Evaluation& sound_evaluation(LivePage* page, const WhatIfs& what_ifs) {
  if (page == nullptr || page->has_broken_files()) {
    throw Error(error("the rules or their data have a mistake, so the what-ifs cannot be placed")
                    .suggest("mend it first, or reset the what-ifs"));
  }
  return page->under(what_ifs);
}

Record saved_change(const apply::Change& change) {
  return {{"knob", change.knob.name},
          {"place", change.place},
          {"old", show_value(change.knob.stored, change.knob.format)},
          {"new", show_value(change.knob.value, change.knob.format)}};
}

}  // namespace

Editing::Editing(std::string rule_path, FileAccess files, NoteWriter note_writer, bool may_write)
    : rule_path_(std::move(rule_path)),
      drafts_(std::move(files)),
      note_writer_(note_writer),
      may_write_(may_write) {}

bool Editing::answers(std::string_view route) {
  constexpr auto kRoutes =
      std::to_array<std::string_view>({"sources", "edit", "assist", "preview", "save", "note"});
  return std::ranges::count(kRoutes, route) > 0;
}

std::string Editing::answer(std::string_view route, std::string_view request, LivePage* page) {
  try {
    const Request asked = read_request(request);
    if (route == "sources") return to_json(sources());
    if (route == "note") return to_json(note(asked, page));
    if (route == "preview" || route == "save") return to_json(save(asked, page, route != "save"));
    admit_typing(asked, page);
    if (route == "assist") return to_json(assist(asked));
    drafts_.put({asked.name, asked.text, asked.base});
    return "{}";
  } catch (const Error& problem) {
    return problem_json(problem);
  }
}

// Only files that hold rules, so a draft that imports some other file does not get its text.
std::vector<std::string> Editing::rule_files() const {
  const assist::Analysis analysis(rule_path_, text_through(files(), rule_path_, drafts_), files());
  std::vector<std::string> paths{rule_path_};
  const auto add = [&](const std::string& path) {
    if (std::ranges::none_of(paths, std::bind_front(is_same_file, path))) paths.push_back(path);
  };
  for (const auto& source : analysis.sources()) {
    if (source->name().ends_with(".tare")) add(source->name());
  }
  for (const Draft& draft : drafts_.all()) add(draft.path);
  return paths;
}

void Editing::admit_typing(const Request& asked, LivePage* page) {
  const std::vector<std::string> editable = rule_files();
  if (std::ranges::count(editable, asked.name) == 0)
    throw Error(error(fmt::format("`{}` is not one of these rules' files", printable(asked.name))));
  if (may_write_ || !drafts_.all().empty()) return;
  // After a broken save the evaluation is an earlier one, which read only what it was allowed to.
  std::vector<std::string> readable = editable;
  if (page != nullptr)
    std::ranges::move(files_named_by(page->evaluation()), std::back_inserter(readable));
  drafts_.confine_to(readable);
}

Record Editing::sources() const {
  const std::vector<Draft> drafts = drafts_.all();
  const auto entry = [&](const std::string& path) {
    Record file{{"path", path}, {"saved", drafts_.saved_text(path)}};
    if (const auto draft = std::ranges::find(drafts, path, &Draft::path); draft != drafts.end())
      file.push_back({"draft", Record{{"text", draft->text}, {"base", draft->base}}});
    return file;
  };
  return {Field{"files", records::list_of(rule_files(), entry)}};
}

Record Editing::assist(const Request& asked) const {
  const FileAccess typed = [&, others = drafts_.files_for_typing()](const std::string& path) {
    FileAnswer answer = others(path);
    if (is_same_file(path, asked.name))
      answer.contents = std::make_shared<const std::string>(asked.text);
    return answer;
  };
  return assistance(assist::Analysis(rule_path_, text_through(typed, rule_path_, drafts_), typed),
                    asked);
}

Record Editing::save(const Request& asked, LivePage* page, bool is_preview) {
  if (!may_write_) {
    throw Error(error("this page cannot change files")
                    .suggest("start `tare serve` with `--write`, and open the address it prints"));
  }
  apply::Edit edit;
  if (!asked.what_ifs.empty()) edit = apply::plan_edit(sound_evaluation(page, asked.what_ifs));
  drafts_.add_to(edit.files);
  if (!is_preview) {
    apply::replace_files(edit.files);
    drafts_.clear();
  }
  const auto path_of = [](const apply::NewFile& file) { return file.path; };
  return {{"changes", records::list_of(edit.changes, saved_change)},
          {"files", records::list_of(edit.files, path_of)}};
}

Record Editing::note(const Request& asked, LivePage* page) const {
  Evaluation& evaluation = sound_evaluation(page, asked.what_ifs);
  const diff::Snapshot after = diff::take_snapshot(evaluation);
  const diff::Diff changes = diff::compare(diff::take_snapshot(*evaluation.stored()), after);
  return {Field{"note", note_writer_(changes, diff::margins_of(evaluation), "", kMostNoteLines)}};
}

}  // namespace tare::page
