#include "editor/cuda_highlighter.h"

#include <QRegularExpression>
#include <QTextDocument>

namespace launchscope::ui {
namespace {

constexpr qsizetype kMaxHighlightedLineLength = 4096;

/// In the order of the pattern's groups.
enum class TokenKind { Comment, OpenComment, Literal, BuiltIn, Keyword };

struct CudaToken {
    TokenKind kind = TokenKind::Comment;
    qsizetype start = 0;
    qsizetype length = 0;
};

std::vector<CudaToken> tokenizeLine(const QString& line, bool inComment) {
    static const QRegularExpression kToken(
        R"re((//.*|/\*.*?\*/)|(/\*.*)|("(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])')|)re"
        R"re(\b((?:threadIdx|blockIdx|blockDim|gridDim)\.[xyz])\b|(^\s*#\s*\w+|\b(?:__\w+|)re"
        R"re(auto|bool|break|case|char|class|const|constexpr|continue|default|dim3|do|double|else|enum|)re"
        R"re(extern|false|float|for|if|inline|int|long|namespace|return|short|size_t|sizeof|static|struct|)re"
        R"re(switch|template|true|typedef|typename|unsigned|using|void|volatile|while)\b))re");
    if (line.size() > kMaxHighlightedLineLength) return {};
    std::vector<CudaToken> tokens;
    qsizetype start = 0;
    if (inComment) {
        const qsizetype end = line.indexOf("*/");
        if (end < 0) return {{TokenKind::OpenComment, 0, line.size()}};
        start = end + 2;
        tokens.push_back({TokenKind::Comment, 0, start});
    }
    for (const QRegularExpressionMatch& match : kToken.globalMatch(line, start))
        tokens.push_back(
            {TokenKind(match.lastCapturedIndex() - 1), match.capturedStart(), match.capturedLength()});
    return tokens;
}

bool endsInComment(const std::vector<CudaToken>& tokens) {
    return !tokens.empty() && tokens.back().kind == TokenKind::OpenComment;
}

/// Searches only after the last "*/", because a comment that opens earlier is already closed.
bool beginsInComment(const QTextBlock& line) {
    const QTextDocument& document = *line.document();
    const QString before = document.toRawText().first(line.position());
    for (qsizetype at = before.lastIndexOf("*/"); (at = before.indexOf("/*", at + 1)) >= 0;) {
        const QTextBlock opener = document.findBlock(int(at));
        if (endsInComment(tokenizeLine(opener.text(), false))) return true;
        at = opener.position() + opener.length() - 1;
    }
    return false;
}

}  // namespace

void highlightSyntax(QTextDocument& document, const QTextBlock& first, int count, const Theme& theme,
                     bool commentsHidden) {
    const QColor comment = commentsHidden ? QColor(Qt::transparent) : theme.muted;
    const std::array colours{comment, comment, theme.good, theme.warning, theme.accent};
    bool inComment = beginsInComment(first);
    for (QTextBlock line = first; line.isValid() && count-- > 0; line = line.next()) {
        const std::vector<CudaToken> tokens = tokenizeLine(line.text(), inComment);
        inComment = endsInComment(tokens);
        QList<QTextLayout::FormatRange> ranges;
        for (const CudaToken& token : tokens) {
            ranges.push_back({int(token.start), int(token.length), {}});
            ranges.back().format.setForeground(colours.at(size_t(token.kind)));
        }
        if (ranges == line.layout()->formats()) continue;
        line.layout()->setFormats(ranges);
        document.markContentsDirty(line.position(), line.length());
    }
}

}  // namespace launchscope::ui
