#include "compiler/slice/dependence.hpp"

#include "compiler/analysis/ast_queries.hpp"
#include "compiler/analysis/image_plan.hpp"

namespace clcheck::slice {
namespace {

constexpr LaunchInputs everyInput = LaunchInputs::parameters() | LaunchInputs::groups() | LaunchInputs::chance();

bool givesLaunchSize(const std::string& name) {
    return name == "get_global_size" || name == "get_num_groups" || name == "get_global_linear_id";
}

}  // namespace

Dependence::Dependence(const KernelPlan& plan)
    : influence_(plan.code, plan.objects, plan.pointsTo), inputs_(influence_.size()) {
    spreadParameters(plan);
    spreadOtherInputs(plan);
    plan.code.forEachNode([&](const clang::Stmt* node) { noteNode(node); });
    for (const Influence::Touch& touch : influence_.touches()) {
        touches_[touch.at] |= ofTouch(touch);
        for (const unsigned object : touch.objects) {
            accesses_[object] |= ofTouch(touch);
        }
        // Atomics order other accesses by the values that they pass.
        order_ |= touch.objects.contains(lostObject) || (touch.isAtomic && plan.followsHandshakes) ? everyInput
                                                                                                   : LaunchInputs{};
    }
}

void Dependence::spread(LaunchInputs input, std::vector<Influence::Vertex> sources) {
    const Influence::Reached reached = influence_.from(std::move(sources));
    for (std::size_t vertex = 0; vertex < reached.size(); ++vertex) {
        inputs_[vertex] |= reached[vertex] ? input : LaunchInputs{};
    }
}

void Dependence::spreadParameters(const KernelPlan& plan) {
    for (const clang::ParmVarDecl* parameter : plan.code.kernel()->parameters()) {
        const unsigned index = parameter->getFunctionScopeIndex();
        std::set<unsigned> memory{imageObject(index)};
        for (unsigned id = 0; id < plan.objects.size(); ++id) {
            if (plan.objects[id].parameter == static_cast<int>(index) &&
                plan.objects[id].space != AddressSpace::Local) {
                memory.insert(id);
            }
        }
        const bool isMemory = parameter->getType()->isPointerType() || parameter->getType()->isImageType();
        spread(LaunchInputs::parameter(index),
               isMemory ? influence_.contentsOf(memory) : influence_.contentsOf(parameter));
    }
}

void Dependence::spreadOtherInputs(const KernelPlan& plan) {
    std::set<unsigned> unseen{lostObject};
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        const int parameter = plan.objects[id].parameter;
        if (plan.objects[id].space == AddressSpace::Global &&
            (parameter < 0 || static_cast<unsigned>(parameter) >= plan.code.kernel()->getNumParams())) {
            unseen.insert(id);
        }
    }
    std::vector<Influence::Vertex> byChance = influence_.contentsOf(unseen);
    std::vector<Influence::Vertex> byGroup;
    plan.code.forEachNode([&](const clang::Stmt* node) {
        const Builtin builtin = builtinOf(node);
        if (!influence_.knows(node)) {
            return;
        }
        const bool isUsedAtomic = builtin.kind == BuiltinKind::Atomic && plan.code.isValueUsed(cast<clang::Expr>(node));
        if (builtin.kind == BuiltinKind::Opaque || isUsedAtomic || isCastOfKind(node, clang::CK_PointerToIntegral)) {
            byChance.push_back(influence_.valueOf(node));
        }
        if (builtin.name == "get_global_id" || builtin.name == "get_group_id" || givesLaunchSize(builtin.name)) {
            byGroup.push_back(influence_.valueOf(node));
        }
    });
    spread(LaunchInputs::chance(), std::move(byChance));
    spread(LaunchInputs::groups(), std::move(byGroup));
}

void Dependence::noteNode(const clang::Stmt* node) {
    if (!influence_.knows(node)) {
        return;
    }
    const Builtin builtin = builtinOf(node);
    asksLaunchSize_ = asksLaunchSize_ || givesLaunchSize(builtin.name);
    choices_ |= ofReaching(node);
    if (asLoop(node)) {
        loops_ |= inputs_[influence_.roundsOf(node)];
    } else if (isa<clang::GotoStmt>(node)) {
        loops_ |= ofReaching(node);
    } else if (builtin.name == "select" || builtin.name == "shuffle" || builtin.name == "shuffle2") {
        choices_ |= ofValue(cast<clang::CallExpr>(node)->getArg(cast<clang::CallExpr>(node)->getNumArgs() - 1));
    } else if (builtin.kind == BuiltinKind::Barrier || builtin.kind == BuiltinKind::Fence ||
               builtin.kind == BuiltinKind::Wait) {
        order_ |= ofReaching(node) | ofValue(node);
    } else if (builtin.isCollective()) {
        order_ |= ofReaching(node);
    } else if (builtin.kind == BuiltinKind::UnknownPointers || isa<clang::AsmStmt>(node)) {
        order_ |= everyInput;
    }
}

LaunchInputs Dependence::ofValue(const clang::Stmt* node) const {
    return influence_.knows(node) ? inputs_[influence_.valueOf(node)] : everyInput;
}

LaunchInputs Dependence::ofReaching(const clang::Stmt* node) const {
    return influence_.knows(node) ? inputs_[influence_.regionOf(node)] : everyInput;
}

LaunchInputs Dependence::ofTouch(const Influence::Touch& touch) const {
    LaunchInputs inputs = ofReaching(touch.at);
    for (const clang::Expr* part : touch.address) {
        inputs |= ofValue(part);
    }
    return inputs;
}

LaunchInputs Dependence::ofSite(const clang::Expr* node, Rule rule) const {
    const bool isOfAddress = rule == Rule::ObjectBounds || rule == Rule::Misaligned || rule == Rule::ImageBounds;
    if (isOfAddress && isa<clang::CallExpr>(node) && touches_.contains(node)) {
        return touches_.at(node);
    }
    // Whether a function returns is a matter of its branches.
    return ofReaching(node) | ofValue(node) | (rule == Rule::MissingReturn ? choices_ : LaunchInputs{});
}

LaunchInputs Dependence::ofAccessesTo(unsigned object) const {
    return accesses_.contains(object) ? accesses_.at(object) | order_ : order_;
}

}  // namespace clcheck::slice
