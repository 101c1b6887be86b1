#include "core/program.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <boost/version.hpp>
#include <csignal>
#include <utility>  // Boost 1.74 uses it without including it

#if BOOST_VERSION >= 108600
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/search_path.hpp>
namespace spawning = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
namespace spawning = boost::process;
#endif

#include "core/files.hpp"

namespace skewbench::core {
namespace {

std::string path_of_program(const std::string& program) {
  return program.find('/') == std::string::npos ? spawning::search_path(program).string() : program;
}

}  // namespace

bool is_installed(const std::string& program) {
  const std::string path = path_of_program(program);
  return access(path.c_str(), X_OK) == 0 && !std::filesystem::is_directory(path);
}

struct Program::Running {
  Descriptor answers;
  spawning::child child;
};

Program::Program(const std::vector<std::string>& words, int input, int answers) {
  if (!is_installed(words[0])) throw std::system_error(ENOENT, std::generic_category(), "cannot start " + words[0]);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "no pipe");
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  const auto connect = [&](auto&) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(input, STDIN_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    fcntl(dup2(theirs.get(), answers), F_SETFD, 0);
  };
  std::error_code failure;
  spawning::child child(spawning::exe = path_of_program(words[0]),
                        spawning::args = std::vector(words.begin() + 1, words.end()),
                        spawning::extend::on_exec_setup = connect, failure);
  if (failure) throw std::system_error(failure, "cannot start " + words[0]);
  running_ = std::make_unique<Running>(Running{std::move(ours), std::move(child)});
}

Program::~Program() {
  std::error_code ignored;
  if (!running_->child.running(ignored)) return;
  kill(running_->child.id(), SIGKILL);  // terminate() would not wait, and so leave a zombie
  running_->child.wait(ignored);
}

std::size_t Program::read(std::span<char> bytes) {
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t count = ::read(running_->answers.get(), bytes.data() + filled, bytes.size() - filled);
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    if (count > 0) filled += count;
  }
  return filled;
}

bool Program::succeeds() {
  running_->child.wait();
  return running_->child.exit_code() == 0;
}

std::optional<std::string> output_of(const std::vector<std::string>& words, int input, int answers) {
  Program program(words, input, answers);
  std::string output;
  std::array<char, 1 << 16> block;
  while (const std::size_t count = program.read(block)) output.append(block.data(), count);
  if (!program.succeeds()) return std::nullopt;
  return output;
}

}  // namespace skewbench::core
