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

double seconds_since(process::Clock::time_point began) {
  return process::Seconds(process::Clock::now() - began).count();
}

template <class T>
void add_new(std::vector<T>& items, const std::vector<T>& more) {
  for (const T& item : more)
    if (std::ranges::count(items, item) == 0) items.push_back(item);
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
  add_new(account.reads, bag.account.reads);
}

Pipeline::Pipeline(const core::Dataset& dataset, core::Rows train, core::Rows test, const Setup& setup, Watch watch)
    : dataset_(dataset),
      train_(std::move(train)),
      test_(std::move(test)),
      scale_(setup.scale),
      seed_(setup.seed),
      caller_{setup.code, std::move(watch)} {}

std::uint64_t Pipeline::seed_of(std::uint32_t bag) const {
  return bag == 0 ? seed_ : core::derive_seed(seed_, {path_of_bags, bag});
}

void Pipeline::serve(std::uint32_t client) {
  if (std::exchange(client_, client) != client) session_.reset();
}

// The present bag, as places among the training rows.
core::Rows Pipeline::draw_bag() const {
  core::Rows places(train_.size());
  std::iota(places.begin(), places.end(), 0);
  if (bag_ == 0) return places;
  core::Labels labels(train_.size());
  std::ranges::transform(train_, labels.begin(), [&](std::uint32_t row) { return dataset_.labels[row]; });
  return bootstrap(labels, seed_of(bag_));
}

// Lets go of what was made for another path.
void Pipeline::follow(std::span<const SamplerStep> steps, std::uint32_t bag) {
  if (bag == bag_ && std::ranges::equal(steps, steps_)) return;
  session_.reset();
  raw_rows_.reset();
  if (bag != bag_) bagged_.reset();
  if (as_given_ && (bag > 0 || steps.empty())) as_given_->resample({}, client_);
  bag_ = bag;
  steps_.assign(steps.begin(), steps.end());
}

SamplerChain& Pipeline::chain() {
  if (!as_given_) {
    const auto began = process::Clock::now();
    const Preparation& learnt = plain_.emplace(View{learn_preparation(dataset_, train_, scale_), {}}).preparation;
    plain_->test = learnt.encode(dataset_, test_).x;
    as_given_.emplace(learnt.encode_training(dataset_, train_), learnt, caller_, seed_);
    plain_->seconds = seconds_since(began);
  }
  if (bag_ == 0) return *as_given_;
  if (!bagged_)
    bagged_.emplace(as_given_->after(0).rows.select(draw_bag()), plain_->preparation, caller_, seed_of(bag_));
  return *bagged_;
}

const SamplerChain& Pipeline::resample(std::span<const SamplerStep> steps, std::uint32_t bag) {
  follow(steps, bag);
  chain().resample(steps, client_);
  return chain();
}

void Pipeline::adopt(std::span<const SamplerStep> steps, std::uint32_t bag, std::vector<Resampled> results) {
  follow({}, bag);
  session_.reset();
  chain().adopt(steps, std::move(results));
}

void Pipeline::visit_source_rows(const std::function<void(const SourceRow&)>& visit) {
  core::Rows given = draw_bag();
  for (std::uint32_t& row : given) row = train_[row];
  if (steps_.empty()) {
    for (const std::uint32_t row : given) visit({dataset_.row(row), row, false});
    return;
  }
  const core::Samples& real = chain().after(0).rows;
  const Resampled& resampled = chain().after(steps_.size());
  core::Rows parents = resampled.parents;
  find_parents(real, resampled.rows, parents);
  std::vector<double> values(dataset_.columns.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    const bool synthetic = resampled.sources[i] == new_row;
    std::ranges::copy(dataset_.row(given[parents[i]]), values.begin());
    if (synthetic) plain_->preparation.decode(resampled.rows.x.row(i), real.x.row(parents[i]), values);
    visit({values, given[parents[i]], synthetic});
  }
}

