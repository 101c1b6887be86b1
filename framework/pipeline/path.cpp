// A pipeline's rows, on their way from the data set to a classifier.
#include "core/pages.hpp"
#include "core/random.hpp"
#include "pipeline/pipeline.hpp"

namespace skewbench::pipeline {
namespace {

// Beyond the stages, whose numbers are the other paths below a fit's seed.
constexpr std::uint64_t path_of_bags = 100;
constexpr std::uint64_t path_of_parts = 101;

std::uint64_t seed_of_bag(std::uint64_t seed, std::uint32_t bag) {
  return bag == 0 ? seed : core::derive_seed(seed, {path_of_bags, bag});
}

// How often each row is drawn, where each class gets as many draws as it has rows.
std::vector<std::uint32_t> bootstrap(const core::Dataset& dataset, const core::Rows& train, std::uint64_t seed) {
  std::vector<core::Rows> classes(dataset.class_count());
  for (std::uint32_t place = 0; place < train.size(); ++place) classes[dataset.labels[train[place]]].push_back(place);
  core::Random random(seed);
  std::vector<std::uint32_t> times(train.size());
  for (const core::Rows& members : classes)
    for (std::size_t draw = 0; draw < members.size(); ++draw) ++times[members[random.index(members.size())]];
  return times;
}

double seconds_since(process::Clock::time_point began) {
  return process::Seconds(process::Clock::now() - began).count();
}

}  // namespace

bool Pipeline::is_large(const core::Matrix& x) { return x.values.capacity() >= core::many_values; }

std::uint64_t Pipeline::present_seed() const {
  const std::uint64_t seed = seed_of_bag(seed_, start_.bag);
  return start_.part.empty() ? seed : core::derive_seed(seed, {path_of_parts, start_.part.front(), start_.part.back()});
}

// The label of each class on the present path. A sampler takes the positives to be rare, so where a class outnumbers
// the rest, it is the rest that are positive.
core::Labels Pipeline::present_labels() const {
  const Part& part = start_.part;
  core::Labels labels(sizes_.size());
  std::iota(labels.begin(), labels.end(), 0);
  if (!part.empty()) labels = labels_in(part, sizes_.size());
  if (part.size() == 1 && 2 * sizes_[part.front()] > train_.size())
    for (std::uint8_t& label : labels) label = 1 - label;
  return labels;
}

// The rows of the present start, as places among the training rows.
core::Rows Pipeline::draw_start() const {
  const std::vector<std::uint32_t> times = start_.bag == 0
                                               ? std::vector<std::uint32_t>(train_.size(), 1)
                                               : bootstrap(dataset_, train_, seed_of_bag(seed_, start_.bag));
  const core::Labels labels = present_labels();
  core::Rows places;
  places.reserve(train_.size());
  for (std::uint32_t place = 0; place < train_.size(); ++place)
    if (labels[dataset_.labels[train_[place]]] != not_shown) places.insert(places.end(), times[place], place);
  return places;
}

void Pipeline::forget_end_of_path() {
  session_.reset();
  raw_rows_.reset();
  kin_.reset();
  parents_ = core::Rows();
  weights_ = std::vector<double>();
}

// Lets go of what was made for another path.
void Pipeline::follow(std::span<const SamplerStep> steps, Start start) {
  if (start == start_ && std::ranges::equal(steps, steps_)) return;
  forget_end_of_path();
  if (start != start_) drawn_.reset();
  if (as_given_ && (start != Start() || steps.empty())) as_given_->shorten(0);
  start_ = std::move(start);
  steps_.assign(steps.begin(), steps.end());
}

SamplerChain& Pipeline::chain() {
  if (!as_given_) {
    const auto began = process::Clock::now();
    const Preparation& learnt = plain_.emplace(View{learn_preparation(dataset_, train_, scale_)}).preparation;
    const auto encode = [this, &learnt] { return learnt.encode_training(dataset_, train_); };
    as_given_.emplace(encode, dataset_.classes, learnt, caller_, seed_).after(0);
    plain_->seconds = seconds_since(began);
  }
  if (start_ == Start()) return *as_given_;
  const auto draw = [this] {
    core::Samples rows = as_given_->after(0).rows.select(draw_start());
    const core::Labels labels = present_labels();
    for (std::uint8_t& label : rows.y) label = labels[label];
    if (!start_.part.empty()) rows.classes = 2;
    return rows;
  };
  if (!drawn_) drawn_.emplace(draw, dataset_.classes, plain_->preparation, caller_, present_seed());
  return *drawn_;
}

SamplerChain& Pipeline::resample(std::span<const SamplerStep> steps, std::uint32_t bag) {
  follow(steps, {bag});
  chain().resample(steps, client_);
  return chain();
}

void Pipeline::adopt(std::span<const SamplerStep> steps, std::uint32_t bag, std::vector<Resampled> results) {
  follow({}, {bag});
  session_.reset();
  chain().adopt(steps, std::move(results));
}

const Pipeline::Kin& Pipeline::kin_of_path() {
  if (kin_) return *kin_;
  const core::Samples& real = chain().after(0).rows;
  const Resampled& resampled = chain().after(steps_.size());
  std::vector<bool> has_new_rows(real.classes);
  for (std::size_t i = 0; i < resampled.sources.size(); ++i)
    if (resampled.sources[i] == new_row) has_new_rows[resampled.rows.y[i]] = true;
  core::Rows places;
  for (std::uint32_t place = 0; place < real.y.size(); ++place)
    if (has_new_rows[real.y[place]]) places.push_back(place);
  return kin_.emplace(Kin{real.select(places), places});
}

// For each row after the samplers, the one of the start that it is, or else was made from.
const core::Rows& Pipeline::parents_of_path() {
  if (parents_.empty()) {
    const Resampled& resampled = chain().after(steps_.size());
    core::Rows parents = resampled.parents;
    const Kin& kin = kin_of_path();
    find_parents(kin.rows, resampled.rows, parents);
    for (std::size_t i = 0; i < parents.size(); ++i)
      if (resampled.parents[i] == new_row) parents[i] = kin.places[parents[i]];
    parents_ = std::move(parents);
  }
  return parents_;
}

// Empty where the data set has none.
const std::vector<double>& Pipeline::path_weights() {
  if (dataset_.weights.empty() || !weights_.empty()) return weights_;
  const core::Rows given = draw_start();
  const auto add = [&](std::uint32_t place) { weights_.push_back(dataset_.weights[train_[place]]); };
  if (steps_.empty()) {
    std::ranges::for_each(given, add);
  } else {
    for (const std::uint32_t parent : parents_of_path()) add(given[parent]);
  }
  return weights_;
}

void Pipeline::visit_source_rows(const std::function<void(const SourceRow&)>& visit) {
  core::Rows given = draw_start();
  for (std::uint32_t& row : given) row = train_[row];
  if (steps_.empty()) {
    for (const std::uint32_t row : given) visit({dataset_.row(row), row, false});
    return;
  }
  const Kin& kin = kin_of_path();
  const Resampled& resampled = chain().after(steps_.size());
  const core::Rows& parents = parents_of_path();
  std::vector<double> values(dataset_.columns.size());
  for (std::size_t i = 0; i < parents.size(); ++i) {
    const bool synthetic = resampled.sources[i] == new_row;
    std::ranges::copy(dataset_.row(given[parents[i]]), values.begin());
    if (synthetic) {
      const std::size_t parent = std::ranges::lower_bound(kin.places, parents[i]) - kin.places.begin();
      plain_->preparation.decode(resampled.rows.x.row(i), kin.rows.x.row(parent), values);
    }
    visit({values, given[parents[i]], synthetic});
  }
}

void Pipeline::make_raw_rows() {
  if (!raw_) {
    const auto began = process::Clock::now();
    raw_.emplace(View{learn_raw_preparation(dataset_, train_)}).seconds = seconds_since(began);
  }
  const Resampled* sampled = steps_.empty() ? nullptr : &chain().resample(steps_, client_);
  const bool in_place = sampled != nullptr && is_large(sampled->rows.x);
  if (in_place) release_spare_rows();
  const auto began = process::Clock::now();
  const Preparation& learnt = raw_->preparation;
  const std::size_t count = sampled != nullptr ? sampled->rows.y.size() : draw_start().size();
  RawRows made{{core::Matrix(0, learnt.width()), {}, start_.part.empty() ? sizes_.size() : 2}, {}};
  if (sampled != nullptr) made.account = sampled->account;
  for (std::size_t j = 0; j < learnt.features.size(); ++j)
    made.table.columns.push_back({dataset_.columns[j].name.c_str(), learnt.features[j].levels.size()});

  // A raw row is never the wider, so large ones can be written over the plain rows that they come from.
  core::Matrix& x = made.rows.x;
  x.rows = count;
  auto& values = in_place ? chain().surrender_last().values : x.values;
  if (!in_place) {
    core::reserve_pages(values, count * x.columns);
    values.resize(count * x.columns);
  }
  made.table.groups.reserve(count);
  const core::Labels labels = present_labels();
  std::vector<bool> seen(dataset_.rows());
  visit_source_rows([&](const SourceRow& row) {
    learnt.encode(row.values, std::span(values).subspan(made.rows.y.size() * x.columns, x.columns));
    made.rows.y.push_back(labels[dataset_.labels[row.parent]]);
    made.table.groups.push_back(dataset_.groups.empty() ? row.parent : dataset_.groups[row.parent]);
    made.table.added.push_back(row.synthetic || seen[row.parent] ? 1 : 0);
    if (!row.synthetic) seen[row.parent] = true;
    if (!dataset_.times.empty()) made.table.times.push_back(dataset_.times[row.parent]);
  });
  x.values.swap(values);
  x.values.resize(count * x.columns);
  made.seconds = seconds_since(began);
  raw_rows_ = std::move(made);
}

// As the present classifier takes them.
const core::Samples& Pipeline::training_rows() {
  if (takes_raw_ && !raw_rows_) make_raw_rows();
  if (!takes_raw_ && raw_rows_ && is_large(raw_rows_->rows.x)) forget_end_of_path();
  return takes_raw_ ? raw_rows_->rows : chain().resample(steps_, client_).rows;
}

const core::Matrix& Pipeline::test_rows() {
  View& view = (takes_raw_ ? raw_ : plain_).value();
  if (!view.test) view.test = view.preparation.encode(dataset_, test_).x;
  return *view.test;
}

// Frees the copies that the present classifier is not fitted to.
void Pipeline::release_spare_rows() {
  if (steps_.empty() && !takes_raw_) return;
  if (!steps_.empty()) kin_of_path();  // which a later classifier may need
  for (std::optional<SamplerChain>* one : {&as_given_, &drawn_})
    if (*one) (*one)->release_given();
  malloc_trim(0);
}

std::vector<double> Pipeline::seconds_of_path() {
  std::vector<double> seconds{plain_ && !(takes_raw_ && steps_.empty()) ? plain_->seconds : 0};
  for (std::size_t step = 1; step <= steps_.size(); ++step)
    seconds.push_back((start_ == Start() ? as_given_ : drawn_).value().after(step).seconds);
  if (takes_raw_ && raw_rows_) {
    seconds.front() += raw_.value().seconds;
    seconds.back() += raw_rows_->seconds;
  }
  return seconds;
}

}  // namespace skewbench::pipeline
