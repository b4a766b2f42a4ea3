#include "compiler/checks/uninitialized/taint_stores.hpp"

#include "compiler/analysis/value_types.hpp"

namespace clcheck {
namespace {

std::string taintStoredByBuiltin(Taints& taints, const Write& write) {
    const auto* call = cast<clang::CallExpr>(write.place.at);
    const Builtin builtin = builtinOf(call);
    const clang::QualType type = write.place.type;
    if (builtin.kind == BuiltinKind::AsyncCopy) {
        return taints.ofPlace(call);
    }
    if (builtin.kind == BuiltinKind::VectorStore) {
        const std::string taint = taints.of(call->getArg(0));
        return builtin.name.find("half") == std::string::npos ? taint : taints.computed({taint}, type);
    }
    if (builtin.kind == BuiltinKind::BlockWrite) {
        const std::string taint = taints.of(call->getArg(1));
        return taint.empty() ? "" : "(" + taint + ")" + write.place.blockLane;
    }
    if (builtin.kind == BuiltinKind::SecondResult) {
        return taints.of(call);
    }
    if (write.kind != AccessKind::Atomic && !isAtomicInit(call)) {
        return {};
    }
    if (!atomicUpdates(call)) {
        return call->getNumArgs() > 1 ? taints.of(call->getArg(1)) : "";
    }
    std::vector<std::string> parts{taints.of(call)};
    for (const clang::Expr* argument : call->arguments()) {
        parts.push_back(argument->getType()->isPointerType() ? "" : taints.of(argument));
    }
    return taints.computed(parts, type);
}

std::string taintStoredBy(Taints& taints, const clang::Expr* change) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(change);
    std::string right = binary != nullptr ? taints.of(binary->getRHS()) : "";
    if (binary != nullptr && !binary->isCompoundAssignmentOp()) {
        return right;
    }
    return taints.computed({taints.ofPlace(changedPlace(change)), right}, changedPlace(change)->getType());
}

/// Keeps the taint of an assignment whose value is used, before the store changes what it is made of.
std::string keepResult(Taints& taints, TaintMemory& memory, const clang::Expr* change, const std::string& stored,
                       Steps& steps) {
    const clang::QualType type = change->getType();
    const std::string& result = taints.variableFor(change, type);
    if (type->isRecordType()) {
        steps.add(memory.clear(result, type));
        steps.add(memory.store(stored, {memory.viewOfTags(result, type)}, memory.shapeOf(type, change)));
        return stored;
    }
    steps.add(result + " = " + stored);
    return result;
}

void reportGlobalStore(Rewriter& rewriter, TaintMemory& memory, const std::string& taint, Write& write) {
    const Provenance& origin = write.place.origin;
    std::vector<unsigned> buffers;
    std::ranges::copy_if(origin.targets.objects, std::back_inserter(buffers),
                         [&](unsigned id) { return rewriter.objects[id].space == AddressSpace::Global; });
    if (!buffers.empty()) {
        const std::string parameter =
            origin.choose(buffers, [&](unsigned id) { return std::to_string(rewriter.objects[id].parameter); });
        write.steps.add(onlyIf(origin.isAmong(buffers), memory.report(taint, write.place, parameter)));
    }
}

}  // namespace

void followWrite(Rewriter& rewriter, Taints& taints, TaintMemory& memory, Write& write) {
    const Place& place = write.place;
    const auto* change = isa<clang::CallExpr>(place.at) ? nullptr : cast<clang::Expr>(rewriter.code.user(place.at));
    std::string taint = change == nullptr ? taintStoredByBuiltin(taints, write) : taintStoredBy(taints, change);
    if (!taint.empty() && change != nullptr && rewriter.code.isValueUsed(change)) {
        taint = keepResult(taints, memory, change, taint, write.steps);
    }
    if (const std::string taintVariable = taints.taintVariableOf(place.at); !taintVariable.empty()) {
        write.steps.add(taintVariable + " = " + (taint.empty() ? "0" : taint));
        return;
    }
    if (taint.empty()) {
        return;
    }
    if (!place.type->isRecordType()) {
        taint = rewriter.hold(write.steps, taints.typeFor(place.type), taint);
    }
    reportGlobalStore(rewriter, memory, taint, write);
    write.steps.add(memory.store(taint, mapViews(rewriter, place.origin), place));
}

std::string followImageWrite(Rewriter& rewriter, Taints& taints, TaintMemory& memory, const clang::CallExpr* call) {
    const clang::Expr* colour = call->getArg(call->getNumArgs() - 1);
    std::string taint = taints.of(colour);
    if (taint.empty()) {
        return {};
    }
    // The image may lack channels. See Quirk::CannotQueryBufferImage.
    if (spellingOf(rewriter.context, call->getArg(0)->getType()) == "image1d_buffer_t") {
        taint += " & (clc_taint4)(~(clc_taint)0, 0, 0, 0)";
    } else if (colour->getType()->isVectorType()) {
        taint += fmt::format(" & clc_channels_of(get_image_channel_order({}))", rewriter.text.of(call->getArg(0)));
    }
    const clang::VarDecl* image = namedVariable(call->getArg(0));
    const bool isKnown = image != nullptr && rewriter.code.isKernelParameter(image);
    return memory.report(taint, memory.shapeOf(colour->getType(), call),
                         isKnown ? std::to_string(cast<clang::ParmVarDecl>(image)->getFunctionScopeIndex()) : "-1");
}

}  // namespace clcheck
