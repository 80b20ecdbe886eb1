/* Assertions, test images and readback for the tests. None of it calls the DLL. */
#define COBJMACROS
#include <initguid.h>
#include <d3dx9.h>
#include <psapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int checks, failures;
static char context[80];

static inline BOOL equal(int line, const char *what, DWORD got, DWORD want)
{
    checks++;
    if (got == want) return TRUE;
    failures++;
    printf("line %d: %s %s is %#lx, want %#lx\n", line, context, what, got, want);
    return FALSE;
}
#define EQUAL(got, want) equal(__LINE__, #got, (DWORD)(got), (DWORD)(want))
#define TRUTH(x) EQUAL(!!(x), 1)
/* What follows a call that should work would crash without its result. */
#define OK(call) do { if (!EQUAL(call, D3D_OK)) exit(1); } while (0)
#define LAST_RELEASE(object) EQUAL(IUnknown_Release((IUnknown *)(object)), 0)

static inline ULONG references(void *object)
{
    IUnknown_AddRef((IUnknown *)object);
    return IUnknown_Release((IUnknown *)object);
}

/* The A8R8G8B8 texel of a test image. z is the slice or face. The mean of any 2x2 is exact. */
static inline DWORD texel(int x, int y, int z) { return 0xFF000000 | (16 + 2 * x) << 16 | (32 + 4 * y) << 8 | (10 + 40 * z); }

typedef struct {
    DWORD words[32 + 6 * 8 * 8];
    UINT size;
    const char *file;
    const WCHAR *wide_file;
    int id;
} image;

/* An 8x8 DDS: flat, a cube, or a volume of 2 slices. */
static inline void make_dds(image *im, D3DRESOURCETYPE kind)
{
    int layers = kind == D3DRTYPE_CUBETEXTURE ? 6 : kind == D3DRTYPE_VOLUMETEXTURE ? 2 : 1;
    DWORD header[32] = {0x20534444, 124, 0x1007, 8, 8, [19] = 32, 0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000, 0x1000};
    if (layers == 6) header[28] = 0xFE00;
    if (layers == 2) header[2] |= 0x800000, header[6] = 2, header[28] = 0x200000;
    memcpy(im->words, header, sizeof header);
    for (int i = 0; i < layers * 64; i++) im->words[32 + i] = texel(i % 8, i / 8 % 8, i / 64);
    im->size = 128 + layers * 256;
}

/* An 8x8 bitmap as a resource holds it: no file header, bottom row first. */
static inline void make_dib(image *im)
{
    BITMAPINFOHEADER header = {sizeof header, 8, 8, 1, 32};
    memcpy(im->words, &header, sizeof header);
    for (int i = 0; i < 64; i++) im->words[10 + i] = texel(i % 8, 7 - i / 8, 0) & 0xFFFFFF;
    im->size = sizeof header + 256;
}

static inline void write_file(const WCHAR *name, const void *bytes, size_t size)
{
    FILE *f = _wfopen(name, L"wb");
    if (!f || fwrite(bytes, 1, size, f) != size || fclose(f)) exit(2);
}

static inline BOOL file_holds(const WCHAR *name, const void *bytes, size_t size)
{
    static char found[8192];
    FILE *f = _wfopen(name, L"rb");
    if (!f) return FALSE;
    size_t n = fread(found, 1, sizeof found, f);
    fclose(f);
    DeleteFileW(name);
    return n == size && !memcmp(found, bytes, n);
}

/* Reads a texel of 32 bits. What cannot be locked is drawn back through a render target. */
static inline DWORD surface_texel(IDirect3DSurface9 *s, int x, int y)
{
    D3DLOCKED_RECT r;
    if (SUCCEEDED(IDirect3DSurface9_LockRect(s, &r, NULL, D3DLOCK_READONLY))) {
        DWORD value = ((DWORD *)((BYTE *)r.pBits + y * r.Pitch))[x];
        IDirect3DSurface9_UnlockRect(s);
        return value;
    }
    D3DSURFACE_DESC desc;
    IDirect3DDevice9 *device;
    IDirect3DSurface9 *target;
    OK(IDirect3DSurface9_GetDesc(s, &desc));
    OK(IDirect3DSurface9_GetDevice(s, &device));
    OK(IDirect3DDevice9_CreateRenderTarget(device, desc.Width, desc.Height, D3DFMT_A8R8G8B8, 0, 0, TRUE, &target, NULL));
    OK(IDirect3DDevice9_StretchRect(device, s, NULL, target, NULL, D3DTEXF_NONE));
    DWORD value = surface_texel(target, x, y);
    IDirect3DSurface9_Release(target);
    IDirect3DDevice9_Release(device);
    return value;
}

