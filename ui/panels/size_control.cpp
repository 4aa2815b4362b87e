#include "panels/size_control.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QSlider>
#include <set>

#include "data/device.h"
#include "data/launch_format.h"
#include "data/launch_parse.h"
#include "data/run_limits.h"
#include "graphics/text.h"
#include "graphics/widgets.h"
#include "support/error.h"
#include "support/parse.h"

namespace launchscope::ui {

std::vector<uint64_t> makeSliderValues(uint64_t maxValue) {
    std::set<uint64_t> sliderValues;
    for (uint64_t count = 1; count <= 16; ++count) sliderValues.insert(count);
    for (uint64_t power = 16; power <= maxValue; power *= 2) sliderValues.insert({power, power + power / 2});
    for (uint64_t power = 10; power <= maxValue; power *= 10) sliderValues.insert(power);
    return {sliderValues.begin(), sliderValues.upper_bound(maxValue)};
}

std::vector<uint64_t> makeBlockSliderValues() {
    std::vector<uint64_t> sliderValues{1, 2, 3, 4, 5, 6, 7, 8, 16};
    for (uint64_t size = kWarpSize; size <= LaunchLimits().threadsPerBlock + kWarpSize; size += kWarpSize)
        sliderValues.push_back(size);
    return sliderValues;
}

SizeControl::SizeControl(Spec spec, QGridLayout& grid)
    : QObject(&grid),
      spec_(std::move(spec)),
      label_(makeLabel(spec_.name)),
      field_(new QLineEdit),
      slider_(new QSlider(Qt::Horizontal)) {
    for (QWidget* input : std::initializer_list<QWidget*>{slider_, field_}) {
        input->setObjectName(spec_.name.toLower());
        input->setAccessibleName(spec_.name);
        input->setToolTip(spec_.toolTip);
    }
    slider_->setRange(0, int(spec_.sliderValues.size()) - 1);
    slider_->setPageStep(1);
    field_->setAlignment(Qt::AlignRight);
    field_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    const int row = grid.rowCount();
    grid.addWidget(label_, row, 0);
    grid.addWidget(field_, row, 1);
    grid.addWidget(slider_, row + 1, 0, 1, 2);
    connect(slider_, &QSlider::valueChanged, this, &SizeControl::readSlider);
    connect(field_, &QLineEdit::textEdited, this, [this] { readField(false); });
    connect(field_, &QLineEdit::editingFinished, this, [this] { readField(true); });
}

void SizeControl::setValue(const std::optional<Dim3>& value) {
    value_ = value;
    if (!typing_) field_->setText(value ? toQString(formatSize(*value)) : QString());
    setStyleProperty(*field_, "invalid", false);
    updateSliderPosition();
}

void SizeControl::setResolved(const Dim3& size, const QString& origin) {
    resolved_ = size;
    field_->setPlaceholderText(origin + " " + toQString(formatSize(size)));
    updateSliderPosition();
}

void SizeControl::setEnabled(bool enabled) {
    for (QWidget* part : std::initializer_list<QWidget*>{label_, slider_, field_}) part->setEnabled(enabled);
}

void SizeControl::setVisible(bool visible) {
    for (QWidget* part : std::initializer_list<QWidget*>{label_, slider_, field_}) part->setVisible(visible);
}

std::optional<Dim3> SizeControl::parse() const {
    const QString text = field_->text().trimmed();
    if (text.isEmpty() || text.compare("auto", Qt::CaseInsensitive) == 0) return std::nullopt;
    return spec_.countOnly ? Dim3{parseCount(text.toStdString())} : parseDim3(text.toStdString());
}

/// Incomplete text such as "2^" only marks the field as invalid. The error is reported when editing finishes.
void SizeControl::readField(bool finished) {
    const QScopedValueRollback typing(typing_, !finished);
    try {
        const std::optional<Dim3> value = parse();
        const bool wasInvalid = field_->property("invalid").toBool();
        if (!finished && field_->text().isEmpty()) return;
        if (value != value_ || wasInvalid) emit edited(value);
    } catch (const InputError& error) {
        setStyleProperty(*field_, "invalid", true);
        if (finished) emit rejected(spec_.name + ": " + error.what());
    }
}

void SizeControl::readSlider(int position) {
    Dim3 size = value_.value_or(resolved_);
    size.x = spec_.sliderValues.at(position);
    emit edited(size);
}

void SizeControl::updateSliderPosition() {
    const QSignalBlocker blocker(slider_);
    slider_->setValue(int(std::ranges::lower_bound(spec_.sliderValues, value_.value_or(resolved_).x) -
                          spec_.sliderValues.begin()));
}

}  // namespace launchscope::ui
