/*
 * The exports. Each gathers its arguments and makes one call into Go. They are
 * in C because cgo cannot export stdcall, and so that the compiler holds every
 * signature to d3dx9tex.h.
 */
#include "_cgo_export.h"

/* The five ways to name an image: the two ends of the name, the parameters, and the place. */
#define EACH_SOURCE(X) \
    X(File, A, (const char *file), ((place){FILE_A, file})) \
    X(File, W, (const WCHAR *file), ((place){FILE_W, file})) \
    X(Resource, A, (HMODULE module, const char *name), guest_resourceA(module, name)) \
    X(Resource, W, (HMODULE module, const WCHAR *name), guest_resourceW(module, name)) \
    X(FileInMemory, , (const void *bytes, UINT bytes_size), ((place){MEMORY, bytes, bytes_size}))

/* The three ways to name a file to be saved. */
#define EACH_DESTINATION(X) \
    X(FileA, const char *to, FILE_A) \
    X(FileW, const WCHAR *to, FILE_W) \
    X(FileInMemory, ID3DXBuffer **to, BUFFER)

#define LIST(...) __VA_ARGS__
#define SURFACE(object, palette, rect) (&(part){object, FALSE, palette, rect})
#define VOLUME(object, palette, box) (&(part){object, TRUE, palette, box})
#define REQUEST(kind, w, h, d) (&(request){D3DRTYPE_##kind, device, w, h, d, levels, usage, format, pool})

/* Information */

#define GET_INFO(From, AW, params, where) \
    HRESULT WINAPI D3DXGetImageInfoFrom##From##AW(LIST params, D3DXIMAGE_INFO *info) \
    { \
        place from = where; \
        return GUEST_CALL(goGetInfo(GUEST_NAME, &from, info)); \
    }
EACH_SOURCE(GET_INFO)

/* Requirements and empty textures */

static HRESULT check(char *name, D3DRESOURCETYPE kind, IDirect3DDevice9 *device, UINT *width, UINT *height, UINT *depth,
                     UINT *levels, DWORD usage, D3DFORMAT *format, D3DPOOL pool)
{
#define IN_VALUE(p) (p ? *p : D3DX_DEFAULT)
    request r = {kind, device, IN_VALUE(width), IN_VALUE(height), IN_VALUE(depth), IN_VALUE(levels), usage, IN_VALUE(format), pool};
    HRESULT result = GUEST_CALL(goCheck(name, &r));
    if (FAILED(result)) return result;
    if (width) *width = r.width;
    if (height) *height = r.height;
    if (depth) *depth = r.depth;
    if (levels) *levels = r.levels;
    if (format) *format = r.format;
    return result;
}

HRESULT WINAPI D3DXCheckTextureRequirements(IDirect3DDevice9 *device, UINT *width, UINT *height, UINT *levels, DWORD usage,
       D3DFORMAT *format, D3DPOOL pool)
{
    return check(GUEST_NAME, D3DRTYPE_TEXTURE, device, width, height, NULL, levels, usage, format, pool);
}

HRESULT WINAPI D3DXCheckCubeTextureRequirements(IDirect3DDevice9 *device, UINT *size, UINT *levels, DWORD usage, D3DFORMAT *format,
       D3DPOOL pool)
{
    return check(GUEST_NAME, D3DRTYPE_CUBETEXTURE, device, size, size, NULL, levels, usage, format, pool);
}

HRESULT WINAPI D3DXCheckVolumeTextureRequirements(IDirect3DDevice9 *device, UINT *width, UINT *height, UINT *depth, UINT *levels,
       DWORD usage, D3DFORMAT *format, D3DPOOL pool)
{
    return check(GUEST_NAME, D3DRTYPE_VOLUMETEXTURE, device, width, height, depth, levels, usage, format, pool);
}

#define CREATION UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool

HRESULT WINAPI D3DXCreateTexture(IDirect3DDevice9 *device, UINT width, UINT height, CREATION, IDirect3DTexture9 **out)
{
    return GUEST_CALL(goCreate(GUEST_NAME, REQUEST(TEXTURE, width, height, 1), out));
}

