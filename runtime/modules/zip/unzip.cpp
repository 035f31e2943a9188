// Unpacks one part of a zip archive with libzip.
#include <zip.h>

#include <memory>

#include "runtime/io/workbook/zip_module.h"

using tare::io::Unzipped;

Unzipped tare_unzip(std::string_view archive, const std::string& part,
                    const tare::io::PieceSink& sink) {
  constexpr size_t kPieceBytes = size_t{1} << 16;
  zip_source_t* source = zip_source_buffer_create(archive.data(), archive.size(), 0, nullptr);
  if (source == nullptr) return Unzipped::Damaged;
  const std::unique_ptr<zip_t, decltype(&zip_discard)> zip(
      zip_open_from_source(source, ZIP_RDONLY, nullptr), zip_discard);
  if (!zip) {
    zip_source_free(source);
    return Unzipped::Damaged;
  }
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen(zip.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
  if (!file) {
    const int cause = zip_error_code_zip(zip_get_error(zip.get()));
    if (cause == ZIP_ER_NOENT) return Unzipped::NoSuchPart;
    return cause == ZIP_ER_NOPASSWD ? Unzipped::Encrypted : Unzipped::Damaged;
  }
  std::string piece(kPieceBytes, '\0');
  while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
    if (count < 0) return Unzipped::Damaged;
    sink({piece.data(), static_cast<size_t>(count)});
  }
  return Unzipped::Whole;
}
