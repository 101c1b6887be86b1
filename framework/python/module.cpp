// skewbench._native: arrays in and out, and the interpreter's lock. skewbench/_native.pyi gives the types.
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "core/bytes.hpp"
#include "core/error.hpp"
#include "core/install.hpp"
#include "core/text.hpp"
#include "python/apart.hpp"
#include "python/calls.hpp"
#include "python/scoring.hpp"
#include "python/turn.hpp"

namespace skewbench::python {
namespace {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> cells_of(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

// With a shape: given a count, pybind11 before 2.12 takes the wrong stride from NumPy 2.
template <class Values>
auto to_array(const Values& values) {
  return Array<typename Values::value_type>(std::vector{std::ssize(values)}, values.data());
}

Array<double> to_array(const core::Matrix& matrix) {
  return Array<double>({matrix.rows, matrix.columns}, matrix.values.data());
}

core::Matrix to_matrix(const Array<double>& array) {
  core::Matrix matrix(0, array.shape(1));
  matrix.rows = array.shape(0);
  matrix.values.assign(array.data(), array.data() + array.size());
  return matrix;
}

// A row of scores or probabilities for each of the model's rows.
Array<double> to_rows(const std::vector<double>& values, std::size_t classes) {
  const std::size_t width = core::score_width(classes);
  return Array<double>({values.size() / width, width}, values.data());
}

core::Samples to_samples(const Call& call, const Array<double>& x, const Array<std::uint8_t>& y) {
  return {to_matrix(x), {y.data(), y.data() + y.size()}, call.classes.size()};
}

// A sampler's result, on its way from another process.
struct Sent {
  host::SamplerOutput sample;

  void fields(auto& visit) { visit(sample.kept, sample.added); }
};

py::tuple resample(const Call& call, const Array<double>& x, const Array<std::uint8_t>& y,
                   const std::vector<std::int32_t>& categories, std::size_t threads, bool apart,
                   host::Remarks& remarks) {
  const auto work = [&] { return Sent{call.resample(to_samples(call, x, y), categories, remarks)}; };
  const auto [kept, added] =
      apart
          ? core::unpack<Sent>(run_apart(call.method.name, threads, remarks, [&] { return core::pack(work()); })).sample
          : in_turn(threads, work).sample;
  return py::make_tuple(to_array(kept), to_array(added.x), to_array(added.y));
}

Held<Trained> fit(const Call& call, const Array<double>& x, const Array<std::uint8_t>& y, const Array<double>& weights,
                  const decltype(Lesson::columns)& columns, const std::string& decompose, std::size_t threads,
                  bool apart, host::Remarks& remarks) {
  const auto lesson = [&] {
    return Lesson{to_samples(call, x, y), {weights.data(), weights.data() + weights.size()}, columns, decompose};
  };
  if (!call.method.saves) return in_turn(threads, [&] { return Held<Trained>(new Trained(call, lesson(), remarks)); });
  const auto work = [&] { return Trained(call, lesson(), remarks).save(); };
  const std::string saved = apart ? run_apart(call.method.name, threads, remarks, work) : in_turn(threads, work);
  return in_turn(1, [&] { return Held<Trained>(new Trained(call.method, saved, call.classes.size())); });
}

void define_methods(py::module_& module) {
  py::class_<host::Description>(module, "Method")
      .def(py::init([](const std::string& library, const std::string& kind, const std::string& name) {
        const host::Kind wanted = kind == "sampler" ? host::Kind::sampler : host::Kind::classifier;
        return in_turn(1, [&] { return describe_method(library, wanted, name); });
      }));

  py::class_<host::Remarks>(module, "Remarks")
      .def(py::init())
      .def_readonly("notices", &host::Remarks::notices)
      .def_readonly("facts", &host::Remarks::facts);

  py::class_<Trained, Held<Trained>>(module, "Trained")
      .def(py::init([](const host::Description& method, std::string_view saved, std::size_t classes) {
        return in_turn(1, [&] { return Held<Trained>(new Trained(method, saved, classes)); });
      }))
      .def("save", [](const Trained& trained) { return py::bytes(in_turn(1, [&] { return trained.save(); })); })
      .def("score",
           [](const Trained& trained, const Array<double>& x, std::size_t threads) {
             const pipeline::Bag& bag = trained.bag();
             return to_rows(in_turn(threads, [&] { return bag.score(to_matrix(x)); }), bag.decomposition.classes);
           })
      .def("outputs", [](const Trained& trained, const Array<double>& x, std::size_t threads) {
        return to_array(in_turn(threads, [&] { return trained.bag().models.front().outputs(to_matrix(x)); }));
      });

  py::class_<Call>(module, "Call")
      .def(py::init<host::Description, std::map<std::string, std::string>, std::uint64_t, std::vector<std::string>>())
      .def("resample", resample)
      .def("fit", fit);
}

void define_models(py::module_& module) {
  using pipeline::LiveModel;
  module.def("classifier_of", [](const std::string& path) { return pipeline::read_model(path).classifier; });
  py::class_<LiveModel, Held<LiveModel>>(module, "LiveModel")
      .def(py::init([](const std::string& path, const host::Description& method) {
        return in_turn(1, [&] { return Held<LiveModel>(new LiveModel(pipeline::open_model(path, {{method}, {}}))); });
      }))
      .def("labels", [](const LiveModel& live) { return live.saved.spec.label.names(); })
      .def("target", [](const LiveModel& live) { return live.saved.spec.label.name; })
      .def("output_names", &LiveModel::output_names)
      .def("features",
           [](const LiveModel& live) {
             py::list names;
             for (const core::Column& feature : live.saved.spec.features) names.append(feature.name);
             return names;
           })
      .def("threshold", [](const LiveModel& live) { return live.saved.threshold; })
      .def("calibrated", [](const LiveModel& live) { return live.saved.calibrator.has_value(); })
      .def("predict",
           [](const LiveModel& live, const Array<double>& scores) { return to_array(live.predict(cells_of(scores))); })
      .def("probabilities",
           [](const LiveModel& live, const Array<double>& scores) {
             return to_rows(live.probabilities(cells_of(scores)), live.saved.class_count());
           })
      .def("score", [](const LiveModel& live, std::string_view table, bool named, bool outputs,
                       const std::vector<std::string>& allow, std::size_t threads) {
        const Scored scored = in_turn(threads, [&] { return score_frame(live, table, named, outputs, allow); });
        return py::make_tuple(to_array(scored.values), scored.notices);
      });
}

void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const core::Refusal& refusal) {
    PyErr_SetString(PyExc_ValueError, core::printable(refusal.what()).c_str());
  } catch (const host::OutOfMemory& error) {
    PyErr_SetString(PyExc_MemoryError, error.what());
  } catch (const host::MethodError& error) {
    PyErr_SetString(PyExc_ValueError, error.what());
  }
}

void define(py::module_& module) {
  py::register_local_exception_translator(translate);
  module.def("version", core::version);
  module.def("suggest", [](const std::string& given, const std::vector<std::string>& valid) {
    return core::suggest(given, valid);
  });
  define_methods(module);
  define_models(module);
}

}  // namespace
}  // namespace skewbench::python

PYBIND11_MODULE(_native, module) { skewbench::python::define(module); }
