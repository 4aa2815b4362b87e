#pragma once

#include <filesystem>

#include "data/sweep.h"
#include "scene/selection.h"

namespace launchscope {

namespace ui {
struct Scene;
}

struct ViewExport {
    std::string view;
    std::filesystem::path file;
};

/// A parsed --select value. It is independent of a run, and is resolved by resolveSelection().
struct SelectionSpec {
    enum class Kind { Element, Thread, Block, Operation, Finding };
    Kind kind = Kind::Element;
    std::string buffer;  ///< Used only by Kind::Element.
    int64_t number = 0;
};

/// For each axis, the zoom factor and the scroll offset as a fraction of the content's length.
struct ViewZoom {
    std::string view;
    double xFactor = 1;
    double xStart = 0;
    double yFactor = 1;
    double yStart = 0;
    int64_t columns = 0;  ///< Column count of wrapped content, or 0 to fit the width.
};

/// The state of the view controls, plus the baseline and sweeps to draw with a run.
struct ViewSettings {
    std::optional<size_t> colourMode;
    bool logTime = false;
    bool byEngine = false;
    std::optional<bool> isProgramByTime;
    std::optional<double> playHead;
    std::optional<int> architecture;
    std::optional<uint64_t> selectedIndex;  ///< Index of the selected output element.
    std::optional<uint64_t> thread;
    WarpChoice warp;
    std::optional<size_t> barrier;
    std::string buffer;  ///< Name of the buffer to show, or empty for the output.
    std::vector<ViewZoom> zooms;
    bool dark = false;
    std::optional<SelectionSpec> selection;  ///< Overrides `selectedIndex` and `thread`.
    std::optional<LaunchResult> baseline;
    std::shared_ptr<const Sweep> sweep;
    std::shared_ptr<const Sweep> baselineSweep;
};

constexpr std::string_view kWindowView = "window";

/// Throws an InputError that lists the views, unless `view` is one of them or kWindowView.
void checkView(const std::string& view);

/// Returns the index of the colour mode whose name is `text` or contains it as a word. Throws an InputError
/// that lists the modes.
size_t parseColourMode(const std::string& text);

/// Reads out[5], thread 5, block 5, operation 5 or finding. Throws InputError.
SelectionSpec parseSelection(const std::string& text);

/// Reads VIEW=XFACTOR,XSTART,YFACTOR,YSTART,COLUMNS. Throws InputError.
ViewZoom parseZoom(const std::string& text);

/// Returns the selection that `viewSettings` names, or an empty one if it does not exist in `result`.
ui::Selection resolveSelection(const LaunchResult& result, const ViewSettings& viewSettings);
/// Throws InputError if the buffer or the selection in `viewSettings` does not exist in `result`.
void checkViewSettings(const LaunchResult& result, const ViewSettings& viewSettings);
/// Applies everything in `viewSettings` except the baseline and the sweeps.
void applyViewSettings(ui::Scene& scene, const ViewSettings& viewSettings);

}  // namespace launchscope
