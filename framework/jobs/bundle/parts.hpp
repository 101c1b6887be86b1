// What the files of this folder make for one another.
#pragma once

#include <map>
#include <set>

#include "formats/archive/zip_writer.hpp"
#include "study/plan.hpp"

namespace skewbench::jobs {

// The path and hash of each file that a method read as it ran, such as its settings.
using ReadFiles = std::set<std::pair<std::string, std::string>>;

// One study with its own files, whose names start at the folder in which the command is to run.
struct PackedStudy {
  std::string command;
  std::vector<formats::ZipEntry> entries;
  std::vector<core::Named> left_out;           // the files that are too large, each with its hash
  std::vector<std::filesystem::path> plugins;  // the user's own, where they are on this machine
};

// Takes the files that it finds in the study's folder out of `unfound`.
PackedStudy pack_study(study::Record record, const core::Outline& outline, const ReadFiles& reads, ReadFiles& unfound,
                       const study::Tell& tell);

[[noreturn]] void refuse_changed(const std::string& name);

// The files of the CMake project that built a plugin, or none if that cannot be found.
std::vector<formats::ZipEntry> plugin_source(const std::filesystem::path& library);

// For pip: the packages that Python methods used, at their versions then. Empty if no method was in Python.
std::string pinned_requirements(const std::vector<const core::Outline*>& outlines);

// A command, and the folder of the bundle in which it runs.
struct BundleStep {
  std::string folder;
  std::string command;
  bool takes_options = false;  // those that the reviewer gives to run.sh
};

// All that run.sh and README.txt speak of.
struct BundleGuide {
  std::vector<const core::Outline*> outlines;
  std::vector<std::string> folders;  // for each outline, where its results/ and expected/ are
  std::vector<BundleStep> steps;
  std::vector<core::Named> left_out;
  std::vector<std::string> sources;  // the folders of plugins' projects
  bool has_requirements = false;
};

std::string write_run_script(const BundleGuide& guide);
std::string write_readme(const BundleGuide& guide);

}  // namespace skewbench::jobs
