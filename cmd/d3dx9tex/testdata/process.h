/* What the tests and the benchmark measure of their own process. */
#include <string.h>
#include <windows.h>

enum { MIB = 1 << 20 };

#define IS_32_BIT (sizeof(void *) == 4)

static void *hoard[4096];
static size_t hoarded;

/* Reserves every free piece of a 32-bit address space, down to a size, and returns their sum. */
static inline ULONGLONG take_addresses(SIZE_T least)
{
    ULONGLONG sum = 0;
    for (SIZE_T size = 256 * MIB; size >= least; size /= 2)
        for (; hoarded < ARRAYSIZE(hoard) && (hoard[hoarded] = VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS)); hoarded++) sum += size;
    return sum;
}

static inline void return_addresses(void)
{
    while (hoarded) VirtualFree(hoard[--hoarded], 0, MEM_RELEASE);
}

typedef struct {
    ULONGLONG taken, committed; /* bytes of address space, and those of them that have memory behind them */
} space;

static inline space address_space(void)
{
    space s = {0};
    MEMORY_BASIC_INFORMATION region;
    for (BYTE *at = NULL; VirtualQuery(at, &region, sizeof region) && at + region.RegionSize > at; at += region.RegionSize) {
        if (region.State != MEM_FREE) s.taken += region.RegionSize;
        if (region.State == MEM_COMMIT) s.committed += region.RegionSize;
    }
    /* In 32 bits Wine calls much reserved that can still be had, so only trying tells. */
    if (IS_32_BIT) {
        s.taken = 4096ULL * MIB - take_addresses(64 << 10);
        return_addresses();
    }
    return s;
}

static inline double mebibytes(LONGLONG bytes) { return (double)bytes / MIB; }

/* The x87's control word and SSE's, without the flags that arithmetic raises. */
static inline DWORD float_mode(void)
{
    WORD x87;
    DWORD sse;
    __asm__ volatile("fnstcw %0; stmxcsr %1" : "=m"(x87), "=m"(sse));
    return (DWORD)(x87 & 0xF3F) << 16 | (sse & 0xFFC0);
}

static inline void set_float_mode(DWORD mode)
{
    WORD x87 = mode >> 16;
    DWORD sse = mode & 0xFFFF;
    __asm__ volatile("fnclex; fldcw %0; ldmxcsr %1" : : "m"(x87), "m"(sse));
}

enum {
    USUAL_MODE = 0x023F1F80,
    GAME_MODE = 0x0C3FFFC0,    /* single precision, rounding towards zero, and no denormals */
    UPWARD_MODE = 0x0B3F5F80,  /* extended precision, rounding up */
    TRAPPING_MODE = 0x03321900 /* invalid operations, division by zero and overflow raise exceptions */
};

enum { TEST_EXCEPTION = 0xE0000001 };
static int crashes;

static inline LONG WINAPI crash_handler(EXCEPTION_POINTERS *e)
{
    if (e->ExceptionRecord->ExceptionCode != TEST_EXCEPTION) return EXCEPTION_CONTINUE_SEARCH;
    crashes++;
    return EXCEPTION_CONTINUE_EXECUTION;
}

/* Reports whether an exception that nobody handles reaches crash_handler. */
static inline BOOL crash_is_handled(void)
{
    int before = crashes;
    if (SetUnhandledExceptionFilter(crash_handler) != crash_handler) return FALSE;
    RaiseException(TEST_EXCEPTION, 0, 0, NULL);
    return crashes == before + 1;
}

/* Returns a DLL's pointer to a function that it imports, or null. */
static inline void **import_of(HMODULE dll, const char *name)
{
    BYTE *base = (BYTE *)dll;
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    IMAGE_IMPORT_DESCRIPTOR *from = (void *)(base + headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress);
    for (; from->Name; from++) {
        ULONG_PTR *names = (void *)(base + from->OriginalFirstThunk);
        for (int i = 0; names[i]; i++)
            if (!strcmp((char *)((IMAGE_IMPORT_BY_NAME *)(base + names[i]))->Name, name)) return (void **)(base + from->FirstThunk) + i;
    }
    return NULL;
}

static inline void replace_import(HMODULE dll, const char *name, void *function)
{
    DWORD protection;
    void **import = import_of(dll, name);
    VirtualProtect(import, sizeof *import, PAGE_READWRITE, &protection);
    *import = function;
}
