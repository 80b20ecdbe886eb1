/*
 * The exports of d3dx11tex.dll, for compilers that lack the DirectX SDK. The names,
 * values and layouts are those that Microsoft documents, so its D3DX11.h serves as well.
 */
#ifndef TEXKILN_D3DX11TEX_H
#define TEXKILN_D3DX11TEX_H

#include <d3d11.h>

#define D3DX11_DEFAULT ((UINT)-1)
#define D3DX11_FROM_FILE ((UINT)-3)
#define DXGI_FORMAT_FROM_FILE ((DXGI_FORMAT)-3)
#define D3DX11_ERR_INVALID_DATA ((HRESULT)0x88760B59)

/* A pump must be null. Any other gives E_NOTIMPL. */
typedef struct ID3DX11ThreadPump ID3DX11ThreadPump;

typedef enum D3DX11_FILTER_FLAG {
    D3DX11_FILTER_NONE = 1,
    D3DX11_FILTER_POINT,
    D3DX11_FILTER_LINEAR,
    D3DX11_FILTER_TRIANGLE,
    D3DX11_FILTER_BOX,
    D3DX11_FILTER_MIRROR_U = 1 << 16,
    D3DX11_FILTER_MIRROR_V = 2 << 16,
    D3DX11_FILTER_MIRROR_W = 4 << 16,
    D3DX11_FILTER_MIRROR = 7 << 16,
    D3DX11_FILTER_DITHER = 1 << 19,
    D3DX11_FILTER_DITHER_DIFFUSION = 2 << 19,
    D3DX11_FILTER_SRGB_IN = 1 << 21,
    D3DX11_FILTER_SRGB_OUT = 2 << 21,
    D3DX11_FILTER_SRGB = 3 << 21
} D3DX11_FILTER_FLAG;

typedef enum D3DX11_IMAGE_FILE_FORMAT {
    D3DX11_IFF_BMP,
    D3DX11_IFF_JPG,
    D3DX11_IFF_PNG = 3,
    D3DX11_IFF_DDS,
    D3DX11_IFF_TIFF = 10,
    D3DX11_IFF_GIF,
    D3DX11_IFF_WMP,
    D3DX11_IFF_FORCE_DWORD = 0x7FFFFFFF /* also reported for a kind of file that D3DX11 does not read */
} D3DX11_IMAGE_FILE_FORMAT;

typedef struct D3DX11_IMAGE_INFO {
    UINT Width, Height, Depth, ArraySize, MipLevels, MiscFlags;
    DXGI_FORMAT Format;
    D3D11_RESOURCE_DIMENSION ResourceDimension;
    D3DX11_IMAGE_FILE_FORMAT ImageFileFormat;
} D3DX11_IMAGE_INFO;

typedef struct D3DX11_IMAGE_LOAD_INFO {
    UINT Width, Height, Depth, FirstMipLevel, MipLevels;
    D3D11_USAGE Usage;
    UINT BindFlags, CpuAccessFlags, MiscFlags;
    DXGI_FORMAT Format;
    UINT Filter, MipFilter;
    D3DX11_IMAGE_INFO *pSrcInfo; /* if not null, receives the file's description */
#ifdef __cplusplus
    D3DX11_IMAGE_LOAD_INFO() : Usage((D3D11_USAGE)D3DX11_DEFAULT), Format(DXGI_FORMAT_FROM_FILE), pSrcInfo(NULL)
    {
        Width = Height = Depth = FirstMipLevel = MipLevels = D3DX11_DEFAULT;
        BindFlags = CpuAccessFlags = MiscFlags = Filter = MipFilter = D3DX11_DEFAULT;
    }
#endif
} D3DX11_IMAGE_LOAD_INFO;

typedef struct _D3DX11_TEXTURE_LOAD_INFO {
    D3D11_BOX *pSrcBox, *pDstBox;
    UINT SrcFirstMip, DstFirstMip, NumMips;
    UINT SrcFirstElement, DstFirstElement, NumElements;
    UINT Filter, MipFilter;
#ifdef __cplusplus
    _D3DX11_TEXTURE_LOAD_INFO() : pSrcBox(NULL), pDstBox(NULL)
    {
        SrcFirstMip = DstFirstMip = SrcFirstElement = DstFirstElement = 0;
        NumMips = NumElements = Filter = MipFilter = D3DX11_DEFAULT;
    }
#endif
} D3DX11_TEXTURE_LOAD_INFO;

