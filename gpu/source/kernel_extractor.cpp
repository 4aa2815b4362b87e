#include "source/kernel_extractor.h"

#include <algorithm>
#include <ranges>

#include "compiler/file_access.h"
#include "source/prelude.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

constexpr std::string_view kCubHeaderName = "launchscope_cub.h";

class KernelExtractor {
public:
    KernelExtractor(const TranslationUnit& unit, std::span<const Declaration> declarations)
        : unit_(unit), declarations_(declarations), files_(unit.getFiles()) {
        for (const Declaration& declaration : declarations) {
            if (!declaration.onDevice || declaration.kind == Declaration::Kind::Kernel) continue;
            for (const std::string_view name : declaration.names)
                declarationsByName_.emplace(name, &declaration);
        }
    }

    void keepWithDependencies(const Declaration& kernel, Tokens instance) {
        keepDeclaration(kernel);
        markUsed(instance);
        while (!pendingNames_.empty()) {
            const std::string_view name = pendingNames_.back();
            pendingNames_.pop_back();
            if (const Macro* macro = unit_.findMacro(name)) markUsed(macro->body);
            for (auto [entry, end] = declarationsByName_.equal_range(name); entry != end; ++entry)
                keepDeclaration(*entry->second);
        }
    }

    compile::Source finish() && {
        blankIncludes();
        for (const Token& directive : unit_.getOverriddenDefines()) blankTokens({&directive, 1});
        for (const Token& directive : unit_.getPragmas()) {
            if (directive.text.find("unroll") == std::string_view::npos &&
                directive.text.find("pack") == std::string_view::npos)
                blankTokens({&directive, 1});
        }
        for (const Declaration& declaration : declarations_) {
            if (declaration.kind == Declaration::Kind::UsingNamespace
                    ? !namespaces_.contains(declaration.names[0])
                    : !retained_.contains(&declaration))
                blankTokens(declaration.tokens);
        }
        std::erase_if(used_, [&](std::string_view name) {
            const auto found = declarationsByName_.find(name);
            return unit_.findMacro(name) != nullptr ||
                   (found != declarationsByName_.end() && found->second->names.back() == name &&
                    found->second->kind != Declaration::Kind::Function);
        });
        applyReplacements();
        compile::Source source{.text = std::move(files_[0].text)};
        if (namespaces_.contains("cub")) source.headers[std::string(kCubHeaderName)] = makeCubHeader(used_);
        for (TranslationUnit::File& header : files_ | std::views::drop(1))
            source.headers[header.name] = std::move(header.text);
        source.headers[std::string(kPreludeName)] = generatePrelude(used_);
        return source;
    }

private:
    void markUsed(Tokens tokens) {
        for (const Token& token : tokens) {
            if (token.isWord() && used_.insert(token.text).second) pendingNames_.push_back(token.text);
        }
    }

    void keepDeclaration(const Declaration& declaration) {
        if (!retained_.insert(&declaration).second) return;
        const Token* from = declaration.tokens.data();
        for (const Declaration& member : findDeclarations(
                 unit_, declaration.kind == Declaration::Kind::Type ? declaration.body : Tokens{})) {
            if (member.kind != Declaration::Kind::Function || member.onDevice) continue;
            markUsed({from, member.tokens.data()});
            blankTokens(member.tokens);
            from = member.tokens.data() + member.tokens.size();
        }
        markUsed({from, declaration.tokens.data() + declaration.tokens.size()});
    }

    void blankIncludes() {
        for (const auto& [directive, header] : unit_.getMissingIncludes()) {
            if (!needsToolkitHeader(header, used_) || !compile::isSafeHeaderName(header)) {
                blankTokens({&directive, 1});
                continue;
            }
            replacements_.push_back(
                {directive, formatText("#include <{}>", header == "cub/cub.cuh" ? kCubHeaderName : header)});
            if (header.starts_with("cub/")) {
                namespaces_.insert("cub");
            } else if (header == "mma.h" || header.starts_with("cooperative_groups")) {
                namespaces_.insert(header == "mma.h" ? "nvcuda" : "cooperative_groups");
            }
        }
        for (const Declaration& declaration : declarations_) {
            if (!declaration.scope.empty())
                namespaces_.insert(
                    std::string_view(declaration.scope).substr(0, declaration.scope.find(':')));
        }
    }

    size_t getOffset(const Token& token) const {
        return token.text.data() - unit_.getFiles()[token.file].text.data();
    }

    /// Runs last, and from the end of each file, because it changes offsets.
    void applyReplacements() {
        std::ranges::sort(replacements_, std::greater(),
                          [&](const TranslationUnit::Replacement& replacement) {
                              return getOffset(replacement.directive);
                          });
        for (const auto& [directive, text] : replacements_) {
            const std::string newlines(std::ranges::count(directive.text, '\n'), '\n');
            files_[directive.file].text.replace(getOffset(directive), directive.text.size(), text + newlines);
        }
    }

    void blankToken(const Token& token) {
        const auto text = std::span(files_[token.file].text).subspan(getOffset(token), token.text.size());
        std::ranges::replace_if(text, [](char letter) { return letter != '\n'; }, ' ');
    }

    /// Also blanks the inactive branches between `tokens`, which the compiler may evaluate differently.
    void blankTokens(Tokens tokens) {
        for (size_t i = 0; i < tokens.size(); ++i) {
            blankToken(tokens[i]);
            if (i == 0 || tokens[i - 1].file != tokens[i].file) continue;
            for (const Token& token :
                 tokenize({tokens[i - 1].text.end(), tokens[i].text.begin()}, tokens[i].file)) {
                if (!token.text.starts_with('#')) blankToken(token);
            }
        }
    }

    const TranslationUnit& unit_;
    std::span<const Declaration> declarations_;
    std::deque<TranslationUnit::File> files_;
    std::vector<TranslationUnit::Replacement> replacements_ = unit_.getReplacements();
    std::multimap<std::string_view, const Declaration*> declarationsByName_;
    std::set<const Declaration*> retained_;
    Names used_;
    Names namespaces_{"std"};
    std::vector<std::string_view> pendingNames_;
};

}  // namespace

compile::Source extractKernelSource(const TranslationUnit& unit, std::span<const Declaration> declarations,
                                    const Declaration& kernel, std::string_view instance) {
    KernelExtractor cutter(unit, declarations);
    cutter.keepWithDependencies(kernel, tokenize(instance));
    return std::move(cutter).finish();
}

}  // namespace launchscope::source
