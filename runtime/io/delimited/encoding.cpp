// Tells encodings apart by their bytes, and converts with iconv.
#include "runtime/io/delimited/encoding.h"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <memory>

#include "runtime/io/cells/flaw.h"
#include "runtime/io/cells/text.h"

namespace tare::io {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSampleBytes = size_t{1} << 16;
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
constexpr const char* kWindows = "WINDOWS-1252";
// The bytes to which Windows-1252 gives no character.
constexpr std::string_view kNotWindows = "\x81\x8d\x8f\x90\x9d";
// Western words seldom have this many accented letters in a row; other scripts have little else.
constexpr size_t kForeignRun = 4;
// One in this many characters of a table is a digit, a separator or a line end at the very least.
constexpr size_t kLeastAsciiShare = 16;

struct Signature {
  std::string_view bytes;
  const char* encoding;
};
constexpr std::array<Signature, 5> kByteOrderMarks = {{{kUtf8Mark, "UTF-8"},
                                                       {"\xff\xfe\0\0"sv, "UTF-32LE"},
                                                       {"\0\0\xfe\xff"sv, "UTF-32BE"},
                                                       {"\xff\xfe", "UTF-16LE"},
                                                       {"\xfe\xff", "UTF-16BE"}}};

bool is_high(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }

bool is_small_letter(char byte) { return byte >= 'a' && byte <= 'z'; }

// Whether a run of high bytes, between these two others, makes no sense as Windows-1252.
bool is_never_western(char before, std::string_view run, char after) {
  if (run.find_first_of(kNotWindows) != std::string_view::npos) return true;
  // Shift JIS starts each katakana so. In Western text it is the `ƒ` before a price.
  const size_t florin = run.find('\x83');
  if (florin != std::string_view::npos && (florin + 1 < run.size() || after >= '@')) return true;
  // Western text can be UTF-8 by chance, as `ß“` is, but not as `Ã©` in a word or as `â€™`.
  const bool in_word = is_small_letter(before) || is_small_letter(after);
  return is_utf8(run) && (run.starts_with("\xe2\x80") || (run.starts_with('\xc3') && in_word));
}

bool looks_like_windows_1252(std::string_view text) {
  size_t valid = 0;
  size_t invalid = 0;
  size_t in_runs = 0;
  size_t high = 0;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), is_high)) != text.end();) {
    std::string_view run(at, std::find_if_not(at, text.end(), is_high));
    const char before = at == text.begin() ? ' ' : at[-1];
    at += run.size();
    if (is_never_western(before, run, at == text.end() ? ' ' : *at)) return false;
    high += run.size();
    if (run.size() >= kForeignRun) in_runs += run.size();
    ++(is_utf8(run) ? valid : invalid);
  }
  return invalid > valid && 2 * in_runs < high;
}

std::optional<std::string> unmarked_utf16(std::string_view sample) {
  size_t little = 0;
  size_t big = 0;
  for (size_t at = 0; at + 1 < sample.size(); at += 2) {
    if (sample[at] == '\0' && sample[at + 1] == '\0') return {};
    little += sample[at + 1] == '\0';
    big += sample[at] == '\0';
  }
  const size_t ascii = std::max(little, big);
  // One stray zero in a short file proves nothing.
  if (ascii < 2 || ascii * kLeastAsciiShare <= sample.size() / 2) return {};
  return little >= big ? "UTF-16LE" : "UTF-16BE";
}

std::string bare_name(std::string_view encoding) {
  std::string name = fold_case(encoding);
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_' || letter == ' '; });
  return name;
}

using Converter = std::unique_ptr<void, int (*)(iconv_t)>;

