/* What the exports in C and the calls in Go say to each other. */
#ifndef D3DX9TEX_BRIDGE_H
#define D3DX9TEX_BRIDGE_H

#include <d3dx9.h>

enum place_kind { FILE_A, FILE_W, MEMORY, RESOURCE, BUFFER };

/* Where an image file comes from or goes to. */
typedef struct {
    enum place_kind kind;
    const void *at; /* the name, the bytes, or an ID3DXBuffer ** */
    UINT size;
} place;

/* The arguments that say what a new texture is to be. */
typedef struct {
    D3DRESOURCETYPE kind;
    IDirect3DDevice9 *device;
    UINT width, height, depth, levels;
    DWORD usage;
    D3DFORMAT format;
    D3DPOOL pool;
} request;

/* A box of a surface or volume. */
typedef struct {
    void *object;
    BOOL is_volume;
    const PALETTEENTRY *palette;
    const void *area; /* a RECT or a D3DBOX, or null for everything */
} part;

ID3DXBuffer *new_buffer(const void *bytes, DWORD size);
void call_fill(void *function, float *color, const float *center, const float *texel, UINT_PTR data);

#endif
