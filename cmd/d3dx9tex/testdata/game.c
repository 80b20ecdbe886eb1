/*
 * A program that knows nothing of texkiln: it imports d3dx9_43.dll. It is run with only our
 * file of that name beside it, and must draw through that with its own state intact.
 */
#include "check.h"
#include "process.h"

static BOOL system_d3dx_is_loaded(void)
{
    char path[MAX_PATH];
    GetSystemDirectoryA(path, MAX_PATH);
    return GetModuleHandleA(strcat(path, "\\d3dx9_43.dll")) != NULL;
}

int main(void)
{
    static image flat;
    make_dds(&flat, D3DRTYPE_TEXTURE);
    write_file(L"game.dds", flat.words, flat.size);
    SetUnhandledExceptionFilter(crash_handler);
    IDirect3DDevice9 *device = new_device(); /* which leaves a 32-bit thread in single precision */
    DWORD mode = float_mode();
    UINT error_mode = GetErrorMode();
    TRUTH(!IS_32_BIT || mode >> 16 == 0x3F);
    ULONGLONG before = address_space().taken;

    IDirect3DTexture9 *t;
    OK(D3DXCreateTextureFromFileA(device, "game.dds", &t));
    TRUTH(!system_d3dx_is_loaded()); /* so it was ours that did that */
    if (IS_32_BIT) {
        MODULEINFO dll;
        TRUTH(GetModuleInformation(GetCurrentProcess(), GetModuleHandleA("d3dx9_43.dll"), &dll, sizeof dll));
        ULONGLONG taken = address_space().taken - before + dll.SizeOfImage;
        printf("address space after one load: %.0f MiB\n", mebibytes(taken));
        TRUTH(taken <= 64 * MIB);
    }
    EQUAL(float_mode(), mode);
    EQUAL(drawn_texel(device, t, 5, 2, 0), texel(5, 2, 0));
    EQUAL(IDirect3DTexture9_GetLevelCount(t), 4);

    /* The rest is the system's, and takes our textures. The first call and the second go different ways. */
    for (int i = 1; i <= 2; i++) {
        D3DXMATRIX m;
        TRUTH(D3DXMatrixOrthoOffCenterLH(&m, 0, 4 * i, -8, 8, 1, 3) == &m);
        TRUTH(m._11 == .5f / i && m._22 == .125f && m._33 == .5f && m._41 == -1 && m._43 == -.5f);
    }
    TRUTH(system_d3dx_is_loaded());
    ID3DXSprite *sprite;
    OK(D3DXCreateSprite(device, &sprite));
    OK(IDirect3DDevice9_BeginScene(device));
    OK(sprite->lpVtbl->Begin(sprite, 0));
    OK(sprite->lpVtbl->Draw(sprite, t, NULL, NULL, NULL, 0xFFFFFFFF));
    OK(sprite->lpVtbl->End(sprite));
    OK(IDirect3DDevice9_EndScene(device));
    LAST_RELEASE(sprite);

    EQUAL(float_mode(), mode);
    EQUAL(GetErrorMode(), error_mode);
    TRUTH(crash_is_handled());
    IDirect3DTexture9_Release(t);
    return verdict();
}
