#include "compiler/frontend/driver_macros.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace clcheck {
namespace {

constexpr auto featureTests = std::to_array<std::string_view>(
    {"__has_builtin", "__has_constexpr_builtin", "__has_attribute", "__has_c_attribute", "__has_declspec_attribute",
     "__has_feature", "__has_extension", "__is_identifier", "__is_target_arch", "__is_target_vendor", "__is_target_os",
     "__is_target_environment"});

/// Like every name that is no macro, it is 0 in a conditional. In code it is spelled 1.
constexpr std::string_view inCodeMarker = "__clcheck_in_code";

std::string answerName(std::string_view test, std::string_view argument) {
    return fmt::format("__clcheck{}_of_{}", test, argument);
}

/// Limits such as INT_MAX are expanded. The others differ between drivers or expand to Clang's private spellings.
bool staysUnexpanded(std::string_view name) {
    for (const char* prefix : {"as_", "CLK_", "M_", "HUGE_VAL", "FP_ILOGB", "ATOMIC_"}) {
        if (name.starts_with(prefix)) {
            return true;
        }
    }
    return name == "NAN" || name == "INFINITY" || name == "MAXFLOAT";
}

bool isIntegerExpression(std::string_view text) {
    char previous = ' ';
    for (const char character : text) {
        const bool startsName = clang::isAsciiIdentifierStart(character) && !clang::isAsciiIdentifierContinue(previous);
        if (startsName || character == '.' || character == '"') {
            return false;
        }
        previous = character;
    }
    return std::ranges::any_of(text, [](char character) { return clang::isDigit(character); });
}

std::string redefinition(std::string_view name, std::string_view text) {
    return fmt::format("#undef {0}\n#define {0} {1}\n", name, text);
}

std::string definitionOf(const std::string& name, const std::string& text, const clang::Preprocessor& preprocessor) {
    if (const std::size_t open = name.find('('); open != std::string::npos) {
        return redefinition(answerName(name.substr(0, open), name.substr(open + 1, name.size() - open - 2)), text);
    }
    if (staysUnexpanded(name)) {
        return redefinition(name,
                            isIntegerExpression(text) ? fmt::format("({} ? {} : {})", inCodeMarker, name, text) : name);
    }
    // A macro that takes arguments, or renames a keyword or a built-in, is for the driver to expand.
    const bool isKeyword = preprocessor.getIdentifierInfo(name)->isKeyword(preprocessor.getLangOpts());
    const bool isAlias = isKeyword || clang::isValidAsciiIdentifier(text) || text.find(name) != std::string::npos;
    if (!isAlias && (isIntegerExpression(text) || name.starts_with("__"))) {
        return redefinition(name, text);
    }
    // Where Clang's header has the macro, its text is sure to parse.
    return fmt::format("#ifndef {0}\n#define {0} {1}\n#endif\n", name, isAlias ? name : text);
}

bool isMacroToSet(const std::string& question, const std::set<std::string>& defined) {
    return !question.starts_with("-D") && !question.starts_with(callQuestionMark) && question != "__FILE__" &&
           !defined.contains(question);
}

}  // namespace

std::string driverDefinitions(const DriverMacros& macros, const std::set<std::string>& defined,
                              const clang::Preprocessor& preprocessor) {
    std::string text;
    for (const std::string_view test : featureTests) {
        if (macros.canAskDriver) {
            text += fmt::format("#undef {0}\n#define {0}(name) {1}##name\n", test, answerName(test, ""));
        }
    }
    for (const auto& [name, value] : macros.defined) {
        text += isMacroToSet(name, defined) && !isFeatureTest(name) ? definitionOf(name, value, preprocessor) : "";
    }
    for (const std::string& name : macros.undefined) {
        if (isMacroToSet(name, defined)) {
            text += name.ends_with(')') ? definitionOf(name, "0", preprocessor) : "#undef " + name + "\n";
        }
    }
    return text;
}

void freezeStandardMacros(clang::Preprocessor& preprocessor, const DriverMacros& macros) {
    std::vector<clang::IdentifierInfo*> frozen;
    for (const auto& [name, state] : preprocessor.macros()) {
        const clang::MacroInfo* macro = preprocessor.getMacroInfo(name);
        if (macro != nullptr && staysUnexpanded(name->getName()) && !macros.defined.contains(name->getName().str()) &&
            !preprocessor.getSourceManager().isWrittenInCommandLineFile(macro->getDefinitionLoc())) {
            frozen.push_back(preprocessor.getIdentifierInfo(name->getName()));
        }
    }
    for (clang::IdentifierInfo* name : frozen) {
        const clang::SourceLocation where = preprocessor.getMacroInfo(name)->getDefinitionLoc();
        clang::Token token{};
        token.startToken();
        token.setKind(clang::tok::identifier);
        token.setIdentifierInfo(name);
        token.setLocation(where);
        token.setLength(name->getLength());
        clang::MacroInfo* macro = preprocessor.AllocateMacroInfo(where);
        macro->setDefinitionEndLoc(where);
        macro->setTokens(token, preprocessor.getPreprocessorAllocator());
        preprocessor.appendDefMacroDirective(name, macro);
    }
}

std::string_view spellingInCode(std::string_view token) {
    return token == inCodeMarker ? "1" : token;
}

bool isFeatureTest(std::string_view name) {
    return std::ranges::find(featureTests, name) != featureTests.end();
}

std::optional<std::string> unansweredTest(std::string_view token) {
    if (!token.starts_with("__clcheck__")) {
        return std::nullopt;
    }
    for (const std::string_view test : featureTests) {
        if (const std::string prefix = answerName(test, ""); token.starts_with(prefix) && token != prefix) {
            return fmt::format("{}({})", test, token.substr(prefix.size()));
        }
    }
    return std::nullopt;
}

}  // namespace clcheck
