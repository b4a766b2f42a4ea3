#include "instrument/edits/case_values.hpp"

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

std::vector<Bound> CaseValues::boundsEqualTo(std::size_t value) const {
    std::vector<Bound> bounds;
    for (const auto& [name, number] : launch_.integers) {
        if (std::cmp_equal(number, value)) {
            bounds.push_back({name, {name}});
        }
        for (const int part : {2, 4}) {
            if (std::cmp_equal(number / part, value)) {
                bounds.push_back({fmt::format("{} / {}", name, part), {name}});
            }
        }
        for (const auto& [other, factor] : launch_.integers) {
            if (other <= name && number > 1 && factor > 1 && value % number == 0 &&
                std::cmp_equal(value / number, factor)) {
                bounds.push_back({fmt::format("{} * {}", name, other), {name, other}});
            }
        }
    }
    std::ranges::stable_sort(bounds, {}, [&](const Bound& bound) {
        const auto isNew = [&](const std::string& name) { return std::ranges::count(untaken_, name) > 0; };
        return std::tuple(std::ranges::count_if(bound.names, isNew), bound.text.find('/') != std::string::npos,
                          bound.names.size());
    });
    return bounds;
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
