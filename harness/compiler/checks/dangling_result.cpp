#include "compiler/checks/checks.hpp"

namespace clcheck {
namespace {

class DanglingResultCheck : public Observer {
public:
    using Observer::Observer;

    void onPointerReturn(const clang::ReturnStmt* exit, const Provenance& origin, Steps& steps) override {
        if (!rewriter.checks(Rule::DanglingResult)) {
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
            steps.add(rewriter.require(fmt::format("({}) != {}", origin.object, id), site, exit->getRetValue()));
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkDanglingResult(Rewriter& rewriter) {
    return std::make_unique<DanglingResultCheck>(rewriter);
}

}  // namespace clcheck
