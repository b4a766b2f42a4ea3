#include "instrument/rewrite/async_copy.hpp"

#include "instrument/rewrite/expressions.hpp"
#include "instrument/rewrite/memory_access.hpp"
#include "instrument/rewrite/type_names.hpp"

namespace clcheck {
namespace {

/// The element that the loop is at, on the side whose parameters are called `side`. A stride applies to global memory.
Place copiedElement(Rewriter& rewriter, const clang::CallExpr* call, unsigned argument, const std::string& side) {
    const clang::QualType element = call->getArg(argument)->getType()->getPointeeType();
    const std::string index = spaceOf(element) == AddressSpace::Local ? "i" : "(i * stride)";
    const std::uint64_t size = sizeOf(rewriter.context, element);
    Origin origin{rewriter.pointsTo.ofPointer(call->getArg(argument)).movedBy(size),
                  side + "_object",
                  {.unknown = side + "_offset"}};
    origin.offset.add({index, rewriter.context.getSizeType(), rangeOf(Scalar::ULong)}, static_cast<std::int64_t>(size));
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

std::string rewriteAsyncCopy(Rewriter& rewriter, const clang::CallExpr* call) {
    Steps steps;
    std::string arguments = "clc";
    for (unsigned index = 0; index < 2; ++index) {
        const Pointer pointer = rewritePointer(rewriter, call->getArg(index));
        steps.add(pointer.steps);
        arguments += fmt::format(", {}, {}, {}", pointer.value, pointer.origin.object, pointer.origin.offset.text());
    }
    const bool isStrided = call->getNumArgs() == 5;
    arguments += ", " + holdOperand(rewriter, steps, call->getArg(2)).text;
    arguments += ", " + (isStrided ? holdOperand(rewriter, steps, call->getArg(3)).text : "1");
    steps.add("(void)(" + rewriteValue(rewriter, call->getArg(call->getNumArgs() - 1)) + ")");
    steps.add(fmt::format("{}({})", defineCopy(rewriter, call), arguments));
    return steps.then("0");
}

}  // namespace clcheck
