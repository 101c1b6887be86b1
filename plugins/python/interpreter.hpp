// The user's Python in a process of its own, which answers requests until this process ends.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace skewbench::python {

// On the wire: the number of parts, then each part's length and bytes. Numbers have 64 bits.
using Message = std::vector<std::string>;

class Interpreter {
 public:
  // Starts SKEWBENCH_PYTHON, or else python3.
  Interpreter();
  ~Interpreter();
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  // False once it has died, and in a forked copy of the process that started it.
  bool usable() const;

  // Throws if the interpreter dies before it answers.
  Message ask(const Message& request);

 private:
  void send(std::string_view bytes);
  void receive(void* memory, std::size_t size);
  void await(short event);
  std::size_t receive_number();
  int stop();
  [[noreturn]] void fail();

  std::string program_;
  pid_t owner_;
  pid_t id_ = -1;
  int socket_ = -1;
  bool has_answered_ = false;
};

}  // namespace skewbench::python
