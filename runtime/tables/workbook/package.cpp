// Tells a workbook from what only looks like one, and unpacks its parts.
#include "runtime/tables/workbook/package.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "runtime/tables/reading_watch.h"
#include "runtime/tables/workbook/plain_xml.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/platform/module.h"
#include "support/platform/paths.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kCutShort = "it may have been saved or copied only in part";
constexpr size_t kFirstUnpackedBytes = size_t{16} << 10;
constexpr size_t kMostUnpackedBytes = size_t{512} << 10;
constexpr std::string_view kZipMark = "PK";
// Both an `.xls` file and a workbook with a password are in this older kind of container.
constexpr std::string_view kCompoundFileMark = "\xD0\xCF\x11\xE0";
constexpr std::string_view kEncryptedName = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e"sv;

std::string linked_part(const std::filesystem::path& from, std::string target) {
  std::ranges::replace(target, '\\', '/');
  return path_text((from.parent_path() / target).lexically_normal().relative_path());
}

}  // namespace

Package::Package(const FileBytes& file, Span declared)
    : name_(file.name()), title_(file.title()), declared_(declared) {
  if (file.size() > limits::kWorkbookBytes) {
    fail(fmt::format("it is larger than {} MB", limits::kWorkbookBytes >> 20),
         "save the table as CSV");
  }
  bytes_ = file.text(0, file.size());
  file.require_unchanged();
  require_zip();
  static const auto open_zip =
      TARE_MODULE_ENTRY(tare_open_zip, "tare_zip", "the reader of workbooks",
                        "install Tare again, or save the table as CSV");

  open_zip(bytes_, unzip_);
  if (!unzip_) fail_as_damaged(kCutShort);
}

void Package::start_table(Span declared) {
  declared_ = declared;
  unpacked_ = unpacked_for_all_.value_or(unpacked_);
  unpacked_for_all_ = unpacked_;
}

void Package::require_zip() const {
  if (bytes_.starts_with(kZipMark)) return;
  if (bytes_.starts_with(kCompoundFileMark)) {
    if (bytes_.find(kEncryptedName) != std::string::npos) fail_as_locked();
    fail_as_other_kind("an Excel 97-2003 workbook (`.xls`)");
  }
  const std::string name = std::filesystem::path(name_).filename().string();
  if (name.starts_with("~$")) {
    fail("it is only the marker that Excel keeps beside an open workbook",
         fmt::format("read `{}` instead", printable(name.substr(2))));
  }
  if (bytes_.empty()) fail("it is empty", "save it again");
  fail("it is not an Excel workbook",
       "open it in a spreadsheet and save it as `.xlsx`, or add `(format: \"csv\")` after the "
       "file's name if it is plain text");
}

bool Package::is_open_document() {
  bool is_listed = false;
  const auto open = [&](std::string_view name, const XmlAttributes&) {
    if (name == "encryption-data") fail_as_locked();
    is_listed = true;
  };
  parse_if_present("META-INF/manifest.xml", {.open = open});
  return is_listed || has("mimetype");
}

std::string Package::workbook_part() {
  for (const PartLink& link : links_of("")) {
    if (link.kind != "officeDocument") continue;
    if (link.part.ends_with(".bin")) fail_as_other_kind("a binary workbook (`.xlsb`)");
    return link.part;
  }
  if (has("xl/workbook.xml")) return "xl/workbook.xml";

  if (has("Index/Document.iwa")) fail_as_other_kind("a Numbers file (`.numbers`)");
  fail("it is a zip archive with no Excel workbook in it", "unpack it, and name the table's file");
}

std::vector<PartLink> Package::links_of(const std::string& part) {
  const std::filesystem::path path(part);
  std::vector<PartLink> links;
  const auto open = [&](std::string_view name, const XmlAttributes& attributes) {
    if (name != "Relationship") return;
    const std::string_view type = attributes["Type"];
    links.push_back({.id = std::string(attributes["Id"]),
                     .kind = std::string(type.substr(type.rfind('/') + 1)),
                     .part = linked_part(path, std::string(attributes["Target"]))});
  };
  parse_if_present(path_text(path.parent_path() / "_rels" / (path.filename().string() + ".rels")),
                   {.open = open});
  return links;
}

