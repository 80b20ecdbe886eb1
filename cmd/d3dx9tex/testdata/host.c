/*
 * Checks that the DLL named by the argument leaves its host alone. Each case has a process
 * of its own, since most are about the first call. It needs mod.dll in the same folder.
 */
#include "check.h"
#include "process.h"

#include <tlhelp32.h>

#define REFUSED HRESULT_FROM_WIN32(ERROR_POSSIBLE_DEADLOCK)
#define CALL(function, ...) ((__typeof__(function) *)(void *)GetProcAddress(dll, #function))(__VA_ARGS__)

static const char *dll_name;
static HMODULE dll;
static image flat;

static void load_dll(void) { OK((dll = LoadLibraryA(dll_name)) ? S_OK : E_FAIL); }

/* Asks either DLL for a file's width, which both put first. */
static HRESULT get_info(HMODULE module, const void *bytes)
{
    HRESULT(WINAPI * nine)(const void *, UINT, void *) = (void *)GetProcAddress(module, "D3DXGetImageInfoFromFileInMemory");
    HRESULT(WINAPI * eleven)(const void *, SIZE_T, void *, void *, HRESULT *) = (void *)GetProcAddress(module, "D3DX11GetImageInfoFromMemory");
    UINT info[16] = {0};
    HRESULT result = nine ? nine(bytes, flat.size, info) : eleven(bytes, flat.size, NULL, info, NULL);
    if (SUCCEEDED(result)) EQUAL(info[0], 8);
    return result;
}

static int count_threads(void)
{
    HANDLE all = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {sizeof thread};
    int count = 0;
    for (BOOL more = Thread32First(all, &thread); more; more = Thread32Next(all, &thread))
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(all);
    return count;
}

/* The byte of the process's environment block that says whether it takes long paths. */
static BYTE process_flags(void)
{
    BYTE *(WINAPI * block)(void) = (void *)GetProcAddress(GetModuleHandleA("ntdll"), "RtlGetCurrentPeb");
    return block()[3];
}

static void test_settings(void)
{
    SetUnhandledExceptionFilter(crash_handler);
    SetErrorMode(0);
    set_float_mode(GAME_MODE);
    int threads = count_threads();
    BYTE flags = process_flags();
    space before = address_space();

    load_dll();
    EQUAL(count_threads(), threads);
    TRUTH(FreeLibrary(dll) && !GetModuleHandleA(dll_name));
    load_dll();
    OK(get_info(dll, flat.words));

    EQUAL(float_mode(), GAME_MODE);
    EQUAL(GetErrorMode(), 0);
    EQUAL(process_flags(), flags);
    TRUTH(crash_is_handled());
    TRUTH(!IS_32_BIT || address_space().taken - before.taken <= 64 * MIB);
    /* Wine does not keep most of these settings, so the DLL is held to having no way to change them. */
    static const char *const setters[] = {
        "SetProcessPriorityBoost", "WerSetFlags", "SetConsoleCtrlHandler", "SetErrorMode", "SetUnhandledExceptionFilter",
    };
    for (size_t i = 0; i < ARRAYSIZE(setters); i++) TRUTH(!import_of(dll, setters[i]));

    set_float_mode(TRAPPING_MODE);
    EQUAL(get_info(dll, (void *)0x8000), E_FAIL); /* a fault in Go is still Go's */
    EQUAL(float_mode(), TRAPPING_MODE);
    set_float_mode(USUAL_MODE);
    TRUTH(FreeLibrary(dll) && GetModuleHandleA(dll_name));
    OK(get_info(dll, flat.words));
}

static HRESULT from_dll_main;
__declspec(dllexport) void in_dll_main(void) { from_dll_main = get_info(dll, flat.words); }

static void test_dll_main(void)
{
    load_dll();
    for (int has_started = 0; has_started < 2; has_started++) {
        from_dll_main = S_OK;
        TRUTH(FreeLibrary(LoadLibraryA("mod.dll")));
        EQUAL(from_dll_main, REFUSED);
        OK(get_info(dll, flat.words));
    }
}

