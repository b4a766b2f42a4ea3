#include "cases/data/data_file.hpp"

#include <png.h>

#include "case_folder.hpp"
#include "cases/data/png.hpp"
#include "core/data/npy.hpp"

namespace clcheck {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

std::string npyFile(const std::string& header, const std::string& data) {
    return "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data;
}

/// Written by libpng's simplified interface, which clcheck does not use.
std::string pngFile(png_uint_32 format, unsigned width, const void* pixels, const std::vector<png_byte>& palette = {}) {
    png_image image{.version = PNG_IMAGE_VERSION, .width = width, .height = 1, .format = format};
    image.colormap_entries = palette.size() / 3;
    std::string file(1000, '\0');
    png_alloc_size_t size = file.size();
    EXPECT_TRUE(png_image_write_to_memory(&image, file.data(), &size, 0, pixels, 0, palette.data()));
    return file.substr(0, size);
}

/// One row, packed as in the file. The simplified interface has neither low bit depths nor tRNS.
std::string packedPng(int colorType, int depth, unsigned width, std::vector<png_byte> row,
                      std::optional<png_color_16> key = {}) {
    std::string file;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp to, png_bytep bytes, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(to))->append(bytes, bytes + size);
    };
    png_set_write_fn(png, &file, append, [](png_structp) {});
    png_set_IHDR(png, info, width, 1, depth, colorType, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    if (colorType == PNG_COLOR_TYPE_PALETTE) {
        const png_color palette[] = {{1, 2, 3}, {4, 5, 6}};
        const png_byte alphas[] = {128};
        png_set_PLTE(png, info, palette, 2);
        png_set_tRNS(png, info, alphas, 1, nullptr);
    } else if (key) {
        png_set_tRNS(png, info, nullptr, 0, &*key);
    }
    png_write_info(png, info);
    png_write_row(png, row.data());
    png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return file;
}

class DataFiles : public CaseFolder {
protected:
    Elements read(const std::string& name, const std::string& contents, const char* type, const Shape& wanted = {}) {
        return readDataFile(write(name, contents), ElementLayout::of(*parseElementType(type)), wanted);
    }
};

TEST_F(DataFiles, NpyInEitherOrderAndByteOrder) {
    const auto plain =
        npyFile("{'descr': '<i2', 'fortran_order': False, 'shape': (2, 3), }", "\1\0\2\0\3\0\4\0\5\0\0\1"s);
    const auto other =
        npyFile("{'shape': (2L, 3L), 'fortran_order': True, 'descr': '>i2'}", "\0\1\0\4\0\2\0\5\0\3\1\0"s);
    for (const auto& file : {plain, other}) {
        const Elements elements = read("a.npy", file, "short");
        EXPECT_THAT(elements.shape, ElementsAre(2, 3));
        EXPECT_THAT(valuesOf<short>(elements.bytes), ElementsAre(1, 2, 3, 4, 5, 256));
    }
    EXPECT_THAT(valuesOf<float>(read("a.NPY", plain, "float3").bytes), ElementsAre(1, 2, 3, 0, 4, 5, 256, 0));
    EXPECT_THAT(refusalOf([&] { read("a.npy", plain, "uchar"); }),
                testing::AllOf(HasSubstr("a.npy: 256 does not fit `uchar`"), HasSubstr("type = \"short\"")));
}

TEST_F(DataFiles, DamagedNpyIsExplained) {
    const auto refusal = [&](const std::string& descr, const std::string& shape) {
        return refusalOf([&] {
            read("a.npy", npyFile("{'descr': " + descr + ", 'fortran_order': False, 'shape': " + shape + "}", "ab"),
                 "int");
        });
    };
    EXPECT_THAT(refusal("'<i4'", "(5,)"), HasSubstr("promises 20 bytes of data, but the file holds 2"));
    EXPECT_THAT(refusal("'<c8'", "(1,)"), HasSubstr("'c8' has no OpenCL counterpart"));
    EXPECT_THAT(refusal("[('x', '<f4')]", "(1,)"), HasSubstr("records"));
    EXPECT_THAT(refusal("'<i4'", "(4294967296, 4294967296)"), HasSubstr("limit"));
    EXPECT_THAT(refusal("'<i4'", "(-1,)"), HasSubstr("damaged"));
}

TEST_F(DataFiles, WrittenNpyHasAnAlignedHeaderAndNoPadding) {
    const Array array{{Scalar::UChar, 3}, {2}, read("a.raw", "abc-def-", "uchar3").bytes};
    const std::string file = encodeNpy(array);
    EXPECT_THAT(file, HasSubstr("{'descr': '|u1', 'fortran_order': False, 'shape': (2, 3, ), }"));
    EXPECT_EQ(file.substr(127), "\nabcdef");
}

