#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/data/element_type.hpp"
#include "core/protocol/id_use.hpp"
#include "core/results/finding.hpp"

namespace clcheck {

/// One translation unit of OpenCL C.
struct SourceUnit {
    std::string path;  ///< Findings name this. Quoted includes are looked up beside it; it need not exist.
    std::string text;
    std::string options;                         ///< As for clBuildProgram.
    std::map<std::string, std::string> headers;  ///< clCompileProgram's embedded headers, by include name.
    /// Set once `headers` also holds, by full path, every file that the build read: the working folder of that build.
    /// Files on the disk are then not looked at.
    std::string snapshotFolder;
};

/// Several units are compiled apart and linked.
using ProgramSource = std::vector<SourceUnit>;

enum class AddressSpace { Private, Global, Constant, Local, Generic };

/// The most telling thing that a kernel does with the values of a parameter or a member.
enum class ValueUse {
    None,
    Moves,     ///< Any type of that size would do.
    Compares,  ///< As integers, which also orders the bits of floats.
    Computes,
    TakesBits,  ///< It masks, shifts or reinterprets them, so its type may be a mere container.
};

/// A scalar or vector member of a struct. Nested structs are flattened, with names such as "box.low".
struct Field {
    std::string name;
    ElementType type;
    std::size_t offset = 0;
    std::size_t count = 1;  ///< More than 1 for an array.
    std::string spelling;   ///< Of the type, without an array's bounds.
    Location location;
    bool isOverlaid = false;         ///< It lies in a union, or is not made of numbers, so its bytes may mean anything.
    ValueUse use = ValueUse::Moves;  ///< Known only for the members of a kernel's parameter.
};

/// The type of a parameter that is passed by value, or what a pointer parameter points to.
struct ValueType {
    std::string spelling;                ///< As the kernel writes it.
    std::optional<ElementType> element;  ///< Empty for void, structs and unions.
    std::vector<Field> fields;           ///< Bytes that no field covers are padding.
    std::size_t size = 0;                ///< 0 for void.
};

enum class ParameterKind { Value, Buffer, Local, Image, Sampler, Other };

enum class ImageQualifier { None, ReadOnly, WriteOnly, ReadWrite };

struct Parameter {
    std::string name;
    ParameterKind kind = ParameterKind::Value;
    AddressSpace space = AddressSpace::Private;
    ValueType type;       ///< An image has only a spelling, such as "image2d_t".
    bool isRead = false;  ///< Whether the kernel's code can read through it.
    bool isWritten = false;
    bool isCast = false;  ///< Whether the kernel casts it, or a pointer made from it, to a pointer to another type.
    /// Whether the order of atomics can decide which of its bytes a launch writes, and not only with what.
    bool writtenBytesVary = false;
    bool isOnlyAtomic = false;                          ///< It is accessed, and only by atomic functions.
    ImageQualifier imageAccess = ImageQualifier::None;  ///< As declared.
    Location location;
    ValueUse use = ValueUse::Moves;  ///< Of a number, or of the numbers that it points to.
    /// The floating-point type as which the kernel makes all stores through a pointer, where that has another type.
    std::optional<Scalar> storedFloat;
};

/// What bears on running a kernel twice, or on copies, and on comparing two of its results.
struct KernelEffects {
    bool prints = false;
    bool followsStoredAddresses = false;       ///< It can make a pointer from data.
    bool writesThroughStoredAddresses = true;  ///< A store or an atomic may go through such a pointer.
    /// A value from memory or an image can reach an address, or decide whether an access to an argument is made.
    bool accessesDependOnData = true;
    /// It asks for a local or group id, size or count, or has local memory, barriers or collective functions.
    bool dependsOnGroupSize = true;
    bool pollsMemory = false;  ///< A loop may wait for another to write.
    bool usesFloats = false;
    bool computesWithFloats = true;  ///< It does more with them than to load, move and store them.
    bool dependsOnAtomicOrder = false;
};

struct KernelSignature {
    std::string name;
    std::vector<Parameter> parameters;
    std::vector<std::size_t> requiredGroupSize;  ///< Three sizes, or none.
    bool usesDouble = false;
    bool usesHalf = false;  ///< Computes in half, which needs cl_khr_fp16; vload_half does not.
    bool usesAtomics = false;
    Location location;
    std::vector<Note> doubtfulLoops;  ///< Those that may not end, each with the reason.
    KernelEffects effects;
    IdUse ids;
};

/// What Clang sees in a program.
struct ProgramDescription {
    std::vector<KernelSignature> kernels;      ///< Also filled, as far as possible, when there are errors.
    std::vector<Finding> buildErrors;          ///< Clang's opinion. Whether the program builds is the driver's call.
    std::map<std::string, std::string> files;  ///< The text of every file that a location can name.
};

}  // namespace clcheck
