#include "compiler/describe_kernels.hpp"

#include "compiler/analysis/atomic_order.hpp"
#include "compiler/analysis/id_use.hpp"
#include "compiler/analysis/kernel_effects.hpp"
#include "compiler/analysis/loop_progress.hpp"
#include "compiler/analysis/value_types.hpp"
#include "compiler/analysis/value_use.hpp"

namespace clcheck {
namespace {

Parameter describeParameter(const SyntaxTree& tree, const clang::ParmVarDecl* declared) {
    const clang::QualType type = declared->getType();
    Parameter parameter{
        .name = declared->getNameAsString(),
        .type = describeType(tree.context(), type->isPointerType() ? type->getPointeeType() : type, &tree),
        .location = tree.locate(declared->getLocation())};
    if (type->isPointerType()) {
        parameter.space = spaceOf(type->getPointeeType());
        parameter.kind = parameter.space == AddressSpace::Local ? ParameterKind::Local : ParameterKind::Buffer;
        parameter.isRead = true;
        parameter.isWritten = !type->getPointeeType().isConstQualified() && parameter.space != AddressSpace::Constant;
    } else if (type->isImageType()) {
        const std::string qualified = type.getCanonicalType().getAsString();
        parameter.kind = ParameterKind::Image;
        parameter.space = AddressSpace::Global;
        parameter.isRead = qualified.find("write_only") == std::string::npos;
        parameter.isWritten = qualified.find("read_only") == std::string::npos;
        parameter.imageAccess = !parameter.isWritten ? ImageQualifier::ReadOnly
                                : parameter.isRead   ? ImageQualifier::ReadWrite
                                                     : ImageQualifier::WriteOnly;
    } else if (type->isOpenCLSpecificType()) {
        parameter.kind = type->isSamplerT() ? ParameterKind::Sampler : ParameterKind::Other;
    }
    return parameter;
}

void noteType(KernelSignature& signature, const clang::ASTContext& context, clang::QualType type) {
    const auto element = elementTypeOf(context, type);
    signature.usesDouble = signature.usesDouble || (element && element->scalar == Scalar::Double);
    signature.usesHalf = signature.usesHalf || (element && element->scalar == Scalar::Half);
}

void noteCasts(KernelSignature& signature, const KernelPlan& plan, const clang::Stmt* node) {
    const auto* conversion = dyn_cast<clang::CastExpr>(node);
    if (conversion == nullptr || !conversion->getSubExpr()->getType()->isPointerType() ||
        (conversion->getCastKind() != clang::CK_BitCast && conversion->getCastKind() != clang::CK_PointerToIntegral)) {
        return;
    }
    const auto before = elementTypeOf(plan.code.context(), conversion->getSubExpr()->getType()->getPointeeType());
    const auto after = conversion->getType()->isPointerType()
                           ? elementTypeOf(plan.code.context(), conversion->getType()->getPointeeType())
                           : std::nullopt;
    for (const unsigned id : plan.pointsTo.ofPointer(conversion->getSubExpr()).objects) {
        if (plan.objects[id].parameter >= 0 && !(before && after && before->scalar == after->scalar)) {
            signature.parameters[static_cast<std::size_t>(plan.objects[id].parameter)].isCast = true;
        }
    }
}

void noteStoredFloats(KernelSignature& signature, const KernelPlan& plan) {
    std::map<int, std::set<Scalar>> stored;
    for (const AccessFacts& access : plan.accesses) {
        const Scalar scalar = elementTypeOf(plan.code.context(), access.type).value_or(ElementType{}).scalar;
        for (const unsigned id : access.targets.objects) {
            if (access.writes && plan.objects[id].parameter >= 0) {
                stored[plan.objects[id].parameter].insert(scalar);
            }
        }
    }
    for (const auto& [index, scalars] : stored) {
        Parameter& parameter = signature.parameters[static_cast<std::size_t>(index)];
        const ValueType& type = parameter.type;
        if (scalars.size() == 1 && isFloating(*scalars.begin()) &&
            (type.element ? type.element->scalar != *scalars.begin() : type.size == 0)) {
            parameter.storedFloat = *scalars.begin();
        }
    }
}

void noteDoubtfulLoop(KernelSignature& signature, const KernelPlan& plan, const clang::Stmt* node) {
    if (const auto loop = asLoop(node)) {
        if (auto reason = whyLoopMayNotEnd(plan.code, plan.ranges, *loop)) {
            signature.doubtfulLoops.push_back({std::move(*reason), plan.tree.locate(loop->condition)});
        }
    }
}

void describeUse(KernelSignature& signature, const KernelPlan& plan) {
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        const Object& object = plan.objects[id];
        if (object.parameter >= 0) {
            Parameter& parameter = signature.parameters[static_cast<std::size_t>(object.parameter)];
            parameter.isRead = object.isRead;
            parameter.isWritten = object.isWritten;
            parameter.isOnlyAtomic = object.hasAtomicAccess && !object.hasPlainAccess && !object.hasUnknownAccess;
        }
    }
    const Influence influence(plan.code, plan.objects, plan.pointsTo);
    for (const unsigned id : objectsWrittenByChance(plan.code, influence)) {
        const int index = id >= firstImageObject ? static_cast<int>(id - firstImageObject) : plan.objects[id].parameter;
        if (index >= 0) {
            signature.parameters[static_cast<std::size_t>(index)].writtenBytesVary = true;
        }
    }
    signature.effects = effectsOf(plan, influence);
    describeValueUse(plan, signature.parameters);
    noteStoredFloats(signature, plan);
    signature.ids = findIdUse(plan);
    signature.usesAtomics = plan.code.uses(BuiltinKind::Atomic);
    plan.code.forEachNode([&](const clang::Stmt* node) {
        noteCasts(signature, plan, node);
        noteDoubtfulLoop(signature, plan, node);
        // A literal such as 0.5 is a float where there are no doubles, and a half's address needs no extension.
        const auto* value = dyn_cast<clang::Expr>(node);
        if (value != nullptr &&
            (isa<clang::ExplicitCastExpr>(value) || loadedPlace(value) != nullptr || changedPlace(value) != nullptr)) {
            noteType(signature, plan.code.context(), value->getType());
        }
    });
}

/// Without a tree to ask, the types that the text names.
void guessTypes(KernelSignature& signature, const FlatSource& source) {
    for (const auto& token : source.tokens) {
        const auto element = parseElementType(source.spelling(token));
        signature.usesDouble = signature.usesDouble || (element && element->scalar == Scalar::Double);
        signature.usesHalf = signature.usesHalf || (element && element->scalar == Scalar::Half);
    }
}

}  // namespace

