// A workbook's file: a zip archive of XML parts that link to each other.
#pragma once

#include <string>
#include <vector>

#include "runtime/io/delimited/file_bytes.h"
#include "runtime/io/workbook/xml.h"
#include "runtime/io/workbook/zip_module.h"

namespace tare::io {

struct PartLink {
  std::string id;
  std::string kind;  // "worksheet"
  std::string part;  // "xl/worksheets/sheet1.xml"
};

// Every failure is an `Error` that names the file and the cause.
class Package {
 public:
  Package(const DataFile& from, Span declared);

  const FileBytes& file() const { return file_; }
  // The part that lists the sheets.
  std::string workbook_part();
  std::vector<PartLink> links_of(const std::string& part);
  void parse(const std::string& part, const XmlEvents& events);
  [[noreturn]] void fail_as_damaged(std::string_view detail) const;

 private:
  void require_zip() const;
  // False if there is no such part.
  bool unpack(const std::string& part, const PieceSink& sink);
  bool has(const std::string& part);
  [[noreturn]] void fail_as_locked() const;
  [[noreturn]] void fail_as_other_kind(std::string_view kind) const;
  [[noreturn]] void fail(std::string_view cause, std::string help) const;

  FileBytes file_;
  Span declared_;
  std::string bytes_;
  size_t unpacked_ = 0;
};

}  // namespace tare::io
