#include "compiler/frontend/pragmas.hpp"

#include <clang/Lex/Pragma.h>

#include <algorithm>

namespace clcheck {
namespace {

constexpr std::string_view pragmaStart = "\n#pragma ";

enum class PragmaSubject { Nothing, Extension, FloatingPoint, Layout };

PragmaSubject subjectOf(std::string_view words) {
    for (const char* start : {"OPENCL FP_CONTRACT", "STDC FP_CONTRACT", "STDC FENV_", "STDC CX_LIMITED_RANGE",
                              "clang fp ", "float_control "}) {
        if (words.starts_with(start)) {
            return PragmaSubject::FloatingPoint;
        }
    }
    if (words.starts_with("pack ") || words.starts_with("options align") || words.starts_with("align ")) {
        return PragmaSubject::Layout;
    }
    // The checks may need an extension that the user has finished with.
    return words.starts_with("OPENCL") && !words.ends_with(": disable") ? PragmaSubject::Extension
                                                                        : PragmaSubject::Nothing;
}

std::string pragmaLine(const std::string& words) {
    return std::string(pragmaStart) + words + "\n";
}

class PragmaCopier : public clang::PragmaHandler {
public:
    PragmaCopier(std::string prefix, std::string& text) : prefix_(std::move(prefix)), text_(text) {}

    void HandlePragma(clang::Preprocessor& preprocessor, clang::PragmaIntroducer /*introducer*/,
                      clang::Token& token) override {
        std::string words = prefix_;
        while (token.isNot(clang::tok::eod)) {
            words += (words.empty() ? "" : " ") + preprocessor.getSpelling(token);
            // Only the standards' own pragmas are spared macro expansion.
            if (words.starts_with("OPENCL") || words.starts_with("STDC") ||
                subjectOf(words + " ") == PragmaSubject::Nothing) {
                preprocessor.LexUnexpandedToken(token);
            } else {
                preprocessor.Lex(token);
            }
        }
        text_ += subjectOf(words) == PragmaSubject::Nothing ? "" : pragmaLine(words);
    }

private:
    std::string prefix_;
    std::string& text_;
};

struct FlatPragma {
    Span span;
    std::string words;
};

std::vector<FlatPragma> pragmasOf(const FlatSource& unit) {
    std::vector<FlatPragma> pragmas;
    for (auto at = unit.text.find(pragmaStart); at != std::string::npos; at = unit.text.find(pragmaStart, at + 1)) {
        const std::size_t first = at + pragmaStart.size();
        const std::size_t end = unit.text.find('\n', first);
        pragmas.push_back(
            {{static_cast<unsigned>(at), static_cast<unsigned>(end)}, unit.text.substr(first, end - first)});
    }
    return pragmas;
}

/// The floating-point pragmas in force. `float_control` has a stack, which exists only at file scope.
class FloatingPointSettings {
public:
    void apply(const std::string& words) {
        constexpr std::string_view alsoPushes = ", push )";
        if (words == "float_control ( pop )") {
            stack_.resize(std::max<std::size_t>(stack_.size() - 1, 1));
        } else if (words == "float_control ( push )") {
            stack_.push_back(lines());
        } else if (words.ends_with(alsoPushes)) {
            stack_.push_back(lines() + pragmaLine(words.substr(0, words.size() - alsoPushes.size()) + ")"));
        } else {
            stack_.back() += pragmaLine(words);
        }
    }

    [[nodiscard]] std::string lines() const { return stack_.back(); }

private:
    std::vector<std::string> stack_{""};
};

}  // namespace

void copyPragmas(clang::Preprocessor& preprocessor, std::string& text) {
    preprocessor.AddPragmaHandler(new PragmaCopier("", text));
    preprocessor.AddPragmaHandler("clang", new PragmaCopier("clang", text));
}

bool hasScopedPragmas(const FlatSource& unit) {
    return std::ranges::any_of(
        pragmasOf(unit), [](const FlatPragma& pragma) { return subjectOf(pragma.words) != PragmaSubject::Extension; });
}

std::vector<Splice> pragmasIntoBodies(const FlatSource& unit, const std::vector<FunctionBody>& bodies) {
    const std::vector<FlatPragma> pragmas = pragmasOf(unit);
    const bool setsLayout = std::ranges::any_of(
        pragmas, [](const FlatPragma& pragma) { return subjectOf(pragma.words) == PragmaSubject::Layout; });
    const std::string resetLayout = setsLayout ? pragmaLine("pack ( )") : "";
    std::vector<Splice> splices;
    FloatingPointSettings floatingPoint;
    std::string layout;
    auto pragma = pragmas.begin();
    const auto readUpTo = [&](unsigned end, bool isFileScope) {
        for (; pragma != pragmas.end() && pragma->span.begin < end; ++pragma) {
            if (subjectOf(pragma->words) == PragmaSubject::Layout) {
                layout += pragmaLine(pragma->words);
            } else if (subjectOf(pragma->words) == PragmaSubject::FloatingPoint && isFileScope) {
                floatingPoint.apply(pragma->words);
                splices.push_back({.span = pragma->span});
            }
        }
    };
    for (const FunctionBody& body : bodies) {
        readUpTo(body.span.begin, true);
        splices.push_back({.span = {body.span.begin + 1, body.span.begin + 1},
                           .pragmas = floatingPoint.lines() + (body.declaresStruct ? resetLayout + layout : "")});
        readUpTo(body.span.end, false);
    }
    const auto end = static_cast<unsigned>(unit.text.size());
    readUpTo(end, true);
    splices.push_back({.span = {end, end}, .pragmas = resetLayout});
    return splices;
}

}  // namespace clcheck
