/* Calls every export of d3dx11tex.dll as a C program would. It prints PASS if all is well. */
#include "check.h"

#include "../d3dx11tex.h"

#define D3DERR_INVALIDCALL ((HRESULT)0x8876086C)
#define UNTOUCHED 0x1234
#define RGBA DXGI_FORMAT_R8G8B8A8_UNORM
#define CUBE D3D11_RESOURCE_MISC_TEXTURECUBE

static image images[] = {
    {"flat", 3, 8, 1, 1, 0, D3D11_SRV_DIMENSION_TEXTURE2D},    {"array", 3, 8, 1, 3, 0, D3D11_SRV_DIMENSION_TEXTURE2DARRAY},
    {"cube", 3, 8, 1, 6, CUBE, D3D11_SRV_DIMENSION_TEXTURECUBE}, {"cubes", 3, 8, 1, 12, CUBE, D3D11_SRV_DIMENSION_TEXTURECUBEARRAY},
    {"volume", 4, 8, 2, 1, 0, D3D11_SRV_DIMENSION_TEXTURE3D},  {"line", 2, 1, 1, 1, 0, D3D11_SRV_DIMENSION_TEXTURE1D},
    {"lines", 2, 1, 1, 2, 0, D3D11_SRV_DIMENSION_TEXTURE1DARRAY},
};
static image *const flat = &images[0], *const array = &images[1];
static const WCHAR wide_file[] = L"\x77f3.dds";
static HMODULE module;

static D3DX11_IMAGE_LOAD_INFO defaults(void)
{
    D3DX11_IMAGE_LOAD_INFO load;
    memset(&load, 0xFF, sizeof load);
    load.Format = DXGI_FORMAT_FROM_FILE, load.pSrcInfo = NULL;
    return load;
}

static ID3D11Resource *create(image *im, D3DX11_IMAGE_LOAD_INFO *load)
{
    ID3D11Resource *texture;
    OK(D3DX11CreateTextureFromMemory(device, im->words, im->size, load, NULL, &texture, NULL));
    return texture;
}

static void make_images(void)
{
    WCHAR self[MAX_PATH];
    GetModuleFileNameW(NULL, self, MAX_PATH);
    TRUTH(CopyFileW(self, L"resources11.exe", FALSE));
    HANDLE update = BeginUpdateResourceW(L"resources11.exe", TRUE);
    for (size_t i = 0; i < ARRAYSIZE(images); i++) {
        make_dds(&images[i]);
        TRUTH(UpdateResourceA(update, RT_RCDATA, MAKEINTRESOURCEA(i + 1), 0, images[i].words, images[i].size));
    }
    struct { BITMAPINFOHEADER header; DWORD texel; } bitmap = {{sizeof bitmap.header, 1, 1, 1, 32}, 0x102030};
    TRUTH(UpdateResourceA(update, RT_BITMAP, "PICTURE", 0, &bitmap, sizeof bitmap));
    TRUTH(EndUpdateResourceW(update, FALSE));
    TRUTH(module = LoadLibraryExW(L".\\resources11.exe", NULL, LOAD_LIBRARY_AS_DATAFILE));
}

static void check_info(image *im, D3DX11_IMAGE_INFO *info)
{
    D3DX11_IMAGE_INFO want = {8, im->height, im->depth, im->items, 1, im->misc, RGBA, im->dimension, D3DX11_IFF_DDS};
    EQUAL(memcmp(info, &want, sizeof want), 0);
    memset(info, 0, sizeof *info);
}

/* Checks the last texel of the file, and the first of the second of the four levels. */
static void check_texels(image *im, ID3D11Resource *texture)
{
    UINT last = im->items - 1;
    DWORD half_a_step = 1 + (im->height > 1) * 0x200 + (im->depth > 1) * 0xA0000;
    EQUAL(read_texel(texture, 4 * last, 7, im->height - 1, im->depth - 1), texel(7, im->height - 1, last + im->depth - 1));
    EQUAL(read_texel(texture, 4 * last + 1, 0, 0, 0), texel(0, 0, last) + half_a_step);
}