Converter open_converter(const std::string& encoding) {
  // To iconv, no name means the locale's encoding, and `//IGNORE` would drop bytes in silence.
  if (!bare_name(encoding).empty() && encoding.find_first_of("/,") == std::string::npos) {
    for (const std::string& name : {encoding, bare_name(encoding)}) {
      iconv_t converter = iconv_open("UTF-8", name.c_str());
      if (reinterpret_cast<intptr_t>(converter) != -1) return {converter, iconv_close};
    }
  }
  throw Error(error(fmt::format("there is no encoding called `{}`", excerpt(encoding)))
                  .suggest("some that are: `utf-8`, `utf-16`, `windows-1252`, `windows-1251`, "
                           "`shift_jis`, `gbk`, `euc-kr`"));
}

size_t count_lines(std::string_view text) {
  return 1 + std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
}

void convert(FileBytes& file, const std::string& encoding) {
  if (bare_name(encoding) == "utf8" || bare_name(encoding) == "utf8sig") return;
  const Converter converter = open_converter(encoding);
  std::string source = file.text(0, file.size());
  std::string converted;
  std::string piece(kSampleBytes, '\0');
  char* in = source.data();
  size_t unread = source.size();
  for (bool flushed = false; !flushed;) {
    char* out = piece.data();
    size_t room = piece.size();
    // Some converters hold a letter back, in case an accent follows it.
    flushed = unread == 0;
    const bool stuck =
        iconv(converter.get(), flushed ? nullptr : &in, &unread, &out, &room) == SIZE_MAX &&
        errno != E2BIG;
    converted.append(piece.data(), out);
    if (stuck) {
      throw Error(error(fmt::format("this line is not `{}` text", fold_case(encoding)))
                      .in_data(line_place(file.name(), count_lines(converted)))
                      .suggest(kEncodingHelp));
    }
  }
  file.replace(std::move(converted));
}

std::optional<std::string> known_encoding(std::string_view sample, const FileOptions& options) {
  for (const Signature& mark : kByteOrderMarks) {
    if (sample.starts_with(mark.bytes)) return mark.encoding;
  }
  if (options.encoding && bare_name(*options.encoding) != "utf16") return options.encoding;
  const auto utf16 =
      sample.find('\0') == std::string_view::npos ? std::nullopt : unmarked_utf16(sample);
  return utf16 ? utf16 : options.encoding;
}

}  // namespace

Encoding decode(FileBytes& file, const TableSpec& spec) {
  const std::string sample = file.text(0, kSampleBytes);
  if (sample.starts_with("PK\3\4") || sample.starts_with("\xd0\xcf\x11\xe0")) {
    throw Error(error(fmt::format("{} is a workbook or an archive, not text", file.title()))
                    .at(spec.declared)
                    .suggest("open it in a spreadsheet and save it as CSV"));
  }
  if (const auto encoding = known_encoding(sample, spec.options)) {
    convert(file, *encoding);
    return Encoding::Known;
  }
  if (const size_t zero = sample.find('\0'); zero != std::string::npos) {
    throw Error(error(fmt::format("{} does not look like text", file.title()))
                    .at(spec.declared)
                    .note(fmt::format("line {} has a zero byte, which is no letter",
                                      count_lines(sample.substr(0, zero))))
                    .suggest(kEncodingHelp));
  }
  // The sample's last character may be cut short, so it takes no part.
  const std::string_view lines = std::string_view(sample).substr(
      0, sample.size() < file.size() ? sample.find_last_of("\r\n") : sample.size());
  return !is_utf8(lines) && decode_as_windows_1252(file) ? Encoding::Known : Encoding::AssumedUtf8;
}

bool decode_as_windows_1252(FileBytes& file) {
  if (!looks_like_windows_1252(file.text(0, file.size()))) return false;
  convert(file, kWindows);
  return true;
}

std::string whole_text(FileBytes& file, const TableSpec& spec) {
  const Encoding encoding = decode(file, spec);
  std::string text = file.text(0, file.size());
  if (encoding == Encoding::AssumedUtf8 && !is_utf8(text) && decode_as_windows_1252(file)) {
    text = file.text(0, file.size());
  }
  file.require_unchanged();
  if (text.starts_with(kUtf8Mark)) text.erase(0, kUtf8Mark.size());
  return text;
}

}  // namespace tare::io
