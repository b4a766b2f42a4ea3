#include "compiler/analysis/accesses.hpp"

#include <algorithm>

#include "compiler/analysis/value_types.hpp"

namespace clcheck {
namespace {

unsigned alignmentOf(const clang::ASTContext& context, clang::QualType type) {
    return type->isIncompleteType() ? 1 : static_cast<unsigned>(context.getTypeAlignInChars(type).getQuantity());
}

class AccessFinder {
public:
    AccessFinder(const KernelCode& code, const PointsTo& pointsTo) : code_(code), pointsTo_(pointsTo) {}

    std::vector<AccessFacts> find() {
        code_.forEachNode([&](const clang::Stmt* node) { visit(node); });
        return std::move(found_);
    }

private:
    void visit(const clang::Stmt* node) {
        if (const clang::Expr* place = readPlace(node)) {
            addPlace(place).reads = true;
        } else if (const clang::Expr* changed = changedPlace(node)) {
            AccessFacts& access = addPlace(changed);
            access.writes = true;
            access.reads = isa<clang::CompoundAssignOperator, clang::UnaryOperator>(node);
        } else if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
            visitCall(call);
        }
    }

    void visitCall(const clang::CallExpr* call) {
        const Builtin builtin = builtinOf(call);
        for (unsigned index = 0; index < call->getNumArgs(); ++index) {
            if (!call->getArg(index)->getType()->isPointerType()) {
                continue;
            }
            if (builtin.kind == BuiltinKind::VectorLoad || builtin.kind == BuiltinKind::VectorStore) {
                addVector(call, index, builtin);
            } else if (builtin.kind == BuiltinKind::SecondResult) {
                addPointee(call, index).writes = true;
            } else if (builtin.kind == BuiltinKind::Atomic) {
                AccessFacts& access = addPointee(call, index);
                access.reads = atomicReads(code_, call);
                access.writes = atomicWrites(call);
                access.isAtomic = index == 0 && !isAtomicInit(call);
            } else if (builtin.kind == BuiltinKind::BlockRead || builtin.kind == BuiltinKind::BlockWrite) {
                AccessFacts& access = addPointee(call, index);
                access.targets = access.targets.movedBy(access.size);
                (builtin.kind == BuiltinKind::BlockRead ? access.reads : access.writes) = true;
            } else if (builtin.kind == BuiltinKind::AsyncCopy) {
                AccessFacts& access = addPointee(call, index);
                access.targets = access.targets.movedBy(access.size);
                (index == 0 ? access.writes : access.reads) = true;
                access.isAsyncCopy = true;
            }
        }
    }

    void addVector(const clang::CallExpr* call, unsigned pointer, const Builtin& builtin) {
        AccessFacts& access = addPointee(call, pointer);
        const std::uint64_t stride = access.size * builtin.stride;
        access.targets = access.targets.movedBy(stride);
        access.alignment = static_cast<unsigned>(builtin.wantsVectorAlignment ? stride : access.size);
        access.size *= builtin.lanes;
        (builtin.kind == BuiltinKind::VectorLoad ? access.reads : access.writes) = true;
    }

    AccessFacts& add(const clang::Expr* at, Targets targets, clang::QualType type) {
        return found_.emplace_back(AccessFacts{at, std::move(targets), type, sizeOf(code_.context(), type),
                                               alignmentOf(code_.context(), type)});
    }

    AccessFacts& addPointee(const clang::CallExpr* call, unsigned index) {
        const clang::Expr* pointer = call->getArg(index);
        AccessFacts& access = add(call, pointsTo_.ofPointer(pointer), pointer->getType()->getPointeeType());
        access.isThroughPointer = true;
        return access;
    }

    AccessFacts& addPlace(const clang::Expr* place) {
        clang::QualType type = place->getType();
        bool isPacked = false;
        const clang::Expr* root = place;
        for (const clang::Expr* part = place; part != nullptr; part = enclosingPlace(part)) {
            root = part;
            if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(part)) {
                type = swizzle->isArrow() ? swizzle->getBase()->getType()->getPointeeType()
                                          : swizzle->getBase()->getType();
            } else if (const auto* member = dyn_cast<clang::MemberExpr>(part)) {
                isPacked = isPacked || isPackedMember(cast<clang::FieldDecl>(member->getMemberDecl()));
            }
        }
        AccessFacts& access = add(place, pointsTo_.ofPlace(place), type);
        access.alignment = isPacked ? 1 : access.alignment;
        access.isThroughPointer = dereferencedPointer(root) != nullptr;
        if (const auto vector = elementTypeOf(code_.context(), type);
            vector && isa<clang::ExtVectorElementExpr>(place)) {
            access.laneSize = static_cast<unsigned>(sizeOf(vector->scalar));
        }
        return access;
    }