static inline DWORD volume_texel(IDirect3DVolume9 *v, int x, int y, int z)
{
    D3DLOCKED_BOX b;
    OK(IDirect3DVolume9_LockBox(v, &b, NULL, D3DLOCK_READONLY));
    DWORD value = ((DWORD *)((BYTE *)b.pBits + z * b.SlicePitch + y * b.RowPitch))[x];
    IDirect3DVolume9_UnlockBox(v);
    return value;
}

static inline DWORD texture_texel(void *texture, int level, int x, int y, int z)
{
    void *part;
    D3DRESOURCETYPE kind = IDirect3DBaseTexture9_GetType((IDirect3DBaseTexture9 *)texture);
    if (kind == D3DRTYPE_VOLUMETEXTURE)
        OK(IDirect3DVolumeTexture9_GetVolumeLevel((IDirect3DVolumeTexture9 *)texture, level, (IDirect3DVolume9 **)&part));
    else if (kind == D3DRTYPE_CUBETEXTURE)
        OK(IDirect3DCubeTexture9_GetCubeMapSurface((IDirect3DCubeTexture9 *)texture, z, level, (IDirect3DSurface9 **)&part));
    else
        OK(IDirect3DTexture9_GetSurfaceLevel((IDirect3DTexture9 *)texture, level, (IDirect3DSurface9 **)&part));
    DWORD value = kind == D3DRTYPE_VOLUMETEXTURE ? volume_texel(part, x, y, z) : surface_texel(part, x, y);
    IUnknown_Release((IUnknown *)part);
    return value;
}

/* Draws a texture over an 8x8 target, and returns what the GPU made of one texel. */
static inline DWORD drawn_texel(IDirect3DDevice9 *device, void *texture, int x, int y, float w)
{
    float quad[4][7] = {{-.5f, -.5f, 0, 1, 0, 0, w}, {7.5f, -.5f, 0, 1, 1, 0, w}, {-.5f, 7.5f, 0, 1, 0, 1, w}, {7.5f, 7.5f, 0, 1, 1, 1, w}};
    IDirect3DSurface9 *target, *before;
    OK(IDirect3DDevice9_CreateRenderTarget(device, 8, 8, D3DFMT_A8R8G8B8, 0, 0, TRUE, &target, NULL));
    OK(IDirect3DDevice9_GetRenderTarget(device, 0, &before));
    OK(IDirect3DDevice9_SetRenderTarget(device, 0, target));
    OK(IDirect3DDevice9_SetFVF(device, D3DFVF_XYZRHW | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0)));
    OK(IDirect3DDevice9_SetTexture(device, 0, texture));
    OK(IDirect3DDevice9_BeginScene(device));
    OK(IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2, quad, sizeof quad[0]));
    OK(IDirect3DDevice9_EndScene(device));
    OK(IDirect3DDevice9_SetTexture(device, 0, NULL));
    OK(IDirect3DDevice9_SetRenderTarget(device, 0, before));
    DWORD value = surface_texel(target, x, y);
    IDirect3DSurface9_Release(before);
    IDirect3DSurface9_Release(target);
    return value;
}

static inline IDirect3DDevice9 *new_device(void)
{
    IDirect3DDevice9 *device;
    IDirect3D9 *d3d = Direct3DCreate9(D3D_SDK_VERSION);
    D3DPRESENT_PARAMETERS params = {8, 8, .SwapEffect = D3DSWAPEFFECT_DISCARD, .Windowed = TRUE};
    OK(d3d ? IDirect3D9_CreateDevice(d3d, 0, D3DDEVTYPE_HAL, GetDesktopWindow(), D3DCREATE_SOFTWARE_VERTEXPROCESSING, &params, &device) : E_FAIL);
    IDirect3D9_Release(d3d);
    return device;
}

/* Runs a command, and returns its exit code. What it prints goes to text, if that is not null. */
static inline DWORD run_child(const char *command, char *text, DWORD size)
{
    char line[512];
    HANDLE from = NULL, to = GetStdHandle(STD_OUTPUT_HANDLE);
    if (text) TRUTH(CreatePipe(&from, &to, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE}, 1 << 16));
    STARTUPINFOA start = {sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = to, .hStdError = to};
    PROCESS_INFORMATION child;
    DWORD code = -1, length = 0;
    if (!TRUTH(CreateProcessA(NULL, strcpy(line, command), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))) exit(1);
    if (!EQUAL(WaitForSingleObject(child.hProcess, 120000), WAIT_OBJECT_0)) TerminateProcess(child.hProcess, 1);
    GetExitCodeProcess(child.hProcess, &code);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    if (text) {
        CloseHandle(to);
        ReadFile(from, text, size - 1, &length, NULL);
        text[length] = 0;
        CloseHandle(from);
    }
    return code;
}

static inline int verdict(void)
{
    printf("%d checks, %d failed\n%s\n", checks, failures, failures ? "FAIL" : "PASS");
    return failures != 0;
}
