#pragma once

#include "compiler/rewrite/rewriter.hpp"

// How a pointer's origin travels: beside variables and calls, and through the table of escaped objects.
namespace clcheck {

/// The variables beside a pointer variable. A name is empty when the value is known without it.
struct ProvenanceVariables {
    std::string object;
    std::string offset;
};

ProvenanceVariables provenanceOf(Rewriter& rewriter, const clang::VarDecl* variable);
Provenance originOf(Rewriter& rewriter, const clang::VarDecl* variable);
Steps setOrigin(Rewriter& rewriter, const clang::VarDecl* variable, const Provenance& origin);
/// Takes the origin that a call or a search left in the work-item's state.
Provenance takeResultOrigin(Rewriter& rewriter, Steps& steps, Targets targets);
/// Looks up the origin of a pointer that was loaded from memory.
Provenance findOrigin(Rewriter& rewriter, Steps& steps, const std::string& pointer, AddressSpace space);
/// The step that notes where a pointer came from, before that is lost.
std::string noteEscape(Rewriter& rewriter, const Pointer& pointer, AddressSpace space);
/// Where one work-item lets the address of a local or constant variable escape, all may come to use it. This is the
/// step by which each knows the variable; empty for other variables.
std::string noteSharedVariable(Rewriter& rewriter, const clang::VarDecl* variable, const std::string& address);
/// The size in bytes of the object.
std::string sizeOf(const Rewriter& rewriter, const Provenance& origin);

}  // namespace clcheck
