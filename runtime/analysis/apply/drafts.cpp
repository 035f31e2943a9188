// Reads each file once, and puts its changes together.
#include "runtime/analysis/apply/drafts.h"

#include <fmt/format.h>

#include <filesystem>

#include "runtime/formulas/dependents.h"
#include "runtime/tables/workbook/edit/edit_workbook.h"
#include "support/text/wording.h"

namespace tare::apply {
namespace {

std::string identity_of(const std::string& location) {
  std::error_code problem;
  const std::filesystem::path whole =
      std::filesystem::weakly_canonical(std::filesystem::absolute(location, problem), problem);
  return problem ? location : whole.string();
}

std::string new_workbook(const Draft& draft) {
  const auto file = std::make_shared<io::Workbook>(io::FileBytes(draft.file, {}), Span{});
  io::WorkbookChanges changes = io::changes_to(*file, draft.workbook_cells);
  std::vector<formulas::CellId> changed;
  for (const auto& [sheet, on_sheet] : changes) {
    for (const auto& [address, cell] : on_sheet.cells) changed.push_back({sheet, address});
  }
  formulas::Book book(file);
  for (const formulas::CellId& cell : formulas::dependents(book, changed))
    changes[cell.sheet].stale.insert(cell.address);
  return io::edited_workbook(*file, changes);
}

}  // namespace

Draft& Drafts::of(const std::string& path) {
  if (const auto known = by_path_.find(path); known != by_path_.end()) return *known->second;
  const io::DataFile file(path, files_);
  if (const auto& reason = file.answer.write_refusal)
    throw Error(error(fmt::format("cannot write `{}`: {}", printable(path), *reason)));
  const std::string location = file.answer.contents ? "" : file.location();
  const auto [entry, is_new] =
      drafts_.try_emplace(identity_of(location.empty() ? path : location), Draft{file, location});
  Draft& draft = entry->second;
  if (is_new) {
    const io::FileBytes bytes(file, {});
    draft.file.answer.contents = std::make_shared<const std::string>(bytes.text(0, bytes.size()));
    bytes.require_unchanged();
    draft.version = bytes.version();
  }
  return *(by_path_[path] = &draft);
}

std::vector<NewFile> Drafts::finish() {
  std::vector<NewFile> files;
  for (auto& [identity, draft] : drafts_) {
    const std::shared_ptr<const std::string>& before = draft.file.answer.contents;
    std::string after = draft.workbook_cells.empty()
                            ? io::spliced(*before, std::move(draft.splices))
                            : new_workbook(draft);
    files.push_back({draft.file.path, draft.location, before,
                     std::make_shared<const std::string>(std::move(after))});
  }
  return files;
}

FileAccess with_new_files(const FileAccess& files, std::span<const NewFile> edited) {
  const auto contents =
      std::make_shared<std::map<std::string, std::shared_ptr<const std::string>>>();
  for (const NewFile& file : edited)
    (*contents)[identity_of(file.location.empty() ? file.path : file.location)] = file.after;
  return [files, contents](const std::string& path) {
    FileAnswer answer = files ? files(path) : FileAnswer{};
    if (answer.refusal) return answer;
    const auto found =
        contents->find(identity_of(answer.contents ? path : answer.other_path.value_or(path)));
    if (found != contents->end()) answer.contents = found->second;
    return answer;
  };
}

Error changed_since_read(const std::string& path) {
  return Error(error(fmt::format("`{}` has changed since it was read, so nothing was written",
                                 printable(path)))
                   .suggest("load the rules again, and make the change once more"));
}

}  // namespace tare::apply
