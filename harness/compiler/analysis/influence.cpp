#include "compiler/analysis/influence.hpp"

#include <algorithm>

#include "compiler/analysis/image_plan.hpp"

namespace clcheck {
namespace {

/// The arguments that say where a built-in's access through one of its pointers lies.
std::vector<const clang::Expr*> addressArguments(const clang::CallExpr* call, BuiltinKind kind, unsigned pointer) {
    if (kind == BuiltinKind::VectorLoad || kind == BuiltinKind::VectorStore) {
        return {call->getArg(pointer), call->getArg(pointer - 1)};
    }
    if (kind == BuiltinKind::AsyncCopy || kind == BuiltinKind::UnknownPointers) {
        return {call->arg_begin(), call->arg_end()};
    }
    return {call->getArg(pointer)};
}

Influence::Touch touchThrough(const clang::CallExpr* call, BuiltinKind kind, unsigned pointer) {
    Influence::Touch touch{.at = call, .address = addressArguments(call, kind, pointer)};
    if (kind == BuiltinKind::Atomic) {
        touch.isAtomic = pointer == 0 && !isAtomicInit(call);
        touch.reads = !call->getType()->isVoidType();
        touch.writes = atomicWrites(call);
    } else {
        const bool isUnknown = kind == BuiltinKind::UnknownPointers;
        touch.writes = isUnknown || kind == BuiltinKind::VectorStore || kind == BuiltinKind::BlockWrite ||
                       kind == BuiltinKind::SecondResult || (kind == BuiltinKind::AsyncCopy && pointer == 0);
        touch.reads = isUnknown || !touch.writes;
    }
    return touch;
}

Influence::Reached spreadAlong(const std::vector<std::vector<Influence::Vertex>>& edges,
                               std::vector<Influence::Vertex> open,
                               const std::function<bool(Influence::Vertex)>& stopsAt) {
    Influence::Reached reached(edges.size());
    while (!open.empty()) {
        const Influence::Vertex vertex = open.back();
        open.pop_back();
        if (!reached[vertex] && !(stopsAt && stopsAt(vertex))) {
            open.insert(open.end(), edges[vertex].begin(), edges[vertex].end());
        }
        reached[vertex] = true;
    }
    return reached;
}

}  // namespace

Influence::Influence(const KernelCode& code, const ObjectTable& objects, const PointsTo& pointsTo)
    : code_(code), objects_(objects), pointsTo_(pointsTo) {
    for (const clang::FunctionDecl* function : code.functions()) {
        function_ = function;
        walk(function->getBody(), addRegion(nullptr, {}));
    }
}

Influence::Vertex Influence::addVertex() {
    targets_.emplace_back();
    sources_.emplace_back();
    return static_cast<Vertex>(targets_.size() - 1);
}

void Influence::link(Vertex source, Vertex target) {
    targets_[source].push_back(target);
    sources_[target].push_back(source);
}

Influence::Vertex Influence::vertexFor(const void* key) {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : values_[key] = addVertex();
}

Influence::Vertex Influence::addRegion(const clang::Expr* condition, std::vector<Vertex> within) {
    const Vertex region = addVertex();
    if (condition != nullptr) {
        link(vertexFor(condition), region);
    }
    for (const Vertex outer : within) {
        link(outer, region);
    }
    regions_[region] = {condition, std::move(within)};
    return region;
}

std::vector<Influence::Vertex> Influence::holdersOf(const std::set<unsigned>& objects, const clang::VarDecl* variable) {
    std::vector<Vertex> holders;
    for (const unsigned id : objects) {
        if (id != nullObject) {
            holders.push_back(contents_.contains(id) ? contents_[id] : contents_[id] = addVertex());
        }
    }
    if (holders.empty() && variable != nullptr) {
        holders.push_back(vertexFor(variable));
    }
    return holders;
}

std::vector<Influence::Vertex> Influence::holdersOf(const clang::VarDecl* variable) {
    return holdersOf({objects_.ofVariable(variable).value_or(nullObject)}, variable);
}

std::vector<Influence::Vertex> Influence::contentsOf(const std::set<unsigned>& objects) const {
    std::vector<Vertex> contents;
    for (const unsigned id : objects) {
        if (const auto found = contents_.find(id); found != contents_.end()) {
            contents.push_back(found->second);
        }
    }
    return contents;
}

std::vector<Influence::Vertex> Influence::contentsOf(const clang::VarDecl* variable) const {
    std::vector<Vertex> contents = contentsOf(std::set{objects_.ofVariable(variable).value_or(nullObject)});
    if (const auto found = values_.find(variable); found != values_.end()) {
        contents.push_back(found->second);
    }
    return contents;
}

Influence::Jumps Influence::walk(const clang::Stmt* node, Vertex region) {
    if (node == nullptr) {
        return {};
    }
    regionOfNode_[node] = region;
    const auto loop = asLoop(node);
    Jumps jumps = loop ? walkLoop(node, *loop, region) : walkChildren(node, region);
    noteFlow(node, region);
    if (isa<clang::ReturnStmt, clang::BreakStmt, clang::ContinueStmt>(node)) {
        jumps.push_back({node, region});
    } else if (isa<clang::GotoStmt>(node)) {
        // It may lead anywhere in the function.
        link(region, regionOf(function_->getBody()));
    }
    return jumps;
}

Influence::Jumps Influence::walkChildren(const clang::Stmt* node, Vertex region) {
    const clang::Expr* condition = decidingChild(node);
    region = condition == nullptr ? region : addRegion(condition, {region});
    Jumps jumps;
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        const Jumps leaving = walk(child, child == condition ? regionOf(node) : region);
        if (!leaving.empty()) {
            std::vector<Vertex> within{region};
            std::ranges::transform(leaving, std::back_inserter(within), &Jump::region);
            region = addRegion(nullptr, std::move(within));
            jumps.insert(jumps.end(), leaving.begin(), leaving.end());
        }
    }
    if (isa<clang::SwitchStmt>(node)) {
        std::erase_if(jumps, [](const Jump& jump) { return isa<clang::BreakStmt>(jump.statement); });
    }
    return jumps;
}

