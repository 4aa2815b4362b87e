#pragma once

#include <QObject>
#include <optional>
#include <vector>

#include "data/dim3.h"

class QGridLayout;
class QLabel;
class QLineEdit;
class QSlider;

namespace launchscope::ui {

/// Returns slider values up to `maxValue`: 1 to 16, powers of two, 1.5 times those, and powers of ten.
std::vector<uint64_t> makeSliderValues(uint64_t maxValue);
/// Returns slider values for the block size: small counts, then multiples of the warp size up to one warp
/// over the device limit.
std::vector<uint64_t> makeBlockSliderValues();

/// A name, a field and a slider, for a count or a size that may be left automatic.
class SizeControl : public QObject {
    Q_OBJECT

public:
    struct Spec {
        QString name;
        QString toolTip;
        std::vector<uint64_t> sliderValues;
        bool countOnly = false;
    };

    SizeControl(Spec spec, QGridLayout& grid);

    /// nullopt means automatic.
    void setValue(const std::optional<Dim3>& value);
    /// Shows the size that the automatic setting resolved to in the last run.
    void setResolved(const Dim3& size, const QString& origin = "auto");
    void setEnabled(bool enabled);
    void setVisible(bool visible);

signals:
    /// `value` is nullopt if the field is empty or contains "auto".
    void edited(const std::optional<launchscope::Dim3>& value);
    void rejected(const QString& reason);

private:
    std::optional<Dim3> parse() const;
    void readField(bool finished);
    void readSlider(int position);
    void updateSliderPosition();

    Spec spec_;
    QLabel* label_;
    QLineEdit* field_;
    QSlider* slider_;
    std::optional<Dim3> value_;
    Dim3 resolved_;
    bool typing_ = false;
};

}  // namespace launchscope::ui
