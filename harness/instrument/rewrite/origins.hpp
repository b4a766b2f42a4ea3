#pragma once

#include "instrument/rewrite/rewriter.hpp"

// How a pointer's origin travels: beside variables and calls, and through the table of escaped objects.
namespace clcheck {

/// The variables beside a pointer variable. A name is empty when the value is known without it.
struct Companions {
    std::string object;
    std::string offset;
};

Companions companionsOf(Rewriter& rewriter, const clang::VarDecl* variable);
Origin originOf(Rewriter& rewriter, const clang::VarDecl* variable);
Steps setOrigin(Rewriter& rewriter, const clang::VarDecl* variable, const Origin& origin);
/// Takes the origin that a call or a search left in the work-item's state.
Origin takeResultOrigin(Rewriter& rewriter, Steps& steps, Targets targets);
/// Looks up the origin of a pointer that was loaded from memory.
Origin findOrigin(Rewriter& rewriter, Steps& steps, const std::string& pointer, AddressSpace space);
/// The step that notes where a pointer came from, before that is lost.
std::string noteEscape(Rewriter& rewriter, const Pointer& pointer, AddressSpace space);
/// The size in bytes of the object.
std::string sizeOf(const Rewriter& rewriter, const Origin& origin);

}  // namespace clcheck
