#pragma once

#include "compiler/analysis/points_to.hpp"

namespace clcheck {

/// What one expression does to one piece of memory.
struct AccessFacts {
    const clang::Expr* at = nullptr;  ///< The lvalue, or the call of a built-in.
    Targets targets;
    clang::QualType type;  ///< For a swizzle, that of the whole vector; for vloadn and vstoren, of one element.
    std::uint64_t size = 0;
    unsigned alignment = 1;
    unsigned laneSize = 0;  ///< Set when a swizzle names lanes.
    bool isThroughPointer = false;
    bool reads = false;
    bool writes = false;
    bool isAtomic = false;
    bool isAsyncCopy = false;
};

bool isPackedMember(const clang::FieldDecl* field);
bool atomicReads(const KernelCode& code, const clang::CallExpr* call);
/// Whether what it leaves depends on what it finds.
bool atomicUpdates(const clang::CallExpr* call);
bool atomicWrites(const clang::CallExpr* call);
/// Despite its name, `atomic_init` is a plain store.
bool isAtomicInit(const clang::CallExpr* call);
bool comparesAndExchanges(const clang::Stmt* node);

/// Every access that the kernel's code can make.
std::vector<AccessFacts> findAccesses(const KernelCode& code, const PointsTo& pointsTo);
/// Sums up in each object how it is accessed.
void noteAccesses(const KernelCode& code, const PointsTo& pointsTo, const std::vector<AccessFacts>& accesses,
                  ObjectTable& objects);

}  // namespace clcheck
