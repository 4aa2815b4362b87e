#pragma once

#include <filesystem>
#include <vector>

class QObject;

// Checks that keep an output file from replacing an input file or another output.

namespace launchscope {

using Paths = std::vector<std::filesystem::path>;

/// Throws an InputError if one of `outputs` is the same file as one of `inputs` or as another output, by any
/// name or link. Empty paths, pipes and devices pass.
void checkOutputPaths(const Paths& outputs, const Paths& inputs);

/// Replaces the input files that are registered on `window` under `key`.
void setInputPaths(QObject& window, const char* key, const Paths& paths);

/// Returns the input files that are registered on `widget` and its ancestors, except under `excludedKey`.
Paths getInputPaths(const QObject& widget, const char* excludedKey = "");

}  // namespace launchscope
