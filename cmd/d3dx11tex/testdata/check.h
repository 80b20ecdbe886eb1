/* Assertions, test images, readback and drawing for test.c. None of it calls the DLL. */
#define COBJMACROS
#include <initguid.h>
#include <d3d11.h>
#include <d3dcompiler.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int checks, failures;
static char subject[80];
static ID3D11Device *device;
static ID3D11DeviceContext *context;

static BOOL equal(int line, const char *what, DWORD got, DWORD want)
{
    checks++;
    if (got == want) return TRUE;
    failures++;
    printf("line %d: %s %s is %#lx, want %#lx\n", line, subject, what, got, want);
    return FALSE;
}
#define EQUAL(got, want) equal(__LINE__, #got, (DWORD)(got), (DWORD)(want))
#define TRUTH(x) EQUAL(!!(x), 1)
/* What follows a call that should work would crash without its result. */
#define OK(call) do { if (!EQUAL(call, S_OK)) exit(1); } while (0)

static ULONG release(void *object) { return IUnknown_Release((IUnknown *)object); }
#define LAST_RELEASE(object) EQUAL(release(object), 0)

static ULONG references(void *object)
{
    IUnknown_AddRef((IUnknown *)object);
    return release(object);
}

/* The R8G8B8A8 texel of a test image. z is the slice or element. The mean of any 2x2x2 is exact. */
static DWORD texel(int x, int y, int z) { return 0xFF000000 | (10 + 20 * z) << 16 | (32 + 4 * y) << 8 | (16 + 2 * x); }

typedef struct {
    const char *name;
    D3D11_RESOURCE_DIMENSION dimension;
    UINT height, depth, items, misc;
    D3D11_SRV_DIMENSION view;
    DWORD words[37 + 12 * 64];
    UINT size;
} image;

/* Makes a DDS that is 8 wide and has one level. */
static void make_dds(image *im)
{
    DWORD header[37] = {0x20534444, 124, im->depth > 1 ? 0x801007 : 0x1007, im->height, 8, 0, im->depth, [19] = 32, 4, 0x30315844, [27] = 0x1000,
                        [32] = DXGI_FORMAT_R8G8B8A8_UNORM, im->dimension, im->misc, im->misc ? im->items / 6 : im->items};
    UINT slice = 8 * im->height, texels = slice * im->depth * im->items;
    memcpy(im->words, header, sizeof header);
    for (UINT i = 0; i < texels; i++) im->words[37 + i] = texel(i % 8, i % slice / 8, i / slice);
    im->size = sizeof header + 4 * texels;
}

static void write_file(const WCHAR *name, const void *bytes, size_t size)
{
    FILE *f = _wfopen(name, L"wb");
    if (!f || fwrite(bytes, 1, size, f) != size || fclose(f)) exit(2);
}

static BOOL file_holds(const WCHAR *name, const void *bytes, size_t size)
{
    static char found[8192];
    FILE *f = _wfopen(name, L"rb");
    if (!f) return FALSE;
    size_t n = fread(found, 1, sizeof found, f);
    fclose(f);
    DeleteFileW(name);
    return n == size && !memcmp(found, bytes, n);
}

