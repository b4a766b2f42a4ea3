#include "instrument/checks/dangling_result.hpp"

namespace clcheck {

void checkDanglingResult(Rewriter& rewriter, Steps& steps, const Origin& origin, const clang::Expr* returned) {
    if (!rewriter.checks(Kind::Suspicious)) {
        return;
    }
    for (const unsigned id : origin.targets.objects) {
        const Object& object = rewriter.objects[id];
        if (!object.isVariable() || spaceOf(object.variable->getType()) != AddressSpace::Private ||
            object.variable->getParentFunctionOrMethod() != rewriter.scope.function) {
            continue;
        }
        const Site site{.rule = Rule::DanglingResult,
                        .operation = rewriter.scope.function->getNameAsString(),
                        .text = object.variable->getNameAsString()};
        steps.add(rewriter.require(fmt::format("({}) != {}", origin.object, id), site, returned));
    }
}

}  // namespace clcheck
