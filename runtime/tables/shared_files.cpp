// Counts down the tables of each path, and hands its files over to the last.
#include "runtime/tables/shared_files.h"

namespace tare::io {

std::shared_ptr<OpenFiles> SharedFiles::take(const std::string& path) {
  const auto found = paths_.find(path);
  if (found == paths_.end()) return nullptr;
  Readers& readers = found->second;
  if (--readers.tables_left == 0) return paths_.extract(found).mapped().files;
  if (!readers.files) readers.files = std::make_shared<OpenFiles>();
  return readers.files;
}

}  // namespace tare::io
