// All that a method's author includes. A method is a struct, exported by SKEWBENCH_SAMPLER or SKEWBENCH_CLASSIFIER:
//
//   static constexpr About about{...};
//   void declare(Parameters&);                                      if it has parameters
//   std::string fingerprint() const;                                if results depend on a library that it wraps
//
//   Data resample(const DataView& train, Random&) const;            a sampler
//   Model fit(const DataView& train, Random&) const;                a classifier
//
// and a Model is any struct with:
//
//   Vector score(const MatrixView& rows) const;                     above 0 for a positive row
//   void serialize(Archive&);                                       if it can be saved
//   void describe(const Parts&) const;                              if it is made of lines, trees or Gaussians
//   void update(const DataView& batch);                             if it learns online
//   static constexpr std::array outputs{"name", ...};               if it has more to say about a row,
//   Matrix explain(const MatrixView& rows) const;                   with one column an output
//
// With About::multiclass it takes any number of classes, and score() returns a Matrix with one column a class. For two
// classes a single column, of margins, will also do. Where it depends on the setting, add `bool takes_classes() const`.
//
// A method is made afresh for each call. To fail, throw a std::exception whose message gives the cause.
#pragma once

#include <skewbench/sdk/archive.hpp>
#include <skewbench/sdk/data.hpp>
#include <skewbench/sdk/export.hpp>
#include <skewbench/sdk/parameters.hpp>
#include <skewbench/sdk/random.hpp>
#include <skewbench/sdk/threads.hpp>
