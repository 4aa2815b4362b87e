#pragma once

#include <QRegularExpression>
#include <QString>
#include <string_view>

#include "support/format.h"

namespace launchscope::ui {

inline QString toQString(std::string_view text) {
    return QString::fromUtf8(text.data(), qsizetype(text.size()));
}

/// Formats a duration without trailing zeros, such as "10 µs".
inline QString formatAxisDuration(double ms) {
    static const QRegularExpression kZeros(R"((?:(\.\d*[1-9])|\.)0+ )");
    return ms == 0 ? "0" : toQString(formatDuration(ms)).replace(kZeros, "\\1 ");
}

template <class... Args>
QString formatQString(std::format_string<Args...> format, Args&&... args) {
    return toQString(formatText(format, std::forward<Args>(args)...));
}

}  // namespace launchscope::ui
