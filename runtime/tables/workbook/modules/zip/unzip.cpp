// Unpacks and replaces the parts of a zip archive with libzip.
#include <zip.h>

#include <map>
#include <memory>
#include <string>

#include "runtime/tables/workbook/zip_module.h"

namespace {

using tare::io::PartReader;
using tare::io::Unzipped;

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

// -1 if there is none.
zip_int64_t index_of_part(zip_t* zip, const PartIndexes& indexes, const std::string& part) {
  if (const zip_int64_t index = zip_name_locate(zip, part.c_str(), 0); index >= 0) return index;
  const auto alike = indexes.find(plain_part_name(part));
  return alike == indexes.end() ? -1 : alike->second;
}

// It keeps its date, so that the same edit always gives the same file.
bool replace_part(zip_t* zip, zip_int64_t index, const std::string& bytes) {
  constexpr zip_uint32_t kUsualLevel = 6;
  zip_stat_t old;
  if (index < 0 || zip_stat_index(zip, index, 0, &old) != 0) return false;
  zip_source_t* source = zip_source_buffer(zip, bytes.data(), bytes.size(), 0);
  if (source == nullptr) return false;
  if (zip_file_replace(zip, index, source, 0) != 0) {
    zip_source_free(source);
    return false;
  }
  return zip_file_set_mtime(zip, index, old.mtime, 0) == 0 &&
         zip_set_file_compression(zip, index, ZIP_CM_DEFLATE, kUsualLevel) == 0;
}

PartReader failing_as(Unzipped failure) {
  return [failure](std::string& piece) {
    piece.clear();
    return failure;
  };
}

PartReader open_part(zip_t* zip, const PartIndexes& indexes, const std::string& part) {
  const zip_int64_t index = index_of_part(zip, indexes, part);
  if (index < 0) return failing_as(Unzipped::NoSuchPart);
  zip_file_t* const opened = zip_fopen_index(zip, index, 0);
  if (opened == nullptr) {
    const int cause = zip_error_code_zip(zip_get_error(zip));
    return failing_as(cause == ZIP_ER_NOPASSWD ? Unzipped::Encrypted : Unzipped::Damaged);
  }
  return [file = std::shared_ptr<zip_file_t>(opened, zip_fclose)](std::string& piece) {
    const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size());
    piece.resize(count < 0 ? 0 : static_cast<size_t>(count));
    return count < 0 ? Unzipped::Damaged : count == 0 ? Unzipped::Whole : Unzipped::InPart;
  };
}

}  // namespace

void tare_open_zip(std::string_view archive, tare::io::PartUnzipper& unzip) {
  zip_source_t* source = zip_source_buffer_create(archive.data(), archive.size(), 0, nullptr);
  if (source == nullptr) return;
  zip_t* opened = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (opened == nullptr) return zip_source_free(source);
  unzip = [zip = std::shared_ptr<zip_t>(opened, zip_discard), indexes = index_parts(opened)](
              const std::string& part) { return open_part(zip.get(), indexes, part); };
}

void tare_change_zip(std::string_view archive, const tare::io::NewParts& parts,
                     std::string& changed) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> source(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  // It gets a copy, since libzip 1.7 frees bytes that it was only lent once it has written after
  // them.
  if (!source || zip_source_begin_write(source.get()) != 0 ||
      zip_source_write(source.get(), archive.data(), archive.size()) != std::ssize(archive) ||
      zip_source_commit_write(source.get()) != 0)
    return;
  zip_t* zip = zip_open_from_source(source.get(), 0, nullptr);
  if (zip == nullptr) return;
  zip_source_keep(source.get());
  const PartIndexes indexes = index_parts(zip);
  bool is_whole = true;
  for (const auto& [part, bytes] : parts)
    is_whole = is_whole && replace_part(zip, index_of_part(zip, indexes, part), bytes);
  if (!is_whole || zip_close(zip) != 0) return zip_discard(zip);
  zip_stat_t written;
  if (zip_source_stat(source.get(), &written) != 0 || zip_source_open(source.get()) != 0) return;
  changed.resize(static_cast<size_t>(written.size));
  if (zip_source_read(source.get(), changed.data(), changed.size()) != std::ssize(changed))
    changed.clear();
  zip_source_close(source.get());
}
