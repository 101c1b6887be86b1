#include "pipeline/pipeline.hpp"

#include <malloc.h>

#include <utility>

#include "core/random.hpp"
#include "pipeline/classes/small_classes.hpp"
#include "pipeline/weights.hpp"

namespace skewbench::pipeline {

Pipeline::Pipeline(const core::Dataset& dataset, core::Rows train, core::Rows test, const Setup& setup, Watch watch)
    : dataset_(dataset),
      train_(std::move(train)),
      test_(std::move(test)),
      sizes_(dataset.class_count()),
      scale_(setup.scale),
      seed_(setup.seed),
      caller_{setup.code, std::move(watch)} {
  for (const std::uint32_t row : train_) ++sizes_[dataset.labels[row]];
}

void Pipeline::serve(std::uint32_t client) {
  if (std::exchange(client_, client) != client) session_.reset();
}

Fitted Pipeline::run(const Recipe& recipe, Stage last) {
  if (recipe.bags == 0) return run_bag(recipe, 0, last);
  Fitted mean;
  for (std::uint32_t bag = 1; bag <= recipe.bags; ++bag) mean.add_bag(run_bag(recipe, bag, last), recipe.bags);
  return mean;
}

Fitted Pipeline::run_bag(const Recipe& recipe, std::uint32_t bag, Stage last) {
  return std::move(run_bag({&recipe, 1}, bag, last, [](std::size_t /*recipe*/) {}).front());
}

std::vector<Fitted> Pipeline::run_bag(std::span<const Recipe> recipes, std::uint32_t bag, Stage last,
                                      const TurnTo& turn_to) {
  std::deque<Assembly> assemblies;
  for (const Recipe& recipe : recipes)
    assemblies.emplace_back(begin_decomposition(recipe, last), test_.size(), recipe.decomposes(sizes_.size()));

  path_seconds_.assign(recipes.front().samplers.size() + 1, 0);
  for (const Scheme scheme : {Scheme::whole, Scheme::ovr, Scheme::ovo}) {
    if (std::ranges::count(assemblies, scheme, &Assembly::scheme) == 0) continue;
    for (const Part& part : parts_of(scheme, sizes_)) {
      for (std::size_t index = 0; index < recipes.size(); ++index) {
        if (assemblies[index].scheme() != scheme || !assemblies[index].needs(part)) continue;
        turn_to(index);
        add_part(recipes[index], bag, part, last, assemblies[index]);
      }
      // Parts that have their own samplers share only the preparation.
      std::vector<double> seconds = seconds_of_path();
      for (std::size_t step = 1; step < seconds.size() && !start_.part.empty(); ++step)
        seconds[step] += path_seconds_[step];
      path_seconds_ = std::move(seconds);
    }
  }
  std::vector<Fitted> results(recipes.size());
  for (std::size_t index = 0; index < recipes.size(); ++index) {
    Assembly& assembly = assemblies[index];
    while (assembly.start_over_if_spoilt()) {
      turn_to(index);
      for (const Part& part : parts_of(assembly.scheme(), sizes_))
        if (assembly.needs(part)) add_part(recipes[index], bag, part, last, assembly);
    }
    results[index] = assembly.finish();
  }
  return results;
}

Decomposition Pipeline::begin_decomposition(const Recipe& recipe, Stage last) const {
  Decomposition decomposition{.classes = sizes_.size(), .parts = {}};
  if (sizes_.size() == 2) return decomposition;
  for (std::size_t label = 0; label < sizes_.size(); ++label)
    if (sizes_[label] == 0) decomposition.absent.push_back(label);
  if (recipe.decompose) decomposition.scheme = *recipe.decompose;
  if (last < Stage::fit) return decomposition;
  if (!recipe.decompose)
    decomposition.scheme = own_scheme(caller_.start(recipe.classifier), recipe.classifier.settings, sizes_);
  decomposition.log_odds = caller_.code.gives_log_odds(recipe.classifier);
  return decomposition;
}

void Pipeline::add_part(const Recipe& recipe, std::uint32_t bag, const Part& part, Stage last, Assembly& assembly) {
  Fitted fitted = sample(recipe, {bag, recipe.decomposes(sizes_.size()) ? part : Part()});
  try {
    if (last >= Stage::fit) fit(recipe, part, last, fitted);
  } catch (const host::MethodError& error) {
    const bool whole = assembly.scheme() == Scheme::whole;
    const std::uint8_t rarest = whole ? smallest_class(sizes_) : part.back();
    if (sizes_.size() == 2 || !may_be_for_few_rows(error, sizes_[rarest])) throw;
    const std::string& method = recipe.classifier.method->name;
    if (whole) return assembly.decompose(describe_error(method, "learnt each class against the rest", error));
    const std::string outcome = fmt::format("never predicts the class \"{}\"", dataset_.classes[rarest]);
    return assembly.leave_out(part, describe_error(method, outcome, error));
  }
  assembly.add(part, std::move(fitted));
}

Fitted Pipeline::sample(const Recipe& recipe, Start start) {
  follow(recipe.samplers, std::move(start));
  Fitted fitted;
  if (!steps_.empty()) fitted.account = raw_rows_ ? raw_rows_->account : chain().resample(steps_, client_).account;
  return fitted;
}

void Pipeline::fit(const Recipe& recipe, const Part& part, Stage last, Fitted& fitted) {
  const host::Use& use = recipe.classifier;
  const host::Method classifier = caller_.start(use);
  const bool takes_raw = classifier.takes_raw_rows(use.settings);
  if (classifier_ != use.method || takes_raw_ != takes_raw || part_ != part) session_.reset();
  classifier_ = use.method;
  takes_raw_ = takes_raw;
  part_ = part;
  const core::Samples& rows = training_rows();
  const std::vector<double> weights = fitting_weights(rows, path_weights(), recipe, caller_.code.resamples(use));
  if (is_large(rows.x)) release_spare_rows();
  const std::uint64_t seed = core::derive_seed(present_seed(), {static_cast<std::uint64_t>(Stage::fit)});
  Account& account = fitted.account;

  // Rows that started as this part have two labels already, though maybe the other way round.
  const std::uint8_t positive = present_labels()[part.back()];
  const Part shown = start_.part.empty() ? part : Part{static_cast<std::uint8_t>(1 - positive), positive};

  // A session that has met an error is not used again.
  std::unique_ptr<PartSession> session = std::move(session_);
  std::optional<host::Model> model;
  host::Remarks remarks;
  account.cost.fit_seconds = caller_.time(Stage::fit, [&] {
    if (!session)
      session = std::make_unique<PartSession>(classifier, shown, rows, preparation().categories(),
                                              takes_raw ? &raw_rows_->table : nullptr);
    model = session->fit(use.settings, weights, seed, remarks);
  });
  account.record(classifier.name(), remarks, false);

  if (last >= Stage::score) {
    remarks = {};
    if (is_large(rows.x)) malloc_trim(0);  // or the test rows would come on top of what the fit has freed
    const core::Matrix& test = test_rows();
    account.cost.score_seconds =
        caller_.time(Stage::score, [&] { fitted.scores = model->score(test, &remarks, count_labels(part)); });
    if (is_large(rows.x)) (takes_raw ? raw_ : plain_)->test.reset();
    fitted.own_threshold = remarks.take("own_threshold").value_or(0);
    add_new(account.notices, remarks.notices);
    add_new(account.reads, remarks.reads);
  }
  if (last >= Stage::save) caller_.time(Stage::save, [&] { fitted.states.push_back(model->save()); });
  session_ = std::move(session);
}

}  // namespace skewbench::pipeline
