// Parquet, Feather, xls, SPSS, Stata and MATLAB, through read_table.py in the user's Python.
#include "core/error.hpp"
#include "core/install.hpp"
#include "core/program.hpp"
#include "formats/typed/typed_table.hpp"

namespace skewbench::formats {

TypedTable read_through_python(const RawFile& file, const std::string& format, const std::string& sheet) {
  const std::string python = core::python_program();
  const auto refuse_python = [&] {
    throw core::Refusal(
        "{}: this {} file is read through Python, and \"{}\" cannot be started. Set SKEWBENCH_PYTHON to a Python 3, or "
        "export the table as CSV.",
        file.name(), format, python);
  };
  if (!core::is_installed(python)) refuse_python();

  constexpr int answers = 3;  // a descriptor of its own, where nothing that it prints can intrude
  core::Program script(
      {python, "-B", core::share_folder() / "formats/python/read_table.py", format, sheet, std::to_string(limits::rows),
       std::to_string(limits::columns), std::to_string(limits::cells), std::to_string(limits::piped_bytes)},
      file.descriptor(), answers);
  Spool copy(file.name());
  std::string block(block_size, '\0');
  while (const std::size_t size = script.read(block)) copy.write({block.data(), size});
  const RawFile table = copy.finish();
  if (table.start().empty()) refuse_python();
  if (!script.succeeds()) refuse_damaged(file.name(), format + " file", "Python crashed on it, or ran out of memory");
  return read_typed_file(file.name(), format, blocks_of(table));
}

}  // namespace skewbench::formats
