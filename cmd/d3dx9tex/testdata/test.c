/*
 * Calls every export of d3dx9tex.dll through the unmodified d3dx9.h. It writes
 * files in the working folder, and prints PASS last if all is well.
 */
#include "check.h"

HRESULT WINAPI D3DXSaveVolumeToFileInMemory(ID3DXBuffer **, D3DXIMAGE_FILEFORMAT, IDirect3DVolume9 *, const PALETTEENTRY *, const D3DBOX *);

static IDirect3DDevice9 *device;
static HMODULE module;
static image flat = {.file = "flat.dds", .wide_file = L"\x5e73 flat.dds", .id = 1};
static image cube = {.file = "cube.dds", .wide_file = L"\xd83c\xdfb2.dds", .id = 2};
static image volume = {.file = "volume.dds", .wide_file = L"volume\xe9.dds", .id = 3};
static image dib;

enum { DEFAULT = D3DX_DEFAULT, INVALIDCALL = D3DERR_INVALIDCALL };

/* Runs CASE(From, AW, arguments...) for the five ways to name an image. */
#define EACH_SOURCE(CASE, im) \
    CASE(FromFile, A, im.file) \
    CASE(FromFile, W, im.wide_file) \
    CASE(FromResource, A, module, MAKEINTRESOURCEA(im.id)) \
    CASE(FromResource, W, module, MAKEINTRESOURCEW(im.id)) \
    CASE(FromFileInMemory, , im.words, im.size)

static void make_images(void)
{
    WCHAR self[MAX_PATH];
    GetModuleFileNameW(NULL, self, MAX_PATH);
    TRUTH(CopyFileW(self, L"resources.exe", FALSE));
    HANDLE update = BeginUpdateResourceW(L"resources.exe", TRUE);
    make_dds(&flat, D3DRTYPE_TEXTURE);
    make_dds(&cube, D3DRTYPE_CUBETEXTURE);
    make_dds(&volume, D3DRTYPE_VOLUMETEXTURE);
    make_dib(&dib);
    for (image **im = (image *[]){&flat, &cube, &volume, NULL}; *im; im++) {
        WCHAR name[32];
        mbstowcs(name, (*im)->file, 32);
        write_file(name, (*im)->words, (*im)->size);
        write_file((*im)->wide_file, (*im)->words, (*im)->size);
        TRUTH(UpdateResourceA(update, RT_RCDATA, MAKEINTRESOURCEA((*im)->id), 0, (*im)->words, (*im)->size));
    }
    TRUTH(UpdateResourceA(update, RT_BITMAP, "PICTURE", 0, dib.words, dib.size));
    TRUTH(EndUpdateResourceW(update, FALSE));
    TRUTH(module = LoadLibraryExW(L".\\resources.exe", NULL, LOAD_LIBRARY_AS_DATAFILE));
}

static void check_info(D3DXIMAGE_INFO *info, D3DRESOURCETYPE kind)
{
    D3DXIMAGE_INFO want = {8, 8, kind == D3DRTYPE_VOLUMETEXTURE ? 2 : 1, 1, D3DFMT_A8R8G8B8, kind, D3DXIFF_DDS};
    EQUAL(memcmp(info, &want, sizeof want), 0);
    memset(info, 0, sizeof *info);
}

static void test_info(void)
{
    D3DXIMAGE_INFO info;
#define INFO(From, AW, ...) OK(D3DXGetImageInfo##From##AW(__VA_ARGS__, &info)); check_info(&info, D3DRTYPE_VOLUMETEXTURE);
    EACH_SOURCE(INFO, volume)
    OK(D3DXGetImageInfoFromResourceW(module, L"PICTURE", &info));
    EQUAL(info.ImageFileFormat, D3DXIFF_DIB);
    OK(D3DXGetImageInfoFromFileA(flat.file, NULL));
    OK(D3DXGetImageInfoFromFileInMemory("no picture", 10, NULL));

    /* A name in the ANSI code page, whichever that is. */
    WCHAR wide[16];
    if (MultiByteToWideChar(CP_ACP, MB_ERR_INVALID_CHARS, "caf\xe9\xe9.dds", -1, wide, 16)) {
        write_file(wide, flat.words, flat.size);
        OK(D3DXGetImageInfoFromFileA("caf\xe9\xe9.dds", &info));
    }

    write_file(L"empty.dds", "", 0);
    info.Width = 77;
    EQUAL(D3DXGetImageInfoFromFileA(NULL, &info), INVALIDCALL);
    EQUAL(D3DXGetImageInfoFromFileW(NULL, &info), INVALIDCALL);
    EQUAL(D3DXGetImageInfoFromFileA("", &info), D3DXERR_INVALIDDATA);
    EQUAL(D3DXGetImageInfoFromFileA("missing.dds", &info), D3DXERR_INVALIDDATA);
    EQUAL(D3DXGetImageInfoFromFileA("empty.dds", &info), D3DXERR_INVALIDDATA);
    EQUAL(D3DXGetImageInfoFromResourceA(module, NULL, &info), D3DXERR_INVALIDDATA);
    EQUAL(D3DXGetImageInfoFromResourceW(module, L"MISSING", &info), D3DXERR_INVALIDDATA);
    EQUAL(D3DXGetImageInfoFromFileInMemory(NULL, 4, &info), INVALIDCALL);
    EQUAL(D3DXGetImageInfoFromFileInMemory(flat.words, 0, &info), INVALIDCALL);
    EQUAL(D3DXGetImageInfoFromFileInMemory(flat.words, flat.size - 1, &info), D3DXERR_INVALIDDATA);
    EQUAL(info.Width, 77);
}

