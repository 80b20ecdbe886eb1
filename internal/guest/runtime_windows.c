/*
 * Go's runtime expects to own the process. Each function here stands in for one that
 * the runtime calls, so that it does not. The linker's --wrap sends the runtime's calls
 * of X to __wrap_X; C's own calls go through the import table, and reach the real one.
 * build.sh wraps whatever is defined here, and fails if the runtime no longer calls it.
 */
#include <windows.h>

#include <ntsecapi.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "private.h"

#define IS_32_BIT (sizeof(void *) == 4)

enum { MIB = 1 << 20, PAGE = 4096 };

extern BYTE __ImageBase[];

/* Settings of the whole process are the program's to choose. */

UINT WINAPI __wrap_SetErrorMode(UINT mode) { return GetErrorMode(); }
HRESULT WINAPI __wrap_WerSetFlags(DWORD flags) { return S_OK; }
BOOL WINAPI __wrap_SetProcessPriorityBoost(HANDLE process, BOOL disable) { return TRUE; }
BOOL WINAPI __wrap_SetConsoleCtrlHandler(PHANDLER_ROUTINE handler, BOOL add) { return TRUE; }

/* Go's handlers turn its own faults into panics. They are shown no others. */

static LONG pass_if_ours(PVECTORED_EXCEPTION_HANDLER handler, EXCEPTION_POINTERS *e)
{
    IMAGE_NT_HEADERS *headers = (IMAGE_NT_HEADERS *)(__ImageBase + ((IMAGE_DOS_HEADER *)__ImageBase)->e_lfanew);
    BOOL ours = (uintptr_t)e->ExceptionRecord->ExceptionAddress - (uintptr_t)__ImageBase < headers->OptionalHeader.SizeOfImage;
    return ours ? handler(e) : EXCEPTION_CONTINUE_SEARCH;
}

static PVECTORED_EXCEPTION_HANDLER go_exception;
static LONG WINAPI on_exception(EXCEPTION_POINTERS *e) { return pass_if_ours(go_exception, e); }

void *WINAPI __wrap_AddVectoredExceptionHandler(ULONG first, PVECTORED_EXCEPTION_HANDLER handler)
{
    go_exception = handler;
    return AddVectoredExceptionHandler(first, on_exception);
}

/* The handler that Go asks to have run last does nothing in a library. */
#ifdef _WIN64
static PVECTORED_EXCEPTION_HANDLER go_continue;
static LONG WINAPI on_continue(EXCEPTION_POINTERS *e) { return pass_if_ours(go_continue, e); }

void *WINAPI __wrap_AddVectoredContinueHandler(ULONG first, PVECTORED_EXCEPTION_HANDLER handler)
{
    if (!first) return NULL;
    go_continue = handler;
    return AddVectoredContinueHandler(first, on_continue);
}
#else
LPTOP_LEVEL_EXCEPTION_FILTER WINAPI __wrap_SetUnhandledExceptionFilter(LPTOP_LEVEL_EXCEPTION_FILTER last) { return NULL; }
#endif

/* Functions that the runtime looks up by name */

HMODULE WINAPI __wrap_LoadLibraryExW(const WCHAR *name, HANDLE file, DWORD flags)
{
    /* Go would ask to be told of suspensions, for the sake of long timers. */
    if (!wcscmp(name, L"powrprof.dll")) return NULL;
    HMODULE module = LoadLibraryExW(name, file, flags);
    /* Go cannot start without this one, which Wine 8 lacks. */
    if (!module && !wcscmp(name, L"bcryptprimitives.dll")) return LoadLibraryExW(L"advapi32.dll", file, flags);
    return module;
}

static BOOL WINAPI random_bytes(BYTE *data, SIZE_T size) { return size <= MAXDWORD && RtlGenRandom(data, (ULONG)size); }
static UINT WINAPI keep_timer_period(UINT period) { return 0; }
static LONG WINAPI no_version(OSVERSIONINFOW *info) { return 0; }

FARPROC WINAPI __wrap_GetProcAddress(HMODULE module, const char *name)
{
    static BOOL version_asked;
    FARPROC found = GetProcAddress(module, name);
    if (IS_INTRESOURCE(name)) return found;
    if (!found && !strcmp(name, "ProcessPrng")) return (FARPROC)random_bytes;
    if (!strcmp(name, "timeBeginPeriod") || !strcmp(name, "timeEndPeriod")) return (FARPROC)keep_timer_period;
    /*
     * The first to ask is the runtime. On a recent Windows it would mark the process as
     * able to take long paths. On what it takes for an old one, it prefixes its own instead.
     */
    if (!version_asked && !strcmp(name, "RtlGetVersion")) {
        version_asked = TRUE;
        return (FARPROC)no_version;
    }
    return found;
}

/* The way in. On each call Go asks for these two, which is most of its cost. */

/* Go takes a handle to the thread in order to suspend it. Given none, it never does. */
BOOL WINAPI __wrap_DuplicateHandle(HANDLE from, HANDLE source, HANDLE to, HANDLE *copy, DWORD access, BOOL inherit, DWORD options)
{
    if (source != GetCurrentThread()) return DuplicateHandle(from, source, to, copy, access, inherit, options);
    *copy = NULL;
    return TRUE;
}

