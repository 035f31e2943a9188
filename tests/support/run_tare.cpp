// Points the standard streams at temporary files around a call of the command.
#include "tests/support/run_tare.h"

#include <fmt/format.h>
#include <unistd.h>

#include <optional>
#include <stdexcept>

#include "tools/command/cli.h"

namespace tare::test {
namespace {

// The descriptor itself is moved, because the file called `-` is opened below the command.
class Redirection {
 public:
  Redirection(std::FILE* stream, std::FILE* target) : stream_(stream), saved_(dup(fileno(stream))) {
    std::fflush(stream_);
    dup2(fileno(target), fileno(stream_));
  }
  Redirection(const Redirection&) = delete;
  Redirection& operator=(const Redirection&) = delete;
  ~Redirection() {
    std::fflush(stream_);
    std::clearerr(stream_);
    dup2(saved_, fileno(stream_));
    close(saved_);
  }

 private:
  std::FILE* stream_;
  int saved_;
};

void go_to_start(std::FILE* file) {
  if (std::fseek(file, 0, SEEK_SET) != 0) throw std::runtime_error("cannot reread a file");
}

File temporary_file(std::string_view text = {}) {
  File file(std::tmpfile());
  if (!file) throw std::runtime_error("cannot make a temporary file");
  fmt::print(file.get(), "{}", text);
  go_to_start(file.get());
  return file;
}

// Read by descriptor, because the stream does not know what was written behind its back.
std::string contents(const File& file) {
  std::string text(static_cast<size_t>(lseek(fileno(file.get()), 0, SEEK_END)), '\0');
  if (pread(fileno(file.get()), text.data(), text.size(), 0) != std::ssize(text)) {
    throw std::runtime_error("cannot read a temporary file");
  }
  return text;
}

}  // namespace

Outcome run_tare(const std::vector<std::string>& words, const Plumbing& plumbing) {
  const File in = temporary_file(plumbing.input);
  const File out = temporary_file();
  const File err = temporary_file();
  int status = 0;
  {
    const Redirection input(stdin, in.get());
    const Redirection output(stdout, plumbing.out != nullptr ? plumbing.out : out.get());
    status = cli::run_command_line(words, stdout, plumbing.merged ? stdout : err.get());
  }
  return {status, contents(out), contents(err)};
}

Outcome run_line(std::string_view line, const Plumbing& plumbing) {
  return run_tare(split_words(line), plumbing);
}

std::vector<std::string> split_words(std::string_view line) {
  constexpr std::string_view kShellSigns = "|&;<>()$`\\*?[]#";
  std::vector<std::string> words;
  bool in_word = false;
  char quote = 0;
  for (const char letter : line) {
    if (quote == 0 && letter == ' ') {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (quote == 0 && (letter == '\'' || letter == '"')) {
      quote = letter;
    } else if (letter == quote) {
      quote = 0;
    } else if (quote == 0 && kShellSigns.find(letter) != std::string_view::npos) {
      throw std::runtime_error(fmt::format("`{}` needs quotes in: {}", letter, line));
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw std::runtime_error(fmt::format("a quote is not closed in: {}", line));
  return words;
}

}  // namespace tare::test
