#include "compiler/rewrite/code.hpp"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace clcheck {

void Steps::add(std::string step) {
    if (!step.empty()) {
        steps_.push_back(std::move(step));
    }
}

void Steps::add(const Steps& others) {
    steps_.insert(steps_.end(), others.steps_.begin(), others.steps_.end());
}

std::string Steps::then(const std::string& value) const {
    return empty() ? value : fmt::format("({}, {})", llvm::join(steps_, ", "), value);
}

std::string Steps::asStatement() const {
    return empty() ? "" : llvm::join(steps_, ";\n") + ";\n";
}

std::string allOf(const std::vector<std::string>& conditions) {
    std::string joined;
    for (const auto& condition : conditions) {
        joined += (joined.empty() || condition.empty() ? "" : " && ") + condition;
    }
    return joined;
}

std::string onlyIf(const std::string& condition, const std::string& step) {
    return condition.empty() || step.empty() ? step : fmt::format("(({}) ? (void)({}) : (void)0)", condition, step);
}

void Offset::add(const Operand& index, std::int64_t scale) {
    if (index.range.low == index.range.high) {
        constant = static_cast<std::int64_t>(constant + index.range.low * scale);
    } else {
        terms.push_back({index, scale});
    }
}

std::string Offset::text() const {
    std::vector<std::string> parts;
    if (!unknown.empty()) {
        parts.push_back(unknown);
    }
    for (const Term& term : terms) {
        parts.push_back(fmt::format("(size_t){} * (size_t){}", term.index.text, term.scale));
    }
    if (constant != 0 || parts.empty()) {
        parts.push_back(fmt::format("(size_t){}", constant));
    }
    return "(" + llvm::join(parts, " + ") + ")";
}

std::optional<Interval> Offset::range() const {
    if (!unknown.empty()) {
        return std::nullopt;
    }
    Interval sum{constant, constant};
    for (const Term& term : terms) {
        const Interval bytes = exactResult(clang::BO_Mul, term.index.range, {term.scale, term.scale}, 64);
        sum = exactResult(clang::BO_Add, sum, bytes, 64);
    }
    return sum;
}

std::string Provenance::choose(const std::vector<unsigned>& among,
                               const std::function<std::string(unsigned)>& property) const {
    const std::string usual = property(among.front());
    std::string choice;
    for (const unsigned id : among) {
        if (const std::string own = property(id); own != usual) {
            choice += fmt::format("{} == {} ? {} : ", object, id, own);
        }
    }
    return choice.empty() ? usual : "(" + choice + usual + ")";
}

std::string Provenance::isAmong(const std::vector<unsigned>& among) const {
    const bool isCertain = std::ranges::all_of(
        targets.objects, [&](unsigned id) { return id == nullObject || std::ranges::find(among, id) != among.end(); });
    std::string test;
    for (const unsigned id : among) {
        test += fmt::format("{}{} == {}", test.empty() ? "" : " || ", object, id);
    }
    return isCertain ? "" : "(" + test + ")";
}

}  // namespace clcheck