    const KernelCode& code_;
    const PointsTo& pointsTo_;
    std::vector<AccessFacts> found_;
};

void noteAccess(const clang::ASTContext& context, const AccessFacts& access, Object& object) {
    const auto wholeGranule = static_cast<unsigned>(std::min<std::uint64_t>(access.size & -access.size, 128));
    const unsigned granule = std::min(wholeGranule, std::max(access.alignment, access.targets.alignment));
    object.isRead = object.isRead || access.reads;
    object.isWritten = object.isWritten || access.writes;
    object.accesses.push_back(access.at);
    object.hasPlainAccess = object.hasPlainAccess || !access.isAtomic;
    object.hasAtomicAccess = object.hasAtomicAccess || access.isAtomic;
    object.hasAsyncAccess = object.hasAsyncAccess || access.isAsyncCopy;
    object.neededAlignment = std::max(object.neededAlignment, access.isThroughPointer ? access.alignment : 1);
    // The maps of global buffers have an entry for each byte anyway.
    const bool countsLanes = access.laneSize != 0 && object.space != AddressSpace::Global;
    object.granule = std::max(1U, std::min({object.granule, granule, countsLanes ? access.laneSize : granule}));
    object.mapGranule = std::min({object.mapGranule, object.granule, smallestPartOf(context, access.type)});
}

}  // namespace

bool isPackedMember(const clang::FieldDecl* field) {
    const clang::RecordDecl* record = field->getParent();
    return field->hasAttr<clang::PackedAttr>() || record->hasAttr<clang::PackedAttr>() ||
           record->hasAttr<clang::MaxFieldAlignmentAttr>();
}

bool atomicUpdates(const clang::CallExpr* call) {
    const std::string name = builtinOf(call).name;
    return !call->getType()->isVoidType() && !name.ends_with("_xchg") && !name.starts_with("atomic_exchange");
}

bool atomicReads(const KernelCode& code, const clang::CallExpr* call) {
    return atomicUpdates(call) || (!call->getType()->isVoidType() && code.isValueUsed(call));
}

bool atomicWrites(const clang::CallExpr* call) {
    return !builtinOf(call).name.starts_with("atomic_load");
}

bool isAtomicInit(const clang::CallExpr* call) {
    return builtinOf(call).name == "atomic_init";
}

bool comparesAndExchanges(const clang::Stmt* node) {
    const Builtin builtin = builtinOf(node);
    return builtin.kind == BuiltinKind::Atomic &&
           (builtin.name.ends_with("_cmpxchg") || builtin.name.starts_with("atomic_compare_exchange"));
}

std::vector<AccessFacts> findAccesses(const KernelCode& code, const PointsTo& pointsTo) {
    return AccessFinder(code, pointsTo).find();
}

void noteAccesses(const KernelCode& code, const PointsTo& pointsTo, const std::vector<AccessFacts>& accesses,
                  ObjectTable& objects) {
    for (const AccessFacts& access : accesses) {
        for (const unsigned id : access.targets.objects) {
            noteAccess(code.context(), access, objects[id]);
        }
    }
    code.forEachNode([&](const clang::Stmt* node) {
        const auto* pointer = dyn_cast<clang::Expr>(node);
        const clang::Stmt* consumer = code.parent(node);
        if (pointer == nullptr || !pointer->getType()->isPointerType() || pointer->getType()->isFunctionPointerType() ||
            consumer == nullptr || builtinOf(consumer).kind != BuiltinKind::UnknownPointers) {
            return;
        }
        for (const unsigned id : pointsTo.ofPointer(pointer).objects) {
            objects[id].hasUnknownAccess = objects[id].isRead = objects[id].isWritten = true;
        }
    });
}

}  // namespace clcheck
