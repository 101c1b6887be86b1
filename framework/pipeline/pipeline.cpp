#include "pipeline/pipeline.hpp"

#include <array>
#include <utility>

#include "core/random.hpp"

namespace skewbench::pipeline {
namespace {

// Beyond the stages, whose numbers are the other paths below a fit's seed.
constexpr std::uint64_t path_of_bags = 100;

// As many rows of each class as there are, drawn with replacement, in the table's order.
core::Rows bootstrap(const core::Labels& labels, std::uint64_t seed) {
  std::array<core::Rows, 2> classes;
  for (std::uint32_t row = 0; row < labels.size(); ++row) classes[labels[row]].push_back(row);
  core::Random random(seed);
  std::vector<std::uint32_t> times(labels.size());
  for (const core::Rows& members : classes)
    for (std::size_t draw = 0; draw < members.size(); ++draw) ++times[members[random.index(members.size())]];
  core::Rows rows;
  for (std::uint32_t row = 0; row < labels.size(); ++row) rows.insert(rows.end(), times[row], row);
  return rows;
}

std::vector<double> row_weights(const core::Labels& labels, std::optional<double> positive_weight) {
  const auto positives = static_cast<double>(core::count_positives(labels));
  const double weight = positive_weight.value_or((static_cast<double>(labels.size()) - positives) / positives);
  std::vector<double> weights(labels.size());
  std::ranges::transform(labels, weights.begin(), [&](std::uint8_t label) { return label != 0 ? weight : 1.0; });
  return weights;
}

void add_new(std::vector<std::string>& texts, const std::vector<std::string>& more) {
  for (const std::string& text : more)
    if (std::ranges::count(texts, text) == 0) texts.push_back(text);
}

}  // namespace

void Fitted::add_bag(Fitted bag, std::uint32_t count) {
  scores.resize(bag.scores.size());
  for (std::size_t row = 0; row < scores.size(); ++row) scores[row] += bag.scores[row] / count;
  own_threshold += bag.own_threshold / count;
  std::ranges::move(bag.states, std::back_inserter(states));
  if (bags++ == 0) {
    account = std::move(bag.account);
    return;
  }
  core::FitCost& cost = account.cost;
  const core::FitCost& more = bag.account.cost;
  if (cost.rows_added + cost.rows_removed == 0) {
    cost.rows_asked = more.rows_asked;
    cost.rows_added = more.rows_added;
    cost.rows_removed = more.rows_removed;
  }
  cost.resample_seconds += more.resample_seconds;
  cost.fit_seconds += more.fit_seconds;
  cost.score_seconds += more.score_seconds;
  add_new(account.notices, bag.account.notices);
  add_new(account.skips, bag.account.skips);
}

Pipeline::Pipeline(const core::Dataset& dataset, const core::Rows& train, const core::Rows& test, const Setup& setup,
                   Watch watch)
    : caller_{setup.code, std::move(watch)},
      seed_(setup.seed),
      preparation_(learn_preparation(dataset, train, setup.scale)),
      test_(preparation_.encode(dataset, test).x),
      as_given_(preparation_.encode_training(dataset, train), preparation_, caller_, seed_) {}

std::uint64_t Pipeline::seed_of(std::uint32_t bag) const {
  return bag == 0 ? seed_ : core::derive_seed(seed_, {path_of_bags, bag});
}

void Pipeline::serve(std::uint32_t client) {
  if (std::exchange(client_, client) != client) session_.reset();
}

SamplerChain& Pipeline::chain_of(std::uint32_t bag) {
  if (bag != bag_) {
    session_.reset();
    bagged_.reset();
    bag_ = bag;
  }
  if (bag == 0) return as_given_;
  if (!bagged_) {
    const core::Samples& rows = as_given_.resample({}, client_).rows;
    bagged_.emplace(rows.select(bootstrap(rows.y, seed_of(bag))), preparation_, caller_, seed_of(bag));
  }
  return *bagged_;
}

const SamplerChain& Pipeline::resample(std::span<const SamplerStep> steps, std::uint32_t bag) {
  SamplerChain& chain = chain_of(bag);
  if (!chain.holds(steps)) session_.reset();
  chain.resample(steps, client_);
  return chain;
}

void Pipeline::adopt(std::span<const SamplerStep> steps, std::uint32_t bag, std::vector<Resampled> results) {
  session_.reset();
  chain_of(bag).adopt(steps, std::move(results));
}

Fitted Pipeline::run(const Recipe& recipe, Stage last) {
  if (recipe.bags == 0) return run_bag(recipe, 0, last);
  Fitted mean;
  for (std::uint32_t bag = 1; bag <= recipe.bags; ++bag) mean.add_bag(run_bag(recipe, bag, last), recipe.bags);
  return mean;
}

Fitted Pipeline::run_bag(const Recipe& recipe, std::uint32_t bag, Stage last) {
  if (std::exchange(classifier_, recipe.classifier.method) != recipe.classifier.method) session_.reset();
  const Resampled& resampled = resample(recipe.samplers, bag).after(recipe.samplers.size());
  Fitted fitted;
  fitted.account = resampled.account;
  if (last >= Stage::fit) fit(recipe, resampled.rows, last, fitted);
  return fitted;
}

void Pipeline::fit(const Recipe& recipe, const core::Samples& rows, Stage last, Fitted& fitted) {
  const host::Method classifier = caller_.start(recipe.classifier);
  const std::vector<double> weights = row_weights(rows.y, recipe.weight);
  const std::uint64_t seed = core::derive_seed(seed_of(bag_), {static_cast<std::uint64_t>(Stage::fit)});
  Account& account = fitted.account;

  // A session that has met an error is not used again.
  std::optional<host::Session> session = std::exchange(session_, std::nullopt);
  std::optional<host::Model> model;
  host::Remarks remarks;
  account.cost.fit_seconds = caller_.time(Stage::fit, [&] {
    if (!session) session = classifier.open(rows, preparation_.categories());
    model = session->fit(recipe.classifier.settings, weights, seed, remarks);
  });
  account.record(classifier.name(), remarks, false);

  if (last >= Stage::score) {
    remarks = {};
    account.cost.score_seconds = caller_.time(Stage::score, [&] { fitted.scores = model->score(test_, &remarks); });
    fitted.own_threshold = remarks.take("own_threshold").value_or(0);
    add_new(account.notices, remarks.notices);
  }
  if (last >= Stage::save) caller_.time(Stage::save, [&] { fitted.states.push_back(model->save()); });
  session_ = std::move(session);
}

}  // namespace skewbench::pipeline