static void test_requirements(void)
{
    UINT width = DEFAULT, height = 63, depth = 0, levels = 99;
    D3DFORMAT format = D3DFMT_UNKNOWN;
    OK(D3DXCheckTextureRequirements(device, &width, &height, &levels, 0, &format, D3DPOOL_DEFAULT));
    TRUTH(width == 63 && height == 63 && levels == 6 && format == D3DFMT_A8R8G8B8);
    width = 9, format = D3DFMT_DXT5;
    OK(D3DXCheckCubeTextureRequirements(device, &width, NULL, 0, &format, D3DPOOL_DEFAULT));
    TRUTH((width == 12 || width == 16) && format == D3DFMT_DXT5);
    levels = 0;
    OK(D3DXCheckVolumeTextureRequirements(device, NULL, NULL, &depth, &levels, 0, NULL, D3DPOOL_DEFAULT));
    TRUTH(depth == 1 && levels == 9);
    EQUAL(D3DXCheckTextureRequirements(NULL, NULL, NULL, NULL, 0, NULL, D3DPOOL_DEFAULT), INVALIDCALL);
    EQUAL(D3DXCheckTextureRequirements(device, NULL, NULL, NULL, D3DUSAGE_WRITEONLY, NULL, D3DPOOL_DEFAULT), INVALIDCALL);

    IDirect3DTexture9 *t;
    IDirect3DCubeTexture9 *c;
    IDirect3DVolumeTexture9 *v;
    D3DSURFACE_DESC desc;
    D3DVOLUME_DESC box;
    OK(D3DXCreateTexture(device, 0, 16, 0, D3DUSAGE_RENDERTARGET, 0, D3DPOOL_DEFAULT, &t));
    OK(IDirect3DTexture9_GetLevelDesc(t, 4, &desc));
    TRUTH(desc.Height == 1 && desc.Usage == D3DUSAGE_RENDERTARGET && desc.Format == D3DFMT_A8R8G8B8);
    LAST_RELEASE(t);
    OK(D3DXCreateCubeTexture(device, DEFAULT, 2, 0, D3DFMT_DXT1, D3DPOOL_MANAGED, &c));
    OK(IDirect3DCubeTexture9_GetLevelDesc(c, 1, &desc));
    TRUTH(desc.Width == 128 && desc.Pool == D3DPOOL_MANAGED && IDirect3DCubeTexture9_GetLevelCount(c) == 2);
    LAST_RELEASE(c);
    OK(D3DXCreateVolumeTexture(device, 2, 4, 8, 1, 0, D3DFMT_R8G8B8, D3DPOOL_SCRATCH, &v));
    OK(IDirect3DVolumeTexture9_GetLevelDesc(v, 0, &box));
    TRUTH(box.Width == 2 && box.Height == 4 && box.Depth == 8 && box.Format == D3DFMT_R8G8B8);
    LAST_RELEASE(v);

    /* A vendor's format is kept wherever the device has it. */
    D3DFORMAT intz = MAKEFOURCC('I', 'N', 'T', 'Z');
    if (SUCCEEDED(IDirect3DDevice9_CreateTexture(device, 8, 8, 1, D3DUSAGE_DEPTHSTENCIL, intz, D3DPOOL_DEFAULT, &t, NULL))) {
        LAST_RELEASE(t);
        OK(D3DXCreateTexture(device, 8, 8, 1, D3DUSAGE_DEPTHSTENCIL, intz, D3DPOOL_DEFAULT, &t));
        OK(IDirect3DTexture9_GetLevelDesc(t, 0, &desc));
        EQUAL(desc.Format, intz);
        LAST_RELEASE(t);
    }
    EQUAL(D3DXCreateTexture(NULL, 4, 4, 1, 0, 0, D3DPOOL_MANAGED, &t), INVALIDCALL);
    EQUAL(D3DXCreateTexture(device, 4, 4, 1, 0, 0, D3DPOOL_MANAGED, NULL), INVALIDCALL);
    EQUAL(D3DXCreateTexture(device, 4, 4, 1, D3DUSAGE_RENDERTARGET, 0, D3DPOOL_MANAGED, &t), INVALIDCALL);
}

/* Checks a texture loaded from a test image, down to its second level, and releases it. */
static void check_loaded(void *texture, int levels, int z)
{
    BOOL is_volume = IDirect3DBaseTexture9_GetType((IDirect3DBaseTexture9 *)texture) == D3DRTYPE_VOLUMETEXTURE;
    EQUAL(IDirect3DBaseTexture9_GetLevelCount((IDirect3DBaseTexture9 *)texture), levels);
    EQUAL(texture_texel(texture, 0, 7, 2, z), texel(7, 2, z));
    if (levels > 1) EQUAL(texture_texel(texture, 1, 1, 3, is_volume ? 0 : z), texel(2, 6, z) + 0x010200 - (is_volume ? 20 : 0));
    LAST_RELEASE(texture);
}

