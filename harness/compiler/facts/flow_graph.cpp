#include "compiler/facts/flow_graph.hpp"

#include <algorithm>

#include "compiler/facts/dependence.hpp"

namespace clcheck {
namespace {

class FlowGraphBuilder {
public:
    FlowGraphBuilder(const KernelPlan& plan, const CheckedSource& checked) : plan_(plan), nodes_(plan.objects.size()) {
        for (const Site& site : checked.sites) {
            addPlace(site.location);
        }
        for (const RaceSite& site : checked.raceSites) {
            addPlace(site.location);
        }
        for (const AccessFacts& access : plan.accesses) {
            accesses_.emplace(access.at, &access);
        }
        for (const clang::ParmVarDecl* parameter : plan.code.kernel()->parameters()) {
            const bool isPointer = parameter->getType()->isPointerType();
            FlowNode& node = nodes_[isPointer ? plan.objects.ofPointee(parameter) : current(parameter)];
            node.location = plan.tree.locate(parameter->getLocation());
            node.isParameter = true;
        }
    }

    std::vector<FlowNode> build() {
        for (const clang::FunctionDecl* function : plan_.code.functions()) {
            function_ = function;
            visit(function->getBody());
        }
        return std::move(nodes_);
    }

private:
    using Inputs = std::vector<unsigned>;
    using PlaceKey = std::tuple<unsigned, unsigned, unsigned, std::string>;

    static PlaceKey keyOf(const Location& place) { return {place.line, place.column, place.length, place.file}; }

    static void append(Inputs& to, const Inputs& more) { to.insert(to.end(), more.begin(), more.end()); }

    unsigned join(Inputs inputs) {
        nodes_.push_back({.others = std::move(inputs)});
        return static_cast<unsigned>(nodes_.size()) - 1;
    }

    void addPlace(const Location& place) {
        if (place.line != 0 && places_.emplace(keyOf(place), nodes_.size()).second) {
            nodes_.push_back({.location = place});
        }
    }

    /// What a parameter is given, or what a function returns.
    unsigned entryOf(const clang::Decl* holder) {
        const auto known = entries_.find(holder);
        return known != entries_.end() ? known->second : entries_[holder] = join({});
    }

    unsigned current(const clang::VarDecl* variable) {
        const auto known = values_.find(variable);
        return known != values_.end() ? known->second : entryOf(variable);
    }

    void store(const clang::Expr* at, const Inputs& value) {
        for (auto [entry, end] = accesses_.equal_range(at); entry != end; ++entry) {
            for (const unsigned id : entry->second->targets.objects) {
                append(nodes_[id].others, entry->second->writes ? value : Inputs{});
            }
        }
    }

    void declare(const clang::VarDecl* variable) {
        const Inputs value = visit(variable->getInit());
        values_[variable] = join(value);
        if (const auto id = plan_.objects.ofVariable(variable)) {
            append(nodes_[*id].others, value);
        }
    }

    void change(const clang::Stmt* node, const clang::Expr* place, Inputs value) {
        const clang::VarDecl* variable = registerVariable(plan_.code, place);
        if (variable == nullptr) {
            store(place, value);
            return;
        }
        const clang::Stmt* declaration = plan_.code.facts(variable).declaration;
        const bool replaces = isa<clang::DeclRefExpr>(place) && declaration != nullptr &&
                              plan_.code.parent(node) == plan_.code.parent(declaration);
        if (!replaces) {
            value.push_back(current(variable));
        }
        values_[variable] = join(std::move(value));
    }

    void visitLoop(const clang::Stmt* node, const Loop& loop) {
        visit(loop.start);
        std::map<unsigned, const clang::VarDecl*> carried;
        std::set<const clang::VarDecl*> seen;
        forEachNode(node, [&](const clang::Stmt* inner) {
            const clang::Expr* place = changedPlace(inner);
            const clang::VarDecl* variable = place == nullptr ? nullptr : registerVariable(plan_.code, place);
            if (variable != nullptr && seen.insert(variable).second) {
                const unsigned head = join({current(variable)});
                values_[variable] = head;
                carried[head] = variable;
            }
        });
        const Inputs bound = visit(loop.condition);
        visit(loop.body);
        visit(loop.step);
        for (const auto& [head, variable] : carried) {
            const unsigned last = current(variable);
            nodes_[head].others.push_back(last);
            append(nodes_[head].others, bound);
            values_[variable] = head;
        }
    }