Influence::Jumps Influence::walkLoop(const clang::Stmt* node, const Loop& loop, Vertex region) {
    walk(loop.start, region);
    const Vertex rounds = rounds_[node] = addRegion(loop.condition, {region});
    Jumps jumps;
    for (const clang::Stmt* part : std::initializer_list<const clang::Stmt*>{loop.condition, loop.body, loop.step}) {
        for (const Jump& jump : walk(part, rounds)) {
            if (!isa<clang::ContinueStmt>(jump.statement)) {
                link(jump.region, rounds);
                regions_[rounds].within.push_back(jump.region);
            }
            if (isa<clang::ReturnStmt>(jump.statement)) {
                jumps.push_back(jump);
            }
        }
    }
    return jumps;
}

void Influence::noteFlow(const clang::Stmt* node, Vertex region) {
    const Vertex value = vertexFor(node);
    if (calledDefinition(node) != nullptr) {
        noteUserCall(cast<clang::CallExpr>(node), region);
        return;
    }
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        link(vertexFor(child), value);
    }
    for (const clang::VarDecl* variable : declaredVariables(node)) {
        if (variable->hasInit()) {
            link(vertexFor(variable->getInit()), holdersOf(variable).front());
        }
    }
    const auto* expression = dyn_cast<clang::Expr>(node);
    const clang::Expr* changed = changedPlace(node);
    if (const clang::Expr* place = changed != nullptr ? changed : readPlace(node)) {
        noteTouch({.at = expression,
                   .objects = pointsTo_.ofPlace(place).objects,
                   .address = {place},
                   .reads = changed == nullptr || isa<clang::CompoundAssignOperator, clang::UnaryOperator>(node),
                   .writes = changed != nullptr},
                  rootVariable(place));
    } else if (const Builtin builtin = builtinOf(node); builtin.kind != BuiltinKind::None) {
        noteBuiltinCall(cast<clang::CallExpr>(node), builtin);
    } else if (isa<clang::ReturnStmt>(node)) {
        link(value, vertexFor(function_));
        link(region, vertexFor(function_));
    } else if (const auto literal = expression == nullptr ? std::nullopt : objects_.ofLiteral(expression)) {
        link(value, holdersOf({*literal}, nullptr).front());
    }
}

