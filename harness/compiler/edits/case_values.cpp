#include "compiler/edits/case_values.hpp"

#include <algorithm>

namespace clcheck::edits {

CaseValues::CaseValues(const Editor& editor, const clang::FunctionDecl* function)
    : editor_(editor), function_(function) {
    const auto& launches = editor.request.launches;
    const auto own = std::ranges::find(launches, function->getName(), &fix::LaunchFacts::kernel);
    launch_ = own == launches.end() ? fix::LaunchFacts{} : *own;
    std::set<std::string> parameters;
    for (const auto& [variable, declaration] : variablesOf(editor, function)) {
        if (declaration == nullptr) {
            parameters.insert(variable->getNameAsString());
        } else {
            launch_.integers.erase(variable->getNameAsString());
        }
    }
    for (const auto& entry : launch_.integers) {
        if (!parameters.contains(entry.first)) {
            untaken_.push_back(entry.first);
        }
    }
}

/// The divisors are the constants by which the kernel itself multiplies or divides integers.
std::vector<Bound> CaseValues::quotientsEqualTo(std::size_t value) const {
    std::set<std::int64_t> divisors;
    forEachNode(function_->getBody(), [&](const clang::Stmt* node) {
        const auto* binary = dyn_cast<clang::BinaryOperator>(node);
        if (binary == nullptr || !binary->getType()->isIntegerType()) {
            return;
        }
        constexpr std::int64_t widestShift = 30;
        for (const clang::Expr* side : {binary->getLHS(), binary->getRHS()}) {
            const auto constant = constantInteger(editor_.tree.context(), side);
            const std::int64_t number = constant ? constant->getLimitedValue(INT32_MAX) : 0;
            if (binary->isMultiplicativeOp() && number > 1) {
                divisors.insert(number);
            } else if (binary->isShiftOp() && side == binary->getRHS() && number > 0 && number <= widestShift) {
                divisors.insert(std::int64_t{1} << number);
            }
        }
    });
    std::vector<Bound> bounds;
    for (const auto& [name, number] : launch_.integers) {
        for (const std::int64_t divisor : divisors) {
            if (std::ranges::count(launch_.literalIntegers, name) > 0 && std::cmp_equal(number / divisor, value)) {
                bounds.push_back({fmt::format("{} / {}", name, divisor), {name}, {}, {name}});
            }
        }
    }
    return bounds;
}

std::vector<Bound> CaseValues::boundsOf(const fix::Size& size) const {
    std::vector<Bound> bounds = size.bounds;
    std::erase_if(bounds, [&](const Bound& bound) {
        return !std::ranges::all_of(bound.names, [&](const auto& name) { return launch_.integers.contains(name); });
    });
    if (bounds.empty() && size.isLiteral) {
        bounds = quotientsEqualTo(size.value);
    }
    const auto rank = [&](const Bound& bound) {
        const auto isNew = [&](const std::string& name) { return std::ranges::count(untaken_, name) > 0; };
        const bool isName = bound.names.size() == 1 && bound.names.front() == bound.text;
        return std::tuple(!bound.assumed.empty(), std::ranges::count_if(bound.names, isNew), !isName,
                          bound.factors.empty());
    };
    std::ranges::stable_sort(bounds, {}, rank);
    bounds.erase(std::ranges::find_if(bounds, [&](const Bound& bound) { return rank(bound) != rank(bounds.front()); }),
                 bounds.end());
    return bounds;
}

std::vector<Bound> CaseValues::productsOf(fix::Size size) const {
    std::erase_if(size.bounds, [](const Bound& bound) { return bound.factors.empty(); });
    return size.bounds.empty() ? size.bounds : boundsOf(size);
}

bool CaseValues::reads(const std::string& name) const {
    return std::ranges::any_of(function_->parameters(), [&](const clang::ParmVarDecl* parameter) {
        return parameter->getName() == name && parameter->isReferenced();
    });
}

void CaseValues::take(const std::vector<std::string>& names, std::vector<Change>& changes, std::string& message) const {
    for (const std::string& name : untaken_) {
        if (std::ranges::count(names, name) > 0 && !function_->param_empty()) {
            const MaybeExtent last = editor_.text.extent(function_->parameters().back()->getSourceRange());
            changes.push_back({endOf(last), ", int " + name});
            message += fmt::format("; the kernel takes `{}` as a new last argument, which the host must set", name);
        }
    }
}

std::vector<fix::Symptom> symptomsAt(const Editor& editor, const clang::Stmt* node, std::initializer_list<Kind> kinds) {
    const Location start = editor.tree.locate(node->getBeginLoc());
    std::vector<fix::Symptom> found;
    for (const fix::Symptom& symptom : editor.request.symptoms) {
        if (std::ranges::count(kinds, symptom.kind()) > 0 && symptom.location.file == start.file &&
            symptom.location.line == start.line) {
            found.push_back(symptom);
        }
    }
    return found;
}

std::vector<std::pair<const clang::VarDecl*, const clang::Stmt*>> variablesOf(const Editor& editor,
                                                                              const clang::FunctionDecl* function) {
    std::vector<std::pair<const clang::VarDecl*, const clang::Stmt*>> variables;
    for (const clang::ParmVarDecl* parameter : function->parameters()) {
        variables.emplace_back(parameter, nullptr);
    }
    for (const clang::Stmt* node : editor.code.nodes()) {
        for (const clang::VarDecl* variable : declaredVariables(node)) {
            if (editor.code.function(node) == function) {
                variables.emplace_back(variable, node);
            }
        }
    }
    return variables;
}

}  // namespace clcheck::edits
