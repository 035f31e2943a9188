// Names each format, and the way to one that is read.
#include "runtime/tables/unread_formats.h"

#include <fmt/format.h>

#include <array>

#include "support/text/wording.h"

namespace tare::io {
namespace {

struct UnreadFormat {
  std::string_view endings;
  std::string_view what;
  std::string_view help;
  bool is_table = false;
};

constexpr std::string_view kSaveAsWorkbook = "save the table as `.xlsx` or as CSV";
constexpr std::string_view kExportTable = "export the table as CSV or JSON";

constexpr auto kUnreadFormats = std::to_array<UnreadFormat>({
    {" xls ", "an Excel 97-2003 workbook", kSaveAsWorkbook, true},
    {" xlsb ", "a binary Excel workbook", kSaveAsWorkbook, true},
    {" fods ", "a flat OpenDocument spreadsheet", kSaveAsWorkbook, true},
    {" numbers ", "a Numbers spreadsheet", kSaveAsWorkbook, true},
    {" gsheet ", "a link to Google Sheets", "download the sheet as `.xlsx`", true},
    {" db sqlite sqlite3 db3 mdb accdb dbf ", "a database", kExportTable, true},
    {" parquet feather arrow ", "a data frame", "export it as CSV, or bind it from Python", true},
    {" lua luau ", "a Lua script", "have the script write its table as CSV or JSON"},
    {" gd cs js ts py sql ", "source code", "have a program write the table as CSV or JSON"},
    {" uasset umap ", "an Unreal asset", "export the data table from Unreal as CSV or JSON"},
    {" res ", "a binary Godot resource", "save it from Godot as `.tres`"},
    {" tscn scn ", "a Godot scene", "keep the numbers in a resource, and save that as `.tres`"},
    {" unity ", "a Unity scene", "add `(format: \"prefab\")` to read it as a prefab is read"},
    {" json5 jsonc hjson ", "a dialect of JSON",
     "if it is JSON but for comments and trailing commas, add `(format: \"json\")`"},
    {" ini ron plist ", "a file of settings", "save it as JSON, TOML or YAML"},
    {" md html htm pdf doc docx odt ", "a document", "copy the table into a spreadsheet"},
    {" zip gz 7z rar ", "an archive", "unpack it first"},
});

const UnreadFormat* unread_format_ending_in(std::string_view ending) {
  for (const UnreadFormat& format : kUnreadFormats) {
    if (format.endings.find(fmt::format(" {} ", ending)) != std::string_view::npos) return &format;
  }
  return nullptr;
}

}  // namespace

std::optional<Diagnostic> unread_format(const std::string& path, std::string_view ending) {
  const UnreadFormat* format = unread_format_ending_in(ending);
  if (format == nullptr) return {};
  return error(fmt::format("`{}` is {}, and Tare does not read `.{}` files", printable(path),
                           format->what, ending))
      .suggest(std::string(format->help));
}

bool is_unread_table(std::string_view ending) {
  const UnreadFormat* format = unread_format_ending_in(ending);
  return format != nullptr && format->is_table;
}

}  // namespace tare::io
