// Tells of a tag or a text only once all of it has been checked, so that expat can start at any.
#include "runtime/tables/workbook/plain_xml.h"

#include <algorithm>
#include <charconv>

#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

constexpr size_t kDeepestPlainXml = 64;
// A longer tag or text is not waited for, as it would be searched again with each piece.
constexpr size_t kLongestXmlPart = size_t{256} << 10;

enum XmlLetter : uint8_t { kStartsName = 1, kInName = 2, kAsWritten = 4, kXmlSpace = 8 };

constexpr std::array<uint8_t, 256> kXmlLetters = [] {
  std::array<uint8_t, 256> kinds{};
  for (int letter = ' '; letter <= '~'; ++letter) {
    const int small = letter | ('a' - 'A');
    if ((small >= 'a' && small <= 'z') || letter == '_') kinds[letter] |= kStartsName | kInName;
    if ((letter >= '0' && letter <= '9') || letter == '-' || letter == '.')
      kinds[letter] |= kInName;
    kinds[letter] |= kAsWritten;
  }
  for (const uint8_t letter : std::string_view("<&\"']")) kinds[letter] = 0;
  for (const uint8_t letter : std::string_view(" \t\r\n")) kinds[letter] |= kXmlSpace;
  return kinds;
}();

[[gnu::always_inline]] inline bool is_xml(XmlLetter kind, char letter) {
  return (kXmlLetters[static_cast<uint8_t>(letter)] & kind) != 0;
}

[[gnu::always_inline]] inline const char* past_xml(XmlLetter kind, const char* at) {
  while (is_xml(kind, *at)) ++at;
  return at;
}

bool is_xml_character(int32_t code) {
  return (code >= ' ' && code < 0xd800) || code == '\t' || code == '\n' || code == '\r' ||
         (code >= 0xe000 && code < 0xfffe) || (code >= 0x10000 && code <= 0x10ffff);
}

// Takes `&amp;`, `&#10;` or the like off the text. It gives no character for any other.
int32_t take_xml_reference(std::string_view& text) {
  constexpr std::array<std::pair<std::string_view, char>, 5> kEntities = {
      {{"&amp;", '&'}, {"&quot;", '"'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&apos;", '\''}}};
  for (const auto& [entity, letter] : kEntities) {
    if (take(text, entity)) return letter;
  }
  if (!take(text, "&#")) return 0;
  const int base = take(text, "x") ? 16 : 10;
  int32_t code = 0;
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), code, base).ptr -
                     text.data());
  return take(text, ";") ? code : 0;
}

bool take_xml_setting(std::string_view& text, const std::string& name, const std::string& value) {
  return take(text, ' ' + name + "=\"" + value + '"') ||
         take(text, ' ' + name + "='" + value + '\'');
}

}  // namespace

const char* PlainXmlParser::decode(const char* at, char stop, std::string& text) const {
  const bool in_attribute = stop != '<';
  std::string_view rest(at, rest_.data() + rest_.size());
  while (!rest.empty() && rest.front() != stop) {
    if (const size_t plain = past_xml(kAsWritten, rest.data()) - rest.data(); plain > 0) {
      text += rest.substr(0, plain);
      rest.remove_prefix(plain);
    } else if (rest.front() == '&') {
      const int32_t code = take_xml_reference(rest);
      if (!is_xml_character(code)) return nullptr;
      text += utf8::encode(code);
    } else if (is_xml(kXmlSpace, rest.front())) {
      text += in_attribute ? ' ' : rest.front() == '\t' ? '\t' : '\n';
      rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    } else {
      const utf8::Character character = utf8::first(rest);
      if (!is_xml_character(character.code) || character.code == '<' || rest.starts_with("]]>"))
        return nullptr;
      text += rest.substr(0, character.bytes);
      rest.remove_prefix(character.bytes);
    }
  }
  return rest.empty() ? nullptr : rest.data();
}

[[gnu::always_inline]] inline const char* PlainXmlParser::read_letters(
    const char* at, char stop, std::string& scratch, std::string_view& text) const {
  const char* end = past_xml(kAsWritten, at);
  text = {at, end};
  if (*end == stop) return end;
  end = decode(end, stop, scratch.assign(text));
  text = scratch;
  return end;
}

