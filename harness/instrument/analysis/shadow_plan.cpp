#include "instrument/analysis/shadow_plan.hpp"

#include <algorithm>

#include "instrument/analysis/ownership.hpp"

namespace clcheck {
namespace {

/// Buffers that overlap share their cells, and so their granule.
void planStorage(KernelPlan& plan, const std::vector<unsigned>& ids) {
    Object all;
    all.granule = 128;
    for (const unsigned id : ids) {
        const Object& object = plan.objects[id];
        all.isRead = all.isRead || object.isRead;
        all.isWritten = all.isWritten || object.isWritten;
        all.hasPlainAccess = all.hasPlainAccess || object.hasPlainAccess;
        all.granule = std::min(all.granule, object.granule);
    }
    const bool namesEarlierWrites = all.isRead && plan.code.hasBarrier(plan.code.kernel()->getBody()) &&
                                    plan.request.specialization.pass == Pass::Detail;
    const Specialization& launch = plan.request.specialization;
    const bool mayGuess = (launch.pass == Pass::Screen || launch.isKnownToFault) && launch.guessesOwnership;
    if (mayGuess && ids.size() == 1 && all.isWritten) {
        Object& object = plan.objects[ids.front()];
        object.ownStretch = guessOwnStretch(plan.code, object, launch.idLimit);
        if (object.ownStretch) {
            return;
        }
    }
    if (launch.isKnownToFault) {
        return;
    }
    for (const unsigned id : ids) {
        plan.objects[id].granule = all.granule;
        plan.objects[id].cellWords = all.isWritten && all.hasPlainAccess ? (namesEarlierWrites ? 2 : 1) : 0;
    }
}

void noteCopy(KernelPlan& plan, const clang::VarDecl* variable, const clang::Expr* value) {
    const auto id = plan.objects.ofVariable(variable);
    if (!id || value == nullptr || !(value->getType()->isRecordType() || value->getType()->isVectorType())) {
        return;
    }
    if (const clang::Expr* source = loadedPlace(value)) {
        plan.objects[*id].copiedFrom.merge(plan.pointsTo.ofPlace(source).objects);
    } else if (const auto returned = plan.objects.ofVariable(returnedVariable(value))) {
        plan.objects[*id].copiedFrom.insert(*returned);
    }
}

void noteCopies(KernelPlan& plan, const clang::Stmt* node) {
    if (const auto* statement = dyn_cast<clang::DeclStmt>(node)) {
        for (const clang::Decl* declaration : statement->decls()) {
            if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
                noteCopy(plan, variable, variable->getInit());
            }
        }
    } else if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        for (const clang::ParmVarDecl* parameter : callee->parameters()) {
            noteCopy(plan, parameter, cast<clang::CallExpr>(node)->getArg(parameter->getFunctionScopeIndex()));
        }
    } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(node);
               binary != nullptr && binary->getOpcode() == clang::BO_Assign) {
        noteCopy(plan, namedVariable(binary->getLHS()), binary->getRHS());
    }
}

}  // namespace

void planRaceCells(KernelPlan& plan) {
    const Specialization& launch = plan.request.specialization;
    if (!plan.request.checks.has(Kind::Race)) {
        return;
    }
    std::map<unsigned, std::vector<unsigned>> storages;
    for (unsigned id = lostObject + 1; id < plan.objects.size(); ++id) {
        Object& object = plan.objects[id];
        if (object.space == AddressSpace::Local) {
            const bool isTracked = launch.tracksLocalRaces && !launch.isKnownToFault;
            object.cellWords = isTracked && object.isWritten && object.hasPlainAccess ? 1 : 0;
        } else if (object.parameter >= 0 && launch.tracksGlobalRaces) {
            storages[launch.arguments.at(static_cast<std::size_t>(object.parameter)).storage].push_back(id);
        }
    }
    for (const auto& [storage, ids] : storages) {
        planStorage(plan, ids);
    }
}

AddressSpace shadowSpace(const Object& object) {
    return object.space == AddressSpace::Constant ? AddressSpace::Global : object.space;
}

std::uint64_t privateMapWords(const Object& object) {
    return std::max<std::uint64_t>((object.size / object.granule + 7) / 8, 1);
}

void planWrittenMaps(KernelPlan& plan) {
    const Specialization& launch = plan.request.specialization;
    const bool checksReads = plan.request.checks.has(Kind::Uninitialized);
    plan.code.forEachNode([&](const clang::Stmt* node) { noteCopies(plan, node); });
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned id = lostObject + 1; id < plan.objects.size(); ++id) {
            Object& object = plan.objects[id];
            const bool inherits = std::ranges::any_of(
                object.copiedFrom, [&](unsigned source) { return plan.objects[source].hasWrittenMap; });
            bool needsMap =
                checksReads && object.isRead && !object.hasUnknownAccess && (object.mayBeUnwritten || inherits);
            if (object.space == AddressSpace::Local) {
                needsMap = checksReads && object.isRead && !object.hasUnknownAccess && launch.tracksLocalWrites;
            } else if (object.parameter >= 0) {
                needsMap = launch.arguments.at(static_cast<std::size_t>(object.parameter)).hasWrittenMap &&
                           (object.isWritten || (checksReads && object.isRead)) && !object.hasUnknownAccess;
            }
            changed = changed || needsMap != object.hasWrittenMap;
            object.hasWrittenMap = needsMap;
        }
    }
}

const clang::VarDecl* returnedVariable(const clang::Expr* call) {
    const clang::FunctionDecl* callee = calledDefinition(call->IgnoreParens());
    std::set<const clang::VarDecl*> returned;
    forEachNode(callee == nullptr ? nullptr : callee->getBody(), [&](const clang::Stmt* node) {
        if (const auto* exit = dyn_cast<clang::ReturnStmt>(node)) {
            const clang::Expr* place = exit->getRetValue() == nullptr ? nullptr : loadedPlace(exit->getRetValue());
            returned.insert(place != nullptr && isa<clang::DeclRefExpr>(place) ? namedVariable(place) : nullptr);
        }
    });
    return returned.size() == 1 ? *returned.begin() : nullptr;
}

}  // namespace clcheck
