#include "reports/transfer.hpp"

#include <cstring>

#include "core/support/error.hpp"
#include "reports/result_fields.hpp"

namespace clcheck {
namespace {

template <typename Value>
constexpr bool isPlainData = std::is_trivially_copyable_v<Value>;

void visitArrays(MaybeConst<OutputComparison> auto& output, auto& field) {
    field("", output.actual.bytes);
    field("", output.expected.type);
    field("", output.expected.shape);
    field("", output.expected.bytes);
    field("", output.wrong);
    field("", output.unwritten);
}

class Packer {
public:
    void operator()(std::string_view /*name*/, const auto& value) { put(value); }
    void stream(std::string_view /*name*/, const std::string& bytes) { put(bytes); }
    std::string take() { return std::move(bytes_); }

private:
    void append(const void* data, std::size_t size) { bytes_.append(static_cast<const char*>(data), size); }

    template <typename Value>
    void put(const Value& value) {
        if constexpr (isPlainData<Value>) {
            append(&value, sizeof value);
        } else {
            visitFields(value, *this);
        }
    }

    void put(const std::string& text) {
        put(text.size());
        bytes_ += text;
    }

    template <typename Value>
    void put(const std::optional<Value>& value) {
        put(value.has_value());
        if (value) {
            put(*value);
        }
    }

    void put(const std::map<std::string, std::string>& texts) {
        put(texts.size());
        for (const auto& [name, text] : texts) {
            put(name);
            put(text);
        }
    }

    template <typename Item>
    void put(const std::vector<Item>& items) {
        put(items.size());
        if constexpr (isPlainData<Item>) {
            append(items.data(), items.size() * sizeof(Item));
        } else {
            for (const Item& item : items) {
                put(item);
            }
        }
    }

    std::string bytes_;
};

class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : rest_(bytes) {}
    void operator()(std::string_view /*name*/, auto& value) { get(value); }
    void stream(std::string_view /*name*/, std::string& bytes) { get(bytes); }

private:
    void require(std::size_t count, std::size_t itemSize) const {
        if (count > rest_.size() / itemSize) {
            throw Error("a result from another process is cut short or damaged");
        }
    }

    void extract(void* data, std::size_t size) {
        require(size, 1);
        rest_.remove_prefix(rest_.copy(static_cast<char*>(data), size));
    }

    std::size_t getCount(std::size_t itemSize = 1) {
        std::size_t count = 0;
        get(count);
        require(count, itemSize);
        return count;
    }

    template <typename Value>
    void get(Value& value) {
        if constexpr (isPlainData<Value>) {
            extract(&value, sizeof value);
        } else {
            visitFields(value, *this);
        }
    }

    void get(std::string& text) {
        text.resize(getCount());
        extract(text.data(), text.size());
    }

    template <typename Value>
    void get(std::optional<Value>& value) {
        bool present = false;
        get(present);
        if (present) {
            get(value.emplace());
        }
    }

    void get(std::map<std::string, std::string>& texts) {
        for (std::size_t left = getCount(); left > 0; --left) {
            std::string name;
            get(name);
            get(texts[name]);
        }
    }

    template <typename Item>
    void get(std::vector<Item>& items) {
        if constexpr (isPlainData<Item>) {
            items.resize(getCount(sizeof(Item)));
            extract(items.data(), items.size() * sizeof(Item));
        } else {
            for (std::size_t left = getCount(); left > 0; --left) {
                get(items.emplace_back());
            }
        }
    }

    std::string_view rest_;
};

}  // namespace

std::string packRun(const RunResult& run) {
    Packer packer;
    visitFields(run, packer);
    for (const OutputComparison& output : run.outputs) {
        visitArrays(output, packer);
    }
    return packer.take();
}

RunResult unpackRun(std::string_view bytes) {
    Unpacker unpacker(bytes);
    RunResult run;
    visitFields(run, unpacker);
    for (OutputComparison& output : run.outputs) {
        visitArrays(output, unpacker);
    }
    return run;
}

}  // namespace clcheck
