#include "views/program/output_panel.h"

#include <QPainter>

#include "data/program_run.h"

namespace launchscope::ui {
namespace {

constexpr size_t kMaxOutputLineBytes = 200;

/// Removes up to `count` lines from the end of `text`, and returns them.
QStringList takeLastLines(std::string_view& text, qsizetype count) {
    QStringList lines;
    while (!text.empty() && lines.size() < count) {
        if (text.ends_with('\n')) text.remove_suffix(1);
        const size_t begin = text.rfind('\n') + 1;
        QString line = toQString(text.substr(begin, kMaxOutputLineBytes)).replace('\t', "  ");
        lines.prepend(line.removeIf([](QChar letter) { return letter < u' '; }));
        text = text.substr(0, begin);
    }
    return lines;
}

}  // namespace

void paintProgramOutput(const Canvas& canvas, const QRectF& box, const LaunchResult& result) {
    const ProgramRun& run = *result.program;
    const Theme& theme = canvas.theme;
    canvas.painter.fillRect(box, theme.window);
    QRectF row(box.left() + 6, box.top() + 3, box.width() - 12, theme.getLineHeight() * 0.9);
    const auto paintLine = [&](const QString& text, FontRole fontRole, const QColor& colour) {
        canvas.drawText(row, text, fontRole, colour);
        row.translate(0, row.height());
    };
    const auto lineCount = qsizetype((box.height() - 6) / row.height()) - 2;
    std::string_view output = run.standardOutput;
    std::string_view errors = run.standardError;
    const QStringList errorLines = takeLastLines(errors, output.empty() ? lineCount : lineCount / 2);
    const QStringList outputLines = takeLastLines(output, lineCount - errorLines.size());
    paintLine(output.empty() && errors.empty() ? "Output" : "Output, last lines", FontRole::Strong,
              theme.muted);
    for (const QString& line : outputLines) paintLine(line, FontRole::Code, theme.textColour);
    for (const QString& line : errorLines) paintLine(line, FontRole::Code, theme.warning);
    if (!run.exitStatus)
        return paintLine(result.finished ? "Stopped before its end" : "Running…", FontRole::Small,
                         theme.muted);
    paintLine(formatQString("Exit status {}", *run.exitStatus), FontRole::Small,
              *run.exitStatus == 0 ? theme.muted : theme.error);
}

}  // namespace launchscope::ui
