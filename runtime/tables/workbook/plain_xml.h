// Reads the plain XML that spreadsheets write, several times as fast as expat does. At the first
// thing that is unusual or wrong, such as a comment, an `XmlParser` takes over for the rest.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "runtime/tables/workbook/xml.h"

namespace tare::io {

class PlainXmlParser {
 public:
  explicit PlainXmlParser(const XmlEvents& events) : events_(events) {}

  // As `XmlParser::feed`, with the same events, though a text may come in other pieces.
  bool feed(std::string_view piece, bool last);

 private:
  static constexpr size_t kMostAttributes = 64;

  struct TagName {
    std::string_view full;
    std::string_view local;
  };

  // Each gives where its part ends, or null if that is not plain or not all there.
  const char* read_start(const char* at);
  const char* read_text(const char* at);
  const char* read_opening_tag(const char* at);
  const char* read_attribute(const char* at, size_t index);
  const char* read_closing_tag(const char* at);
  static const char* read_name(const char* at, TagName& name);
  // Up to `stop`. The text is in `scratch` unless it is as written.
  const char* read_letters(const char* at, char stop, std::string& scratch,
                           std::string_view& text) const;
  const char* decode(const char* at, char stop, std::string& text) const;
  void keep_open_tags();

  const XmlEvents& events_;
  std::optional<XmlParser> general_;
  // What has not been read yet. The zero after it ends every search.
  std::string rest_;
  // They point into `rest_` or `open_tags_`.
  std::vector<TagName> open_;
  std::string open_tags_;
  std::array<XmlAttribute, kMostAttributes> attributes_;
  std::array<std::string, kMostAttributes> decoded_;
};

}  // namespace tare::io
