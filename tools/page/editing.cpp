// Saves through `apply`, so the files are read back before any is replaced.
#include "tools/page/editing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "runtime/analysis/diff/snapshot.h"
#include "runtime/analysis/records/fields.h"
#include "support/json/json.h"
#include "support/platform/paths.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/page/assistance.h"
#include "tools/page/sharing.h"
#include "tools/page/starter.h"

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

// Some may be patterns, or missing.
void add_data_paths(const Model& model, std::vector<std::string>& paths) {
  for (const Table& table : model.tables) {
    if (table.origin == Origin::File) paths.push_back(table.path);
  }
  for (const Definition& param : model.params) {
    if (param.source) paths.push_back(param.source->path);
  }
}

std::vector<std::string> files_named_by(Evaluation& evaluation) {
  std::vector<std::string> paths = evaluation.input_files();
  add_data_paths(evaluation.model(), paths);
  for (const auto& [table, path] : evaluation.options().data) paths.push_back(path);
  return paths;
}

// Throws `Error` if several have the name.
std::optional<std::string> path_with_name(const std::string& name,
                                          const std::vector<std::string>& paths) {
  std::optional<std::string> found;
  for (const std::string& path : paths) {
    if (std::filesystem::path(path).filename() != name) continue;
    if (found && !is_same_file(*found, path)) {
      throw Error(error(fmt::format("`{}` could be `{}` or `{}`", printable(name),
                                    printable(*found), printable(path)))
                      .suggest("copy it over the one that you mean; this page follows"));
    }
    found = path;
  }
  return found;
}

Record report_of(const Evaluation& evaluation, const WhatIfs& what_ifs) {
  return {Field{"html", report_html(*evaluation.copy(), what_ifs)}};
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
      dropped_(std::move(files), may_write),
      drafts_(dropped_.files()),
      note_writer_(note_writer),
      may_write_(may_write) {}

bool Editing::answers(std::string_view route) {
  constexpr auto kRoutes =
      std::to_array<std::string_view>({"sources", "edit", "assist", "preview", "save", "note",
                                       "drop", "paste", "forget", "report"});
  return std::ranges::count(kRoutes, route) > 0;
}

std::string Editing::answer(std::string_view route, std::string_view request, LivePage* page) {
  try {
    const Request asked = read_request(request);
    if (route == "sources") return to_json(sources());
    if (route == "note") return to_json(note(asked, page));
    if (route == "preview" || route == "save") return to_json(save(asked, page, route != "save"));
    if (route == "drop" || route == "paste")
      return to_json(place(asked.name, page, route == "drop"));

    if (route == "report") return to_json(report_of(sound_evaluation(page, {}), asked.what_ifs));
    if (route == "forget") {
      dropped_.forget(asked.name);
      return "{}";
    }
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
  // While the files are broken, the evaluation may be that of a draft, which named a dropped file.
  if (std::exchange(is_confined_, true) && page != nullptr && page->has_broken_files()) return;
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
  dropped_.add_to(edit.files);
  if (!is_preview) {
    apply::replace_files(edit.files);
    drafts_.clear();
    dropped_.clear();
  }
  const auto path_of = [](const apply::NewFile& file) { return file.path; };
  List created;
  for (const apply::NewFile& file : edit.files) {
    if (!file.before) created.emplace_back(file.path);
  }
  return {{"changes", records::list_of(edit.changes, saved_change)},
          {"created", created},
          {"files", records::list_of(edit.files, path_of)}};
}

Record Editing::place(const std::string& name, LivePage* page, bool may_replace) {
  if (name.empty() || name.starts_with('.') || name.ends_with(".tare") ||
      name.find_first_of("/\\:*?[") != std::string::npos || printable(name) != name)
    throw Error(error(fmt::format("`{}` cannot be the name of a data file here", printable(name)))
                    .suggest("rename it, and drop it again"));
  std::vector<std::string> named;
  if (page != nullptr) named = files_named_by(page->evaluation());
  try {
    add_data_paths(*load_model(rule_path_, files()), named);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the editor lists the draft's mistakes
  }
  if (const auto known = may_replace ? path_with_name(name, named) : std::nullopt) {
    dropped_.place(name, *known);
    return {Field{"path", *known}};
  }
  std::ranges::move(dropped_.paths(), std::back_inserter(named));
  const std::string path =
      dropped_.free_path(path_text(std::filesystem::path(rule_path_).parent_path() / name), named);
  dropped_.place(name, path);
  try {
    Record starter =
        starter_record({.data_path = path, .rule_path = rule_path_, .files = dropped_.files()});
    starter.push_back({"path", path});
    return starter;
  } catch (const Error&) {
    dropped_.forget(path);
    throw;
  }
}

std::string Editing::shared_files(std::string_view request, LivePage& page) const {
  Evaluation& evaluation = sound_evaluation(&page, read_request(request).what_ifs);
  List listed;
  std::string bytes;
  for (const SharedFile& file : files_to_share(rule_path_, evaluation, files())) {
    const std::string whole = whole_file({file.path, files()});
    listed.emplace_back(List{file.shared_path, records::count(whole.size())});
    bytes += whole;
  }
  return JsonObject().add("files", listed).written().text() + '\n' + bytes;
}

Record Editing::note(const Request& asked, LivePage* page) const {
  Evaluation& evaluation = sound_evaluation(page, asked.what_ifs);
  diff::SnapshotPair pair(evaluation);
  pair.take_old(*evaluation.stored());
  const diff::Diff changes = diff::compare(pair.before, pair.after);
  return {Field{"note", note_writer_(changes, diff::margins_of(evaluation), "", kMostNoteLines)}};
}

}  // namespace tare::page
