#include "compiler/rewrite/origins.hpp"

namespace clcheck {
namespace {

std::string onlyObject(const Targets& targets) {
    return std::to_string(targets.objects.empty() ? nullObject : *targets.objects.begin());
}

}  // namespace

ProvenanceVariables provenanceOf(Rewriter& rewriter, const clang::VarDecl* variable) {
    const Targets targets = rewriter.pointsTo.ofVariable(variable);
    const unsigned number = rewriter.numberFor(variable);
    const std::string object = fmt::format("clc_object{}", number);
    const std::string offset = fmt::format("clc_offset{}", number);
    rewriter.outliner.noteVariable(object, {.declaration = "uint @"});
    rewriter.outliner.noteVariable(offset, {.declaration = "size_t @"});
    return {targets.objects.size() > 1 ? object : "", targets.moved ? offset : ""};
}

Provenance originOf(Rewriter& rewriter, const clang::VarDecl* variable) {
    const ProvenanceVariables provenance = provenanceOf(rewriter, variable);
    const Targets targets = rewriter.pointsTo.ofVariable(variable);
    return {
        targets, provenance.object.empty() ? onlyObject(targets) : provenance.object, {.unknown = provenance.offset}};
}

Steps setOrigin(Rewriter& rewriter, const clang::VarDecl* variable, const Provenance& origin) {
    const ProvenanceVariables provenance = provenanceOf(rewriter, variable);
    Steps steps;
    steps.add(provenance.offset.empty() ? "" : provenance.offset + " = " + origin.offset.text());
    steps.add(provenance.object.empty() ? "" : provenance.object + " = " + origin.object);
    return steps;
}

Provenance takeResultOrigin(Rewriter& rewriter, Steps& steps, Targets targets) {
    Provenance origin{.targets = std::move(targets)};
    origin.object = origin.targets.objects.size() > 1 ? rewriter.hold(steps, "uint", "clc->result_object")
                                                      : onlyObject(origin.targets);
    if (origin.targets.moved) {
        origin.offset.unknown = rewriter.hold(steps, "size_t", "clc->result_offset");
    }
    return origin;
}

Provenance findOrigin(Rewriter& rewriter, Steps& steps, const std::string& pointer, AddressSpace space) {
    steps.add(fmt::format("clc_find_origin(clc, {}, (size_t){}, true)", static_cast<int>(space), pointer));
    return takeResultOrigin(rewriter, steps, rewriter.pointsTo.ofLost(space));
}

std::string noteEscape(Rewriter& rewriter, const Pointer& pointer, AddressSpace space) {
    const Provenance& origin = pointer.origin;
    if (origin.targets.objects.empty() || *origin.targets.objects.rbegin() <= lostObject) {
        return {};
    }
    const std::set<unsigned>& escaped = rewriter.pointsTo.escaped();
    const std::string slot =
        origin.choose({origin.targets.objects.begin(), origin.targets.objects.end()},
                      [&](unsigned id) { return std::to_string(std::distance(escaped.begin(), escaped.find(id))); });
    return fmt::format("clc_escape(clc, {}, {}, {}, (size_t){}, {}, {})", slot, origin.object, static_cast<int>(space),
                       pointer.value, origin.offset.text(), sizeOf(rewriter, origin));
}

std::string noteSharedVariable(Rewriter& rewriter, const clang::VarDecl* variable, const std::string& address) {
    const auto id = rewriter.objects.ofVariable(variable);
    if (!id || !rewriter.pointsTo.escaped().contains(*id) || rewriter.objects[*id].space == AddressSpace::Private ||
        rewriter.objects[*id].addressed == Addressed::Variable) {
        return {};
    }
    return noteEscape(rewriter, {.value = address, .origin = {{.objects = {*id}}, std::to_string(*id)}},
                      rewriter.objects[*id].space);
}

std::string sizeOf(const Rewriter& rewriter, const Provenance& origin) {
    return origin.choose({origin.targets.objects.begin(), origin.targets.objects.end()}, [&](unsigned id) {
        const Object& object = rewriter.objects[id];
        return object.parameter >= 0 ? fmt::format("clc->size{}", id) : fmt::format("(size_t){}", object.size);
    });
}

}  // namespace clcheck
