#include "report/files.hpp"

#include <unistd.h>

#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "core/program.hpp"
#include "report/phrases.hpp"

namespace skewbench::report {
namespace {

namespace fs = std::filesystem;

std::string signature(const fs::path& file) {
  const bool drawn = file.extension() == ".svg" || file.extension() == ".pdf";
  return fmt::format("Skewbench report {} {} ", drawn ? "figure" : "file", file.filename().string());
}

std::string with_signature(const SignedFile& file) {
  // An XML comment could not hold a name with two hyphens in a row.
  if (file.path.extension() == ".svg") return fmt::format("{}<?{}?>\n", file.content, signature(file.path));
  return fmt::format("% {}is rewritten with each report. To edit it, copy it under another name.\n{}",
                     signature(file.path), file.content);
}

// Nothing, of what cannot be read.
std::string content_of(const fs::path& file) {
  std::error_code absent;
  return fs::is_regular_file(file, absent) && access(file.c_str(), R_OK) == 0 ? core::read_file(file) : "";
}

bool has_text(const fs::path& file, std::string_view text) { return content_of(file).find(text) != std::string::npos; }

bool holds(const fs::path& file, std::string_view content) {
  std::error_code absent;
  return fs::file_size(file, absent) == content.size() && content_of(file) == content;
}

// Its name must do in LaTeX as it is.
bool is_plot(const fs::path& relative) {
  const std::string name = relative.stem();
  return relative.parent_path() == "figures" && relative.extension() == ".svg" && name.starts_with("plot") &&
         slug(name) == name;
}

std::string title_in(const std::string& svg) {
  const std::size_t start = svg.find("<title>");
  if (start == std::string::npos) return "";
  std::string title = svg.substr(start + 7, svg.find("</title>", start) - start - 7);
  for (const auto& [entity, letter] : {std::pair("&lt;", "<"), {"&gt;", ">"}, {"&quot;", "\""}, {"&amp;", "&"}})
    title = replaced(title, entity, letter);
  return title;
}

class SignedWriter {
 public:
  explicit SignedWriter(fs::path folder) : folder_(std::move(folder)) {}

  void write(const SignedFile& given) {
    const fs::path file = folder_ / given.path;
    if (is_plot(given.path)) return convert(file, given);
    const std::string content = with_signature(given);
    if (!holds(file, content)) {
      if (!may_write(file)) return;
      core::write_file(file, content, core::Sync::skip);
    }
    current_.insert(file);
    if (file.extension() == ".svg") convert(file, given);
  }

  std::vector<std::string> finish() {
    std::vector<std::string> stale;
    std::vector<std::string> removed;
    for (const char* part : {"figures", "tables"}) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / part, absent_)) {
        const fs::path& file = entry.path();
        if (current_.contains(file) || !may_be_signed(part / file.filename()) || !has_text(file, signature(file)))
          continue;
        if (file.extension() != ".svg") (file.extension() == ".pdf" ? stale : removed).push_back(file.filename());
        if (file.extension() != ".pdf") fs::remove(file);
      }
    }
    const auto note = [&](const char* part, std::vector<std::string>& names, const char* words) {
      std::ranges::sort(names);
      if (!names.empty())
        notices_.push_back(fmt::format("{}: {}: {}.", (folder_ / part).string(), words, listed(names, 4)));
    };
    note("tables", removed, "removed, since this report no longer has them");
    note("figures", stale, "kept for a paper that may use them, but they show earlier results");
    note("figures", unconverted_, "install rsvg-convert (on Debian, librsvg2-bin) and run report again, to make");
    return notices_;
  }

 private:
  bool may_write(const fs::path& file) {
    const fs::path parent = file.parent_path();
    const bool blocked = fs::exists(parent, absent_) && !fs::is_directory(parent, absent_);
    const bool vacant = !fs::exists(fs::symlink_status(file, absent_)) || holds(file, "");
    if (!blocked && (vacant || has_text(file, signature(file)))) return true;
    add_once(notices_,
             fmt::format("{}: Skewbench did not write this file, and leaves it alone. Move it to get the report's own.",
                         (blocked ? parent : file).string()));
    return false;
  }

  // The signature of a PDF also says which drawing it shows. A comment after the last object moves none of its offsets.
  void convert(const fs::path& svg, const SignedFile& given) {
    const fs::path file = fs::path(svg).replace_extension(".pdf");
    if (!given.pdf && !has_text(file, signature(file))) return;
    const std::string mark = fmt::format("% {}{}\n", signature(file), core::sha256(given.content).substr(0, 16));
    if (!has_text(file, mark)) {
      if (!may_write(file)) return;
      if (!core::is_installed("rsvg-convert")) return unconverted_.push_back(file.filename());
      std::string pdf = core::output_of({"rsvg-convert", "--format=pdf", fs::absolute(svg)}).value_or("");
      if (pdf.find("startxref") == std::string::npos)
        throw core::Refusal("{}: rsvg-convert did not turn it into a PDF. Check that program.", svg.string());
      core::write_file(file, pdf.insert(pdf.rfind("startxref"), mark));
    }
    current_.insert(file);
  }

  fs::path folder_;
  std::set<fs::path> current_;
  std::vector<std::string> unconverted_;
  std::vector<std::string> notices_;
  std::error_code absent_;
};

}  // namespace

void update_file(const fs::path& path, std::string_view content) {
  if (!holds(path, content)) core::write_file(path, content, core::Sync::skip);
}

bool file_starts(const fs::path& path, std::string_view heading) { return content_of(path).starts_with(heading); }

Document plots_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "figures", absent))
    if (is_plot("figures" / entry.path().filename())) files.insert(entry.path());
  return mapped(files, [](const fs::path& file) -> Block {
    const std::string svg = content_of(file);
    return Figure{file.stem(), title_in(svg), svg, "what the samplers do to the rows"};
  });
}

bool may_be_signed(const fs::path& relative) {
  if (is_plot(relative)) return false;
  if (relative.parent_path() == "tables") return relative.extension() == ".tex";
  if (relative.parent_path() == "figures") return relative.extension() == ".svg" || relative.extension() == ".pdf";
  return relative == "section.tex" || relative == "section.bib" || relative == "subsection.tex";
}

std::vector<std::string> write_signed(const fs::path& folder, const std::vector<SignedFile>& files) {
  SignedWriter writer(folder);
  for (const SignedFile& file : files) writer.write(file);
  return writer.finish();
}

void require_pdf_converter() {
  if (!core::is_installed("rsvg-convert"))
    throw core::Refusal(
        "--pdf needs the program rsvg-convert, which is not on the PATH. Install it (on Debian, the "
        "package librsvg2-bin), or leave out --pdf.");
}

}  // namespace skewbench::report