static void check_view(image *im, ID3D11ShaderResourceView *view)
{
    D3D11_SHADER_RESOURCE_VIEW_DESC desc;
    ID3D11Resource *texture;
    ID3D11ShaderResourceView_GetDesc(view, &desc);
    EQUAL(desc.Format, RGBA), EQUAL(desc.ViewDimension, im->view), EQUAL(desc.Texture2D.MipLevels, 4);
    ID3D11ShaderResourceView_GetResource(view, &texture);
    check_texels(im, texture);
    LAST_RELEASE(view);
    LAST_RELEASE(texture);
}

#define EACH_FORM(From, ...) \
    do { \
        HRESULT results[3] = {UNTOUCHED, UNTOUCHED, UNTOUCHED}; \
        sprintf(subject, "%s from " #From ":", im->name); \
        OK(D3DX11GetImageInfoFrom##From(__VA_ARGS__, NULL, &info, &results[0])); \
        check_info(im, &info); \
        OK(D3DX11CreateTextureFrom##From(device, __VA_ARGS__, &load, NULL, &texture, &results[1])); \
        check_info(im, &info); \
        check_texels(im, texture); \
        LAST_RELEASE(texture); \
        OK(D3DX11CreateShaderResourceViewFrom##From(device, __VA_ARGS__, NULL, NULL, &view, &results[2])); \
        check_view(im, view); \
        EQUAL(results[0] | results[1] | results[2], S_OK); \
    } while (0)

static void test_sources(void)
{
    D3DX11_IMAGE_INFO info;
    D3DX11_IMAGE_LOAD_INFO load = defaults();
    ID3D11Resource *texture;
    ID3D11ShaderResourceView *view;
    load.pSrcInfo = &info;
    for (size_t i = 0; i < ARRAYSIZE(images); i++) {
        image *im = &images[i];
        write_file(L"image.dds", im->words, im->size);
        write_file(wide_file, im->words, im->size);
        EACH_FORM(FileA, "image.dds");
        EACH_FORM(FileW, wide_file);
        EACH_FORM(ResourceA, module, MAKEINTRESOURCEA(i + 1));
        EACH_FORM(ResourceW, module, MAKEINTRESOURCEW(i + 1));
        EACH_FORM(Memory, im->words, im->size);
    }
    TRUTH(DeleteFileW(L"image.dds") && DeleteFileW(wide_file));
    OK(D3DX11CreateTextureFromResourceW(device, module, L"PICTURE", &load, NULL, &texture, NULL));
    EQUAL(info.ImageFileFormat, D3DX11_IFF_BMP), EQUAL(read_texel(texture, 0, 0, 0, 0), 0xFF302010);
    LAST_RELEASE(texture);
}

static void test_load_info(void)
{
    static const D3D11_TEXTURE2D_DESC wanted[] = {
        {8, 8, 2, 1, RGBA, {1}, D3D11_USAGE_IMMUTABLE, D3D11_BIND_SHADER_RESOURCE},
        {8, 8, 1, 1, RGBA, {1}, D3D11_USAGE_DYNAMIC, D3D11_BIND_SHADER_RESOURCE, D3D11_CPU_ACCESS_WRITE},
        {8, 8, 4, 1, RGBA, {1}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE},
        {5, 3, 3, 1, RGBA, {1}, D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET, 0, D3D11_RESOURCE_MISC_GENERATE_MIPS},
        {8, 8, 4, 1, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, {1}, D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE},
    };
    for (size_t i = 0; i < ARRAYSIZE(wanted); i++) {
        D3D11_TEXTURE2D_DESC w = wanted[i], got;
        UINT filter = D3DX11_FILTER_NONE | (w.Format == RGBA ? 0 : D3DX11_FILTER_SRGB_IN);
        D3DX11_IMAGE_LOAD_INFO load = {w.Width, w.Height, 0, 0, w.MipLevels, w.Usage, w.BindFlags, w.CPUAccessFlags, w.MiscFlags, w.Format, filter};
        sprintf(subject, "load info %d:", (int)i);
        ID3D11Resource *texture = create(flat, &load);
        ID3D11Texture2D_GetDesc((ID3D11Texture2D *)texture, &got);
        EQUAL(memcmp(&got, &w, sizeof w), 0), EQUAL(read_texel(texture, 0, 4, 2, 0), texel(4, 2, 0));
        LAST_RELEASE(texture);
    }
}

static void test_refusals(void)
{
    ID3D11Resource *texture = (void *)UNTOUCHED;
    ID3D11ShaderResourceView *view = (void *)UNTOUCHED;
    ID3DX11ThreadPump *pump = (void *)UNTOUCHED;
    D3DX11_IMAGE_LOAD_INFO load[4] = {defaults(), defaults(), defaults(), defaults()};
    D3DX11_IMAGE_INFO info;
    HRESULT result;
    load[0].Filter = 7;
    load[1].Usage = D3D11_USAGE_DYNAMIC;
    load[2].Format = DXGI_FORMAT_R8G8B8A8_TYPELESS;
    load[3].Usage = D3D11_USAGE_STAGING, load[3].CpuAccessFlags = D3D11_CPU_ACCESS_READ;
#define EARLY(call, want) (result = UNTOUCHED, EQUAL(call, want), EQUAL(result, UNTOUCHED))
#define LATE(call, want) (result = UNTOUCHED, EQUAL(call, want), EQUAL(result, want))
    EARLY(D3DX11CreateTextureFromMemory(NULL, flat->words, flat->size, NULL, NULL, &texture, &result), E_INVALIDARG);
    EARLY(D3DX11CreateTextureFromMemory(device, NULL, 4, NULL, NULL, &texture, &result), E_FAIL);
    EARLY(D3DX11CreateTextureFromFileW(device, NULL, NULL, NULL, &texture, &result), E_FAIL);
    EARLY(D3DX11GetImageInfoFromResourceA(module, "absent", NULL, &info, &result), D3DX11_ERR_INVALID_DATA);
    LATE(D3DX11GetImageInfoFromFileA("absent", NULL, &info, &result), D3D11_ERROR_FILE_NOT_FOUND);
    LATE(D3DX11GetImageInfoFromMemory(flat->words, flat->size, pump, &info, &result), E_NOTIMPL);
    LATE(D3DX11CreateTextureFromMemory(device, flat->words, flat->size, NULL, pump, &texture, &result), E_NOTIMPL);
    LATE(D3DX11CreateTextureFromMemory(device, flat->words, flat->size, NULL, NULL, NULL, &result), E_INVALIDARG);
    LATE(D3DX11CreateTextureFromMemory(device, flat->words, flat->size - 1, NULL, NULL, &texture, &result), E_FAIL);
    LATE(D3DX11CreateTextureFromMemory(device, flat->words, flat->size, &load[0], NULL, &texture, &result), D3DERR_INVALIDCALL);
    LATE(D3DX11CreateTextureFromMemory(device, flat->words, flat->size, &load[1], NULL, &texture, &result), E_INVALIDARG);
    LATE(D3DX11CreateTextureFromMemory(device, flat->words, flat->size, &load[2], NULL, &texture, &result), E_FAIL);
    LATE(D3DX11CreateShaderResourceViewFromMemory(device, flat->words, flat->size, &load[3], NULL, &view, &result), E_INVALIDARG);
    EQUAL((UINT_PTR)texture, UNTOUCHED), EQUAL((UINT_PTR)view, UNTOUCHED);

    ID3D11DeviceContext *deferred;
    ID3D11Buffer *buffer;
    ID3D11Device *other;
    ID3D11Resource *foreign, *sampled = new_texture((D3D11_TEXTURE2D_DESC){8, 8, 1, 1, RGBA, {4}, 0, D3D11_BIND_RENDER_TARGET});
    ID3D10Blob *blob;
    texture = create(flat, NULL);
    OK(ID3D11Device_CreateDeferredContext(device, 0, &deferred));
    OK(device->lpVtbl->CreateBuffer(device, &(D3D11_BUFFER_DESC){16, 0, D3D11_BIND_VERTEX_BUFFER}, NULL, &buffer));
    OK(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &other, NULL, NULL));
    OK(D3DX11CreateTextureFromMemory(other, flat->words, flat->size, NULL, NULL, &foreign, NULL));
    EQUAL(D3DX11FilterTexture(NULL, texture, 0, D3DX11_DEFAULT), E_INVALIDARG);
    EQUAL(D3DX11FilterTexture(deferred, texture, 0, D3DX11_DEFAULT), E_INVALIDARG);
    EQUAL(D3DX11FilterTexture(context, NULL, 0, D3DX11_DEFAULT), E_INVALIDARG);
    EQUAL(D3DX11FilterTexture(context, (ID3D11Resource *)buffer, 0, D3DX11_DEFAULT), E_INVALIDARG);
    EQUAL(D3DX11FilterTexture(context, texture, 0, 0), D3DERR_INVALIDCALL);
    EQUAL(D3DX11LoadTextureFromTexture(context, texture, NULL, foreign), E_INVALIDARG);
    EQUAL(D3DX11LoadTextureFromTexture(context, texture, NULL, texture), D3DERR_INVALIDCALL);
    EQUAL(D3DX11SaveTextureToMemory(context, sampled, D3DX11_IFF_PNG, &blob, 0), E_FAIL);
    EQUAL(D3DX11SaveTextureToMemory(context, texture, D3DX11_IFF_GIF, &blob, 0), E_INVALIDARG);
    for (void **made = (void *[]){deferred, buffer, sampled, texture, foreign, other, NULL}; *made; made++) LAST_RELEASE(*made);
}

static void test_saving(void)
{
    ID3D10Blob *blob;
    ID3D11Resource *again;
    for (size_t i = 0; i < ARRAYSIZE(images); i++) {
        sprintf(subject, "saving %s:", images[i].name);
        ID3D11Resource *texture = create(&images[i], NULL);
        D3DX11_IMAGE_INFO info;
        OK(D3DX11SaveTextureToMemory(context, texture, D3DX11_IFF_DDS, &blob, 0));
        OK(D3DX11GetImageInfoFromMemory(CODE(blob), NULL, &info, NULL));
        EQUAL(info.MipLevels, 4), info.MipLevels = 1;
        check_info(&images[i], &info);
        OK(D3DX11CreateTextureFromMemory(device, CODE(blob), NULL, NULL, &again, NULL));
        check_texels(&images[i], again);
        OK(D3DX11SaveTextureToFileA(context, texture, D3DX11_IFF_DDS, "saved.dds"));
        OK(D3DX11SaveTextureToFileW(context, texture, D3DX11_IFF_DDS, wide_file));
        TRUTH(file_holds(L"saved.dds", CODE(blob))), TRUTH(file_holds(wide_file, CODE(blob)));
        LAST_RELEASE(blob), LAST_RELEASE(again), LAST_RELEASE(texture);
    }
}

/* Draws with a view, and takes a screenshot of the result. */
static void test_drawing(void)
{
    ID3D11Resource *target = new_texture((D3D11_TEXTURE2D_DESC){8, 8, 1, 1, RGBA, {1}, 0, D3D11_BIND_RENDER_TARGET}), *shot;
    ID3D11ShaderResourceView *view;
    ID3D10Blob *blob;
    OK(D3DX11CreateShaderResourceViewFromMemory(device, flat->words, flat->size, NULL, NULL, &view, NULL));
    draw(view, target);
    EQUAL(read_texel(target, 0, 6, 1, 0), texel(6, 1, 0));
    OK(D3DX11SaveTextureToMemory(context, target, D3DX11_IFF_PNG, &blob, 0));
    EQUAL(memcmp(ID3D10Blob_GetBufferPointer(blob), "\x89PNG", 4), 0);
    OK(D3DX11CreateTextureFromMemory(device, CODE(blob), NULL, NULL, &shot, NULL));
    check_texels(flat, shot);
    LAST_RELEASE(blob), LAST_RELEASE(shot), LAST_RELEASE(view), LAST_RELEASE(target);
}

static void test_changing(void)
{
    static const D3D11_TEXTURE2D_DESC destinations[] = {
        {8, 8, 4, 1, RGBA, {1}, D3D11_USAGE_DEFAULT, D3D11_BIND_SHADER_RESOURCE},
        {8, 8, 4, 1, DXGI_FORMAT_R8G8B8A8_TYPELESS, {1}, D3D11_USAGE_DEFAULT, D3D11_BIND_RENDER_TARGET},
        {8, 8, 4, 1, RGBA, {1}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ},
        {8, 8, 4, 1, RGBA, {1}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_WRITE},
        {8, 8, 1, 1, RGBA, {1}, D3D11_USAGE_DYNAMIC, D3D11_BIND_SHADER_RESOURCE, D3D11_CPU_ACCESS_WRITE},
    };
    ID3D11Resource *source = create(array, NULL);
    for (size_t i = 0; i < ARRAYSIZE(destinations); i++) {
        sprintf(subject, "destination %d:", (int)i);
        ID3D11Resource *texture = new_texture(destinations[i]);
        D3DX11_TEXTURE_LOAD_INFO part = {&(D3D11_BOX){1, 2, 0, 3, 4, 1}, &(D3D11_BOX){4, 6, 0, 6, 8, 1}, .NumMips = 1, .SrcFirstElement = 2, .Filter = D3DX11_DEFAULT};
        OK(D3DX11LoadTextureFromTexture(context, source, NULL, texture));
        OK(D3DX11LoadTextureFromTexture(context, source, &part, texture));
        EQUAL(read_texel(texture, 0, 5, 7, 0), texel(2, 3, 2)), EQUAL(read_texel(texture, 0, 6, 7, 0), texel(6, 7, 0));
        if (destinations[i].MipLevels > 1) {
            EQUAL(read_texel(texture, 1, 2, 3, 0), texel(4, 6, 0) + 0x201);
            OK(D3DX11FilterTexture(context, texture, 0, D3DX11_DEFAULT));
            EQUAL(read_texel(texture, 1, 2, 3, 0), texel(1, 2, 2) + 0x201);
        }
        LAST_RELEASE(texture);
    }

    /* Blocks, down to levels that are smaller than one. */
    ID3D11Resource *blocks = new_texture((D3D11_TEXTURE2D_DESC){8, 8, 4, 1, DXGI_FORMAT_BC1_UNORM, {1}, 0, D3D11_BIND_SHADER_RESOURCE});
    ID3D11Resource *plain = new_texture((D3D11_TEXTURE2D_DESC){8, 8, 4, 1, RGBA, {1}, 0, D3D11_BIND_SHADER_RESOURCE});
    DWORD red[8] = {0xF800, 0, 0xF800, 0, 0xF800, 0, 0xF800, 0};
    ID3D11DeviceContext_UpdateSubresource(context, blocks, 0, NULL, red, 16, 0);
    OK(D3DX11FilterTexture(context, blocks, 0, D3DX11_FILTER_TRIANGLE));
    OK(D3DX11LoadTextureFromTexture(context, blocks, NULL, plain));
    EQUAL(read_texel(plain, 3, 0, 0, 0), 0xFF0000FF);
    LAST_RELEASE(blocks), LAST_RELEASE(plain), LAST_RELEASE(source);
}

static void WINAPI context_was_used(void)
{
    puts("FAIL: creating a texture used the immediate context");
    exit(1);
}

static DWORD WINAPI load_many(void *rounds)
{
    for (UINT_PTR i = 0; i < (UINT_PTR)rounds; i++) {
        image *im = &images[i % ARRAYSIZE(images)];
        ID3D11ShaderResourceView *view;
        if (FAILED(D3DX11CreateShaderResourceViewFromMemory(device, im->words, im->size, NULL, NULL, &view, NULL)) || release(view)) return 1;
    }
    return 0;
}

/* Games load on other threads while they draw, so only the context's methods of IUnknown may be called. */
static void test_threads(void)
{
    static void *trap[256];
    void *real = (void *)context->lpVtbl;
    for (size_t i = 0; i < ARRAYSIZE(trap); i++) trap[i] = i < 3 ? ((void **)real)[i] : (void *)context_was_used;
    context->lpVtbl = (void *)trap;
    HANDLE threads[3];
    for (int i = 0; i < 3; i++) threads[i] = CreateThread(NULL, 0, load_many, (void *)14, 0, NULL);
    D3DX11_IMAGE_LOAD_INFO large = defaults();
    large.Width = large.Height = 4096, large.Filter = D3DX11_FILTER_POINT;
    LAST_RELEASE(create(flat, &large));
    for (int i = 0; i < 3; i++) {
        DWORD failed = TRUE;
        WaitForSingleObject(threads[i], INFINITE);
        GetExitCodeThread(threads[i], &failed);
        CloseHandle(threads[i]);
        EQUAL(failed, 0);
    }
    context->lpVtbl = real;
}

static SIZE_T committed(void)
{
    SIZE_T total = 0;
    MEMORY_BASIC_INFORMATION region;
    for (BYTE *at = NULL; VirtualQuery(at, &region, sizeof region); at += region.RegionSize)
        if (region.State == MEM_COMMIT) total += region.RegionSize;
    return total;
}

/* Each round makes a texture, a staging copy and a file of 1 MiB each, so a leak of any would be 60 MiB. */
static void test_leaks(void)
{
    D3DX11_IMAGE_LOAD_INFO load = defaults();
    load.Width = load.Height = 512, load.MipLevels = 1;
    SIZE_T before = 0;
    for (int round = -10; round < 60; round++) {
        ID3D10Blob *blob;
        if (round == 0) before = committed();
        ID3D11Resource *texture = create(flat, &load);
        OK(D3DX11SaveTextureToMemory(context, texture, D3DX11_IFF_DDS, &blob, 0));
        LAST_RELEASE(blob), LAST_RELEASE(texture);
    }
    TRUTH(committed() < before + (30 << 20));
}

int main(void)
{
    setvbuf(stdout, NULL, _IONBF, 0);
    OK(D3D11CreateDevice(NULL, D3D_DRIVER_TYPE_HARDWARE, NULL, 0, NULL, 0, D3D11_SDK_VERSION, &device, NULL, &context));
    make_images();
    ULONG device_references = references(device), context_references = references(context);
    for (void (**test)(void) = (void (*[])(void)){test_sources, test_load_info, test_refusals, test_saving, test_drawing, test_changing, test_leaks, test_threads, NULL}; *test; test++) {
        subject[0] = 0;
        (*test)();
        EQUAL(references(device), device_references), EQUAL(references(context), context_references);
    }
    FreeLibrary(module);
    DeleteFileW(L"resources11.exe");
    release(context);
    LAST_RELEASE(device);
    printf("%s: %d checks, %d failed\n", failures ? "FAIL" : "PASS", checks, failures);
    return failures != 0;
}
