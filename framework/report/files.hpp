// The report's files in a folder that may hold the user's own.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "render/document.hpp"

namespace skewbench::report {

// Replaces a file atomically, unless it already has this content.
void update_file(const std::filesystem::path& path, std::string_view content);

// A table of an earlier report is known by its heading.
bool file_starts(const std::filesystem::path& path, std::string_view heading);

// A figure or a piece of a paper. It is signed with its own name, so a file without a signature, or a copy under
// another name, is never touched.
struct SignedFile {
  std::filesystem::path path;  // within the result folder
  std::string content;
  bool pdf = false;  // a figure is also converted, if rsvg-convert is there; so is one that has been before
};

// The user's own figures/plot*.svg, which a section shows: each one's name, title and drawing.
render::Document plots_in(const std::filesystem::path& folder);

// Whether this path within a result folder can be that of such a file.
bool may_be_signed(const std::filesystem::path& relative);

// Writes the files, and removes those of an earlier report. A paper may rest on a PDF, so none is ever removed. Returns
// notices of what could not be written, what was removed from under a paper, and which PDFs are out of date.
std::vector<std::string> write_signed(const std::filesystem::path& folder, const std::vector<SignedFile>& files);

// Refuses if rsvg-convert is not installed.
void require_pdf_converter();

}  // namespace skewbench::report
