// Small changes to the text of XML that has been parsed already.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tare::io {

// Fit for an element's text, or for an attribute in either kind of quotes.
std::string escaped_xml(std::string_view text, bool in_attribute = false);

// Of the element that the text starts with: `<x:c r="A1">`, `x:c` and `x:`.
std::string_view start_tag_of(std::string_view element);
std::string_view tag_name_of(std::string_view element);
std::string prefix_of(std::string_view element);

// A start tag with another value for an attribute, or without the attribute.
std::string with_attribute(std::string_view tag, std::string_view name,
                           std::optional<std::string_view> value);

// The element that a start tag begins, even one that ends in `/>`.
std::string element_holding(std::string_view tag, std::string_view content);

}  // namespace tare::io
