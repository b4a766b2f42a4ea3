#include "compiler/analysis/ownership.hpp"

#include <algorithm>

#include "compiler/analysis/index_polynomial.hpp"

namespace clcheck {
namespace {

/// An id, times a pitch that is the same for all work-items.
struct Digit {
    std::string id;
    Polynomial pitch;

    bool operator==(const Digit&) const = default;
    /// Digits that are multiplied by more unknowns are taken to be the slower ones.
    [[nodiscard]] std::pair<std::size_t, std::int64_t> weight() const {
        std::pair<std::size_t, std::int64_t> heaviest;
        for (const auto& [monomial, factor] : pitch) {
            heaviest = std::max(heaviest, {monomial.size(), factor});
        }
        return heaviest;
    }
};

struct Layout {
    std::vector<Digit> digits;  ///< The fastest first.
    Polynomial base;
    std::int64_t constant = 0;
};

bool isId(const std::string& symbol) {
    return symbol.starts_with("get_") && symbol.find("_id(") != std::string::npos;
}

std::optional<Layout> layoutOf(const Polynomial& offset) {
    Layout layout;
    std::map<std::string, Polynomial> pitches;
    std::pair<std::size_t, std::int64_t> heaviestUnknown;
    for (const auto& [monomial, factor] : offset) {
        const auto id = std::ranges::find_if(monomial, isId);
        const auto ids = std::ranges::count_if(monomial, isId);
        if (ids > 1 || (ids == 1 && (factor < 0 || monomial.contains(unknownSymbol)))) {
            return std::nullopt;
        }
        if (ids == 1) {
            Monomial rest = monomial;
            rest.erase(*id);
            pitches[*id][rest] = factor;
        } else if (monomial.contains(unknownSymbol)) {
            heaviestUnknown = std::max(heaviestUnknown, {monomial.size() - 1, std::abs(factor)});
        } else {
            (monomial.empty() ? layout.constant : layout.base[monomial]) = factor;
        }
    }
    for (const auto& [id, pitch] : pitches) {
        layout.digits.push_back({id, pitch});
    }
    std::ranges::stable_sort(layout.digits, {}, &Digit::weight);
    // What is unknown, such as a loop's counter, must move within the range.
    return layout.digits.empty() || heaviestUnknown >= layout.digits.front().weight() ? std::nullopt
                                                                                      : std::optional(layout);
}

std::string textOf(const Polynomial& polynomial) {
    std::string text = "(0";
    for (const auto& [monomial, factor] : polynomial) {
        text += fmt::format(" + (size_t){}", factor);
        for (const std::string& symbol : monomial) {
            text += " * (size_t)" + symbol;
        }
    }
    return text + ")";
}

/// Work-items that differ only in an id that the offset lacks would share a range, so that id must be 0.
std::string absentIdsAreZero(const Layout& layout, const std::array<std::uint64_t, 3>& idLimit) {
    std::string condition;
    for (std::size_t axis = 0; axis < idLimit.size(); ++axis) {
        const auto has = [&](const char* query) {
            return std::ranges::count(layout.digits, fmt::format("{}({})", query, axis), &Digit::id) != 0;
        };
        for (const char* query : {"get_local_id", "get_group_id"}) {
            const bool isAbsent = idLimit[axis] > 1 && !has("get_global_id") && !has(query);
            condition += isAbsent ? fmt::format(" & ({}({}) == 0)", query, axis) : "";
        }
    }
    return condition;
}

bool isOwnId(const KernelPlan& plan, const clang::Expr* value) {
    value = value->IgnoreParens();
    if (const auto* conversion = dyn_cast<clang::CastExpr>(value)) {
        const clang::Expr* operand = conversion->getSubExpr();
        return value->getType()->isIntegerType() && isOwnId(plan, operand) &&
               plan.ranges.of(operand).within(plan.ranges.ofType(value->getType()));
    }
    if (const clang::VarDecl* variable = namedVariable(value)) {
        return plan.code.isFixed(variable) && !isa<clang::ParmVarDecl>(variable) && !plan.code.hasGoto() &&
               isOwnId(plan, variable->getInit());
    }
    const auto* call = dyn_cast<clang::CallExpr>(value);
    return builtinOf(value).name == "get_global_id" && plan.ranges.of(call->getArg(0)).within({0, 0});
}

bool isOwnElement(const KernelPlan& plan, const clang::Expr* access, const clang::ParmVarDecl* buffer) {
    access = access->IgnoreParens();
    // An array at the end of an element may reach into the next, so only members and lanes are looked through.
    while (isa<clang::MemberExpr, clang::ExtVectorElementExpr>(access) && enclosingPlace(access) != nullptr) {
        access = enclosingPlace(access);
    }
    const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(access);
    return subscript != nullptr && namedVariable(subscript->getBase()) == buffer && isOwnId(plan, subscript->getIdx());
}

}  // namespace

std::optional<OwnRange> guessOwnRange(const KernelCode& code, const Object& object,
                                      const std::array<std::uint64_t, 3>& idLimit) {
    std::optional<Layout> common;
    std::int64_t highest = INT64_MIN;
    for (const clang::Expr* access : object.accesses) {
        const auto layout = layoutOf(guessOffset(code, access));
        if (!layout || (common && (layout->digits != common->digits || layout->base != common->base))) {
            return std::nullopt;
        }
        highest = std::max(highest, layout->constant);
        common = common && common->constant < layout->constant ? common : layout;
    }
    if (!common ||
        std::pair<std::size_t, std::int64_t>(0, highest - common->constant) >= common->digits.front().weight()) {
        return std::nullopt;
    }
    // As in a number, the faster digits must stay below the pitch of the next. Small pitches keep sums from wrapping.
    OwnRange range{.size = textOf(common->digits.front().pitch),
                   .isDistinct = "1" + absentIdsAreZero(*common, idLimit)};
    std::string faster = "0";
    for (const Digit& digit : common->digits) {
        range.isDistinct +=
            fmt::format(" & ({0} + {1} <= {2}) & ({2} <= INT_MAX)", faster, range.size, textOf(digit.pitch));
        faster += fmt::format(" + {} * {}", digit.id, textOf(digit.pitch));
    }
    range.start = fmt::format("{} + {} + (size_t){}", faster, textOf(common->base), common->constant);
    // A short group has other pitches than the rest.
    if ((range.start + range.size).find("get_local_size") != std::string::npos) {
        range.isDistinct += " & (clc->group_size == clc_full_group_size())";
    }
    return range;
}

bool isTouchedElementwise(const KernelPlan& plan, const Object& object) {
    const Specialization& launch = plan.request.specialization;
    const clang::FunctionDecl* kernel = plan.code.kernel();
    const auto index = static_cast<unsigned>(object.parameter);
    if (!launch.elidesChecks() || launch.idLimit[1] != 1 || launch.idLimit[2] != 1 || index >= kernel->getNumParams()) {
        return false;
    }
    const clang::ParmVarDecl* buffer = kernel->getParamDecl(index);
    return plan.code.isFixed(buffer) && std::ranges::all_of(object.accesses, [&](const clang::Expr* access) {
               return isOwnElement(plan, access, buffer);
           });
}

}  // namespace clcheck
