#pragma once

#include <array>
#include <string>
#include <string_view>

#include "data/dim3.h"

namespace launchscope::ui {

struct SizePreset {
    std::string_view name;
    Dim3 pixels;
    int dotsPerInch = 0;
    std::string_view description;
};

constexpr auto kSizePresets = std::to_array<SizePreset>({
    {"slide", {1920, 1080}, 144, "16:9"},
    {"slide-4k", {3840, 2160}, 288, "16:9"},
    {"slide-4:3", {1440, 1080}, 144, "4:3"},
    {"a4", {3508, 2480}, 300, "landscape"},
    {"a4-portrait", {2480, 3508}, 300, "portrait"},
    {"letter", {3300, 2550}, 300, "landscape"},
    {"letter-portrait", {2550, 3300}, 300, "portrait"},
    {"column", {2100, 1500}, 600, "3.5 inches wide, for one of a paper's two columns"},
    {"two-columns", {4200, 2400}, 600, "7 inches wide, across a paper's page"},
});

/// Parses a case-insensitive preset name, or WxH in pixels. Otherwise throws an InputError that lists the
/// presets.
Dim3 parseImageSize(const std::string& text);

/// Returns the resolution of the preset with this size, or 96 if there is none.
int getDotsPerInch(const Dim3& pixels);

/// Returns "WxH in pixels, or one of slide, ...".
std::string formatImageSizeHelp();

}  // namespace launchscope::ui
