/* What an export needs on its way into Go. */
#ifndef GUEST_H
#define GUEST_H

#include "host.h"

/* The part of a thread's state that the program and Go each have their own of. */
typedef struct {
    float_state floats;
    void *spare_pointer; /* Go keeps its goroutine here if the first 64 thread-local slots are taken */
} guest_state;

/* Makes the thread ready for Go, and keeps the program's state in *other. If it fails, nothing has changed. */
HRESULT guest_enter(const char *function, guest_state *other);

/* Exchanges the thread's state with *other: on leaving, and around a call back into the program. */
void guest_swap(guest_state *other);

/* Makes a call of a Go function that returns an HRESULT. Its arguments may use GUEST_NAME and GUEST_CALLER. */
#define GUEST_CALL(call) \
    ({ \
        guest_state guest_caller; \
        HRESULT guest_result = guest_enter(__func__, &guest_caller); \
        if (SUCCEEDED(guest_result)) { \
            guest_result = (call); \
            guest_swap(&guest_caller); \
        } \
        guest_result; \
    })
#define GUEST_NAME ((char *)__func__)
#define GUEST_CALLER (&guest_caller)

enum place_kind { FILE_A, FILE_W, MEMORY, RESOURCE, BUFFER };

/* Where an image file comes from or goes to. */
typedef struct {
    enum place_kind kind;
    const void *at; /* the name, the bytes, or where an ID3DXBuffer * or ID3D10Blob * is to go */
    UINT size;
} place;

/* Finds a resource of type RCDATA, or else BITMAP. */
place guest_resourceA(HMODULE module, const char *name);
place guest_resourceW(HMODULE module, const WCHAR *name);

#endif
