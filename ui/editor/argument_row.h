#pragma once

#include <QLineEdit>

#include "editor/file_callbacks.h"
#include "graphics/widgets.h"

namespace launchscope::ui {

/// Creates a field that overrides a guessed value unless it is empty. It calls `store` with the trimmed text
/// when editing finishes.
QLineEdit* makeOverrideField(const QString& name, const QString& toolTip,
                             const std::function<void(const std::string&)>& store);
/// Does not replace text that the user is editing.
void showOverride(QLineEdit& field, const QString& chosen, const QString& placeholder);

/// One of a kernel's arguments: a scalar's value, or a buffer's size and contents.
class ArgumentRow : public QWidget {
    Q_OBJECT

public:
    ArgumentRow(const ArgumentInfo& argument, const FileCallbacks& callbacks);

    void showArgument(const ArgumentInfo& argument, const ArgumentChoice& choice);

signals:
    void chosen(const launchscope::ArgumentChoice& choice);
    void rejected(const QString& reason);

private:
    void chooseFill(int item);
    void chooseConstant(const std::string& text);

    const FileCallbacks& callbacks_;
    ArgumentChoice choice_;
    QLabel* name_;
    QLineEdit* value_;
    QComboBox* fill_ = nullptr;
    QLineEdit* constant_ = nullptr;
};

}  // namespace launchscope::ui
