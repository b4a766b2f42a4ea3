#include "compiler/rewrite/async_copy.hpp"

#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/memory_access.hpp"
#include "compiler/rewrite/type_names.hpp"

namespace clcheck {
namespace {

/// The element that the loop is at, on the side whose parameters are called `side`. A stride applies to global memory.
Place copiedElement(Rewriter& rewriter, const clang::CallExpr* call, unsigned argument, const std::string& side) {
    const clang::QualType element = call->getArg(argument)->getType()->getPointeeType();
    const std::string index = spaceOf(element) == AddressSpace::Local ? "i" : "(i * stride)";
    const std::uint64_t size = sizeOf(rewriter.context, element);
    Provenance origin{rewriter.pointsTo.ofPointer(call->getArg(argument)).movedBy(size),
                      side + "_object",
                      {.unknown = side + "_offset"}};
    origin.offset.add({index, rewriter.context.getSizeType(), intervalOf(Scalar::ULong)},
                      static_cast<std::int64_t>(size));
    Place place = placeBehind(rewriter, {{}, fmt::format("({} + {})", side, index), origin}, element, call);
    place.builtin = builtinOf(call).name;
    place.isAsyncCopy = true;
    return place;
}

std::string defineCopy(Rewriter& rewriter, const clang::CallExpr* call) {
    const FunctionScope outer = std::exchange(rewriter.scope, {.function = rewriter.scope.function});
    MemoryAccess source(rewriter, copiedElement(rewriter, call, 1, "from"), AccessKind::Read);
    MemoryAccess target(rewriter, copiedElement(rewriter, call, 0, "to"), AccessKind::Write);
    source.decide();
    target.decide();
    Steps steps = source.steps();
    steps.add(target.steps());
    const std::string value = rewriter.hold(steps, source.place().type, source.read(call));
    steps.add(target.write(value));
    const auto side = [&](unsigned argument, const std::string& name) {
        return fmt::format("{0}, uint {1}_object, size_t {1}_offset",
                           declare(rewriter.context, rewriter.text, call->getArg(argument)->getType(), name), name);
    };
    std::string name = rewriter.freshName("copy");
    // A count that went negative must not keep the loop going for ever.
    rewriter.helpers += fmt::format(
        "CLC_INLINE void {}(CLC_STATE, {}, {}, size_t count, size_t stride)\n{{\n{}"
        "for (size_t i = clc->local_item; i < count; i += clc->group_size) {{\n{}if (!({})) break;\n}}\n}}\n",
        name, side(0, "to"), side(1, "from"), rewriter.scope.temporaries[nullptr], steps.asStatement(),
        target.allowed().empty() ? "true" : target.allowed());
    rewriter.scope = outer;
    return name;
}

}  // namespace

GroupCall prepareGroupCall(Rewriter& rewriter, const clang::CallExpr* call) {
    const bool copies = builtinOf(call).kind == BuiltinKind::AsyncCopy;
    GroupCall group{.call = call, .result = copies ? "0" : "((void)0)"};
    std::string sides;
    for (const clang::Expr* argument : call->arguments()) {
        if (!argument->getType()->isPointerType()) {
            const char* type = argument->getType()->isEventT() || !copies ? "int" : "size_t";
            group.arguments.push_back(
                rewriter.hold(group.beforeVote, type, "(" + rewriteValue(rewriter, argument) + ")"));
            continue;
        }
        const Pointer pointer = rewritePointer(rewriter, argument);
        group.beforeVote.add(pointer.steps);
        group.arguments.push_back(
            copies ? rewriter.hold(group.beforeVote, argument->getType(), pointer.value)
                   : rewriter.hold(group.beforeVote, "const int *", "(const int *)" + pointer.value));
        if (copies) {
            const std::string object = rewriter.hold(group.beforeVote, "uint", pointer.origin.object);
            const std::string offset = rewriter.hold(group.beforeVote, "size_t", pointer.origin.offset.text());
            sides += fmt::format(", {}, {}, {}", group.arguments.back(), object, offset);
        }
    }
    rewriter.notify(&Observer::onGroupCall, group);
    if (copies) {
        const std::string stride = call->getNumArgs() == 5 ? group.arguments[3] : "1";
        group.afterVote.add(
            fmt::format("{}(clc{}, {}, {})", defineCopy(rewriter, call), sides, group.arguments[2], stride));
    }
    return group;
}

std::string rewriteGroupCall(Rewriter& rewriter, const clang::CallExpr* call) {
    const GroupCall group = prepareGroupCall(rewriter, call);
    Steps steps = group.beforeVote;
    steps.add("clc_barrier(clc)");
    steps.add(group.afterVote);
    steps.add("clc_barrier(clc)");
    return steps.then(group.result);
}

}  // namespace clcheck
