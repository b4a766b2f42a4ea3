#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cases/read/contents_patch.hpp"
#include "cases/read/params.hpp"
#include "cases/read/place.hpp"
#include "core/data/number.hpp"
#include "core/data/shape.hpp"
#include "core/data/tolerance.hpp"
#include "core/results/result.hpp"
#include "engine/recording/recording.hpp"

namespace clcheck {

/// What the numbers of a buffer are to another buffer.
enum class Positions { None, Indices, Offsets };

struct Pattern {
    Fill fill = Fill::Random;
    Number constant = 0;
    std::optional<NumberRange> range;
    bool isSorted = false;
    Positions positions = Positions::None;
    std::string target;  ///< The entry of [args] in which the positions lie.
};

/// Contents that are generated.
struct Generated {
    Pattern pattern;
    std::map<std::string, Pattern> fields;
};

/// One struct: numbers by field name, such as "box.low".
using Record = std::map<std::string, std::vector<Number>>;

struct DataFile {
    std::filesystem::path path;
};

struct Contents {
    Place place;
    std::variant<Generated, std::vector<Number>, std::vector<Record>, std::vector<std::byte>, DataFile> source;
};

/// A scalar, vector or struct that is passed by value.
struct ValueSpec {
    std::optional<ElementType> type;
    Contents contents;
};

/// A buffer or an image.
struct BufferSpec {
    std::optional<ElementType> type;
    Shape shape;
    std::size_t pitch = 0;
    Role role = Role::In;
    std::optional<Contents> contents;  ///< Empty when the case leaves them to the role's default.
    std::optional<Contents> expected;
    std::filesystem::path written;
    bool isUnwritten = false;  ///< All of it is uninitialised, whatever its role.
    bool hasRefill = false;
    bool keepsContents = false;  ///< No search may change them.
    ContentsPatch patch;
    std::optional<Contents> shapedLike;  ///< They only give the shape.
    std::filesystem::path save;
    Tolerance tolerance;
    std::optional<std::uint32_t> channelOrder;
    std::optional<std::uint32_t> channelType;
};

/// Another entry's buffer, or a part of it in elements.
struct AliasSpec {
    std::string buffer;
    std::size_t offset = 0;
    std::optional<std::size_t> size;
};

struct ArgumentSpec {
    std::string name;
    Place place;
    std::variant<ValueSpec, BufferSpec, AliasSpec, LocalSpec, NullSpec, SamplerSpec> form;
    bool isShared = false;  ///< Other variants have it too, so it is no mistake that this one leaves it unused.
};

struct LaunchSpec {
    Place place;                       ///< Of `kernel`, or else of `source`.
    Place argumentsPlace;              ///< Where a missing argument belongs.
    std::vector<std::string> sources;  ///< As written: relative to the case's folder.
    std::string kernel;
    std::string options;
    Shape global;
    Shape local;
    Shape offset;
    std::vector<ArgumentSpec> arguments;
};

/// From a part of one entry into another, between two launches. Offsets count in the elements of each.
struct CopySpec {
    Place place;
    std::size_t launchesBefore = 0;
    AliasSpec from;
    std::string to;
    std::size_t toOffset = 0;
};

/// Whether a variant runs for its own sake, or else how it was named as the reference of another.
enum class VariantUse { Subject, OtherSource, NamedKernel, OtherVariant };

/// How `init` came by a part of a case that nobody has confirmed yet.
enum class Guess { FromKernel, Blind };

/// One variant of a case, with every expression worked out.
struct Variant {
    std::string caseName;
    std::string name;
    std::string title;
    std::filesystem::path caseFile;   ///< As the user gave it.
    std::filesystem::path directory;  ///< Absolute, as are the paths of data files and of the reference.
    std::filesystem::path reference;  ///< In C++ or Python.
    std::shared_ptr<const Variant> referenceVariant;  ///< The kernels that give the right outputs, in place of that.
    std::string repeatedReference;  ///< The variant that is named as the reference, if it would only run the same.
    VariantUse use = VariantUse::Subject;
    std::vector<Param> params;
    std::vector<std::string> constraints;   ///< Conditions on the params, which hold.
    std::vector<std::string> settingNames;  ///< What --set can change: params, keys of the matrix and arguments.
    std::vector<ArgumentSpec> arguments;
    std::vector<LaunchSpec> launches;
    std::vector<CopySpec> copies;
    std::vector<Expectation> expectations;
    std::vector<Selector> allowed;
    std::map<std::string, std::string> keys;  ///< See RunResult::caseKeys.
    std::map<std::string, Guess> guesses;     ///< By the name of an entry of [args], or "global" or "local".
    std::vector<std::string> caseOptions;     ///< Those that a command needs beside `caseFile` to come by this case.
    std::uint64_t seed = 1;
    double timeoutSeconds = 60;

    [[nodiscard]] bool hasReference() const { return !reference.empty() || referenceVariant; }
};

}  // namespace clcheck
