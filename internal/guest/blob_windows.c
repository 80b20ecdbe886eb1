/* An ID3DXBuffer, which is an ID3D10Blob by another name. It lives in C's heap, because C may keep no pointer into Go's. */
#include <d3dx9.h>
#include <stdlib.h>
#include <string.h>

#include "private.h"

typedef struct {
    ID3DXBuffer iface;
    LONG references;
    DWORD size;
    _Alignas(8) BYTE bytes[];
} buffer;

static const GUID iid_unknown = {0, 0, 0, {0xc0, 0, 0, 0, 0, 0, 0, 0x46}};
static const GUID iid_buffer = {0x8ba5fb08, 0x5195, 0x40e2, {0xac, 0x58, 0x0d, 0x98, 0x9c, 0x3a, 0x01, 0x02}};

static ULONG WINAPI add_ref(ID3DXBuffer *b) { return InterlockedIncrement(&((buffer *)b)->references); }

static ULONG WINAPI release(ID3DXBuffer *b)
{
    LONG left = InterlockedDecrement(&((buffer *)b)->references);
    if (!left) free(b);
    return left;
}

static HRESULT WINAPI query_interface(ID3DXBuffer *b, REFIID id, void **out)
{
    if (!out) return E_POINTER;
    *out = NULL;
    if (!IsEqualGUID(id, &iid_unknown) && !IsEqualGUID(id, &iid_buffer)) return E_NOINTERFACE;
    add_ref(b);
    *out = b;
    return S_OK;
}

static void *WINAPI get_pointer(ID3DXBuffer *b) { return ((buffer *)b)->bytes; }
static DWORD WINAPI get_size(ID3DXBuffer *b) { return ((buffer *)b)->size; }

static ID3DXBufferVtbl vtable = {
    .QueryInterface = query_interface,
    .AddRef = add_ref,
    .Release = release,
    .GetBufferPointer = get_pointer,
    .GetBufferSize = get_size,
};

void *guest_new_blob(const void *bytes, DWORD size)
{
    buffer *b = malloc(sizeof *b + size);
    if (!b) return NULL;
    b->iface.lpVtbl = &vtable;
    b->references = 1;
    b->size = size;
    memcpy(b->bytes, bytes, size);
    return &b->iface;
}
