#include "cli/command.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <sstream>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace skewbench::cli {
namespace {

namespace po = boost::program_options;

std::string long_name(const Flag& flag) { return flag.name.substr(0, flag.name.find(',')); }

std::string usage(const Command& command) {
  return fmt::format("skewbench {}{}{} [OPTIONS]{}", command.name, command.operands.empty() ? "" : " ",
                     command.operands, command.passes_on ? " [-- MORE_OPTIONS]" : "");
}

po::options_description describe(const Command& command) {
  constexpr unsigned width = 110;
  po::options_description options("Options", width);
  po::options_description of_data("How to read the data", width);
  for (const Flag& flag : command.flags) {
    auto add = (flag.of_data ? of_data : options).add_options();
    if (flag.value.empty())
      add(flag.name.c_str(), flag.help.c_str());
    else
      add(flag.name.c_str(), po::value<std::string>()->value_name(flag.value), flag.help.c_str());
  }
  options.add_options()("help,h", "Show this help");
  if (!of_data.options().empty()) options.add(of_data);
  return options;
}

// The dashes are left out, since they would make any two short names seem alike.
std::string suggest_flag(const Command& command, const std::string& given) {
  std::vector<std::string> names{"help"};
  for (const Flag& flag : command.flags) names.push_back(long_name(flag));
  std::string nearest = core::suggest(given.substr(std::min(given.find_first_not_of('-'), given.size())), names);
  if (!nearest.ends_with('?')) return fmt::format("See skewbench {} --help.", command.name);
  return nearest.insert(nearest.find('"') + 1, "--");
}

std::vector<po::option> tokenize(const Command& command, const std::vector<std::string>& words) {
  try {
    const po::options_description options = describe(command);
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser(words).options(options).style(style).run().options;
  } catch (const po::unknown_option& error) {
    const std::string given = core::split(error.get_option_name(), '=').front();
    throw core::Refusal("skewbench {} has no option {}. {}", command.name, given, suggest_flag(command, given));
  } catch (const po::error& error) {
    throw core::Refusal("skewbench {0}: {1}. See skewbench {0} --help.", command.name, error.what());
  }
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
  std::vector<std::string> expected = core::split(command.operands, ' ');
  std::erase(expected, "");
  if (operands.size() < expected.size() && !expected[operands.size()].starts_with('['))
    throw core::Refusal("{} is missing. Usage: {}",
                        expected[operands.size()].substr(0, expected[operands.size()].find("...")), usage(command));
  if (operands.size() > expected.size() && command.operands.find("...") == std::string::npos)
    throw core::Refusal("\"{}\" is one argument too many. Usage: {}", operands[expected.size()], usage(command));
}

}  // namespace

std::optional<std::string> Arguments::text(std::string_view flag) const {
  const auto found = flags.find(flag);
  return found == flags.end() ? std::nullopt : std::optional(found->second.front());
}

std::vector<std::string> Arguments::texts(std::string_view flag) const {
  const auto found = flags.find(flag);
  return found == flags.end() ? std::vector<std::string>() : found->second;
}

std::string Arguments::required(std::string_view flag) const {
  if (auto value = text(flag)) return *value;
  throw core::Refusal("--{} is required. Add it, or see --help.", flag);
}

std::optional<std::int64_t> Arguments::integer(std::string_view flag, std::int64_t lowest, std::int64_t highest) const {
  const auto given = text(flag);
  if (!given) return std::nullopt;
  const std::optional<std::int64_t> number = core::parse_integer(*given, lowest, highest);
  if (!number) throw core::Refusal("--{} {}: give a whole number from {} to {}.", flag, *given, lowest, highest);
  return number;
}

Arguments parse(const Command& command, std::span<const std::string> words) {
  Arguments arguments;
  const auto end = command.passes_on ? std::ranges::find(words, "--") : words.end();
  if (end != words.end()) arguments.passed_on.assign(end + 1, words.end());

  for (const po::option& option : tokenize(command, {words.begin(), end})) {
    const std::string value = option.value.empty() ? "" : option.value.front();
    const auto allows_it = [&](const Flag& flag) { return flag.may_be_empty && flag.name == option.string_key; };
    if (!option.value.empty() && value.empty() && std::ranges::none_of(command.flags, allows_it))
      throw core::Refusal("{} is empty. Usage: {}", option.position_key < 0 ? "--" + option.string_key : "An argument",
                          usage(command));
    (option.position_key < 0 ? arguments.flags[option.string_key] : arguments.operands).push_back(value);
  }
  if (arguments.has("help")) return arguments;

  for (const Flag& flag : command.flags)
    if (!flag.repeatable && arguments.texts(long_name(flag)).size() > 1)
      throw core::Refusal("--{} is given more than once. Keep one.", long_name(flag));
  check_operands(command, arguments.operands);
  return arguments;
}

std::string help(const Command& command) {
  std::ostringstream text;
  text << "Usage: " << usage(command) << "\n\n" << command.summary << ".\n\n" << describe(command);
  return text.str();
}

void tell(const std::string& message) { core::write_all(STDERR_FILENO, core::printable(message) + '\n'); }

void print(std::string_view text) {
  if (!core::write_all(STDOUT_FILENO, text))
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
}

std::size_t terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 120;
}

}  // namespace skewbench::cli
