//go:build linux && cgo

/* Calls to Arm's astcenc: the library that -peers has loaded, or else Debian's. It needs no header. */
#define _GNU_SOURCE
#include "peers.h"

#include <dlfcn.h>
#include <stdlib.h>

#define CALL(function) ((__typeof__(function) *)dlsym(RTLD_DEFAULT, #function))

struct image {
    unsigned width, height, depth;
    int type;
    void **slices;
};

int astcenc_config_init(int profile, unsigned width, unsigned height, unsigned depth, float quality, unsigned flags, void *config);
int astcenc_context_alloc(const void *config, unsigned threads, void **context, const void *parent);
int astcenc_compress_image(void *context, struct image *texels, const int *swizzle, void *blocks, size_t size, unsigned thread);
int astcenc_decompress_image(void *context, void *blocks, size_t size, struct image *texels, const int *swizzle, unsigned thread);
int astcenc_compress_reset(void *context);
int astcenc_decompress_reset(void *context);

enum { LINEAR_LDR = 1, MAP_NORMAL = 1, USE_DECODE_UNORM8 = 2 };

void *open_astcenc(int width, int height, float quality, int normals)
{
    if (!CALL(astcenc_config_init) && !load_library("libastcenc.so.3d"))
        return NULL;
    /* Before version 4.7 this flag's bit meant something else. The function is a sign of 5.2 or later. */
    unsigned flags = dlsym(RTLD_DEFAULT, "astcenc_compress_cancel") ? USE_DECODE_UNORM8 : 0;
    long long config[128];
    void *context;
    if (CALL(astcenc_config_init)(LINEAR_LDR, width, height, 1, quality, flags | (normals ? MAP_NORMAL : 0), config) ||
        CALL(astcenc_context_alloc)(config, 1, &context, NULL))
        abort();
    return context;
}

void run_astcenc(void *context, int encode, void *blocks, size_t size, void *texels, int width, int height)
{
    const int rgba[] = {0, 1, 2, 3};
    struct image image = {width, height, 1, 0, &texels};
    if (encode ? CALL(astcenc_compress_image)(context, &image, rgba, blocks, size, 0) || CALL(astcenc_compress_reset)(context)
               : CALL(astcenc_decompress_image)(context, blocks, size, &image, rgba, 0) || CALL(astcenc_decompress_reset)(context))
        abort();
}