/* Reads the four bytes at a texel, or at a block, through a staging copy. */
static DWORD read_texel(void *resource, UINT subresource, int x, int y, int z)
{
    D3D11_RESOURCE_DIMENSION dimension;
    D3D11_MAPPED_SUBRESOURCE map;
    void *copy;
    ID3D11Resource_GetType((ID3D11Resource *)resource, &dimension);
#define STAGE(D) \
    if (dimension == D3D11_RESOURCE_DIMENSION_TEXTURE##D) { \
        D3D11_TEXTURE##D##_DESC desc; \
        ID3D11Texture##D##_GetDesc((ID3D11Texture##D *)resource, &desc); \
        desc.Usage = D3D11_USAGE_STAGING, desc.BindFlags = desc.MiscFlags = 0, desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ; \
        OK(ID3D11Device_CreateTexture##D(device, &desc, NULL, (ID3D11Texture##D **)&copy)); \
    }
    STAGE(1D) else STAGE(2D) else STAGE(3D) else exit(2);
    ID3D11DeviceContext_CopySubresourceRegion(context, copy, subresource, 0, 0, 0, resource, subresource, NULL);
    OK(ID3D11DeviceContext_Map(context, copy, subresource, D3D11_MAP_READ, 0, &map));
    DWORD value = ((DWORD *)((BYTE *)map.pData + z * map.DepthPitch + y * map.RowPitch))[x];
    ID3D11DeviceContext_Unmap(context, copy, subresource);
    release(copy);
    return value;
}

static ID3D11Resource *new_texture(D3D11_TEXTURE2D_DESC desc)
{
    static const DWORD zeros[64];
    D3D11_SUBRESOURCE_DATA data[24];
    ID3D11Texture2D *texture;
    for (int i = 0; i < 24; i++) data[i] = (D3D11_SUBRESOURCE_DATA){zeros, 32};
    OK(ID3D11Device_CreateTexture2D(device, &desc, desc.SampleDesc.Count > 1 ? NULL : data, &texture));
    return (ID3D11Resource *)texture;
}

static ID3DBlob *compile(const char *source, const char *target)
{
    ID3DBlob *code;
    OK(D3DCompile(source, strlen(source), NULL, NULL, NULL, "main", target, 0, 0, &code, NULL));
    return code;
}
#define CODE(blob) ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob)

/* Samples a 2D view over all of an 8x8 render target. */
static void draw(ID3D11ShaderResourceView *view, ID3D11Resource *target)
{
    static const float corners[] = {-1, 1, 0, 1, 3, 1, 0, 1, -1, -3, 0, 1};
    ID3DBlob *vertex_code = compile("float4 main(float4 p : POSITION) : SV_Position { return p; }", "vs_4_0");
    ID3DBlob *pixel_code = compile("Texture2D t; SamplerState s; float4 main(float4 p : SV_Position) : SV_Target { return t.Sample(s, p.xy * 0.125); }", "ps_4_0");
    D3D11_SAMPLER_DESC point = {D3D11_FILTER_MIN_MAG_MIP_POINT, 1, 1, 1, .ComparisonFunc = D3D11_COMPARISON_NEVER};
    ID3D11VertexShader *vertex_shader;
    ID3D11PixelShader *pixel_shader;
    ID3D11InputLayout *layout;
    ID3D11Buffer *vertices;
    ID3D11SamplerState *sampler;
    ID3D11RenderTargetView *output;
    OK(ID3D11Device_CreateVertexShader(device, ID3D10Blob_GetBufferPointer(vertex_code), ID3D10Blob_GetBufferSize(vertex_code), NULL, &vertex_shader));
    OK(ID3D11Device_CreatePixelShader(device, ID3D10Blob_GetBufferPointer(pixel_code), ID3D10Blob_GetBufferSize(pixel_code), NULL, &pixel_shader));
    OK(device->lpVtbl->CreateInputLayout(device, &(D3D11_INPUT_ELEMENT_DESC){"POSITION", 0, DXGI_FORMAT_R32G32B32A32_FLOAT}, 1, CODE(vertex_code), &layout));
    OK(device->lpVtbl->CreateBuffer(device, &(D3D11_BUFFER_DESC){sizeof corners, 0, D3D11_BIND_VERTEX_BUFFER}, &(D3D11_SUBRESOURCE_DATA){corners}, &vertices));
    OK(ID3D11Device_CreateSamplerState(device, &point, &sampler));
    OK(ID3D11Device_CreateRenderTargetView(device, target, NULL, &output));
    ID3D11DeviceContext_IASetInputLayout(context, layout);
    ID3D11DeviceContext_IASetVertexBuffers(context, 0, 1, &vertices, &(UINT){16}, &(UINT){0});
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_VSSetShader(context, vertex_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShader(context, pixel_shader, NULL, 0);
    ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &view);
    ID3D11DeviceContext_PSSetSamplers(context, 0, 1, &sampler);
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &output, NULL);
    context->lpVtbl->RSSetViewports(context, 1, &(D3D11_VIEWPORT){0, 0, 8, 8, 0, 1});
    ID3D11DeviceContext_Draw(context, 3, 0);
    ID3D11DeviceContext_ClearState(context);
    for (void **made = (void *[]){vertex_code, pixel_code, vertex_shader, pixel_shader, layout, vertices, sampler, output, NULL}; *made; made++)
        release(*made);
}
