#include "compiler/edits/surplus_guards.hpp"

#include <algorithm>

namespace clcheck::edits {
namespace {

using Bounds = std::vector<Bound>;

/// What an index multiplies a variable by, the innermost factor first: `z` has `h` and `w` in `(z * h + y) * w + x`.
using Factors = std::vector<const clang::Expr*>;

/// Empty when the index does not use the variable.
std::optional<Factors> factorsOf(const clang::VarDecl* variable, const clang::Expr* index) {
    index = index->IgnoreParenCasts();
    if (const clang::VarDecl* named = namedVariable(index)) {
        if (named == variable) {
            return Factors{};
        }
        return named->hasInit() && !initializerNamesItself(named) ? factorsOf(variable, named->getInit())
                                                                  : std::nullopt;
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(index);
    const auto* call = calleeName(index) == "mad24" ? cast<clang::CallExpr>(index) : nullptr;
    if (binary == nullptr && call == nullptr) {
        return std::nullopt;
    }
    const clang::Expr* left = call != nullptr ? call->getArg(0) : binary->getLHS();
    const clang::Expr* right = call != nullptr ? call->getArg(1) : binary->getRHS();
    for (const auto& [side, other] : {std::pair(left, right), std::pair(right, left)}) {
        if (auto factors = factorsOf(variable, side)) {
            if (call != nullptr || binary->getOpcode() == clang::BO_Mul) {
                factors->push_back(other->IgnoreParenImpCasts());
            }
            return factors;
        }
    }
    return call != nullptr ? factorsOf(variable, call->getArg(2)) : std::nullopt;
}

bool isSameFormula(std::string first, std::string second) {
    const auto isLayout = [](char letter) { return letter == ' ' || letter == '(' || letter == ')'; };
    std::erase_if(first, isLayout);
    std::erase_if(second, isLayout);
    return first == second;
}

/// A variable at the top of a kernel that holds a global id.
struct GlobalId {
    const clang::VarDecl* variable;
    const clang::Stmt* declaration;
    std::size_t axis;
    std::optional<Factors> factors;  ///< In the faulty index.
};

class SurplusGuards {
public:
    SurplusGuards(Editor& editor, const CaseValues& values, const clang::ArraySubscriptExpr* access,
                  const fix::BufferSizes& buffer)
        : editor_(editor), values_(values), kernel_(editor.code.function(access)), buffer_(buffer) {
        for (const auto& [variable, declaration] : variablesOf(editor, kernel_)) {
            const bool isAtTop = declaration != nullptr && editor.code.parent(declaration) == kernel_->getBody();
            const bool asksId = isAtTop && variable->hasInit() &&
                                calleeName(variable->getInit()->IgnoreParenCasts()) == "get_global_id";
            const auto axis = asksId ? globalIdAxis(editor, variable->getInit()) : std::nullopt;
            if (axis && *axis < values.launch().global.size()) {
                ids_.push_back({variable, declaration, *axis, factorsOf(variable, access->getIdx())});
            }
        }
    }

    void propose() {
        const std::array sources{&SurplusGuards::byFormula, &SurplusGuards::byLaunch, &SurplusGuards::bySize};
        constexpr int lowestCost = 13;
        for (std::size_t first = 0; first < sources.size(); ++first) {
            std::vector<Bounds> choices(ids_.size());
            bool isGuess = false;
            for (std::size_t index = 0; index < ids_.size(); ++index) {
                for (std::size_t source = first; source < sources.size() && choices[index].empty(); ++source) {
                    choices[index] = (this->*sources[source])(ids_[index]);
                    isGuess = isGuess || (!choices[index].empty() && sources[source] != &SurplusGuards::byLaunch &&
                                          (sources[source] == &SurplusGuards::bySize || hasStrayFactor(ids_[index])));
                }
            }
            offerEach(choices, lowestCost + static_cast<int>(first), isGuess);
        }
    }

private:
    [[nodiscard]] Bounds boundsWithinLaunch(const fix::Size& size, const GlobalId& id) const {
        return size.value <= values_.launch().global[id.axis] ? values_.boundsOf(size) : Bounds{};
    }

    /// In `y * width + x` the factor of `y` is the length of the rows that `x` runs along.
    [[nodiscard]] const clang::Expr* rowLengthOf(const GlobalId& id) const {
        for (const GlobalId& outer : ids_) {
            if (id.factors && outer.factors && outer.factors->size() == id.factors->size() + 1) {
                // The factor that only the outer id has, wherever it stands among those that both have.
                for (const clang::Expr* factor : *outer.factors) {
                    const auto isIt = [&](const clang::Expr* own) {
                        return isSameFormula(editor_.tree.text(own), editor_.tree.text(factor));
                    };
                    if (std::ranges::none_of(*id.factors, isIt)) {
                        return factor;
                    }
                }
            }
        }
        return nullptr;
    }

    [[nodiscard]] bool isRowLength(const std::string& text, const GlobalId& id) const {
        const clang::Expr* length = rowLengthOf(id);
        return length != nullptr && isSameFormula(editor_.tree.text(length), text);
    }

    [[nodiscard]] bool isAnyRowLength(const std::string& text) const {
        return std::ranges::any_of(ids_, [&](const GlobalId& id) { return isRowLength(text, id); });
    }

    /// The index names the length of its rows. Their number is then the side that the kernel has no other use for.
    void confirm(Bound& bound, const GlobalId& id) const {
        const auto isSide = [&](const std::string& name) { return isAnyRowLength(name) || !values_.reads(name); };
        const bool countsRows = std::ranges::any_of(*id.factors, [&](const clang::Expr* factor) {
            return !constantInteger(editor_.tree.context(), factor) && isAnyRowLength(editor_.tree.text(factor));
        });
        if (isRowLength(bound.text, id) ||
            (countsRows && !isAnyRowLength(bound.text) && std::ranges::all_of(bound.assumed, isSide))) {
            bound.assumed.clear();
        }
    }

    /// The dimension that the id's place in the index gives it.
    [[nodiscard]] Bounds byFormula(const GlobalId& id) const {
        if (!id.factors) {
            return {};
        }
        const std::size_t depth = id.factors->size();
        if (values_.launch().global.size() == 1 && depth == 0) {
            return boundsWithinLaunch(buffer_.elements, id);
        }
        const auto& dimensions = buffer_.dimensions;
        if (dimensions.size() == 1) {
            return byFlatFormula(id);
        }
        Bounds bounds = depth < dimensions.size() ? boundsWithinLaunch(dimensions.rbegin()[depth], id) : Bounds{};
        const auto keepIfAny = [&](const auto& holds) {
            if (std::ranges::any_of(bounds, holds)) {
                std::erase_if(bounds, std::not_fn(holds));
            }
        };
        keepIfAny([&](const Bound& bound) { return isRowLength(bound.text, id); });
        keepIfAny([&](const Bound& bound) { return !isAnyRowLength(bound.text); });
        std::ranges::for_each(bounds, [&](Bound& bound) { confirm(bound, id); });
        return bounds;
    }

    /// A flat buffer's size is the length of its rows times their number.
    [[nodiscard]] Bounds byFlatFormula(const GlobalId& id) const {
        Bounds bounds;
        for (const Bound& product : values_.productsOf(buffer_.elements)) {
            for (std::size_t side = 0; side < product.factors.size(); ++side) {
                const std::string& other = product.factors[1 - side];
                const bool countsRows =
                    id.factors->size() == 1 && isSameFormula(editor_.tree.text(id.factors->front()), other);
                if (countsRows || isRowLength(product.factors[side], id)) {
                    confirm(bounds.emplace_back(Bound{product.factors[side], product.names, {}, product.assumed}), id);
                }
            }
        }
        return bounds;
    }

    [[nodiscard]] Bounds byLaunch(const GlobalId& id) const {
        return values_.boundsOf(values_.launch().unrounded[id.axis]);
    }

    /// The largest size that the launch covers is the one that it was rounded up from.
    [[nodiscard]] Bounds bySize(const GlobalId& id) const {
        std::vector<fix::Size> sizes = buffer_.dimensions;
        if (values_.launch().global.size() == 1) {
            sizes.push_back(buffer_.elements);
        }
        std::erase_if(sizes, [&](const fix::Size& size) { return size.value > values_.launch().global[id.axis]; });
        Bounds bounds;
        for (const fix::Size& size : sizes) {
            if (size.value == std::ranges::max_element(sizes, {}, &fix::Size::value)->value) {
                std::ranges::copy(values_.boundsOf(size), std::back_inserter(bounds));
            }
        }
        return bounds;
    }

    /// The `2` of `acc[2 * i]` is no row length unless the buffer has such rows.
    [[nodiscard]] bool hasStrayFactor(const GlobalId& id) const {
        return std::ranges::any_of(id.factors.value_or(Factors{}), [&](const clang::Expr* factor) {
            const auto constant = constantInteger(editor_.tree.context(), factor);
            return constant &&
                   std::ranges::count(buffer_.dimensions, constant->getLimitedValue(), &fix::Size::value) == 0;
        });
    }

    void offerEach(const std::vector<Bounds>& choices, int cost, bool isGuess) {
        constexpr std::size_t mostGuards = 6;
        std::vector<Bound> tests(1);
        const clang::Stmt* last = nullptr;
        for (std::size_t index = 0; index < ids_.size(); ++index) {
            std::vector<Bound> longer;
            for (const Bound& bound : choices[index]) {
                for (Bound test : tests) {
                    test.text += fmt::format("{}{} >= {}", test.text.empty() ? "" : " || ",
                                             ids_[index].variable->getNameAsString(), bound.text);
                    test.names.insert(test.names.end(), bound.names.begin(), bound.names.end());
                    test.assumed.insert(test.assumed.end(), bound.assumed.begin(), bound.assumed.end());
                    longer.push_back(std::move(test));
                }
            }
            if (!longer.empty()) {
                longer.resize(std::min(longer.size(), mostGuards));
                tests = std::move(longer);
                last = ids_[index].declaration;
            }
        }
        for (const Bound& test : last == nullptr ? Bounds{} : tests) {
            std::vector<Change> changes{{endOf(editor_.text.statement(last)),
                                         fmt::format("{}if ({}) return;", editor_.text.lineBreakAt(last), test.text)}};
            std::string message = fmt::format("let the surplus work-items return, where `{}`", test.text);
            values_.take(test.names, changes, message);
            Candidate& guard = editor_.addRemedy(changes, cost, message);
            guard.skipsWork = isGuess || storesToLargerBuffer(editor_, values_, kernel_, buffer_);
            guard.assumedBounds = test.assumed;
        }
    }

    Editor& editor_;
    const CaseValues& values_;
    const clang::FunctionDecl* kernel_;
    const fix::BufferSizes& buffer_;
    std::vector<GlobalId> ids_;
};

}  // namespace

std::optional<std::size_t> globalIdAxis(const Editor& editor, const clang::Expr* expression) {
    expression = expression->IgnoreParenCasts();
    if (const clang::VarDecl* variable = namedVariable(expression); variable != nullptr && variable->hasInit()) {
        expression = variable->getInit()->IgnoreParenCasts();
    }
    const auto axis = calleeName(expression) == "get_global_id"
                          ? constantInteger(editor.tree.context(), cast<clang::CallExpr>(expression)->getArg(0))
                          : std::nullopt;
    return axis ? std::optional<std::size_t>(axis->getLimitedValue()) : std::nullopt;
}

bool storesToLargerBuffer(const Editor& editor, const CaseValues& values, const clang::FunctionDecl* kernel,
                          const fix::BufferSizes& buffer) {
    const auto variables = variablesOf(editor, kernel);
    const auto& buffers = values.launch().buffers;
    return anyNode(kernel->getBody(), [&](const clang::Stmt* node) {
        const clang::Expr* place = changedPlace(node);
        const auto* store = place == nullptr ? nullptr : dyn_cast<clang::ArraySubscriptExpr>(place->IgnoreParens());
        const clang::VarDecl* target = store == nullptr ? nullptr : namedVariable(store->getBase());
        const auto stored = target == nullptr ? buffers.end() : buffers.find(target->getNameAsString());
        return stored != buffers.end() && stored->second.elements.value > buffer.elements.value &&
               std::ranges::any_of(variables, [&](const auto& declared) {
                   const clang::VarDecl* variable = declared.first;
                   return variable->hasInit() && globalIdAxis(editor, variable->getInit()) &&
                          factorsOf(variable, store->getIdx());
               });
    });
}

void proposeSurplusGuards(Editor& editor, const CaseValues& values, const clang::ArraySubscriptExpr* access,
                          const fix::BufferSizes& buffer) {
    SurplusGuards(editor, values, access, buffer).propose();
}

}  // namespace clcheck::edits
