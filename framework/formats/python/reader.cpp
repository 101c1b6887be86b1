#include "formats/python/reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>

#include "core/error.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"

namespace skewbench::formats {
namespace {

// The file is its standard input, and it answers on a descriptor of its own, where nothing that it prints can intrude.
class ReadingScript {
 public:
  ReadingScript(std::vector<std::string> words, const RawFile& file) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "no pipe");
    answers_ = core::Descriptor(ends[0]);
    const core::Descriptor other_end(ends[1]);
    id_ = fork();
    if (id_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start Python");
    if (id_ > 0) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(file.descriptor(), STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    fcntl(dup2(other_end.get(), 3), F_SETFD, 0);
    execvp(arguments[0], arguments.data());
    _exit(127);
  }
  ~ReadingScript() {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
  }
  ReadingScript(const ReadingScript&) = delete;
  ReadingScript& operator=(const ReadingScript&) = delete;

  // False if the script has ended.
  bool receive(char& kind, std::string& content) const {
    std::uint64_t size = 0;
    if (!fill(&kind, 1) || !fill(reinterpret_cast<char*>(&size), sizeof size)) return false;
    content.resize(size);
    return fill(content.data(), size);
  }

 private:
  bool fill(char* target, std::size_t size) const {
    for (std::size_t filled = 0; filled < size;) {
      const ssize_t count = read(answers_.get(), target + filled, size - filled);
      if (count == 0 || (count < 0 && errno != EINTR)) return false;
      if (count > 0) filled += count;
    }
    return true;
  }

  core::Descriptor answers_;
  pid_t id_;
};

// Some rows of one column. read_table.py describes each kind.
struct SentColumn {
  char kind;
  std::string content;
  std::size_t used = 0;

  bool is_spent() const { return used >= content.size(); }

  void put_next(TableWriter& writer, std::size_t column) {
    if (kind == 'd') return put_binary<double>(writer, column);
    if (kind == 'f') return put_binary<float>(writer, column);
    const std::string_view cell = &content.at(used);
    used += cell.size() + 1;
    if (cell.starts_with('#')) writer.put_number(column, cell.substr(1));
    if (cell.starts_with('\'')) writer.put_text(column, cell.substr(1));
  }

  template <class Number>
  void put_binary(TableWriter& writer, std::size_t column) {
    Number number = 0;
    used += content.copy(reinterpret_cast<char*>(&number), sizeof number, used);
    if (!std::isnan(number)) writer.put_number(column, fmt::format("{}", number));
  }
};

}  // namespace

Exported export_through_python(const RawFile& file, const Container& container, std::string& sheet,
                               bool decimal_comma) {
  std::string python = core::environment("SKEWBENCH_PYTHON");
  if (python.empty()) python = "python3";
  const std::string format(container.name);
  const ReadingScript script(
      {python, core::share_folder() / "formats/python/read_table.py", format, sheet, std::to_string(limits::rows),
       std::to_string(limits::columns), std::to_string(limits::cells)},
      file);
  if (format == "xls" || format == "MATLAB") sheet.clear();

  TableWriter writer(file.name(), decimal_comma);
  core::Findings findings;
  std::vector<SentColumn> columns;
  std::size_t row = 0;
  bool started = false;
  char kind = 0;
  for (std::string content; script.receive(kind, content); started = true) {
    if (kind == 'e') throw core::Refusal("{}: {}", file.name(), core::printable(content));
    if (kind == 'z') return {writer.finish(), format, format != "xls", findings};
    if (kind == 'n') findings.push_back({"format", core::printable(content)});
    if (kind == 'd' || kind == 'f' || kind == 't') columns.push_back({kind, content});
    if (kind != 'r') continue;
    while (!columns.empty() && !columns[0].is_spent()) {
      writer.go_to(row++);
      for (std::size_t j = 0; j < columns.size(); ++j) columns[j].put_next(writer, j);
    }
    columns.clear();
  }
  if (started) refuse_damaged(file.name(), format + " file", "Python crashed on it, or ran out of memory");
  throw core::Refusal(
      "{}: this {} file is read through Python, and \"{}\" cannot be started. Set SKEWBENCH_PYTHON to a Python 3, or "
      "export the table as CSV.",
      file.name(), format, python);
}

}  // namespace skewbench::formats
