// Reads XML as it arrives. Names lose their namespace prefixes, since every writer picks its own.
// Of `mc:AlternateContent` only the fallback is read, as by any program without the extensions.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>

struct XML_ParserStruct;

namespace tare::io {

class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  // Empty if it is absent.
  std::string_view operator[](std::string_view name) const;
  // Whether any of that name has the value, as attributes of two namespaces may share a name.
  bool has(std::string_view name, std::string_view value) const;
  // Neither holds if it is absent.
  bool is_true(std::string_view name) const;
  bool is_false(std::string_view name) const;

 private:
  const char** pairs_;
};

// Any of them may be left out, and may throw.
struct XmlEvents {
  std::function<void(std::string_view name, const XmlAttributes& attributes)> open;
  std::function<void(std::string_view text)> text;
  std::function<void(std::string_view name)> close;
};

class XmlParser {
 public:
  explicit XmlParser(const XmlEvents& events);
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;

  // False if the XML is broken or has a document type, in which entities could be declared.
  bool feed(std::string_view piece, bool last);
  // During an event, its stretch of all that was fed. The end of `<a/>` is empty, and lies after
  // it.
  std::string_view event_in(std::string_view whole) const;

 private:
  template <class Call>
  static void relay(void* parser, Call call);

  const XmlEvents& events_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
  std::exception_ptr failure_;
  // How many elements are open in an `mc:Choice`, with itself.
  size_t skipped_depth_ = 0;
};

}  // namespace tare::io
