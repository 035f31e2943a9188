// Turns each syntax's spellings into those of a cell.
#include "runtime/tables/tree/scalars.h"

#include <charconv>
#include <tao/pegtl.hpp>

#include "runtime/tables/write_table.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io::tree {
namespace {

namespace bare {
using namespace tao::pegtl;

struct Digits : seq<digit, star<opt<one<'_'>>, digit>> {};
struct Decimal : seq<not_at<one<'0'>, digit>,
                     sor<seq<Digits, opt<one<'.'>, opt<Digits>>>, seq<one<'.'>, Digits>>,
                     opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>> {};
struct Based : seq<one<'0'>, sor<seq<one<'x'>, plus<xdigit>>, seq<one<'o'>, plus<odigit>>,
                                 seq<one<'b'>, plus<one<'0', '1'>>>>> {};
struct Number
    : seq<sor<Based, seq<opt<one<'+', '-'>>, sor<Decimal, TAO_PEGTL_ISTRING(".inf")>>>, eof> {};
}  // namespace bare

std::optional<uint64_t> in_base(std::string_view digits, int base) {
  uint64_t number = 0;
  const char* end = digits.data() + digits.size();
  const std::from_chars_result read = std::from_chars(digits.data(), end, number, base);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

// Takes an escape such as `\u00e9` off the text, if one is there.
std::optional<int> take_code(std::string_view& text, std::string_view start, size_t digits) {
  if (text.size() < start.size() + digits || text[0] != start[0] || text[1] != start[1]) return {};
  const std::optional<uint64_t> code = in_base(text.substr(start.size(), digits), 16);
  if (!code || *code > 0x10ffff) return {};
  text.remove_prefix(start.size() + digits);
  return static_cast<int>(*code);
}

int with_low_surrogate(int unit, std::string_view& text) {
  std::string_view rest = text;
  const int next = take_code(rest, "\\u", 4).value_or(0);
  if ((unit & 0xfc00) != 0xd800 || (next & 0xfc00) != 0xdc00) return unit;
  text = rest;
  return 0x10000 + ((unit & 0x3ff) << 10) + (next & 0x3ff);
}

}  // namespace

std::string unescaped(std::string_view text) {
  constexpr std::string_view kLetters = "bfnrt";
  constexpr std::string_view kMeanings = "\b\f\n\r\t";
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    if (text.front() != '\\') {
      const std::string_view run = text.substr(0, text.find('\\'));
      plain += run;
      text.remove_prefix(run.size());
    } else if (const std::optional<int> unit = take_code(text, "\\u", 4)) {
      plain += utf8::encode(with_low_surrogate(*unit, text));
    } else if (const std::optional<int> code = take_code(text, "\\U", 6)) {
      plain += utf8::encode(*code);
    } else {
      const bool escaped = text.size() > 1 && take(text, "\\");
      const size_t letter = escaped ? kLetters.find(text.front()) : std::string_view::npos;
      plain += letter == std::string_view::npos ? text.front() : kMeanings[letter];
      text.remove_prefix(1);
    }
  }
  return plain;
}

Node::Kind kind_of_bare_yaml(std::string_view text) {
  const auto is_any = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::count(words, text) > 0;
  };
  if (is_any({"", "~", "null", "Null", "NULL"})) return Node::Null;
  if (is_any({"true", "True", "TRUE", "false", "False", "FALSE"})) return Node::Bool;
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(text.data(), text.size(), "");
  return tao::pegtl::parse<bare::Number>(input) ? Node::Number : Node::Text;
}

std::string plain_cell(const Node& value, char mark) {
  std::string text(trim(value.text));
  if (value.kind != Node::Number) return text;
  // Godot writes infinity so.
  if (text == "1e99999") return "inf";
  if (text == "-1e99999" || text == "inf_neg") return "-inf";
  if (text.ends_with("nf") || text.ends_with("NF")) std::erase(text, '.');
  std::erase(text, '_');
  if (text.size() > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'o' || text[1] == 'b')) {
    const auto number = in_base(text.substr(2), text[1] == 'x' ? 16 : text[1] == 'o' ? 8 : 2);
    if (number) return std::to_string(*number);
  }
  std::ranges::replace(text, '.', mark);
  return text;
}

std::string list_cell(const std::vector<const Node*>& items, char mark) {
  List texts;
  for (const Node* item : items) texts.emplace_back(plain_cell(item->own_value(), mark));
  return to_json(texts);
}

size_t packed_item_bytes(const Node& value, CellKind kind) {
  const size_t bytes = kind == CellKind::Bool ? 1 : is_amount(kind) ? 4 : 0;
  const std::string_view run = value.written;
  const bool fits = bytes > 0 && !run.empty() && run.size() % (2 * bytes) == 0 &&
                    run.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return fits ? bytes : 0;
}

std::vector<std::string> unpacked_items(std::string_view run, size_t item_bytes) {
  std::vector<std::string> items;
  for (; !run.empty(); run.remove_prefix(2 * item_bytes)) {
    uint64_t item = 0;
    for (size_t byte = 0; byte < item_bytes; ++byte)
      item |= in_base(run.substr(2 * byte, 2), 16).value_or(0) << (8 * byte);
    items.push_back(std::to_string(static_cast<int32_t>(item)));
  }
  return items;
}

}  // namespace tare::io::tree
