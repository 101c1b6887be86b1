#include "formats/input/signatures.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/field.hpp"

namespace skewbench::formats {
namespace {

using namespace std::string_view_literals;

constexpr auto convert = "Export the table as CSV, and give that file."sv;
constexpr auto download = "The page was saved in place of the data: download the raw file."sv;

struct Signature {
  std::string_view start;
  std::string_view kind;
  std::string_view advice;
  std::string_view inside{};  // must also occur, if given
};

constexpr std::array containers = std::to_array<Container>({
    {Packing::gzip, "gzip", "\x1f\x8b"},
    {Packing::compressed, "bzip2", "BZh", "1AY&SY", 4},
    {Packing::compressed, "xz", "\xfd\x37zXZ"},
    {Packing::compressed, "zstd", "\x28\xb5\x2f\xfd"},
    {Packing::compressed, "zstd", "P*M\x18"},  // as pzstd starts it
    {Packing::archive, "zip", "PK\3\4"},
    {Packing::archive, "7z", "7z\xbc\xaf"},
    {Packing::archive, "tar", "", "ustar\0"sv, 257},
    {Packing::archive, "tar", "", "ustar  \0"sv, 257},
    {Packing::typed, "data frame", typed_signature},
    {Packing::python, "Parquet", "PAR1\x15"},
    {Packing::python, "Feather", "ARROW1\0"sv},
    {Packing::python, "Feather", "FEA1\0"sv},
    {Packing::python, "xls", "\xd0\xcf\x11\xe0"},
    {Packing::python, "SPSS", "$FL2@"},
    {Packing::python, "SPSS", "$FL3@"},
    {Packing::python, "Stata", "<stata_dta>"},
    {Packing::python, "Stata", "", "\2\1"sv, 1},  // up to Stata 12, and from pandas: a version, then the byte order
    {Packing::python, "Stata", "", "\1\1\0"sv, 1},
    {Packing::python, "MATLAB", "MATLAB 5.0 MAT"},
    {Packing::python, "MATLAB", "MATLAB 7.3 MAT"},
});

constexpr std::array binary = std::to_array<Signature>({
    {"PK\5\6", "an empty zip archive", "Download it again."},
    {"Rar!\x1a", "a RAR archive", "Unpack it, and give the data file inside."},
    {"\x89HDF", "an HDF5 file", convert},
    {"\x93NUMPY", "a NumPy array", convert},
    {"SQLite format 3", "an SQLite database", convert},
    {"\x80\x04\x95", "a Python pickle", convert},
    {"\x80\x05\x95", "a Python pickle", convert},
    {"%PDF-", "a PDF document", convert},
});

// In lower case.
constexpr std::array textual = std::to_array<Signature>({
    {"version https://git-lfs", "a Git LFS pointer", "Run git lfs pull to get the data."},
    {"<", "a spreadsheet saved as XML", convert, "office:spreadsheet"},
    {"<", "a web page (HTML)", download, "<html"},
    {"<!doctype html", "a web page (HTML)", download},
    {"<head>", "a web page (HTML)", download},
    {"<body", "a web page (HTML)", download},
    {"<table", "a table in HTML", convert},
    {"<?xml", "an XML document", convert},
    {"{\\rtf", "a rich-text (RTF) document", "Save it as plain text."},
    {"{", "a JSON document", convert, "\":"},
    {"[", "a JSON document", convert, "\":"},
    {"[[", "a JSON document", convert},
    {"404: not found", "a server's error message", "Check the address, and download the file again."},
});

void refuse_match(std::string_view file, std::string_view start, std::span<const Signature> signatures) {
  for (const Signature& signature : signatures)
    if (start.starts_with(signature.start) && start.find(signature.inside) != std::string_view::npos)
      throw core::Refusal("{}: this is {}, which cannot be read as a table. {}", file, signature.kind,
                          signature.advice);
}

}  // namespace

const Container* find_container(std::string_view start) {
  for (const Container& container : containers)
    if (start.starts_with(container.start) &&
        start.substr(std::min(container.offset, start.size())).starts_with(container.then))
      return &container;
  return nullptr;
}

void refuse_known_binary(std::string_view file, std::string_view start) { refuse_match(file, start, binary); }

void refuse_other_text(std::string_view file, std::string_view start) {
  const auto controls = std::ranges::count_if(start, [](unsigned char byte) { return byte < '\t'; }) +
                        std::ranges::count_if(start, [](unsigned char byte) { return byte > '\r' && byte < 0x1a; });
  if (static_cast<std::size_t>(controls) * 20 > start.size())
    throw core::Refusal("{}: this is a binary file. Export the table as CSV; or, if it is text, give its --encoding.",
                        file);
  refuse_match(file, core::lower(strip(start.substr(0, 4096))), textual);
}

}  // namespace skewbench::formats