    /// What is in the memory that the expression reads. The first nodes stand for the objects.
    [[nodiscard]] Inputs contentsAt(const clang::Expr* at) const {
        Inputs contents;
        for (auto [entry, end] = accesses_.equal_range(at); entry != end; ++entry) {
            if (entry->second->reads) {
                std::ranges::copy(entry->second->targets.objects, std::back_inserter(contents));
            }
        }
        return contents;
    }

    FlowNode operandsOf(const clang::Expr* expression) {
        FlowNode operands;
        if (const clang::FunctionDecl* callee = calledDefinition(expression)) {
            for (unsigned index = 0; index < callee->getNumParams(); ++index) {
                const Inputs argument = visit(cast<clang::CallExpr>(expression)->getArg(index));
                const unsigned parameter = entryOf(callee->getParamDecl(index));
                append(nodes_[parameter].others, argument);
            }
            return {.others = {entryOf(callee)}};
        }
        const bool isRegister = registerVariable(plan_.code, expression) != nullptr;
        if (isRegister && isa<clang::DeclRefExpr>(expression)) {
            const auto access = accesses_.find(expression);
            const bool isOnlySet = access != accesses_.end() && !access->second->reads;
            return isOnlySet ? operands : FlowNode{.others = {current(namedVariable(expression))}};
        }
        const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
        const bool divides = binary != nullptr && binary->getOpcodeStr().find_first_of("/%") == 0;
        const bool isAddress = accesses_.contains(expression) || builtinOf(expression).kind == BuiltinKind::ImageRead ||
                               builtinOf(expression).kind == BuiltinKind::ImageWrite;
        for (const clang::Stmt* child : evaluatedChildren(expression)) {
            const bool decides = isAddress || (divides && child == binary->getRHS());
            append(decides ? operands.deciding : operands.others, visit(child));
        }
        append(operands.others, isRegister ? Inputs{} : contentsAt(expression));
        return operands;
    }

    Inputs visitExpression(const clang::Expr* expression) {
        constexpr std::size_t mostLooseInputs = 8;
        FlowNode operands = operandsOf(expression);
        const bool isLeaf = operands.deciding.empty() && operands.others.empty() && !accesses_.contains(expression);
        const auto site = isLeaf ? places_.end() : places_.find(keyOf(plan_.tree.locate(expression)));
        Inputs value;
        if (site != places_.end()) {
            append(nodes_[site->second].deciding, operands.deciding);
            append(nodes_[site->second].others, operands.others);
            // A load shares its place with the lvalue, and a macro's parts all have one place.
            std::erase(nodes_[site->second].deciding, site->second);
            value = {site->second};
        } else {
            value = std::move(operands.others);
            append(value, operands.deciding);
            value = value.size() > mostLooseInputs ? Inputs{join(value)} : value;
        }
        if (const clang::Expr* place = changedPlace(expression)) {
            change(expression, place, value);
        } else if (isa<clang::CallExpr>(expression)) {
            store(expression, value);
        }
        return value;
    }

    Inputs visit(const clang::Stmt* node) {
        if (node == nullptr) {
            return {};
        }
        if (const auto* expression = dyn_cast<clang::Expr>(node)) {
            return visitExpression(expression);
        }
        if (const auto loop = asLoop(node)) {
            visitLoop(node, *loop);
        } else if (isa<clang::DeclStmt>(node)) {
            for (const clang::VarDecl* variable : declaredVariables(node)) {
                declare(variable);
            }
        } else if (const auto* exit = dyn_cast<clang::ReturnStmt>(node)) {
            const Inputs value = visit(exit->getRetValue());
            const unsigned result = entryOf(function_);
            append(nodes_[result].others, value);
        } else {
            for (const clang::Stmt* child : evaluatedChildren(node)) {
                visit(child);
            }
        }
        return {};
    }

    const KernelPlan& plan_;
    std::vector<FlowNode> nodes_;
    std::map<PlaceKey, unsigned> places_;
    std::unordered_multimap<const clang::Expr*, const AccessFacts*> accesses_;
    std::unordered_map<const clang::Decl*, unsigned> entries_;
    std::unordered_map<const clang::VarDecl*, unsigned> values_;
    const clang::FunctionDecl* function_ = nullptr;
};

}  // namespace

std::vector<FlowNode> findValueFlow(const KernelPlan& plan, const CheckedSource& checked) {
    return FlowGraphBuilder(plan, checked).build();
}

}  // namespace clcheck