TEST_F(DataFiles, PngOfEverySort) {
    const std::uint16_t deep[] = {1, 60000};
    EXPECT_THAT(valuesOf<float>(read("a.png", pngFile(PNG_FORMAT_LINEAR_Y, 2, deep), "float").bytes),
                ElementsAre(1, 60000));

    const png_byte indices[] = {1, 0};
    const Elements grey =
        read("a.png", pngFile(PNG_FORMAT_RGB_COLORMAP, 2, indices, {7, 7, 7, 200, 200, 200}), "uchar");
    EXPECT_THAT(grey.shape, ElementsAre(1, 2));
    EXPECT_THAT(valuesOf<png_byte>(grey.bytes), ElementsAre(200, 7));

    const auto color = pngFile(PNG_FORMAT_RGB_COLORMAP, 2, indices, {1, 2, 3, 4, 5, 6});
    EXPECT_THAT(read("a.png", color, "uchar").shape, ElementsAre(1, 2, 3));
    EXPECT_THAT(valuesOf<png_byte>(read("a.png", color, "uchar4").bytes), ElementsAre(4, 5, 6, 255, 1, 2, 3, 255));
    EXPECT_THAT(refusalOf([&] { read("a.png", color, "uchar", {1, 2}); }), HasSubstr("has colour"));
    EXPECT_THAT(refusalOf([&] { read("a.png", color.substr(0, 50), "uchar"); }), HasSubstr("cut short"));
}

TEST_F(DataFiles, LowBitDepthsAreNotScaled) {
    const auto grey = [&](int depth) {
        return valuesOf<int>(read("a.png", packedPng(PNG_COLOR_TYPE_GRAY, depth, 2, {0b10011111}), "int").bytes);
    };
    EXPECT_THAT(grey(1), ElementsAre(1, 0));
    EXPECT_THAT(grey(2), ElementsAre(2, 1));
    EXPECT_THAT(grey(4), ElementsAre(9, 15));
}

TEST_F(DataFiles, TransparencyBecomesAlpha) {
    const auto pixels = [&](const std::string& file, const char* type) {
        return valuesOf<int>(read("a.png", file, type).bytes);
    };
    EXPECT_THAT(pixels(packedPng(PNG_COLOR_TYPE_GRAY, 4, 2, {0x9f}, {{.gray = 9}}), "int2"),
                ElementsAre(9, 0, 15, 255));
    EXPECT_THAT(pixels(packedPng(PNG_COLOR_TYPE_GRAY, 16, 2, {1, 2, 2, 1}, {{.gray = 513}}), "int2"),
                ElementsAre(258, 65535, 513, 0));
    const png_color_16 key{.red = 1, .green = 2, .blue = 3};
    const std::string color = packedPng(PNG_COLOR_TYPE_RGB, 8, 2, {1, 2, 3, 1, 2, 4}, key);
    EXPECT_THAT(pixels(color, "int4"), ElementsAre(1, 2, 3, 0, 1, 2, 4, 255));
    // Release 0.1 opened cases that ask for no alpha.
    EXPECT_THAT(pixels(color, "int"), ElementsAre(1, 2, 3, 1, 2, 4));
    EXPECT_THAT(pixels(color, "int3"), ElementsAre(1, 2, 3, 0, 1, 2, 4, 0));
    EXPECT_THAT(pixels(packedPng(PNG_COLOR_TYPE_RGB, 16, 1, {0, 1, 0, 2, 0, 3}, key), "int4"), ElementsAre(1, 2, 3, 0));
    EXPECT_THAT(pixels(packedPng(PNG_COLOR_TYPE_PALETTE, 1, 2, {0b01000000}), "int4"),
                ElementsAre(1, 2, 3, 128, 4, 5, 6, 255));
}

TEST_F(DataFiles, TransparentColourThatNoPixelHasAddsNoChannel) {
    EXPECT_THAT(read("a.png", packedPng(PNG_COLOR_TYPE_GRAY, 8, 2, {1, 2}, {{.gray = 3}}), "int").shape,
                ElementsAre(1, 2));
}

TEST_F(DataFiles, SavedPngReadsBack) {
    for (const char* type : {"uchar", "ushort2", "uchar3", "ushort4"}) {
        const Array array{
            *parseElementType(type), {2, 2}, read("a.ppm", "P3 2 2 255 1 1 1 2 2 2 3 3 3 4 4 4", type, {2, 2}).bytes};
        EXPECT_EQ(read("a.png", encodePng(array), type).bytes, array.bytes) << type;
    }
}

TEST_F(DataFiles, NetpbmPlainAndBinary) {
    for (const std::string& file :
         {"P2\r\n# made by hand\r\n2 1\r\n300\r\n10 266\r\n"s, "P5 2 1 300\n\0\n\1\n"s, "P5 2 1 300\r\n\0\n\1\n"s}) {
        EXPECT_THAT(valuesOf<int>(read("a.pgm", file, "int").bytes), ElementsAre(10, 266));
    }
    EXPECT_THAT(refusalOf([&] { read("a.pgm", "P5 90000 90000 255\nabc", "uchar"); }), HasSubstr("cut short"));
}

TEST_F(DataFiles, OnlyWholeRawElementsAndNoForeignFormats) {
    EXPECT_THAT(refusalOf([&] { read("a.bin", "abcde", "int"); }),
                HasSubstr("5 bytes are not a whole number of `int`"));
    EXPECT_THAT(refusalOf([&] { read("a.jpg", "abcd", "int"); }), HasSubstr("this format is not read"));
}

}  // namespace
}  // namespace clcheck
