#include "export/image_size.h"

#include "data/launch_parse.h"
#include "support/error.h"
#include "support/format.h"
#include "support/parse.h"

namespace launchscope::ui {

Dim3 parseImageSize(const std::string& text) try {
    const std::string name = toLowerCase(text);
    for (const SizePreset& preset : kSizePresets) {
        if (preset.name == name) return preset.pixels;
    }
    return parseDim3(text);
} catch (const InputError&) {
    throw InputError(formatText("\"{}\" is not a valid image size. Use {}.", text, formatImageSizeHelp()));
}

int getDotsPerInch(const Dim3& pixels) {
    for (const SizePreset& preset : kSizePresets) {
        if (preset.pixels == pixels) return preset.dotsPerInch;
    }
    return 96;
}

std::string formatImageSizeHelp() {
    std::string text = "WxH in pixels, or one of";
    for (const SizePreset& preset : kSizePresets) text += formatText(" {},", preset.name);
    text.pop_back();
    return text;
}

}  // namespace launchscope::ui