[[gnu::always_inline]] inline const char* PlainXmlParser::read_name(const char* at, TagName& name) {
  if (!is_xml(kStartsName, *at)) return nullptr;
  const char* local = at;
  const char* end = past_xml(kInName, at + 1);
  if (*end == ':') {
    local = end + 1;
    end = past_xml(kInName, local);
  }
  name = {{at, end}, {local, end}};
  return end;
}

[[gnu::always_inline]] inline const char* PlainXmlParser::read_text(const char* at) {
  std::string_view text;
  at = read_letters(at, '<', decoded_.front(), text);
  if (at != nullptr && events_.text) events_.text(text);
  return at;
}

[[gnu::always_inline]] inline const char* PlainXmlParser::read_attribute(const char* at,
                                                                         size_t index) {
  TagName name;
  at = index < kMostAttributes ? read_name(at, name) : nullptr;
  if (at == nullptr || at[0] != '=' || (at[1] != '"' && at[1] != '\'')) return nullptr;
  for (size_t other = 0; other < index; ++other) {
    const std::string_view earlier = attributes_[other].full_name;
    if (earlier.back() == name.full.back() && earlier == name.full) return nullptr;
  }
  std::string_view value;
  at = read_letters(at + 2, at[1], decoded_[index], value);
  attributes_[index] = {name.full, name.local, value};
  return at == nullptr ? nullptr : at + 1;
}

const char* PlainXmlParser::read_opening_tag(const char* at) {
  TagName name;
  at = read_name(at + 1, name);
  size_t count = 0;
  while (at != nullptr && is_xml(kXmlSpace, *at)) {
    at = past_xml(kXmlSpace, at + 1);
    if (*at != '>' && *at != '/') at = read_attribute(at, count++);
  }
  if (at == nullptr) return nullptr;
  const bool is_empty = *at == '/' && !open_.empty();
  if (at[is_empty ? 1 : 0] != '>' || is_name(name.local, "Choice") ||
      open_.size() == kDeepestPlainXml)
    return nullptr;
  if (events_.open) events_.open(name.local, XmlAttributes({attributes_.data(), count}));
  if (!is_empty) {
    open_.push_back(name);
    return at + 1;
  }
  if (events_.close) events_.close(name.local);
  return at + 2;
}

[[gnu::always_inline]] inline const char* PlainXmlParser::read_closing_tag(const char* at) {
  // What may follow the outermost element is for expat to judge.
  if (open_.size() == 1) return nullptr;
  at += 2;
  for (const char letter : open_.back().full) {
    if (*at++ != letter) return nullptr;
  }
  if (*at != '>') return nullptr;
  if (events_.close) events_.close(open_.back().local);
  open_.pop_back();
  return at + 1;
}

const char* PlainXmlParser::read_start(const char* at) {
  std::string_view text(at, rest_.size());
  take(text, "\xef\xbb\xbf");
  if (take(text, "<?xml")) {
    if (!take_xml_setting(text, "version", "1.0")) return nullptr;
    if (!take_xml_setting(text, "encoding", "UTF-8")) take_xml_setting(text, "encoding", "utf-8");
    if (!take_xml_setting(text, "standalone", "yes")) take_xml_setting(text, "standalone", "no");
    if (!take(text, "?>") && !take(text, " ?>")) return nullptr;
  }
  at = past_xml(kXmlSpace, text.data());
  return *at == '<' ? read_opening_tag(at) : nullptr;
}

void PlainXmlParser::keep_open_tags() {
  std::string tags;
  for (const TagName& name : open_) tags += '<' + std::string(name.full) + '>';
  open_tags_ = tags;
  const char* at = open_tags_.data();
  for (TagName& name : open_) at = read_name(at + 1, name) + 1;
}

bool PlainXmlParser::feed(std::string_view piece, bool last) {
  if (general_) return general_->feed(piece, last);
  rest_ += piece;
  const char* at = rest_.data();
  for (const char* next = open_.empty() ? read_start(at) : at; next != nullptr;) {
    at = next;
    next = at[0] != '<'   ? read_text(at)
           : at[1] == '/' ? read_closing_tag(at)
                          : read_opening_tag(at);
  }
  keep_open_tags();
  rest_.erase(0, at - rest_.data());
  const bool may_be_cut_short =
      rest_.find('<', 1) == std::string::npos && rest_.size() <= kLongestXmlPart;
  if (may_be_cut_short && !last) return true;
  general_.emplace(events_).resume_after(open_tags_, open_.size());
  return general_->feed(rest_, last);
}

}  // namespace tare::io