#ifdef __cplusplus
extern "C" {
#endif

HRESULT WINAPI D3DX11GetImageInfoFromFileA(const char *file, ID3DX11ThreadPump *pump, D3DX11_IMAGE_INFO *info, HRESULT *result);
HRESULT WINAPI D3DX11GetImageInfoFromFileW(const WCHAR *file, ID3DX11ThreadPump *pump, D3DX11_IMAGE_INFO *info, HRESULT *result);
HRESULT WINAPI D3DX11GetImageInfoFromResourceA(HMODULE module, const char *name, ID3DX11ThreadPump *pump, D3DX11_IMAGE_INFO *info, HRESULT *result);
HRESULT WINAPI D3DX11GetImageInfoFromResourceW(HMODULE module, const WCHAR *name, ID3DX11ThreadPump *pump, D3DX11_IMAGE_INFO *info, HRESULT *result);
HRESULT WINAPI D3DX11GetImageInfoFromMemory(const void *bytes, SIZE_T size, ID3DX11ThreadPump *pump, D3DX11_IMAGE_INFO *info, HRESULT *result);

HRESULT WINAPI D3DX11CreateTextureFromFileA(ID3D11Device *device, const char *file,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11Resource **texture, HRESULT *result);
HRESULT WINAPI D3DX11CreateTextureFromFileW(ID3D11Device *device, const WCHAR *file,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11Resource **texture, HRESULT *result);
HRESULT WINAPI D3DX11CreateTextureFromResourceA(ID3D11Device *device, HMODULE module, const char *name,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11Resource **texture, HRESULT *result);
HRESULT WINAPI D3DX11CreateTextureFromResourceW(ID3D11Device *device, HMODULE module, const WCHAR *name,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11Resource **texture, HRESULT *result);
HRESULT WINAPI D3DX11CreateTextureFromMemory(ID3D11Device *device, const void *bytes, SIZE_T size,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11Resource **texture, HRESULT *result);

HRESULT WINAPI D3DX11CreateShaderResourceViewFromFileA(ID3D11Device *device, const char *file,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11ShaderResourceView **view, HRESULT *result);
HRESULT WINAPI D3DX11CreateShaderResourceViewFromFileW(ID3D11Device *device, const WCHAR *file,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11ShaderResourceView **view, HRESULT *result);
HRESULT WINAPI D3DX11CreateShaderResourceViewFromResourceA(ID3D11Device *device, HMODULE module, const char *name,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11ShaderResourceView **view, HRESULT *result);
HRESULT WINAPI D3DX11CreateShaderResourceViewFromResourceW(ID3D11Device *device, HMODULE module, const WCHAR *name,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11ShaderResourceView **view, HRESULT *result);
HRESULT WINAPI D3DX11CreateShaderResourceViewFromMemory(ID3D11Device *device, const void *bytes, SIZE_T size,
    D3DX11_IMAGE_LOAD_INFO *load, ID3DX11ThreadPump *pump, ID3D11ShaderResourceView **view, HRESULT *result);

HRESULT WINAPI D3DX11SaveTextureToFileA(ID3D11DeviceContext *context, ID3D11Resource *texture, D3DX11_IMAGE_FILE_FORMAT format, const char *file);
HRESULT WINAPI D3DX11SaveTextureToFileW(ID3D11DeviceContext *context, ID3D11Resource *texture, D3DX11_IMAGE_FILE_FORMAT format, const WCHAR *file);
HRESULT WINAPI D3DX11SaveTextureToMemory(ID3D11DeviceContext *context, ID3D11Resource *texture, D3DX11_IMAGE_FILE_FORMAT format, ID3D10Blob **blob, UINT flags);

HRESULT WINAPI D3DX11FilterTexture(ID3D11DeviceContext *context, ID3D11Resource *texture, UINT source_level, UINT mip_filter);
HRESULT WINAPI D3DX11LoadTextureFromTexture(ID3D11DeviceContext *context, ID3D11Resource *source, D3DX11_TEXTURE_LOAD_INFO *load, ID3D11Resource *destination);

#ifdef __cplusplus
}
#endif

#ifdef UNICODE
#define D3DX11TEX_NAME(name) name##W
#else
#define D3DX11TEX_NAME(name) name##A
#endif
#define D3DX11GetImageInfoFromFile D3DX11TEX_NAME(D3DX11GetImageInfoFromFile)
#define D3DX11GetImageInfoFromResource D3DX11TEX_NAME(D3DX11GetImageInfoFromResource)
#define D3DX11CreateTextureFromFile D3DX11TEX_NAME(D3DX11CreateTextureFromFile)
#define D3DX11CreateTextureFromResource D3DX11TEX_NAME(D3DX11CreateTextureFromResource)
#define D3DX11CreateShaderResourceViewFromFile D3DX11TEX_NAME(D3DX11CreateShaderResourceViewFromFile)
#define D3DX11CreateShaderResourceViewFromResource D3DX11TEX_NAME(D3DX11CreateShaderResourceViewFromResource)
#define D3DX11SaveTextureToFile D3DX11TEX_NAME(D3DX11SaveTextureToFile)

#endif
