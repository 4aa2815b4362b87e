#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/request.h"
#include "options/option.h"
#include "options/view_options.h"
#include "options/view_settings.h"

namespace launchscope {

/// What to report of a run.
struct OutputOptions {
    bool json = false;
    std::vector<uint64_t> indices;
    std::optional<uint64_t>
        elements;  ///< Element count of the text report. The default is all of up to 128, or else 5.
    ViewOptions views;
    std::vector<ViewExport> exports;
    Dim3 size{1920, 1080};
};

Option makeDeviceOption(std::optional<int>& device);
Option makeProfileOption(Request& request);
Option makeSizeOption(Dim3& size);
/// Returns an option that rejects an unwritable path at parse time.
Option makeOutputFileOption(std::string name, std::string help, std::string& path);
void addRequestOptions(Command& command, Request& request);
void addOutputOptions(Command& command, OutputOptions& output);

}  // namespace launchscope
