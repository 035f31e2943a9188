// Lists the formats, with the options that each family of them takes.
#include "runtime/tables/formats.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "runtime/tables/delimited/read_delimited.h"
#include "runtime/tables/sylk/read_sylk.h"
#include "runtime/tables/tree/read_tree.h"
#include "runtime/tables/unread_formats.h"
#include "runtime/tables/workbook/read_workbook.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

enum Family : uint8_t { kDelimited = 1, kWorkbook = 2, kSylk = 4, kTree = 8, kCastleDb = 16 };

struct KnownFormat {
  FileFormat format;
  Family family;
};

// The first is taken for a name that ends in any other way.
constexpr std::array kFormats = {
    KnownFormat{{"csv", read_separated<','>, sample_separated<','>, edit_separated<','>},
                kDelimited},
    KnownFormat{{"tsv", read_separated<'\t'>, sample_separated<'\t'>, edit_separated<'\t'>},
                kDelimited},
    KnownFormat{{"txt", read_separated<','>, sample_separated<','>, edit_separated<','>},
                kDelimited},
    KnownFormat{{"xlsx", read_workbook, sample_workbook}, kWorkbook},
    KnownFormat{{"xlsm", read_workbook, sample_workbook}, kWorkbook},
    KnownFormat{{"ods", read_workbook, sample_workbook}, kWorkbook},
    KnownFormat{{"slk", read_sylk, sample_sylk, edit_sylk}, kSylk},
    KnownFormat{tree_format<tree::Syntax::Json>("json"), kTree},
    KnownFormat{tree_format<tree::Syntax::JsonLines>("jsonl"), kTree},
    KnownFormat{tree_format<tree::Syntax::JsonLines>("ndjson"), kTree},
    KnownFormat{tree_format<tree::Syntax::Yaml>("yaml"), kTree},
    KnownFormat{tree_format<tree::Syntax::Yaml>("yml"), kTree},
    KnownFormat{tree_format<tree::Syntax::Yaml>("asset"), kTree},
    KnownFormat{tree_format<tree::Syntax::Yaml>("prefab"), kTree},
    KnownFormat{tree_format<tree::Syntax::Toml>("toml"), kTree},
    KnownFormat{tree_format<tree::Syntax::Xml>("xml"), kTree},
    KnownFormat{tree_format<tree::Syntax::Godot>("tres"), kTree},
    KnownFormat{tree_format<tree::Syntax::CastleDb>("cdb"), kCastleDb},
};

std::string_view family_name(Family family) {
  if (family == kDelimited) return "delimited text";
  if (family == kWorkbook) return "a workbook";
  if (family == kCastleDb) return "a CastleDB file";
  return family == kSylk ? "a SYLK file" : "a file of records";
}

void check_options(Family family, const std::string& path, const FileOptions& options,
                   Span declared) {
  struct Use {
    std::string_view option;
    bool given;
    int families;
    std::string_view meant_for;
  };
  constexpr int kGrids = kDelimited | kWorkbook | kSylk;
  constexpr std::string_view kGridFiles = "files of rows and columns";
  for (const Use& use : {
           Use{"sheet", options.sheet.has_value(), kWorkbook | kCastleDb, "workbooks"},
           Use{"table", options.table.has_value(), kWorkbook, "workbooks"},
           Use{"path", options.path.has_value(), kTree | kCastleDb,
               "files of records, such as JSON"},
           Use{"separator", options.separator.has_value(), kDelimited, "delimited text"},
           Use{"cells", options.cells.has_value(), kGrids, kGridFiles},
           Use{"header", options.header.has_value(), kGrids, kGridFiles},
           Use{"skip", options.skip != 0, kGrids, kGridFiles},
           Use{"comment", options.comment.has_value(), kGrids, kGridFiles},
           Use{"transpose", options.transpose, kGrids, kGridFiles},
           Use{"grid", options.grid, kGrids, kGridFiles},
       }) {
    if (!use.given || (use.families & family) != 0) continue;
    throw Error(error(fmt::format("`{}:` is for {}, but `{}` is {}", use.option, use.meant_for,
                                  printable(path), family_name(family)))
                    .at(declared)
                    .suggest(fmt::format("take `{}:` out", use.option)));
  }
}

Diagnostic no_such_format(const std::string& name) {
  std::vector<std::string> names;
  names.reserve(kFormats.size());
  for (const KnownFormat& known : kFormats)
    names.push_back(fmt::format("\"{}\"", known.format.name));
  return error(fmt::format("there is no format called `{}`", excerpt(name)))
      .suggest("`format:` can be " + list_names(names, "or"));
}

std::string ending_of(const std::string& path) {
  const std::string ending = std::filesystem::path(path).extension().string();
  return ending.empty() ? "" : fold_case(ending.substr(1));
}

const KnownFormat* format_named(std::string_view name) {
  return std::ranges::find(kFormats, name, [](const KnownFormat& one) { return one.format.name; });
}

}  // namespace

bool is_named_as_data(const std::string& path) {
  const std::string ending = ending_of(path);
  // An editor may save rules as `.txt`.
  return (ending != "txt" && format_named(ending) != kFormats.end()) || is_unread_table(ending);
}

const FileFormat& format_of(const std::string& path, const FileOptions& options, Span declared) {
  const std::string name = options.format ? fold_case(*options.format) : ending_of(path);
  const KnownFormat* known = format_named(name);
  if (known == kFormats.end()) {
    if (auto problem = unread_format(path, name)) throw Error(problem->at(declared));
    if (options.format) throw Error(no_such_format(name).at(declared));
    known = kFormats.begin();
  }
  check_options(known->family, path, options, declared);
  return known->format;
}

}  // namespace tare::io
