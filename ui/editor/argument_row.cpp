#include "editor/argument_row.h"

#include <QGridLayout>

#include "graphics/text.h"

namespace launchscope::ui {
namespace {

/// The combo box lists "guess", followed by each FillKind in order.
int getFillItemIndex(const std::optional<BufferFill>& fill) {
    return fill ? 1 + int(fill->kind) : 0;
}

QString describeFill(const BufferFill& fill) {
    switch (fill.kind) {
        case FillKind::Random: return "random";
        case FillKind::Ramp: return "ramp";
        case FillKind::Constant: return formatQString("all {}", toString(fill.constant));
        case FillKind::File: break;
    }
    return toQString(fill.numbers->name);
}

}  // namespace

QLineEdit* makeOverrideField(const QString& name, const QString& toolTip,
                             const std::function<void(const std::string&)>& store) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(name);
    field->setToolTip(toolTip);
    field->setAlignment(Qt::AlignRight);
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(field, &QLineEdit::editingFinished, field, [field, store] {
        if (!field->isModified()) return;
        field->setModified(false);
        store(field->text().trimmed().toStdString());
    });
    return field;
}

void showOverride(QLineEdit& field, const QString& chosen, const QString& placeholder) {
    if (!field.isModified() && field.text() != chosen) field.setText(chosen);
    field.setPlaceholderText(placeholder);
}

ArgumentRow::ArgumentRow(const ArgumentInfo& argument, const FileCallbacks& callbacks)
    : callbacks_(callbacks), name_(makeLabel({})) {
    const QString name = toQString(argument.name);
    const QString toolTip =
        argument.pointer
            ? "Elements: 1000, or 76x62 for a matrix. Clear the field to let launchscope guess it"
            : "The value. Clear the field to let launchscope guess it";
    value_ = makeOverrideField("value of " + name, toolTip,
                               [this](const std::string& text) { emit chosen({text, choice_.fill}); });
    setObjectName("argument");
    name_->setWordWrap(false);
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(3);
    grid->setColumnStretch(0, argument.pointer ? 9 : 13);
    grid->setColumnStretch(1, 11);
    grid->addWidget(name_, 0, 0, 1, argument.pointer ? 2 : 1);
    grid->addWidget(value_, argument.pointer ? 1 : 0, argument.pointer ? 0 : 1);
    if (!argument.pointer) return;
    fill_ = makeComboBox("fill of " + name, "What the buffer holds before the kernel runs");
    fill_->addItems({"guess", "seeded random", "ramp", "constant", "file…"});
    fill_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(fill_, &QComboBox::activated, this, &ArgumentRow::chooseFill);
    constant_ = makeOverrideField("constant of " + name, "The value of every element",
                                  [this](const std::string& text) { chooseConstant(text); });
    grid->addWidget(fill_, 1, 1);
    grid->addWidget(constant_, 2, 1);
}

void ArgumentRow::showArgument(const ArgumentInfo& argument, const ArgumentChoice& choice) {
    choice_ = choice;
    const std::string declaration = argument.type + (argument.type.ends_with('*') ? "" : " ") + argument.name;
    name_->setText(toQString(declaration + (argument.output ? " (output)" : "")));
    name_->setToolTip(escapeToolTip(toQString(declaration)));
    showOverride(*value_, toQString(choice.value),
                 toQString((argument.guessed ? "guess " : "") + argument.value));
    if (!fill_) return;
    const int item = getFillItemIndex(choice.fill);
    const bool fromFile = choice.fill && choice.fill->kind == FillKind::File;
    const bool guessed = !choice.fill && argument.fill.kind != FillKind::File;
    fill_->setItemText(0, choice.fill ? "guess" : (guessed ? "guess " : "") + describeFill(argument.fill));
    fill_->setItemText(fill_->count() - 1, fromFile ? describeFill(*choice.fill) : "file…");
    fill_->setCurrentIndex(item);
    value_->setEnabled(!fromFile);
    constant_->setVisible(choice.fill && choice.fill->kind == FillKind::Constant);
    showOverride(*constant_, choice.fill ? toQString(toString(choice.fill->constant)) : QString(), "0");
}

void ArgumentRow::chooseFill(int item) {
    if (item == 0) return emit chosen({choice_.value, std::nullopt});
    BufferFill fill{FillKind(item - 1)};
    if (fill.kind != FillKind::File) return emit chosen({choice_.value, fill});
    fill_->setCurrentIndex(getFillItemIndex(choice_.fill));
    fill.numbers = callbacks_.chooseDataFile();
    if (fill.numbers) emit chosen({"", fill});
}

void ArgumentRow::chooseConstant(const std::string& text) {
    bool valid = true;
    const double constant = text.empty() ? 0 : toQString(text).toDouble(&valid);
    if (!valid) return emit rejected(formatQString("The constant \"{}\" is not a number.", text));
    emit chosen({choice_.value, BufferFill{FillKind::Constant, constant}});
}

}  // namespace launchscope::ui
