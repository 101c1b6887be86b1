#include "study/input/data_entry.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace skewbench::study {
namespace {

bool replaced_by_flags(const std::vector<Entry>& entries) { return entries.front().typed; }

// samplers.smote.rate = [...] in a data entry.
void override_entries(const Node* table, std::vector<Entry>& entries) {
  if (table == nullptr || replaced_by_flags(entries)) return;
  table->allow(core::names_of(entries));
  for (Entry& entry : entries)
    if (const Node* node = table->member(entry.name); node != nullptr && !entry.typed)
      for (const Node& parameter : node->members()) entry = with_parameter(entry, parameter);
}

bool declares(const Entry& entry, const std::string& name) {
  return entry.method != nullptr &&
         (host::is_host_parameter(*entry.method, name) || entry.method->parameter(name) != nullptr);
}

// rate = [...] in a data entry: for the entries that write the parameter, or else for those that declare it.
void override_parameter(const Node& node, Grid& grid, std::vector<std::string> valid) {
  std::vector<Entry*> writing;
  std::vector<Entry*> declaring;
  for (Entry* entry : grid.entries()) {
    if (entry->parameter(node.key) != nullptr) writing.push_back(entry);
    if (declares(*entry, node.key)) declaring.push_back(entry);
    std::ranges::move(core::names_of(entry->parameters), std::back_inserter(valid));
  }
  if (writing.empty() && declaring.empty() && !replaced_by_flags(grid.samplers) && !replaced_by_flags(grid.classifiers))
    throw core::Refusal("{}: a data entry has no key \"{}\", and no method has such a parameter. {}", node.place,
                        node.key, core::suggest(node.key, valid));
  for (Entry* entry : writing.empty() ? declaring : writing)
    if (!entry->typed) *entry = with_parameter(*entry, node);
}

// A data entry's own keys are always about the data, even where a method has a parameter of that name.
void note_namesakes(const Node& given, Grid& grid, std::vector<std::string>& notices) {
  for (const Entry* entry : grid.entries())
    if (entry->parameter(given.key) != nullptr || declares(*entry, given.key))
      notices.push_back(
          fmt::format("{0}: notice: Here {1} is about the data. For the parameter of {2}, write {3}s.{2}.{1}.",
                      given.place, given.key, entry->name, host::name(entry->method->kind)));
}

void read_option(const data::OptionKey& key, const Node& given, data::Options& options) {
  for (const Node& item : key.repeatable ? given.items() : std::span(&given, 1)) {
    const std::string value = item.scalar();
    core::at(item.place, [&] { data::set_option(options, key.name, value); });
  }
  std::string& holdout = options.holdout;
  if (key.name == "holdout" && given.folder != "." && data::is_holdout_file(holdout, given.folder))
    holdout = given.folder / holdout;
}

// What the node leaves out stays as it is in `protocol`.
core::Protocol read_split(const Node& node, core::Protocol protocol) {
  node.allow({"folds", "repeats", "train", "tune", "test"});
  const auto read = [&](const char* key, std::uint32_t& member, std::int64_t lowest, std::int64_t highest) {
    if (const Node* given = node.member(key)) member = given->integer(lowest, highest);
  };
  read("repeats", protocol.repeats, 1, most_repeats);
  read("folds", protocol.folds, 2, most_folds);
  read("train", protocol.train, 2, INT32_MAX);
  read("tune", protocol.tune, 0, INT32_MAX);
  read("test", protocol.test, 2, INT32_MAX);
  const bool folds = node.member("folds") != nullptr;
  const bool draws =
      node.member("train") != nullptr || node.member("tune") != nullptr || node.member("test") != nullptr;
  if (folds && draws)
    throw core::Refusal("{}: split takes folds, or train, tune and test, but not both. Remove one.", node.place);
  if (draws && (protocol.train == 0 || protocol.test == 0))
    throw core::Refusal("{}: a split into draws needs both train and test. Give each as a number of rows.", node.place);
  if (folds) return {core::Protocol::Scheme::folds, protocol.folds, protocol.repeats};
  if (draws) return {core::Protocol::Scheme::draws, 1, protocol.repeats, protocol.train, protocol.tune, protocol.test};
  return protocol;
}

}  // namespace

bool is_data_option(std::string_view key) {
  return std::ranges::any_of(data::option_keys(), [&](const data::OptionKey& one) { return same_key(one.name, key); });
}

std::vector<data::Source> read_sources(const Node& node, Layers layers) {
  layers.tables.insert(layers.tables.end() - 1, &node);
  data::Options options;
  for (const data::OptionKey& key : data::option_keys())
    if (const Node* given = layers.last(key.name)) read_option(key, *given, options);

  const Node* file = node.is_table() ? node.member("file") : &node;
  const Node* name = node.member("name");
  if (file == nullptr && name == nullptr)
    throw core::Refusal("{}: this data entry names no data. Add file, or name for a catalogue set.", node.place);
  if (name != nullptr && core::trim(name->text()).empty())
    throw core::Refusal("{}: name is empty. Give one, or remove the key.", name->place);

  const std::string pattern = (file != nullptr ? file : name)->text();
  const auto resolve = [&] { return data::resolve(pattern, node.folder, options); };
  std::vector<data::Source> sources = node.type == Node::Type::typed ? resolve() : core::at(node.place, resolve);
  for (data::Source& source : sources)
    if (file != nullptr && name != nullptr) source.name = core::printable(name->text());
  return sources;
}

std::vector<DataEntry> read_data(const Node& node, Layers layers, const Grid& grid, std::vector<std::string>& notices) {
  DataEntry entry{{}, {}, grid, node.type == Node::Type::typed ? node.written : node.place};
  std::vector<std::string> keys = core::names_of(data::option_keys());
  keys.insert(keys.end(), {"file", "name", "source", "split", "samplers", "classifiers"});
  for (const Node& member : node.is_table() ? node.children : std::vector<Node>()) {
    if (is_data_option(member.key))
      note_namesakes(member, entry.grid, notices);
    else if (std::ranges::count(keys, member.key) == 0)
      override_parameter(member, entry.grid, keys);
  }
  if (const Node* source = node.member("source")) entry.cut_from = source->text();
  override_entries(node.member("samplers"), entry.grid.samplers);
  override_entries(node.member("classifiers"), entry.grid.classifiers);

  const std::vector<data::Source> sources = read_sources(node, layers);
  layers.tables.insert(layers.tables.end() - 1, &node);
  for (const Node* split : layers.all("split")) entry.protocol = read_split(*split, entry.protocol);
  std::vector<DataEntry> entries(sources.size(), entry);
  for (std::size_t i = 0; i < sources.size(); ++i) entries[i].source = sources[i];
  return entries;
}

}  // namespace skewbench::study
