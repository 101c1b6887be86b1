#include "formats/workbook/workbook.hpp"

#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/field.hpp"
#include "formats/workbook/xml.hpp"

namespace skewbench::formats {
namespace {

struct Relation {
  std::string id;
  std::string type;  // its last word: "worksheet", "styles"
  std::string part;
};

struct Sheet {
  std::string name;
  std::string part;
  bool hidden = false;
  std::size_t size = 0;  // of its XML
};

// The parts that `source` refers to; with no source, those that the whole document starts from.
std::vector<Relation> read_relations(const Archive& book, const std::filesystem::path& source) {
  std::vector<Relation> relations;
  const std::filesystem::path folder = source.parent_path();
  read_xml(book, (folder / "_rels" / source.filename()).string() + ".rels", [&](const XmlTag& tag) {
    const std::string_view type = tag["Type"];
    if (tag.name == "Relationship")
      relations.push_back({std::string(tag["Id"]), std::string(type.substr(type.rfind('/') + 1)),
                           (folder / tag["Target"]).lexically_normal().relative_path()});
  });
  return relations;
}

std::string part_of_type(const std::vector<Relation>& relations, std::string_view type) {
  const auto found = std::ranges::find(relations, type, &Relation::type);
  return found == relations.end() ? "" : found->part;
}

std::vector<CellFormat> read_styles(const Archive& book, const std::string& part) {
  std::map<std::string, CellFormat, std::less<>> custom;
  std::vector<CellFormat> styles;
  std::string_view list;
  const auto open = [&](const XmlTag& tag) {
    for (const std::string_view name : {"numFmts", "cellXfs"})
      if (tag.name == name) list = name;
    const std::string_view id = tag["numFmtId"];
    if (list == "numFmts" && tag.name == "numFmt") custom.emplace(id, format_by_code(tag["formatCode"]));
    if (list != "cellXfs" || tag.name != "xf") return;
    const auto found = custom.find(id);
    styles.push_back(found != custom.end() ? found->second : format_by_id(read_count(id).value_or(0)));
  };
  read_xml(book, part, open, [&](std::string_view name, std::string_view /*text*/) {
    if (name == list) list = {};
  });
  return styles;
}

std::vector<std::string> sheet_names(const std::vector<Sheet>& sheets) {
  std::vector<std::string> names(sheets.size());
  std::ranges::transform(sheets, names.begin(), &Sheet::name);
  return names;
}

Sheet named_sheet(const Archive& book, const std::vector<Sheet>& sheets, const std::string& wanted) {
  for (const Sheet& sheet : sheets)
    if (name_key(sheet.name) == name_key(wanted)) return sheet;
  const auto number = read_count(wanted);
  if (number && *number >= 1 && *number <= sheets.size()) return sheets[*number - 1];
  throw core::Refusal("{}: --sheet: there is no sheet {}. {}", book.file().name(), shown(wanted),
                      core::suggest(wanted, sheet_names(sheets)));
}

// A cover or a list of the columns often comes before the data.
Sheet likely_sheet(const Archive& book, std::vector<Sheet> sheets, core::Findings& findings) {
  std::erase_if(sheets, [&](const Sheet& sheet) { return !has_values(book, sheet.part); });
  if (sheets.empty()) throw core::Refusal("{}: the workbook is empty. Save it again.", book.file().name());
  const auto weight = [](const Sheet& sheet) { return sheet.hidden ? 0 : sheet.size; };
  const std::size_t largest = weight(std::ranges::max(sheets, {}, weight));
  const auto first = std::ranges::find_if(sheets, [&](const Sheet& sheet) { return 4 * weight(sheet) >= largest; });
  Sheet chosen = *first;
  sheets.erase(first);
  if (!sheets.empty())
    findings.push_back({"sheet", fmt::format("The sheet {} is read, and not {}; --sheet chooses another.",
                                             shown(chosen.name), listed(sheet_names(sheets)))});
  return chosen;
}

[[noreturn]] void refuse_document(const Archive& book, std::string_view kind) {
  throw core::Refusal("{}: this is {}, which cannot be read as a table. Save the table as xlsx or CSV.",
                      book.file().name(), kind);
}

}  // namespace

bool is_office_document(const Archive& archive) {
  return archive.find("[Content_Types].xml") != nullptr ||
         (archive.find("mimetype") != nullptr && archive.find("content.xml") != nullptr);
}

TypedTable read_workbook(const Archive& book, const std::string& wanted) {
  if (book.find("content.xml") != nullptr) refuse_document(book, "an OpenDocument spreadsheet or text");
  const std::string index = part_of_type(read_relations(book, ""), "officeDocument");
  if (index.ends_with(".bin")) refuse_document(book, "a binary Excel spreadsheet (xlsb)");
  if (!index.starts_with("xl/")) refuse_document(book, "an Office document other than a spreadsheet");
  const std::vector<Relation> relations = read_relations(book, index);

  BookSettings settings;
  std::vector<Sheet> sheets;
  read_xml(book, index, [&](const XmlTag& tag) {
    if (tag.name == "workbookPr" && among(tag["date1904"], {"1", "true"})) settings.from_1904 = true;
    if (tag.name == "calcPr" && among(tag["fullCalcOnLoad"], {"1", "true"})) settings.uncomputed = true;
    if (tag.name != "sheet") return;
    const auto found = std::ranges::find(relations, tag["id"], &Relation::id);
    const Archive::Member* member = found == relations.end() ? nullptr : book.find(found->part);
    if (member == nullptr) refuse_workbook(book, fmt::format("it lacks the sheet {}", shown(tag["name"])));
    sheets.push_back(
        {std::string(tag["name"]), found->part, among(tag["state"], {"hidden", "veryhidden"}), member->size});
  });
  core::Findings findings;
  const Sheet sheet = wanted.empty() ? likely_sheet(book, sheets, findings) : named_sheet(book, sheets, wanted);

  if (const std::string part = part_of_type(relations, "styles"); !part.empty())
    settings.formats = read_styles(book, part);
  TypedTable table{book.file().name(), fmt::format("Excel workbook, sheet {}", shown(sheet.name)), findings};
  read_sheet(book, sheet.part, part_of_type(relations, "sharedStrings"), settings, table);
  return table;
}

}  // namespace skewbench::formats
