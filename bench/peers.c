//go:build linux && cgo

/* Calls to the peers that Debian packages. Any of them may be missing. */
#define _GNU_SOURCE
#include "peers.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define PEER(name) static void name(const uint8_t *src, uint8_t *dst, int width, int height, int a, int b)
#define CALL(function) ((__typeof__(function) *)dlsym(RTLD_DEFAULT, #function))

#if __has_include(<stb/stb_dxt.h>)
#define STB_DXT_STATIC
#define STB_DXT_IMPLEMENTATION
#define STB_IMAGE_IMPLEMENTATION
#include <stb/stb_dxt.h>
#include <stb/stb_image.h>

PEER(stb_dxt)
{
    uint8_t block[64];
    for (int y = 0; y < height; y += 4)
        for (int x = 0; x < width; x += 4, dst += 8) {
            for (int row = 0; row < 4; row++)
                memcpy(block + 16 * row, src + 4 * ((size_t)(y + row) * width + x), 16);
            stb_compress_dxt_block(dst, block, 0, STB_DXT_NORMAL);
        }
}

PEER(stb_image)
{
    void *pixels = stbi_is_hdr_from_memory(src, a) ? (void *)stbi_loadf_from_memory(src, a, &width, &height, &b, 0)
                                                   : stbi_load_from_memory(src, a, &width, &height, &b, 0);
    if (!pixels)
        abort();
    stbi_image_free(pixels);
}
#endif

#if __has_include(<png.h>)
#include <png.h>

PEER(libpng)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    CALL(png_image_begin_read_from_memory)(&image, src, a);
    if (!CALL(png_image_finish_read)(&image, NULL, dst, 0, NULL))
        abort();
}
#endif

#if __has_include(<turbojpeg.h>)
#include <turbojpeg.h>

PEER(turbojpeg)
{
    tjhandle decoder = CALL(tjInitDecompress)();
    if (CALL(tjDecompress2)(decoder, src, a, dst, width, 0, height, TJPF_RGBX, TJFLAG_ACCURATEDCT))
        abort();
    CALL(tjDestroy)(decoder);
}
#endif

#if __has_include(<libyuv/scale_argb.h>)
#include <libyuv/scale_argb.h>

PEER(libyuv)
{
    for (; width > 1; width /= 2, height /= 2, src = dst, dst += 4 * width * height)
        CALL(ARGBScale)(src, 4 * width, width, height, dst, 2 * width, width / 2, height / 2, kFilterBox);
}

PEER(libyuv_copying)
{
    memcpy(dst, src, 4 * width * height);
    libyuv(src, dst + 4 * width * height, width, height, a, b);
}
#endif

/* OpenEXR's C interface needs no header. The file's name is in src. */
void *ImfOpenInputFile(const char *name);
int ImfInputSetFrameBuffer(void *file, void *base, size_t across, size_t down);
int ImfInputReadPixels(void *file, int first, int last);
int ImfCloseInputFile(void *file);

PEER(openexr)
{
    void *file = CALL(ImfOpenInputFile)((const char *)src);
    if (!file || !CALL(ImfInputSetFrameBuffer)(file, dst, 1, width) || !CALL(ImfInputReadPixels)(file, 0, height - 1))
        abort();
    CALL(ImfCloseInputFile)(file);
}

int load_library(const char *path) { return dlopen(path, RTLD_NOW | RTLD_GLOBAL) != NULL; }

peer find_peer(const char *name)
{
#define OFFER(function, library) \
    if (!strcmp(name, #function)) return load_library(library) ? function : NULL
#ifdef STB_DXT_NORMAL
    OFFER(stb_dxt, NULL);
    OFFER(stb_image, NULL);
#endif
#ifdef PNG_IMAGE_VERSION
    OFFER(libpng, "libpng.so");
#endif
#ifdef TJFLAG_ACCURATEDCT
    OFFER(turbojpeg, "libturbojpeg.so");
#endif
#ifdef INCLUDE_LIBYUV_SCALE_ARGB_H_
    OFFER(libyuv, "libyuv.so");
    OFFER(libyuv_copying, "libyuv.so");
#endif
    /* One that -peers has loaded comes before Debian's. */
    OFFER(openexr, CALL(ImfOpenInputFile) ? NULL : "libOpenEXR-3_1.so.30");
    return (peer)dlsym(RTLD_DEFAULT, name);
}

void call_peer(peer f, const uint8_t *src, uint8_t *dst, int width, int height, int a, int b) { f(src, dst, width, height, a, b); }
