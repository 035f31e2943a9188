// Unpacks the parts of a zip archive with libzip.
#include <zip.h>

#include <map>
#include <memory>
#include <string>

#include "runtime/tables/workbook/zip_module.h"

namespace {

using tare::io::PieceSink;
using tare::io::Unzipped;

constexpr size_t kPieceBytes = size_t{1} << 16;

using PartIndexes = std::map<std::string, zip_int64_t>;

// Some writers on Windows put backslashes in names.
std::string plain_part_name(std::string name) {
  for (char& letter : name) {
    if (letter == '\\') letter = '/';
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return name.erase(0, name.find_first_not_of('/'));
}

PartIndexes index_parts(zip_t* zip) {
  PartIndexes indexes;
  for (zip_int64_t index = 0; index < zip_get_num_entries(zip, 0); ++index) {
    if (const char* name = zip_get_name(zip, index, 0))
      indexes.emplace(plain_part_name(name), index);
  }
  return indexes;
}

Unzipped unzip_part(zip_t* zip, const PartIndexes& indexes, const std::string& part,
                    const PieceSink& sink) {
  zip_int64_t index = zip_name_locate(zip, part.c_str(), 0);
  if (index < 0) {
    const auto alike = indexes.find(plain_part_name(part));
    if (alike == indexes.end()) return Unzipped::NoSuchPart;
    index = alike->second;
  }
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(zip, index, 0),
                                                                zip_fclose);
  if (!file) {
    const int cause = zip_error_code_zip(zip_get_error(zip));
    return cause == ZIP_ER_NOPASSWD ? Unzipped::Encrypted : Unzipped::Damaged;
  }
  std::string piece(kPieceBytes, '\0');
  while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
    if (count < 0) return Unzipped::Damaged;
    sink({piece.data(), static_cast<size_t>(count)});
  }
  return Unzipped::Whole;
}

}  // namespace

void tare_open_zip(std::string_view archive, tare::io::PartUnzipper& unzip) {
  zip_source_t* source = zip_source_buffer_create(archive.data(), archive.size(), 0, nullptr);
  if (source == nullptr) return;
  zip_t* opened = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (opened == nullptr) return zip_source_free(source);
  unzip = [zip = std::shared_ptr<zip_t>(opened, zip_discard), indexes = index_parts(opened)](
              const std::string& part, const PieceSink& sink) {
    return unzip_part(zip.get(), indexes, part, sink);
  };
}