void Influence::noteUserCall(const clang::CallExpr* call, Vertex region) {
    const clang::FunctionDecl* callee = calledDefinition(call);
    link(region, regionOf(callee->getBody()));
    link(vertexFor(callee), vertexFor(call));
    for (const clang::ParmVarDecl* parameter : callee->parameters()) {
        link(vertexFor(call->getArg(parameter->getFunctionScopeIndex())), holdersOf(parameter).front());
    }
}

void Influence::noteBuiltinCall(const clang::CallExpr* call, const Builtin& builtin) {
    const BuiltinKind kind = builtin.kind;
    if (kind == BuiltinKind::Atomic || builtin.isCollective()) {
        // What it gives depends on who else calls it.
        link(regionOf(call), vertexFor(call));
    }
    const bool followsPointers = kind != BuiltinKind::Prefetch && kind != BuiltinKind::SpaceCast &&
                                 kind != BuiltinKind::Wait && kind != BuiltinKind::Printf;
    for (unsigned index = 0; index < call->getNumArgs(); ++index) {
        const clang::Expr* argument = call->getArg(index);
        if (argument->getType()->isPointerType() && followsPointers) {
            Touch touch = touchThrough(call, kind, index);
            touch.objects = pointsTo_.ofPointer(argument).objects;
            noteTouch(std::move(touch));
        } else if (argument->getType()->isImageType() && !builtin.name.starts_with("get_image_")) {
            const bool writes = builtin.name.find("write") != std::string::npos;
            Touch touch{.at = call,
                        .address = {call->arg_begin(), call->arg_end() - (writes ? 1 : 0)},
                        .reads = !writes,
                        .writes = writes};
            for (const unsigned image : argumentsBehind(code_, argument)) {
                touch.objects.insert(imageObject(image));
            }
            noteTouch(std::move(touch));
        }
    }
}

void Influence::noteTouch(Touch touch, const clang::VarDecl* variable) {
    for (const Vertex holder : holdersOf(touch.objects, variable)) {
        if (touch.reads) {
            link(holder, vertexFor(touch.at));
        }
        if (touch.writes) {
            link(vertexFor(touch.at), holder);
            link(regionOf(touch.at), vertexFor(touch.at));
        }
    }
    touch.objects.erase(nullObject);
    if (!touch.objects.empty()) {
        touches_.push_back(std::move(touch));
    }
}

Influence::Reached Influence::from(std::vector<Vertex> sources, const std::function<bool(Vertex)>& stopsAt) const {
    return spreadAlong(targets_, std::move(sources), stopsAt);
}

Influence::Reached Influence::to(std::vector<Vertex> targets, const std::function<bool(Vertex)>& stopsAt) const {
    return spreadAlong(sources_, std::move(targets), stopsAt);
}

bool Influence::reachesAddress(const Reached& reached, const Touch& touch) const {
    return std::ranges::any_of(touch.address, [&](const clang::Expr* part) { return reached[valueOf(part)]; });
}

bool touchesSpace(const Influence::Touch& touch, const ObjectTable& objects,
                  std::initializer_list<AddressSpace> spaces) {
    return std::ranges::any_of(touch.objects, [&](unsigned id) {
        const bool isGlobal = id == lostObject || id >= firstImageObject;
        return std::ranges::find(spaces, isGlobal ? AddressSpace::Global : objects[id].space) != spaces.end();
    });
}

bool sharesObject(const Influence::Touch& one, const Influence::Touch& other) {
    return std::ranges::any_of(one.objects, [&](unsigned id) { return other.objects.contains(id); });
}

}  // namespace clcheck
