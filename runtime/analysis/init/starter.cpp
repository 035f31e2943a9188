// Picks a file's table and takes it through drafting and verifying.
#include "runtime/analysis/init/starter.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "runtime/analysis/init/cell_types.h"
#include "runtime/analysis/init/draft_table.h"
#include "runtime/analysis/init/names.h"
#include "runtime/analysis/init/rule_text.h"
#include "runtime/analysis/init/verify.h"
#include "runtime/analysis/init/workbook/book_starter.h"
#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/workbook/read_workbook.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/data_file.h"
#include "support/platform/glob.h"
#include "support/platform/large_stack.h"
#include "support/platform/paths.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::init {
namespace {

namespace fs = std::filesystem;

struct Candidate {
  const io::FoundTable* table = nullptr;
  Outline outline;
  // Greater for what is more like a table of stats.
  std::tuple<bool, bool, size_t> likeness;

  std::string label() const {
    return table->options.sheet.value_or(table->options.path.value_or(""));
  }
};

std::vector<Candidate> candidates_in(const std::vector<io::FoundTable>& tables) {
  std::vector<Candidate> candidates;
  for (const io::FoundTable& table : tables) {
    const std::optional<Outline> outline = outline_of(table);
    if (!outline) continue;
    size_t numbers = 0;
    for (const size_t row : outline->records) {
      numbers += std::ranges::count_if(table.cells.rows[row], [](const io::Cell& cell) {
        return number_in(cell).value_or(0) != 0;
      });
    }
    candidates.push_back(
        {&table,
         *outline,
         {!table.hidden, !outline->headerless, numbers + outline->records.size()}});
  }
  return candidates;
}

std::optional<std::string> note_on_others(const std::vector<Candidate>& candidates,
                                          const Candidate& chosen) {
  std::vector<std::string> others;
  for (const Candidate& other : candidates) {
    if (&other != &chosen && !other.label().empty()) others.push_back(printable(other.label()));
  }
  if (others.empty()) return {};
  const std::string label = printable(chosen.label());
  return fmt::format("this reads {}; `tare init` with `{}` can read {} instead",
                     label.empty() ? "the outermost records" : '`' + label + '`',
                     chosen.table->options.sheet ? "--sheet" : "--path", list_names(others, "or"));
}

// A glob such as `units/*.json` is named after its folder.
std::string table_name(const Request& request) {
  if (request.table_name) {
    if (is_valid_name(*request.table_name)) return *request.table_name;
    throw Error(
        error(fmt::format("`{}` cannot be the name of a table", printable(*request.table_name)))
            .suggest("use letters, digits and `_`, start with a letter, and avoid reserved "
                     "words such as `in`"));
  }
  const fs::path path = request.data_path;
  std::string stem = path.stem().string();
  if (snake_case(stem).empty()) stem = path.parent_path().filename().string();
  std::set<std::string> taken;
  return claim_name(stem, "data", taken);
}

std::string path_from_rules(const Request& request) {
  if (!request.rule_path) return request.data_path;
  const fs::path data = fs::absolute(request.data_path);
  std::error_code problem;
  const fs::path folder =
      fs::relative(data.parent_path(), fs::absolute(*request.rule_path).parent_path(), problem);
  return path_text(problem || folder.empty() ? data
                                             : (folder / data.filename()).lexically_normal());
}

// Every column is declared, so every cell must be readable.
void require_utf8(const io::Sheet& sheet) {
  for (size_t row = 0; row < sheet.rows.size(); ++row) {
    for (size_t column = 0; const io::Cell& cell : sheet.rows[row]) {
      if (!utf8::is_text(cell.text)) {
        throw Error(io::located(
            error(fmt::format("`{}` is not UTF-8 text", io::excerpt(cell.text)))
                .suggest(
                    "save the file as UTF-8, or name its encoding, as in `--encoding windows-1252` "
                    "for "
                    "Western Europe and the Americas; others are `windows-1250`, `windows-1251`, "
                    "`shift_jis`, `gbk` and `euc-kr`"),
            sheet.place(row, column)));
      }
      ++column;
    }
  }
}

bool names_one_file(const Request& request) {
  return io::DataFile(request.data_path, request.files).answer.contents ||
         io::matching_files(request.data_path) == std::vector{request.data_path};
}

Error no_table(const Request& request, std::string help) {
  return Error(error(fmt::format("`{}` has no table to read", printable(request.data_path)))
                   .suggest(std::move(help)));
}

}  // namespace

std::string FormulaReport::summary() const {
  return fmt::format("carried {} of {} formula cells", carried, total);
}

Starter make_starter(const Request& request) {
  const std::string name = table_name(request);
  if (io::is_workbook(io::format_of(request.data_path, request.options, {})) &&
      names_one_file(request)) {
    std::optional<Starter> whole;
    on_large_stack([&] { whole = start_from_workbook(request, path_from_rules(request), name); });
    if (whole) return std::move(*whole);
  }
  const std::vector<io::FoundTable> tables =
      io::sample_file(request.data_path, request.options, kSampledRows, request.files);
  const std::vector<Candidate> candidates = candidates_in(tables);
  if (candidates.empty())
    throw no_table(request, "it needs a row of column names, with rows of values under it");
  const Candidate& chosen = *std::ranges::max_element(candidates, {}, &Candidate::likeness);

  require_utf8(chosen.table->cells);
  Draft draft = draft_table(*chosen.table, chosen.outline, name);
  if (std::ranges::all_of(draft.columns, &DraftColumn::left_out)) {
    throw no_table(request, "every column is empty, or has dates or errors in it");
  }
  draft.path = path_from_rules(request);
  if (!request.options.sheet && !request.options.path) {
    if (const auto note = note_on_others(candidates, chosen))
      draft.notes.insert(draft.notes.begin(), *note);
  }
  make_it_run(draft, request.rule_path.value_or("rules.tare"), request.files);
  return {rule_text(draft), draft.notes};
}

}  // namespace tare::init