void Package::parse(const std::string& part, const XmlEvents& events) {
  if (parse_if_present(part, events)) return;
  fail_as_damaged(fmt::format("its part `{}` is missing", excerpt(part)));
}

bool Package::parse_if_present(const std::string& part, const XmlEvents& events) {
  PlainXmlParser parser(events);
  const auto feed = [&](std::string_view piece, bool last) {
    if (parser.feed(piece, last)) return;
    fail_as_damaged(fmt::format("its part `{}` is not the XML of a workbook", excerpt(part)));
  };
  if (!unpack(part, [&](std::string_view piece) { feed(piece, false); })) return false;
  feed({}, true);
  return true;
}

std::string Package::text_of(const std::string& part) {
  std::string text;
  unpack(part, [&](std::string_view piece) { text += piece; });
  // An edit is UTF-8, which could not stand in the UTF-16 that XML also allows.
  if (text.empty() || text.find('\0') != std::string::npos)
    fail_as_damaged(fmt::format("its part `{}` is not UTF-8 text", excerpt(part)));
  return text;
}

std::string Package::with_parts(const NewParts& parts) const {
  static const auto change_zip = TARE_MODULE_ENTRY(tare_change_zip, "tare_zip",
                                                   "the reader of workbooks", "install Tare again");
  std::string changed;
  change_zip(bytes_, parts, changed);
  if (changed.empty()) fail_as_damaged("it could not be packed again");
  return changed;
}

bool Package::unpack(const std::string& part, const std::function<void(std::string_view)>& sink) {
  const PartReader read = unzip_(part);
  std::string piece(kFirstUnpackedBytes, '\0');
  std::string next;
  Workers alone(1);
  Unzipped outcome = read(piece);
  while (outcome == Unzipped::InPart) {
    unpacked_ += piece.size();
    if (unpacked_ > limits::kWorkbookBytes) {
      fail(fmt::format("it unpacks to more than {} MB", limits::kWorkbookBytes >> 20),
           "save the table as CSV");
    }
    // A guess, since a workbook's XML packs to about an eighth.
    if (piece.size() == kMostUnpackedBytes)
      ReadingWatch::report(static_cast<double>(unpacked_) / 8 / static_cast<double>(bytes_.size()));
    next.resize(std::min(2 * piece.size(), kMostUnpackedBytes));
    const bool is_large = workers_ != nullptr && piece.size() == kMostUnpackedBytes;
    (is_large ? *workers_ : alone).run(2, [&](size_t task, int) {
      if (task == 0) return sink(piece);
      outcome = read(next);
    });
    piece.swap(next);
  }
  if (outcome == Unzipped::Encrypted) fail_as_locked();
  if (outcome == Unzipped::Damaged) fail_as_damaged(kCutShort);
  return outcome == Unzipped::Whole;
}

bool Package::has(const std::string& part) {
  return unpack(part, [](std::string_view) {});
}

void Package::fail_as_damaged(std::string_view detail) const {
  throw Error(cannot_read(title_, "the workbook is damaged")
                  .at(declared_)
                  .note(std::string(detail))
                  .suggest("open it in a spreadsheet and save it again, or get a fresh copy"));
}

void Package::fail_as_locked() const {
  fail("it is protected by a password", "save a copy without the password");
}

void Package::fail_as_other_kind(std::string_view kind) const {
  fail(fmt::format("it is {}", kind), "open it in a spreadsheet and save it as `.xlsx` or as CSV");
}

void Package::fail(std::string_view cause, std::string help) const {
  throw Error(cannot_read(title_, cause).at(declared_).suggest(std::move(help)));
}

}  // namespace tare::io
