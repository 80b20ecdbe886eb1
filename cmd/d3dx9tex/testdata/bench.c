/*
 * Times d3dx9tex.dll beside the system's d3dx9_43.dll, in turns, on one device.
 * Each figure is the median of its rounds. An argument picks the rows whose names hold it.
 */
#define COBJMACROS
#include <d3dx9.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "process.h"

typedef struct {
    __typeof__(D3DXCreateTextureFromFileInMemory) *create;
    __typeof__(D3DXLoadSurfaceFromMemory) *load;
    __typeof__(D3DXFilterTexture) *filter;
} library;

typedef struct {
    DWORD *words;
    UINT size;
} file;

static IDirect3DDevice9 *device;
static IDirect3DSurface9 *tile, *tile16, *atlas;
static file small, large;
static DWORD texels[16 * 16];

static void must(HRESULT result)
{
    if (SUCCEEDED(result)) return;
    printf("a call failed with %#lx\n", result);
    exit(1);
}

static file dxt1_with_mips(DWORD edge)
{
    DWORD header[32] = {0x20534444, 124, 0x21007, edge, edge, [19] = 32, 4, D3DFMT_DXT1, [27] = 0x401008};
    file f = {.size = sizeof header};
    for (DWORD e = edge; e; e /= 2, header[7]++) f.size += 8 * ((e + 3) / 4) * ((e + 3) / 4);
    f.words = malloc(f.size);
    for (UINT i = 0; i < f.size / 4; i++) f.words[i] = i < 32 ? header[i] : i * 2654435761u;
    return f;
}

static void create(library *l, file *f)
{
    IDirect3DTexture9 *t;
    must(l->create(device, f->words, f->size, &t));
    IDirect3DTexture9_Release(t);
}

static void load(library *l, IDirect3DSurface9 *to, RECT *area)
{
    must(l->load(to, NULL, area, texels, D3DFMT_A8R8G8B8, 64, NULL, &(RECT){0, 0, 16, 16}, D3DX_FILTER_NONE, 0));
}

static void refuse(library *l) { must(l->filter(NULL, NULL, 0, D3DX_DEFAULT) == D3DERR_INVALIDCALL ? S_OK : E_FAIL); }
static void create_small(library *l) { create(l, &small); }
static void create_large(library *l) { create(l, &large); }
static void load_tile(library *l) { load(l, tile, NULL); }
static void load_converted(library *l) { load(l, tile16, NULL); }
static void load_into_atlas(library *l) { load(l, atlas, &(RECT){32, 48, 48, 64}); }

static const struct {
    const char *name;
    void (*call)(library *);
    int calls; /* in a round */
} rows[] = {
    {"A call that is refused", refuse, 500},
    {"DXT1 with mips, 64x64", create_small, 100},
    {"DXT1 with mips, 1024x1024", create_large, 20},
    {"LoadSurfaceFromMemory, 16x16", load_tile, 500},
    {"The same, to R5G6B5", load_converted, 500},
    {"The same, into 1024x1024", load_into_atlas, 500},
};

static IDirect3DSurface9 *new_surface(UINT edge, D3DFORMAT format)
{
    IDirect3DTexture9 *t;
    IDirect3DSurface9 *s;
    must(IDirect3DDevice9_CreateTexture(device, edge, edge, 1, 0, format, D3DPOOL_MANAGED, &t, NULL));
    must(IDirect3DTexture9_GetSurfaceLevel(t, 0, &s));
    IDirect3DTexture9_Release(t);
    return s;
}

/* Loads a library and one small texture, and returns the address space that this took. */
static double open_library(library *l, const char *name, DWORD flags)
{
    ULONGLONG before = address_space().taken;
    HMODULE module = LoadLibraryExA(name, NULL, flags);
    must(module ? S_OK : HRESULT_FROM_WIN32(GetLastError()));
    l->create = (void *)GetProcAddress(module, "D3DXCreateTextureFromFileInMemory");
    l->load = (void *)GetProcAddress(module, "D3DXLoadSurfaceFromMemory");
    l->filter = (void *)GetProcAddress(module, "D3DXFilterTexture");
    create_small(l);
    return mebibytes(address_space().taken - before);
}

static double microseconds(void)
{
    LARGE_INTEGER now, rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return 1e6 * now.QuadPart / rate.QuadPart;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(int argc, char **argv)
{
    enum { ROUNDS = 21 };
    IDirect3D9 *d3d = Direct3DCreate9(D3D_SDK_VERSION);
    D3DPRESENT_PARAMETERS params = {8, 8, .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
    DWORD flags = D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE;
    must(d3d ? IDirect3D9_CreateDevice(d3d, 0, D3DDEVTYPE_HAL, GetDesktopWindow(), flags, &params, &device) : E_FAIL);
    small = dxt1_with_mips(64), large = dxt1_with_mips(1024);
    tile = new_surface(16, D3DFMT_A8R8G8B8), tile16 = new_surface(16, D3DFMT_R5G6B5), atlas = new_surface(1024, D3DFMT_A8R8G8B8);
    for (UINT i = 0; i < ARRAYSIZE(texels); i++) texels[i] = i * 2654435761u;

    library sides[2];
    double ours = open_library(&sides[0], "d3dx9tex.dll", 0);
    double theirs = open_library(&sides[1], "d3dx9_43.dll", LOAD_LIBRARY_SEARCH_SYSTEM32);
    printf("%d bits%31s %10s\n", (int)(8 * sizeof(void *)), "d3dx9tex", "d3dx9_43");
    if (IS_32_BIT) printf("%-30s %7.1f %10.1f MiB\n", "Address space, after one load", ours, theirs);
    for (UINT r = 0; r < ARRAYSIZE(rows); r++) {
        if (argc > 1 && !strstr(rows[r].name, argv[1])) continue;
        double times[2][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int side = 0; side < 2; side++) {
                double start = microseconds();
                for (int i = 0; i < rows[r].calls; i++) rows[r].call(&sides[side]);
                times[side][round] = (microseconds() - start) / rows[r].calls;
            }
        }
        for (int side = 0; side < 2; side++) qsort(times[side], ROUNDS, sizeof(double), ascending);
        printf("%-30s %7.2f %10.2f us\n", rows[r].name, times[0][ROUNDS / 2], times[1][ROUNDS / 2]);
    }
    return 0;
}
