// A saved model at work.
#include "pipeline/model_file.hpp"
#include "stats/confusion.hpp"

namespace skewbench::pipeline {
namespace {

// How many sets of outputs a row has: one, one for each class, or none where the bags have no one kind.
std::size_t count_output_sets(const std::vector<Bag>& bags) {
  const Decomposition& first = bags.front().decomposition;
  for (const Bag& bag : bags)
    if (bag.decomposition.scheme == Scheme::ovo || bag.decomposition.parts != first.parts) return 0;
  return first.parts.size();
}

}  // namespace

std::vector<double> LiveModel::score(const core::Matrix& rows) const {
  if (bags.size() == 1) return bags.front().score(rows);
  std::vector<double> mean(rows.rows * core::score_width(saved.class_count()));
  for (const Bag& bag : bags) {
    const std::vector<double> scores = bag.score(rows);
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += scores[i] / static_cast<double>(bags.size());
  }
  return mean;
}

core::Labels LiveModel::predict(std::span<const double> scores) const {
  return stats::predictions(scores, saved.class_count(), saved.threshold, saved.offsets);
}

std::vector<double> LiveModel::probabilities(std::span<const double> scores) const {
  return saved.calibrator.value_or(core::Calibrator()).probabilities(scores, saved.class_count());
}

std::vector<std::string> LiveModel::output_names() const {
  const Decomposition& decomposition = bags.front().decomposition;
  const std::vector<std::string> classes = saved.spec.label.names();
  std::vector<std::string> names;
  for (const Part& part : std::span(decomposition.parts).first(count_output_sets(bags)))
    for (const std::string& name : method.outputs)
      names.push_back(decomposition.scheme == Scheme::ovr ? name + '_' + classes[part.front()] : name);
  return names;
}

core::Matrix LiveModel::outputs(const core::Matrix& rows) const {
  const std::size_t width = method.outputs.size();
  core::Matrix mean(rows.rows, width * count_output_sets(bags));
  for (const Bag& bag : bags) {
    for (std::size_t part = 0; part * width < mean.columns; ++part) {
      const core::Matrix values = bag.models[part].outputs(rows);
      for (std::size_t i = 0; i < rows.rows; ++i)
        for (std::size_t j = 0; j < width; ++j)
          mean.row(i)[part * width + j] += values.row(i)[j] / static_cast<double>(bags.size());
    }
  }
  return mean;
}

LiveModel load_model(SavedModel saved, const host::Description& method) {
  const host::Method classifier(method);
  std::vector<Decomposition> decompositions = saved.decompositions;
  if (decompositions.empty()) decompositions.resize(saved.states.size());
  std::vector<Bag> bags;
  bags.reserve(decompositions.size());
  std::span<const std::string> states = saved.states;
  for (const Decomposition& decomposition : decompositions) {
    bags.push_back(load_bag(classifier, decomposition, states.first(decomposition.parts.size())));
    states = states.subspan(decomposition.parts.size());
  }
  return {std::move(saved), method, std::move(bags)};
}

}  // namespace skewbench::pipeline
