#include "study/conditions.hpp"

#include <cmath>

#include "core/random.hpp"
#include "core/text.hpp"
#include "data/difficulty.hpp"

namespace skewbench::study {
namespace {

using ConditionKind = Condition::Kind;

// Beside the paths of the splits and fits below the study's seed.
constexpr std::uint64_t path_of_conditions = 100;

constexpr std::size_t fewest_kept = 2;

double read_share(ConditionKind kind, const std::string& text, const Node& node) {
  const double share = core::parse_number(core::trim(text)).value_or(-1);
  const bool noise = kind == ConditionKind::noise;
  if (share < 0 || share > 1 || (share == 0 && !noise))
    throw core::Refusal("{}: {} cannot be \"{}\". Give shares {}.", node.place, node.key, text,
                        noise ? "from 0 to 1, such as 0/0.1/0.3" : "above 0 and up to 1, such as 1/0.5/0.2");
  return std::abs(share);  // -0 would show in a name
}

// The rows of each class, in a random order.
std::vector<core::Rows> shuffled_classes(const core::Dataset& dataset, const core::Rows& rows, core::Random& random) {
  std::vector<core::Rows> classes(dataset.class_count());
  for (const std::uint32_t row : rows) classes[dataset.labels[row]].push_back(row);
  for (core::Rows& members : classes) random.shuffle(members);
  return classes;
}

std::size_t share_of_rows(const Condition& condition, const core::Rows& rows) {
  return static_cast<std::size_t>(std::lround(condition.share * static_cast<double>(rows.size())));
}

core::Rows thinned(const std::vector<core::Rows>& classes, std::size_t common, const Condition& condition) {
  core::Rows kept;
  for (std::size_t label = 0; label < classes.size(); ++label) {
    const core::Rows& members = classes[label];
    const std::size_t wanted = std::max(fewest_kept, share_of_rows(condition, members));
    const std::size_t count = label == common ? members.size() : std::min(wanted, members.size());
    std::copy_n(members.begin(), count, std::back_inserter(kept));
  }
  std::ranges::sort(kept);
  return kept;
}

void pair_up(const std::vector<core::Rows>& classes, std::size_t common, const Condition& condition,
             std::vector<std::pair<std::uint32_t, std::uint32_t>>& pairs) {
  std::size_t partners = 0;
  for (std::size_t label = 0; label < classes.size(); ++label) {
    for (std::size_t i = 0; label != common && i < share_of_rows(condition, classes[label]); ++i) {
      if (partners == classes[common].size())
        throw core::Refusal(
            "the {} has only {} to train on in some split, too few to swap labels with. Lower the noise.",
            classes.size() > 2 ? "largest class" : "negative class", core::counted(partners, "row"));
      pairs.emplace_back(classes[label][i], classes[common][partners++]);
    }
  }
}

}  // namespace

core::Named Condition::named() const { return {kind == Kind::noise ? "noise" : "thin", core::format_number(share)}; }

std::vector<Condition> read_conditions(const Layers& layers) {
  std::vector<Condition> conditions;
  for (const ConditionKind kind : {ConditionKind::noise, ConditionKind::thin}) {
    std::vector<double> shares;
    for (const Node& item : layers.items(Condition{kind}.named().name)) {
      for (const std::string& text : core::split(item.scalar(), '/')) {
        const double share = read_share(kind, text, item);
        if (std::ranges::count(shares, share) > 0)
          throw core::Refusal("{}: {} has the level {} twice. Give each once.", item.place, item.key, text);
        shares.push_back(share);
        conditions.push_back({kind, share});
      }
    }
  }
  return conditions;
}

Alteration::Alteration(const core::Dataset& dataset, const Condition& condition, const Seeds& seeds, Partition& rows)
    : labels_(const_cast<core::Labels&>(dataset.labels)) {
  if (!condition.alters()) return;
  const std::size_t common = data::common_class(dataset);
  core::Random random(core::derive_seed(seeds.study, {path_of_conditions, seeds.repeat, seeds.fold}));
  for (core::Rows* part : {&rows.train, &rows.tune}) {
    const std::vector<core::Rows> classes = shuffled_classes(dataset, *part, random);
    const std::size_t fewest = condition.kind == ConditionKind::thin ? fewest_kept : 1;
    for (std::size_t label = 0; label < classes.size(); ++label)
      if (label != common && !classes[label].empty() && share_of_rows(condition, classes[label]) < fewest)
        falls_short_ = true;
    if (condition.kind == ConditionKind::thin)
      *part = thinned(classes, common, condition);
    else
      pair_up(classes, common, condition, pairs_);
  }
  swap_labels();
}

Alteration::~Alteration() { swap_labels(); }

void Alteration::swap_labels() {
  for (const auto& [one, other] : pairs_) std::swap(labels_[one], labels_[other]);
}

}  // namespace skewbench::study
