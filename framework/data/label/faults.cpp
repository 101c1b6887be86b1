// Why a label's values will not do as classes, and the ways out.
#include "data/label/labelling.hpp"
#include "formats/limits.hpp"

namespace skewbench::data {
namespace {

using namespace formats;

std::string too_few_classes(const Grid& grid, const Classes& classes) {
  if (classes.empty()) return "is empty. Fill it in, or name another with --target.";
  if (classes[0].count + 1 < grid.rows())
    return fmt::format(
        "has only one class, {}, and is blank or counts as missing in the other {} rows. If those are the negatives, "
        "fill them in, and leave their code out of --missing.",
        describe(classes), grid.rows() - classes[0].count);
  return fmt::format("has only one class, {}. Add rows of the other, or name another column with --target.",
                     describe(classes));
}

std::string no_classes(const Classes& classes) {
  return fmt::format(
      "has {}{} different values, so it holds no classes. Divide numbers in two with a comparison such as "
      "--positive '>10', or name another column with --target.",
      classes.size() > limits::words ? "over " : "", std::min(classes.size(), limits::words));
}

std::string offer_two_classes(const Classes& classes) {
  const std::string rarest = flag("positive", classes.back().name);
  const std::string commonest = flag("negative", classes[0].name);
  std::string pairs = rarest + ' ' + commonest;
  if (classes.size() == 3) pairs += fmt::format(" or {} {}", rarest, flag("negative", classes[1].name));
  return fmt::format(
      "{} to set one class against the rest, {} to make all others positive, or {} to leave the others out", rarest,
      commonest, pairs);
}

std::string more_than_two(const Grid& grid, const Classes& classes) {
  const Class& rarest = classes.back();
  const std::string_view keep = classes.size() <= core::most_classes ? "--multiclass to keep every class, " : "";
  if (are_counts(classes) && (classes.size() > 3 || rarest.count > 1))
    return fmt::format(
        "holds counts or numbered classes: {}. Give {}--positive '>0' for all but 0, or {} for one against the rest, "
        "or name another column with --target.",
        describe(classes), keep, flag("positive", rarest.name));
  if (classes.size() > limits::words || (classes.size() > 20 && 2 * classes.size() > grid.rows()))
    return no_classes(classes);
  std::string slip;
  if (rarest.count == 1)
    slip = fmt::format(" {} is on line {} alone: correct it if it is a slip{}.", shown(rarest.name),
                       grid.origins[rarest.first_row].line,
                       rarest.first_row == 0 && !grid.header.named ? ", or give --header yes if it is a name" : "");
  return fmt::format("has {} classes: {}.{} Give {}{}. Or name another column with --target.", classes.size(),
                     describe(classes), slip, keep, offer_two_classes(classes));
}

std::string unfit_to_keep(const Labelling& labelling) {
  const Classes& classes = labelling.classes;
  if (labelling.options().names_classes())
    return fmt::format(
        "has {} classes. --multiclass keeps them all, but --{} reduces them to two. Give one of the two options.",
        classes.size(), labelling.options().positive.empty() ? "negative" : "positive");
  const bool mostly_single = classes.size() > 5 && 2 * classes.size() > labelling.grid.rows();
  if (classes.size() > limits::words || mostly_single) return no_classes(classes);
  if (classes.size() <= core::most_classes) return "";
  return fmt::format(
      "has {} different values, and --multiclass takes at most {} classes. Merge some, or name another column with "
      "--target.",
      classes.size(), core::most_classes);
}

}  // namespace

std::string find_fault(const Labelling& labelling, std::size_t most_values) {
  const Classes& classes = labelling.classes;
  if (classes.size() < 2) return too_few_classes(labelling.grid, classes);
  if (classes.size() == 2) return "";
  if (labelling.options().keeps_classes()) return unfit_to_keep(labelling);
  if (labelling.options().names_classes() && classes.size() <= most_values) return "";
  return more_than_two(labelling.grid, classes);
}

}  // namespace skewbench::data
