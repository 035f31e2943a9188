// Looks an encoding up by the names that browsers know.
#include "runtime/tables/encoding.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/tables/cells/flaw.h"
#include "support/platform/transcode.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

using namespace std::string_view_literals;

constexpr size_t kPieceBytes = size_t{1} << 16;
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

struct Named {
  std::string_view sign;
  std::string_view encoding;
};

constexpr auto kByteOrderMarks = std::to_array<Named>({{kUtf8Mark, "UTF-8"},
                                                       {"\xff\xfe\0\0"sv, "UTF-32LE"},
                                                       {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                                       {"\xff\xfe", "UTF-16LE"},
                                                       {"\xfe\xff", "UTF-16BE"}});

// The labels that the WHATWG Encoding Standard gives to what Windows writes, which has more letters
// than the standard of the same name.
constexpr auto kLabels = std::to_array<Named>({
    {" utf8 utf8sig unicode11utf8 ", "UTF-8"},
    {" utf16 utf16le ucs2 unicode ", "UTF-16LE"},
    {" shiftjis sjis xsjis mskanji csshiftjis ms932 windows31j windows932 ", "CP932"},
    {" euckr cseuckr korean ksc5601 ksc56011987 ksc56011989 isoir149 windows949 ", "CP949"},
    {" gbk xgbk gb2312 gb231280 csgb2312 chinese isoir58 windows936 ", "CP936"},
    {" big5 csbig5 cnbig5 xxbig5 windows950 ", "CP950"},
    {" ascii usascii latin1 l1 iso88591 isoir100 cp819 ibm819 xcp1252 ", "CP1252"},
    {" latin5 l5 iso88599 isoir148 xcp1254 ", "CP1254"},
    {" tis620 iso885911 dos874 windows874 ", "CP874"},
    {" mac xmacroman ", "MACINTOSH"},
});

std::string known_name(std::string_view label) {
  std::string bare = fold_case(label);
  std::erase_if(bare, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  for (const Named& labels : kLabels) {
    if (labels.sign.find(' ' + bare + ' ') != std::string_view::npos) {
      return std::string(labels.encoding);
    }
  }
  return bare.starts_with("windows") ? "CP" + bare.substr("windows"sv.size())
                                     : std::string(trim(label));
}

std::optional<std::string_view> stated_encoding(std::string_view start,
                                                const FileOptions& options) {
  for (const Named& mark : kByteOrderMarks) {
    if (start.starts_with(mark.sign)) return mark.encoding;
  }
  return options.encoding;
}

}  // namespace

std::optional<std::string> to_utf8(std::string_view bytes, std::string_view encoding) {
  return transcode_to_utf8(bytes, known_name(encoding));
}

std::string_view byte_order_mark_of(std::string_view start) {
  for (const Named& mark : kByteOrderMarks) {
    if (start.starts_with(mark.sign)) return mark.sign;
  }
  return {};
}

std::string encoding_of(std::string_view start, const FileOptions& options) {
  std::string name = known_name(stated_encoding(start, options).value_or("UTF-8"));
  for (char& letter : name) {
    if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
  }
  return name;
}

void decode(FileBytes& file, const TableSpec& spec) {
  const std::string start = file.text(0, kPieceBytes);
  if (start.starts_with("PK\3\4") || start.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error(error(fmt::format("{} is a workbook or an archive, not text", file.title()))
                    .at(spec.declared)
                    .suggest("open it in a spreadsheet and save it as CSV"));
  }
  const std::optional<std::string_view> encoding = stated_encoding(start, spec.options);
  if (!encoding && start.find('\0') != std::string::npos) {
    const auto line = 1 + std::count(start.begin(), std::ranges::find(start, '\0'), '\n');
    throw Error(error(fmt::format("{} does not look like text", file.title()))
                    .at(spec.declared)
                    .note(fmt::format("line {} has a zero byte, which is no letter", line))
                    .suggest("save the file as UTF-8, or if it is UTF-16, add "
                             "`(encoding: \"utf-16\")` after the file's name"));
  }
  if (!encoding || known_name(*encoding) == "UTF-8") return;
  std::optional<std::string> text = to_utf8(file.text(0, file.size()), *encoding);
  if (!text) {
    throw Error(error(fmt::format("there is no encoding called `{}`", excerpt(*encoding)))
                    .suggest("some that are: `utf-8`, `utf-16`, `windows-1252`, `windows-1251`, "
                             "`shift_jis`, `gbk`, `euc-kr`"));
  }
  file.replace(std::move(*text));
}

std::string whole_text(FileBytes& file, const TableSpec& spec) {
  decode(file, spec);
  std::string text = file.text(0, file.size());
  file.require_unchanged();
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  return text;
}

}  // namespace tare::io
