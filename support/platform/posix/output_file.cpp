// Writes to a file without a name, and puts that in place of the old one only when it is whole.
#include "support/platform/output_file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <tuple>
#include <utility>

#include "support/platform/unfinished.h"
#include "support/platform/write_errors.h"

namespace tare {
namespace {

namespace fs = std::filesystem;

constexpr size_t kBufferBytes = size_t{1} << 18;
constexpr int kMostLinks = 40;
constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kPermissionBits = 0777;

using Status = struct stat;

// "-" is the standard stream `descriptor`.
std::optional<Status> status_of(const std::string& path, int descriptor) {
  Status status{};
  if ((path == "-" ? fstat(descriptor, &status) : stat(path.c_str(), &status)) != 0) return {};
  return status;
}

bool same_file(const Status& one, const std::optional<Status>& other) {
  return other && one.st_dev == other->st_dev && one.st_ino == other->st_ino;
}

// A link stays a link: the file that it leads to is replaced, even if there is none yet.
fs::path behind_links(fs::path path) {
  std::error_code not_a_link;
  for (int count = 0; count < kMostLinks; ++count) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) break;
    path = path.parent_path() / next;
  }
  return path;
}

#ifdef __EMSCRIPTEN__
constexpr bool kHasUnnamedFiles = false;

// The host takes the signals.
struct [[maybe_unused]] WriteSignalsHeld {};
#else
constexpr bool kHasUnnamedFiles = true;

// While it lives, a closed pipe or a limit on a file's size fails the write and spares the process.
class WriteSignalsHeld {
 public:
  WriteSignalsHeld() {
    sigemptyset(&held_);
    sigaddset(&held_, SIGPIPE);
    sigaddset(&held_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  ~WriteSignalsHeld() {
    const timespec at_once{};
    while (sigtimedwait(&held_, nullptr, &at_once) > 0) {
    }
    pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }
  WriteSignalsHeld(const WriteSignalsHeld&) = delete;
  WriteSignalsHeld& operator=(const WriteSignalsHeld&) = delete;

 private:
  sigset_t held_{};
  sigset_t before_{};
};
#endif

}  // namespace

struct OutputFile::State {
  std::string title;
  int descriptor = -1;
  // Empty for a stream or a device, which is written directly.
  fs::path target;
  // The draft's name, once it has one.
  fs::path draft;
  std::optional<Unfinished> unfinished_draft;
  std::optional<Unfinished> unfinished_target;
  std::string pending;
  // After a failed write a part is lost, so the draft must never take the file's place.
  int failure = 0;

  ~State() {
    if (descriptor >= 0) close(descriptor);
    if (!draft.empty()) unlink(draft.c_str());
  }

  [[noreturn]] void fail(int code) {
    failure = code;
    throw cannot_write(title, code);
  }

  void require(bool succeeded) {
    if (!succeeded) fail(errno);
  }

  fs::path folder() const { return target.has_parent_path() ? target.parent_path() : "."; }

  // `create` makes a file of the name that it is given, and fails if there is one.
  template <class Create>
  void name_draft(Create create) {
    for (int attempt = 0; draft.empty(); ++attempt) {
      const fs::path name = folder() / fmt::format(".tare-{}-{}.tmp", getpid(), attempt);
      unfinished_draft.emplace(Unfinished::Work{.leftover = name});
      if (create(name.c_str())) {
        draft = name;
      } else if (errno != EEXIST) {
        fail(errno);
      }
    }
  }

  void open_draft(const std::string& path, const std::optional<Status>& old) {
    target = behind_links(path);
    unfinished_target.emplace(Unfinished::Work{.remark = unwritten_note(title, old.has_value())});

    if (old) require(access(target.c_str(), W_OK) == 0);
    // A file without a name can only be given one through /proc.
    if (kHasUnnamedFiles && access("/proc/self/fd", X_OK) == 0) {
      descriptor = open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode);
    }
    if (descriptor < 0) {
      name_draft([&](const char* name) {
        descriptor = open(name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode);
        return descriptor >= 0;
      });
    }
    if (!old) return;
    // Only root may keep the owner, but any of its members the group.
    if (fchown(descriptor, old->st_uid, old->st_gid) != 0)
      std::ignore = fchown(descriptor, static_cast<uid_t>(-1), old->st_gid);
    fchmod(descriptor, old->st_mode & kPermissionBits);
  }

  void flush() {
    if (failure != 0) fail(failure);
    const WriteSignalsHeld held;
    for (std::string_view rest = pending; !rest.empty();) {
      const ssize_t count = ::write(descriptor, rest.data(), rest.size());
      if (count >= 0) {
        rest.remove_prefix(count);
      } else if (errno == EAGAIN) {
        pollfd output{.fd = descriptor, .events = POLLOUT};
        poll(&output, 1, -1);
      } else if (errno != EINTR) {
        fail(errno);
      }
    }
    pending.clear();
  }

  void replace_target() {
    const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor);
    name_draft([&](const char* name) {
      return linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
    require(close(std::exchange(descriptor, -1)) == 0);
    unfinished_target.reset();
    require(rename(draft.c_str(), target.c_str()) == 0);
    draft.clear();
    unfinished_draft.reset();
  }
};

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.title = output_title(path);
  const std::optional<Status> old = status_of(path, STDOUT_FILENO);
  if (!old && errno != ENOENT) state.fail(errno);
  for (const std::string& input : inputs) {
    if (old && S_ISREG(old->st_mode) && same_file(*old, status_of(input, STDIN_FILENO))) {
      throw would_replace(state.title, input);
    }
  }
  if (old && same_file(*old, status_of("-", STDOUT_FILENO))) {
    // What was printed before must come first.
    static_cast<void>(std::fflush(stdout));
    state.descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  } else if (old && !S_ISREG(old->st_mode)) {
    state.descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY);
  } else {
    state.open_draft(path, old);
  }
  state.require(state.descriptor >= 0);
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  state_->pending += bytes;
  if (state_->pending.size() >= kBufferBytes) state_->flush();
}

void OutputFile::save_draft() {
  state_->flush();
  if (!state_->target.empty()) state_->require(fsync(state_->descriptor) == 0 || errno == EINVAL);
}

void OutputFile::commit() {
  state_->flush();
  if (!state_->target.empty()) state_->replace_target();
}

}  // namespace tare
