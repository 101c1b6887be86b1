#include "core/program.hpp"

#include <doctest/doctest.h>
#include <fcntl.h>
#include <sys/wait.h>

#include <array>

#include "core/files.hpp"

namespace skewbench::core {

TEST_CASE("a program gets its words as they are, and one that fails gives no output") {
  CHECK(output_of({"printf", "%s|", "a b", "", "\"$HOME\"", "*"}) == "a b||\"$HOME\"|*|");
  CHECK(!output_of({"sh", "-c", "echo half; exit 3"}));
  CHECK(!output_of({"sh", "-c", "kill -9 $$"}));
  CHECK(is_installed("sh"));
  CHECK(!is_installed("no-such-program"));
  CHECK(!is_installed("/usr"));
  CHECK_THROWS_AS(output_of({"no-such-program"}), std::system_error);
}

TEST_CASE("a program reads a descriptor, answers on its own, and ends with its owner") {
  {
    const Descriptor zeros(open("/dev/zero", O_RDONLY | O_CLOEXEC));
    Program program({"sh", "-c", "echo; exec cat >&3"}, zeros.get(), 3);
    std::array<char, 4> bytes{1, 1, 1, 1};
    CHECK(program.read(bytes) == 4);
    CHECK(bytes == std::array<char, 4>{});
  }
  CHECK(waitpid(-1, nullptr, WNOHANG) == -1);
}

}  // namespace skewbench::core
