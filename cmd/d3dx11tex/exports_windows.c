/*
 * The exports. Each gathers its arguments and makes one call into Go. They are
 * in C because cgo cannot export stdcall, and so that the compiler holds every
 * signature to d3dx11tex.h.
 */
#include "_cgo_export.h"

/* The five ways to name an image: the end of the name, the parameters, and the place. */
#define EACH_SOURCE(X) \
    X(FileA, (const char *file), ((place){FILE_A, file})) \
    X(FileW, (const WCHAR *file), ((place){FILE_W, file})) \
    X(ResourceA, (HMODULE module, const char *name), guest_resourceA(module, name)) \
    X(ResourceW, (HMODULE module, const WCHAR *name), guest_resourceW(module, name)) \
    X(Memory, (const void *bytes, SIZE_T size), ((place){MEMORY, bytes, min(size, MAXUINT)}))

#define LIST(...) __VA_ARGS__

/* D3DX11 leaves *result alone if it has no device or no image to begin on. */
static HRESULT report(HRESULT outcome, BOOL begun, HRESULT *result)
{
    if (begun && result) *result = outcome;
    return outcome;
}

#define GET_INFO(From, params, where) \
    HRESULT WINAPI D3DX11GetImageInfoFrom##From(LIST params, ID3DX11ThreadPump *pump, D3DX11_IMAGE_INFO *info, HRESULT *result) \
    { \
        place from = where; \
        return report(GUEST_CALL(goGetInfo(GUEST_NAME, &from, pump != NULL, info)), from.at != NULL, result); \
    }
EACH_SOURCE(GET_INFO)

#define CREATE(What, Interface, as_view, From, params, where) \
    HRESULT WINAPI D3DX11Create##What##From(ID3D11Device *device, LIST params, D3DX11_IMAGE_LOAD_INFO *load, \
                                            ID3DX11ThreadPump *pump, Interface **out, HRESULT *result) \
    { \
        place from = where; \
        return report(GUEST_CALL(goCreate(GUEST_NAME, device, &from, load, pump != NULL, as_view, out)), device && from.at, result); \
    }
#define CREATE_TEXTURE(...) CREATE(TextureFrom, ID3D11Resource, FALSE, __VA_ARGS__)
#define CREATE_VIEW(...) CREATE(ShaderResourceViewFrom, ID3D11ShaderResourceView, TRUE, __VA_ARGS__)
EACH_SOURCE(CREATE_TEXTURE)
EACH_SOURCE(CREATE_VIEW)

#define SAVE(To, params, kind) \
    HRESULT WINAPI D3DX11SaveTextureTo##To(ID3D11DeviceContext *context, ID3D11Resource *texture, D3DX11_IMAGE_FILE_FORMAT format, LIST params) \
    { \
        place destination = {kind, to}; \
        return GUEST_CALL(goSave(GUEST_NAME, context, texture, format, &destination)); \
    }
SAVE(FileA, (const char *to), FILE_A)
SAVE(FileW, (const WCHAR *to), FILE_W)
SAVE(Memory, (ID3D10Blob **to, UINT flags), BUFFER)

HRESULT WINAPI D3DX11FilterTexture(ID3D11DeviceContext *context, ID3D11Resource *texture, UINT source_level, UINT mip_filter)
{
    return GUEST_CALL(goFilter(GUEST_NAME, context, texture, source_level, mip_filter));
}

HRESULT WINAPI D3DX11LoadTextureFromTexture(ID3D11DeviceContext *context, ID3D11Resource *source, D3DX11_TEXTURE_LOAD_INFO *load,
                                            ID3D11Resource *destination)
{
    return GUEST_CALL(goLoad(GUEST_NAME, context, source, load, destination));
}
