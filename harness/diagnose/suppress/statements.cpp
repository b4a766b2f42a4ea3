#include "diagnose/suppress/statements.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace clcheck {
namespace {

bool opensBranch(std::string_view word) {
    return word == "if" || word == "for" || word == "while" || word == "switch" || word == "catch";
}

/// Empty unless the tokens before a brace are the head of a function.
std::string functionDefinedBy(std::span<const SourceToken> head, bool isInFunction) {
    std::size_t name = head.size();
    int depth = 0;
    for (std::size_t at = 0; at + 1 < head.size(); ++at) {
        if (depth == 0 && head[at].isName() && head[at + 1].text == "(" && head[at].text != "__attribute__") {
            name = at;
        }
        depth += head[at].nesting();
    }
    if (name == head.size() || depth > 1 || (isInFunction && (name == 0 || head.back().text != ")"))) {
        return "";
    }
    // With no type before it, it is a macro such as `TEST(Blur, Edges)`.
    std::string function = codeOnOneLine(name == 0 ? head : head.subspan(name, 1));
    std::erase(function, ' ');
    return function;
}

class OutlinerOfC {
public:
    SourceOutline outline(std::span<const SourceToken> tokens) && {
        bool isDirective = false;
        for (const SourceToken& token : tokens) {
            isDirective = token.startsLine ? token.text == "#" : isDirective;
            if (isDirective && token.startsLine) {
                outline_.directives.emplace_back();
            }
            isDirective ? outline_.directives.back().tokens.push_back(token) : take(token);
        }
        endStatement();
        return std::move(outline_);
    }

private:
    struct Block {
        std::string function;
        bool isUnconditional = true;
    };

    void take(const SourceToken& token) {
        if (token.text == "{" && !opensList()) {
            openBlock();
        } else if (token.text == "}" && depth_ <= 0) {
            endStatement();
            blocks_.resize(std::max<std::size_t>(blocks_.size() - 1, 1));
        } else {
            open_.push_back(token);
            depth_ += token.nesting();
            const std::string_view first = open_.front().text;
            const bool endsHead = (opensBranch(first) && token.text == ")" && depth_ == 0) || first == "else" ||
                                  first == "do" || ((first == "case" || first == "default") && token.text == ":");
            if (endsHead || (token.text == ";" && first != "for")) {
                endStatement();
                followsHead_ = endsHead;
            }
        }
    }

    /// Whether a brace that comes now holds values. Within brackets, only a lambda has statements.
    [[nodiscard]] bool opensList() const {
        const std::string_view last = open_.empty() ? "" : open_.back().text;
        return last == "=" || (depth_ > 0 && last != ")" && last != "]");
    }

    void openBlock() {
        const Block& outer = blocks_.back();
        const std::string function = functionDefinedBy(open_, !outer.function.empty());
        Block block{function.empty() ? outer.function : function,
                    !function.empty() || (outer.isUnconditional && !followsHead_ && open_.empty())};
        blocks_.push_back({block.function, false});
        endStatement();
        blocks_.back() = std::move(block);
    }

    void endStatement() {
        if (!open_.empty()) {
            outline_.statements.push_back(
                {std::exchange(open_, {}), blocks_.back().function, blocks_.back().isUnconditional && !followsHead_});
        }
        depth_ = 0;
        followsHead_ = false;
    }

    SourceOutline outline_;
    std::vector<Block> blocks_{1};
    std::vector<SourceToken> open_;
    int depth_ = 0;
    bool followsHead_ = false;
};

SourceOutline outlineOfPython(std::span<const SourceToken> tokens) {
    SourceOutline outline;
    std::vector<std::pair<unsigned, std::string>> functionsByIndent{{0, ""}};
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].startsLine && depth <= 0) {
            while (functionsByIndent.back().first >= tokens[at].column) {
                functionsByIndent.pop_back();
            }
            const std::size_t keyword = tokens[at].text == "async" ? at + 1 : at;
            if (keyword + 1 < tokens.size() && tokens[keyword].text == "def") {
                functionsByIndent.emplace_back(tokens[at].column, tokens[keyword + 1].text);
            }
            outline.statements.push_back({.function = functionsByIndent.back().second});
        }
        depth += tokens[at].nesting();
        outline.statements.back().tokens.push_back(tokens[at]);
    }
    return outline;
}

bool isShortPlainText(std::string_view text) {
    constexpr std::size_t longest = 60;
    return text.size() <= longest &&
           std::ranges::all_of(text, [](unsigned char letter) { return letter >= ' ' && letter <= '~'; });
}

}  // namespace

SourceOutline outlineOfSource(std::string_view text, SourceLanguage language) {
    const std::vector<SourceToken> tokens = tokensOfSource(text, language);
    return language == SourceLanguage::Python ? outlineOfPython(tokens) : OutlinerOfC().outline(tokens);
}

std::string codeOnOneLine(std::span<const SourceToken> tokens) {
    std::string code;
    const char* end = nullptr;
    for (const SourceToken& token : tokens) {
        code += end == nullptr || end == token.text.data() ? "" : " ";
        code += token.isString() && !isShortPlainText(token.text) ? "\"...\"" : token.text;
        end = token.text.data() + token.text.size();
    }
    return code;
}

}  // namespace clcheck
