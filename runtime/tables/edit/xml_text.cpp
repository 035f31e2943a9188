// Relies on the XML being well formed.
#include "runtime/tables/edit/xml_text.h"

#include <fmt/format.h>

#include "support/text/strings.h"

namespace tare::io {

std::string escaped_xml(std::string_view text, bool in_attribute) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '&') {
      escaped += "&amp;";
    } else if (letter == '<' || letter == '>') {
      escaped += letter == '<' ? "&lt;" : "&gt;";
    } else if (in_attribute && (letter == '"' || letter == '\'')) {
      escaped += letter == '"' ? "&quot;" : "&apos;";
    } else if (letter == '\r' || (in_attribute && (letter == '\n' || letter == '\t'))) {
      escaped += fmt::format("&#{};", int{letter});
    } else {
      escaped += letter;
    }
  }
  return escaped;
}

std::string_view start_tag_of(std::string_view element) {
  size_t at = element.find_first_of("\"'>");
  while (at != std::string_view::npos && element[at] != '>') {
    at = element.find(element[at], at + 1);
    if (at != std::string_view::npos) at = element.find_first_of("\"'>", at + 1);
  }
  return at == std::string_view::npos ? element : element.substr(0, at + 1);
}

std::string_view tag_name_of(std::string_view element) {
  return element.substr(1, element.find_first_of(" \t\r\n/>") - 1);
}

std::string prefix_of(std::string_view element) {
  const std::string_view name = tag_name_of(element);
  return std::string(name.substr(0, name.find(':') + 1));
}

std::string with_attribute(std::string_view tag, std::string_view name,
                           std::optional<std::string_view> value) {
  const std::string attribute =
      value ? fmt::format(" {}=\"{}\"", name, escaped_xml(*value, true)) : "";
  size_t start = 1 + tag_name_of(tag).size();
  for (size_t equals = tag.find('=', start); equals != std::string_view::npos;
       equals = tag.find('=', start)) {
    const size_t quote = tag.find_first_of("\"'", equals);
    const size_t end = tag.find(tag[quote], quote + 1) + 1;
    if (trim_ascii(tag.substr(start, equals - start)) == name)
      return std::string(tag).replace(start, end - start, attribute);
    start = end;
  }
  return std::string(tag).insert(start, attribute);
}

std::string element_holding(std::string_view tag, std::string_view content) {
  const std::string_view open = tag.substr(0, tag.size() - (tag.ends_with("/>") ? 2 : 1));
  return fmt::format("{}>{}</{}>", open, content, tag_name_of(tag));
}

}  // namespace tare::io
