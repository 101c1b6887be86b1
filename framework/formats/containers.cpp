#include "formats/containers.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/archive/archive.hpp"
#include "formats/text_formats.hpp"
#include "formats/workbook/workbook.hpp"

namespace skewbench::formats {
namespace {

// An archive can hold itself.
constexpr int most_layers = 4;

bool has_packed_name(const std::filesystem::path& path) {
  return among(path.extension().string(), {".gz", ".bz2", ".xz", ".zst", ".zip", ".7z", ".tar", ".tgz"});
}

// Whoever gives an archive such a name takes it for the table itself, and has not seen what it holds.
void refuse_if_misnamed(const Archive& archive, const Container& container) {
  const std::filesystem::path path = archive.file().name();
  if (among(path.extension().string(), {".csv", ".tsv", ".txt", ".dat", ".data", ".arff"}) &&
      !archive.members().empty())
    throw core::Refusal(
        "{0}: in spite of its name this is a {1} archive. Name it .{1}, or give its member: --sheet {2}", path.string(),
        container.name, core::shell_word(archive.members().front().name));
}

TableOpener open_text(const TextFile& file, const ReadOptions& options, const Precedent& precedent) {
  if (is_arff(file)) return [=] { return open_arff(file); };
  if (options.separator.empty() && is_libsvm(file, precedent)) return [=] { return open_libsvm(file); };
  return [=] { return open_delimited(file, options, precedent); };
}

}  // namespace

TableOpener open_content(const std::filesystem::path& path, ReadOptions options, const Precedent& precedent,
                         core::Findings& findings) {
  RawFile file(path);
  bool in_archive = false;
  std::optional<TypedTable> typed;
  for (int layers = 0; const Container* container = typed ? nullptr : find_container(file.start()); ++layers) {
    if (layers == most_layers)
      throw core::Refusal(
          "{}: this passes the limit of {} containers within each other. Unpack it, and give the table.", file.name(),
          most_layers);
    file = file.seekable();
    const std::string format(container->name);
    if (container->packing == Packing::typed) {
      typed = read_typed_file(file.name(), format, blocks_of(file));
    } else if (container->packing == Packing::python) {
      const bool has_sheets = format == "xls" || format == "MATLAB";
      typed = read_through_python(file, format, has_sheets ? std::exchange(options.sheet, "") : "");
    } else if (container->packing != Packing::archive) {
      file = decompress(file, *container);
    } else if (const Archive archive(file, *container); is_office_document(archive)) {
      typed = read_workbook(archive, std::exchange(options.sheet, ""));
    } else {
      if (layers == 0 && options.sheet.empty()) refuse_if_misnamed(archive, *container);
      file = take_member(archive, options.sheet, findings);
      in_archive = true;
    }
  }
  if (!options.sheet.empty() && in_archive)
    throw core::Refusal("{}: --sheet: there is no member {}. Leave --sheet out.", file.name(), shown(options.sheet));
  // One flag may serve several files.
  if (!options.sheet.empty())
    findings.push_back({"format", "--sheet has no effect, since this file has no sheets or members."});

  if (typed) return open_typed(std::move(*typed), options, precedent);
  std::vector<std::string> known(precedent.names.begin(), precedent.names.end());
  known.insert(known.end(), precedent.words.begin(), precedent.words.end());
  const TextFile text(file, options.encoding, known);
  if (!text.notice.empty()) findings.push_back({"format", text.notice});
  return open_text(text, options, precedent);
}

std::string table_name(const std::filesystem::path& path) {
  std::filesystem::path name = path.filename();
  if (!has_packed_name(name)) return name.stem();
  while (has_packed_name(name)) name = name.stem();
  const std::string extension = name.extension();
  return extension.find_first_of("0123456789") == std::string::npos ? name.stem() : name;  // not of sales-1.2.zip
}

}  // namespace skewbench::formats
