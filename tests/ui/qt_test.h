#pragma once

#include <QApplication>
#include <QTest>

#include <gmock/gmock.h>

#include "graphics/widgets.h"

namespace launchscope {

/// Runs Qt offscreen for the length of a test.
class QtTest : public testing::Test {
protected:
    QtTest() {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        application_.emplace(argc_, argv_.data());
        ui::styleApplication();
    }

private:
    int argc_ = 1;
    std::string name_ = "tests";
    std::array<char*, 2> argv_{name_.data(), nullptr};
    std::optional<QApplication> application_;
};

template <class Widget>
[[gnu::no_dangling]] Widget& findWidget(const QWidget& parent, const QString& name = {}) {
    auto* found = parent.findChild<Widget*>(name);
    if (!found) throw std::logic_error("No widget is named " + name.toStdString());
    return *found;
}

inline std::string getLabelText(const QWidget& parent, const QString& label) {
    return findWidget<QLabel>(parent, label).text().toStdString();
}

inline int countPixels(const QImage& image, QRgb colour) {
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) count += int(image.pixel(x, y) == colour);
    }
    return count;
}

}  // namespace launchscope
