// Gets by with decoding alone, since a browser cannot encode anything but UTF-8.
#include "runtime/tables/edit/text_file.h"

#include <fmt/format.h>

#include <map>

#include "runtime/tables/encoding.h"
#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

class LetterEncoder {
 public:
  explicit LetterEncoder(const std::string& encoding) : encoding_(encoding) {}

  // Nothing if the encoding lacks the letter.
  std::optional<std::string> bytes_of(std::string_view letter) {
    const int32_t code = utf8::first(letter).code;
    if (encoding_.starts_with("UTF-32")) return unit(code, 4);
    if (encoding_.starts_with("UTF-16")) {
      if (code < 0x10000) return unit(code, 2);
      return unit(0xd800 + ((code - 0x10000) >> 10), 2) + unit(0xdc00 + (code & 0x3ff), 2);
    }
    if (letter.size() == 1) return std::string(letter);
    if (letters_.empty()) learn_letters();
    const auto found = letters_.find(letter);
    return found == letters_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::string unit(int32_t code, int width) const {
    std::string bytes;
    for (int byte = 0; byte < width; ++byte) bytes += static_cast<char>(code >> (8 * byte));
    if (encoding_.ends_with("BE")) std::ranges::reverse(bytes);
    return bytes;
  }

  // Decodes every byte and pair of bytes, a line for each.
  void learn_letters() {
    std::vector<std::string> codes;
    for (int first = 0x80; first <= 0xff; ++first) {
      codes.push_back({static_cast<char>(first)});
      for (int second = 0x40; second < 0xff; ++second)
        codes.push_back({static_cast<char>(first), static_cast<char>(second)});
    }
    std::string lines;
    for (const std::string& code : codes) lines += code + "\n";
    const std::string decoded = to_utf8(lines, encoding_).value_or("");
    std::string_view rest = decoded;
    for (const std::string& code : codes) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      letters_.emplace(line, code);
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
  }

  const std::string& encoding_;
  std::map<std::string, std::string, std::less<>> letters_;
};

}  // namespace

TextFile::TextFile(const FileToEdit& from, const std::optional<std::string>& encoding)
    : name_(from.file.path), bytes_(from.file.answer.contents) {
  FileBytes file(from.file, from.spec.declared);
  const TableSpec spec{.declared = from.spec.declared, .options = {.encoding = encoding}};
  text_ = std::make_shared<const std::string>(whole_text(file, spec));
  encoding_ = encoding_of(*bytes_, spec.options);
  if (encoding_ == "UTF-8") encoding_.clear();
  mark_bytes_ = byte_order_mark_of(*bytes_).size();
}

size_t TextFile::bytes_of(std::string_view bytes, std::string_view text) const {
  if (encoding_.empty()) return text.size();
  constexpr size_t kLongestLetter = 4;
  const auto decoded = [&](size_t count) {
    return to_utf8(bytes.substr(0, count), encoding_).value_or("");
  };
  size_t low = 0;
  for (size_t high = std::min(bytes.size(), kLongestLetter * text.size()); low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (decoded(middle).size() < text.size()) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  // A letter that is cut short may decode to as many bytes as the whole one.
  for (size_t count = low; count <= std::min(low + kLongestLetter, bytes.size()); ++count) {
    if (decoded(count) == text) return count;
  }
  throw Error(
      error(fmt::format("cannot write to `{}` in its encoding, `{}`", printable(name_), encoding_))
          .suggest("save the file as UTF-8, and take `encoding:` out"));
}

Splices TextFile::in_own_bytes(Splices splices) const {
  sort_splices(splices);
  LetterEncoder encoder(encoding_);
  size_t in_text = 0;
  size_t in_bytes = mark_bytes_;
  const auto move_to = [&](size_t& offset) {
    offset = std::max(offset, in_text);
    in_bytes += bytes_of(std::string_view(*bytes_).substr(in_bytes),
                         std::string_view(*text_).substr(in_text, offset - in_text));
    in_text = std::exchange(offset, in_bytes);
  };
  Splices own;
  for (Splice splice : splices) {
    if (splice.begin < in_text) continue;
    move_to(splice.begin);
    move_to(splice.end);
    std::string encoded;
    for (std::string_view rest = splice.text; !encoding_.empty() && !rest.empty();) {
      const std::string_view letter = rest.substr(0, utf8::first(rest).bytes);
      const std::optional<std::string> bytes = encoder.bytes_of(letter);
      if (!bytes) {
        throw Error(
            error(fmt::format("cannot write `{}` to `{}`, whose encoding has no such letter",
                              printable(letter), printable(name_)))
                .suggest("save the file as UTF-8, and take `encoding:` out"));
      }
      encoded += *bytes;
      rest.remove_prefix(letter.size());
    }
    if (!encoding_.empty()) splice.text = std::move(encoded);
    own.push_back(std::move(splice));
  }
  return own;
}

}  // namespace tare::io