void Pipeline::make_raw_rows() {
  if (!raw_) {
    const auto began = process::Clock::now();
    raw_.emplace(View{learn_raw_preparation(dataset_, train_), {}});
    raw_->test = raw_->preparation.encode(dataset_, test_).x;
    raw_->seconds = seconds_since(began);
  }
  const auto began = process::Clock::now();
  const Preparation& learnt = raw_->preparation;
  const std::size_t count = steps_.empty() ? train_.size() : chain().after(steps_.size()).rows.y.size();
  RawRows made{{core::Matrix(count, learnt.width()), {}}, {}};
  for (std::size_t j = 0; j < learnt.features.size(); ++j)
    made.table.columns.push_back({dataset_.columns[j].name.c_str(), learnt.features[j].levels.size()});
  std::vector<bool> seen(dataset_.rows());
  visit_source_rows([&](const SourceRow& row) {
    learnt.encode(row.values, made.rows.x.row(made.rows.y.size()));
    made.rows.y.push_back(dataset_.labels[row.parent]);
    made.table.groups.push_back(dataset_.groups.empty() ? row.parent : dataset_.groups[row.parent]);
    made.table.added.push_back(row.synthetic || seen[row.parent] ? 1 : 0);
    if (!row.synthetic) seen[row.parent] = true;
    if (!dataset_.times.empty()) made.table.times.push_back(dataset_.times[row.parent]);
  });
  made.seconds = seconds_since(began);
  raw_rows_ = std::move(made);
}

std::vector<double> Pipeline::path_seconds() const {
  std::vector<double> seconds{takes_raw_ && steps_.empty() ? 0 : plain_.value().seconds};
  for (std::size_t step = 1; step <= steps_.size(); ++step)
    seconds.push_back((bag_ == 0 ? as_given_ : bagged_).value().after(step).seconds);
  if (takes_raw_) {
    seconds.front() += raw_.value().seconds;
    seconds.back() += raw_rows_.value().seconds;
  }
  return seconds;
}

Fitted Pipeline::run(const Recipe& recipe, Stage last) {
  if (recipe.bags == 0) return run_bag(recipe, 0, last);
  Fitted mean;
  for (std::uint32_t bag = 1; bag <= recipe.bags; ++bag) mean.add_bag(run_bag(recipe, bag, last), recipe.bags);
  return mean;
}

Fitted Pipeline::run_bag(const Recipe& recipe, std::uint32_t bag, Stage last) {
  follow(recipe.samplers, bag);
  Fitted fitted;
  if (!steps_.empty()) fitted.account = chain().resample(steps_, client_).account;
  if (last >= Stage::fit) fit(recipe, last, fitted);
  return fitted;
}

void Pipeline::fit(const Recipe& recipe, Stage last, Fitted& fitted) {
  const host::Method classifier = caller_.start(recipe.classifier);
  const bool takes_raw = classifier.takes_raw_rows(recipe.classifier.settings);
  if (classifier_ != recipe.classifier.method || takes_raw_ != takes_raw) session_.reset();
  classifier_ = recipe.classifier.method;
  takes_raw_ = takes_raw;
  if (takes_raw && !raw_rows_) make_raw_rows();
  const core::Samples& rows = takes_raw ? raw_rows_->rows : chain().resample(steps_, client_).rows;
  const core::Matrix& test = (takes_raw ? raw_ : plain_)->test;
  const std::vector<double> weights = row_weights(rows.y, recipe.weight);
  const std::uint64_t seed = core::derive_seed(seed_of(bag_), {static_cast<std::uint64_t>(Stage::fit)});
  Account& account = fitted.account;

  // A session that has met an error is not used again.
  std::optional<host::Session> session = std::exchange(session_, std::nullopt);
  std::optional<host::Model> model;
  host::Remarks remarks;
  account.cost.fit_seconds = caller_.time(Stage::fit, [&] {
    if (!session && takes_raw) session = classifier.open_raw(rows, raw_rows_->table);
    if (!session) session = classifier.open(rows, preparation().categories());
    model = session->fit(recipe.classifier.settings, weights, seed, remarks);
  });
  account.record(classifier.name(), remarks, false);

  if (last >= Stage::score) {
    remarks = {};
    account.cost.score_seconds = caller_.time(Stage::score, [&] { fitted.scores = model->score(test, &remarks); });
    fitted.own_threshold = remarks.take("own_threshold").value_or(0);
    add_new(account.notices, remarks.notices);
    add_new(account.reads, remarks.reads);
  }
  if (last >= Stage::save) caller_.time(Stage::save, [&] { fitted.states.push_back(model->save()); });
  session_ = std::move(session);
}

}  // namespace skewbench::pipeline
