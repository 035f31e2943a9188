// Drives expat, and carries exceptions around it.
#include "runtime/tables/workbook/xml.h"

#include <expat.h>

#include <algorithm>

namespace tare::io {
namespace {

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

}  // namespace

bool XmlAttributes::has(std::string_view name, std::string_view value) const {
  return std::ranges::any_of(all_, [&](const XmlAttribute& attribute) {
    return attribute.name == name && attribute.value == value;
  });
}

bool XmlAttributes::is_true(std::string_view name) const {
  const std::string_view value = (*this)[name];
  return value == "1" || value == "true";
}

bool XmlAttributes::is_false(std::string_view name) const {
  const std::string_view value = (*this)[name];
  return value == "0" || value == "false";
}

template <class Call>
void XmlParser::relay(void* parser, Call call) {
  auto& self = *static_cast<XmlParser*>(parser);
  if (self.failure_ || self.skipped_depth_ > 0) return;
  try {
    call(self.events_);
  } catch (...) {
    self.failure_ = std::current_exception();
    XML_StopParser(self.expat_.get(), XML_FALSE);
  }
}

XmlParser::XmlParser(const XmlEvents& events)
    : events_(events), expat_(XML_ParserCreate(nullptr), XML_ParserFree) {
  if (!expat_) throw std::bad_alloc();
  XML_SetUserData(expat_.get(), this);
  XML_SetStartElementHandler(expat_.get(), [](void* self, const char* name, const char** pairs) {
    auto& parser = *static_cast<XmlParser*>(self);
    if (parser.tags_already_told_ > 0) {
      --parser.tags_already_told_;
      return;
    }
    if (parser.skipped_depth_ > 0 || local_name(name) == "Choice") ++parser.skipped_depth_;
    relay(self, [&](const XmlEvents& on) {
      parser.attributes_.clear();
      for (; *pairs != nullptr; pairs += 2)
        parser.attributes_.push_back({pairs[0], local_name(pairs[0]), pairs[1]});
      if (on.open) on.open(local_name(name), XmlAttributes(parser.attributes_));
    });
  });
  XML_SetEndElementHandler(expat_.get(), [](void* self, const char* name) {
    relay(self, [&](const XmlEvents& on) {
      if (on.close) on.close(local_name(name));
    });
    size_t& skipped = static_cast<XmlParser*>(self)->skipped_depth_;
    if (skipped > 0) --skipped;
  });
  XML_SetCharacterDataHandler(expat_.get(), [](void* self, const char* text, int size) {
    relay(self, [&](const XmlEvents& on) {
      if (on.text) on.text({text, static_cast<size_t>(size)});
    });
  });
  XML_SetStartDoctypeDeclHandler(
      expat_.get(), [](void* self, const char*, const char*, const char*, int) {
        XML_StopParser(static_cast<XmlParser*>(self)->expat_.get(), XML_FALSE);
      });
}

void XmlParser::resume_after(std::string_view tags, size_t count) {
  tags_already_told_ = count;
  feed(tags, false);
}

std::string_view XmlParser::event_in(std::string_view whole) const {
  return whole.substr(static_cast<size_t>(XML_GetCurrentByteIndex(expat_.get())),
                      static_cast<size_t>(XML_GetCurrentByteCount(expat_.get())));
}

bool XmlParser::feed(std::string_view piece, bool last) {
  const XML_Status status =
      XML_Parse(expat_.get(), piece.data(), static_cast<int>(piece.size()), last ? 1 : 0);
  if (failure_) std::rethrow_exception(failure_);
  return status == XML_STATUS_OK;
}

}  // namespace tare::io
