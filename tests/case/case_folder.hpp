#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <string>
#include <vector>

#include "cases/read/case_file.hpp"
#include "core/support/files.hpp"

namespace clcheck {

/// The message of the Error that `action` throws.
template <typename Action>
std::string refusalOf(const Action& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "nothing was refused";
}

template <typename T>
std::vector<T> valuesOf(const std::vector<std::byte>& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

/// A folder with a source file, k.cl.
class CaseFolder : public testing::Test {
protected:
    CaseFolder() { write("k.cl", ""); }

    std::filesystem::path write(const std::string& name, const std::string& contents) {
        writeFileAtomically(folder.path() / name, contents);
        return folder.path() / name;
    }

    /// `text` starts at line 3.
    CaseFile caseWith(const std::string& text) {
        return CaseFile(write("t.toml", "source = 'k.cl'\nglobal = 4\n" + text));
    }

    Variant variantOf(const std::string& text, const Overrides& overrides = {}) {
        const CaseFile file = caseWith(text);
        return file.instantiate(file.variants(overrides).back(), overrides);
    }

    TemporaryDirectory folder;
};

}  // namespace clcheck