static DWORD WINAPI call_often(void *other)
{
    BOOL good = TRUE;
    for (int i = 0; i < 500; i++) good &= SUCCEEDED(get_info(i % 2 ? dll : other, flat.words));
    return good;
}

/* A large program may have used the thread-local slots that Go needs, have huge stacks, and hold a second Go. */
static void test_crowded(void)
{
    while (TlsAlloc() < TLS_MINIMUM_AVAILABLE) {}
    load_dll();
    TRUTH(CopyFileA(dll_name, "second.dll", FALSE));
    HMODULE second = LoadLibraryA("second.dll");
    HANDLE threads[4];
    for (size_t i = 0; i < ARRAYSIZE(threads); i++)
        threads[i] = CreateThread(NULL, i ? 0 : 100 * MIB, call_often, second, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    for (size_t i = 0; i < ARRAYSIZE(threads); i++) {
        DWORD good = FALSE;
        WaitForSingleObject(threads[i], INFINITE);
        TRUTH(GetExitCodeThread(threads[i], &good) && good);
    }

    /* Go then borrows this pointer, which is the program's. */
    NT_TIB *self;
#ifdef _WIN64
    __asm__("mov %%gs:0x30, %0" : "=r"(self));
#else
    __asm__("mov %%fs:0x18, %0" : "=r"(self));
#endif
    self->ArbitraryUserPointer = &flat;
    SetUnhandledExceptionFilter(crash_handler);
    OK(get_info(dll, flat.words));
    TRUTH(crash_is_handled());
    TRUTH(self->ArbitraryUserPointer == &flat);
}

/* Leaves the process so many bytes. 64 bits of addresses cannot be used up, so there the DLL's VirtualAlloc has a limit. */
static volatile LONG64 budget = MAXLONGLONG / 2;

static void *WINAPI limited_alloc(void *at, SIZE_T size, DWORD type, DWORD protection)
{
    if (!(type & MEM_COMMIT) || InterlockedAdd64(&budget, -(LONG64)size) >= 0) return VirtualAlloc(at, size, type, protection);
    InterlockedAdd64(&budget, size);
    SetLastError(ERROR_COMMITMENT_LIMIT);
    return NULL;
}

static BOOL WINAPI counted_free(void *at, SIZE_T size, DWORD type)
{
    MEMORY_BASIC_INFORMATION region;
    if (VirtualQuery(at, &region, sizeof region) && region.State == MEM_COMMIT) InterlockedAdd64(&budget, size ? size : region.RegionSize);
    return VirtualFree(at, size, type);
}

static FARPROC WINAPI find_limited(HMODULE module, const char *name)
{
    if (!strcmp(name, "VirtualAlloc")) return (FARPROC)limited_alloc;
    return strcmp(name, "VirtualFree") ? GetProcAddress(module, name) : (FARPROC)counted_free;
}

static void load_limited_dll(void)
{
    load_dll();
    if (IS_32_BIT) return;
    replace_import(dll, "VirtualAlloc", limited_alloc);
    replace_import(dll, "VirtualFree", counted_free);
    replace_import(dll, "GetProcAddress", find_limited);
}

static void leave_room(SIZE_T bytes)
{
    if (!IS_32_BIT) {
        budget = bytes;
        return;
    }
    void *left = VirtualAlloc(NULL, bytes, MEM_RESERVE, PAGE_NOACCESS);
    take_addresses(MIB);
    TRUTH(VirtualFree(left, 0, MEM_RELEASE));
}

static void restore_room(void)
{
    budget = MAXLONGLONG / 2;
    return_addresses();
}

static void test_no_room_to_start(void)
{
    load_limited_dll();
    for (SIZE_T room = 2 * MIB; room <= 18 * MIB; room *= 3) {
        leave_room(room);
        HRESULT result = get_info(dll, flat.words);
        restore_room();
        EQUAL(result, E_OUTOFMEMORY);
    }
    OK(get_info(dll, flat.words));
}

/* The rest need a Direct3D 9 device. */

static IDirect3DDevice9 *device;

static void WINAPI note_mode(D3DXVECTOR4 *out, const D3DXVECTOR2 *at, const D3DXVECTOR2 *size, void *mode)
{
    D3DXIMAGE_INFO info;
    *out = (D3DXVECTOR4){0};
    OK(CALL(D3DXGetImageInfoFromFileInMemory, flat.words, flat.size, &info));
    *(DWORD *)mode = float_mode();
}

static void check_rounding(void)
{
    static const DWORD modes[] = {USUAL_MODE, GAME_MODE, UPWARD_MODE, TRAPPING_MODE};
    static const D3DFORMAT formats[] = {D3DFMT_A32B32G32R32F, D3DFMT_A16B16G16R16F, D3DFMT_A8R8G8B8, D3DFMT_DXT5};
    for (size_t f = 0; f < ARRAYSIZE(formats); f++) {
        ID3DXBuffer *saved[ARRAYSIZE(modes)];
        for (size_t m = 0; m < ARRAYSIZE(modes); m++) {
            IDirect3DTexture9 *t;
            DWORD seen = 0;
            set_float_mode(modes[m]);
            OK(CALL(D3DXCreateTextureFromFileInMemoryEx, device, flat.words, flat.size, 28, 12, 1, 0, formats[f], D3DPOOL_SCRATCH,
                    D3DX_FILTER_TRIANGLE | D3DX_FILTER_SRGB, D3DX_DEFAULT, 0, NULL, NULL, &t));
            OK(CALL(D3DXSaveTextureToFileInMemory, &saved[m], D3DXIFF_DDS, (void *)t, NULL));
            OK(CALL(D3DXFillTexture, t, note_mode, &seen));
            EQUAL(seen, modes[m]);
            EQUAL(float_mode(), modes[m]);
            set_float_mode(USUAL_MODE);
            TRUTH(!memcmp(ID3DXBuffer_GetBufferPointer(saved[m]), ID3DXBuffer_GetBufferPointer(saved[0]), ID3DXBuffer_GetBufferSize(saved[0])));
            LAST_RELEASE(t);
        }
        for (size_t m = 0; m < ARRAYSIZE(modes); m++) LAST_RELEASE(saved[m]);
    }
}

enum { EDGE = 4096, TGA_SIZE = 18 + 4 * EDGE * EDGE };

/* Loads the picture with its mips, and saves that, which takes a copy of it all. */
static HRESULT load_and_save(const BYTE *tga)
{
    IDirect3DTexture9 *t;
    ID3DXBuffer *saved;
    HRESULT result = CALL(D3DXCreateTextureFromFileInMemory, device, tga, TGA_SIZE, &t);
    if (FAILED(result)) return result;
    if (SUCCEEDED(result = CALL(D3DXSaveTextureToFileInMemory, &saved, D3DXIFF_DDS, (void *)t, NULL))) LAST_RELEASE(saved);
    LAST_RELEASE(t);
    return result;
}

static void check_memory(void)
{
    BYTE *tga = VirtualAlloc(NULL, TGA_SIZE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
    memcpy(tga, (BYTE[18]){[2] = 2, [13] = EDGE >> 8, [15] = EDGE >> 8, 32, 8}, 18);

    space before = address_space();
    OK(load_and_save(tga));
    space after = address_space();
    printf("after large loads: %+.0f MiB committed, %+.0f MiB of address space\n", mebibytes(after.committed - before.committed),
           mebibytes(after.taken - before.taken));
    TRUTH(after.committed <= before.committed + 32 * MIB);
    TRUTH(after.taken <= before.taken + 48 * MIB);

    /* Smaller pictures are in Go's heap, which is kept for the next call, and goes once the calls have paused. */
    memcpy(tga + 12, (WORD[]){1024, 1024}, 4);
    OK(load_and_save(tga));
    memcpy(tga + 12, (WORD[]){EDGE, EDGE}, 4);
    TRUTH(address_space().committed > before.committed + 4 * MIB);
    for (int waits = 0; waits < 100 && address_space().committed > before.committed + 4 * MIB; waits++) Sleep(100);
    TRUTH(address_space().committed <= before.committed + 4 * MIB);

    static const int rooms[] = {100, 60, 20, 2};
    for (size_t i = 0; i < ARRAYSIZE(rooms); i++) {
        leave_room(rooms[i] * MIB);
        HRESULT result = load_and_save(tga);
        restore_room();
        EQUAL(result, E_OUTOFMEMORY);
    }
    OK(CALL(D3DXCheckTextureRequirements, device, NULL, NULL, NULL, 0, NULL, D3DPOOL_MANAGED));
}

static int decommits;

static BOOL WINAPI noted_free(void *at, SIZE_T size, DWORD type)
{
    decommits += type == MEM_DECOMMIT;
    return VirtualFree(at, size, type);
}

/* Giving memory back takes milliseconds, so however much has gone before, a small call must not do it. */
static void check_long_run(void)
{
    BYTE *tga = calloc(1, 18 + 4 * 1200 * 1200);
    for (int i = 0; i < 400; i++) {
        IDirect3DTexture9 *t;
        ID3DXBuffer *saved;
        int edge = 200 + rand() % 1000;
        memcpy(tga, (BYTE[18]){[2] = 2, [12] = edge, edge >> 8, edge, edge >> 8, 32, 8}, 18);
        OK(CALL(D3DXCreateTextureFromFileInMemoryEx, device, tga, 18 + 4 * edge * edge, edge, edge, 1, 0, D3DFMT_UNKNOWN, D3DPOOL_SCRATCH,
                D3DX_DEFAULT, D3DX_DEFAULT, 0, NULL, NULL, &t));
        OK(CALL(D3DXSaveTextureToFileInMemory, &saved, D3DXIFF_DDS, (void *)t, NULL));
        LAST_RELEASE(saved);
        LAST_RELEASE(t);
    }
    free(tga);
    replace_import(dll, "VirtualFree", noted_free);
    for (int i = 0; i < 400; i++) OK(get_info(dll, flat.words));
    TRUTH(decommits < 200);
}

static void test_device(void)
{
    load_limited_dll();
    if (!GetProcAddress(dll, "D3DXCreateTexture")) return;
    device = new_device();
    /* A member of a null structure has such an address. Go checks its pointers when its stack grows, as it does in a first call. */
    EQUAL(CALL(D3DXCreateTextureFromFileInMemory, device, flat.words, flat.size, (void *)8), E_FAIL);
    check_rounding();
    check_memory();
    if (IS_32_BIT) check_long_run(); /* once is enough */
    LAST_RELEASE(device);
}

int main(int argc, char **argv)
{
    static void (*const tests[])(void) = {test_settings, test_dll_main, test_crowded, test_no_room_to_start, test_device};
    enum { FINISHED = 42 };
    setvbuf(stdout, NULL, _IONBF, 0);
    dll_name = argv[1];
    if (argc == 3) {
        sprintf(context, "test %s:", argv[2]);
        make_dds(&flat, D3DRTYPE_TEXTURE);
        tests[atoi(argv[2])]();
        return failures ? 1 : FINISHED;
    }
    for (int i = 0; i < ARRAYSIZE(tests); i++) {
        char command[MAX_PATH + 64];
        sprintf(context, "test %d:", i);
        sprintf(command, "\"%s\" %s %d", argv[0], dll_name, i);
        EQUAL(run_child(command, NULL, 0), FINISHED);
    }
    return verdict();
}
