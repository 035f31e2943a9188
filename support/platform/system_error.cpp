// Plain words for the common causes, and the system's own for the rest.
#include "support/platform/system_error.h"

#include <cerrno>
#include <system_error>

#include "support/text/strings.h"

namespace tare::io {

std::string system_cause(int code) {
  switch (code) {
    case EACCES:
    case EPERM:
      return "you do not have permission";
    case EISDIR:
      return "it is a folder";
    case ENOTDIR:
      return "a part of its path is not a folder";
    case ENOSPC:
#ifdef EDQUOT
    case EDQUOT:
#endif
      return "the disk is full";
    case EBUSY:
      return "another program, such as Excel, has it open";
    case EFBIG:
      return "it would pass this system's limit on the size of a file";
    case EPIPE:
      return "the program that was reading it has stopped";
    default:
      return fold_case(std::generic_category().message(code));
  }
}

}  // namespace tare::io
