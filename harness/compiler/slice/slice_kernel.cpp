#include "compiler/slice/slice_kernel.hpp"

#include "compiler/analysis/image_plan.hpp"
#include "compiler/slice/dependence.hpp"
#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

/// Those that the host judges by the accesses themselves.
bool isOfShadows(Rule rule) {
    return rule == Rule::UnwrittenRead || rule == Rule::TooManyBarriers;
}

void listSites(KernelSlice& slice, const KernelPlan& plan, const RewrittenProgram& program, const Dependence& inputs) {
    std::set<SiteKey> listed;
    for (std::size_t index = 0; index < program.siteNodes.size(); ++index) {
        const clang::Expr* node = program.siteNodes[index]->IgnoreParens();
        const Rule rule = program.checked.sites[index].rule;
        if (!isOfShadows(rule) && listed.insert(plan.code.keyOf(node, rule)).second) {
            slice.checks.push_back({.site = plan.code.keyOf(node, rule),
                                    .inputs = inputs.ofSite(node, rule),
                                    .line = program.checked.sites[index].location.line});
        }
    }
}

/// A store that slipped through would change the program's own memory.
bool areStoresSeen(const KernelPlan& plan, unsigned id, const clcheck::Object& object) {
    bool areSeen = !object.hasUnknownAccess && !object.hasAsyncAccess && !plan.pointsTo.escaped().contains(id) &&
                   !plan.code.uses(BuiltinKind::BlockWrite) && !plan.code.uses(BuiltinKind::UnknownPointers);
    if (id >= firstImageObject) {
        plan.code.forEachNode([&](const clang::Stmt* node) {
            areSeen = areSeen && (builtinOf(node).kind != BuiltinKind::ImageWrite ||
                                  argumentsBehind(plan.code, cast<clang::CallExpr>(node)->getArg(0)).size() == 1);
        });
    }
    return areSeen;
}

void listObjects(KernelSlice& slice, const KernelPlan& plan, const Dependence& inputs) {
    const auto add = [&](unsigned id, const clcheck::Object& object, int parameter) {
        Object& listed = slice.objects.emplace_back(
            Object{id, object.space, parameter, object.size, object.isWritten, inputs.ofAccessesTo(id)});
        if (object.hasWrittenMap) {
            listed.mapCheck = static_cast<std::uint32_t>(slice.checks.size());
            slice.checks.push_back({.mapOf = static_cast<int>(id),
                                    .inputs = object.space == AddressSpace::Private
                                                  ? listed.accessInputs | inputs.ofChoices()
                                                  : listed.accessInputs});
        }
        if (parameter >= 0) {
            slice.canDropStores.at(parameter) = areStoresSeen(plan, id, object);
        }
    };
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        add(id, plan.objects[id], plan.objects[id].parameter);
    }
    for (const clang::ParmVarDecl* parameter : plan.code.kernel()->parameters()) {
        const unsigned index = parameter->getFunctionScopeIndex();
        if (parameter->getType()->isImageType()) {
            clcheck::Object image = plan.images.contains(index) ? plan.images.at(index) : clcheck::Object{};
            image.space = AddressSpace::Global;
            add(imageObject(index), image, static_cast<int>(index));
        }
    }
}

/// Whether races are judged by more than addresses and barriers.
bool hasFinerOrder(const KernelPlan& plan) {
    bool isFiner = plan.usesSubGroups || plan.followsHandshakes;
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        const clcheck::Object& object = plan.objects[id];
        isFiner = isFiner || object.hasLedger || object.hasNarrowAtomics || object.restrictParty;
    }
    return isFiner || std::ranges::any_of(plan.images, [](const auto& entry) {
               return entry.second.tracksOwnWrites || entry.second.hasLedger || entry.second.hasUnknownAccess;
           });
}

Value argumentFor(SliceWriter& writer, const clang::ParmVarDecl* parameter) {
    const unsigned index = parameter->getFunctionScopeIndex();
    const auto& objects = writer.slice.objects;
    const auto own = std::ranges::find(objects, static_cast<int>(index), &Object::parameter);
    const auto argument = [&](Scalar type, std::uint64_t offset) {
        return writer.compute({.op = Op::Argument, .type = type, .a = writer.integer(offset), .number = index});
    };
    if (parameter->getType()->isImageType()) {
        return {{writer.integer(own - objects.begin())}};
    }
    if (parameter->getType()->isPointerType()) {
        return {{argument(Scalar::Long, own - objects.begin()), writer.integer(0)}};
    }
    Value value;
    for (const Leaf& leaf : writer.leavesOf(parameter->getType())) {
        value.parts.push_back(leaf.type == Scalar::Half ? writer.compute(Op::Unknown, leaf.type)
                                                        : argument(leaf.type, leaf.offset));
    }
    return value;
}

void noteUsedArguments(const std::vector<Instruction>& code, KernelSlice& slice) {
    for (const Instruction& instruction : code) {
        if (instruction.op == Op::Argument) {
            slice.codeInputs |= LaunchInputs::parameter(instruction.number);
        }
    }
}

void writeCode(KernelSlice& slice, const KernelPlan& plan, const RewrittenProgram& program) {
    if (hasFinerOrder(plan) || !program.checked.unchecked.empty()) {
        throw Unsupported("its accesses are ordered in ways that only the device follows", {});
    }
    SliceWriter writer(plan, program, slice);
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        if (plan.objects[id].isVariable()) {
            readTable(writer, plan.objects[id].variable, slice.objects[id]);
        }
    }
    std::vector<Value> arguments;
    for (const clang::ParmVarDecl* parameter : plan.code.kernel()->parameters()) {
        arguments.push_back(argumentFor(writer, parameter));
    }
    lowerFunction(writer, plan.code.kernel(), arguments);
    writer.finish();
    noteUsedArguments(slice.code, slice);
}

}  // namespace
}  // namespace clcheck::slice

namespace clcheck {

KernelSlice sliceKernel(const KernelPlan& plan, const RewrittenProgram& program) {
    const slice::Dependence inputs(plan);
    KernelSlice result{.canDropStores = std::vector<bool>(plan.code.kernel()->getNumParams()),
                       .coverage = program.checked.coverage,
                       .markInputs = std::vector<LaunchInputs>(program.checked.coverage.marks),
                       .choiceInputs = inputs.ofChoices(),
                       .loopInputs = inputs.ofLoops(),
                       .asksLaunchSize = inputs.asksLaunchSize()};
    slice::listSites(result, plan, program, inputs);
    slice::listObjects(result, plan, inputs);
    for (const auto& [statement, mark] : program.marks) {
        if (mark < result.coverage.marks) {
            result.markInputs[mark] |= inputs.ofReaching(statement);
        }
    }
    try {
        slice::writeCode(result, plan, program);
    } catch (const Unsupported& reason) {
        result.obstacle = reason.what();
    }
    return result;
}

}  // namespace clcheck
