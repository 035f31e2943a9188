// Checks all that could stop a file from being replaced before it replaces the first.
#include <fmt/format.h>

#include <deque>
#include <filesystem>

#include "runtime/analysis/apply/drafts.h"
#include "support/platform/output_file.h"
#include "support/text/wording.h"

namespace tare::apply {
namespace {

namespace fs = std::filesystem;

// Each holds an open file until it is in place.
constexpr size_t kFilesAtOnce = 128;

Error not_writable(const NewFile& file, std::string_view cause, std::string help) {
  return Error(error(fmt::format("cannot write `{}`: {}", printable(file.path), cause))
                   .suggest(std::move(help)));
}

// Excel and LibreOffice each keep a small file beside one that they have open.
void require_closed(const NewFile& file, const fs::path& path) {
  const std::string name = path.filename().string();
  for (const std::string& marker : {"~$" + name, ".~lock." + name + '#'}) {
    std::error_code ignored;
    if (!fs::exists(path.parent_path() / marker, ignored)) continue;
    throw not_writable(
        file, "a spreadsheet has it open, and would undo the change at its next save",
        fmt::format("close it there; if it is closed, delete `{}` beside it", printable(marker)));
  }
}

void require_replaceable(const NewFile& file) {
  if (file.location.empty())
    throw not_writable(file, "the program that runs these rules gave its contents",
                       "have that program save the change");
  std::error_code problem;
  require_closed(file, file.location);
  require_closed(file, fs::weakly_canonical(file.location, problem));
  if (fs::hard_link_count(file.location, problem) > 1 && !problem) {
    throw not_writable(file, "it has other names (hard links), which would keep the old values",
                       "make those symbolic links");
  }
  const fs::perms writing =
      fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  if ((fs::status(file.location, problem).permissions() & writing) == fs::perms::none)
    throw not_writable(file, "it is read-only", "check it out, or allow writing to it");
}

void require_as_read(const NewFile& file) {
  if (!file.before) {
    if (std::error_code ignored; fs::exists(fs::symlink_status(file.location, ignored)))
      throw not_writable(file, "another program has made a file of that name",
                         "move that one away");
    return;
  }
  const io::FileBytes bytes(file.location, {});
  if (bytes.size() != file.before->size() || bytes.text(0, bytes.size()) != *file.before)
    throw changed_since_read(file.path);
}

void put_back(std::span<const NewFile> files, Diagnostics& problems) {
  for (const NewFile& file : files) {
    if (!file.before) {
      std::error_code ignored;
      fs::remove(file.location, ignored);
      continue;
    }
    try {
      OutputFile output(file.location, {});
      output.write(*file.before);
      output.commit();
    } catch (const Error&) {
      problems.push_back(error(
          fmt::format("`{}` has its new values, and could not be put back", printable(file.path))));
    }
  }
}

}  // namespace

void replace_files(std::span<const NewFile> files) {
  std::ranges::for_each(files, require_replaceable);
  size_t replaced = 0;
  try {
    while (replaced < files.size()) {
      const std::span<const NewFile> some =
          files.subspan(replaced, std::min(kFilesAtOnce, files.size() - replaced));
      std::deque<OutputFile> outputs;
      for (const NewFile& file : some) {
        outputs.emplace_back(file.location, std::span<const std::string>()).write(*file.after);
        outputs.back().save_draft();
      }
      std::ranges::for_each(some, require_as_read);
      for (OutputFile& output : outputs) {
        output.commit();
        ++replaced;
      }
    }
  } catch (const Error& failure) {
    Diagnostics problems = failure.diagnostics();
    put_back(files.first(replaced), problems);
    throw Error(std::move(problems));
  }
}

}  // namespace tare::apply
