/* What the exports in C and the calls in Go say to each other. */
#ifndef D3DX9TEX_BRIDGE_H
#define D3DX9TEX_BRIDGE_H

#include <d3dx9.h>

#include "guest.h"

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

/* The program's function that gives each texel, and the state that it is to run in. */
typedef struct {
    void *function;
    UINT_PTR data;
    guest_state *caller;
} filler;

void call_fill(filler *f, float *color, const float *center, const float *texel);

#endif