static void test_load_textures(void)
{
    D3DXIMAGE_INFO info;
    void *t;
#define LOAD(Kind, KIND, z, sizes, From, AW, ...) \
    strcpy(context, #Kind #From #AW); \
    OK(D3DXCreate##Kind##From##AW(device, __VA_ARGS__, (void *)&t)); \
    check_loaded(t, 4, z); \
    OK(D3DXCreate##Kind##From##Ex##AW(device, __VA_ARGS__, sizes, 2, 0, 0, D3DPOOL_SYSTEMMEM, DEFAULT, 0, 0, &info, NULL, (void *)&t)); \
    check_info(&info, D3DRTYPE_##KIND); \
    check_loaded(t, 2, z);
#define TWO_SIZES 8, D3DX_FROM_FILE
#define THREE_SIZES 0, DEFAULT, 2
#define LOAD_FLAT(...) LOAD(Texture, TEXTURE, 0, TWO_SIZES, __VA_ARGS__)
#define LOAD_CUBE(...) LOAD(CubeTexture, CUBETEXTURE, 5, 8, __VA_ARGS__)
#define LOAD_VOLUME(...) LOAD(VolumeTexture, VOLUMETEXTURE, 1, THREE_SIZES, __VA_ARGS__)
    EACH_SOURCE(LOAD_FLAT, flat)
    EACH_SOURCE(LOAD_CUBE, cube)
    EACH_SOURCE(LOAD_VOLUME, volume)
}

static HRESULT load(DWORD usage, D3DFORMAT format, D3DPOOL pool, DWORD filter, D3DCOLOR key, IDirect3DTexture9 **t)
{
    return D3DXCreateTextureFromFileInMemoryEx(device, flat.words, flat.size, 0, 0, 0, usage, format, pool, filter, DEFAULT, key, NULL, NULL, t);
}

static void test_load_arguments(void)
{
    IDirect3DTexture9 *t;
    PALETTEENTRY palette[256] = {0};
    OK(D3DXCreateTextureFromResourceExA(device, module, "PICTURE", 4, 16, 1, 0, 0, D3DPOOL_MANAGED, D3DX_FILTER_POINT, DEFAULT,
                                        texel(2, 0, 0), NULL, palette, &t));
    EQUAL(texture_texel(t, 0, 3, 15, 0), texel(6, 7, 0));
    EQUAL(texture_texel(t, 0, 1, 1, 0), 0);
    EQUAL(palette[255].peFlags, 255);
    LAST_RELEASE(t);

    EQUAL(D3DXCreateTextureFromFileA(NULL, flat.file, &t), INVALIDCALL);
    EQUAL(D3DXCreateTextureFromFileA(device, NULL, &t), INVALIDCALL);
    EQUAL(D3DXCreateTextureFromFileA(device, flat.file, NULL), INVALIDCALL);
    EQUAL(D3DXCreateTextureFromFileA(device, "missing.dds", &t), D3DXERR_INVALIDDATA);
    EQUAL(D3DXCreateTextureFromResourceA(NULL, module, "MISSING", &t), INVALIDCALL);
    EQUAL(D3DXCreateTextureFromResourceA(device, module, NULL, &t), D3DXERR_INVALIDDATA);
    EQUAL(D3DXCreateTextureFromFileInMemory(device, flat.words, 0, &t), INVALIDCALL);
    EQUAL(D3DXCreateCubeTextureFromFileA(device, flat.file, (void *)&t), E_FAIL);
    EQUAL(load(0, 0, D3DPOOL_MANAGED, 0, 0, &t), INVALIDCALL);
    EQUAL(load(0, 0, D3DPOOL_MANAGED, 6, 0, &t), INVALIDCALL);
    EQUAL(load(0, 0, 4, DEFAULT, 0, &t), INVALIDCALL);
    EQUAL(load(D3DUSAGE_DYNAMIC, 0, D3DPOOL_MANAGED, DEFAULT, 0, &t), INVALIDCALL);

    /* An address that cannot be read or written makes Go panic, and the panic must end in the DLL. */
    void *locked = VirtualAlloc(NULL, 4096, MEM_RESERVE, PAGE_NOACCESS);
    EQUAL(D3DXCreateTextureFromFileInMemory(device, locked, 4096, &t), E_FAIL);
    EQUAL(load(0, 0, D3DPOOL_MANAGED, DEFAULT, 0, locked), E_FAIL);
}

static void test_pools(void)
{
    static const struct { DWORD usage; D3DPOOL pool; } places[] = {
        {0, D3DPOOL_DEFAULT}, {0, D3DPOOL_MANAGED}, {0, D3DPOOL_SYSTEMMEM}, {0, D3DPOOL_SCRATCH},
        {D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT}, {D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT},
        {D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_DEFAULT}, {D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_MANAGED},
        {D3DUSAGE_DYNAMIC | D3DUSAGE_AUTOGENMIPMAP, D3DPOOL_DEFAULT},
    };
    for (size_t i = 0; i < ARRAYSIZE(places); i++) {
        DWORD usage = places[i].usage, green[4] = {0xFF00FF00, 0xFF00FF00, 0xFF00FF00, 0xFF00FF00};
        D3DPOOL pool = places[i].pool;
        int levels = usage & D3DUSAGE_AUTOGENMIPMAP ? 1 : 4;
        sprintf(context, "usage %#lx, pool %d:", usage, pool);
        IDirect3DTexture9 *t;
        IDirect3DSurface9 *s;
        D3DSURFACE_DESC desc;
        ID3DXBuffer *saved;
        OK(load(usage, 0, pool, DEFAULT, 0, &t));
        OK(IDirect3DTexture9_GetSurfaceLevel(t, 0, &s));
        OK(IDirect3DTexture9_GetLevelDesc(t, 0, &desc));
        TRUTH(desc.Usage == usage && desc.Pool == pool);
        if (pool <= D3DPOOL_MANAGED) EQUAL(drawn_texel(device, t, 4, 4, 0), texel(4, 4, 0));
        OK(D3DXSaveSurfaceToFileInMemory(&saved, D3DXIFF_DDS, s, NULL, NULL));
        EQUAL(memcmp((DWORD *)ID3DXBuffer_GetBufferPointer(saved) + 32, flat.words + 32, 256), 0);
        LAST_RELEASE(saved);
        OK(D3DXLoadSurfaceFromMemory(s, NULL, &(RECT){4, 4, 6, 6}, green, D3DFMT_A8R8G8B8, 8, NULL, &(RECT){0, 0, 2, 2}, DEFAULT, 0));
        OK(D3DXFilterTexture((void *)t, NULL, DEFAULT, DEFAULT));
        if (pool <= D3DPOOL_MANAGED) EQUAL(drawn_texel(device, t, 4, 4, 0), green[0]);
        if (levels > 1) EQUAL(texture_texel(t, 1, 2, 2, 0), green[0]);
        IDirect3DSurface9_Release(s);
        check_loaded(t, levels, 0);

        IDirect3DCubeTexture9 *c;
        OK(D3DXCreateCubeTextureFromFileExA(device, cube.file, 0, 0, usage, 0, pool, DEFAULT, DEFAULT, 0, NULL, NULL, &c));
        check_loaded(c, levels, 3);

        IDirect3DVolumeTexture9 *v;
        if (usage & ~D3DUSAGE_DYNAMIC) continue;
        OK(D3DXCreateVolumeTextureFromFileExA(device, volume.file, 0, 0, 0, 0, usage, 0, pool, DEFAULT, DEFAULT, 0, NULL, NULL, &v));
        if (usage || pool != D3DPOOL_DEFAULT) {
            check_loaded(v, 4, 1);
            continue;
        }
        IDirect3DVolume9 *top;
        EQUAL(drawn_texel(device, v, 7, 2, .75f), texel(7, 2, 1));
        OK(IDirect3DVolumeTexture9_GetVolumeLevel(v, 0, &top));
        EQUAL(D3DXLoadVolumeFromFileA(top, NULL, NULL, volume.file, NULL, DEFAULT, 0, NULL), INVALIDCALL);
        IDirect3DVolume9_Release(top);
        LAST_RELEASE(v);
    }
}

static void WINAPI fill_2d(D3DXVECTOR4 *out, const D3DXVECTOR2 *at, const D3DXVECTOR2 *size, void *calls)
{
    *out = (D3DXVECTOR4){at->x, at->y, size->x, 1};
    ++*(int *)calls;
}

static void WINAPI fill_3d(D3DXVECTOR4 *out, const D3DXVECTOR3 *at, const D3DXVECTOR3 *size, void *calls)
{
    *out = (D3DXVECTOR4){at->x, at->z, size->z, 1};
    ++*(int *)calls;
}

static void WINAPI fill_flat(D3DXVECTOR4 *out, const D3DXVECTOR2 *at, const D3DXVECTOR2 *size, void *red)
{
    /* A fill function may call the DLL. */
    OK(D3DXGetImageInfoFromFileInMemory(flat.words, flat.size, NULL));
    *out = (D3DXVECTOR4){red != NULL, 0, red == NULL, 1};
}

static void test_surfaces(void)
{
    IDirect3DSurface9 *s, *other;
    D3DXIMAGE_INFO info;
    int x = 0;
    OK(IDirect3DDevice9_CreateOffscreenPlainSurface(device, 8, 8, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM, &s, NULL));
#define LOAD_SURFACE(From, AW, ...) \
    OK(D3DXLoadSurface##From##AW(s, NULL, &(RECT){x, 1, x + 1, 2}, __VA_ARGS__, &(RECT){7 - x, 5, 8 - x, 6}, DEFAULT, 0, &info)); \
    check_info(&info, D3DRTYPE_TEXTURE); \
    EQUAL(surface_texel(s, x, 1), texel(7 - x, 5, 0)); \
    x++;
    EACH_SOURCE(LOAD_SURFACE, flat)

    /* Indices, with a palette and a key. */
    PALETTEENTRY palette[256] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
    OK(D3DXLoadSurfaceFromMemory(s, NULL, &(RECT){0, 0, 2, 2}, "\1\0\1", D3DFMT_P8, 0, palette, &(RECT){1, 0, 3, 2}, D3DX_FILTER_NONE, 0x08050607));
    EQUAL(surface_texel(s, 0, 1), 0x04010203);
    EQUAL(surface_texel(s, 1, 1), 0);

    /* To and from a render target that cannot be locked, and a multisampled one. */
    OK(IDirect3DDevice9_CreateRenderTarget(device, 8, 8, D3DFMT_A8R8G8B8, 0, 0, FALSE, &other, NULL));
    OK(D3DXLoadSurfaceFromFileA(other, NULL, NULL, flat.file, NULL, DEFAULT, 0, NULL));
    OK(D3DXLoadSurfaceFromSurface(s, NULL, &(RECT){0, 0, 4, 4}, other, NULL, &(RECT){4, 4, 8, 8}, D3DX_FILTER_NONE, 0));
    EQUAL(surface_texel(s, 1, 2), texel(5, 6, 0));
    LAST_RELEASE(other);
    if (SUCCEEDED(IDirect3DDevice9_CreateRenderTarget(device, 8, 8, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES, 0, FALSE, &other, NULL))) {
        OK(IDirect3DDevice9_ColorFill(device, other, NULL, 0xFF123456));
        OK(D3DXLoadSurfaceFromSurface(other, NULL, NULL, s, NULL, NULL, DEFAULT, 0));
        OK(D3DXLoadSurfaceFromSurface(s, NULL, NULL, other, NULL, NULL, DEFAULT, 0));
        EQUAL(surface_texel(s, 1, 2), 0xFF123456);
        LAST_RELEASE(other);
    }

    /* DXT1 in the default pool: every level down to 1x1, and then one block. */
    IDirect3DTexture9 *t;
    OK(D3DXCreateTexture(device, 8, 8, 0, 0, D3DFMT_DXT1, D3DPOOL_DEFAULT, &t));
    OK(D3DXFillTexture(t, fill_flat, (void *)1));
    OK(IDirect3DTexture9_GetSurfaceLevel(t, 0, &other));
    OK(D3DXLoadSurfaceFromMemory(other, NULL, &(RECT){4, 4, 8, 8}, &(DWORD){0xFF00FF00}, D3DFMT_A8R8G8B8, 4, NULL, &(RECT){0, 0, 1, 1}, DEFAULT, 0));
    EQUAL(drawn_texel(device, t, 3, 4, 0), 0xFFFF0000);
    EQUAL(drawn_texel(device, t, 4, 4, 0), 0xFF00FF00);
    EQUAL(D3DXLoadSurfaceFromSurface(s, NULL, NULL, other, NULL, NULL, DEFAULT, 0), INVALIDCALL);
    IDirect3DSurface9_Release(other);
    LAST_RELEASE(t);

    RECT one = {0, 0, 1, 1};
    EQUAL(D3DXLoadSurfaceFromFileA(NULL, NULL, NULL, flat.file, NULL, DEFAULT, 0, NULL), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromFileA(s, NULL, NULL, NULL, NULL, DEFAULT, 0, NULL), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromFileA(s, NULL, NULL, flat.file, NULL, 0, 0, NULL), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromSurface(s, NULL, NULL, NULL, NULL, NULL, DEFAULT, 0), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromMemory(s, NULL, NULL, NULL, D3DFMT_A8R8G8B8, 4, NULL, &one, DEFAULT, 0), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromMemory(s, NULL, NULL, &x, D3DFMT_A8R8G8B8, 4, NULL, NULL, DEFAULT, 0), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromMemory(s, NULL, NULL, &x, D3DFMT_UNKNOWN, 4, NULL, &one, DEFAULT, 0), E_FAIL);
    EQUAL(D3DXLoadSurfaceFromMemory(s, NULL, NULL, &x, D3DFMT_A8R8G8B8, 4, NULL, &(RECT){-2, -2, -1, -1}, DEFAULT, 0), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromMemory(s, NULL, &(RECT){0, 0, 9, 1}, &x, D3DFMT_A8R8G8B8, 4, NULL, &one, DEFAULT, 0), INVALIDCALL);
    EQUAL(D3DXLoadSurfaceFromMemory(s, NULL, &(RECT){1, 1, 1, 1}, &x, D3DFMT_A8R8G8B8, 4, NULL, &one, D3DX_FILTER_NONE, 0), D3D_OK);
    LAST_RELEASE(s);
}

static void test_volumes(void)
{
    IDirect3DVolumeTexture9 *t;
    IDirect3DVolume9 *v, *small;
    D3DXIMAGE_INFO info;
    UINT x = 0;
    OK(IDirect3DDevice9_CreateVolumeTexture(device, 8, 8, 2, 2, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &t, NULL));
    OK(IDirect3DVolumeTexture9_GetVolumeLevel(t, 0, &v));
    OK(IDirect3DVolumeTexture9_GetVolumeLevel(t, 1, &small));
#define LOAD_VOLUME_PART(From, AW, ...) \
    OK(D3DXLoadVolume##From##AW(v, NULL, &(D3DBOX){x, 1, x + 1, 2, 0, 1}, __VA_ARGS__, &(D3DBOX){7 - x, 5, 8 - x, 6, 1, 2}, DEFAULT, 0, &info)); \
    check_info(&info, D3DRTYPE_VOLUMETEXTURE); \
    EQUAL(volume_texel(v, x, 1, 0), texel(7 - x, 5, 1)); \
    x++;
    EACH_SOURCE(LOAD_VOLUME_PART, volume)
    D3DBOX all = {0, 0, 8, 8, 0, 2};
    OK(D3DXLoadVolumeFromMemory(v, NULL, NULL, volume.words + 32, D3DFMT_A8R8G8B8, 32, 256, NULL, &all, DEFAULT, 0));
    EQUAL(volume_texel(v, 6, 7, 1), texel(6, 7, 1));
    OK(D3DXLoadVolumeFromVolume(small, NULL, NULL, v, NULL, &(D3DBOX){4, 4, 8, 8, 1, 2}, D3DX_FILTER_NONE, 0));
    EQUAL(volume_texel(small, 1, 2, 0), texel(5, 6, 1));
    EQUAL(D3DXLoadVolumeFromMemory(v, NULL, NULL, &x, D3DFMT_A8R8G8B8, 0, 0, NULL, &(D3DBOX){0}, DEFAULT, 0), E_FAIL);
    EQUAL(D3DXLoadVolumeFromMemory(v, NULL, &(D3DBOX){0, 0, 8, 8, 0, 3}, volume.words, D3DFMT_A8R8G8B8, 32, 256, NULL, &all, DEFAULT, 0), INVALIDCALL);
    EQUAL(D3DXLoadVolumeFromVolume(v, NULL, NULL, NULL, NULL, NULL, DEFAULT, 0), INVALIDCALL);
    IDirect3DVolume9_Release(small);
    IDirect3DVolume9_Release(v);
    LAST_RELEASE(t);
}

static void test_saving(void)
{
    IDirect3DTexture9 *t;
    IDirect3DCubeTexture9 *c;
    IDirect3DVolumeTexture9 *vt;
    IDirect3DSurface9 *s;
    IDirect3DVolume9 *v;
    ID3DXBuffer *b;
    OK(D3DXCreateTextureFromFileA(device, flat.file, &t));
    OK(D3DXCreateCubeTextureFromFileExA(device, cube.file, 0, 1, 0, 0, D3DPOOL_DEFAULT, DEFAULT, DEFAULT, 0, NULL, NULL, &c));
    OK(D3DXCreateVolumeTextureFromFileA(device, volume.file, &vt));
    OK(IDirect3DTexture9_GetSurfaceLevel(t, 0, &s));
    OK(IDirect3DVolumeTexture9_GetVolumeLevel(vt, 0, &v));
#define SAVE(Kind, texels, bytes, ...) \
    OK(D3DXSave##Kind##ToFileInMemory(&b, D3DXIFF_DDS, __VA_ARGS__)); \
    if (EQUAL(ID3DXBuffer_GetBufferSize(b), 128 + bytes)) EQUAL(memcmp((DWORD *)ID3DXBuffer_GetBufferPointer(b) + 32, texels, bytes), 0); \
    write_file(L"saved.dds", "old", 3); \
    OK(D3DXSave##Kind##ToFileA("saved.dds", D3DXIFF_DDS, __VA_ARGS__)); \
    TRUTH(file_holds(L"saved.dds", ID3DXBuffer_GetBufferPointer(b), 128 + bytes)); \
    OK(D3DXSave##Kind##ToFileW(L"\x4fdd.dds", D3DXIFF_DDS, __VA_ARGS__)); \
    TRUTH(file_holds(L"\x4fdd.dds", ID3DXBuffer_GetBufferPointer(b), 128 + bytes)); \
    LAST_RELEASE(b); \
    EQUAL(D3DXSave##Kind##ToFileInMemory(NULL, D3DXIFF_DDS, __VA_ARGS__), INVALIDCALL); \
    EQUAL(D3DXSave##Kind##ToFileA(NULL, D3DXIFF_DDS, __VA_ARGS__), INVALIDCALL); \
    EQUAL(D3DXSave##Kind##ToFileA("saved.dds", 9, __VA_ARGS__), INVALIDCALL);
    SAVE(Surface, flat.words + 32 + 16, 64, s, NULL, &(RECT){0, 2, 8, 4})
    SAVE(Volume, volume.words + 32 + 64, 256, v, NULL, &(D3DBOX){0, 0, 8, 8, 1, 2})
    SAVE(Texture, cube.words + 32, 6 * 256, (void *)c, NULL)
    EQUAL(D3DXSaveTextureToFileA("saved.dds", D3DXIFF_DDS, NULL, NULL), INVALIDCALL);

    for (D3DXIMAGE_FILEFORMAT format = D3DXIFF_BMP; format <= D3DXIFF_PFM; format++) {
        D3DXIMAGE_INFO info;
        IDirect3DTexture9 *again;
        sprintf(context, "file format %d:", format);
        OK(D3DXSaveTextureToFileInMemory(&b, format, (void *)t, NULL));
        OK(D3DXCreateTextureFromFileInMemoryEx(device, ID3DXBuffer_GetBufferPointer(b), ID3DXBuffer_GetBufferSize(b), 0, 0, 1, 0,
                                               D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, D3DX_FILTER_NONE, DEFAULT, 0, &info, NULL, &again));
        EQUAL(info.ImageFileFormat, format == D3DXIFF_DIB ? D3DXIFF_BMP : format);
        DWORD got = texture_texel(again, 0, 3, 5, 0), want = texel(3, 5, 0);
        for (int shift = 0; shift < 32; shift += 8)
            TRUTH(abs((BYTE)(got >> shift) - (BYTE)(want >> shift)) <= (format == D3DXIFF_JPG ? 4 : format == D3DXIFF_HDR));
        LAST_RELEASE(again);

        void *same;
        OK(ID3DXBuffer_QueryInterface(b, &IID_ID3DXBuffer, &same));
        OK(ID3DXBuffer_QueryInterface(b, &IID_IUnknown, &same));
        TRUTH(same == b);
        EQUAL(ID3DXBuffer_QueryInterface(b, &IID_IDirect3D9, &same), E_NOINTERFACE);
        EQUAL(ID3DXBuffer_Release(b), 2);
        EQUAL(ID3DXBuffer_Release(b), 1);
        LAST_RELEASE(b);
    }
    IDirect3DSurface9_Release(s);
    IDirect3DVolume9_Release(v);
    LAST_RELEASE(t);
    LAST_RELEASE(c);
    LAST_RELEASE(vt);
}

static void test_processing(void)
{
    IDirect3DTexture9 *t, *normals;
    IDirect3DCubeTexture9 *c;
    IDirect3DVolumeTexture9 *v;
    int calls = 0;
    OK(D3DXCreateTexture(device, 4, 4, 0, 0, 0, D3DPOOL_DEFAULT, &t));
    OK(D3DXFillTexture(t, fill_2d, &calls));
    EQUAL(calls, 16 + 4 + 1);
    EQUAL(texture_texel(t, 0, 3, 0, 0), 0xFFDF2040); /* 7/8, 1/8 and 1/4 */
    OK(D3DXCreateCubeTexture(device, 4, 1, 0, 0, D3DPOOL_MANAGED, &c));
    OK(D3DXFillCubeTexture(c, fill_3d, &calls));
    EQUAL(texture_texel(c, 0, 3, 0, 4), 0xFFBFFF00); /* on +Z: x is 3/4, z is 1, and a texel has no depth */
    OK(D3DXCreateVolumeTexture(device, 4, 4, 4, 1, 0, 0, D3DPOOL_MANAGED, &v));
    OK(D3DXFillVolumeTexture(v, fill_3d, &calls));
    EQUAL(texture_texel(v, 0, 0, 1, 3), 0xFF20DF40);
    EQUAL(calls, 21 + 96 + 64);

    /* Red rises by 1/4 a texel, so an amplitude of 3 gives a slope of 3/4 and the normal (-0.6, 0, 0.8). */
    OK(D3DXCreateTexture(device, 4, 4, 1, 0, 0, D3DPOOL_MANAGED, &normals));
    OK(D3DXComputeNormalMap(normals, t, NULL, D3DX_NORMALMAP_MIRROR, D3DX_CHANNEL_RED, 3));
    EQUAL(texture_texel(normals, 0, 1, 1, 0) & 0xFFFEF0F0, 0xFF3280E0);

    EQUAL(D3DXFillTexture(NULL, fill_2d, NULL), INVALIDCALL);
    EQUAL(D3DXFillTexture(t, NULL, NULL), INVALIDCALL);
    EQUAL(D3DXFilterTexture(NULL, NULL, 0, DEFAULT), INVALIDCALL);
    EQUAL(D3DXFilterTexture((void *)t, NULL, 3, DEFAULT), INVALIDCALL);
    EQUAL(D3DXFilterTexture((void *)t, NULL, 0, 0), INVALIDCALL);
    EQUAL(D3DXComputeNormalMap(normals, NULL, NULL, 0, D3DX_CHANNEL_RED, 1), INVALIDCALL);
    LAST_RELEASE(normals);
    LAST_RELEASE(t);
    LAST_RELEASE(c);
    LAST_RELEASE(v);
}

/* A device that notes the thread of each CreateTexture, and can be made to fail it. */
static struct { IDirect3DDevice9ExVtbl table; IDirect3DDevice9Vtbl *real; DWORD thread; int fail_after; } spy;

static HRESULT WINAPI spy_create(IDirect3DDevice9Ex *d, UINT w, UINT h, UINT levels, DWORD usage, D3DFORMAT format, D3DPOOL pool,
                                 IDirect3DTexture9 **out, HANDLE *shared)
{
    spy.thread = GetCurrentThreadId();
    if (spy.fail_after-- == 0) return D3DERR_OUTOFVIDEOMEMORY;
    return spy.real->CreateTexture((IDirect3DDevice9 *)d, w, h, levels, usage, format, pool, out, shared);
}

static DWORD WINAPI load_on_this_thread(void *unused)
{
    IDirect3DTexture9 *t;
    OK(D3DXCreateTextureFromFileExA(device, flat.file, 512, 512, 0, 0, D3DFMT_DXT1, D3DPOOL_DEFAULT, DEFAULT, DEFAULT, 0, NULL, NULL, &t));
    EQUAL(spy.thread, GetCurrentThreadId());
    LAST_RELEASE(t);
    return 0;
}

static void test_threads_and_device_failures(void)
{
    spy.real = (IDirect3DDevice9Vtbl *)device->lpVtbl;
    memcpy(&spy.table, spy.real, sizeof *spy.real);
    spy.table.CreateTexture = spy_create;
    device->lpVtbl = (IDirect3DDevice9Vtbl *)&spy.table;
    spy.fail_after = -1;
    load_on_this_thread(NULL);
    HANDLE thread = CreateThread(NULL, 0, load_on_this_thread, NULL, 0, NULL);
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);

    /* The default pool takes two textures, and either may fail. */
    for (int made = 0; made < 2; made++) {
        IDirect3DTexture9 *t;
        spy.fail_after = made;
        EQUAL(load(0, 0, D3DPOOL_DEFAULT, DEFAULT, 0, &t), D3DERR_OUTOFVIDEOMEMORY);
    }
    device->lpVtbl = spy.real;
}

static SIZE_T memory_after(int loads)
{
    for (int i = 0; i < loads; i++) {
        IDirect3DTexture9 *t;
        ID3DXBuffer *b;
        if (i % 16)
            OK(load(0, 0, i % 16 == 1 ? D3DPOOL_DEFAULT : D3DPOOL_MANAGED, DEFAULT, 0, &t));
        else
            OK(D3DXCreateTextureFromFileW(device, flat.wide_file, &t));
        if (i % 16 != 1) {
            OK(D3DXSaveTextureToFileInMemory(&b, D3DXIFF_DDS, (void *)t, NULL));
            LAST_RELEASE(b);
        }
        LAST_RELEASE(t);
        EQUAL(D3DXCreateTextureFromFileInMemory(device, flat.words, 200, &t), D3DXERR_INVALIDDATA);
    }
    PROCESS_MEMORY_COUNTERS counters;
    TRUTH(GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters));
    return counters.WorkingSetSize;
}

static void test_growth(void)
{
    /* The first loads bring Go's heap to its working size. Losing only a saved file each time would add 4.4 MB. */
    SIZE_T before = memory_after(3000), after = memory_after(10000);
    printf("working set: %lu KiB before 10000 loads, %lu KiB after\n", (unsigned long)(before >> 10), (unsigned long)(after >> 10));
    TRUTH(before > 0 && after < before + (3 << 20));
    TRUTH(DeleteFileW(flat.wide_file)); /* fails while any handle to it is open */
}

static void test_reasons(void)
{
    HANDLE from, to, saved = GetStdHandle(STD_ERROR_HANDLE);
    char text[512] = "";
    DWORD n = 0;
    TRUTH(CreatePipe(&from, &to, NULL, 4096));
    SetStdHandle(STD_ERROR_HANDLE, to);
    SetEnvironmentVariableA("D3DX9TEX_DEBUG", NULL);
    D3DXGetImageInfoFromFileA("quiet.dds", NULL);
    SetEnvironmentVariableA("D3DX9TEX_DEBUG", "1");
    D3DXGetImageInfoFromFileA("missing.dds", NULL);
    SetEnvironmentVariableA("D3DX9TEX_DEBUG", NULL);
    SetStdHandle(STD_ERROR_HANDLE, saved);
    CloseHandle(to);
    ReadFile(from, text, sizeof text - 1, &n, NULL);
    CloseHandle(from);
    TRUTH(strstr(text, "d3dx9tex: D3DXGetImageInfoFromFileA: ") == text && strstr(text, "missing.dds") && strstr(text, "D3DXERR_INVALIDDATA"));
}

static void test_9ex(void)
{
    IDirect3D9Ex *d3d;
    IDirect3DDevice9Ex *ex;
    IDirect3DTexture9 *t;
    D3DPRESENT_PARAMETERS params = {8, 8, .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
    OK(Direct3DCreate9Ex(D3D_SDK_VERSION, &d3d));
    OK(IDirect3D9Ex_CreateDeviceEx(d3d, 0, D3DDEVTYPE_HAL, GetDesktopWindow(), D3DCREATE_SOFTWARE_VERTEXPROCESSING, &params, NULL, &ex));
    EQUAL(D3DXCreateTextureFromFileA((void *)ex, flat.file, &t), INVALIDCALL);
    OK(D3DXCreateTextureFromFileExA((void *)ex, flat.file, 0, 0, 0, 0, 0, D3DPOOL_DEFAULT, DEFAULT, DEFAULT, 0, NULL, NULL, &t));
    check_loaded(t, 4, 0);
    LAST_RELEASE(ex);
    LAST_RELEASE(d3d);
}

int main(void)
{
    static void (*const tests[])(void) = {
        test_info, test_requirements, test_load_textures, test_load_arguments, test_pools, test_surfaces, test_volumes,
        test_saving, test_processing, test_threads_and_device_failures, test_reasons, test_9ex, test_growth,
    };
    setvbuf(stdout, NULL, _IONBF, 0);
    device = new_device();
    make_images();
    for (size_t i = 0; i < ARRAYSIZE(tests); i++) {
        sprintf(context, "test %d:", (int)i);
        tests[i]();
        /* Any resource that is still alive holds its device. */
        EQUAL(references(device), 1);
    }
    LAST_RELEASE(device);
    return verdict();
}