/* Go wants only the bottom of the stack, and ends the process if that is over 64 MiB away. */
SIZE_T WINAPI __wrap_VirtualQuery(const void *at, MEMORY_BASIC_INFORMATION *info, SIZE_T size)
{
    ULONG_PTR low, high, here = (ULONG_PTR)at;
    GetCurrentThreadStackLimits(&low, &high);
    if (here < low || here >= high) return VirtualQuery(at, info, size);
    *info = (MEMORY_BASIC_INFORMATION){.AllocationBase = (void *)(here - min(here - low, 32 * MIB))};
    return size;
}

/*
 * Memory. Go ends the process when its heap cannot grow. Package alloc asks before each
 * large allocation; for the small ones, a call starts only while this reserve is held.
 */

enum { RESERVE = 12 * MIB };
static void *volatile reserve;
static volatile BOOL started;
volatile LONG guest_new_pages;

static BOOL hold_reserve(void)
{
    if (reserve) return TRUE;
    void *taken = VirtualAlloc(NULL, RESERVE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    if (taken && InterlockedCompareExchangePointer(&reserve, taken, NULL)) VirtualFree(taken, 0, MEM_RELEASE);
    return reserve != NULL;
}

static void spend_reserve(void)
{
    void *held = InterlockedExchangePointer(&reserve, NULL);
    if (held) VirtualFree(held, 0, MEM_RELEASE);
}

void *WINAPI __wrap_VirtualAlloc(void *at, SIZE_T size, DWORD type, DWORD protection)
{
    /* A 32-bit Go opens by asking for 512, 256 and 128 MiB. Refused, it takes 4 MiB at a time. */
    if (IS_32_BIT && !started && size >= 128 * MIB) return NULL;
    void *given = VirtualAlloc(at, size, type, protection);
    BOOL was_a_hint = at && type & MEM_RESERVE;
    if (!given && !was_a_hint && GetLastError() != ERROR_INVALID_ADDRESS) {
        spend_reserve();
        given = VirtualAlloc(at, size, type, protection);
    }
    if (given && type == MEM_COMMIT) InterlockedExchangeAdd(&guest_new_pages, size / PAGE);
    return given;
}

/* Threads */

typedef struct {
    LPTHREAD_START_ROUTINE function;
    void *argument;
} routine;

static DWORD WINAPI run_thread(void *copy)
{
    routine r = *(routine *)copy;
    free(copy);
    load_floats(&DEFAULT_FLOAT_STATE); /* every DLL has just had the chance to change it */
    return r.function(r.argument);
}

static BOOL new_thread(routine r)
{
    /* Go needs little. Left to itself, each thread would reserve what the program asks for its own. */
    enum { STACK = MIB / 2 };
    routine *copy = malloc(sizeof r);
    if (!copy) return FALSE;
    *copy = r;
    HANDLE thread = CreateThread(NULL, STACK, run_thread, copy, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread) CloseHandle(thread);
    else free(copy);
    return thread != NULL;
}

void __wrap__cgo_beginthread(LPTHREAD_START_ROUTINE function, void *argument)
{
    for (int wait = 0; wait < 20; wait++) {
        if (new_thread((routine){function, argument})) return;
        /* Windows refuses new threads while the process is ending, and this one is about to go too. */
        if (GetLastError() != ERROR_ACCESS_DENIED) spend_reserve();
        Sleep(wait);
    }
    say("texkiln: Go's runtime needs a thread, and the system has none to give\n");
    abort();
}

/* Starting. Go would start as the DLL is loaded; it is made to wait for the first call. */

static routine go_start;
static DWORD slot = TLS_OUT_OF_INDEXES;

void __wrap_x_cgo_sys_thread_create(LPTHREAD_START_ROUTINE function, void *argument)
{
    go_start = (routine){function, argument};
    slot = TlsAlloc(); /* now, while one of the first 64, which alone Go can use, is most likely to be free */
}

DWORD WINAPI __wrap_TlsAlloc(void) { return slot; }

BOOL guest_uses_spare_pointer(void) { return slot >= TLS_MINIMUM_AVAILABLE; }

__attribute__((destructor)) static void unload(void)
{
    if (!started && slot != TLS_OUT_OF_INDEXES) TlsFree(slot);
}

/* Reports whether Go can have what it takes as it starts, which it cannot do without. */
static BOOL room_to_start(void)
{
    void *room = VirtualAlloc(NULL, 20 * MIB, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    return room && VirtualFree(room, 0, MEM_RELEASE);
}

uintptr_t _cgo_wait_runtime_init_done(void);

static BOOL WINAPI start(INIT_ONCE *once, void *unused, void **result)
{
    if (!room_to_start() || !new_thread(go_start)) return FALSE;
    /* The runtime cannot be stopped, so from here on FreeLibrary must leave the DLL in place. */
    HMODULE self;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (const WCHAR *)__ImageBase, &self);
    _cgo_wait_runtime_init_done();
    started = TRUE;
    return TRUE;
}

HRESULT guest_ready(void)
{
    static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
    return hold_reserve() && (started || InitOnceExecuteOnce(&once, start, NULL, NULL)) ? S_OK : E_OUTOFMEMORY;
}
