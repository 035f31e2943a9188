// Words each change, and counts those that there is no room for.
#include "tools/command/output/diff_wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "support/diagnostics/limits.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/change_wording.h"
#include "tools/command/output/check_report.h"

namespace tare::cli {
namespace {

constexpr size_t kFailuresQuoted = 3;

// Takes lines until it is full, and from then on only counts them by kind.
class LimitedLines {
 public:
  LimitedLines(DiffLines& lines, size_t limit) : lines_(lines), room_(limit) {}

  void add(const std::string& kind, const auto& make_line) {
    if (room_ == 0) {
      ++left_out_[kind];
      return;
    }
    --room_;
    lines_.push_back(make_line());
  }

  void finish(const std::string& table = {}) {
    int64_t total = 0;
    std::vector<std::string> counts;
    for (const auto& [kind, count] : std::exchange(left_out_, {})) {
      total += count;
      if (!kind.empty()) counts.push_back(fmt::format("{} {}", kind, with_commas(count)));
    }
    if (total == 0) return;
    lines_.push_back(
        {.change = fmt::format(
             "and {} more{}{}{}", with_commas(total), table.empty() ? "" : " in ", table,
             counts.empty() ? "" : fmt::format(" ({})", fmt::join(counts, ", ")))});
  }

 private:
  DiffLines& lines_;
  size_t room_;
  std::map<std::string, int64_t> left_out_;
};

std::string row_words(const std::string& table, const diff::RowName& row) {
  const std::string key = table + '.' + row.key;
  return row.name.empty() || row.name == row.key
             ? key
             : fmt::format("{} ({})", key, clipped_value(row.name));
}

DiffLine change_line(std::string subject, std::string part, const diff::Subject& what,
                     const diff::Change& change) {
  DiffLine line{std::move(subject), std::move(part), change_text(what, change)};
  std::vector<std::string> remarks{size_words(what, change)};
  if (change.verdict != diff::Verdict::None) {
    const bool is_buff = change.verdict == diff::Verdict::Buff;
    remarks.emplace_back(is_buff ? "buff" : "nerf");
    line.tone = is_buff ? Tone::Good : Tone::Bad;
  }
  if (change.large) remarks.emplace_back("large");
  std::erase(remarks, "");
  line.remarks = fmt::format("{}", fmt::join(remarks, ", "));
  return line;
}

DiffLine rule_line(const diff::RuleChange& rule) {
  using enum diff::RuleChange::Kind;
  const bool is_check = rule.what == "check" || rule.what == "warn";
  DiffLine line{rule.what + ' ' + (is_check ? '"' + rule.name + '"' : rule.name)};
  const auto or_else = [](const std::string& text, const char* instead) {
    return text.empty() ? instead : text;
  };
  if (rule.kind == Added || rule.kind == Removed) {
    line.change = rule.kind == Added ? "added" : "removed";
  } else if (rule.kind == Formula) {
    const auto [was, now] = clipped_pair(rule.before, rule.after);
    const char* const instead = rule.what == "table" ? "every row" : "an input";
    line.change = "rewritten";
    line.details = {"was: " + or_else(was, instead), "now: " + or_else(now, instead)};
  } else if (rule.kind == Option) {
    const auto [was, now] = clipped_pair(rule.before, rule.after);
    const char* const instead = rule.what == "unit" ? "no formula" : "not given";
    line.change =
        fmt::format("{}: {} → {}", rule.option, or_else(was, instead), or_else(now, instead));
  } else {
    line.change = fmt::format("{}: {} → {}", rule.kind == Key ? "key" : "measure",
                              or_else(rule.before, "none"), or_else(rule.after, "none"));
  }
  return line;
}

DiffLine added_line(const std::string& table, const diff::AddedRow& added) {
  std::vector<std::string> inputs;
  inputs.reserve(added.inputs.size());
  for (const NamedValue& input : added.inputs)
    inputs.push_back(input.name + ' ' + clipped_value(value_words(input.value, input.format)));
  DiffLine line{.subject = row_words(table, added.row), .change = "added"};
  if (!inputs.empty()) line.details = {fmt::format("{}", fmt::join(inputs, ", "))};
  return line;
}

DiffLine check_line(const diff::CheckChange& check, std::string change, std::optional<Tone> tone) {
  const CheckResult& now = check.now;
  DiffLine line{.subject = fmt::format("{} \"{}\"", now.warn ? "warn" : "check", now.name),
                .change = std::move(change),
                .tone = tone};
  if (now.has_rows && now.failed > 0) {
    line.remarks = row_counts(now);
    if (check.failed_before > 0) line.remarks += "; was " + with_commas(check.failed_before);
  }
  for (const CheckFailure& failure : check.new_failures) {
    if (line.details.size() == kFailuresQuoted) break;
    const std::string words = clipped_value(failure.message());
    line.details.push_back(failure.key + (failure.key.empty() || words.empty() ? "" : ": ") +
                           words);
  }
  std::erase(line.details, "");
  return line;
}

class DiffWorder {
 public:
  DiffWorder(const diff::Diff& diff, size_t limit) : diff_(diff), limit_(limit) {
    word_list(wording.rules, diff.rules, rule_line);
    word_values();
    for (const diff::TableDiff& table : diff.tables) word_table(table);
    large_.finish();
    for (const std::string& table : diff.not_compared) {
      wording.effects.push_back({.subject = table,
                                 .change = "not compared",
                                 .remarks = fmt::format("it has more than {} cells",
                                                        with_commas(limits::kComparedCells))});
    }
    word_checks();
    word_creep();
    summarize();
  }

  DiffWording wording;

