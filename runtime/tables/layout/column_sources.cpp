// Looks each column up, and says what is the likely cause where one is absent or found twice.
#include "runtime/tables/layout/column_sources.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/layout/spelling.h"
#include "runtime/tables/table/batch.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

class Matcher {
 public:
  Matcher(const View& view, const Header& header, const TableSpec& spec)
      : view_(view), header_(header), spec_(spec) {}

  ColumnSources run() {
    const ColumnFinder finder(header_.names);
    ColumnSources sources;
    std::vector<const ColumnSpec*> absent;
    std::vector<const ColumnSpec*> defaulted;
    for (const ColumnSpec& column : spec_.columns) {
      if (is_supplied(column, spec_.options) && !view_.sheet().title.empty()) {
        sources.emplace_back();
        continue;
      }
      const std::vector<size_t> found = finder.find(column);
      if (found.size() > 1) add(matched_twice(column, found), column);
      if (found.empty()) (column.fallback ? defaulted : absent).push_back(&column);
      sources.push_back(found.empty() ? std::nullopt : std::optional(found.front()));
    }
    if (!absent.empty()) add_absent(absent, spare_names(sources));
    if (!defaulted.empty()) add_misspelt(defaulted, spare_names(sources));
    if (!problems_.empty()) throw Error(std::move(problems_));
    return sources;
  }

 private:
  void add_absent(std::span<const ColumnSpec* const> absent,
                  const std::vector<std::string>& spare) {
    const std::optional<std::string> cause = shared_cause();
    for (const ColumnSpec* column : absent.first(std::min(absent.size(), kListedMistakes))) {
      Diagnostic problem = column->position ? beyond_header(*column) : not_named(*column, spare);
      add(cause ? problem.suggest(*cause) : problem, *column);
      if (cause) return;
    }
    if (absent.size() <= kListedMistakes) return;
    problems_.push_back(error(fmt::format("{} lacks {} of `{}`, of which these are the first {}",
                                          view_.sheet().name, counted(std::ssize(absent), "column"),
                                          spec_.name, kListedMistakes)));
  }

  // A `default:` stands in for a column that is absent, not for one that is spelt another way.
  void add_misspelt(std::span<const ColumnSpec* const> defaulted,
                    const std::vector<std::string>& spare) {
    const auto garbled = std::ranges::find_if_not(header_.names, utf8::is_text);
    for (const ColumnSpec* column : defaulted) {
      const std::string& name = wanted_name(*column);
      if (column->position || name.starts_with('$') || problems_.size() >= kListedMistakes)
        continue;
      const bool is_ascii = std::ranges::all_of(name, [](uint8_t byte) { return byte < 0x80; });
      if (!is_ascii && garbled != header_.names.end()) {
        add(error(fmt::format("`{}` may be the column `{}`, whose name is not UTF-8 text",
                              column->name, excerpt(*garbled)))
                .suggest(kEncodingHelp),
            *column);
      } else if (const auto found = misspelling_of(name, spare)) {
        add(error(fmt::format("`{}` is not in {}, but `{}` is", excerpt(name), view_.sheet().name,
                              *found))
                .suggest(
                    fmt::format("give `{}` the option `(from: \"{}\")`, or correct the name; if it "
                                "is something else, declare it as a column too",
                                column->name, *found)),
            *column);
      }
    }
  }

  std::vector<std::string> spare_names(const ColumnSources& sources) const {
    std::vector<std::string> spare = header_.names;
    for (const std::optional<size_t>& source : sources) {
      if (source) spare[*source].clear();
    }
    std::erase(spare, "");
    std::ranges::transform(spare, spare.begin(), excerpt);
    return spare;
  }

  // The help for one mistake that would explain every absent column.
  std::optional<std::string> shared_cause() const {
    if (!std::ranges::all_of(header_.names, utf8::is_text)) return kEncodingHelp;
    if (!spec_.options.header || spec_.options.grid || is_headerless(spec_.options)) return {};
    const Header better = likeliest_header(view_, spec_);
    if (better.matches <= header_.matches) return {};
    return fmt::format("the header seems to be row {}, and must {}",
                       view_.rows_before() + better.end_row,
                       header_place().span ? "come first" : "be named so in `header:`");
  }

  Diagnostic matched_twice(const ColumnSpec& column, const std::vector<size_t>& found) const {
    return error(fmt::format("`{}` could be column {} (`{}`) or column {} (`{}`)", column.name,
                             found[0] + 1, excerpt(header_.names[found[0]]), found[1] + 1,
                             excerpt(header_.names[found[1]])))
        .suggest(fmt::format("rename one of them, or give `{}` the option `(from: {})` or "
                             "`(from: {})`",
                             column.name, found[0] + 1, found[1] + 1));
  }

  Diagnostic beyond_header(const ColumnSpec& column) const {
    return error(fmt::format("`{}` is read from column {}, but the {} has {}", column.name,
                             column.position.value_or(0),
                             is_headerless(spec_.options) ? "table" : "header",
                             counted(std::ssize(header_.names), "column")));
  }

  Diagnostic not_named(const ColumnSpec& column, const std::vector<std::string>& spare) const {
    const std::string& name = wanted_name(column);
    Diagnostic problem =
        error(fmt::format("{} has no column `{}`", view_.sheet().name, excerpt(name)));
    if (spec_.options.grid) {
      return problem.suggest(
          "with `grid: true`, give each column `(from: \"$row\")`, `(from: \"$column\")` or "
          "`(from: \"$value\")`");
    }
    const std::vector<std::string> loose = loose_names(spare);
    if (const auto nearest = nearest_name(loose_name(name), loose)) {
      return problem.suggest(
          fmt::format("did you mean `{0}`? Then give `{1}` the option `(from: \"{0}\")`",
                      spare[std::ranges::find(loose, *nearest) - loose.begin()], column.name));
    }
    if (!spare.empty()) problem.note("no declared column reads " + list_names(spare, "or"));
    return problem.suggest(fmt::format(
        "add it, give `{}` a `default:`, or name its header with `(from: \"...\")`", column.name));
  }

  Place header_place() const { return view_.places()(header_.first_row, {}); }

  void add(Diagnostic problem, const ColumnSpec& column) {
    problems_.push_back(located(std::move(problem), header_place()));
    problems_.back().at(column.declared, "declared here");
  }

  const View& view_;
  const Header& header_;
  const TableSpec& spec_;
  Diagnostics problems_;
};

}  // namespace

ColumnSources match_columns(const View& view, const Header& header, const TableSpec& spec) {
  return Matcher(view, header, spec).run();
}

}  // namespace tare::io
