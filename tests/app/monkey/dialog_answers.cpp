#include <QtWidgets>

#include "app/monkey/action_context.h"

namespace launchscope::monkey {
namespace {

void answerFileDialog(QFileDialog& dialog, const ActionContext& context) {
    RandomGenerator& random = context.random;
    QStringList patterns;
    for (const auto& match : QRegularExpression(R"(\*\.\w+)").globalMatch(dialog.nameFilters().join(' ')))
        patterns << match.captured();
    const QString suffix = random.chooseFrom(patterns).mid(2);
    const QString path = dialog.acceptMode() == QFileDialog::AcceptSave
                             ? context.sandbox.chooseFileToSave(random, suffix)
                             : context.sandbox.chooseFileToOpen(random, patterns);
    if (auto* size = dialog.findChild<QComboBox*>("size"))
        size->setCurrentText(random.chooseFrom<QString>({"640x360", "640x360", "200x900", "1x1", "large"}));
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog&>(dialog).accept();
}

/// These commands stay on this machine: the first starts an engine, and the second fails.
void answerViaDialog(QInputDialog& dialog, RandomGenerator& random) {
    dialog.setTextValue(random.chooseFrom<QString>({"env", "env", "env", "false", ""}));
    dialog.accept();
}

}  // namespace

void answerDialog(QWidget& dialog, const ActionContext& context) {
    RandomGenerator& random = context.random;
    auto* files = qobject_cast<QFileDialog*>(&dialog);
    auto* via = qobject_cast<QInputDialog*>(&dialog);
    if (auto* box = qobject_cast<QMessageBox*>(&dialog)) {
        random.chooseFrom(box->buttons())->click();
    } else if (qobject_cast<QProgressDialog*>(&dialog)) {
        if (random.isChanceOneIn(8)) dialog.findChild<QAbstractButton*>()->click();
    } else if (files && !random.isChanceOneIn(6)) {
        answerFileDialog(*files, context);
    } else if (via && !random.isChanceOneIn(6)) {
        answerViaDialog(*via, random);
    } else {
        dialog.close();
    }
}

}  // namespace launchscope::monkey