 private:
  void word_list(DiffLines& lines, const auto& items, const auto& make_line) const {
    LimitedLines limited(lines, limit_);
    for (const auto& item : items) limited.add("", [&] { return make_line(item); });
    limited.finish();
  }

  void count_change(const diff::Subject& subject, const diff::Change& change, const auto& line) {
    ++(subject.input ? inputs_ : effects_);
    if (subject.input && change.large) large_.add("", line);
  }

  void word_values() {
    LimitedLines inputs(wording.inputs, limit_);
    LimitedLines effects(wording.effects, limit_);
    for (const diff::ValueChange& value : diff_.values) {
      const auto line = [&] {
        return change_line(value.subject.name + (value.fitted ? " (fitted)" : ""), "",
                           value.subject, value.change);
      };
      (value.subject.input ? inputs : effects).add("", line);
      count_change(value.subject, value.change, line);
    }
    inputs.finish();
    effects.finish();
  }

  void word_table(const diff::TableDiff& table) {
    LimitedLines inputs(wording.inputs, limit_);
    LimitedLines effects(wording.effects, limit_);
    LimitedLines flips(wording.flips, limit_);
    // A generated table's rows come and go with those of other tables.
    if (table.generated) {
      for (const auto& [count, verb] : {std::pair{std::ssize(table.added), " added"},
                                        {std::ssize(table.removed), " removed"}}) {
        if (count > 0)
          wording.effects.push_back(
              {.subject = table.name, .change = counted(count, "row") + verb});
      }
    } else {
      for (const diff::AddedRow& row : table.added)
        inputs.add("added", [&] { return added_line(table.name, row); });
      for (const diff::RowName& row : table.removed)
        inputs.add("removed", [&] { return DiffLine{row_words(table.name, row), "", "removed"}; });
      added_ += std::ssize(table.added);
      removed_ += std::ssize(table.removed);
    }
    for (const diff::RowChange& row : table.changed) {
      for (const diff::CellChange& cell : row.cells) {
        const diff::Subject& column = table.columns[cell.column];
        const auto line = [&] {
          return change_line(row_words(table.name, row.row), column.name, column, cell.change);
        };
        (cell.change.flipped ? flips : column.input ? inputs : effects).add(column.name, line);
        count_change(column, cell.change, line);
      }
      flipped_ +=
          std::ranges::any_of(row.cells, [](const auto& cell) { return cell.change.flipped; }) ? 1
                                                                                               : 0;
    }
    for (LimitedLines* lines : {&inputs, &effects, &flips}) lines->finish(table.name);
  }

  void word_checks() {
    word_list(wording.checks, diff_.broken, [](const auto& check) {
      return check_line(check, "broken", check.now.warn ? Tone::Caution : Tone::Bad);
    });
    word_list(wording.checks, diff_.fixed,
              [](const auto& check) { return check_line(check, "fixed", Tone::Good); });
    word_list(wording.checks, diff_.altered, [](const diff::CheckChange& check) {
      if (check.now.status == CheckStatus::Passed)
        return check_line(check, "now has rows, and passes", {});
      return check_line(check, check.now.failed > 0 ? "still fails" : "now checks nothing",
                        Tone::Caution);
    });
  }

  void word_creep() {
    word_list(wording.creep, diff_.drifts, [](const diff::Drift& drift) {
      return change_line(drift.table, "mean " + drift.column.name, drift.column, drift.mean);
    });
    word_list(wording.creep, diff_.new_bests, [](const diff::NewBest& best) {
      return DiffLine{row_words(best.table, best.row), "best " + best.column.name,
                      change_text(best.column, best.change),
                      "new, and better than " + row_words(best.table, best.old_best) + " was",
                      Tone::Caution};
    });
  }

  void summarize() {
    std::vector<std::string> parts;
    const auto mention = [&](int64_t count, std::string_view noun, std::string_view verb) {
      if (count > 0) parts.push_back(fmt::format("{} {}", counted(count, noun), verb));
    };
    mention(std::ssize(diff_.rules), "change", "to the rules");
    mention(added_, "row", "added");
    mention(removed_, "row", "removed");
    mention(inputs_, "input", "changed");
    mention(effects_, "result", "changed");
    mention(flipped_, "matchup", "flipped");
    mention(std::ssize(diff_.broken), "check", "broken");
    mention(std::ssize(diff_.fixed), "check", "fixed");
    mention(std::ssize(diff_.not_compared), "table", "not compared");
    if (parts.empty()) parts.emplace_back(diff_.empty() ? "Nothing changed" : "No value changed");
    wording.summary = fmt::format("{}", fmt::join(parts, ", "));
  }

  const diff::Diff& diff_;
  size_t limit_;
  LimitedLines large_{wording.large_inputs, limit_};
  int64_t added_ = 0;
  int64_t removed_ = 0;
  int64_t inputs_ = 0;
  int64_t effects_ = 0;
  int64_t flipped_ = 0;
};

}  // namespace

DiffWording diff_wording(const diff::Diff& diff, size_t limit) {
  return DiffWorder(diff, limit).wording;
}

DiffLines margin_lines(std::span<const diff::Margin> margins) {
  DiffLines lines;
  for (const diff::Margin& margin : margins) {
    lines.push_back(
        {.subject = '"' + margin.check + '"',
         .change = fmt::format(
             "{}{} is {}, and the limit is {}",
             margin.key.empty() ? "" : "for " + margin.key + ", ", clipped_value(margin.formula),
             show_value(margin.value, margin.format), show_value(margin.limit, margin.format)),
         .remarks = margin.room == 0 ? "no room left" : share_text(margin.room) + " away"});
  }
  return lines;
}

}  // namespace tare::cli
