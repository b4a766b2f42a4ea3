#include "compiler/frontend/widen_floats.hpp"

#include <llvm/Support/Regex.h>

#include <algorithm>
#include <array>
#include <span>

namespace clcheck {
namespace {

/// Each token of a source, as it will be spelled. One may become none, or several with spaces between.
class WidenedTokens {
public:
    explicit WidenedTokens(const FlatSource& source) : source_(source) {
        for (const FlatSource::Token& token : source.tokens) {
            words_.emplace_back(source.spelling(token));
        }
        widenBitsOfAtomics();
        widenNames();
        for (std::size_t index = words_.size(); index-- > 0;) {
            replaceCall(index);
        }
    }

    [[nodiscard]] std::vector<Splice> splices() const {
        std::vector<Splice> splices;
        for (std::size_t index = 0; index < words_.size(); ++index) {
            const FlatSource::Token& token = source_.tokens[index];
            if (words_[index] != source_.spelling(token)) {
                llvm::SmallVector<llvm::StringRef> parts;
                llvm::StringRef(words_[index]).split(parts, ' ', -1, false);
                splices.push_back({{token.offset, token.offset + token.length}, {parts.begin(), parts.end()}});
            }
        }
        return splices;
    }

private:
    using Rule = std::pair<llvm::Regex, const char*>;

    static void respell(std::span<std::string> words, std::span<const Rule> rules) {
        for (std::string& word : words) {
            const auto rule = std::ranges::find_if(rules, [&](const Rule& one) { return one.first.match(word); });
            word = rule == rules.end() ? word : rule->first.sub(rule->second, word);
        }
    }

    void widenNames() {
        const std::array<Rule, 9> rules{{
            {llvm::Regex("^(convert_|atomic_)?(float|half)([0-9]*(_rt[enpz])?)$"), "\\1double\\3"},
            {llvm::Regex("^([0-9.][0-9.eE+-]*|0[xX].*[pP].*)[fFhH]$"), "\\1"},
            {llvm::Regex("^(native|half)_((cos|exp|log|powr|rsqrt|sin|sqrt|tan)[0-9]*)$"), "\\2"},
            {llvm::Regex("^fast_(distance|length|normalize)$"), "\\1"},
            {llvm::Regex("^(M_[A-Z0-9_]+)_[FH]$"), "\\1"},
            {llvm::Regex("^((FLT|HALF)_(MAX|MIN|EPSILON)|MAXFLOAT|HUGE_VALF|INFINITY|NAN)$"), "( ( double ) \\1 )"},
            {llvm::Regex("^(vload|vstore)_half([0-9]+)(_rt[enpz])?$"), "\\1\\2"},
            {llvm::Regex("^(vload|vstore)a_half(2|4|8|16)(_rt[enpz])?$"), "\\1\\2"},
            {llvm::Regex("^(vload|vstore)a?_half(_rt[enpz])?$"), "\\1_half"},
        }};
        respell(words_, rules);
    }

    /// The commas at the top level of the brackets that open here, and then the closing one.
    [[nodiscard]] std::vector<std::size_t> partsOf(std::size_t open) const {
        std::vector<std::size_t> ends;
        int depth = 0;
        for (std::size_t index = open; index < words_.size(); ++index) {
            const std::string_view word = source_.spelling(source_.tokens[index]);
            depth += word == "(" || word == "{" ? 1 : (word == ")" || word == "}" ? -1 : 0);
            if (depth == 0 || (depth == 1 && word == ",")) {
                ends.push_back(index);
            }
            if (depth == 0) {
                return ends;
            }
        }
        return {};
    }

    /// An atomic sum of floats exchanges their bits as integers, so there the integers must grow too: in a function
    /// that both exchanges and takes bits, and in a union that holds a float.
    void widenBitsOfAtomics() {
        const auto has = [](std::span<const std::string> words, const char* pattern) {
            const llvm::Regex regex(pattern);
            return std::ranges::any_of(words, [&](const std::string& word) { return regex.match(word); });
        };
        const char* exchange = "^atom(ic)?_(cmpxchg|xchg|compare_exchange_.*)$";
        if (!has(words_, exchange)) {
            return;
        }
        const std::array<Rule, 3> rules{{{llvm::Regex("^((as_|atomic_)?u?)int$"), "\\1long"},
                                         {llvm::Regex("^as_float$"), "as_double"},
                                         {llvm::Regex("^atomic_(cmpxchg|xchg)$"), "atom_\\1"}}};
        for (std::size_t start = 0, index = 0; index < words_.size(); ++index) {
            start = words_[index] == ";" ? index : start;
            const auto ends = words_[index] == "{" ? partsOf(index) : std::vector<std::size_t>();
            if (ends.empty()) {
                continue;
            }
            const auto body = std::span(words_).subspan(index, ends.back() - index);
            const auto whole = std::span(words_).subspan(start, ends.back() - start);
            const bool isUnion = has(whole.first(index - start), "^union$");
            const bool takesBits = has(body, "^(as_float|as_u?int|union)$") || castsPointer(body);
            if (has(whole, "^(as_)?float$") && (isUnion || (has(body, exchange) && takesBits))) {
                respell(body, rules);
                for (std::size_t at = 0; at + 1 < body.size(); ++at) {
                    const bool isAlone = !has(body.subspan(at + 1, 1), "^(char|short|long)$");
                    body[at] += body[at] == "unsigned" && isAlone ? " long" : "";
                }
            }
            start = index = ends.back();
        }
    }

    static bool castsPointer(std::span<const std::string> words) {
        return std::ranges::adjacent_find(words, [](const std::string& first, const std::string& second) {
                   return first == "*" && second == ")";
               }) != words.end();
    }

    /// For the built-ins that have no form for doubles. The calls within it have been replaced already.
    void replaceCall(std::size_t name) {
        // What stands before each argument, and after the last.
        static const std::map<std::string_view, std::vector<std::string>> forms{
            {"vload_half", {"( * ( (", ") + (", ") ) )"}},
            {"vstore_half", {"( ( void ) ( * ( (", "", ") + (", ") ) = ("}},
            {"native_divide", {"( (", ") / (", ") )"}},
            {"half_divide", {"( (", ") / (", ") )"}},
            {"native_recip", {"( 1 / (", ") )"}},
            {"half_recip", {"( 1 / (", ") )"}}};
        const auto form = forms.find(words_[name]);
        const auto ends = form != forms.end() && name + 1 < words_.size() && words_[name + 1] == "("
                              ? partsOf(name + 1)
                              : std::vector<std::size_t>();
        if (ends.empty() || ends.size() + 1 != form->second.size()) {
            return;
        }
        words_[name].clear();
        words_[name + 1] = form->second.front();
        for (std::size_t part = 0; part < ends.size(); ++part) {
            words_[ends[part]] = form->second[part + 1];
        }
        // The value of a store moves behind its place.
        if (form->first == "vstore_half") {
            for (std::size_t index = name + 2; index < ends.front(); ++index) {
                words_[ends.back()] += " " + std::exchange(words_[index], {});
            }
            words_[ends.back()] += " ) ) )";
        }
    }

    const FlatSource& source_;
    std::vector<std::string> words_;
};

}  // namespace

FlatSource withFloatsWidened(const FlatSource& source) {
    return source.spliced(WidenedTokens(source).splices());
}

}  // namespace clcheck
