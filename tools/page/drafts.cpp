// Lays drafts over the files, and gives each back the line ends that its file has.
#include "tools/page/drafts.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/platform/file_bytes.h"
#include "support/text/wording.h"
#include "tools/assist/assist.h"

namespace tare::page {
namespace {

std::string spelled_like(std::string_view saved, std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const bool has_returns = saved.find("\r\n") != std::string_view::npos;
  std::string spelled(saved.starts_with(kByteOrderMark) ? kByteOrderMark : "");
  for (const char letter : text) {
    if (letter == '\n' && has_returns) spelled += '\r';
    spelled += letter;
  }
  return spelled;
}

}  // namespace

std::string whole_file(const io::DataFile& file) {
  const io::FileBytes bytes(file, {});
  return std::string(bytes.text(0, bytes.size()));
}

FileAnswer Drafts::answer(const std::string& path, bool is_typing) const {
  FileAnswer given = saved_ ? saved_(path) : FileAnswer();
  const std::lock_guard lock(mutex_);
  if (given.refusal || (drafts_.empty() && !is_typing)) return given;
  const std::string identity = assist::identity_of(path);
  // What has contents already was dropped on the page.
  if (readable_ && !given.contents && !readable_->contains(identity))
    return {.refusal = "the page can name a new file only if `tare serve` was given `--write`"};
  if (const auto draft = drafts_.find(identity); draft != drafts_.end())
    given.contents = std::make_shared<const std::string>(draft->second.text);
  return given;
}

FileAccess Drafts::files() const {
  return [this](const std::string& path) { return answer(path, false); };
}

FileAccess Drafts::files_for_typing() const {
  return [this](const std::string& path) { return answer(path, true); };
}

void Drafts::confine_to(const std::vector<std::string>& paths) {
  const std::lock_guard lock(mutex_);
  readable_.emplace();
  for (const std::string& path : paths) readable_->insert(assist::identity_of(path));
}

void Drafts::put(Draft draft) {
  const std::lock_guard lock(mutex_);
  const std::string identity = assist::identity_of(draft.path);
  if (draft.text == draft.base) {
    drafts_.erase(identity);
  } else {
    drafts_[identity] = std::move(draft);
  }
}

void Drafts::clear() {
  const std::lock_guard lock(mutex_);
  drafts_.clear();
}

std::vector<Draft> Drafts::all() const {
  const std::lock_guard lock(mutex_);
  std::vector<Draft> drafts;
  for (const auto& [identity, draft] : drafts_) drafts.push_back(draft);
  return drafts;
}

std::string Drafts::saved_text(const std::string& path) const {
  return Source::make(path, whole_file(io::DataFile(path, saved_)))->text();
}

void Drafts::add_to(std::vector<apply::NewFile>& files) const {
  for (const Draft& draft : all()) {
    const io::DataFile file(draft.path, saved_);
    if (const auto& reason = file.answer.write_refusal)
      throw Error(error(fmt::format("cannot write `{}`: {}", printable(draft.path), *reason)));
    const auto before = std::make_shared<const std::string>(whole_file(file));
    if (Source::make(draft.path, *before)->text() != draft.base) {
      throw Error(error(fmt::format("`{}` has been saved by another program since you began to "
                                    "edit it here, so nothing was written",
                                    printable(draft.path)))
                      .suggest("copy what you want to keep, and then discard your edits"));
    }
    std::string text = draft.text;
    std::erase_if(files, [&](const apply::NewFile& later) {
      if (assist::identity_of(later.path) != assist::identity_of(draft.path)) return false;
      text = *later.after;
      return true;
    });
    files.push_back({draft.path, file.location(), before,
                     std::make_shared<const std::string>(spelled_like(*before, text))});
  }
}

}  // namespace tare::page