HRESULT WINAPI D3DXCreateCubeTexture(IDirect3DDevice9 *device, UINT size, CREATION, IDirect3DCubeTexture9 **out)
{
    return GUEST_CALL(goCreate(GUEST_NAME, REQUEST(CUBETEXTURE, size, size, 1), out));
}

HRESULT WINAPI D3DXCreateVolumeTexture(IDirect3DDevice9 *device, UINT width, UINT height, UINT depth, CREATION,
       IDirect3DVolumeTexture9 **out)
{
    return GUEST_CALL(goCreate(GUEST_NAME, REQUEST(VOLUMETEXTURE, width, height, depth), out));
}

/* Loading textures */

#define LOAD_TEXTURE(Kind, KIND, sizes, w, h, d, From, AW, params, where) \
    HRESULT WINAPI D3DXCreate##Kind##From##AW(IDirect3DDevice9 *device, LIST params, IDirect3D##Kind##9 **out) \
    { \
        place from = where; \
        request r = {D3DRTYPE_##KIND, device, D3DX_DEFAULT, D3DX_DEFAULT, D3DX_DEFAULT, D3DX_DEFAULT, 0, D3DFMT_UNKNOWN, D3DPOOL_MANAGED}; \
        return GUEST_CALL(goLoadTexture(GUEST_NAME, &r, &from, D3DX_DEFAULT, D3DX_DEFAULT, 0, NULL, NULL, out)); \
    } \
    HRESULT WINAPI D3DXCreate##Kind##From##Ex##AW(IDirect3DDevice9 *device, LIST params, LIST sizes, CREATION, DWORD filter, \
           DWORD mip_filter, D3DCOLOR key, D3DXIMAGE_INFO *info, PALETTEENTRY *palette, IDirect3D##Kind##9 **out) \
    { \
        place from = where; \
        return GUEST_CALL(goLoadTexture(GUEST_NAME, REQUEST(KIND, w, h, d), &from, filter, mip_filter, key, info, palette, out)); \
    }
#define LOAD_TEXTURES(Source, ...) \
    LOAD_TEXTURE(Texture, TEXTURE, (UINT width, UINT height), width, height, 1, From##Source, __VA_ARGS__) \
    LOAD_TEXTURE(CubeTexture, CUBETEXTURE, (UINT size), size, size, 1, From##Source, __VA_ARGS__) \
    LOAD_TEXTURE(VolumeTexture, VOLUMETEXTURE, (UINT width, UINT height, UINT depth), width, height, depth, From##Source, __VA_ARGS__)
EACH_SOURCE(LOAD_TEXTURES)

/* Loading surfaces and volumes */

#define LOAD_PART(Kind, KIND, AREA, From, AW, params, where) \
    HRESULT WINAPI D3DXLoad##Kind##From##AW(IDirect3D##Kind##9 *dst, const PALETTEENTRY *palette, const AREA *area, LIST params, \
           const AREA *src_area, DWORD filter, D3DCOLOR key, D3DXIMAGE_INFO *info) \
    { \
        place from = where; \
        return GUEST_CALL(goLoadFromFile(GUEST_NAME, KIND(dst, palette, area), &from, (void *)src_area, filter, key, info)); \
    }
#define LOAD_PARTS(Source, ...) \
    LOAD_PART(Surface, SURFACE, RECT, From##Source, __VA_ARGS__) \
    LOAD_PART(Volume, VOLUME, D3DBOX, From##Source, __VA_ARGS__)
EACH_SOURCE(LOAD_PARTS)

#define LOAD_FROM_PART(Kind, KIND, AREA) \
    HRESULT WINAPI D3DXLoad##Kind##From##Kind(IDirect3D##Kind##9 *dst, const PALETTEENTRY *palette, const AREA *area, \
           IDirect3D##Kind##9 *src, const PALETTEENTRY *src_palette, const AREA *src_area, DWORD filter, D3DCOLOR key) \
    { \
        return GUEST_CALL(goLoadFromPart(GUEST_NAME, KIND(dst, palette, area), KIND(src, src_palette, src_area), filter, key)); \
    }
LOAD_FROM_PART(Surface, SURFACE, RECT)
LOAD_FROM_PART(Volume, VOLUME, D3DBOX)

HRESULT WINAPI D3DXLoadSurfaceFromMemory(IDirect3DSurface9 *dst, const PALETTEENTRY *palette, const RECT *rect, const void *src,
       D3DFORMAT format, UINT pitch, const PALETTEENTRY *src_palette, const RECT *src_rect, DWORD filter, D3DCOLOR key)
{
    return GUEST_CALL(goLoadFromMemory(GUEST_NAME, SURFACE(dst, palette, rect), SURFACE((void *)src, src_palette, src_rect), format, pitch, 0, filter, key));
}

HRESULT WINAPI D3DXLoadVolumeFromMemory(IDirect3DVolume9 *dst, const PALETTEENTRY *palette, const D3DBOX *box, const void *src,
       D3DFORMAT format, UINT pitch, UINT slice_pitch, const PALETTEENTRY *src_palette, const D3DBOX *src_box, DWORD filter,
       D3DCOLOR key)
{
    return GUEST_CALL(goLoadFromMemory(GUEST_NAME, VOLUME(dst, palette, box), VOLUME((void *)src, src_palette, src_box), format, pitch, slice_pitch, filter, key));
}

/* Saving. The mingw-w64 header lacks D3DXSaveVolumeToFileInMemory, which Microsoft's has. */

#define SAVE(To, param, kind) \
    HRESULT WINAPI D3DXSaveSurfaceTo##To(param, D3DXIMAGE_FILEFORMAT format, IDirect3DSurface9 *src, const PALETTEENTRY *palette, const RECT *rect) \
    { \
        return GUEST_CALL(goSavePart(GUEST_NAME, &(place){kind, to}, format, SURFACE(src, palette, rect))); \
    } \
    HRESULT WINAPI D3DXSaveVolumeTo##To(param, D3DXIMAGE_FILEFORMAT format, IDirect3DVolume9 *src, const PALETTEENTRY *palette, const D3DBOX *box) \
    { \
        return GUEST_CALL(goSavePart(GUEST_NAME, &(place){kind, to}, format, VOLUME(src, palette, box))); \
    } \
    HRESULT WINAPI D3DXSaveTextureTo##To(param, D3DXIMAGE_FILEFORMAT format, IDirect3DBaseTexture9 *src, const PALETTEENTRY *palette) \
    { \
        return GUEST_CALL(goSaveTexture(GUEST_NAME, &(place){kind, to}, format, src, (PALETTEENTRY *)palette)); \
    }
EACH_DESTINATION(SAVE)

/* Processing */

HRESULT WINAPI D3DXFilterTexture(IDirect3DBaseTexture9 *texture, const PALETTEENTRY *palette, UINT level, DWORD filter)
{
    return GUEST_CALL(goFilter(GUEST_NAME, texture, (PALETTEENTRY *)palette, level, filter));
}

#define FILL(Kind, KIND, FUNCTION) \
    HRESULT WINAPI D3DXFill##Kind(IDirect3D##Kind##9 *texture, FUNCTION function, void *data) \
    { \
        return GUEST_CALL(goFill(GUEST_NAME, D3DRTYPE_##KIND, texture, &(filler){function, (UINT_PTR)data, GUEST_CALLER})); \
    }
FILL(Texture, TEXTURE, LPD3DXFILL2D)
FILL(CubeTexture, CUBETEXTURE, LPD3DXFILL3D)
FILL(VolumeTexture, VOLUMETEXTURE, LPD3DXFILL3D)

/* A D3DXVECTOR3 starts as a D3DXVECTOR2 does, so one call serves both kinds of function. */
void call_fill(filler *f, float *color, const float *center, const float *texel)
{
    guest_swap(f->caller);
    ((LPD3DXFILL3D)f->function)((D3DXVECTOR4 *)color, (const D3DXVECTOR3 *)center, (const D3DXVECTOR3 *)texel, (void *)f->data);
    guest_swap(f->caller);
}

HRESULT WINAPI D3DXComputeNormalMap(IDirect3DTexture9 *dst, IDirect3DTexture9 *src, const PALETTEENTRY *palette, DWORD flags,
       DWORD channel, float amplitude)
{
    return GUEST_CALL(goComputeNormalMap(GUEST_NAME, dst, src, (PALETTEENTRY *)palette, flags, channel, amplitude));
}
