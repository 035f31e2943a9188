// A workbook's file: a zip archive of XML parts that link to each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/tables/workbook/xml.h"
#include "runtime/tables/workbook/zip_module.h"
#include "support/platform/file_bytes.h"
#include "support/platform/workers.h"

namespace tare::io {

struct PartLink {
  std::string id;
  std::string kind;  // "worksheet"
  std::string part;  // "xl/worksheets/sheet1.xml"
};

// Every failure is an `Error` that names the file and the cause.
class Package {
 public:
  Package(const FileBytes& file, Span declared);
  Package(const Package&) = delete;
  Package& operator=(const Package&) = delete;

  // As those of its `FileBytes`.
  const std::string& name() const { return name_; }
  const std::string& title() const { return title_; }

  // From now on failures point to this table. What was unpacked for other tables alone no longer
  // counts towards the limit.
  void start_table(Span declared);
  // While the result lives, a large part is unpacked on one thread as another parses it.
  auto borrow(Workers& workers) {
    workers_ = &workers;
    const auto give_back = [](Package* package) { package->workers_ = nullptr; };
    return std::unique_ptr<Package, decltype(give_back)>(this, give_back);
  }
  bool is_open_document();
  // The part that lists the sheets.
  std::string workbook_part();
  std::vector<PartLink> links_of(const std::string& part);
  void parse(const std::string& part, const XmlEvents& events);
  // False if there is no such part. Some writers link to parts that they leave out.
  bool parse_if_present(const std::string& part, const XmlEvents& events);
  std::string text_of(const std::string& part);
  // The bytes of a file that differs only in those parts.
  std::string with_parts(const NewParts& parts) const;

  [[noreturn]] void fail_as_damaged(std::string_view detail) const;

 private:
  void require_zip() const;
  // False if there is no such part.
  bool unpack(const std::string& part, const std::function<void(std::string_view piece)>& sink);
  bool has(const std::string& part);
  [[noreturn]] void fail_as_locked() const;
  [[noreturn]] void fail_as_other_kind(std::string_view kind) const;
  [[noreturn]] void fail(std::string_view cause, std::string help) const;

  std::string name_;
  std::string title_;
  Span declared_;
  std::string bytes_;
  PartUnzipper unzip_;
  Workers* workers_ = nullptr;
  size_t unpacked_ = 0;
  // Of the parts that every table needs.
  std::optional<size_t> unpacked_for_all_;
};

}  // namespace tare::io
