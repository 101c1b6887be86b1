#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "core/error.hpp"
#include "core/install.hpp"
#include "core/text.hpp"

namespace skewbench::cli {
namespace {

struct Topic {
  const char* heading;
  std::vector<Command> commands;
};

std::vector<Topic> topics() {
  return {
      {"Compare methods",
       {run_command(), list_command(), report_command(), merge_command(), plot_command(), time_command(),
        submit_command()}},
      {"Work with data", {inspect_command(), resample_command(), datasets_list_command(), datasets_fetch_command()}},
      {"Train and use a model",
       {fit_command(), predict_command(), evaluate_command(), explain_command(), update_command(), export_command()}},
      {"Write your own method", {plugin_new_command(), plugin_check_command()}}};
}

std::string overview() {
  std::string text = "Skewbench compares methods for imbalanced classification.\n";
  for (const Topic& topic : topics()) {
    text += fmt::format("\n{}:\n", topic.heading);
    for (const Command& command : topic.commands)
      text += fmt::format("  skewbench {:<26} {}\n", command.name + ' ' + command.operands, command.summary);
  }
  return text +
         "\nDATA is a file, or the name of a data set. DIR is a folder, usually one that a run wrote its results to.\n"
         "Each command takes --help. For a first comparison, try: skewbench run glass\n";
}

// The next file to be opened would take the place of a closed one, and get what is printed.
void open_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
}

int dispatch(std::span<const std::string> words) {
  std::vector<Command> commands;
  for (Topic& topic : topics()) std::ranges::move(topic.commands, std::back_inserter(commands));
  for (Command& command : commands)
    if (std::ranges::count(command.flags, "output,o", &Flag::name) > 0) command.flags.push_back(force_flag);
  if (words.empty()) throw core::Refusal("A command is missing.\n\n{}", overview());
  if (words[0] == "--version") {
    print(fmt::format("skewbench {}\n", core::version()));
    return done;
  }

  for (const Command& command : commands) {
    const std::vector<std::string> name = core::split(command.name, ' ');
    if (words.size() < name.size() || !std::ranges::equal(name, words.first(name.size()))) continue;
    const Arguments arguments = parse(command, words.subspan(name.size()));
    if (!arguments.has("help")) return command.run(arguments);
    print(help(command));
    return done;
  }

  if (words.back() == "--help" || words.back() == "-h" || words.front() == "help") {
    print(overview());
    return done;
  }
  throw core::Refusal("skewbench has no command \"{}\". {}", words[0],
                      core::suggest(words[0], core::names_of(commands)));
}

}  // namespace
}  // namespace skewbench::cli

int main(int argc, char** argv) {
  using namespace skewbench;
  cli::open_standard_streams();
  std::signal(SIGCHLD, SIG_DFL);  // if the caller ignores it, how a worker ended cannot be known
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails a write, as a full disk does
  std::signal(SIGINT, [](int) { std::_Exit(cli::interrupted); });  // every write is atomic, so nothing needs undoing
  try {
    return cli::dispatch(std::vector<std::string>(argv + 1, argv + argc));
  } catch (const core::Refusal& refusal) {
    cli::tell(refusal.what());
    return cli::refused;
  } catch (const std::bad_alloc&) {
    cli::tell("skewbench: out of memory.");
    return cli::failed;
  } catch (const std::exception& error) {
    cli::tell(error.what());
    return cli::failed;
  }
}