std::vector<const clang::FunctionDecl*> kernelsOf(const SyntaxTree& tree) {
    std::vector<const clang::FunctionDecl*> kernels;
    for (const clang::Decl* declaration : tree.declarations()) {
        const auto* function = dyn_cast<clang::FunctionDecl>(declaration);
        if (function != nullptr && function->hasAttr<clang::OpenCLKernelAttr>() &&
            function->doesThisDeclarationHaveABody()) {
            kernels.push_back(function);
        }
    }
    return kernels;
}

std::vector<KernelSignature> describeKernels(const SyntaxTree& tree, const InstrumentRequest& request) {
    std::vector<KernelSignature> signatures;
    for (const clang::FunctionDecl* kernel : kernelsOf(tree)) {
        KernelSignature& signature = signatures.emplace_back();
        signature.name = kernel->getNameAsString();
        signature.location = tree.locate(kernel->getLocation());
        for (const clang::ParmVarDecl* parameter : kernel->parameters()) {
            signature.parameters.push_back(describeParameter(tree, parameter));
        }
        if (const auto* required = kernel->getAttr<clang::ReqdWorkGroupSizeAttr>()) {
            signature.requiredGroupSize = {required->getXDim(), required->getYDim(), required->getZDim()};
        }
        if (!tree.errors().empty()) {
            guessTypes(signature, tree.source());
            continue;
        }
        try {
            const KernelPlan plan(tree, kernel, request);
            describeUse(signature, plan);
        } catch (const Unsupported&) {
            guessTypes(signature, tree.source());
        }
    }
    return signatures;
}

}  // namespace clcheck
